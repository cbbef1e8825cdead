"""`jieba.posseg`: words with their parts of speech."""

from __future__ import annotations

from collections.abc import Iterator

from hancut import Segmenter, jieba
from hancut._analysis.entities import Entity, entities, tag_with_names

from . import Tokenizer, _text

# jieba gives each of these particles a tag of its own.
_PARTICLES = {
    "的": "uj",
    "了": "ul",
    "着": "uz",
    "著": "uz",
    "过": "ug",
    "過": "ug",
    "地": "uv",
    "得": "ud",
}


class pair:
    """A word and its tag. It unpacks as `word, flag`."""

    __slots__ = ("flag", "word")

    def __init__(self, word: str, flag: str) -> None:
        self.word = word
        self.flag = flag

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, pair) and tuple(self) == tuple(other)

    def __lt__(self, other: pair) -> bool:
        return self.word < other.word

    def __hash__(self) -> int:
        return hash(self.word)

    def __str__(self) -> str:
        return f"{self.word}/{self.flag}"

    def __repr__(self) -> str:
        return f"pair({self.word!r}, {self.flag!r})"

    def encode(self, arg: str) -> bytes:
        """`word/flag` in the encoding `arg`."""
        return str(self).encode(arg)


def _flag(word: str, tag: str) -> str:
    """jieba's name for hancut's tag."""
    if tag == "w":
        return "x"
    if tag in ("x", "nx") and word.isascii() and word[0].isalnum():
        return "eng"
    return _PARTICLES.get(word, tag) if tag in ("u", "y") else tag


def _organizations(segmenter: Segmenter, text: str) -> list[Entity]:
    """jieba's users expect each of these as one word, tagged "nt"."""
    return [name for name in entities(text, segmenter=segmenter) if name.type == "organization"]


class POSTokenizer:
    """Tags the words of a `Tokenizer`, and follows its changes."""

    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or Tokenizer()

    def initialize(self, dictionary: str | None = None) -> None:
        """See `Tokenizer.initialize`."""
        self.tokenizer.initialize(dictionary)

    def lcut(self, sentence: str, HMM: bool = True) -> list[pair]:
        """The words of `sentence` with their tags."""
        segmenter, text = self.tokenizer._segmenter(HMM), _text(sentence)
        tagged = tag_with_names(segmenter, text, _organizations(segmenter, text))
        return [pair(word, _flag(word, tag)) for word, tag in tagged]

    def cut(self, sentence: str, HMM: bool = True) -> Iterator[pair]:
        """`lcut` as a generator."""
        yield from self.lcut(sentence, HMM)


class ModuleTokenizer(POSTokenizer):
    """The module's functions are its methods, so that a pool gets the added words with them."""

    def lcut(self, sentence: str, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
        """The words of `sentence` with their tags.

        >>> lcut("我爱北京")
        [pair('我', 'r'), pair('爱', 'v'), pair('北京', 'ns')]
        """
        return super().lcut(sentence, HMM)

    def cut(self, sentence: str, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
        """`lcut` as a generator."""
        return super().cut(sentence, HMM)


_ModuleTokenizer = ModuleTokenizer  # The pickles of 0.1.0 name it.

dt = ModuleTokenizer(jieba.dt)
cut = dt.cut
initialize = dt.initialize
lcut = dt.lcut
