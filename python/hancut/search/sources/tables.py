"""Reads CSV and TSV. Where a file can be read in two ways, an option settles it."""

from __future__ import annotations

import csv
import re
import warnings
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from hancut._errors import DocumentError
from hancut._native import MAX_TEXT_LENGTH

DELIMITERS = ",\t;|"
ONE_COLUMN = "\uffff"
"""The delimiter of a file that has none: a code point that no text holds."""

_SAMPLE_LINES = 200
_EXCEL_DELIMITER = re.compile(r'"?sep=(.)"?\s*')
_BLANK = re.compile(rf'[\s"{DELIMITERS}]*')
_NUMBER = re.compile(r"[!-~]*[0-9]")  # Or a code such as A-17
_TOTALS = {"total", "totals", "grand total", "合计", "总计", "合計", "總計"}


class _Row(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]
    lines: list[str]
    fault: str = ""
    """Why its quotes are not those of CSV, so that `cells` has them as text."""

    @property
    def width(self) -> int:
        """Without the empty cells with which a spreadsheet pads it."""
        return max((column for column, cell in enumerate(self.cells, 1) if cell), default=0)

    @property
    def named(self) -> int:
        """How many columns it would name as a header. The first may be an index without a name."""
        return 1 + sum(map(bool, self.cells[1:]))

    @property
    def has_number(self) -> bool:
        return any(map(_NUMBER.fullmatch, self.cells))

    def fits(self, cells: list[str]) -> bool:
        return len(cells) >= self.width and not any(cells[len(self.cells) :])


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
        if (header := self._header(sample)) is None:
            return
        names = self._names(header)
        if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
            raise self._error(header, f"two columns are called {repeated[0]!r}")
        start, notes = header.line - 1 + len(header.lines), dict[str, int]()
        rows = self._split(chain(sample[start:], lines), start + 1, header.delimiter, header)
        for row in self._checked(rows, header, notes):
            cells = enumerate(zip(names, chain(row.cells, [""] * len(names)), strict=False), 1)
            yield row.line, {name or f"column {n}": c for n, (name, c) in cells if name or c}
        for note, line in notes.items():
            warnings.warn(f"{self.name}, line {line}: {note}", stacklevel=1)

    def _header(self, sample: list[str]) -> _Row | None:
        """The row that names the columns. An empty file has none."""
        delimiters = self.delimiter or DELIMITERS
        if sample and (declared := _EXCEL_DELIMITER.fullmatch(sample[0])):
            delimiters, sample[0] = self.delimiter or declared[1], ""
        start = next((at for at, line in enumerate(sample) if not _BLANK.fullmatch(line)), None)
        if self.header_line:
            start = self.header_line - 1
            if _BLANK.fullmatch("".join(sample[start : start + 1])):
                raise DocumentError(f"{self.name}: --header-line {start + 1} names an empty line")
        if start is None:
            return None
        text = "".join(sample)
        marks = [*(mark for mark in delimiters if mark in text), ONE_COLUMN]
        tables = {mark: list(self._split(sample[start:], start + 1, mark)) for mark in marks}
        # Each row that could be a header, with the rows below it
        options = [
            (row, rows[at + 1 :])
            for mark, rows in tables.items()
            for at, row in enumerate(rows[:1] if self.header_line else rows)
            if len(row.cells) > 1 or mark == ONE_COLUMN
            if not self.id_names or not set(self.id_names).isdisjoint(self._names(row))
        ]
        if not options:
            raise DocumentError(f"{self.name}: the header has {missing_id(self.id_names)}")
        options.sort(key=lambda option: option[0].line)
        first = self._delimited([o for o in options if o[0].line == options[0][0].line])
        rows = {row.line: row for row in tables[first.delimiter]}
        if not self.id_names:
            rivals = (row for row, below in options if _starts_table(row, below, first, rows))
        elif first.has_number:  # A note such as ID,8837
            rivals = (row for row, _ in options if row.line > first.line)
        else:
            top = tables[first.delimiter][0]
            rivals = (r for r in [top] if first.line - 1 in rows and r.width == first.width > 1)
        if rival := next(rivals, None):
            raise self._two_headers(*sorted([first, rival]))
        return first

    def _delimited(self, options: list[tuple[_Row, list[_Row]]]) -> _Row:
        """One line's cells. If several delimiters split it, the next row must agree with one."""
        split = [(row, below) for row, below in options if row.delimiter != ONE_COLUMN] or options
        if self.is_tsv:
            split = [(row, below) for row, below in split if row.delimiter == "\t"] or split
        fitting = [row for row, below in split if below and row.fits(below[0].cells)]
        if len(split) > 1 and len(fitting) != 1:
            marks = " or ".join(repr(row.delimiter) for row, _ in split)
            problem = f"the header could be split at {marks}: give --delimiter, or --header-line"
            raise self._error(split[0][0], problem)
        return fitting[0] if fitting else split[0][0]

    def _checked(self, rows: Iterable[_Row], header: _Row, notes: dict[str, int]) -> Iterator[_Row]:
        """The rows that hold data. No quote swallows rows, and no table passes for one column."""
        is_single, lower_header = header.delimiter == ONE_COLUMN, [*map(str.lower, header.cells)]
        marks = (self.delimiter or DELIMITERS) if is_single and not self.header_line else ""
        unquoted: dict[str, _Row] = {}
        for row in rows:
            if header.width > 1 and [*map(str.lower, row.cells)] == lower_header:
                continue
            if row.fault and (self.quotes or header.delimiter not in ("\t", ONE_COLUMN)):
                raise self._error(row, f"{row.fault}; if the quotes are text, give --no-quotes")
            if self.quotes is None and len(row.lines) > 1 and (ends := _swallowed(row, header)):
                problem = "a quote joins lines that each look like a row"
                numbers = [n for n, cell in enumerate(ends[0]) if _NUMBER.fullmatch(cell)][:1]
                if all(_NUMBER.fullmatch("".join(ends[1][n : n + 1])) for n in numbers):
                    options = "--quotes reads one cell, and --no-quotes reads every quote as text"
                    raise self._error(row, f"{problem}: {options}")
                notes.setdefault(f"{problem}; they are one cell, unless with --no-quotes", row.line)
            for mark in marks:
                is_unquoted = mark in row.cells[0] and row.cells[0] == row.lines[0].strip()
                if is_unquoted and unquoted.setdefault(mark, row) is not row:
                    raise self._two_headers(header, unquoted[mark])
            if any(row.cells[len(header.cells) :]):
                raise self._error(
                    row,
                    f"the header has {header.width} columns and this row has {len(row.cells)}; a "
                    f"cell that holds {header.delimiter!r} needs quotes (or give --header-line, or "
                    "--delimiter, which is none for a file of one column)",
                )
            if header.width > 1 and row.cells[0].lower() in _TOTALS:
                notes.setdefault("a row of totals is read like any other", row.line)
            elif len(row.cells) < header.width:
                notes.setdefault("rows with too few cells, as here, get empty ones", row.line)
            yield row

    def _split(
        self, lines: Iterable[str], number: int, delimiter: str, header: _Row | None = None
    ) -> Iterator[_Row]:
        """The rows that are not blank. Quotes are text where they are not as in CSV."""
        lines, returned, taken = iter(lines), deque[str](), list[str]()

        def take() -> str | None:
            line = returned.popleft() if returned else next(lines, None)
            taken.extend([] if line is None else [line])
            return line

        for line in iter(take, None):
            row = plain = _Row(number, delimiter, _cells(line, delimiter), [line])
            if '"' in line and self.quotes is not False:
                more = chain([line], iter(take, None))
                reader = csv.reader(more, delimiter=delimiter, skipinitialspace=True, strict=True)
                try:
                    row = _Row(number, delimiter, [c.strip() for c in next(reader)], [*taken])
                except csv.Error as error:
                    row = plain._replace(fault=str(error))
                # TSV has no quotes of its own, so they count only where they leave its rows whole.
                is_whole = header and delimiter == "\t" and header.fits(plain.cells)
                if header and is_whole and self.quotes is None:
                    row = row if header.fits(row.cells) and not _swallowed(row, header) else plain
            returned.extendleft(reversed(taken[len(row.lines) :]))
            taken.clear()
            number += len(row.lines)
            if any(row.cells):
                yield row

    def _names(self, row: _Row) -> list[str]:
        """A header's names, with that of the id column spelt as it was asked for."""
        ids = {name.lower(): name for name in self.id_names}
        return [ids.get(name.lower(), name) for name in row.cells]

    def _two_headers(self, first: _Row, second: _Row) -> DocumentError:
        return DocumentError(
            f"{self.name}: the header could be line {first.line}, or line {second.line} under a "
            f"title; give --header-line {first.line} or --header-line {second.line}"
        )

    def _error(self, row: _Row, problem: str) -> DocumentError:
        return DocumentError(f"{self.name}, line {row.line}: {problem}")


