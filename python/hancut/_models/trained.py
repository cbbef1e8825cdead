"""What a model and a tagger share: a file, and a hidden Markov model that keeps its counts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

from hancut._errors import ModelError
from hancut._files import StrPath

if TYPE_CHECKING:
    from hancut._native.training import _Cells


class Trained:
    """The base of `Model` and `Tagger`. Both are immutable, and they pickle."""

    __slots__ = ()

    if TYPE_CHECKING:
        # The native class of each provides these.
        def __init__(self, native: Any) -> None: ...
        @staticmethod
        def _read(path: StrPath) -> Any: ...
        @staticmethod
        def _parse(data: bytes) -> Any: ...
        def _settings(self) -> dict[str, Any]: ...
        def _with_settings(self, settings: dict[str, Any]) -> Any: ...
        def _cells(self, counts: bool) -> _Cells: ...
        def to_bytes(self) -> bytes: ...

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a file that `save` wrote. What later happens to the file does not matter."""
        try:
            return cls(cls._read(path))
        except ModelError as error:
            raise ModelError(f"{path}: {error}") from None

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Read what `to_bytes` gave."""
        return cls(cls._parse(data))

    @property
    def settings(self) -> dict[str, Any]:
        """The HMM's `order`, `transition_smoothing`, `emission_smoothing`, `unseen` and `beam`."""
        return self._settings()

    def with_settings(self, **settings: Any) -> Self:
        """A copy whose HMM has other `settings`. It is made from the counts, without a corpus.

        >>> hancut.train(["我 爱 北京"], method="hmm").with_settings(order=2).settings["order"]
        2
        """
        from .hmm_tables import checked_settings

        return type(self)(self._with_settings(checked_settings(self.settings, settings)))

    def tables(self, *, counts: bool = False) -> dict[str, Any]:
        """The HMM's "start", "transition" and "emission" tables: probabilities, or `counts`.

        >>> hancut.train(["我 爱 北京"], method="hmm").tables(counts=True)["emission"]["B"]
        {'北': 1}
        """
        from .hmm_tables import nest

        return nest(self._cells(counts), self.settings, counts=counts)

    def to_json(self, *, counts: bool = True) -> str:
        """The HMM's `tables` as JSON. Counts lose nothing, so they are the default."""
        import json

        return json.dumps(self.tables(counts=counts), ensure_ascii=False, indent=1)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_bytes, (self.to_bytes(),)

    def __deepcopy__(self, memo: object) -> Self:
        return self
