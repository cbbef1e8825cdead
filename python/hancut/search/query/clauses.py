"""Turns text into the words, units and phrases that find and rank documents."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise, product
from typing import TypeAlias

from hancut._analysis.analyzer import Analyzer
from hancut._errors import LimitError
from hancut._native import search as native

from .plan import AnyWord, Phrase, Text, Units, Word

Unit: TypeAlias = tuple[str, bool, bool]
"""A term, whether it is a mark, and whether it follows a blank."""

# Weights of BM25 scores, beside 1 for a word. benchmarks/retrieval.py --tune compares others.
WORD_AS_PHRASE = 0.05
UNIT = 1.5
PAIR = 0.6
SYNONYM = 1.5

MAX_SLOP = 50
MAX_FORMS = 500
_LONGEST_RUN = 8


def bare_text(analyzer: Analyzer, text: str, boosts: Mapping[str, float], budget: int) -> Text:
    """Plan bare text over some fields, in about `budget` clauses at most."""
    analyzed, words, synonyms = native.query_terms(analyzer, text)
    units = tuple(term for term, _, _ in analyzed)
    is_mark = [mark for _, mark, _ in analyzed]
    words = [word for word in words if not all(is_mark[word[1] : word[2]])] or _as_typed(analyzed)

    runs = {term: units[start:end] for term, start, end in words}
    outer: list[tuple[int, int]] = []
    for _, start, end in words:
        if not outer or end > outer[-1][1]:
            outer.append((start, end))
    neighbours = [(a, b, d) for (a, b), (c, d) in pairwise(outer) if b == c]
    fragments: dict[Units, list[Units]] = {}
    for a, b, d in neighbours:
        for word in (units[a:b], units[b:d]):
            if len(word) == len(word[0]) == 1 and not analyzed[b][2]:
                fragments.setdefault(word, []).append(units[a:d])

    # What the text repeats counts more. A long text keeps its longest words, likely its rarest.
    room = max(budget // max(len(boosts), 1), 3)
    repeats = Counter([term for term, _, _ in words])
    ranked = sorted(runs, key=lambda term: -len(runs[term]))
    kept, dropped = ranked[: room // 3], ranked[room // 3 :]
    room -= 2 * len(kept) + bool(dropped)
    others = list({tuple(name): None for _, _, names in synonyms for name in names if name})[:room]
    room -= len(others)
    lone = Counter([term for term, mark, _ in analyzed if not mark]).most_common(room)
    pairs = Counter([units[a:d] for a, _, d in neighbours]).most_common(room - len(lone))
    in_words = {unit for run in runs.values() for unit in run}

    plan = Text([], [], [], [], fragments)
    for field, boost in boosts.items():
        plan.words += [Word(field, term, boost * repeats[term]) for term in kept]
        plan.words += [AnyWord(field, dropped)] if dropped else []
        plan.phrases += [Phrase(field, (runs[term],), boost * WORD_AS_PHRASE) for term in kept]
        plan.words += [Phrase(field, (run,), boost * SYNONYM) for run in others]
        plan.extras += [Phrase(field, (run,), boost * PAIR * times) for run, times in pairs]
        for term, times in lone:
            leaves = plan.units if term in in_words else plan.extras
            leaves.append(Phrase(field, ((term,),), boost * UNIT * times))
    return plan


def _as_typed(analyzed: list[Unit]) -> list[tuple[str, int, int]]:
    """For text of stop words alone: what stands between its blanks and marks, as words."""
    words: list[tuple[str, int, int]] = []
    for at, (term, is_mark, follows_blank) in enumerate(analyzed):
        if is_mark:
            continue
        continues = words and words[-1][2] == at < words[-1][1] + _LONGEST_RUN and not follows_blank
        before, start, _ = words.pop() if continues else ("", at, at)
        words.append((before + term, start, at + 1))
    return words


def exact_text(
    analyzer: Analyzer, text: str, boosts: Mapping[str, float], slop: int, prefix: bool
) -> list[Phrase]:
    """The phrases of which a document must hold one: the text, and its forms with synonyms."""
    if slop > MAX_SLOP:
        raise LimitError(f"the slop of a phrase is at most {MAX_SLOP}, not {slop}")
    analyzed = [native.query_terms(analyzer, part) for part in (text.split() if slop else [text])]
    analyzed = [part for part in analyzed if part[0]]
    if all(mark for units, _, _ in analyzed for _, mark, _ in units):
        return []
    slop = slop if len(analyzed) > 1 else 0
    parts = [_choices(units, synonyms) for units, _, synonyms in analyzed]
    # An engine may try each way of sharing out the slop as a phrase of its own.
    count = math.comb(slop + len(parts) - 1, slop)
    count *= math.prod(len(choice) for choices in parts for choice in choices)
    if count > MAX_FORMS:
        raise LimitError(
            f"with its slop and synonyms, the phrase {text[:30]!r} has more than {MAX_FORMS} "
            "forms: use a smaller slop or a shorter phrase"
        )
    forms = list(product(*([sum(pick, ()) for pick in product(*choices)] for choices in parts)))
    typed = forms[0]
    # A Han character is a whole unit already, and only the text as typed is left open.
    prefix = prefix and not native.is_han(typed[-1][-1])
    return [
        Phrase(field, form, boost, slop, prefix and form is typed)
        for field, boost in boosts.items()
        for form in forms
    ]


def _choices(
    analyzed: list[Unit], synonyms: list[tuple[int, int, list[list[str]]]]
) -> list[list[Units]]:
    """Consecutive runs of the units, each with what may stand in its place, itself first."""
    units = tuple(term for term, _, _ in analyzed)
    choices: list[list[Units]] = []
    at = 0
    for start, end, names in synonyms:
        if at <= start < end:
            choices.append([units[at:start]])
            choices.append([units[start:end], *(tuple(name) for name in names if name)])
            at = end
    return [*choices, [units[at:]]]
