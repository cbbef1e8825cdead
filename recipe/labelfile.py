"""The stored form of the teacher's labels, which holds none of the text.

A file is xz-compressed: a line of JSON, a byte of `Cut` flags for each character of the
source, then a tag byte for each piece. A piece starts wherever a word or a fine word does.
"""

import hashlib
import json
import lzma
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent / "labels"
VERSION = 1

# CLF, a measure word, is a NOUN in Universal Dependencies.
UPOS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "NOUN", "NUM", "PART", "PRON", "PROPN"),
    *("PUNCT", "SYM", "VERB", "X", "CLF"),
)
ENTITIES = ("O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG", "I-ORG")


class Cut:
    """Flags about the gap before a character. A line that was passed over has none."""

    WORD = 1
    FINE = 2
    UNSURE = 4


class Labels(NamedTuple):
    """A source's cuts, and each piece's `entity index * len(UPOS) + UPOS index`."""

    cuts: bytes
    tags: bytes


def write_labels(path: Path, text: str, labels: Labels) -> None:
    """Store the labels of `text`."""
    path.write_bytes(lzma.compress(b"\n".join([_header(text), labels.cuts + labels.tags])))


def read_labels(path: Path, text: str) -> Labels:
    """Load the labels of `text`, refusing those made for any other text."""
    header, _, body = lzma.decompress(path.read_bytes()).partition(b"\n")
    if header != _header(text):
        raise ValueError(
            f"{path} has {header.decode()} but its source needs {_header(text).decode()}: "
            "restore the source text, or delete this file and label the text again"
        )
    return Labels(body[: len(text)], body[len(text) :])


def labels_so_far(name: str, text: str) -> Labels:
    """Load the labels of a source, which are none if it has no file yet."""
    path = FOLDER / f"{name}.xz"
    return read_labels(path, text) if path.exists() else Labels(bytes(len(text)), b"")


def _header(text: str) -> bytes:
    checksum = hashlib.sha256(text.encode()).hexdigest()
    return json.dumps({"version": VERSION, "sha256": checksum}).encode()
