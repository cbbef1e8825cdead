"""Training, scoring and inspecting models. The functions are in `hancut` too."""

from ._corpus import read_corpus, split_corpus, write_corpus
from ._discover import NewWord, discover
from ._evaluate import Comparison, CutScore, TagScore, evaluate
from ._explain import Explanation, explain
from ._steps import Choice, Step
from ._train import train, train_tagger

__all__ = [
    "Choice",
    "Comparison",
    "CutScore",
    "Explanation",
    "NewWord",
    "Step",
    "TagScore",
    "discover",
    "evaluate",
    "explain",
    "read_corpus",
    "split_corpus",
    "train",
    "train_tagger",
    "write_corpus",
]
