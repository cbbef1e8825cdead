from collections.abc import Sequence

from .analysis import Analyzer

__all__ = ["alignments", "completions", "similar_units", "units_starting"]

def completions(
    analyzer: Analyzer, typed: str, documents: Sequence[Sequence[tuple[str, bool]]]
) -> list[list[tuple[tuple[str, ...], str | None, str]]]: ...
def alignments(
    analyzer: Analyzer, typed: str, texts: Sequence[str]
) -> list[tuple[int, list[tuple[str, int, int, int, int]], bool]]: ...
def similar_units(
    analyzer: Analyzer, word: str, edits: int, texts: Sequence[str]
) -> list[tuple[str, str]]: ...
def units_starting(analyzer: Analyzer, start: str, texts: Sequence[str]) -> list[str]: ...
