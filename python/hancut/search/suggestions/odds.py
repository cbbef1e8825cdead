"""Weighs whether a text is a slip for something in the documents, or is meant as it stands.

A cost is the negative logarithm of a probability in general use. A misspelt word falls apart into
lone characters, which cost much; and a stretch that costs much seldom matches a document by chance.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from hancut._native import pinyin as native

WEIGHTS = {
    "any change": 3.7,
    "same sound": 0.3,
    "similar sound": -1.5,
    "swapped": 2.9,
    "wrong": -2.8,
    "missing": -2.2,
    "extra": -2.6,
    "cost as typed": 0.25,
    "cost of what agrees": 0.36,
    "rarity in the index": -1.07,
    "real words": -1.7,
    "part of a word": -2.7,
    "no word beyond it": -0.6,
    "all of the text": 3.7,
    "all of a title": 3.1,
    "length of a title": -0.6,
}
"""The log odds of a change, by logistic regression on misspelt queries and on sound ones."""

_SLIP_COSTS = {"none": 0, "same sound": 4, "similar sound": 6, "swapped": 5}
_OTHER_SLIP_COST = 11
_WHOLE_SAVING = 10
_ENOUGH = 20
"""A cost that is greater than this says no more."""
_LEAST_RARITY = 9
"""In a small index everything is common, which is no reason to take every text for a slip."""
_NUMERALS = frozenset("〇零一二两三四五六七八九十几")


class Step(NamedTuple):
    """Some characters of the text beside some of a document, by their offsets."""

    difference: str
    start: int
    end: int
    meant_start: int
    meant_end: int


Alignment: TypeAlias = tuple[int, list[tuple[str, int, int, int, int]], bool]
"""The number of a text of the documents, the steps, and whether both sides are whole."""


class Change(NamedTuple):
    """What may have been meant from `start` up to `end`."""

    start: int
    end: int
    meant: str
    context: str
    """What was typed there, with the word on each side that speaks for the change."""
    evidence: dict[str, float]

    @property
    def is_likely(self) -> bool:
        """Whether it is likelier than the text as it stands."""
        return sum(WEIGHTS[name] * value for name, value in self.evidence.items()) > 0


@dataclass(slots=True)
class _Stretch:
    """A stretch of the text, and what `seen` of the documents have in its place."""

    steps: list[Step]
    source: str
    is_whole: bool = False
    seen: int = 0


def changes(
    text: str, texts: list[str], alignments: list[Alignment], size: int
) -> Iterator[Change]:
    """The changes to consider, given `texts` from an index of `size` documents."""
    stretches: dict[tuple[int, int, str], _Stretch] = {}
    for number, rows, is_whole in alignments:
        steps = list(map(Step._make, rows))
        meant = native.folded(texts[number][steps[0].meant_start : steps[-1].meant_end])
        stretch = stretches.setdefault(
            (steps[0].start, steps[-1].end, meant), _Stretch(steps, texts[number])
        )
        stretch.seen += 1
        stretch.is_whole |= is_whole
    typed = _Costs(text)
    places = size * sum(map(len, texts)) / max(len(texts), 1)

    def saving(stretch: _Stretch) -> float:
        steps = stretch.steps
        slips = sum(_SLIP_COSTS.get(step.difference, _OTHER_SLIP_COST) for step in steps)
        explained = typed.cost(steps[0].start, steps[-1].end) + _WHOLE_SAVING * stretch.is_whole
        return explained - slips + math.log(stretch.seen)

    # Each character is explained by the best stretch that has it.
    taken: set[int] = set()
    for stretch in sorted(stretches.values(), key=saving, reverse=True):
        covered = range(stretch.steps[0].start, stretch.steps[-1].end)
        if not taken.issuperset(covered):
            found = _changes_in(stretch, typed, math.log(places / stretch.seen))
            yield from (c for c in found if taken.isdisjoint(range(c.start, c.end)))
            taken.update(covered)


def _changes_in(stretch: _Stretch, typed: _Costs, rarity: float) -> Iterator[Change]:
    """A change for each word of a stretch that differs."""
    text, steps = typed.text, stretch.steps
    first, last = steps[0].start, steps[-1].end
    origin = max(steps[0].meant_start - 8, 0)
    source = _Costs(stretch.source[origin : steps[-1].meant_end + 8])
    words: list[list[Step]] = []
    for step in steps:
        if not words or (step.start in typed.edges and step.meant_start - origin in source.edges):
            words.append([])
        words[-1].append(step)
    for at, word in enumerate(words):
        slips = Counter(step.difference for step in word if step.difference != "none")
        start, end = word[0].start, word[-1].end
        # Step by step, since markup or whitespace may stand between a document's characters.
        meant = "".join(stretch.source[step.meant_start : step.meant_end] for step in word)
        is_real = typed.edges >= {start, end} and not typed.has_lone_character(start, end)
        # 蓝色 for 红色, or 三 for 四, is another question rather than a slip.
        numerals = _NUMERALS.intersection(text[start:end])
        is_other = is_real or (numerals and _NUMERALS.intersection(meant) - numerals)
        if not slips or start == end or (is_other and not slips.keys() <= _SLIP_COSTS.keys()):
            continue
        whole_cost = source.cost(steps[0].meant_start - origin, steps[-1].meant_end - origin)
        agreeing = sum(typed.cost(s.start, s.end) for s in steps if s.difference == "none")
        is_inside = not source.edges >= {word[0].meant_start - origin, word[-1].meant_end - origin}
        is_all = (first, last) == (0, len(text))
        evidence = {
            **slips,
            "any change": 1,
            "cost as typed": min(typed.cost(start, end), _ENOUGH),
            "cost of what agrees": min(agreeing, _ENOUGH),
            "rarity in the index": max(min(rarity, whole_cost), _LEAST_RARITY),
            "all of the text": is_all,
            "all of a title": stretch.is_whole,
            "length of a title": stretch.is_whole * min(len(text), 5),
            "no word beyond it": (0 < start == first) + (len(text) > end == last),
            "part of a word": is_inside and _Costs(meant).has_lone_character(0, len(meant)),
            "real words": is_real,
        }
        near = words[max(at - 1, 0) : at + 2]
        yield Change(start, end, meant, text[near[0][0].start : near[-1][-1].end], evidence)


class _Costs:
    """A text, cut into the words of general use."""

    def __init__(self, text: str) -> None:
        words = native.words(text)
        self.text = text
        self.costs = [cost / (end - start) for start, end, cost in words for _ in range(start, end)]
        self.edges = {len(text), *(start for start, _, _ in words)}

    def cost(self, start: int, end: int) -> float:
        return sum(self.costs[start:end])

    def has_lone_character(self, start: int, end: int) -> bool:
        return any(self.edges >= {at, at + 1} for at in range(start, end))
