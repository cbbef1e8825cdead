"""Text for terminals: aligned tables, progress, and users' text that stays text."""

import re
import sys
import time
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Self

_BIDI_CONTROLS = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, *_BIDI_CONTROLS]
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _CONTROLS}
_JSON_ESCAPES = {code: f"\\u{code:04x}" for code in _CONTROLS}
_LAYOUT = "\t\n\u2028\u2029"
_UNSAFE = re.compile(f"(?![{_LAYOUT}])[{''.join(map(chr, _CONTROLS))}\ud800-\udfff]")
_PICTURES = {chr(code): chr(0x2400 + code) for code in range(0x20)}


def printable(text: str) -> str:
    """`text` on one line, with its control characters written as escapes."""
    return text.translate(_ESCAPES)


def printable_json(line: str) -> str:
    """One line of JSON, with escapes for the control characters that JSON may leave as they are."""
    return line.translate(_JSON_ESCAPES)


def harmless(text: str) -> str:
    """`text` on its own lines, with a visible stand-in for each other control character."""
    return _UNSAFE.sub(lambda found: _PICTURES.get(found[0], "\ufffd"), text.replace("\r\n", "\n"))


def width(text: str) -> int:
    """How many columns `text` takes: two for a Chinese character, none for a combining mark."""
    shown = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in shown)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The rows in aligned columns. Columns of numbers are set to the right."""
    cells = [[printable(str(cell)) for cell in row] for row in [header, *rows]]
    columns = []
    for column in zip(*cells, strict=True):
        room = max(map(width, column))
        numeric = all(
            cell.lstrip("+-").rstrip("%x").replace(".", "").replace(",", "").isdecimal()
            for cell in column[1:]
            if cell.strip("-")
        )
        gaps = [" " * (room - width(cell)) for cell in column]
        columns.append(
            [gap + cell if numeric else cell + gap for gap, cell in zip(gaps, column, strict=True)]
        )
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


class Progress:
    """A line on standard error that is rewritten as work goes on, if that is a terminal.

    >>> with Progress() as progress:
    ...     progress.show("indexed 100 documents")
    """

    def __init__(self, enabled: bool = True) -> None:
        self._enabled = enabled and sys.stderr is not None and sys.stderr.isatty()
        self._next_time = time.monotonic() + 0.3
        self._shown = False

    def show(self, message: str) -> None:
        """Replace the line, a few times a second at most."""
        if self._enabled and time.monotonic() >= self._next_time:
            self._next_time, self._shown = time.monotonic() + 0.1, True
            print(f"\r{printable(message)}\x1b[K", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
