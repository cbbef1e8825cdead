"""The parts in which every engine indexes a field."""

from __future__ import annotations

from collections.abc import Sequence

from hancut._analysis.analyzer import Analyzer
from hancut._native import search as native
from hancut._native import sounds

from ._fields import Field, Part

POSITIONAL: frozenset[Part] = frozenset(["units", "initials"])
"""The parts that serve phrases. The others only count their terms."""


def parts_of(field: Field, format: int) -> tuple[Part, ...]:
    """The parts of a field in an index of some format.

    A query may name a part that its index lacks, and finds nothing there.
    """
    if field.pinyin:
        return "words", "units", "pairs", "sounds", "initials"
    if field.kind == "text":
        return ("words", "units", "pairs") if format > 1 else ("words", "units")
    return ("value", "local") if field.kind == "date" and format > 1 else ("value",)


def text_terms(analyzer: Analyzer, field: Field, texts: Sequence[str]) -> list[tuple[str, ...]]:
    """For each text, the space-joined terms of each part of the newest format, in their order."""
    terms = native.index_terms(analyzer, texts)
    if not field.pinyin:
        return list(terms)
    return [a + b for a, b in zip(terms, sounds.index_terms(analyzer, texts), strict=True)]
