"""The segmenter: a model, a method and the user's words."""

from __future__ import annotations

import functools
import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self, TypeAlias

from hancut._errors import DictionaryError, ModelError
from hancut._files import StrPath, read_text
from hancut._models.model import Model, bundled
from hancut._models.tagger import Tagger
from hancut._native import Segmenter as NativeSegmenter
from hancut._native import UserWords
from hancut._pickles import public

Words: TypeAlias = Iterable[str | Sequence[str | float | None]] | Mapping[str, str | float | None]
Entry: TypeAlias = tuple[str, str, int, str | None]


@public("hancut")
class Segmenter(NativeSegmenter):
    """Cuts text into words. It is immutable, so threads can share it, and it pickles.

    `model` is a `Model` or the path of one, by default the bundled model. `method` is by default
    the one that the model was trained for. `user_words` are always cut as words; each is a string,
    or a tuple such as (word, tag). The entries of the `user_dict` file or files are cut as words
    wherever that breaks no word that the model is sure of, or always with `force=True`.

    >>> Segmenter(user_words=["小度"]).cut("小度假期")
    ['小度', '假期']
    """

    __slots__ = ("_model",)
    _model: Model

    def __new__(
        cls,
        model: Model | StrPath | None = None,
        method: str | None = None,
        user_words: Words | None = None,
        user_dict: StrPath | Iterable[StrPath] | None = None,
        *,
        force: bool = False,
        encoding: str = "utf-8",
    ) -> Self:
        words = UserWords()
        if user_dict is not None:
            words = _read(words, user_dict, encoding, "forced" if force else "joined")
        if user_words is not None:
            words = words.adding(user_words, "forced")
        return cls._make(model, method, words)

    @classmethod
    def _make(cls, model: Model | StrPath | None, method: str | None, words: UserWords) -> Self:
        if model is None:
            model = bundled()
        elif not isinstance(model, Model):
            if not isinstance(model, str | os.PathLike):
                given = type(model).__name__
                raise TypeError(f"model must be a Model or a path, not {given}; see user_words=")
            model = Model.load(model)
        self = super().__new__(cls, model, method, words)
        self._model = model
        return self

    def _with(self, words: UserWords) -> Self:
        return self._make(self._model, self.method, words)

    @classmethod
    def from_entries(
        cls, entries: Iterable[Sequence[Any]], model: Model | None = None, method: str | None = None
    ) -> Self:
        """A segmenter with the `entries` of another."""
        words = UserWords()
        for role, rows in itertools.groupby(entries, key=lambda entry: entry[1]):
            words = words.adding([(word, count, tag) for word, _, count, tag in rows], role)
        return cls._make(model, method, words)

    @property
    def model(self) -> Model:
        """The model."""
        return self._model

    @property
    def tagger(self) -> Tagger:
        """The tagger that `tag` uses: the model's own or else the bundled model's."""
        tagger = self._model.tagger or bundled().tagger
        if tagger is None:
            raise ModelError("the model has no tagger; give it one with Model.with_tagger")
        return tagger

    @property
    def entries(self) -> list[Entry]:
        """The user's words as (word, role, frequency, tag).

        The role is "forced", "joined" (from a dictionary file), "hint" or "banned".
        """
        return self._user_words.entries()

    def with_words(self, words: Words) -> Self:
        """A new segmenter that always cuts these as words."""
        return self._with(self._user_words.adding(words, "forced"))

    def with_hints(self, words: Words) -> Self:
        """A new segmenter that favours these words where they fit the sentence.

        A hint can be a tuple (word, frequency); a higher frequency counts for more.
        """
        return self._with(self._user_words.adding(words, "hint"))

    def without_words(self, words: Iterable[str]) -> Self:
        """A new segmenter without these words.

        A user word or hint is forgotten. Any other word is banned: it is never cut as one word.
        """
        return self._with(self._user_words.removing(words))

    def with_dictionary(
        self,
        path: StrPath | Iterable[StrPath],
        *,
        force: bool = False,
        hints: bool = False,
        encoding: str = "utf-8",
    ) -> Self:
        """A new segmenter with the words of a dictionary file or files.

        They join the model's words, but break none that it is sure of. With `force` they always
        win, and with `hints` the model only favours them.
        """
        if force and hints:
            raise ValueError("give either force=True or hints=True")
        role = "forced" if force else "hint" if hints else "joined"
        return self._with(_read(self._user_words, path, encoding, role))

    def __call__(self, text: object) -> list[str]:
        """The words of `text` without blank ones, for use as a tokenizer in data tools.

        A missing value (None, NaN, pandas.NA) has no words.
        """
        if not isinstance(text, str) and is_missing(text):
            return []
        return [word for word in self.cut(text) if not word.isspace()]  # type: ignore[arg-type]

    def __reduce__(self) -> tuple[Any, ...]:
        model = None if self._model is bundled() else self._model
        return type(self).from_entries, (self.entries, model, self.method)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<hancut.Segmenter method={self.method!r}, {len(self.entries)} user words>"


@functools.cache
def default_segmenter() -> Segmenter:
    """The bundled model with no user words."""
    return Segmenter()


def is_missing(value: object) -> bool:
    """Whether `value` is what a data frame holds in an empty cell."""
    is_nan = isinstance(value, float) and value != value
    return value is None or is_nan or type(value).__name__ == "NAType"


def _read(
    words: UserWords, paths: StrPath | Iterable[StrPath], encoding: str, role: str
) -> UserWords:
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        words = words.reading(read_text(path, encoding, DictionaryError), os.fspath(path), role)
    return words
