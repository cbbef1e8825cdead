"""Compiles a query plan into a tantivy query."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations_with_replacement
from operator import itemgetter
from typing import Any, assert_never

from tantivy import FieldType, Occur, Query, Schema, Searcher

from hancut.search._fields import Field, Part, Value, engine_field
from hancut.search.query.plan import (
    Affix,
    AnyTerm,
    Bool,
    Everything,
    Exists,
    Node,
    OneOf,
    Phrase,
    Range,
    Similar,
    Term,
    Text,
)

from .wildcards import open_phrase, pattern

# A set of terms reads all their postings at once, and a union only those that it needs.
_LARGEST_UNION = 64
_COMMON_PARTS = "units", "sounds"
MOST_POSTINGS = 100_000
"""For the characters of one text, of which the rarest is always scored."""


class Compiler:
    """Compiles plans for one schema. A range of keywords needs the `searcher`."""

    max_clauses: int | None = None

    def __init__(
        self, schema: Schema, fields: Mapping[str, Field], searcher: Searcher | None = None
    ) -> None:
        self._schema = schema
        self._fields = fields
        self._searcher = searcher
        self._names: dict[tuple[str, Part], str] = {}

    def compile(self, node: Node) -> Query:
        """The tantivy query for a plan."""
        schema = self._schema
        match node:
            case Text():
                match = Occur.Must, unscored(self.compile(node.match))
                return Query.boolean_query([match, *self._scores(node)])
            case Bool():
                return boosted(self._bool(node), node.boost)
            case Everything():
                return constant(Query.all_query())
            case OneOf(field, values):
                return constant(self._one_of(engine_field(field), values))
            case Affix(field, text, prefix, suffix):
                return Query.regex_query(schema, engine_field(field), pattern(text, prefix, suffix))
        if not (name := self._name(node.field, node.part)):
            return Query.empty_query()
        match node:
            case AnyTerm():
                return self._one_of(name, node.terms)
            case Term():
                return boosted(Query.term_query(schema, name, node.term, "freq"), node.boost)
            case Similar(_, term, edits):
                return unscored(Query.fuzzy_term_query(schema, name, term, edits))
            case Phrase():
                return boosted(self._phrase(name, node), node.boost)
            case Range():
                return constant(self._range(name, node))
            case Exists(part="units"):
                return Query.regex_query(schema, name, pattern("", prefix=True))
            case Exists():
                return constant(Query.exists_query(name))
            case _:
                assert_never(node)

    def scores(self, text: Text) -> Query:
        """The query that scores as `text` does, but matches whatever holds one of its terms."""
        return Query.boolean_query(self._scores(text))

    def frequencies(self, terms: Sequence[Term]) -> tuple[int, list[int]]:
        """The number of documents, and how many hold each term, deleted or not as in BM25."""
        assert self._searcher is not None
        return self._searcher.num_docs, list(map(self._frequency, terms))

    def count(self, plan: Node) -> int:
        """How many documents match."""
        assert self._searcher is not None
        result: Any = self._searcher.search(unscored(self.compile(plan)), 1, count=True)
        return int(result.count)  # The stub lacks `count`.

    def _frequency(self, term: Term) -> int:
        assert self._searcher is not None
        name = self._name(term.field, term.part)
        return self._searcher.doc_freq(name, term.term) if name else 0

    def _scores(self, text: Text) -> list[tuple[Occur, Query]]:
        schema, terms, name_of = self._schema, self._telling(text.scores), self._name
        should, term_query = Occur.Should, Query.term_query
        return [
            (should, boosted(term_query(schema, name, term.term, "freq"), term.boost))
            for term in terms
            if (name := name_of(term.field, term.part))
        ]

    def _telling(self, terms: list[Term]) -> list[Term]:
        """Without the commonest characters and syllables, which take long and tell little."""
        if self._searcher is None or self._searcher.num_docs * len(terms) <= MOST_POSTINGS:
            return terms
        kept = [term for term in terms if term.part not in _COMMON_PARTS]
        costly = [(self._frequency(term), term) for term in terms if term.part in _COMMON_PARTS]
        spent = 0
        for frequency, term in sorted(costly, key=itemgetter(0)):
            if spent and spent + frequency > MOST_POSTINGS:
                break
            spent += frequency
            kept.append(term)
        return kept

    def _name(self, field: str, part: Part) -> str:
        """The engine's name for a part of a field. It is empty if an older schema lacks that."""
        if (name := self._names.get((field, part))) is None:
            name = engine_field(field, part)
            try:
                if part != "value":
                    Query.term_query(self._schema, name, 0 if part == "local" else "")
            except ValueError:
                name = ""
            self._names[field, part] = name
        return name

    def _one_of(self, name: str, values: Sequence[Value]) -> Query:
        if len(values) > _LARGEST_UNION:
            return Query.term_set_query(self._schema, name, values)
        return union([Query.term_query(self._schema, name, value, "basic") for value in values])

    def _bool(self, node: Bool) -> Query:
        must, should = list(map(self.compile, node.must)), list(map(self.compile, node.should))
        if not must:
            must, should = [union(should, node.minimum)], []
        if len(must) == 1 and not (should or node.filter or node.must_not):
            return must[0]
        clauses = [(Occur.Must, query) for query in must]
        clauses += [(Occur.Should, query) for query in should]
        clauses += [(Occur.Must, unscored(self.compile(child))) for child in node.filter]
        clauses += [(Occur.MustNot, self.compile(child)) for child in node.must_not]
        return Query.boolean_query(clauses)

    def _phrase(self, name: str, phrase: Phrase) -> Query:
        schema, units = self._schema, phrase.runs[0]
        if phrase.slop:
            # tantivy's own slop reorders terms, and misses matches of three terms or more.
            forms = [Query.phrase_query(schema, name, form) for form in _spacings(phrase)]
            return Query.disjunction_max_query(forms)
        if phrase.prefix or phrase.suffix:
            return open_phrase(schema, self._searcher, name, phrase)
        if len(units) == 1:
            return Query.term_query(schema, name, units[0], "freq")
        return Query.phrase_query(schema, name, list(units))

    def _range(self, name: str, node: Range) -> Query:
        kind = self._fields[node.field].kind
        low: Any = node.low
        high: Any = node.high
        if kind != "keyword":
            number = FieldType.Float if kind == "float" else FieldType.Integer
            return Query.range_query(
                self._schema, name, number, low, high, node.include_low, node.include_high
            )
        # tantivy's Python package has no range of strings, so list the keywords that are in it.
        assert self._searcher is not None
        inside = [
            term
            for term, _ in self._searcher.terms_with_prefix(name, "")
            if (low is None or low < term or (node.include_low and low == term))
            and (high is None or term < high or (node.include_high and term == high))
        ]
        return Query.term_set_query(self._schema, name, inside)


def boosted(query: Query, boost: float) -> Query:
    """`query` with its score multiplied."""
    return query if boost == 1 else Query.boost_query(query, boost)


def unscored(query: Query) -> Query:
    """`query` with a score of 0."""
    return Query.const_score_query(query, 0.0)


def constant(query: Query) -> Query:
    """`query` with a score of 1."""
    return Query.const_score_query(query, 1.0)


def union(queries: list[Query], minimum: int = 1) -> Query:
    """What matches `minimum` of `queries`."""
    if len(queries) == 1:
        return queries[0]
    return Query.boolean_query([(Occur.Should, query) for query in queries], minimum)


def _spacings(phrase: Phrase) -> Iterator[list[str | tuple[int, str]]]:
    """The phrase's units with their positions, for each way of spending its slop."""
    for shifts in combinations_with_replacement(range(phrase.slop + 1), len(phrase.runs) - 1):
        form: list[str | tuple[int, str]] = []
        for shift, run in zip((0, *shifts), phrase.runs, strict=True):
            form += list(enumerate(run, len(form) + shift))
        yield form
