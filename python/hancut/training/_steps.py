"""The decisions behind a cut or its tags."""

import dataclasses

from hancut._pickles import public

TRELLIS_METHODS = ("perceptron", "hmm", "tagger")


@public("hancut.training")
@dataclasses.dataclass(frozen=True)
class Choice:
    """A tag for a character or a word, or a word for some characters.

    `label` is the tag or, in a word graph, "known" or "unknown". `score` is its own, without the
    links to its neighbours. `loss` is how far the best path through it falls behind the best path.
    """

    text: str
    start: int
    end: int
    label: str
    score: float
    loss: float


@public("hancut.training")
@dataclasses.dataclass(frozen=True)
class Step:
    """One decision: what was `chosen`, and the `rivals` that overlap it, closest first.

    `margin` is how far the best path through a rival falls behind. It is None without rivals, and
    for maximum matching, which does not go by scores.
    """

    chosen: Choice
    rivals: list[Choice]
    margin: float | None


def number(value: float | None) -> str:
    """A score for people."""
    return "-" if value is None else f"{value:.1f}"
