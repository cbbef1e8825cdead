from collections.abc import Sequence
from typing import final

from .analysis import Analyzer

__all__ = ["Matcher", "byte_units", "index_terms", "is_han", "query_terms", "snippets"]

@final
class Matcher:
    def __new__(
        cls,
        analyzer: Analyzer,
        words: Sequence[str],
        pairs: Sequence[str],
        phrases: Sequence[tuple[Sequence[Sequence[str]], int, bool, bool, Sequence[int]]],
        sounds: Sequence[str],
        initials: Sequence[str],
    ) -> Matcher: ...
    def spans(self, text: str) -> list[tuple[int, int]]: ...

def index_terms(analyzer: Analyzer, texts: Sequence[str]) -> list[tuple[str, str, str]]: ...
def query_terms(
    analyzer: Analyzer, text: str, is_folded: bool = False
) -> tuple[
    list[tuple[str, bool, bool, bool]],
    list[tuple[str, int, int]],
    list[tuple[str, int, int]],
    list[tuple[int, int, list[list[str]]]],
]: ...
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
def is_han(text: str) -> bool: ...
