"""Read the labelled corpora in the data folder's `train/`."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class GoldWord(NamedTuple):
    """A word with whichever labels its corpus has, and `None` for the others."""

    text: str
    upos: str | None = None
    entity: str | None = None
    is_classifier: bool | None = None


def read_gcdt(path: Path) -> Iterator[list[GoldWord]]:
    """Yield the sentences of a space-separated file."""
    for line in path.read_text("utf-8").splitlines():
        if words := line.split():
            yield [GoldWord(word) for word in words]


def read_gsd(path: Path) -> Iterator[list[GoldWord]]:
    """Yield the sentences of a file with a word, its UPOS and its entity on each row."""
    for rows in _tables(path):
        yield [GoldWord(text, upos, entity) for text, upos, entity in rows]


def read_conllu(path: Path) -> Iterator[list[GoldWord]]:
    """Yield the sentences of a CoNLL-U file, with its measure words marked.

    Its UPOS is left out: it follows a later convention than the `.tsv` files do.
    """
    for rows in _tables(path):
        yield [GoldWord(row[1], is_classifier=row[4] == "NNB") for row in rows]


def _tables(path: Path) -> Iterator[list[list[str]]]:
    for block in path.read_text("utf-8").split("\n\n"):
        if rows := [line.split("\t") for line in block.splitlines() if "\t" in line]:
            yield rows
