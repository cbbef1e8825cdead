"""Scoring segmenters and taggers against a gold corpus."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, TypeAlias, overload

from hancut._analysis.segmenter import Segmenter
from hancut._models.model import Model
from hancut._models.tagger import Tagger
from hancut._native import training
from hancut._pickles import public
from hancut._terminal import table

from ._corpus import Corpus, open_corpus
from ._train import WordList, reporter, thread_count, whole

System: TypeAlias = Segmenter | Model | Tagger
Mistake: TypeAlias = tuple[str, str, int]


class _Score:
    """Its fields can also be read by name, as from a dict."""

    # The heading of each figure in a table.
    _COLUMNS: ClassVar[dict[str, str]]
    _MISTAKES: ClassVar[str]

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain data."""
        return dict(vars(self))

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __str__(self) -> str:
        return str(Comparison({"": self}))


@public("hancut.training")
@dataclasses.dataclass(frozen=True)
class CutScore(_Score):
    """How well a segmenter cut. Shares run from 0 to 1, and are None where nothing was counted.

    A word is unknown if neither the model's lexicon nor the user's words have it. `crossings`
    counts, per 1,000 gold words, the words given that hold a gold boundary and also start or end
    inside a gold word. `errors` are the commonest (gold words, words given, count).
    """

    precision: float
    recall: float
    f1: float
    known_recall: float | None
    unknown_recall: float | None
    crossings: float
    words: int
    unknown_words: int
    errors: list[Mistake]

    _COLUMNS: ClassVar = {
        "precision": "precision",
        "recall": "recall",
        "f1": "F1",
        "known_recall": "known",
        "unknown_recall": "unknown",
        "crossings": "crossings",
    }
    _MISTAKES: ClassVar = "errors"


@public("hancut.training")
@dataclasses.dataclass(frozen=True)
class TagScore(_Score):
    """How well a tagger tagged the gold words. Shares are as in `CutScore`.

    `confusions` are the commonest (gold tag, tag given, count).
    """

    accuracy: float
    known_accuracy: float | None
    unknown_accuracy: float | None
    words: int
    unknown_words: int
    confusions: list[Mistake]

    _COLUMNS: ClassVar = {
        "accuracy": "accuracy",
        "known_accuracy": "known",
        "unknown_accuracy": "unknown",
    }
    _MISTAKES: ClassVar = "confusions"


@public("hancut.training")
class Comparison(dict[str, Any]):
    """The scores of several systems by name. Printed, it is a table."""

    def to_dict(self) -> dict[str, dict[str, Any]]:
        """The scores as plain data."""
        return {name: score.to_dict() for name, score in self.items()}

    def __str__(self) -> str:
        tables = []
        for kind in CutScore, TagScore:
            rows = [
                [
                    name,
                    *(_cell(score, field) for field in kind._COLUMNS),
                    score.words,
                    score.unknown_words,
                ]
                for name, score in self.items()
                if isinstance(score, kind)
            ]
            if rows:
                tables.append(table(["", *kind._COLUMNS.values(), "words", "unknown words"], rows))
        for name, score in self.items():
            if mistakes := [(count, gold, given) for gold, given, count in score[score._MISTAKES]]:
                tables.append(table(["count", "gold", name or "given"], mistakes))
        return "\n\n".join(tables)


def _cell(score: _Score, field: str) -> str:
    value = score[field]
    return "-" if value is None else f"{value:.2f}" if field == "crossings" else f"{value:.2%}"


@overload
def evaluate(systems: Segmenter | Model, gold: Corpus, **options: Any) -> CutScore: ...
@overload
def evaluate(systems: Tagger, gold: Corpus, **options: Any) -> TagScore: ...
@overload
def evaluate(
    systems: Iterable[System] | Mapping[str, System], gold: Corpus, **options: Any
) -> Comparison: ...
@public("hancut.training")  # type: ignore[misc]
def evaluate(
    systems: System | Iterable[System] | Mapping[str, System],
    gold: Corpus,
    *,
    hints: WordList | None = None,
    top: int = 10,
    format: str | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    progress: bool = True,
) -> CutScore | TagScore | Comparison:
    """Score a segmenter, a model or a tagger against `gold` (see `read_corpus`).

    A list or a dict of them is scored side by side. `top` is how many mistakes to list. `hints` are
    words, or a dictionary file, for each segmenter to favour.

    >>> evaluate(hancut.Segmenter(), ["我 爱 北京"]).f1
    1.0
    """
    named = _named(systems if isinstance(systems, Iterable) else [systems])
    if hints is not None:
        named = _hinted(named, hints, encoding)
    source, top = open_corpus(gold, format, encoding), whole("top", top, 0)
    with reporter("evaluating", progress) as report:
        counts = training.evaluate([*named.values()], source, top, thread_count(threads), report)
    scores = Comparison(zip(named, map(_score, named.values(), counts), strict=True))
    return next(iter(scores.values())) if isinstance(systems, System) else scores


def _named(systems: Iterable[System] | Mapping[str, System]) -> dict[str, Segmenter | Tagger]:
    named: dict[str, Segmenter | Tagger] = {}
    pairs = systems.items() if isinstance(systems, Mapping) else [("", one) for one in systems]
    for name, system in pairs:
        system = Segmenter(system) if isinstance(system, Model) else system
        if not isinstance(system, Segmenter | Tagger):
            raise TypeError(f"expected a Segmenter, Model or Tagger, not {type(system).__name__}")
        name = name or (system.method if isinstance(system, Segmenter) else "tagger")
        named[f"{name} ({len(named) + 1})" if name in named else name] = system
    return named


def _hinted(
    named: dict[str, Segmenter | Tagger], hints: WordList, encoding: str
) -> dict[str, Segmenter | Tagger]:
    if isinstance(hints, Iterator):
        hints = list(hints)

    def with_hints(segmenter: Segmenter) -> Segmenter:
        if isinstance(hints, str | os.PathLike):
            return segmenter.with_dictionary(hints, hints=True, encoding=encoding)
        return segmenter.with_hints(hints)

    return {
        name: with_hints(system) if isinstance(system, Segmenter) else system
        for name, system in named.items()
    }


def _score(system: Segmenter | Tagger, counts: "training._Score") -> CutScore | TagScore:
    gold, right, given, crossings, mistakes = counts
    unknown, known = (
        hits / total if total else None for hits, total in zip(right, gold, strict=True)
    )
    words, hits = sum(gold), sum(right)
    if isinstance(system, Tagger):
        return TagScore(hits / words, known, unknown, words, gold[0], mistakes)
    f1, crossed = 2 * hits / (words + given), 1000 * crossings / words
    return CutScore(
        hits / given, hits / words, f1, known, unknown, crossed, words, gold[0], mistakes
    )
