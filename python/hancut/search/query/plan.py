"""The query plan: what a query means, in terms that every engine and the highlighter share."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from hancut._native import search as native
from hancut.search._fields import Part, Value

Units: TypeAlias = tuple[str, ...]


@dataclass(slots=True)
class Term:
    """A term of one part of a text field, scored by BM25."""

    field: str
    part: Part
    term: str
    boost: float = 1.0


@dataclass(slots=True)
class AnyTerm:
    """One of some terms of one part of a text field, for where nothing scores."""

    field: str
    part: Part
    terms: list[str]


@dataclass(slots=True)
class Similar:
    """A unit that differs from `term` by at most so many letters or swaps. It does not score."""

    field: str
    term: str
    edits: int
    part: Part = "units"


@dataclass(slots=True)
class Phrase:
    """Runs of units in order, with at most `slop` other units between them in all.

    With `prefix` or `suffix`, there is one run. Its last unit then only has to start a unit of the
    text, or its first to end one.
    """

    field: str
    runs: tuple[Units, ...]
    boost: float = 1.0
    slop: int = 0
    prefix: bool = False
    suffix: bool = False
    part: Part = "units"


@dataclass(slots=True)
class OneOf:
    """One of some values of a keyword, number or date field."""

    field: str
    values: list[Value]


@dataclass(slots=True)
class Affix:
    """The start of a value of a keyword field, its end, or with both, any stretch of it."""

    field: str
    text: str
    prefix: bool = True
    suffix: bool = False


@dataclass(slots=True)
class Range:
    """Values of a keyword, number or date field. At least one bound is given."""

    field: str
    low: Value | None
    high: Value | None
    include_low: bool = True
    include_high: bool = True
    part: Part = "value"


@dataclass(slots=True)
class Exists:
    """Any value of a field."""

    field: str
    part: Part = "value"


@dataclass(slots=True)
class Everything:
    """Every document."""


@dataclass(slots=True)
class Bool:
    """All of `must` and `filter` and none of `must_not`; without `must`, `minimum` of `should`.

    Only `must` and `should` score. With neither of them, nothing matches.
    """

    must: tuple[Node, ...] = ()
    should: tuple[Node, ...] = ()
    must_not: tuple[Node, ...] = ()
    filter: tuple[Node, ...] = ()
    boost: float = 1.0
    minimum: int = 1


@dataclass(slots=True)
class Text:
    """Text without operators. What it finds and how it ranks are two separate things.

    The score is a plain sum of terms, because engines are quickest at that.
    """

    match: Node
    """The documents that it finds."""
    scores: list[Term]
    fields: list[str]
    reading: tuple[native.Query, bool, bool]
    """For highlights: the core's query, whether any word will do, and whether it is loose."""


Node: TypeAlias = (
    Term | AnyTerm | Similar | Phrase | OneOf | Affix | Range | Exists | Everything | Bool | Text
)

NOTHING = Bool()


def any_of(nodes: list[Node]) -> Node:
    """What matches one of `nodes`."""
    return nodes[0] if len(nodes) == 1 else Bool(should=tuple(nodes))


def all_of(nodes: list[Node]) -> Node:
    """What matches each of `nodes`, of which there is at least one."""
    return nodes[0] if len(nodes) == 1 else Bool(must=tuple(nodes))


def wanted_leaves(node: Node) -> Iterator[Node]:
    """The leaves that a hit is a hit for: those neither negated nor in a filter."""
    if isinstance(node, Bool):
        for child in node.must + node.should:
            yield from wanted_leaves(child)
    else:
        yield node


def leaves(node: Node) -> Iterator[Node]:
    """Every leaf. A `Text` is one."""
    if isinstance(node, Bool):
        for child in node.must + node.should + node.must_not + node.filter:
            yield from leaves(child)
    else:
        yield node
