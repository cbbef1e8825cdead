from collections.abc import Iterable, Sequence
from typing import Self, final

from . import Segmenter

__all__ = ["WordTable", "extract"]

@final
class WordTable:
    def __new__(cls, items: Iterable[tuple[str, float]], default: float) -> Self: ...

def extract(
    segmenter: Segmenter,
    text: str,
    top: int,
    textrank: bool,
    idf: WordTable | None,
    stop_words: WordTable | None,
    joined: Sequence[tuple[int, int]],
    allowed: Sequence[bool] | None,
    phrases: bool,
) -> list[tuple[str, float, int]]: ...
