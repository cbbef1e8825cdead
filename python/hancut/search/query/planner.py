"""Makes a query plan from plain text, from query syntax and from filters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TypeAlias

from hancut._analysis.analyzer import Analyzer
from hancut._errors import LimitError, QueryError
from hancut.search._fields import MAX_BOOST, Between, Field, Kind, interval

from . import syntax
from .clauses import bare_text, exact_text
from .plan import NOTHING, Bool, Everything, Exists, Node, OneOf, Phrase, Range, StartsWith, Text

MAX_QUERY_LENGTH = 10_000
MAX_CLAUSES = 1_000  # OpenSearch refuses more than 1,024 by default.

Boosts: TypeAlias = Iterable[str] | Mapping[str, float]
Filter: TypeAlias = str | Mapping[str, object]


class Planner:
    """Plans one search. With `lenient`, any field name stands for the default fields."""

    def __init__(
        self,
        analyzer: Analyzer,
        fields: Mapping[str, Field],
        default: Boosts | None = None,
        *,
        lenient: bool = False,
    ) -> None:
        self._analyzer = analyzer
        self._fields = fields
        self._lenient = lenient
        self._boosts = self._read_boosts(default)
        self._query = ""
        self._text_budget = MAX_CLAUSES // 2

    def plain(self, text: str, where: Filter | None = None) -> Node:
        """Plan text that has no syntax."""
        _check_text(text)
        if where and not text.strip():
            return self._finish(Everything(), where)
        return self._finish(bare_text(self._analyzer, text, self._boosts, self._text_budget), where)

    def query(self, query: str, where: Filter | None = None) -> Node:
        """Plan query syntax."""
        tree = self._parse(query)
        if not tree.clauses:
            return self.plain("", where)
        self._text_budget //= max(_count_bare_texts(tree), 1)
        return self._finish(self._plan(tree, exact=False), where)

    def field(self, name: str) -> Field:
        """The field of that name."""
        if name not in self._fields:
            raise QueryError(
                f"there is no field {name!r}; the fields are {', '.join(self._fields)}"
            )
        return self._fields[name]

    def _read_boosts(self, default: Boosts | None) -> dict[str, float]:
        if default is None:
            return {name: f.boost for name, f in self._fields.items() if f.kind == "text"}
        boosts = {}
        for name in [default] if isinstance(default, str) else default:
            field = self.field(name)
            if field.kind != "text":
                raise QueryError(f"{name!r} is not a text field: use it in filter, not in fields")
            boosts[name] = (
                Field("text", default[name]).boost if isinstance(default, Mapping) else field.boost
            )
        return boosts

    def _parse(self, query: str, is_filter: bool = False) -> syntax.Group:
        _check_text(query)
        self._query = query
        return syntax.parse(query, None if self._lenient else self._fields, is_filter)

    def _finish(self, node: Node, where: Filter | None) -> Node:
        if where:
            node = Bool(must=(node,), filter=self._filters(where))
        if _count_clauses(node) > MAX_CLAUSES:
            raise LimitError(
                f"the query needs more than {MAX_CLAUSES:,} clauses, one for each term in each "
                "field: search fewer fields, or pass long lists of values as a filter"
            )
        return node

    def _filters(self, where: Filter) -> tuple[Node, ...]:
        if isinstance(where, str):
            tree = self._parse(where, is_filter=True)
            return (self._plan(tree, exact=True),) if tree.clauses else ()
        if not isinstance(where, Mapping):
            raise TypeError(f"filter must be a dict or a str, not {type(where).__name__}")
        filters = []
        for name, wanted in where.items():
            kind = self.field(name).kind
            try:
                filters.append(self._filter(name, kind, wanted))
            except ValueError as error:
                raise QueryError(f"the filter on {name!r}: {error}") from None
        return tuple(filters)

    def _filter(self, name: str, kind: Kind, wanted: object) -> Node:
        if isinstance(wanted, Between):
            return _range(name, kind, wanted.low, wanted.high, True, True)
        if wanted is None:
            return Bool(must=(Everything(),), must_not=(Exists(name),))
        values = list(wanted) if isinstance(wanted, list | tuple | set | frozenset) else [wanted]
        if kind == "text":
            return _any([self._exact(_check_text(text), {name: 1.0}, 0, False) for text in values])
        if kind == "date":
            return _any([Range(name, *interval(kind, value)) for value in values])
        return OneOf(name, [interval(kind, value)[0] for value in values])

    def _plan(self, tree: syntax.Tree, exact: bool) -> Node:
        """With `exact`, as under `+`, `-` or AND, bare text is a phrase."""
        if isinstance(tree, syntax.Group):
            return self._group(tree, exact)
        if isinstance(tree, syntax.Star):
            return Everything() if tree.field is None or self._lenient else Exists(tree.field)
        name = None if self._lenient else tree.field
        if isinstance(tree, syntax.Term) and (name is None or self._fields[name].kind == "text"):
            boosts = self._boosts
            if name is not None:
                boosts = {name: boosts.get(name, self._fields[name].boost)}
            if exact or tree.quoted or tree.prefix:
                return self._exact(tree.text, boosts, tree.slop, tree.prefix)
            return bare_text(self._analyzer, tree.text, boosts, self._text_budget)
        if name is None:
            return NOTHING
        kind = self._fields[name].kind
        try:
            if isinstance(tree, syntax.Bounds):
                return _range(name, kind, tree.low, tree.high, tree.include_low, tree.include_high)
            if not tree.prefix:
                return self._filter(name, kind, tree.text)
            if kind != "keyword":
                raise ValueError("only text and keywords have prefixes")
            return StartsWith(name, str(interval(kind, tree.text)[0]))
        except ValueError as error:
            problem = f"field {name!r}: {error}"
        syntax.fail(self._query, tree.at, problem)

    def _group(self, group: syntax.Group, exact: bool) -> Node:
        nodes: dict[syntax.Occur, list[Node]] = {"must": [], "should": [], "must_not": []}
        for occur, tree in group.clauses if exact else _join_bare_terms(group, self._is_text):
            nodes[occur].append(self._plan(tree, exact or occur != "should"))
        must, should, must_not = nodes.values()
        if must_not and not must and not should:
            must.append(Everything())
        elif len(must) + len(should) == 1 and not must_not and group.boost == 1:
            return (must + should)[0]
        return Bool(tuple(must), tuple(should), tuple(must_not), boost=min(group.boost, MAX_BOOST))

    def _exact(self, text: str, boosts: Mapping[str, float], slop: int, prefix: bool) -> Node:
        return _any(list(exact_text(self._analyzer, text, boosts, slop, prefix)))

    def _is_text(self, name: str | None) -> bool:
        return name is None or self._lenient or self._fields[name].kind == "text"


def _check_text(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"a query must be a str, not {type(text).__name__}")
    if len(text) > MAX_QUERY_LENGTH:
        raise LimitError(
            f"a query holds at most {MAX_QUERY_LENGTH:,} characters, not {len(text):,}"
        )
    return text


def _any(nodes: list[Node]) -> Node:
    return nodes[0] if len(nodes) == 1 else Bool(should=tuple(nodes))


def _range(
    name: str, kind: Kind, low: object, high: object, include_low: bool, include_high: bool
) -> Node:
    if kind == "text":
        raise ValueError("a range needs a keyword, number or date field")
    if low is None and high is None:
        return Exists(name)
    # A day that is included counts whole, and so does one that is left out.
    return Range(
        name,
        None if low is None else interval(kind, low)[not include_low],
        None if high is None else interval(kind, high)[include_high],
        include_low or low is None,
        include_high or high is None,
    )


def _is_bare(occur: syntax.Occur, term: syntax.Term) -> bool:
    return occur == "should" and not term.quoted and not term.prefix


def _join_bare_terms(
    group: syntax.Group, is_text: Callable[[str | None], bool]
) -> list[tuple[syntax.Occur, syntax.Tree]]:
    """Make one text of a field's bare terms, so that they rank as they do in `search`."""
    clauses: list[tuple[syntax.Occur, syntax.Tree]] = []
    texts: dict[str | None, syntax.Term] = {}
    for occur, tree in group.clauses:
        if not (isinstance(tree, syntax.Term) and _is_bare(occur, tree) and is_text(tree.field)):
            clauses.append((occur, tree))
        elif tree.field in texts:
            texts[tree.field].text += f" {tree.text}"
        else:
            texts[tree.field] = replace(tree)
            clauses.append((occur, texts[tree.field]))
    return clauses


def _count_bare_texts(group: syntax.Group) -> int:
    fields = {t.field for o, t in group.clauses if isinstance(t, syntax.Term) and _is_bare(o, t)}
    inner = (t for o, t in group.clauses if isinstance(t, syntax.Group) and o == "should")
    return len(fields) + sum(map(_count_bare_texts, inner))


def _count_clauses(node: Node) -> int:
    if isinstance(node, Bool):
        return sum(map(_count_clauses, node.must + node.should + node.must_not + node.filter))
    if isinstance(node, Text):
        return len(node.words) + len(node.phrases) + len(node.units) + len(node.extras)
    if isinstance(node, Phrase) and node.slop:
        return sum(map(len, node.parts))
    return 1
