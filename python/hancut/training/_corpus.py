"""Segmented and tagged corpora: reading, splitting and writing them."""

import itertools
import os
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from hancut._errors import CorpusError
from hancut._files import StrPath, encoding_label, write_lines
from hancut._native import training
from hancut._pickles import public

Sentence: TypeAlias = list[str] | list[tuple[str, str]]
Corpus: TypeAlias = (
    StrPath | Iterable[StrPath] | Iterable[Sequence[str]] | Iterable[Sequence[Sequence[str]]]
)

_NAME = "the sentences"
_SENTENCES_PER_CHUNK = 2000
_FILE_NAME = re.compile(r"\S*\.[A-Za-z]\w{0,6}")


def paths_or_items(source: Any) -> tuple[list[StrPath], Iterator[Any]]:
    """The files that `source` names or, if it names none, its items."""
    if isinstance(source, str | os.PathLike):
        return [source], iter(())
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise TypeError(f"expected a path, paths or sentences, not {type(source).__name__}")
    items = iter(source)
    opening = list(itertools.islice(items, 2))
    items = itertools.chain(opening, items)
    # A mistyped name must be an error, not a sentence of one word.
    all_names = all(isinstance(item, str) and _FILE_NAME.fullmatch(item) for item in opening)
    if any(map(_is_file, opening)) or (opening and all_names):
        return list(items), iter(())
    return [], items


def _is_file(item: object) -> bool:
    return isinstance(item, os.PathLike) or (isinstance(item, str) and os.path.isfile(item))


def open_corpus(corpus: Corpus, format: str | None, encoding: str) -> training.Corpus:
    """`corpus` as a stream that Rust can read once."""
    paths, items = paths_or_items(corpus)
    if paths:
        return training.Corpus.of_files(paths, format, encoding_label(encoding))
    opening = []
    for first in items:
        opening.append(first)
        if not isinstance(first, Sequence) or len(first) > 0:
            break
    numbered = enumerate(itertools.chain(opening, items), 1)
    if not opening or isinstance(opening[-1], str):
        return training.Corpus.of_text(_NAME, _chunks(itertools.starmap(_line, numbered)), format)
    tagged = isinstance(first, Sequence) and len(first) > 0 and not isinstance(first[0], str)
    lines = itertools.starmap(_tagged_lines if tagged else _word_line, numbered)
    return training.Corpus.of_text(_NAME, _chunks(lines), "tagged-columns" if tagged else "words")


def _chunks(lines: Iterator[str]) -> Iterator[str]:
    return iter(lambda: "".join(itertools.islice(lines, _SENTENCES_PER_CHUNK)), "")


def _line(number: int, line: object) -> str:
    if not isinstance(line, str):
        raise CorpusError(f"sentence {number}: expected a str, not {type(line).__name__}")
    return line.removesuffix("\n") + "\n"


def _word_line(number: int, words: Any) -> str:
    try:
        if not isinstance(words, str):
            return " ".join(" ".join(words).split()) + "\n"
    except TypeError:
        pass
    raise CorpusError(f"sentence {number}: expected a list of words, not {words!r:.60}")


def _tagged_lines(number: int, pairs: Any) -> str:
    try:
        if not any(isinstance(pair, str) for pair in pairs):
            rows = [(" ".join(word.split()), *tag.split()) for word, tag in pairs]
            return "".join(f"{word}\t{tag}\n" for word, tag in rows if word) + "\n"
    except (AttributeError, TypeError, ValueError):
        pass
    raise CorpusError(f"sentence {number}: expected (word, tag) pairs, not {pairs!r:.60}")


@public("hancut.training")
def read_corpus(
    corpus: Corpus, *, format: str | None = None, encoding: str = "utf-8"
) -> Iterator[Sentence]:
    """Stream each sentence as a list of words or, if the corpus has tags, of (word, tag).

    `corpus` is a path, several paths, or an iterable of lines, word lists or (word, tag) lists.
    `format` is told from the text unless it is given: "words", "bmes", "tagged", "bmes-columns",
    "tagged-columns", "conllu" or "conllu-xpos".

    >>> list(read_corpus(["我/S 爱/S 北/B 京/E"]))
    [['我', '爱', '北京']]
    """
    blocks = iter(open_corpus(corpus, format, encoding).read, None)
    sentences = itertools.chain.from_iterable(blocks)
    return (list(zip(words, tags, strict=True)) if tags else words for words, tags in sentences)


def _words(sentence: Sentence) -> list[str]:
    return [item if isinstance(item, str) else item[0] for item in sentence]


@public("hancut.training")
def split_corpus(
    corpus: Corpus,
    test: float = 0.1,
    *,
    seed: int = 0,
    format: str | None = None,
    encoding: str = "utf-8",
) -> tuple[list[Sentence], list[Sentence]]:
    """Split a corpus at random into sentences for training and a share `test` for testing.

    Sentences with the same text stay on one side, and both sides keep the corpus's order.

    >>> [len(part) for part in split_corpus(f"第 {n} 句" for n in range(100))]
    [90, 10]
    """
    if not 0 < test < 1:
        raise ValueError(f"test must be a share between 0 and 1, not {test!r}")
    sentences = list(read_corpus(corpus, format=format, encoding=encoding))
    texts = ["".join(_words(sentence)) for sentence in sentences]
    counts = list(Counter(texts).items())
    if len(counts) < 2:
        raise CorpusError("a corpus needs two different sentences to be split")
    random.Random(seed).shuffle(counts)
    room, held_out = max(1, round(test * len(sentences))), set[str]()
    for text, count in counts:
        if count <= room and len(held_out) < len(counts) - 1:
            held_out.add(text)
            room -= count
    held_out = held_out or {min(counts, key=lambda item: item[1])[0]}
    parts: tuple[list[Sentence], list[Sentence]] = [], []
    for text, sentence in zip(texts, sentences, strict=True):
        parts[text in held_out].append(sentence)
    return parts


def _bmes(word: str) -> str:
    word = "".join(word.split())
    tags = "S" if len(word) == 1 else "B" + "M" * (len(word) - 2) + "E"
    return " ".join(map("/".join, zip(word, tags, strict=True)))


def corpus_lines(sentences: Iterable[Sentence], to: str | None) -> Iterator[str]:
    """Each sentence as a line of the format `to`; by default, with whatever tags it has."""
    if to not in (None, "words", "bmes", "tagged"):
        raise ValueError(f'to must be "words", "bmes" or "tagged", not {to!r}')
    for sentence in sentences:
        if to == "tagged" and isinstance(sentence[0], str):
            raise CorpusError('the corpus has no tags, so it cannot be written as "tagged"')
        if to == "bmes":
            tokens = list(map(_bmes, _words(sentence)))
        elif to == "words" or isinstance(sentence[0], str):
            tokens = _words(sentence)
        else:
            tokens = [f"{part}/{item[1]}" for item in sentence for part in item[0].split()]
        yield " ".join(tokens) + "\n"


@public("hancut.training")
def write_corpus(
    corpus: Corpus,
    path: StrPath,
    to: str | None = None,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
) -> None:
    """Write a corpus to `path` in UTF-8, as "words", "tagged" or "bmes" (北/B 京/E).

    By default it keeps whatever tags it has. `format` and `encoding` describe `corpus`.
    """
    write_lines(corpus_lines(read_corpus(corpus, format=format, encoding=encoding), to), path)
