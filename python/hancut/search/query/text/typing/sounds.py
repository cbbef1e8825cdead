"""Finds and ranks the words of a text by their sound, in fields that have pinyin."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from hancut.search.query.plan import AnyTerm, Node, Phrase, Term, all_of, any_of
from hancut.search.query.text.words import Key, Reading, Word

from .rarity import Rarity
from .syllables import Link, Step, confused_with, latin_stretches, links, pair_terms, read_steps

# Weights beside 1 for a word.
SYLLABLE = 1.0
PAIR = 1.0
INITIALS = 0.5
CONFUSED = 0.3
HOMOPHONE = 0.2
"""A pair that was typed in Han characters."""
BELOW_TYPED = 0.25
"""The most that letters score as pinyin, as a share of what they score where they are a word."""

MAX_STEPS = 100
_INITIALS = re.compile("[a-hj-tw-z]{2,20}")
_SURELY_PINYIN = 4
"""So many syllables, and twice as many as stray letters, are pinyin with a slip in it."""


class _Latin(NamedTuple):
    """The Latin word that a run of letters holds beside its pinyin, as in `qqyouxiang`."""

    word: str
    others: list[Step]
    is_needed: bool
    """False if its letters could be pinyin as well, as those of `huaweimate` could."""


class Sounds:
    """The ways to find a text in the fields of `boosts` by how it is read.

    With `completions`, the last unit is unfinished, and the index has these units that start so.
    """

    def __init__(
        self,
        reading: Reading,
        boosts: Mapping[str, float],
        rarity: Rarity,
        room: int,
        completions: list[str] | None = None,
    ) -> None:
        self._reading, self._boosts, self._rarity, self._room = reading, boosts, rarity, room
        self._steps = read_steps(reading, completions is not None, min(MAX_STEPS, room // 2))
        terms = reading.terms
        self._letters = [at for at, own in enumerate(self._steps) if own and terms[at].isascii()]
        # For each run of letters, the units that it is found by as typed.
        self._typed = {at: [terms[at]] for at in self._letters}
        self._typed.get(len(terms) - 1, []).extend(completions or ())
        stretches = {at: latin_stretches(terms[at], self._steps[at]) for at in self._letters}
        rarity.look_up(
            *(("units", term) for typed in self._typed.values() for term in typed),
            *(("units", terms[at][a:b]) for at in self._letters for a, b in stretches[at]),
            *(("pairs", terms[at]) for at in self._letters),
            *(("pairs", terms[a] + terms[b]) for a, b in pairwise(self._letters)),
        )
        self._latin: dict[int, _Latin] = {}
        for at in self._letters:
            self._drop_strays(at, stretches[at])
        self._links = list(links(reading, self._steps))

    def for_any(self, words: list[Word]) -> list[Node]:
        """What else is a hit, where any of the words will do."""
        pairs: dict[str, float] = {}
        syllables = {step[:3] for steps in self._steps for step in steps if step.is_best}
        for first, second in self._links:
            # Two syllables of an English word would find much that has nothing to do with it, and
            # so would the xi'an in xianchengchi.
            is_pinyin = any(
                s.unit in self._typed and not self._idf(s.unit) for s in (first, second)
            )
            is_one = (
                first.unit == second.unit and (first.unit, first.start, second.end) in syllables
            )
            if is_pinyin and not is_one:
                pairs |= pair_terms((first, second))
        keys: list[Key] = [("sounds", term) for term in pairs]
        keys += [("units", latin.word) for latin in self._latin.values() if latin.is_needed]
        found = [node for field in self._boosts for node in _any_term(field, keys)]
        return found + [node for word in words for node in self.for_word(word)]

    def for_word(self, word: Word) -> list[Node]:
        """What else holds the whole of one word."""
        units = [at for at in range(word.start, word.end) if not self._reading.units[at].is_mark]
        if not any(self._steps[at] or at in self._typed for at in units):
            return []
        found = []
        for field in self._boosts:
            ways = [list(self._ways(field, at, word)) for at in units]
            if all(ways):
                # The two characters of a word need the same pair.
                found.append(all_of([node for node, _ in groupby(map(any_of, ways))]))
        return found

    def scores(self) -> list[Term]:
        """The terms that rank by sound."""
        weights: dict[Key, float] = defaultdict(float)
        for units, own in self._weights_by_units().items():
            # BM25 would favour a rare 嫦娥 over a common `change`, whatever a fixed weight was.
            idf, most = self._idf(*units), sum(own.values()) * self._rarity.greatest
            for key, weight in own.items():
                weights[key] += weight * (min(BELOW_TYPED * idf / most, 1) if idf else 1)
        kept = sorted(weights, key=lambda key: -weights[key])[: self._room]
        return [
            Term(f, *key, boost * weights[key]) for f, boost in self._boosts.items() for key in kept
        ]

    def _weights_by_units(self) -> dict[tuple[int, ...], dict[Key, float]]:
        weights: dict[tuple[int, ...], dict[Key, float]] = defaultdict(lambda: defaultdict(float))
        for link in self._links:
            units = tuple({step.unit: None for step in link if step.unit in self._typed})
            for term, weight in pair_terms(link).items():
                weights[units]["sounds", term] += weight * (PAIR if units else HOMOPHONE)
        for at in self._letters:
            # A syllable of spaced pinyin is weighed together with its neighbour.
            pairs = (units for units in weights if len(units) == 2 and at in units)
            own = next((units for units in pairs if all(map(self._is_one_syllable, units))), (at,))
            for step in self._steps[at]:
                for term, weight in self._syllables(step).items():
                    weights[own]["sounds", term] += weight * SYLLABLE
            for term in self._initials(at):
                weights[at,]["initials", term] += INITIALS
            if latin := self._latin.get(at):
                weights[at,]["units", latin.word] += 2 * SYLLABLE if latin.is_needed else CONFUSED
        return weights

    def _ways(self, field: str, at: int, word: Word) -> Iterator[Node]:
        """What holds one unit of a word."""
        term = self._reading.terms[at]
        is_han = at not in self._typed and bool(self._steps[at])
        if not is_han and word.end - word.start > 1:
            yield AnyTerm(field, "units", [term])
        near = [link for link in self._links if at in (link[0].unit, link[1].unit)]
        if is_han and word.end - word.start > 1:
            near = [(a, b) for a, b in near if word.start <= a.unit and b.unit < word.end]

        def covering(steps: list[Step]) -> list[Node]:
            covers = dict.fromkeys(self._cover(step, near) for step in steps if step.is_best)
            return [AnyTerm(field, "sounds", list(terms)) for terms in covers if terms]

        latin = self._latin.get(at)
        if latin and (needed := covering(latin.others)):
            yield all_of([*needed, AnyTerm(field, "units", [latin.word])])
        if not (latin and latin.is_needed) and (needed := covering(self._steps[at])):
            yield all_of(needed)
        if initials := self._initials(at):
            yield Phrase(field, (initials,), part="initials")

    def _cover(self, step: Step, near: list[Link]) -> tuple[str, ...]:
        """The terms of which a hit needs one for this syllable: it with either neighbour."""
        terms = dict.fromkeys(self._syllables(step) if self._stands_alone(step) else ())
        for link in near:
            if any(s.unit == step.unit and s.start < step.end and step.start < s.end for s in link):
                terms |= dict.fromkeys(pair_terms(link))
        return tuple(terms)

    def _stands_alone(self, step: Step) -> bool:
        """Whether letters are a word of one syllable, rather than a part of spaced pinyin."""
        if not self._is_one_syllable(step.unit):
            return False
        for first, second in self._links:
            if first.unit != second.unit and step.unit in (first.unit, second.unit):
                is_spaced = self._reading.units[second.unit].follows_blank
                if not is_spaced or all(map(self._is_one_syllable, (first.unit, second.unit))):
                    return False
        return True

    def _is_one_syllable(self, at: int) -> bool:
        return at in self._typed and sum(step.is_best for step in self._steps[at]) == 1

    def _syllables(self, step: Step) -> dict[str, float]:
        """A lone syllable is in no loose pair, so it brings those that it is confused with."""
        if not step.is_best or not self._stands_alone(step):
            return step.syllables
        confused = (other for syllable in step.syllables for other in confused_with(syllable))
        return dict.fromkeys(confused, CONFUSED) | step.syllables

    def _initials(self, at: int) -> tuple[str, ...]:
        term = self._reading.terms[at]
        is_initials = at in self._typed and _INITIALS.fullmatch(term)
        return tuple(map("".join, pairwise(term))) if is_initials else ()

    def _idf(self, *units: int) -> float:
        """How rare some letters are where they stand as typed, or 0 if the index lacks them."""
        terms = self._reading.terms
        if len(units) == 2 and all(map(self._is_one_syllable, units)):
            # Any large index has a `li` and a `wang` somewhere, but seldom the two together.
            return self._rarity.least([("pairs", terms[units[0]] + terms[units[1]])])
        idfs = [
            self._rarity.least([("pairs", terms[at]), *(("units", t) for t in self._typed[at])])
            for at in units
        ]
        return min(idfs) if idfs else 0

    def _drop_strays(self, at: int, stretches: list[tuple[int, int]]) -> None:
        """Keep the syllables of letters that are not all pinyin only if the rest is explained."""
        term, steps = self._reading.terms[at], self._steps[at]
        strays = sum(not step.syllables for step in steps)
        known = [(a, b) for a, b in stretches if self._rarity.least([("units", term[a:b])])]
        if strays and self._idf(at):
            steps = []
        elif known:
            start, end = known[0]
            others = [step for step in steps if step.end <= start or end <= step.start]
            self._latin[at] = _Latin(term[start:end], others, is_needed=strays > 0)
            steps = others if strays else steps
        elif strays and sum(s.is_best for s in steps) - strays < max(_SURELY_PINYIN, 2 * strays):
            steps = []
        self._steps[at] = [step for step in steps if step.syllables]


def _any_term(field: str, keys: list[Key]) -> list[Node]:
    parts = dict.fromkeys(part for part, _ in keys)
    return [AnyTerm(field, part, [term for own, term in keys if own == part]) for part in parts]
