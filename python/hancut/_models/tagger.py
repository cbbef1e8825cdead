"""Taggers, of parts of speech or of entities."""

import functools
import os
from collections.abc import Iterable
from typing import Any, Self

from hancut._errors import ModelError
from hancut._native import Segmenter, UserWords, tagging
from hancut._pickles import public

from .bundled import FOLDER, native_model
from .trained import Trained

DEFAULT_THRESHOLD = 3


@public("hancut")
class Tagger(tagging.Tagger, Trained):
    """A hidden Markov model whose states are tags and whose observations are words.

    If its `method` is "perceptron", learned weights correct the HMM's scores. `log_likelihood`,
    `tables` and `to_json` then describe the HMM alone, and `with_settings` gives an HMM tagger.

    Get one from `hancut.train_tagger`, `Tagger.load` or `Segmenter.tagger`.
    """

    __slots__ = ()

    def tag(
        self, words: Iterable[str] | str, segmenter: Segmenter | None = None
    ) -> list[tuple[str, str]]:
        """Each word with its tag. A string is first cut by `segmenter`, or by the default one.

        >>> hancut.train_tagger(["我/r 爱/v 北京/ns"]).tag(["我", "爱", "北京"])
        [('我', 'r'), ('爱', 'v'), ('北京', 'ns')]
        """
        if isinstance(words, str):
            segmenter = segmenter or Segmenter(native_model(), None, UserWords())
            return segmenter._tag_with(self, words)
        words = list(words)
        return list(zip(words, self._tag_words(words), strict=True))

    def log_likelihood(self, words: Iterable[str]) -> float:
        """The natural log of the probability of a sentence, over all ways to tag it."""
        if isinstance(words, str):
            raise TypeError("words must be a list of words, not one str")
        return self._log_likelihood(list(words))

    def tables(self, *, counts: bool = False) -> dict[str, Any]:
        """The "start", "transition" and "emission" tables: probabilities, or `counts`."""
        options = {"threshold": self.threshold, "tag_map": self.tag_map}
        options |= {"any_tag": True} if self.any_tag else {}
        return options | super().tables(counts=counts)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """A tagger from JSON tables of counts or of probabilities."""
        from .hmm_tables import parse

        cells, settings, tables = parse(text)
        if not cells[0]:
            raise ModelError("the tables have no states")
        threshold, tag_map = tables.get("threshold", DEFAULT_THRESHOLD), tables.get("tag_map", {})
        any_tag = bool(tables.get("any_tag"))
        try:
            return cls(cls._from_counts(cells, settings, threshold, tag_map, any_tag))
        except (TypeError, OverflowError):
            raise ModelError("threshold must be a count, and tag_map a table of tags") from None

    def __repr__(self) -> str:
        order, count = self.settings["order"], len(self.tags)
        return f"<hancut.Tagger method={self.method!r}, order={order}, {count} tags>"


@functools.cache
def bundled_entity_tagger() -> Tagger:
    """The tagger behind `hancut.entities`. It has a file of its own, which is read on first use."""
    return Tagger.load(os.path.join(FOLDER, "entities.hancut"))
