"""A folder, file or pipe to index, and the documents in it."""

from __future__ import annotations

import hashlib
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, TypeAlias, TypedDict

from pathspec import GitIgnoreSpec

from hancut._errors import DocumentError, LimitError
from hancut._files import StrPath, as_text, open_text, utf8_pieces

from .json_lines import json_records
from .pages import is_draft, parse_html, parse_markdown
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

READER_VERSION = 2
"""Part of each page's checksum. Raising it has all pages read again, after a change here."""

_DELIMITER_NAMES = {"none": ONE_COLUMN, "tab": "\t", "\\t": "\t"}


class ReadOptions(TypedDict, total=False):
    """How to read files. Each is also an option of `hancut index`."""

    encoding: str
    exclude: str | Sequence[str] | None
    drafts: bool
    format: str | None
    id_field: str | None
    row_ids: bool
    delimiter: str | None
    header_line: int | None
    quotes: bool | None


@dataclass(frozen=True)
class Pages:
    """A folder or a single page at `path`, and the folder whose label begins the ids."""

    path: Path
    folder: Path
    files: list[Path]
    options: ReadOptions

    def text(self, file: Path) -> str:
        """The text of one of the files."""
        with open_text(file, self.options.get("encoding", "utf-8"), DocumentError, "") as opened:
            return opened.read()

    def checksum(self, text: str) -> str:
        """What tells whether a page needs reading again."""
        digest = hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
        return f"{READER_VERSION}{'+drafts' if self.options.get('drafts') else ''}:{digest[:24]}"

    def document(self, key: str, file: Path, text: str) -> dict[str, Any] | None:
        """The document of a file that holds `text`, unless it is a draft to leave out."""
        try:
            page = PAGE_PARSERS[file.suffix.lower()](text, str(file))
        except LimitError as error:
            raise LimitError(f"{file}: {error}") from None
        if is_draft(page) and not self.options.get("drafts"):
            return None
        title = page["title"] or file.stem
        names = {"title": title} | ({} if title == file.stem else {"filename": file.stem})
        folders = [str(folder) for folder in PurePosixPath(key).parents][-2::-1]
        about = {"folder": folders, "path": str(file), "checksum": self.checksum(text)}
        return {"id": key} | page | names | about

    def id(self, label: str, file: Path) -> str:
        """A file's id, if the folder is called `label`."""
        return f"{label}/{file.relative_to(self.folder).as_posix()}"


@dataclass(frozen=True)
class Rows:
    """A file with a document on each row. A pipe has no `path`."""

    given: str
    path: Path | None
    format: str
    options: ReadOptions

    @property
    def name(self) -> str:
        """What messages call it."""
        return "stdin" if self.given == "-" else self.given

    @property
    def record(self) -> str:
        """What its documents record as their source."""
        return str(self.path or "-")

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
        with nullcontext(sys.stdin.buffer) if self.given == "-" else open(self.given, "rb") as raw:
            file = as_text(utf8_pieces(raw, self.name, encoding, DocumentError), newline="")
            if self.format == "jsonl":
                yield from json_records(file, self.name)
            else:
                for line, record in self._table().records(file):
                    yield f"{self.name}, line {line}", record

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


def open_source(given: StrPath, options: ReadOptions) -> Pages | Rows:
    """The source at a path, or standard input for `-`."""
    if unknown := options.keys() - ReadOptions.__annotations__.keys():
        raise TypeError(f"unknown option {min(unknown)!r}")
    name, path, form = os.fspath(given), Path(given), options.get("format")
    if form and form not in ROW_FORMATS.values():
        raise DocumentError(f"unknown format {form!r}; use jsonl, csv or tsv")
    if name != "-" and path.is_dir():
        folder = _absolute(path)
        return Pages(folder, folder, list(_page_files(folder, _excluded(path, options))), options)
    if name == "-" or (path.exists() and not path.is_file()):
        return Rows(name, None, form or "jsonl", options)
    path.stat()
    file_path = _absolute(path)
    if form := form or ROW_FORMATS.get(path.suffix.lower()):
        return Rows(name, file_path, form, options)
    if is_page(name):
        files = [] if _excluded(path.parent, options).match_file(path.name) else [file_path]
        return Pages(file_path, file_path.parent, files, options)
    endings = ", ".join([*PAGE_PARSERS, *ROW_FORMATS])
    raise DocumentError(f"{name}: use a file that ends in {endings}, or --format")


def is_page(name: str) -> bool:
    """Whether a file of this name is one document."""
    return os.path.splitext(name)[1].lower() in PAGE_PARSERS


def _absolute(path: Path) -> Path:
    """An absolute path that follows only the links before a `..`, which depends on them."""
    end = max((at for at, part in enumerate(path.parts, 1) if part == ".."), default=0)
    return Path(*path.parts[:end]).resolve().joinpath(*path.parts[end:])


def _excluded(folder: Path, options: ReadOptions) -> GitIgnoreSpec:
    """What to leave out of a folder. A pattern may start with the folder, as a shell writes it."""
    given = options.get("exclude") or ()
    patterns = [] if options.get("drafts") else ["_drafts/"]
    for pattern in [given] if isinstance(given, str) else given:
        patterns.append(pattern := pattern.replace(os.sep, "/"))
        starts = ".", folder.as_posix(), f"./{folder.as_posix()}", _absolute(folder).as_posix()
        patterns += [pattern[len(start) :] for start in starts if pattern.startswith(f"{start}/")]
    try:
        return GitIgnoreSpec.from_lines(patterns)
    except (ValueError, re.error) as error:
        raise DocumentError(f"--exclude takes the patterns of .gitignore: {error}") from None


def _page_files(folder: Path, excluded: GitIgnoreSpec) -> Iterator[Path]:
    """The pages under a folder, in a fixed order. A part that cannot be listed is an error."""

    def refuse(error: OSError) -> None:
        raise error

    def is_wanted(parent: str, name: str) -> bool:
        within = f"{Path(parent).relative_to(folder).as_posix()}/{name}"
        return name[0] != "." and name != "node_modules/" and not excluded.match_file(within)

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if is_wanted(parent, f"{name}/"))
        files = (Path(parent, n) for n in sorted(names) if is_page(n) and is_wanted(parent, n))
        yield from filter(Path.is_file, files)
