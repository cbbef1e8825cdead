"""Weighs whether a text is a slip for something in the documents, or is meant as it stands.

A cost is the negative logarithm of a probability. As it stands, a text costs what its words do in
general use, and a misspelt word falls apart into lone characters that cost much. As a slip, it
costs the choice of a place in the index, and the slip.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from hancut._native import pinyin as native

SLIPS = {
    "none": 0.0,
    "same sound": 5.0,
    "similar sound": 7.0,
    "swapped": 6.0,
    "wrong": 13.0,
    "missing": 10.0,
    "extra": 13.0,
}
"""What each kind of slip costs."""
REPHRASING = 2.0
"""The cost of going on to quote a document after a word of one's own, as questions do."""
WHOLE = 12.0
"""What it saves if the whole text stands for a whole title or clause."""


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
    """What should stand from `start` up to `end`."""

    start: int
    end: int
    meant: str
    context: str
    """What was typed there, with the word on each side that speaks for the change."""


def likely_changes(
    text: str, texts: list[str], alignments: list[Alignment], size: int
) -> Iterator[Change]:
    """The changes that are likelier than not, given `texts` from an index of `size` documents."""
    costs, edges = _character_costs(text)
    found: dict[tuple[int, int, str], tuple[list[Step], str]] = {}
    seen: Counter[tuple[int, int, str]] = Counter()
    whole = set()
    for number, rows, is_whole in alignments:
        steps = list(map(Step._make, rows))
        meant = texts[number][steps[0].meant_start : steps[-1].meant_end]
        key = steps[0].start, steps[-1].end, native.folded(meant)
        found.setdefault(key, (steps, meant))
        seen[key] += 1
        whole |= {key} if is_whole else set()
    places = size * sum(map(len, texts)) / max(len(texts), 1)

    def saving(key: tuple[int, int, str]) -> float:
        slips = sum(SLIPS[step.difference] for step in found[key][0])
        return sum(costs[key[0] : key[1]]) - slips + WHOLE * (key in whole) + math.log(seen[key])

    # Each character is explained by the best alignment that has it.
    taken: set[int] = set()
    for key in sorted(found, key=saving, reverse=True):
        if taken.issuperset(range(*key[:2])):
            continue
        (steps, meant), origin = found[key], found[key][0][0].meant_start
        meant_costs, meant_edges = _character_costs(meant)
        choice = min(math.log(places / seen[key]), sum(meant_costs))
        words = _words(steps, edges, {origin + edge for edge in meant_edges})
        for at, word in enumerate(words):
            start, end = word[0].start, word[-1].end
            slips = sum(SLIPS[step.difference] for step in word)
            if not slips or not taken.isdisjoint(range(start, end)):
                continue
            own = sum(costs[start:end]) - slips
            around = saving(key) - own - WHOLE * (key in whole) - math.log(seen[key])
            if own + min(around - choice, REPHRASING) + WHOLE * (key in whole) > 0:
                near = words[max(at - 1, 0) : at + 2]
                spelling = meant[word[0].meant_start - origin : word[-1].meant_end - origin]
                yield Change(start, end, spelling, text[near[0][0].start : near[-1][-1].end])
        taken.update(range(*key[:2]))


def _character_costs(text: str) -> tuple[list[float], set[int]]:
    """Each character's share of the cost of its word, and where the words start."""
    words = native.words(text)
    costs = [cost / (end - start) for start, end, cost in words for _ in range(start, end)]
    return costs, {start for start, _, _ in words}


def _words(steps: list[Step], edges: set[int], meant_edges: set[int]) -> list[list[Step]]:
    """The steps, parted wherever a word starts on both sides."""
    words: list[list[Step]] = []
    for step in steps:
        if not words or (step.start in edges and step.meant_start in meant_edges):
            words.append([])
        words[-1].append(step)
    return words
