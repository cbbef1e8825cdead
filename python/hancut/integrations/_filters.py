"""Conditions on the metadata of chunks, as nodes of a query plan. No key or value is syntax."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from hancut._errors import QueryError
from hancut.search import SearchIndex
from hancut.search._fields import Kind
from hancut.search.query.plan import NOTHING, Affix, Bool, Everything, Node
from hancut.search.query.planner import Planner
from hancut.search.query.values import plan_range

from ._metadata import as_list, exact, nearest

NO_CONDITION = Everything()
"""What a filter comes to if it rules nothing out. Deleting by it is refused."""


class Conditions:
    """Makes the conditions on the fields of one index. A field that it lacks is an error."""

    def __init__(self, index: SearchIndex) -> None:
        self._fields = index.fields
        self._planner = Planner(index.analyzer, self._fields)

    def native(self, where: str | dict[str, Any]) -> Node:
        """A filter as the index takes it."""
        if not (nodes := self._planner.filters(where)):
            raise empty(where)
        return Bool(must=nodes)

    def missing(self, name: str) -> Node:
        """The field has no value."""
        return self.native({name: None})

    def one_of(self, name: str, values: object) -> Node:
        """The field has one of some values."""
        kind = self.kind(name)
        wanted = (exact(kind, value) for value in as_list(values))
        # No value equals a number that the field cannot hold. NaN goes on, to be refused.
        held = [value for value in wanted if nearest(kind, value) == value or value != value]
        return self.native({name: held}) if held else NOTHING

    def compare(self, name: str, operator: str, bound: object) -> Node:
        """The field has a value that is `>`, `>=`, `<` or `<=` the bound."""
        kind = self.kind(name)
        bound = exact(kind, bound)
        if bound is None or (kind == "keyword" and not isinstance(bound, str)):
            raise QueryError(
                f"the filter on {name!r} compares a {kind} field with {bound!r:.60}: to compare "
                "numbers or dates, give the key that kind in `fields`"
            )
        is_low, near = operator.startswith(">"), nearest(kind, bound)
        includes = operator.endswith("=") if near == bound else (near > bound) == is_low
        try:
            if is_low:
                return plan_range(name, kind, near, None, include_low=includes)
            return plan_range(name, kind, None, near, include_high=includes)
        except ValueError as error:
            raise QueryError(f"the filter on {name!r}: {error}") from None

    def holds(self, name: str, text: object) -> Node:
        """A string of the field has `text` in it."""
        kind = self.kind(name)
        if not isinstance(text, str) or kind not in ("keyword", "text"):
            raise QueryError(f"the filter on {name!r} looks for {text!r:.60} in a {kind} field")
        return self.native({name: text}) if kind == "text" else Affix(name, text, suffix=True)

    def has(self, name: str) -> bool:
        """Whether the index has a field."""
        return name in self._fields

    def kind(self, name: str) -> Kind:
        """The kind of a field."""
        return self._planner.field(name).kind


def all_of(conditions: Iterable[Node]) -> Node:
    """What meets each of the conditions."""
    nodes = tuple(node for node in conditions if node != NO_CONDITION)
    return NOTHING if NOTHING in nodes else Bool(must=nodes) if nodes else NO_CONDITION


def any_of(conditions: Iterable[Node]) -> Node:
    """What meets one of the conditions."""
    nodes = tuple(node for node in conditions if node != NOTHING)
    return NO_CONDITION if NO_CONDITION in nodes else Bool(should=nodes)


def negated(condition: Node) -> Node:
    """What does not meet the condition."""
    if condition in (NOTHING, NO_CONDITION):
        return NO_CONDITION if condition == NOTHING else NOTHING
    return Bool(must=(Everything(),), must_not=(condition,))


def empty(part: object) -> QueryError:
    """The error for a part of a filter that says nothing."""
    return QueryError(f"the filter has an empty condition: {part!r:.60}")
