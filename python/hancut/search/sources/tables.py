"""Reads CSV and TSV. Where a file can be read in two ways, an option settles it."""

from __future__ import annotations

import csv
import re
import warnings
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from hancut._errors import DocumentError
from hancut._native import MAX_TEXT_LENGTH

DELIMITERS = ",\t;|"
ONE_COLUMN = "\uffff"
"""The delimiter of a file that has none: a code point that no text holds."""

_TITLE_LINES = 30
_SAMPLE_LINES = 200
_EXCEL_DELIMITER = re.compile(r'"?sep=(.)"?\s*')
_BLANK = re.compile(rf'[\s"{DELIMITERS}]*')
_TOTALS = {"total", "totals", "grand total", "合计", "总计", "合計", "總計"}
_QUOTE_OPTIONS = "--quotes reads one cell, and --no-quotes reads every quote as text"


@dataclass(frozen=True)
class _Layout:
    """A way to read a file, and what its first lines are when read in that way."""

    above: int
    delimiter: str
    header: list[str]
    rows: list[list[str]]

    @cached_property
    def width(self) -> int:
        return _filled_width(self.header)

    def fits(self, cells: list[str]) -> bool:
        return len(cells) >= self.width and not any(cells[len(self.header) :])

    @property
    def fitting(self) -> int:
        return sum(map(self.fits, self.rows))

    @property
    def padding(self) -> int:
        """How many filled columns lie beyond the header's last name, as they do under a title."""
        return max(map(_filled_width, [self.header, *self.rows])) - self.width


