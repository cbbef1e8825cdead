"""The query plan: what a query means, in terms that every engine and the highlighter share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from hancut.search._fields import Value

Units: TypeAlias = tuple[str, ...]


@dataclass(slots=True)
class Word:
    """A term among the words of a text field."""

    field: str
    term: str
    boost: float = 1.0


@dataclass(slots=True)
class AnyWord:
    """One of many terms among the words of a text field. It does not score."""

    field: str
    terms: list[str]


@dataclass(slots=True)
class Phrase:
    """Runs of units in order, with at most `slop` other units between them in all.

    With `prefix`, there is one run, and its last unit only has to start a unit of the text.
    """

    field: str
    parts: tuple[Units, ...]
    boost: float = 1.0
    slop: int = 0
    prefix: bool = False


@dataclass(slots=True)
class OneOf:
    """One of some values of a keyword, number or date field."""

    field: str
    values: list[Value]


@dataclass(slots=True)
class StartsWith:
    """The start of a value of a keyword field."""

    field: str
    start: str


@dataclass(slots=True)
class Range:
    """Values of a keyword, number or date field. At least one bound is given."""

    field: str
    low: Value | None
    high: Value | None
    include_low: bool = True
    include_high: bool = True


@dataclass(slots=True)
class Exists:
    """Any value of a field."""

    field: str


@dataclass(slots=True)
class Everything:
    """Every document."""


@dataclass(slots=True)
class Bool:
    """All of `must` and `filter` and none of `must_not`; without `must`, one of `should`.

    Only `must` and `should` score. With neither of them, nothing matches.
    """

    must: tuple[Node, ...] = ()
    should: tuple[Node, ...] = ()
    must_not: tuple[Node, ...] = ()
    filter: tuple[Node, ...] = ()
    boost: float = 1.0


@dataclass(slots=True)
class Text:
    """Bare text. A document matches by `words` or `phrases`; the rest only adds to its score."""

    words: list[Word | AnyWord | Phrase]
    """Its words, and their synonyms as phrases."""
    phrases: list[Phrase]
    """Each `Word` again, as a phrase, for documents that were cut differently."""
    units: list[Phrase]
    extras: list[Phrase]
    """Pairs of adjacent words, and the units of stop words."""
    fragments: dict[Units, list[Units]]
    """Each word of one character, with the longer runs that it was typed in.

    Where such a run is found, the character is not highlighted on its own.
    """
    loose: bool = False
    """Set once it is known that no word matches anywhere: then lone units will do."""

    def matching(self) -> tuple[Word | AnyWord | Phrase, ...]:
        """The leaves of which a document needs one."""
        return tuple(self.units) if self.loose else (*self.words, *self.phrases)

    def scoring(self) -> tuple[Phrase, ...]:
        """The leaves that only add to the score."""
        return tuple(self.extras if self.loose else self.units + self.extras)

    def expand(self) -> Bool:
        """The same query without `Text`."""
        return Bool(must=(Bool(should=self.matching()),), should=self.scoring())


Node: TypeAlias = (
    Word | AnyWord | Phrase | OneOf | StartsWith | Range | Exists | Everything | Bool | Text
)

NOTHING = Bool()


def wanted_leaves(node: Node) -> Iterator[Node]:
    """The leaves that a hit is a hit for: those neither negated nor in a filter."""
    if isinstance(node, Bool):
        for child in node.must + node.should:
            yield from wanted_leaves(child)
    else:
        yield node


def loosen(plan: Node, finds: Callable[[Node], object]) -> bool:
    """If a plan finds nothing, let bare text whose words are nowhere match by its lone units.

    Returns whether the plan changed.
    """
    texts = [leaf for leaf in wanted_leaves(plan) if isinstance(leaf, Text) and leaf.units]
    if not texts or finds(plan):
        return False
    for text in texts:
        text.loose = text is plan or not finds(text)
    return any(text.loose for text in texts)
