from collections.abc import Iterable
from typing import TypeAlias

from . import Segmenter
from .tagging import Tagger

__all__ = ["find", "find_batch"]

_Row: TypeAlias = tuple[str, int, int, str]

def find(segmenter: Segmenter, tagger: Tagger, text: str) -> list[_Row]: ...
def find_batch(
    segmenter: Segmenter, tagger: Tagger, texts: Iterable[str], threads: int | None
) -> list[list[_Row]]: ...
