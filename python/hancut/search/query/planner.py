"""Makes a query plan from plain text, from query syntax and from filters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

from hancut._analysis.analyzer import Analyzer
from hancut._errors import QueryError
from hancut.search._fields import MAX_BOOST, Between, Field, Kind, keyword, named

from . import syntax
from .limits import check_text, limit_clauses
from .phrases import plan_phrase
from .plan import NOTHING, Affix, Bool, Everything, Exists, Node, Text, any_of
from .text import Complete, Layout, Target, TextPlanner
from .values import plan_range, plan_values

Boosts: TypeAlias = Iterable[str] | Mapping[str, float]
Condition: TypeAlias = str | Mapping[str, object] | Bool
Filter: TypeAlias = Condition | Sequence[Condition]
Match: TypeAlias = Literal["any", "all"] | float


class Planner:
    """Plans one search. With `lenient`, any field name stands for the default fields."""

    def __init__(
        self,
        analyzer: Analyzer,
        fields: Mapping[str, Field],
        default: Boosts | None = None,
        *,
        match: Match = "any",
        target: Target | None = None,
        layout: Layout = "terms",
        lenient: bool = False,
        complete: Complete | None = None,
    ) -> None:
        self._analyzer = analyzer
        self._fields = fields
        self.boosts = self._read_boosts(default)
        self._share = _read_match(match)
        self._target = target
        self._layout = layout
        self._lenient = lenient
        self._complete = complete
        self._query = ""
        self._filters: tuple[Node, ...] = ()

    def plain(self, text: str, where: Filter | None = None) -> Node:
        """Plan text that has no syntax."""
        if not check_text(text).strip() and where is not None:
            return self._finish(Everything, where)
        return self._finish(lambda: self._text(text, self.boosts), where)

    def query(self, query: str, where: Filter | None = None) -> Node:
        """Plan query syntax."""
        if not check_text(query).strip():
            return self.plain("", where)
        return self._finish(lambda: self._syntax(query, is_filter=False), where)

    def filters(self, where: Filter) -> tuple[Node, ...]:
        """The conditions of a filter, which must all hold."""
        if isinstance(where, Bool):  # The retrievers plan their own.
            return (where,)
        if isinstance(where, str):
            return (self._syntax(where, is_filter=True),) if check_text(where).strip() else ()
        if isinstance(where, list | tuple):
            return tuple(node for condition in where for node in self.filters(condition))
        if not isinstance(where, Mapping):
            kind_given = type(where).__name__
            raise TypeError(f"filter must be a dict, a str or a list of them, not {kind_given}")
        filters = []
        for name, wanted in where.items():
            kind = self.field(name).kind
            try:
                filters.append(self._filter(name, kind, wanted))
            except ValueError as error:
                raise QueryError(f"the filter on {name!r}: {error}") from None
        return tuple(filters)

    def texts(self, boosts: Mapping[str, float], filters: tuple[Node, ...]) -> TextPlanner:
        """What plans plain text for some fields, among the documents that pass `filters`."""
        return TextPlanner(
            self._analyzer, self._fields, boosts, self._layout, self._target, filters
        )

    def field(self, name: str) -> Field:
        """The field of that name."""
        return named(self._fields, name)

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

    def _finish(self, make: Callable[[], Node], where: Filter | None) -> Node:
        self._filters = self.filters(where) if where else ()
        plan = Bool(must=(make(),), filter=self._filters) if self._filters else make()
        limit_clauses(plan, self._target.max_clauses if self._target else None)
        return plan

    def _text(self, text: str, boosts: Mapping[str, float]) -> Text:
        return self.texts(boosts, self._filters).plan(text, self._share, self._complete)

    def _filter(self, name: str, kind: Kind, wanted: object) -> Node:
        if isinstance(wanted, Between):
            return plan_range(name, kind, wanted.low, wanted.high)
        if wanted is None:
            return Bool(must=(Everything(),), must_not=(self._exists(name),))
        values = list(wanted) if isinstance(wanted, list | tuple | set | frozenset) else [wanted]
        if kind == "text":
            return any_of([plan_phrase(self._analyzer, check_text(v), {name: 1}) for v in values])
        return plan_values(name, kind, values)

    def _exists(self, name: str) -> Node:
        return Exists(name, "units" if self._fields[name].kind == "text" else "value")

    def _syntax(self, query: str, is_filter: bool) -> Node:
        self._query = query
        fields = None if self._lenient else self._fields
        tree = syntax.parse(query, fields, is_filter, nests_or=is_filter or self._share > 0)
        return self._group(tree, exact=is_filter, needs_all=is_filter or self._share == 1)

    def _plan(self, tree: syntax.Tree, exact: bool, needs_all: bool) -> Node:
        """With `exact`, as under `+`, `-` or AND, text is a phrase."""
        if isinstance(tree, syntax.Group):
            return self._group(tree, exact, needs_all)
        if isinstance(tree, syntax.Star):
            return Everything() if tree.field is None or self._lenient else self._exists(tree.field)
        name = None if self._lenient else tree.field
        if isinstance(tree, syntax.Term) and self._is_text(name):
            boosts = self.boosts
            if name is not None:
                boosts = {name: boosts.get(name, self._fields[name].boost)}
            if exact or not tree.is_bare:
                shape = tree.slop, tree.prefix, tree.suffix
                return plan_phrase(self._analyzer, tree.text, boosts, *shape)
            return self._text(tree.text, boosts)
        if name is None:
            return NOTHING
        kind = self._fields[name].kind
        try:
            if isinstance(tree, syntax.Bounds):
                ends = tree.include_low, tree.include_high
                return plan_range(name, kind, tree.low, tree.high, *ends)
            if not tree.prefix and not tree.suffix:
                return plan_values(name, kind, [tree.text])
            if kind != "keyword":
                raise ValueError("only text and keywords have prefixes and suffixes")
            return Affix(name, keyword(tree.text), tree.prefix, tree.suffix)
        except ValueError as error:
            problem = f"field {name!r}: {error}"
        syntax.fail(self._query, tree.at, problem)

    def _group(self, group: syntax.Group, exact: bool, needs_all: bool) -> Node:
        """With `needs_all`, clauses that stand side by side must all hold."""
        # The brackets of city:(南京 武汉) list values, of which a document has only one.
        is_choice = group.is_choice or not self._is_text(group.field)
        keeps_apart = exact or (is_choice and self._share > 0)
        nodes: dict[syntax.Occur, list[Node]] = {"must": [], "should": [], "must_not": []}
        for occur, tree in group.clauses if keeps_apart else self._join_bare_terms(group):
            node = self._plan(
                tree, exact or occur != "should", needs_all and (exact or occur != "must_not")
            )
            if not (isinstance(node, Text) and node.match == NOTHING):  # Punctuation alone
                is_required = occur == "should" and needs_all and not is_choice
                nodes["must" if is_required else occur].append(node)
        must, should, must_not = nodes.values()
        if must_not and not must and not should:
            must.append(Everything())
        elif len(must) + len(should) == 1 and not must_not and group.boost == 1:
            return (must + should)[0]
        return Bool(tuple(must), tuple(should), tuple(must_not), boost=min(group.boost, MAX_BOOST))

    def _join_bare_terms(self, group: syntax.Group) -> list[tuple[syntax.Occur, syntax.Tree]]:
        """Make one text of a field's bare terms, so that they rank as they do in `search`."""
        clauses: list[tuple[syntax.Occur, syntax.Tree]] = []
        texts: dict[str | None, syntax.Term] = {}
        for occur, tree in group.clauses:
            is_term = isinstance(tree, syntax.Term) and tree.is_bare and self._is_text(tree.field)
            if not isinstance(tree, syntax.Term) or not is_term or occur != "should":
                clauses.append((occur, tree))
            elif tree.field in texts:
                texts[tree.field].text += f" {tree.text}"
            else:
                texts[tree.field] = replace(tree)
                clauses.append((occur, texts[tree.field]))
        return clauses

    def _is_text(self, name: str | None) -> bool:
        return name is None or self._lenient or self._fields[name].kind == "text"


def _read_match(match: object) -> float:
    """The share of a text's words that a hit must hold, with 0 for any of them."""
    if match in ("any", "all"):
        return float(match == "all")
    if isinstance(match, bool) or not isinstance(match, int | float) or not 0 <= match <= 1:
        raise QueryError(f'match is "any", "all" or a share from 0 to 1, not {match!r:.60}')
    return match
