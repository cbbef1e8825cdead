"""Reads the documents of folders, JSON Lines and CSV files for `hancut index`."""

from __future__ import annotations

import csv
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO, TypeAlias

from hancut._errors import DocumentError

Located: TypeAlias = tuple[str, dict[str, Any]]
"""A document, after the place that it came from."""

FORMATS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
    ".txt": "text",
    ".md": "text",
    ".markdown": "text",
}

_DELIMITERS = ",\t;|"
_ROWS_ABOVE_HEADER = 30
_MAX_CELL = 100_000_000
_FRONT_MATTER = re.compile(r"(?:--- *\n.*?\n--- *\n)?\s*", re.DOTALL)
_HEADING = re.compile(r"#+[ \t\u3000]+(.+)|(.+)\n=+ *$", re.MULTILINE)
_TOTALS = {"total", "totals", "grand total", "合计", "总计", "合計", "總計"}
_JSON_RULE = "JSON Lines has one object on each line"
_decode_json = json.JSONDecoder(strict=False, parse_constant=lambda _: None).decode


@dataclass(frozen=True)
class Source:
    """A folder or file to index. `name` is what messages and numbered ids call it."""

    path: Path
    name: str
    format: str
    encoding: str
    id_field: str | None
    row_ids: bool

    @property
    def id_names(self) -> tuple[str, ...]:
        """The keys or columns that may hold a record's id, in order of preference."""
        return () if self.row_ids else (self.id_field,) if self.id_field else ("id", "_id")

    @property
    def folder(self) -> Path:
        """The folder itself, or the one that holds the file."""
        return (self.path if self.format == "folder" else self.path.parent).resolve()

    @property
    def holds_files(self) -> bool:
        """Whether each document is a file, with a title, a body and a path."""
        return self.format in ("folder", "text")

    def files(self) -> Iterator[tuple[str, Path]]:
        """The id and the absolute path of each file, if it `holds_files`."""
        folder = self.folder
        for path in _text_files(folder) if self.format == "folder" else [folder / self.path.name]:
            yield f"{folder.name}/{path.relative_to(folder).as_posix()}", path

    def documents(self) -> Iterator[Located]:
        """Each document in turn."""
        if self.holds_files:
            for key, path in self.files():
                with self._open(path, str(path)) as file:
                    body = file.read()
                title = _title(path, body)
                yield str(path), {"id": key, "title": title, "body": body, "path": str(path)}
        else:
            with self._open(self.path, self.name) as file:
                records = self._json(file) if self.format == "jsonl" else self._rows(file)
                for number, (within, record) in enumerate(records, 1):
                    place = f"{self.name}, {within}"
                    yield place, self._identify(record, number, place)

    def _identify(self, record: dict[str, Any], number: int, place: str) -> dict[str, Any]:
        name = next((name for name in self.id_names if record.get(name) not in (None, "")), None)
        if name is None and not self.row_ids:
            raise DocumentError(f"{place}: {self._missing_id()}")
        if name != "id" and "id" in record:
            record["original_id"] = record.pop("id")
        key = f"{Path(self.name).name}:{number}" if name is None else record[name]
        record.pop("id", None)
        return {"id": key.strip() if isinstance(key, str) else key} | record

    def _missing_id(self) -> str:
        names = " or ".join(map(repr, self.id_names))
        return f"no {names}; name the field with --id-field, or number the records with --row-ids"

    def _json(self, file: TextIO) -> Iterator[Located]:
        """The objects of JSON Lines, or of a file that is one JSON array."""
        is_first = True
        for number, line in enumerate(file, 1):
            if not (line := line.lstrip("\ufeff").strip()):
                continue
            if is_first and line.startswith("["):
                items = enumerate(self._decode(line + "\n" + file.read(), number), 1)
                records = [(f"item {item}", record) for item, record in items]
            else:
                records = [(f"line {number}", self._decode(line, number))]
            is_first = False
            for within, record in records:
                if not isinstance(record, dict):
                    raise DocumentError(f"{self.name}, {within}: {_JSON_RULE}")
                yield within, record

    def _decode(self, text: str, line: int) -> Any:
        try:
            return _decode_json(text)
        except json.JSONDecodeError as error:
            line, problem = line + error.lineno - 1, f"{error.msg} at column {error.colno}"
        except (ValueError, RecursionError) as error:
            problem = str(error)
        raise DocumentError(f"{self.name}, line {line}: {_JSON_RULE} ({problem})")

    def _rows(self, file: TextIO) -> Iterator[Located]:
        csv.field_size_limit(_MAX_CELL)
        opening = list(islice(file, _ROWS_ABOVE_HEADER))
        if not "".join(opening).strip():
            return
        above, delimiter = self._find_header(opening)
        reader = csv.reader(
            chain(opening[above:], file), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        line, totals = above + 1, None
        try:
            header = self._column_names(next(reader))
            if repeated := next((name for name in header if name and header.count(name) > 1), None):
                raise csv.Error(f"two columns are called {repeated!r}")
            width = max(column for column, name in enumerate(header, 1) if name)
            while True:
                line = above + reader.line_num + 1
                if (row := next(reader, None)) is None:
                    break
                cells = [cell.strip() for cell in row]
                if not any(cells) or self._column_names(row) == header:
                    continue
                if len(cells) < width or any(cells[len(header) :]):
                    raise csv.Error(
                        f"the header has {width} columns and this row has {len(cells)}; "
                        f"a cell that holds {delimiter!r} or a line break needs quotes"
                    )
                totals = line if cells[0].lower() in _TOTALS and not all(cells[:width]) else None
                named = enumerate(zip(header, cells, strict=False), 1)
                record = {name or f"column {n}": cell for n, (name, cell) in named if name or cell}
                yield f"line {line}", record
        except csv.Error as error:
            raise DocumentError(f"{self.name}, line {line}: {error}") from None
        if totals:
            raise DocumentError(f"{self.name}, line {totals}: remove this last row of totals")

    def _find_header(self, lines: list[str]) -> tuple[int, str]:
        """How many lines stand above the header, and its delimiter."""
        found = []
        for number, line in enumerate(lines):
            splits = {
                mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True), [])
                for mark in _DELIMITERS
            }
            delimiter = max(splits, key=lambda mark: len(splits[mark]))
            names = [name for name in self._column_names(splits[delimiter]) if name]
            if any(name in names for name in self.id_names) or (self.row_ids and len(names) > 1):
                return number, delimiter
            if names:
                found.append(number)
        if not self.row_ids or not found:
            raise DocumentError(f"{self.name}: the header has {self._missing_id()}")
        return found[0], ","

    def _column_names(self, row: list[str]) -> list[str]:
        """A header's names, with that of the id column spelt as it was asked for."""
        ids = {name.lower(): name for name in self.id_names}
        names = (cell.lstrip("\ufeff").strip() for cell in row)
        return [ids.get(name.lower(), name) for name in names]

    @contextmanager
    def _open(self, path: Path, name: str) -> Iterator[TextIO]:
        encoding = "utf-8-sig" if self.encoding.lower() in ("utf-8", "utf8") else self.encoding
        try:
            with path.open(encoding=encoding, newline="") as file:
                yield file
        except UnicodeError:
            raise DocumentError(
                f"{name} is not {self.encoding} text: convert it, or if all the input is like it, "
                "give its --encoding, such as gb18030, big5 or utf-16"
            ) from None


def is_text_name(name: str) -> bool:
    """Whether a file of this name is one document."""
    return FORMATS.get(os.path.splitext(name)[1].lower()) == "text"


def _title(path: Path, body: str) -> str:
    """The heading that opens a Markdown file, or else the file's name."""
    if path.suffix.lower() == ".txt":
        return path.stem
    heading = _HEADING.match(_FRONT_MATTER.sub("", re.sub(r"\r\n?", "\n", body), 1))
    return (heading[1] or heading[2]).strip() if heading else path.stem


def _text_files(folder: Path) -> Iterator[Path]:
    """The .txt and .md files under a folder, hidden ones aside, in a fixed order."""

    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            path = Path(parent, name)
            if is_text_name(name) and not name.startswith(".") and path.is_file():
                yield path