@dataclass(frozen=True)
class Table:
    """A file's name, the columns that may hold its ids, and what the user has said about it."""

    name: str
    id_names: tuple[str, ...]
    is_tsv: bool
    delimiter: str | None
    header_line: int | None
    quotes: bool | None

    def records(self, file: Iterable[str]) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row as a dict, after the number of its line."""
        csv.field_size_limit(MAX_TEXT_LENGTH)
        lines = (line.lstrip("\ufeff") for line in file)  # Joined files have marks inside.
        sample = list(islice(lines, (self.header_line or 0) + _SAMPLE_LINES))
        if (layout := self._layout(sample)) is None:
            return
        rows = self._rows(chain(sample[layout.above :], lines), layout)
        line, header = next(rows)
        header = self._column_names(header)
        if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
            raise self._error(line, f"two columns are called {repeated[0]!r}")
        totals, lower_header = None, list(map(str.lower, header))
        for line, cells in rows:
            is_header = layout.width > 1 and list(map(str.lower, cells)) == lower_header
            if is_header or not any(cells):
                continue
            if not layout.fits(cells):
                raise self._error(
                    line,
                    f"the header has {layout.width} columns and this row has {len(cells)}; a cell "
                    f"that holds {layout.delimiter!r} or a line break needs quotes (or give "
                    "--header-line, or --delimiter, which is none for a file of one column)",
                )
            is_totals = cells[0].lower() in _TOTALS and not all(cells[: layout.width])
            totals = line if is_totals else None
            named = enumerate(zip(header, cells, strict=False), 1)
            yield line, {name or f"column {n}": cell for n, (name, cell) in named if name or cell}
        if totals:
            raise self._error(totals, "remove this last row of totals")

    def _layout(self, sample: list[str]) -> _Layout | None:
        """Find the header and its delimiter. An empty file has neither."""
        # A name that ends in .tsv is believed, unless the first line has only other delimiters.
        marks = set(DELIMITERS).intersection("".join(sample[:1]))
        is_tsv = self.is_tsv and ("\t" in marks or not marks)
        delimiters = self.delimiter or ("\t" if is_tsv else DELIMITERS)
        if sample and (declared := _EXCEL_DELIMITER.fullmatch(sample[0])):
            delimiters, sample[0] = self.delimiter or declared[1], ""
        starts = [n for n, line in enumerate(sample) if not _BLANK.fullmatch(line)][:_TITLE_LINES]
        if self.header_line:
            if not "".join(sample[self.header_line - 1 : self.header_line]).strip():
                raise self._error(self.header_line, "--header-line names a line that is empty")
            starts = [self.header_line - 1]
        if not starts:
            return None
        layouts = (self._layout_at(sample, start, delimiters) for start in starts)
        first = next(layouts)
        if self.id_names:
            return self._header_with_id(first, layouts, starts)
        return self._header_without_id(first, layouts, starts)

    def _layout_at(self, sample: list[str], start: int, delimiters: str) -> _Layout:
        """The delimiter that finds the id column, and then fits the most rows, if any does."""
        layouts = []
        for delimiter in (*delimiters, ONE_COLUMN):
            header, *rows = _Splitter(sample[start:], delimiter).leniently(self.quotes)
            layouts.append(_Layout(start, delimiter, header, [row for row in rows if any(row)]))
        *others, single = layouts
        split = [
            layout
            for layout in others
            if len(layout.header) > 1
            and (self.id_names or self.delimiter or layout.fitting or not layout.rows)
        ]
        return max(split, key=lambda it: (self._has_id(it), it.fitting, it.width), default=single)

    def _header_with_id(
        self, first: _Layout, later: Iterator[_Layout], starts: list[int]
    ) -> _Layout:
        """The first line that names the id column, unless the lines above it are a table too."""
        layout = next(filter(self._has_id, chain([first], later)), None)
        if layout is None:
            raise DocumentError(f"{self.name}: the header has {missing_id(self.id_names)}")
        is_alike = (first.delimiter, first.width) == (layout.delimiter, layout.width)
        if is_alike and layout.above - 1 in starts:
            raise self._two_headers(first, layout)
        return layout

    def _header_without_id(
        self, first: _Layout, later: Iterator[_Layout], starts: list[int]
    ) -> _Layout:
        """The first line, unless it is narrower than a regular table below it."""
        if len(first.header) > 1 and first.padding <= 0:
            return first
        for above, layout in enumerate(later, 1):
            is_table = layout.width > 1 and 0 < layout.fitting == len(layout.rows)
            is_set_apart = layout.above - 1 not in starts and layout.above + 1 in starts
            if is_table and not layout.padding and (is_set_apart or len(layout.rows) >= above):
                is_padded = first.fitting == len(first.rows) and first.padding > 1
                if len(layout.rows) < above or not (is_set_apart or is_padded):
                    raise self._two_headers(first, layout)
                warnings.warn(
                    f"{self.name}: line {layout.above + 1} is read as the header, and what is "
                    "above it as a title; --header-line names another line",
                    stacklevel=1,
                )
                return layout
        return first

    def _rows(self, lines: Iterable[str], layout: _Layout) -> Iterator[tuple[int, list[str]]]:
        """The header and each row. A quote that would swallow rows never does so unnoticed."""
        splitter = _Splitter(lines, layout.delimiter)
        is_single = layout.delimiter == ONE_COLUMN
        is_tsv = layout.delimiter == "\t"
        line, doubts, sure = layout.above + 1, [], 0
        while (plain := splitter.peek()) is not None:
            cells = None
            if self.quotes is not False and splitter.has_quote():
                try:
                    cells = splitter.quoted()
                except csv.Error as error:
                    if self.quotes or not (is_tsv or is_single):
                        problem = f"{error}; if the quotes are part of the text, give --no-quotes"
                        raise self._error(line, problem) from None
            if cells is not None and self.quotes is None:
                swallows = _are_rows(splitter.taken_as_text(), layout)
                if is_tsv and layout.fits(plain) and (swallows or not layout.fits(cells)):
                    cells = None
                elif swallows:
                    doubts.append((line, line + len(splitter.taken) - 1))
                elif len(splitter.taken) > 1 or (is_single and cells != plain):
                    sure += 1
            yield line, plain if cells is None else cells
            line += splitter.advance(whole=cells is not None)
        if doubts:
            first, last = doubts[0]
            problem = f"a quote joins lines {first} to {last}, which each look like a row"
            doubt = self._error(first, f"{problem}: {_QUOTE_OPTIONS}")
            # Among many cells of several lines, a few look like rows by chance.
            if sure <= (0 if is_single else len(doubts)):
                raise doubt
            warnings.warn(f"{doubt}; it is read as one cell, like others in the file", stacklevel=1)

    def _has_id(self, layout: _Layout) -> bool:
        return not set(self.id_names).isdisjoint(self._column_names(layout.header))

    def _column_names(self, cells: list[str]) -> list[str]:
        """A header's names, with that of the id column spelt as it was asked for."""
        ids = {name.lower(): name for name in self.id_names}
        return [ids.get(name.lower(), name) for name in cells]

    def _two_headers(self, first: _Layout, second: _Layout) -> DocumentError:
        one, other = first.above + 1, second.above + 1
        return DocumentError(
            f"{self.name}: the header could be line {one}, or line {other} under a title; "
            f"give --header-line {one} or --header-line {other}"
        )

    def _error(self, line: int, problem: str) -> DocumentError:
        return DocumentError(f"{self.name}, line {line}: {problem}")


