"""Join the stored labels to their text, giving sentences of words."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from recipe.labelfile import ENTITIES, FOLDER, UPOS, Cut, Labels, read_labels
from recipe.sources import read_source

_TAGS = [(upos, entity) for entity in ENTITIES for upos in UPOS]
_STARTS_PIECE = bytes(bool(cut & (Cut.WORD | Cut.FINE)) for cut in range(256))


class Piece(NamedTuple):
    """A word of the finer standard, such as 博物 or 馆, with its UPOS and IOB entity label."""

    text: str
    upos: str
    entity: str


class Word(NamedTuple):
    """A word of hancut's standard, or one blank character.

    `unsure` holds the offsets of the gaps that the teacher doubted: 0 if it nearly joined
    this word to the one before, and others where it nearly cut this one.
    """

    text: str
    pieces: tuple[Piece, ...]
    unsure: tuple[int, ...]


def read_corpus(data: Path, name: str) -> Iterator[list[Word]]:
    """Yield the labelled lines of one of `sources.NAMES`. Each line's words join back to it."""
    text = read_source(data, name).text
    return labelled_lines(text, read_labels(FOLDER / f"{name}.xz", text))


def labelled_lines(text: str, labels: Labels) -> Iterator[list[Word]]:
    """Yield the words of each line of `text` that has labels."""
    piece_starts = labels.cuts.translate(_STARTS_PIECE)
    # A tag for each character, that of its piece, so that words can slice them like the cuts.
    tags = bytes(map((b"\0" + labels.tags).__getitem__, accumulate(piece_starts)))
    offset = 0
    for line in text.split("\n"):
        cuts = labels.cuts[offset : offset + len(line)]
        line_tags = tags[offset : offset + len(line)]
        offset += len(line) + 1
        if any(cuts):
            yield [_word(line[s], cuts[s], line_tags[s]) for s in _spans(cuts, Cut.WORD)]


def sentences(line: list[Word]) -> Iterator[list[Word]]:
    """Split a line after each full stop."""
    start = 0
    for end, word in enumerate(line, 1):
        if word.text in "。！？；" or end == len(line):
            yield line[start:end]
            start = end


def finer_where_unsure(line: list[Word]) -> list[Word]:
    """Cut a word where the teacher nearly did and the finer standard does.

    For search, a cut too many costs less than a word that swallows part of another.
    """
    words = []
    for word in line:
        offsets = accumulate(len(piece.text) for piece in word.pieces[:-1])
        seams = [at for at, offset in enumerate(offsets, 1) if offset in word.unsure]
        if not seams:
            words.append(word)
            continue
        for start, end in pairwise([0, *seams, len(word.pieces)]):
            pieces = word.pieces[start:end]
            words.append(Word("".join(piece.text for piece in pieces), pieces, ()))
    return words


@cache
def _word(text: str, cuts: bytes, tags: bytes) -> Word:
    """Build a word once, however often it occurs."""
    spans = _spans(cuts, Cut.WORD | Cut.FINE)
    pieces = tuple(Piece(text[span], *_TAGS[tags[span.start]]) for span in spans)
    unsure = tuple(offset for offset, cut in enumerate(cuts) if cut & Cut.UNSURE)
    return Word(text, pieces, unsure)


def _spans(cuts: bytes, flags: int) -> Iterator[slice]:
    starts = [offset for offset, cut in enumerate(cuts) if cut & flags]
    return (slice(start, end) for start, end in pairwise([*starts, len(cuts)]))
