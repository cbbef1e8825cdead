"""The documents that suggestions are drawn from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeAlias

from hancut._native import sounds as native
from hancut.search._documents import look_up, text_values
from hancut.search._fields import Field
from hancut.search.query.limits import MAX_CLAUSES, count_clauses
from hancut.search.query.plan import NOTHING, Bool, Node
from hancut.search.query.text import Target, TextPlanner

MAX_LENGTH = 100
"""A longer text is neither completed nor corrected."""

Texts: TypeAlias = list[tuple[str, bool]]
"""Those of one document, each with whether its field has pinyin."""

_SAMPLE = 50
_MOST_UNITS = 20
_MOST_CHARACTERS = 300_000
"""Once some documents have so many, the others are not read."""


class Source(Target, Protocol):
    """An engine's committed documents."""

    def sample(self, plan: Node, size: int) -> tuple[int, Iterable[dict[str, Any]]]:
        """The number of matches, and at most `size` of them from all over the index."""


@dataclass(frozen=True, slots=True)
class Documents:
    """The text fields of a planner, in the documents that pass its filters."""

    texts: TextPlanner
    source: Source
    find: Callable[[Node, int], Sequence[dict[str, Any]]]
    """Gives the best few documents that a plan finds."""

    def count(self, plan: Node) -> int:
        """How many match."""
        return self.source.count(self._passing(plan))

    def count_as_written(self, text: str) -> int:
        """How many hold every word of a text, other than by its sound."""
        return self.count(self.texts.holding(self.texts.query(text).written()))

    def finds(self, text: str, is_loose: bool = False) -> bool:
        """Whether one holds every word of a text. Initials and sound-alikes need `is_loose`."""
        return self.count(self.texts.holding(self.texts.query(text).required(False, is_loose))) > 0

    def finds_in_pieces(self, text: str) -> bool:
        """Whether one holds every word of a text, if words may lose a stop word or come apart."""
        unspoken = replace(self.texts, fields=dict.fromkeys(self.texts.fields, Field()))
        query = unspoken.query(text)
        return query.has_fallback and self.count(unspoken.holding(query.required(False, True))) > 0

    def best(self, plan: Node, size: int) -> list[Texts]:
        """The best matches."""
        return self._read(self.find(self._passing(plan), size))

    def sample(self, plan: Node, size: int) -> tuple[int, list[Texts]]:
        """The number of matches, and some of them from all over the index."""
        total, documents = self.source.sample(self._passing(plan), size)
        return total, self._read(documents)

    def units_starting(self, plan: Node, start: str) -> list[str]:
        """The commonest units with this start, in the best documents that a plan finds."""
        texts = [text for document in self.best(plan, _SAMPLE) for text, _ in document]
        units = native.latin_units(self.texts.analyzer, texts)
        counts = Counter(unit for unit in units if unit.startswith(start))
        return [unit for unit, _ in counts.most_common(_MOST_UNITS)]

    def _passing(self, plan: Node) -> Node:
        filters = self.texts.filters
        plan = Bool(must=(plan,), filter=filters) if filters else plan
        return plan if count_clauses(plan) <= MAX_CLAUSES else NOTHING

    def _read(self, documents: Iterable[dict[str, Any]]) -> list[Texts]:
        fields = [(name, self.texts.fields[name].pinyin) for name in self.texts.boosts]
        read, length = [], 0
        for document in documents:
            texts = [
                (text, pinyin)
                for name, pinyin in fields
                for text in text_values(look_up(document, name))
            ]
            read.append(texts)
            if (length := length + sum(len(text) for text, _ in texts)) > _MOST_CHARACTERS:
                break
        return read
