"""How rare terms are in an index, for weights that must hold whatever BM25 makes of them."""

from __future__ import annotations

import math
from collections.abc import Iterable

from hancut.search.query.plan import Term
from hancut.search.query.text.ranking import Frequencies
from hancut.search.query.text.words import Key


class Rarity:
    """The inverse document frequencies of terms in some fields. Without an index, none is there."""

    def __init__(self, fields: Iterable[str], frequencies: Frequencies | None) -> None:
        self._fields, self._frequencies = list(fields), frequencies
        self._idfs: dict[Key, float] = {}
        self.greatest = 1.0
        """That of a term in one document."""

    def look_up(self, *keys: Key) -> None:
        """Ask the engine for several terms at once."""
        new = [key for key in dict.fromkeys(keys) if key not in self._idfs]
        if not new or not self._frequencies:
            return
        size, counts = self._frequencies([Term(f, *key) for key in new for f in self._fields])
        self.greatest, width = _idf(size, 1), len(self._fields)
        for at, key in enumerate(new):
            count = max(counts[at * width : (at + 1) * width], default=0)
            self._idfs[key] = _idf(size, count) if count else 0

    def least(self, keys: Iterable[Key]) -> float:
        """That of the commonest of some terms that were looked up, or 0 if the index has none."""
        return min(filter(None, map(self._idfs.get, keys)), default=0)


def _idf(size: int, count: int) -> float:
    return math.log((max(size, count) + 1) / (count + 0.5))
