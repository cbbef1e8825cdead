"""Finding new words in raw text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hancut._analysis.segmenter import default_segmenter
from hancut._errors import CorpusError
from hancut._files import StrPath, read_text
from hancut._models.model import Model, bundled
from hancut._native import training
from hancut._pickles import public

from ._corpus import paths_or_items
from ._train import WordList, read_word_lists, reporter, whole


@public("hancut.training")
class NewWord(NamedTuple):
    """A string that behaves like a word.

    `cohesion` is the pointwise mutual information of its two parts at the weakest split, and
    `entropy` that of its left or right neighbours, whichever is lower. Both are in nats.
    """

    word: str
    frequency: int
    cohesion: float
    entropy: float
    score: float


@public("hancut.training")
def discover(
    texts: StrPath | Iterable[StrPath],
    top: int | None = 1000,
    *,
    known: Model | WordList | None = None,
    ignore: WordList | None = None,
    min_count: int = 5,
    min_length: int = 2,
    max_length: int = 8,
    min_cohesion: float = 1.5,
    min_entropy: float = 0.8,
    encoding: str = "utf-8",
    progress: bool = True,
) -> list[NewWord]:
    """The `top` likeliest new words in raw text: a path, several paths or an iterable of texts.

    Words are new if they are not `known`: a model (by default the bundled one), a dictionary file
    or a list of words. `ignore` lists further words to leave out. Pieces of words are left out
    too, and so are phrases with a function word in them.

    >>> texts = [f"{before}鲲鹏云{after}" for before in "在用把和是" for after in "上的了来里"]
    >>> discover(texts, min_cohesion=1)[0].word
    '鲲鹏云'
    """
    limits = (
        whole("min_length", min_length, 2),
        whole("max_length", max_length, 2),
        whole("min_count", min_count, 1),
        min_cohesion,
        min_entropy,
    )
    top = None if top is None else whole("top", top, 0)
    known = bundled() if known is None else known
    model, listed = (known, []) if isinstance(known, Model) else (None, [known])
    lists = read_word_lists(ignore, listed, encoding)
    with reporter("discovering", progress) as report:
        found = training.discover(
            _read(texts, encoding), default_segmenter(), model, lists, limits, report
        )
    return [NewWord(*row) for row in found[:top]]


def _read(texts: StrPath | Iterable[StrPath], encoding: str) -> Iterator[str]:
    paths, items = paths_or_items(texts)
    for path in paths:
        yield from read_text(path, encoding, CorpusError).splitlines()
    yield from items
