"""Plans quoted text, which a document must hold unit for unit."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import product

from hancut._analysis.analyzer import Analyzer
from hancut._errors import LimitError
from hancut._native import search as native

from .plan import Node, Phrase, Units, any_of

MAX_SLOP = 50
MAX_FORMS = 500


def plan_phrase(
    analyzer: Analyzer,
    text: str,
    boosts: Mapping[str, float],
    slop: int = 0,
    prefix: bool = False,
    suffix: bool = False,
) -> Node:
    """What matches the text as it is, or with synonyms in place of its words."""
    if slop > MAX_SLOP:
        raise LimitError(f"the slop of a phrase is at most {MAX_SLOP}, not {slop}")
    whole = units, (may_be_suffix, may_be_prefix), _ = native.quoted(analyzer, text, False)
    if not units:
        return any_of([])
    parts = [native.quoted(analyzer, run) for run in text.split()] if slop else [whole]
    runs = [_choices(tuple(units), synonyms) for units, _, synonyms in parts if units]
    slop = slop if len(runs) > 1 else 0
    count = math.prod(len(choice) for choices in runs for choice in choices)
    if count * spacings(len(runs), slop) > MAX_FORMS:
        raise LimitError(
            f"with its slop and synonyms, the phrase {text[:30]!r} has more than {MAX_FORMS} "
            "forms: use a smaller slop or a shorter phrase"
        )
    forms = list(product(*([sum(pick, ()) for pick in product(*choices)] for choices in runs)))
    typed = forms[0]
    # A Han character is a whole unit already, and only the text as typed is left open.
    prefix, suffix = prefix and may_be_prefix, suffix and may_be_suffix
    return any_of(
        [
            Phrase(field, form, boost, slop, prefix and form is typed, suffix and form is typed)
            for field, boost in boosts.items()
            for form in forms
        ]
    )


def spacings(runs: int, slop: int) -> int:
    """The ways of sharing out a slop. An engine may try each as a phrase of its own."""
    return math.comb(slop + runs - 1, slop)


def _choices(units: Units, synonyms: list[tuple[int, int, list[list[str]]]]) -> list[list[Units]]:
    """Consecutive runs of the units, each with what may stand in its place, itself first."""
    choices: list[list[Units]] = []
    at = 0
    for start, end, names in synonyms:
        if at <= start < end:
            choices.append([units[at:start]])
            choices.append([units[start:end], *(tuple(name) for name in names if name)])
            at = end
    return [*choices, [units[at:]]]
