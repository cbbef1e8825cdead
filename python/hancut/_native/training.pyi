from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, Self, TypeAlias, final

from typing_extensions import disjoint_base

from . import Segmenter
from .tagging import Tagger

__all__ = ["Corpus", "Model", "choices", "discover", "evaluate", "train", "train_tagger"]

_Path: TypeAlias = str | PathLike[str]
_Cells: TypeAlias = tuple[
    list[str], list[tuple[list[str | None], float]], list[tuple[str, str, float]]
]
_Choice: TypeAlias = tuple[int, int, str, float, float, bool]
_Lists: TypeAlias = Sequence[tuple[str, str] | tuple[object]]
_Report: TypeAlias = Callable[[bool, float], None]
_Score: TypeAlias = tuple[list[int], list[int], int, int, list[tuple[str, str, int]]]

@disjoint_base
class Model:
    def __new__(cls, model: Model) -> Self: ...
    @staticmethod
    def _read(path: _Path) -> Model: ...
    @staticmethod
    def _map(path: _Path) -> Model: ...
    @staticmethod
    def _parse(data: bytes) -> Model: ...
    @staticmethod
    def _from_counts(cells: _Cells, settings: dict[str, Any]) -> Model: ...
    def save(self, path: _Path) -> None: ...
    def to_bytes(self) -> bytes: ...
    @property
    def fingerprint(self) -> str: ...
    @property
    def method(self) -> str: ...
    @property
    def methods(self) -> list[str]: ...
    def log_likelihood(self, text: str) -> float: ...
    def _tagger(self) -> Tagger | None: ...
    def _with_tagger(self, tagger: Tagger | None) -> Model: ...
    def _settings(self) -> dict[str, Any]: ...
    def _with_settings(self, settings: dict[str, Any]) -> Model: ...
    def _cells(self, counts: bool) -> _Cells: ...

@final
class Corpus:
    @staticmethod
    def of_files(paths: Sequence[_Path], format: str | None, encoding: str) -> Corpus: ...
    @staticmethod
    def of_text(name: str, chunks: Iterator[str], format: str | None) -> Corpus: ...
    def read(self) -> list[tuple[list[str], list[str]]] | None: ...

def train(
    corpus: Corpus | None,
    lists: _Lists,
    perceptron_corpus: Corpus | None,
    perceptron_lists: _Lists,
    base: Model | None,
    options: Mapping[str, object],
    report: _Report,
) -> Model: ...
def train_tagger(
    corpus: Corpus,
    lists: _Lists,
    base: Tagger | None,
    options: Mapping[str, object],
    report: _Report,
) -> Tagger: ...
def evaluate(
    systems: Sequence[Segmenter | Tagger], gold: Corpus, top: int, threads: int, report: _Report
) -> list[_Score]: ...
def discover(
    texts: Iterable[str],
    segmenter: Segmenter,
    model: Model | None,
    lists: _Lists,
    limits: tuple[int, int, int, float, float],
    report: _Report,
) -> list[tuple[str, int, float, float, float]]: ...
def choices(segmenter: Segmenter, text: str) -> list[_Choice]: ...
