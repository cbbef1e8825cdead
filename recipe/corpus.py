"""Join the stored labels to their text, giving sentences of words."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from recipe.labelfile import ENTITIES, FOLDER, UPOS, Cut, Labels, read_labels
from recipe.sources import is_held_out, lines, passages, read_source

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


def read_corpus(data: Path, name: str, *, held_out: bool = False) -> Iterator[list[Word]]:
    """Yield the labelled lines of one of `sources.NAMES`: those for training, or the others."""
    text = read_source(data, name).text
    wanted = (line for line in lines(text) if is_held_out(name, text, line) == held_out)
    return labelled_lines(text, read_labels(FOLDER / f"{name}.xz", text), wanted)


def labelled_lines(text: str, labels: Labels, wanted: Iterable[slice]) -> Iterator[list[Word]]:
    """Yield the words of these lines. Of a line with gaps, each labelled stretch comes alone."""
    piece_starts = labels.cuts.translate(_STARTS_PIECE)
    # A tag for each character, that of its piece, so that words can slice them like the cuts.
    tags = bytes(map((b"\0" + labels.tags).__getitem__, accumulate(piece_starts)))
    for line in wanted:
        for is_labelled, run in groupby(passages(text, line), lambda part: any(labels.cuts[part])):
            if is_labelled:
                parts = list(run)
                spans = _spans(labels.cuts, Cut.WORD, parts[0].start, parts[-1].stop)
                yield [_word(text[span], labels.cuts[span], tags[span]) for span in spans]


def sentences(line: list[Word]) -> Iterator[list[Word]]:
    """Split a line after each full stop."""
    start = 0
    for end, word in enumerate(line, 1):
        if word.text in "。！？；" or end == len(line):
            yield line[start:end]
            start = end


def runs_between_whitespace(words: list[Word]) -> Iterator[list[Word]]:
    """Split at whitespace, which is like a sentence's end to the student."""
    return (list(run) for blank, run in groupby(words, lambda w: w.text.isspace()) if not blank)


def clauses(sentence: list[Word]) -> Iterator[list[Word]]:
    """Split a sentence after each punctuation mark, and at whitespace, which is dropped."""
    start = 0
    for end, word in enumerate(sentence, 1):
        if not word.text.isalnum() or end == len(sentence):
            if clause := sentence[start : end - word.text.isspace()]:
                yield clause
            start = end


def head_upos(pieces: tuple[Piece, ...]) -> str:
    """Return the UPOS of a word from those of its pieces."""
    first, last = pieces[0], pieces[-1]
    if len(pieces) == 1:
        return last.upos
    if last.text in "了着著过過得" and first.upos == "VERB":
        return "VERB"
    if last.upos == "PART":
        return "VERB" if last.text == "化" else "NOUN"
    if last.upos in ("CLF", "NUM") and first.upos in ("NUM", "DET", "PRON"):
        return first.upos
    if last.upos in ("ADP", "AUX") or (first.upos == "VERB" and last.upos != "NOUN"):
        return first.upos
    return last.upos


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
    spans = _spans(cuts, Cut.WORD | Cut.FINE, 0, len(cuts))
    pieces = tuple(Piece(text[span], *_TAGS[tags[span.start]]) for span in spans)
    unsure = tuple(offset for offset, cut in enumerate(cuts) if cut & Cut.UNSURE)
    return Word(text, pieces, unsure)


def _spans(cuts: bytes, flags: int, start: int, stop: int) -> Iterator[slice]:
    inner = [offset for offset in range(start + 1, stop) if cuts[offset] & flags]
    return (slice(*span) for span in pairwise([start, *inner, stop]))
