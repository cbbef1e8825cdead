"""The parts in which every engine indexes a field."""

from __future__ import annotations

from collections.abc import Sequence

from hancut._analysis.analyzer import Analyzer
from hancut._native import search as native

from ._fields import Field, Part

POSITIONAL: frozenset[Part] = frozenset(["units", "initials"])
"""The parts that serve phrases. The others only count their terms."""


def parts_of(field: Field, format: int) -> tuple[Part, ...]:
    """The parts of a field in an index of some format.

    A query may name a part that its index lacks, and finds nothing there.
    """
    if field.kind == "text":
        pairs: tuple[Part, ...] = ("pairs",) if format == 2 else ()
        sounds: tuple[Part, ...] = ("sounds", "initials") if field.pinyin else ()
        return "words", "units", *pairs, *sounds
    return ("value", "local") if field.kind == "date" and format > 1 else ("value",)


def text_terms(analyzer: Analyzer, field: Field, texts: Sequence[str]) -> list[tuple[str, ...]]:
    """For each text, the space-joined terms of each part of the newest format, in their order.

    They suit the earlier formats too, in whose `pairs` nothing more is written.
    """
    return native.index_terms(analyzer, texts, field.pinyin)
