"""Trained models."""

from __future__ import annotations

import functools
from typing import Any, Self

from hancut._native import training
from hancut._pickles import public

from .bundled import native_model
from .tagger import Tagger
from .trained import Trained


@public("hancut")
class Model(training.Model, Trained):
    """The tables that the segmentation methods read, and perhaps a tagger.

    Get one from `hancut.train`, `Model.load` or `Model.bundled`, and give it to a `Segmenter`.

    >>> hancut.train(["我 爱 北京"], method="hmm").method
    'hmm'
    """

    @classmethod
    def bundled(cls) -> Model:
        """The model that comes with hancut."""
        return bundled()

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """A model for the "hmm" method alone, from JSON tables of counts or of probabilities."""
        from .hmm_tables import parse

        cells, settings, _ = parse(text)
        return cls(cls._from_counts(cells, settings))

    @property
    def is_bundled(self) -> bool:
        """Whether this is the model that comes with hancut, or a copy of it."""
        return self.fingerprint == bundled().fingerprint

    @functools.cached_property
    def tagger(self) -> Tagger | None:
        """The tagger that the model carries."""
        tagger = self._tagger()
        return None if tagger is None else Tagger(tagger)

    def with_tagger(self, tagger: Tagger | None) -> Self:
        """A copy that carries `tagger`, for `Segmenter.tag` to use."""
        return type(self)(self._with_tagger(tagger))

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy is stored whole, so that it stays this model when a release bundles another.
        return (Model.bundled, ()) if self is bundled() else Trained.__reduce__(self)

    def __repr__(self) -> str:
        return f"<hancut.Model method={self.method!r}, fingerprint={self.fingerprint!r}>"


@functools.cache
def bundled() -> Model:
    """The model that comes with hancut."""
    return Model(native_model())
