"""Keywords by TF-IDF and by TextRank."""

from __future__ import annotations

import functools
import math
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

from hancut._errors import DictionaryError
from hancut._files import StrPath, read_text, write_lines
from hancut._native import analysis
from hancut._native.keywords import WordTable, extract
from hancut._pickles import public

from .entities import TAGS, Entity, tag_with_names
from .entities import entities as find_entities
from .segmenter import Segmenter, default_segmenter


@public("hancut")
class Idf(Mapping[str, float]):
    """How rare each word is in your own collection. Any other word gets the median.

    >>> idf = Idf.build(["猫粮促销", "狗粮促销", "促销结束"])
    >>> idf["猫粮"] > idf["促销"]
    True
    """

    def __init__(self, values: Mapping[str, float]) -> None:
        self._values = dict(values)
        ordered = sorted(self._values.values())
        if not ordered or not all(map(math.isfinite, ordered)):
            raise DictionaryError("an IDF table needs at least one word, and finite values")
        self._table = WordTable(self._values.items(), ordered[len(ordered) // 2])

    @classmethod
    def build(cls, texts: Iterable[str], segmenter: Segmenter | None = None) -> Self:
        """Count the documents that each term occurs in."""
        if isinstance(texts, str):
            raise TypeError("texts must be an iterable of str, not one str")
        documents = 0
        counts: Counter[str] = Counter()
        for text in texts:
            documents += 1
            counts.update(word for word, _ in keywords(text, None, segmenter=segmenter))
        return cls(
            {word: math.log((documents + 1) / count) for word, count in counts.most_common()}
        )

    @classmethod
    def load(cls, path: StrPath, encoding: str = "utf-8") -> Self:
        """Read a file with a word and its value on each line, as jieba's has."""
        values = {}
        for number, line in enumerate(read_text(path, encoding, DictionaryError).split("\n"), 1):
            if line.strip():
                try:
                    word, value = line.strip().rsplit(None, 1)
                    values[word] = float(value)
                    if not math.isfinite(values[word]):
                        raise ValueError
                except ValueError:
                    where = f"{os.fspath(path)}, line {number}"
                    raise DictionaryError(f"{where}: expected a word and a number") from None
        if not values:
            raise DictionaryError(f"{os.fspath(path)}: the file has no words")
        return cls(values)

    def save(self, path: StrPath) -> None:
        """Write the table in the form that `load` reads."""
        write_lines((f"{word} {value!r}\n" for word, value in self._values.items()), path)

    def __getitem__(self, word: str) -> float:
        return self._values[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._values,)


@public("hancut")
def keywords(
    text: str,
    top: int | None = 10,
    *,
    method: str = "tfidf",
    pos: Iterable[str] | None = None,
    stop_words: Iterable[str] | os.PathLike[str] | None = None,
    idf: Mapping[str, float] | StrPath | None = None,
    phrases: bool = False,
    entities: bool | None = None,
    segmenter: Segmenter | None = None,
) -> list[tuple[str, float]]:
    """The `top` keywords of `text` with their weights, best first; all of them if `top` is None.

    `method` is "tfidf" or "textrank". `pos` keeps only words with these tags. `stop_words` are
    left out besides the bundled ones. `idf` replaces the bundled word frequencies; load an `Idf`
    once for many calls. With `phrases`, two words that recur together count as one keyword.
    With `entities`, so does the name of a person, place or organisation; that is the default if
    `pos` has "nt".

    >>> [word for word, _ in keywords("咖啡因提神，但咖啡因过量会导致失眠。", top=1)]
    ['咖啡因']
    """
    if method not in ("tfidf", "textrank"):
        raise ValueError(f'unknown method {method!r}; use "tfidf" or "textrank"')
    if isinstance(stop_words, str):
        raise TypeError("stop_words must be a list of words or a pathlib.Path, not one str")
    # None is ruled out first, because a test for PathLike takes as long as a short sentence.
    if stop_words is not None and isinstance(stop_words, os.PathLike):
        stop_words = read_stop_words(stop_words)
    if idf is not None and not isinstance(idf, Idf):
        idf = Idf.load(idf) if isinstance(idf, str | os.PathLike) else Idf(idf)
    segmenter = segmenter or default_segmenter()
    tags = {pos} if isinstance(pos, str) else set(() if pos is None else pos)
    keeps_names = "nt" in tags if entities is None else entities
    names = find_entities(text, segmenter=segmenter) if keeps_names else []
    allowed = None
    if pos is not None:
        allowed = [tag in tags for _, tag in tag_with_names(segmenter, text, names)]
        if tags and not any(allowed) and tags.isdisjoint(known := _known_tags(segmenter)):
            raise ValueError(f"pos has no known tag; the tags are {', '.join(sorted(known))}")
    found = rank(segmenter, text, top, method, idf, stop_words or (), names, allowed, phrases)
    return [(word, weight) for word, weight, _ in found]


def rank(
    segmenter: Segmenter,
    text: str,
    top: int | None,
    method: str,
    idf: Idf | None,
    stop_words: Iterable[str],
    names: list[Entity],
    allowed: Sequence[bool] | None,
    phrases: bool = False,
) -> list[tuple[str, float, int]]:
    """Each keyword with its weight, and the index of its last word. A name is one word."""
    if top is not None and top < 0:
        raise ValueError(f"top must not be negative, but is {top}")
    top = sys.maxsize if top is None else min(top, sys.maxsize)
    stops = _stop_table(frozenset(stop_words)) if stop_words else None
    table = None if idf is None else idf._table
    is_textrank, joined = method == "textrank", [(name.start, name.end) for name in names]
    return extract(segmenter, text, top, is_textrank, table, stops, joined, allowed, phrases)


def read_stop_words(path: StrPath, encoding: str = "utf-8") -> frozenset[str]:
    """The words of a stop list, read as the analyzer reads it."""
    return frozenset(analysis.stop_words(read_text(path, encoding, DictionaryError)))


@functools.lru_cache(maxsize=1)
def _known_tags(segmenter: Segmenter) -> set[str]:
    return {*TAGS.values(), *segmenter.tagger.tags, *(tag for *_, tag in segmenter.entries if tag)}


@functools.lru_cache(maxsize=8)
def _stop_table(words: frozenset[str]) -> WordTable:
    return WordTable(((word, 0.0) for word in words), 0.0)
