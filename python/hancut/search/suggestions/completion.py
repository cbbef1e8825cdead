"""Completes what was typed, from a sample of the documents that a search for it finds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from operator import attrgetter, itemgetter

from hancut._native import sounds as native
from hancut._native.search import Query, quoted
from hancut.search.query.plan import Node, Phrase, Units, all_of, any_of

from .documents import MAX_LENGTH, Documents

_SAMPLE = 300
_RUNNERS_UP = 5
_MOST_COUNTED = 20_000
"""Among more matches than this, the sample alone says which completions are commonest."""
_CLOSED = 2
_LEAST_WHOLE = 0.2
"""A completion that is whole words in fewer of its places is a fragment of something longer."""


@dataclass(slots=True)
class _Completion:
    units: Units
    count: int = 0
    """The documents that have it."""
    fits: list[int] = field(default_factory=list)
    """How it fits the words of each document of the sample. 0 is doubtful."""
    spellings: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Each as the earlier words, and the stretch that it ends with."""

    @property
    def spelling(self) -> tuple[str, str]:
        return min(self.spellings, key=lambda own: (-self.spellings[own], own))

    @property
    def rank(self) -> tuple[int, int, Units]:
        """Of two that are as common, the shorter is first, or that with which some text stops."""
        return -self.count, len(self.units) - _CLOSED * (_CLOSED in self.fits), self.units

    @property
    def is_words(self) -> bool:
        """Whether it is neither a fragment nor one character, and repeats no word."""
        bigrams = list(pairwise(self.units))
        is_whole = sum(map(bool, self.fits)) >= _LEAST_WHOLE * len(self.fits)
        return is_whole and len("".join(self.units)) > 1 and len(set(bigrams)) == len(bigrams)


def suggest(documents: Documents, text: str, limit: int) -> list[str]:
    """The commonest completions of the last word, among the documents that hold the others."""
    text = text.lstrip()
    if not limit or len(text) > MAX_LENGTH:
        return []
    as_typed: list[str] = []
    for query, is_loose, plan in _searches(documents, text):
        total, sample = documents.sample(plan, _SAMPLE)
        found = native.completions(documents.texts.analyzer, text, query, is_loose, sample)
        tally = _tally(documents, found)
        # The text as typed completes nothing, so it is given only for want of more.
        if same := tally.pop(_units(documents, text), None):
            as_typed = as_typed or list(_finding(documents, [same]))
        if ranked := sorted(tally.values(), key=attrgetter("rank")):
            best = _offered(ranked)[: limit + _RUNNERS_UP]
            for one in best if len(sample) < total <= _MOST_COUNTED else ():
                one.count = documents.count(all_of([plan, _phrase(documents, one.spelling[1])]))
            finding = _finding(documents, sorted(best, key=attrgetter("rank")))
            if suggestions := list(islice(finding, min(limit, len(best)))):
                return suggestions
    return as_typed


def _searches(documents: Documents, text: str) -> Iterator[tuple[Query, bool, Node]]:
    """Queries for `text` or a start of it, each with whether it is loose and with what it finds."""
    texts = documents.texts
    query = texts.query(text, [])
    is_loose = query.has_fallback and not documents.count(texts.holding(query.written()))
    if not is_loose:
        yield query, False, texts.holding(query.required(False, False))
    if query.last_unit is None and text[-1:].isalnum() and len(text) > 1:
        # An unfinished text may be cut wrongly: the 毛 of 纯棉毛 starts the next word.
        head, last = texts.query(text[:-1]), texts.query(text[-1])
        yield head, False, texts.holding(head.required(False, False) + last.written())
    if is_loose:
        yield query, True, texts.holding(query.required(False, True))


def _tally(
    documents: Documents, found: list[list[tuple[str, str, int]]]
) -> dict[Units, _Completion]:
    """The completions in some documents, by their folded units."""
    tally: dict[Units, _Completion] = {}
    spellings = {head + tail for own in found for head, tail, _ in own}
    units = {spelling: _units(documents, spelling) for spelling in spellings}
    for own in found:
        best_last = sorted(own, key=itemgetter(2))
        for key, (head, tail, fit) in {units[it[0] + it[1]]: it for it in best_last}.items():
            completion = tally.get(key) or tally.setdefault(key, _Completion(key))
            completion.count += 1
            completion.fits.append(fit)
            completion.spellings[head, tail] += 1
    return tally


def _offered(ranked: list[_Completion]) -> list[_Completion]:
    """Whole words, or for want of those the completions that add the least."""
    if words := [one for one in ranked if one.is_words]:
        return words
    known = {one.units for one in ranked}
    return [one for one in ranked if known.isdisjoint(one.units[:n] for n in range(len(one.units)))]


def _finding(documents: Documents, completions: list[_Completion]) -> Iterator[str]:
    """Those that find something. Words from two places may be cut otherwise once joined."""
    for head, tail in (one.spelling for one in completions):
        if not head or documents.finds(head + tail):
            yield head + tail


def _phrase(documents: Documents, text: str) -> Node:
    return any_of([Phrase(name, (_units(documents, text),)) for name in documents.texts.boosts])


def _units(documents: Documents, text: str) -> Units:
    return tuple(quoted(documents.texts.analyzer, text, False)[0])
