from collections.abc import Iterable
from typing import Self, final

from typing_extensions import disjoint_base

from . import analysis, keywords, search, tagging, training

__all__ = [
    "MAX_TEXT_LENGTH",
    "Segmenter",
    "Token",
    "UserWords",
    "__version__",
    "analysis",
    "keywords",
    "search",
    "tagging",
    "training",
]

__version__: str
MAX_TEXT_LENGTH: int

@final
class Token(tuple[str, int, int]):
    __match_args__ = ("text", "start", "end")
    def __new__(cls, text: str, start: int, end: int, /) -> Self: ...
    @property
    def text(self) -> str: ...
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...

@final
class UserWords:
    def __new__(cls) -> Self: ...
    def adding(self, words: Iterable[object], role: str) -> UserWords: ...
    def removing(self, words: Iterable[str]) -> UserWords: ...
    def reading(self, text: str, source: str, role: str | None) -> UserWords: ...
    def get(self, word: str) -> tuple[str, int, str | None] | None: ...
    def entries(self) -> list[tuple[str, str, int, str | None]]: ...

@disjoint_base
class Segmenter:
    def __new__(cls, model: training.Model, method: str | None, words: UserWords) -> Self: ...
    @property
    def method(self) -> str: ...
    @property
    def _user_words(self) -> UserWords: ...
    def cut(self, text: str, mode: str = "precise") -> list[str]: ...
    def tokenize(self, text: str, mode: str = "precise", offsets: str = "char") -> list[Token]: ...
    def join(self, text: str, sep: str = " ", mode: str = "precise") -> str: ...
    def _join_lines(self, text: str, sep: str, mode: str) -> bytes: ...
    def tag(self, text: str) -> list[tuple[str, str]]: ...
    def tag_batch(
        self, texts: Iterable[str], threads: int | None = None
    ) -> list[list[tuple[str, str]]]: ...
    def nbest(self, text: str, n: int = 5) -> list[tuple[list[str], float]]: ...
    def cut_batch(
        self, texts: Iterable[str], threads: int | None = None, *, mode: str = "precise"
    ) -> list[list[str]]: ...
    def tokenize_batch(
        self,
        texts: Iterable[str],
        threads: int | None = None,
        *,
        mode: str = "precise",
        offsets: str = "char",
    ) -> list[list[Token]]: ...
    def join_batch(
        self,
        texts: Iterable[str],
        threads: int | None = None,
        *,
        sep: str = " ",
        mode: str = "precise",
    ) -> list[str]: ...
