"""Compiles a query plan into a tantivy query."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import combinations_with_replacement
from typing import Any, assert_never

from tantivy import FieldType, Occur, Query, Schema, Searcher

from hancut.search._fields import Field, units_field, value_field, words_field
from hancut.search.query.plan import (
    AnyWord,
    Bool,
    Everything,
    Exists,
    Node,
    OneOf,
    Phrase,
    Range,
    StartsWith,
    Text,
    Word,
)


class Compiler:
    """Compiles plans for one schema. A range of keywords needs the `searcher`."""

    def __init__(
        self, schema: Schema, fields: Mapping[str, Field], searcher: Searcher | None = None
    ) -> None:
        self._schema = schema
        self._fields = fields
        self._searcher = searcher

    def compile(self, node: Node) -> Query:
        """The tantivy query for a plan."""
        schema = self._schema
        match node:
            case Word(field, term, boost):
                return boosted(Query.term_query(schema, words_field(field), term, "freq"), boost)
            case Phrase():
                return boosted(self._phrase(node), node.boost)
            case Text():
                return self.compile(node.expand())
            case Bool():
                return boosted(self._bool(node), node.boost)
            case AnyWord(field, terms):
                return unscored(Query.term_set_query(schema, words_field(field), terms))
            case OneOf(field, values):
                return constant(Query.term_set_query(schema, value_field(field), values))
            case StartsWith(field, start):
                return Query.regex_query(schema, value_field(field), _prefix_pattern(start))
            case Range():
                return constant(self._range(node))
            case Exists(field) if self._fields[field].kind == "text":
                return Query.regex_query(schema, units_field(field), _prefix_pattern(""))
            case Exists(field):
                return constant(Query.exists_query(value_field(field)))
            case Everything():
                return constant(Query.all_query())
            case _:
                assert_never(node)

    def _bool(self, node: Bool) -> Query:
        must = [self.compile(child) for child in node.must]
        should = [self.compile(child) for child in node.should]
        if not must:
            must, should = [_any(should)], []
        clauses = [(Occur.Must, query) for query in must]
        clauses += [(Occur.Should, query) for query in should]
        clauses += [(Occur.Must, unscored(self.compile(child))) for child in node.filter]
        clauses += [(Occur.MustNot, self.compile(child)) for child in node.must_not]
        return Query.boolean_query(clauses) if len(clauses) > 1 else must[0]

    def _phrase(self, phrase: Phrase) -> Query:
        schema, field = self._schema, units_field(phrase.field)
        units = phrase.parts[0]
        if phrase.slop:
            # tantivy's own slop reorders terms, and misses matches of three terms or more.
            forms = [Query.phrase_query(schema, field, form) for form in _spacings(phrase)]
            return Query.disjunction_max_query(forms)
        if phrase.prefix:
            last = _prefix_pattern(units[-1])
            if len(units) == 1:
                return Query.regex_query(schema, field, last)
            # phrase_prefix_query silently stops at the first 50 completions.
            return Query.regex_phrase_query(schema, field, [*map(_literal, units[:-1]), last])
        if len(units) == 1:
            return Query.term_query(schema, field, units[0], "freq")
        return Query.phrase_query(schema, field, list(units))

    def _range(self, node: Range) -> Query:
        field, kind = value_field(node.field), self._fields[node.field].kind
        low: Any = node.low
        high: Any = node.high
        if kind != "keyword":
            number = FieldType.Float if kind == "float" else FieldType.Integer
            return Query.range_query(
                self._schema, field, number, low, high, node.include_low, node.include_high
            )
        # tantivy's Python package has no range of strings, so list the keywords that are in it.
        assert self._searcher is not None
        inside = [
            term
            for term, _ in self._searcher.terms_with_prefix(field, "")
            if (low is None or low < term or (node.include_low and low == term))
            and (high is None or term < high or (node.include_high and term == high))
        ]
        return Query.term_set_query(self._schema, field, inside)


def count(searcher: Searcher, query: Query) -> int:
    """How many documents match."""
    result: Any = searcher.search(unscored(query), 1, count=True)  # The stub lacks `count`.
    return int(result.count)


def boosted(query: Query, boost: float) -> Query:
    """`query` with its score multiplied."""
    return query if boost == 1 else Query.boost_query(query, boost)


def unscored(query: Query) -> Query:
    """`query` with a score of 0."""
    return Query.const_score_query(query, 0.0)


def constant(query: Query) -> Query:
    """`query` with a score of 1."""
    return Query.const_score_query(query, 1.0)


def _any(queries: list[Query]) -> Query:
    if len(queries) == 1:
        return queries[0]
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _spacings(phrase: Phrase) -> Iterator[list[str | tuple[int, str]]]:
    """The phrase's units with their positions, for each way of spending its slop."""
    for shifts in combinations_with_replacement(range(phrase.slop + 1), len(phrase.parts) - 1):
        form: list[str | tuple[int, str]] = []
        for shift, part in zip((0, *shifts), phrase.parts, strict=True):
            form += list(enumerate(part, len(form) + shift))
        yield form


def _literal(text: str) -> str:
    return "".join(f"\\x{{{ord(character):x}}}" for character in text)


def _prefix_pattern(start: str) -> str:
    return f"{_literal(start)}(?s:.*)"
