"""Random choices that are the same in every version of Python."""

import random
from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

T = TypeVar("T")


class Draw:
    """A seeded source of choices. Only `random()` is promised to keep its numbers."""

    def __init__(self) -> None:
        self.share = random.Random(0).random

    def pick(self, choices: Sequence[T]) -> T:
        """Return any of the choices."""
        return choices[int(self.share() * len(choices))]


class Weighted(Generic[T]):
    """Choices, each as likely as its weight says."""

    def __init__(self, weights: Mapping[T, float], draw: Draw) -> None:
        self._choices, self._limits = list(weights), list(accumulate(weights.values()))
        self._share = draw.share

    def pick(self) -> T:
        """Return one of the choices."""
        return self._choices[bisect(self._limits, self._share() * self._limits[-1])]
