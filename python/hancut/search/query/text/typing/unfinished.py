"""Finds and ranks a last word that is still being typed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeAlias

from hancut._native import search as native
from hancut.search.query.plan import Bool, Node, Phrase, Term, any_of
from hancut.search.query.text.ranking import scores
from hancut.search.query.text.words import Key, Reading, Word

from .rarity import Rarity

Complete: TypeAlias = Callable[[Node, str], list[str]]
"""Gives the commonest units with some start in the best documents that a plan finds."""

COMPLETION = 1.0
"""The weight of a completion. The word as typed counts both as a word and as a unit."""


def is_unfinished(text: str, reading: Reading) -> bool:
    """Whether a text stops in letters or digits. A Han character is found in any word as it is."""
    return text[-1:].isalnum() and bool(reading.terms) and not native.is_han(reading.terms[-1])


class Unfinished:
    """The ways to find a text's last unit as the start of a longer one."""

    def __init__(
        self, reading: Reading, boosts: Mapping[str, float], rarity: Rarity, complete: Complete
    ) -> None:
        self._terms, self._boosts, self._rarity = reading.terms, boosts, rarity
        last = self._terms[-1]
        # Only the completions in documents that hold the other words can change the first hits.
        others = [term for term in scores(reading, boosts, 20) if term.term != last]
        self.completions = complete(Bool((any_of(self.for_any([])),), tuple(others)), last)

    def for_any(self, words: list[Word]) -> list[Node]:
        """What else is a hit, where any of the words will do."""
        found = [node for word in words[-1:] for node in self.for_word(word)]
        return found or [Phrase(field, (self._terms[-1:],), prefix=True) for field in self._boosts]

    def for_word(self, word: Word) -> list[Node]:
        """What else holds the whole of one word."""
        if word.end < len(self._terms):
            return []
        return [Phrase(field, (self._terms[word.start :],), prefix=True) for field in self._boosts]

    def scores(self) -> list[Term]:
        """Each completion scores as the commonest does, or the most obscure would come first."""
        keys: list[Key] = [("units", term) for term in self.completions]
        self._rarity.look_up(*keys)
        least = self._rarity.least(keys)
        return [
            Term(field, *key, boost * COMPLETION * least / (self._rarity.least([key]) or 1))
            for field, boost in self._boosts.items()
            for key in keys
            if key[1] != self._terms[-1]
        ]