class _Splitter:
    """Offers the next row both with its quotes as text and with its quotes as in CSV."""

    def __init__(self, lines: Iterable[str], delimiter: str) -> None:
        self._lines = iter(lines)
        self._delimiter = delimiter
        self._returned: deque[str] = deque()
        self.taken: list[str] = []

    def peek(self) -> list[str] | None:
        """The cells of the next line, or `None` at the end."""
        line = self._take()
        return None if line is None else self._split(line)

    def has_quote(self) -> bool:
        return '"' in self.taken[0]

    def quoted(self) -> list[str]:
        """The cells of the row that starts on that line, which may take more lines."""
        lines = chain(self.taken[:1], iter(self._take, None))
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True, strict=True)
        return [cell.strip() for cell in next(reader)]

    def taken_as_text(self) -> list[list[str]]:
        return [self._split(line) for line in self.taken if line.strip()]

    def advance(self, whole: bool) -> int:
        """Leave all the lines taken behind, or only the first, and count them."""
        count = len(self.taken) if whole else 1
        self._returned.extendleft(reversed(self.taken[count:]))
        self.taken.clear()
        return count

    def leniently(self, quotes: bool | None) -> Iterator[list[str]]:
        """Every row, with quotes as text where they are not as in CSV."""
        while (plain := self.peek()) is not None:
            cells = None
            if quotes is not False and self.has_quote():
                with suppress(csv.Error):
                    cells = self.quoted()
            yield cells or plain
            self.advance(whole=cells is not None)

    def _take(self) -> str | None:
        line = self._returned.popleft() if self._returned else next(self._lines, None)
        if line is not None:
            self.taken.append(line)
        return line

    def _split(self, line: str) -> list[str]:
        return [cell.strip() for cell in line.split(self._delimiter)]


def missing_id(id_names: tuple[str, ...]) -> str:
    """The complaint about a record or a header that has none of these keys."""
    names = " or ".join(map(repr, id_names))
    return f"no {names}; name the field with --id-field, or number the records with --row-ids"


def _are_rows(lines: list[list[str]], layout: _Layout) -> bool:
    """Whether the lines of one quoted row could each be a row: as wide, with numbers alike."""
    first, *rest = lines
    numbers = [column for column, cell in enumerate(first) if _is_number(cell)][:1]
    alike = [
        layout.fits(cells) and all(_is_number("".join(cells[n : n + 1])) for n in numbers)
        for cells in rest
    ]
    return layout.fits(first) and 0 < len(alike) <= 2 * sum(alike)


def _is_number(cell: str) -> bool:
    """A number, or a code such as A-17."""
    return cell.isascii() and cell[-1:].isdigit() and " " not in cell


def _filled_width(cells: list[str]) -> int:
    return max((column for column, cell in enumerate(cells, 1) if cell), default=0)
