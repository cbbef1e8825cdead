"""Part-of-speech taggers."""

from collections.abc import Iterable
from typing import Any, Self

from hancut._errors import ModelError
from hancut._native import Segmenter, UserWords, tagging
from hancut._pickles import public

from .bundled import native_model
from .trained import Trained

DEFAULT_THRESHOLD = 3


@public("hancut")
class Tagger(tagging.Tagger, Trained):
    """A hidden Markov model whose states are tags and whose observations are words.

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
        return options | super().tables(counts=counts)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """A tagger from JSON tables of counts or of probabilities."""
        from .hmm_tables import parse

        cells, settings, tables = parse(text)
        if not cells[0]:
            raise ModelError("the tables have no states")
        threshold, tag_map = tables.get("threshold", DEFAULT_THRESHOLD), tables.get("tag_map", {})
        try:
            return cls(cls._from_counts(cells, settings, threshold, tag_map))
        except (TypeError, OverflowError):
            raise ModelError("threshold must be a count, and tag_map a table of tags") from None

    def __repr__(self) -> str:
        return f"<hancut.Tagger order={self.settings['order']}, {len(self.tags)} tags>"
