import os
from collections.abc import Iterable
from typing import Self, final

from typing_extensions import disjoint_base

from . import Segmenter
from .tagging import Tagger

__all__ = ["AnalyzedToken", "Analyzer"]

@final
class AnalyzedToken:
    def __new__(
        cls, text: str, start: int, end: int, position: int, position_length: int, type: str
    ) -> Self: ...
    @property
    def text(self) -> str: ...
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def position(self) -> int: ...
    @property
    def position_length(self) -> int: ...
    @property
    def type(self) -> str: ...

@disjoint_base
class Analyzer:
    def __new__(
        cls,
        settings: str,
        name: str | None,
        folder: os.PathLike[str],
        segmenter: Segmenter,
        tagger: Tagger | None,
    ) -> Self: ...
    @property
    def _settings_json(self) -> str: ...
    def analyze(self, text: str, offsets: str = "char") -> list[AnalyzedToken]: ...
    def terms(self, text: str) -> list[str]: ...
    def analyze_batch(
        self, texts: Iterable[str], threads: int | None = None, *, offsets: str = "char"
    ) -> list[list[AnalyzedToken]]: ...
    def terms_batch(self, texts: Iterable[str], threads: int | None = None) -> list[list[str]]: ...
    def _stream(self, text: str, offsets: str) -> tuple[list[AnalyzedToken], int, int]: ...
