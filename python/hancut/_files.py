"""Reads and writes users' text files: documents, dictionaries, stop words, corpora.

All of them are decoded by the core, where a byte-order mark wins over the encoding that was named.
"""

import codecs
import contextlib
import io
import os
from collections.abc import Iterable, Iterator
from typing import IO, Any, TextIO, TypeAlias

from ._native import Decoder

StrPath: TypeAlias = str | os.PathLike[str]

_PIECE_BYTES = 1 << 18
# Python's names for encodings, where the Encoding Standard has others.
_LABELS = {
    "ascii": "utf-8",
    "utf-8-sig": "utf-8",
    "utf-16-le": "utf-16le",
    "utf-16-be": "utf-16be",
    "cp950": "big5",
    "big5hkscs": "big5",
    "cp932": "shift_jis",
    "cp949": "euc-kr",
    "euc_jp": "euc-jp",
    "euc_kr": "euc-kr",
}


def encoding_label(encoding: str) -> str:
    """The core's label for an encoding, which may have any of its names in Python."""
    with contextlib.suppress(LookupError):
        encoding = codecs.lookup(encoding).name
    return _LABELS.get(encoding, encoding)


def utf8_pieces(
    file: IO[bytes] | io.BufferedIOBase,
    name: str,
    encoding: str,
    error: type[Exception] = ValueError,
) -> Iterator[bytes]:
    """The text of `file` as UTF-8, in whole characters, as soon as each read returns.

    Bytes that are not text raise `error`, with `name` and their line.
    """
    decoder, is_last = Decoder(encoding_label(encoding)), False
    while not is_last:
        piece = file.read(_PIECE_BYTES)
        is_last = not piece
        try:
            text = decoder.recode(piece, is_last)
        except UnicodeError as fault:
            remedy = 'save it as UTF-8, or give its encoding, such as encoding="gb18030"'
            raise error(f"{name}, {fault}; {remedy}") from None
        if text:
            yield text


@contextlib.contextmanager
def open_text(
    path: StrPath,
    encoding: str = "utf-8",
    error: type[Exception] = ValueError,
    newline: str | None = None,
) -> Iterator[TextIO]:
    """Like `open`, for reading. Bytes that are not text raise `error`, with their file and line."""
    with open(path, "rb", buffering=0) as file:
        yield as_text(utf8_pieces(file, os.fspath(path), encoding, error), newline)


def as_text(pieces: Iterator[bytes], newline: str | None = None) -> TextIO:
    """What `utf8_pieces` gives, as a file."""
    return io.TextIOWrapper(io.BufferedReader(_PieceReader(pieces)), "utf-8", newline=newline)


def read_text(path: StrPath, encoding: str = "utf-8", error: type[Exception] = ValueError) -> str:
    """The file's text, without byte-order marks and with every line ending as "\\n"."""
    with open_text(path, encoding, error) as file:
        # Files that were joined have marks in the middle too.
        return file.read().replace("\ufeff", "")


class _PieceReader(io.RawIOBase):
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces, self._unread = pieces, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._unread.readinto(buffer):
            return count
        self._unread = io.BytesIO(next(self._pieces, b""))
        return self._unread.readinto(buffer)


def write_lines(lines: Iterable[str], path: StrPath) -> None:
    """Write UTF-8 lines. The file is replaced only once all are written, and keeps its mode."""
    import shutil  # These are slow to import, and `import hancut` needs this module.
    import tempfile

    target = os.path.realpath(path)
    parent = os.path.dirname(target)
    if (os.path.exists(path) and not os.path.isfile(path)) or not os.path.isdir(parent):
        # A pipe or a device cannot be replaced, and a missing folder fails under its own name.
        with open(path, "w", encoding="utf-8") as stream:
            return stream.writelines(lines)
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        draft = os.path.join(folder, "new")
        with open(draft, "w", encoding="utf-8", errors="backslashreplace") as file:
            file.writelines(lines)
        if os.path.exists(target):
            shutil.copymode(target, draft)
        os.replace(draft, target)
