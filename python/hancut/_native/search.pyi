from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias, final

from .analysis import Analyzer

__all__ = ["Matcher", "Query", "byte_units", "index_terms", "quoted", "snippets"]

_Part: TypeAlias = Literal["words", "units", "prefix", "sounds", "initials"]
_Clause: TypeAlias = list[tuple[_Part, list[str]]]
_Words: TypeAlias = list[list[list[_Clause]]]

@final
class Query:
    def __new__(
        cls,
        analyzer: Analyzer,
        text: str,
        layout: Literal["terms", "earlier", "units"] = "terms",
        pinyin: bool = False,
        completions: Sequence[str] | None = None,
        frequencies: Callable[[list[tuple[_Part, str]]], tuple[int, list[int]]] | None = None,
    ) -> Query: ...
    @property
    def scores(self) -> list[tuple[_Part, str, float]]: ...
    @property
    def last_unit(self) -> str | None: ...
    @property
    def has_fallback(self) -> bool: ...
    def required(self, is_any: bool, is_loose: bool) -> _Words: ...
    def written(self) -> _Words: ...

@final
class Matcher:
    def __new__(
        cls,
        analyzer: Analyzer,
        texts: Sequence[tuple[Query, bool, bool]],
        phrases: Sequence[tuple[Sequence[Sequence[str]], int, bool, bool]],
        has_pinyin: bool,
    ) -> Matcher: ...
    def spans(self, text: str) -> list[tuple[int, int]]: ...

def index_terms(
    analyzer: Analyzer, texts: Sequence[str], pinyin: bool
) -> list[tuple[str, ...]]: ...
def quoted(
    analyzer: Analyzer, text: str, with_punctuation: bool = True
) -> tuple[list[str], list[bool], list[tuple[int, int, list[list[str]]]]]: ...
def byte_units(
    analyzer: Analyzer, utf8: bytes, query: bool, is_folded: bool
) -> list[tuple[int, int, str]]: ...
def snippets(
    analyzer: Analyzer,
    text: str,
    marks: Sequence[tuple[int, int]],
    count: int,
    length: int,
    is_markup: bool,
) -> list[tuple[str, tuple[int, int], list[tuple[int, int]]]]: ...
