from collections.abc import Sequence

from .analysis import Analyzer
from .search import Query

__all__ = ["completions", "correctable", "corrections", "latin_units"]

def completions(
    analyzer: Analyzer,
    typed: str,
    query: Query,
    is_loose: bool,
    documents: Sequence[Sequence[tuple[str, bool]]],
) -> list[list[tuple[str, str, int]]]: ...
def corrections(
    analyzer: Analyzer, typed: str, query: Query, unknown: Sequence[str], texts: Sequence[str]
) -> list[tuple[str, int, list[tuple[str, float]]]]: ...
def correctable(analyzer: Analyzer, text: str) -> list[tuple[str, int]]: ...
def latin_units(analyzer: Analyzer, texts: Sequence[str]) -> list[str]: ...