def missing_id(id_names: tuple[str, ...]) -> str:
    """The complaint about a record or a header that has none of these keys."""
    names = " or ".join(map(repr, id_names))
    return f"no {names}; name the field with --id-field, or number the records with --row-ids"


def _starts_table(header: _Row, below: list[_Row], first: _Row, rows: dict[int, _Row]) -> bool:
    """Whether a row looks like the header of a table other than the one that `first` heads."""
    if header.line == first.line or header.width < 2 or not below:
        return False
    if header.delimiter != first.delimiter:
        differs = first.width < 2 or not first.fits(rows.get(header.line, first).cells)
    elif header.has_number:  # Years may name columns.
        differs = header.named > first.named + (first.named > 1)
    elif header.line - 1 not in rows and header.line + 1 in rows and below[0].has_number:
        differs = True
    elif len(header.cells) < first.width:
        differs = 2 * sum(first.fits(row.cells) for row in below) < len(below)
    else:
        differs = header.named > first.named
    return differs and 2 * sum(header.fits(row.cells) for row in below) >= len(below)


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in line.split(delimiter)]


def _swallowed(row: _Row, header: _Row) -> list[list[str]]:
    """The first line that a quote joins and another, if each would be a row on its own."""
    lines = [_cells(line, row.delimiter) for line in row.lines if line.strip()]
    fitting = list(filter(header.fits, lines))[:2] if header.fits(lines[0]) else []
    return fitting if len(fitting) == 2 else []
