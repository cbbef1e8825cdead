"""The syllables that a query may stand for, whether it is typed in characters or in letters."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from hancut._native import pinyin as native
from hancut.search.query.text.words import Reading

UNLIKELY = 0.5
"""The weight of a syllable that is not on the likeliest path, or that was not typed in full."""

_JOINERS = frozenset("'’-_")
_LEAST_PINYIN = 3
"""Fewer letters than this beside a Latin word are not taken for pinyin."""


class Step(NamedTuple):
    """A Han character, or some letters of a unit that spell one syllable."""

    unit: int
    start: int
    end: int
    syllables: dict[str, float]
    """What it may be, each with a weight. Empty for a letter that is not pinyin."""
    is_best: bool


Link = tuple[Step, Step]
"""Two steps that follow one another."""


def read_steps(reading: Reading, is_open: bool, most: int) -> list[list[Step]]:
    """The steps of each unit, until there are `most`. With `is_open`, the last is unfinished."""
    firsts = "".join(term[0] for term in reading.terms)
    steps: list[list[Step]] = []
    for at, (term, read) in enumerate(zip(reading.terms, native.read(firsts, "none"), strict=True)):
        if most <= 0:
            steps.append([])
        elif read != term[0]:
            steps.append([Step(at, 0, len(term), {read: 1}, True)])
        else:
            steps.append(list(_spell(at, term, is_open and at == len(firsts) - 1))[:most])
        most -= len(steps[-1])
    return steps


def _spell(unit: int, letters: str, is_open: bool) -> Iterator[Step]:
    for start, end, syllable, is_best in (
        native.lattice(letters, is_open) if letters.isalpha() else ()
    ):
        weight, syllables = 1 if is_best else UNLIKELY, {}
        if syllable is not None and is_open and end == len(letters):
            longer = (known for known in _loose() if known.startswith(letters[start:]))
            syllables = dict.fromkeys(longer, weight * UNLIKELY)
        if syllable:
            syllables[syllable] = weight
        yield Step(unit, start, end, syllables, is_best)


def links(reading: Reading, steps: list[list[Step]]) -> Iterator[Link]:
    """Each two syllables in a row. Pinyin runs on across a space, an apostrophe or a hyphen."""
    ending: list[Step] = []
    for at, (term, own) in enumerate(zip(reading.terms, steps, strict=True)):
        if term in _JOINERS and at and reading.terms[at - 1].isascii():
            continue
        if reading.units[at].follows_blank and not (term + reading.terms[at - 1]).islower():
            ending = []
        before = defaultdict(list, {0: ending})
        for step in own:
            if step.syllables:
                yield from ((first, step) for first in before[step.start])
                before[step.end].append(step)
        ending = before[len(term)]


def pair_terms(link: Link) -> dict[str, float]:
    """The terms by which an index knows a link, each with its weight."""
    first, second = (
        sorted(((weight, _loose()[one]) for one, weight in step.syllables.items())) for step in link
    )
    return {f"{a}'{b}": min(left, right) for left, a in first for right, b in second}


def confused_with(syllable: str) -> list[str]:
    """The syllables that differ from this one only by zh and z, -ng and -n, or ü and u."""
    return [other for other, loose in _loose().items() if loose == _loose()[syllable]]


def latin_stretches(letters: str, steps: list[Step]) -> list[tuple[int, int]]:
    """Where a Latin word may stand in letters that are otherwise pinyin, the longest first."""
    best = [step for step in steps if step.is_best]
    strays = [step for step in best if not step.syllables]
    if strays:
        starts = [step.start for step in best if step.start <= strays[0].start]
        ends = [step.end for step in best if step.end >= strays[-1].end]
        stretches = {(a, b) for a in [0, *starts[-4:]] for b in [*ends[:4], len(letters)]}
    else:
        # Nike and Mate spell syllables too. Such a word opens or closes the letters.
        stretches = {(0, step.end) for step in best[1:-2][:3]}
        stretches |= {(step.start, len(letters)) for step in best[2:-1][-3:]}
    ordered = sorted(stretches, key=lambda stretch: (stretch[0] - stretch[1], stretch))
    return [(a, b) for a, b in ordered if len(letters) - (b - a) >= _LEAST_PINYIN]


@cache
def _loose() -> dict[str, str]:
    return {syllable: native.loose(syllable) for syllable in native.syllables()}
