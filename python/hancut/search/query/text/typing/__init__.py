"""Search as text is typed: in pinyin, in characters that sound alike, or not yet finished."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from hancut.search.query.text.ranking import Frequencies
from hancut.search.query.text.words import Reading

from .rarity import Rarity
from .sounds import Sounds
from .unfinished import Complete, Unfinished, is_unfinished

__all__ = ["Complete", "typed_ways"]


def typed_ways(
    text: str,
    reading: Reading,
    boosts: Mapping[str, float],
    room: int,
    frequencies: Frequencies | None,
    pinyin: Collection[str],
    complete: Complete | None,
) -> list[Sounds | Unfinished]:
    """What adds to the matches and the score of a text, beside its words as they are written."""
    ways: list[Sounds | Unfinished] = []
    rarity, completions = Rarity(boosts, frequencies), None
    if complete and is_unfinished(text, reading):
        ways.append(unfinished := Unfinished(reading, boosts, rarity, complete))
        completions = unfinished.completions
    if with_pinyin := {name: boost for name, boost in boosts.items() if name in pinyin}:
        ways.append(Sounds(reading, with_pinyin, rarity, room, completions))
    return ways
