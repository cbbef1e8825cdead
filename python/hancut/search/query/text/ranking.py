"""The terms whose BM25 scores add up to the score of a text, and their weights."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TypeAlias

from hancut._analysis.analyzer import Analyzer
from hancut._native import search as native
from hancut.search.query.plan import Term, Units

from .numerals import NUMERALS
from .spellings import Spelling
from .words import Key, Reading

Frequencies: TypeAlias = Callable[[Sequence[Term]], tuple[int, list[int]]]
"""Gives the number of documents in an index, and how many of them hold each term."""

# Weights beside 1 for a word. benchmarks/retrieval.py --tune compares others.
INNER = 0.6
UNIT = 1.0
PAIR = 0.6
CUT_APART = 0.5
"""Two units of one word, in a document where two words meet between them."""
UNCUT = 0.7
"""Two units where words meet, in a document where they are one word."""
QUESTION = 0.3
"""A word such as 多少, which stands for the answer and so is seldom in it."""
DIGIT = 0.15
"""A piece of a number: 第二十四 is no nearer to 第二十三 than 第23 is."""
SIGN = 2.0
"""The `b+` of B+树, which alone tells it from B树."""
SPELLING = 0.6
"""The most that another spelling scores, as a share of what the spelling as typed would."""

_QUESTION_WORD = re.compile(
    "[谁啥几何]|多[少久大长高远重]|何[时人处地种年]|哪[家位年一儿种国]|为何|怎么办|[能可]否|请问"
)
_NUMERAL = f"[{''.join(NUMERALS)}]"
_CHINESE_NUMBER = re.compile(f"(第|{_NUMERAL}){_NUMERAL}+.?")


def weighted_terms(reading: Reading) -> Iterator[tuple[Key, float, int, int]]:
    """Each term that scores, with its weight and the units that it covers."""
    terms = reading.terms
    for (word, start, end), *inside in reading.outer:
        weight = QUESTION if _QUESTION_WORD.fullmatch(word) else 1.0
        yield ("words", word), weight, start, end
        weight *= DIGIT if _CHINESE_NUMBER.fullmatch(word) else 1
        for term, first, last in inside:
            yield ("words", term), weight * INNER, first, last
        for at in range(start, end):
            if not reading.units[at].is_mark:
                yield ("units", terms[at]), weight * UNIT, at, at + 1
    for term, start, end in reading.pairs:
        yield ("pairs", term), SIGN if reading.units[end - 1].is_mark else PAIR, start, end
    for term, start, end in reading.joined():
        yield ("units", term), UNIT, start, end


def _cut_apart(reading: Reading) -> Iterator[Key]:
    """The pairs that a document has only if it cuts or joins a word of the query differently."""
    for (_, start, end), *_ in reading.outer:
        for at, term in enumerate(reading.terms[start:end], start):
            if at > start and (native.is_han(term) or native.is_han(reading.terms[at - 1])):
                yield "pairs", reading.terms[at - 1] + term
            if len(term) > 2 and not native.is_han(term):
                yield "pairs", term


def scores(reading: Reading, boosts: Mapping[str, float], room: int) -> list[Term]:
    """The terms of the text as typed, at most `room` for each field."""
    weights: dict[Key, float] = defaultdict(float)
    for key, weight, _, _ in weighted_terms(reading):
        weights[key] += weight
    for key in _cut_apart(reading):
        weights[key] += CUT_APART
    for pair in reading.pairs:
        if native.is_han(pair.term):
            weights["words", pair.term] += UNCUT
    # A long text keeps its words, and of those the longest, which are likely the rarest.
    kept = list(weights)
    if len(kept) > room:
        words = {("words", token.term) for token in reading.tokens}
        kept = sorted(kept, key=lambda key: (key not in words, key[0] != "pairs", -len(key[1])))[
            :room
        ]
    return [
        Term(field, *key, boost * weights[key]) for field, boost in boosts.items() for key in kept
    ]


def spelling_scores(
    analyzer: Analyzer,
    reading: Reading,
    spellings: list[Spelling],
    boosts: Mapping[str, float],
    frequencies: Frequencies | None,
) -> list[Term]:
    """The terms of other spellings, weighted to score below what was typed.

    A fixed weight would not do: BM25 favours whichever spelling is rarer in the index.
    """
    typed = list(weighted_terms(reading))
    rivals = []
    for start, end, units in spellings:
        other = Reading(analyzer, _written(units), is_folded=True)
        own = {key: weight for key, weight, a, b in typed if a < end and start < b}
        theirs = {key: weight for key, weight, _, _ in weighted_terms(other)}
        # Its lone characters and inner words would lift documents that hold neither spelling.
        telling = [("words", word.term) for word, *_ in other.outer]
        telling += [("pairs", pair.term) for pair in other.pairs]
        new = [key for key in theirs if key in telling and key not in own]
        shares = {key: CUT_APART / len(units) for key in _cut_apart(other) if key not in own}
        shares |= {key: 1 / len(new) for key in new}
        for key in own.keys() & theirs.keys():
            del own[key], theirs[key]
        rivals.append((own, theirs, shares))

    keys = list({key: None for rival in rivals for weights in rival for key in weights})
    wanted = [Term(field, *key) for field in boosts for key in keys]
    size, counts = frequencies(wanted) if frequencies else (1, [1] * len(wanted))
    idf = {
        (t.field, (t.part, t.term)): math.log((max(size, count) + 1) / (count + 0.5))
        for t, count in zip(wanted, counts, strict=True)
    }
    terms = []
    for own, theirs, shares in rivals:
        for field, boost in boosts.items():
            worth = min(
                sum(w * idf[field, key] for key, w in side.items()) for side in (own, theirs)
            )
            terms += [
                Term(field, *key, boost * SPELLING * worth * share / idf[field, key])
                for key, share in shares.items()
            ]
    return terms


def _written(units: Units) -> str:
    """The units as people write them, with a space only between those that would run together."""
    text = units[0]
    for before, unit in pairwise(units):
        are_alike = before.isdecimal() == unit.isdecimal() and (before + unit).isalnum()
        text += " " * (are_alike and not native.is_han(before) and not native.is_han(unit)) + unit
    return text
