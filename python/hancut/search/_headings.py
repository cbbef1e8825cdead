"""Ranks a page by its best heading, and finds the section that answers a query."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from hancut._analysis.analyzer import Analyzer
from hancut._pickles import public

from ._highlight import Highlight

WINDOW = 50
"""How many of the best hits are lifted. A lift only raises a score, so later hits stay later."""

Scored: TypeAlias = tuple[float | None, dict[str, Any]]

_HOLDS_QUERY, _IS_QUERY = 0.5, 4.0
_UNIT = re.compile(r"[a-z0-9]+|[^\W_]")
_NUMBERING = re.compile(r"(?:第\s*\w{1,6}?\s*[章节節条條]|[A-Z]?[\d.]+(?=\s)|\w{1,3}、)")


@public("hancut.search")
class Heading(NamedTuple):
    """A heading of a page."""

    text: str
    anchor: str | None
    """What follows the `#` in a link to it, if there can be one."""
    start: int
    """Its offset in the page's body."""


class HeadingScorer:
    """Compares headings with the text of one query.

    A field of headings would rank ordinary questions worse, since any of their words would count
    again. Here a heading counts only if it holds all the query, and most if it is the query.
    """

    def __init__(self, analyzer: Analyzer, query: str) -> None:
        self._analyzer, self._query = analyzer, query

    def rank(self, found: Sequence[Scored]) -> list[Scored]:
        """The hits from the first on, with each of the best lifted by its one best heading."""

        def lifted(score: float | None, document: dict[str, Any]) -> Scored:
            texts = [heading.text for heading in _headings(document)]
            terms = "".join(self._analyzer("\n".join(texts)))
            if score and all(unit in terms for unit in self._wanted):  # Most pages fail quickly.
                score *= 1 + max(map(self.lift, texts), default=0)
            return score, document

        best = sorted((lifted(*hit) for hit in found[:WINDOW]), key=lambda hit: -(hit[0] or 0))
        return [*best, *found[WINDOW:]]

    def lift(self, heading: str) -> float:
        """The share by which a heading raises the score of its page."""
        numbering = _NUMBERING.match(heading)
        bare = heading[numbering.end() :] if numbering else heading
        if self._typed in (_UNIT.findall(heading.lower()), _UNIT.findall(bare.lower())):
            return _HOLDS_QUERY + _IS_QUERY
        if not self._wanted or not self._wanted <= (terms := self._terms(bare)):
            return 0
        return _HOLDS_QUERY + _IS_QUERY / 2 * (len(self._wanted) / len(terms)) ** 4

    @cached_property
    def _typed(self) -> list[str] | None:
        return _UNIT.findall(self._query.lower()) or None

    @cached_property
    def _wanted(self) -> set[str]:
        return self._terms(self._query)

    def _terms(self, text: str) -> set[str]:
        """Its folded units without stop words, which are the same however the text is cut."""
        return set(_UNIT.findall(" ".join(self._analyzer(text))))


def best_section(
    document: dict[str, Any], snippet: Highlight, scorer: HeadingScorer | None
) -> Heading | None:
    """The heading that lifts a page, or else the one above its best snippet."""
    headings = _headings(document)
    starts = [heading.start for heading in headings]
    marked: Counter[int] = Counter()
    for start, end in snippet.spans:
        marked[bisect_right(starts, snippet.start + start)] += end - start
    lifts = [0, *(scorer.lift(heading.text) if scorer else 0 for heading in headings)]
    section = max(range(len(lifts)), key=lambda at: (lifts[at], marked[at]))
    return headings[section - 1] if section else None


def _headings(document: dict[str, Any]) -> list[Heading]:
    """The headings of a page. Other documents may have a key of their own by this name."""
    try:
        headings = [Heading(**heading) for heading in document.get("headings") or ()]
    except TypeError:
        return []
    return [h for h in headings if isinstance(h.text, str) and isinstance(h.start, int)]
