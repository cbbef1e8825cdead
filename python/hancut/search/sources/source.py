"""A folder, file or pipe to index, and the documents in it."""

from __future__ import annotations

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, TypeAlias, TypedDict

from hancut._errors import DocumentError, LimitError
from hancut._files import StrPath, open_text

from .json_lines import json_records
from .pages import parse_html, parse_markdown
from .tables import ONE_COLUMN, Table, missing_id

Located: TypeAlias = tuple[str, dict[str, Any]]
"""A document, after the place that it came from."""

PAGE_PARSERS = {
    ".txt": lambda text, name: {"title": "", "body": text},
    **dict.fromkeys([".md", ".markdown", ".mdx"], parse_markdown),
    **dict.fromkeys([".html", ".htm", ".xhtml"], parse_html),
}
ROW_FORMATS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "tsv",
}

READER_VERSION = 1
"""Part of each page's checksum. Raising it has all pages read again, after a change here."""

_DELIMITER_NAMES = {"none": ONE_COLUMN, "tab": "\t", "\\t": "\t"}


class ReadOptions(TypedDict, total=False):
    """How to read files. Each is also an option of `hancut index`."""

    encoding: str
    format: str | None
    id_field: str | None
    row_ids: bool
    delimiter: str | None
    header_line: int | None
    quotes: bool | None


@dataclass(frozen=True)
class Pages:
    """Files that are one document each, and the folder whose name begins their ids."""

    folder: Path
    files: list[Path]
    is_whole_folder: bool
    encoding: str

    def text(self, file: Path) -> str:
        """The text of one of the files."""
        with open_text(file, self.encoding, DocumentError, newline="") as opened:
            return opened.read()

    def id(self, label: str, file: Path) -> str:
        """A file's id, if the folder is called `label`."""
        return f"{label}/{file.relative_to(self.folder).as_posix()}"


@dataclass(frozen=True)
class Rows:
    """A file with a document on each row. A pipe is read from a copy, and has no `file`."""

    name: str
    file: Path | None
    readable: Path
    format: str
    options: ReadOptions

    @property
    def id_names(self) -> tuple[str, ...]:
        """The keys that may hold a row's id, in order of preference. Numbered rows have none."""
        if self.options.get("row_ids"):
            return ()
        return (name,) if (name := self.options.get("id_field")) else ("id", "_id")

    def documents(self, label: str) -> Iterator[Located]:
        """Each row. Numbered ones get the ids `label:1`, `label:2` and so on."""
        id_names = self.id_names
        for number, (place, record) in enumerate(self._records(), 1):
            name = next((name for name in id_names if record.get(name) not in (None, "")), None)
            if name is None and id_names:
                raise DocumentError(f"{place}: {missing_id(id_names)}")
            key = f"{label}:{number}" if name is None else record[name]
            if name != "id" and "id" in record:
                record["original_id"] = record["id"]
            record.pop("id", None)
            yield place, {"id": key.strip() if isinstance(key, str) else key} | record

    def _records(self) -> Iterator[Located]:
        encoding = self.options.get("encoding", "utf-8")
        try:
            with open_text(self.readable, encoding, DocumentError, newline="") as file:
                if self.format == "jsonl":
                    yield from json_records(file, self.name)
                else:
                    for line, record in self._table().records(file):
                        yield f"{self.name}, line {line}", record
        except DocumentError as error:
            raise DocumentError(str(error).replace(str(self.readable), self.name, 1)) from None

    def _table(self) -> Table:
        delimiter, line = self.options.get("delimiter"), self.options.get("header_line")
        if delimiter is not None:
            delimiter = _DELIMITER_NAMES.get(delimiter, delimiter)
            if len(delimiter) != 1 or delimiter in '"\r\n':
                raise DocumentError(f"a delimiter is one character, tab or none, not {delimiter!r}")
        if line is not None and line < 1:
            raise DocumentError(f"lines count from 1, so the header cannot be line {line}")
        quotes = self.options.get("quotes")
        return Table(self.name, self.id_names, self.format == "tsv", delimiter, line, quotes)


def open_source(given: StrPath, options: ReadOptions, stack: ExitStack) -> Pages | Rows:
    """The source at a path, or standard input for `-`. `stack` removes the copy of a pipe."""
    if unknown := options.keys() - ReadOptions.__annotations__.keys():
        raise TypeError(f"unknown option {min(unknown)!r}")
    name, path, form = os.fspath(given), Path(given), options.get("format")
    if form and form not in ROW_FORMATS.values():
        raise DocumentError(f"unknown format {form!r}; use jsonl, csv or tsv")
    encoding = options.get("encoding", "utf-8")
    if name != "-" and path.is_dir():
        folder = path.resolve()
        return Pages(folder, list(_page_files(folder)), True, encoding)
    if name == "-" or (path.exists() and not path.is_file()):
        # Rows may be read twice, which a pipe does not allow.
        stream = sys.stdin.buffer if name == "-" else stack.enter_context(path.open("rb"))
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), "input")
        with copy.open("wb") as file:
            shutil.copyfileobj(stream, file)
        return Rows("stdin" if name == "-" else name, None, copy, form or "jsonl", options)
    path.stat()
    file_path = path.parent.resolve() / path.name
    if form := form or ROW_FORMATS.get(path.suffix.lower()):
        return Rows(name, file_path, path, form, options)
    if is_page(name):
        return Pages(file_path.parent, [file_path], False, encoding)
    endings = ", ".join([*PAGE_PARSERS, *ROW_FORMATS])
    raise DocumentError(f"{name}: use a file that ends in {endings}, or --format")


def is_page(name: str) -> bool:
    """Whether a file of this name is one document."""
    return os.path.splitext(name)[1].lower() in PAGE_PARSERS


def page_checksum(text: str) -> str:
    """What tells whether a page needs reading again."""
    digest = hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
    return f"{READER_VERSION}:{digest[:24]}"


def page_document(key: str, file: Path, text: str) -> dict[str, Any]:
    """The document of a file that holds `text`."""
    try:
        page = PAGE_PARSERS[file.suffix.lower()](text, str(file))
    except LimitError as error:
        raise LimitError(f"{file}: {error}") from None
    folders = [str(folder) for folder in PurePosixPath(key).parents][-2::-1]
    about = {"folder": folders, "path": str(file), "checksum": page_checksum(text)}
    return {"id": key} | page | {"title": page["title"] or file.stem} | about


def _page_files(folder: Path) -> Iterator[Path]:
    """The pages under a folder, in a fixed order. A part that cannot be listed is an error."""

    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        for name in sorted(names):
            path = Path(parent, name)
            if is_page(name) and name[0] != "." and path.is_file():
                yield path
