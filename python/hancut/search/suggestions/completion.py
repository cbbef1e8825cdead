"""Completes what was typed from a sample of the documents that hold it."""

from __future__ import annotations

from collections import Counter, defaultdict

from hancut._native import sounds as native
from hancut.search.query.plan import AnyTerm, Bool, Everything, Node, Units, all_of, any_of

from .documents import Documents

MAX_LENGTH = 100
"""A longer text has no completions."""

_SAMPLE = 100
_ROUNDS = 3
_RUNNERS_UP = 5
_MOST_VISITS = 30_000
"""A search that goes through more documents than this is not repeated."""


def suggest(documents: Documents, text: str, limit: int) -> list[str]:
    """The commonest completions of the whole text, or else of its last word among the others."""
    text = text.lstrip()
    if not limit or len(text) > MAX_LENGTH:
        return []
    found = _complete(documents, text, limit, ())
    head, _, last = text.replace("\u3000", " ").rpartition(" ")
    if found or not head or not last:
        return found
    others = documents.holding_all(head)
    return [f"{head} {word}" for word in _complete(documents, last, limit, (others,))]


def _complete(documents: Documents, text: str, limit: int, among: tuple[Node, ...]) -> list[str]:
    units = documents.units(text)
    if not units:
        return []
    is_open = text[-1].isalnum() and units[-1].isascii()
    starting = documents.holding(units, is_open)
    if documents.with_pinyin and any(unit.isascii() and unit.isalpha() for unit in units):
        starting = any_of([starting, documents.holding_all(text, is_open)])
    tally = _Tally(documents, text, units)
    if not _sample(documents, starting, among, tally, limit):
        tally.counts = Counter(
            {
                units: documents.count(all_of([tally.holding(units), *among]))
                for units in tally.commonest(limit + _RUNNERS_UP)
            }
        )
    return [tally.spellings[units].most_common(1)[0][0] for units in tally.commonest(limit)]


def _sample(
    documents: Documents, starting: Node, among: tuple[Node, ...], tally: _Tally, limit: int
) -> bool:
    """Tally the completions in some of the documents. Returns whether those were all."""

    def take(plans: tuple[Node, ...], size: int, without: tuple[Node, ...] = ()) -> int:
        # Unscored, so that no way of matching is favoured.
        unscored = Bool(must=(Everything(),), filter=plans + among, must_not=without)
        tally.add(sample := documents.sample(unscored, size))
        return len(sample)

    size, visits = documents.estimate(starting)
    if visits > _MOST_VISITS:
        # A first letter is in so many documents that searching for it would only take time.
        take(() if visits > size / 2 else (starting,), _SAMPLE * _ROUNDS)
        return False
    leaders: tuple[Node, ...] = ()
    for _ in range(_ROUNDS):
        # Like documents often lie together, so look on among those that the leaders are not in.
        if take((starting,), _SAMPLE, leaders) < _SAMPLE:
            return not leaders
        leaders = tuple(map(tally.holding, tally.commonest(limit)))
        if not leaders:
            break
    return False


class _Tally:
    """The completions in some documents, by their folded units."""

    def __init__(self, documents: Documents, text: str, typed: Units) -> None:
        self._documents, self._text, self._typed = documents, text, typed
        self._words: dict[Units, str] = {}
        self.counts: Counter[Units] = Counter()
        self.spellings: dict[Units, Counter[str]] = defaultdict(Counter)

    def add(self, sample: list[list[tuple[str, bool]]]) -> None:
        for found in native.completions(self._documents.analyzer, self._text, sample):
            for units, word, spelling in found:
                self.spellings[units][spelling] += 1
                if word:
                    self._words[units] = word
            self.counts.update({units for units, _, _ in found})

    def commonest(self, limit: int) -> list[Units]:
        """The text as typed, or one character, completes little: it is given for want of more."""
        ranked = sorted(self.counts, key=lambda units: (-self.counts[units], len(units), units))
        longer = [units for units in ranked if units != self._typed and len("".join(units)) > 1]
        return (longer or ranked)[:limit]

    def holding(self, units: Units) -> Node:
        if units in self._words and self._words[units] == "".join(units):
            return any_of(
                [AnyTerm(f, "words", [self._words[units]]) for f in self._documents.fields]
            )
        return self._documents.holding(units)
