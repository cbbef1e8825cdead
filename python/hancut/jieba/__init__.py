"""jieba's interface on hancut's model: `from hancut import jieba`.

>>> lcut("南京市长江大桥")
['南京市', '长江', '大桥']
"""

from __future__ import annotations

import importlib
import io
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import IO, TYPE_CHECKING, Any

from hancut._analysis.segmenter import Segmenter
from hancut._errors import DictionaryError
from hancut._files import StrPath, read_text, utf8_pieces
from hancut._native import Unforked, UserWords

if TYPE_CHECKING:
    from . import analyse as analyse
    from . import posseg as posseg

__version__ = "0.42.1"  # of the interface that this follows

# Any frequency above 0 joins a word.
_SUGGESTED_FREQUENCY = 100_000


class Tokenizer:
    """A segmenter that can be changed, as jieba's can. Each change swaps in a new `Segmenter`."""

    def __init__(self, dictionary: StrPath | None = None) -> None:
        self.dictionary = dictionary
        self.initialized = True
        self._lock = threading.Lock()
        self.segmenter = Segmenter()
        if dictionary is not None:
            self.set_dictionary(dictionary)

    def _change(self, change: Callable[[UserWords], UserWords]) -> None:
        with self._lock:
            self.segmenter = self.segmenter._with(change(self.segmenter._user_words))

    def _segmenter(self, guess_new_words: bool) -> Segmenter:
        segmenter = self.segmenter
        if guess_new_words:
            return segmenter
        return Segmenter._make(segmenter.model, "graph", segmenter._user_words)

    def initialize(self, dictionary: StrPath | None = None) -> None:
        """Nothing needs loading, except a `dictionary`."""
        if dictionary is not None:
            self.set_dictionary(dictionary)

    def set_dictionary(self, dictionary_path: StrPath) -> None:
        """Start again from the bundled model, with this dictionary's words."""
        text = read_text(dictionary_path, "utf-8", DictionaryError)
        self._change(lambda _: UserWords().reading(text, os.fspath(dictionary_path), None))
        self.dictionary = dictionary_path

    def load_userdict(self, f: StrPath | IO[str] | IO[bytes]) -> None:
        """Add the entries of a dictionary: a path, an open file or its lines."""
        source = str(getattr(f, "name", "the dictionary"))
        if isinstance(f, str | os.PathLike):
            source, text = os.fspath(f), read_text(f, "utf-8", DictionaryError)
        elif isinstance(f, io.BufferedIOBase):
            text = b"".join(utf8_pieces(f, source, "utf-8", DictionaryError)).decode()
        else:
            text = "\n".join(_text(line).rstrip("\r\n") for line in f)
        self._change(lambda words: words.reading(text, source, None))

    def add_word(self, word: str, freq: int | str | None = None, tag: str | None = None) -> None:
        """Join `word` wherever that breaks no sure word. A frequency of 0 bans it."""
        count = None if freq is None else int(freq)
        role = "banned" if count == 0 else "joined"
        self._change(lambda words: words.adding([(_text(word), count, tag or None)], role))

    def del_word(self, word: str) -> None:
        """Never cut `word` as one word."""
        self.add_word(word, 0)

    def get_FREQ(self, k: str, d: int | None = None) -> int | None:
        """The count of the word `k`, as the user or else the model has it; `d` if neither does."""
        segmenter = self.segmenter
        count = segmenter._user_words.frequency(k, segmenter.model)
        return d if count is None else count

    def suggest_freq(self, segment: str | Sequence[str], tune: bool = False) -> int:
        """A frequency that joins a string, or splits a tuple. With `tune`, make that so."""
        if isinstance(segment, str):
            if tune:
                self._change(lambda words: words.adding([segment], "forced"))
            return _SUGGESTED_FREQUENCY
        if tune:
            self.del_word("".join(segment))
        return 0

    def lcut(
        self, sentence: str, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> list[str]:
        """The words of `sentence`. With `cut_all`, every dictionary word in it."""
        if HMM and not cut_all and type(sentence) is str:
            return self.segmenter.cut(sentence)
        return self._segmenter(HMM).cut(_text(sentence), "all" if cut_all else "precise")

    def cut(
        self, sentence: str, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> Iterator[str]:
        """`lcut` as a generator."""
        yield from self.lcut(sentence, cut_all, HMM)

    def lcut_for_search(self, sentence: str, HMM: bool = True) -> list[str]:
        """The words of `sentence`, and the words inside them."""
        return self._segmenter(HMM).cut(_text(sentence), "search")

    def cut_for_search(self, sentence: str, HMM: bool = True) -> Iterator[str]:
        """`lcut_for_search` as a generator."""
        yield from self.lcut_for_search(sentence, HMM)

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str | int, ...]]:
        """Each word as (word, start, end). Any `mode` but "default" means search mode."""
        mode = "precise" if mode == "default" else "search"
        yield from map(tuple, self._segmenter(HMM).tokenize(unicode_sentence, mode))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"


def _text(sentence: str | bytes) -> str:
    return sentence.decode() if isinstance(sentence, bytes) else sentence


def setLogLevel(log_level: int | str) -> None:
    """Does nothing: hancut logs nothing."""


def enable_paddle() -> None:
    """Does nothing: the bundled model serves `use_paddle=True` too."""


def enable_parallel(processnum: int | None = None) -> None:
    """Does nothing: one thread outruns jieba's pool. For all cores, use `Segmenter.cut_batch`."""


def disable_parallel() -> None:
    """Does nothing, like `enable_parallel`."""


def __getattr__(name: str) -> Any:
    if name in ("analyse", "posseg"):
        with Unforked():
            return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


dt = Tokenizer()
add_word = dt.add_word
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
get_FREQ = dt.get_FREQ
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
set_dictionary = dt.set_dictionary
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize
