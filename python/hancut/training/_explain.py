"""Why a text was cut, or words were tagged, as they were."""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any

from hancut._analysis.segmenter import Segmenter
from hancut._models.tagger import Tagger
from hancut._native import training
from hancut._pickles import public
from hancut._terminal import table

from ._explain_html import figure, page
from ._steps import TRELLIS_METHODS, Choice, Step, number

_MATCHING = ("fmm", "bmm", "bimm")
_BMES = ("B", "M", "E", "S")


@public("hancut.training")
@dataclasses.dataclass(frozen=True)
class Explanation:
    """The decisions behind a result. Printed it is a table, and in Jupyter a picture."""

    method: str
    words: list[str]
    steps: list[Step]

    @property
    def is_trellis(self) -> bool:
        """Whether the steps choose tags, rather than words."""
        return self.method in TRELLIS_METHODS

    def to_dict(self) -> dict[str, Any]:
        """The explanation as plain data."""
        return dataclasses.asdict(self)

    def to_html(self) -> str:
        """A self-contained page with the trellis or the word graph, and the chosen path."""
        return page(self.method, self.words, self.steps)

    def _repr_html_(self) -> str:
        return figure(self.method, self.words, self.steps)

    def __str__(self) -> str:
        with_tags = _BMES if self.method in ("perceptron", "hmm") else ()
        columns = (
            [*with_tags, "tag"] if with_tags else ["score", "tag" if self.is_trellis else "kind"]
        )
        rows = []
        for step in self.steps:
            scores = {choice.label: choice.score for choice in [*step.rivals, step.chosen]}
            cells = [number(scores.get(tag)) for tag in with_tags or [step.chosen.label]]
            rival = next((r.label if self.is_trellis else r.text for r in step.rivals), "")
            rows.append([step.chosen.text, *cells, step.chosen.label, rival, number(step.margin)])
        return table(["text", *columns, "next best", "margin"], rows)


@public("hancut.training")
def explain(text: str | Sequence[str], system: Segmenter | Tagger | None = None) -> Explanation:
    """Show how a segmenter, by default the bundled one, cuts `text`, or how a tagger tags it.

    A tagger takes a list of words, or a string that the default segmenter cuts.

    >>> [step.chosen.label for step in explain("长江大桥").steps]
    ['B', 'E', 'B', 'E']
    """
    if isinstance(text, Segmenter | Tagger):
        raise TypeError("give the text first, then the segmenter or tagger")
    if isinstance(system, Tagger):
        words = Segmenter().cut(text) if isinstance(text, str) else list(text)
        offsets = [0, *itertools.accumulate(map(len, words))]
        choices = [(offsets[a], offsets[b], *rest) for a, b, *rest in system._choices(words)]
        return Explanation("tagger", words, _steps("".join(words), choices, scored=True))
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    segmenter = system if isinstance(system, Segmenter) else Segmenter(system)
    steps = _steps(
        text, training.choices(segmenter, text), scored=segmenter.method not in _MATCHING
    )
    return Explanation(segmenter.method, segmenter.cut(text), steps)


def _steps(text: str, choices: Iterable[Sequence[Any]], *, scored: bool) -> list[Step]:
    """A path that avoids a choice has another one that overlaps it."""
    chosen: list[Choice] = []
    others: list[Choice] = []
    for start, end, label, score, loss, is_chosen in choices:
        if is_chosen or loss < math.inf:
            choice = Choice(text[start:end], start, end, label, score, loss)
            (chosen if is_chosen else others).append(choice)
    steps = []
    rivals: list[Choice] = []
    others.reverse()
    for choice in chosen:
        while others and others[-1].start < choice.end:
            rivals.append(others.pop())
        rivals = [rival for rival in rivals if rival.end > choice.start]
        ranked = sorted(rivals, key=lambda rival: rival.loss)
        margin = ranked[0].loss - choice.loss if ranked and scored else None
        steps.append(Step(choice, ranked, margin))
    return steps
