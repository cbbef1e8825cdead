"""What an index holds from earlier runs, and from which files."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from hancut.search._documents import SOURCE_FILE
from hancut.search._fields import keyword
from hancut.search._index import Page, SearchIndex
from hancut.search.query.plan import OneOf

from .source import is_page, page_checksum

_BATCH = 500


class StoredPage(NamedTuple):
    """The document of a file."""

    id: str
    file: Path
    checksum: str | None
    """It is missing from the pages of release 0.1, whose body is the file's whole text."""
    text_digest: str


class StoredRow(NamedTuple):
    """The document of a row."""

    id: str
    file: str | None
    """Unknown for a pipe, and for the rows of release 0.1."""
    content: int
    gist: int


class Stored:
    """Looks up the committed documents of an index, or of one that is yet to be created."""

    def __init__(self, index: SearchIndex | None) -> None:
        self._index = index

    def pages(self) -> list[StoredPage]:
        """Every document whose id is the end of its path."""
        pages = []
        for document in self.documents(key for key in self._ids("") if "/" in key and is_page(key)):
            key, file = document["id"], Path(str(document.get("path")))
            is_tail = f"/{file.as_posix()}".endswith(f"/{key}") and file.is_absolute()
            if is_tail and SOURCE_FILE not in document:
                checksum = document.get("checksum")
                digest = text_digest(str(checksum or page_checksum(str(document.get("body")))))
                pages.append(StoredPage(key, file, checksum, digest))
        return pages

    def numbered_rows(self, label: str) -> list[StoredRow]:
        """The rows `label:1`, `label:2` and so on."""
        ids = (key for key in self._ids(f"{label}:") if key.rpartition(":")[2].isdigit())
        return [_row(document) for document in self.documents(ids)]

    def rows_of(self, file: str) -> list[StoredRow]:
        """The rows of a file, if the index has the field that tells."""
        if self._index is None or SOURCE_FILE not in self._index.fields:
            return []
        ids = self._index.ids(filter={SOURCE_FILE: file})
        return [_row(document) for document in self.documents(ids)]

    def documents(self, ids: Iterable[str]) -> Iterator[dict[str, Any]]:
        """The documents with these ids, with the files that are noted on them."""
        ids = iter(ids)
        while self._index is not None and (batch := list(islice(ids, _BATCH))):
            found = self._index._reader().find(OneOf("id", [*batch]), Page(0, len(batch)))
            yield from (document for _, document in found)

    def _ids(self, prefix: str) -> Iterator[str]:
        return iter(()) if self._index is None else self._index.ids(prefix)


def text_digest(checksum: str) -> str:
    """The part of a page's checksum that depends on its text alone."""
    return checksum.partition(":")[2]


def content(row: dict[str, Any]) -> int:
    """A hash of all that a row says but its id."""
    return hash(json.dumps(_cells(row), sort_keys=True, default=str))


def gist(row: dict[str, Any]) -> int:
    """A hash of a row's longest value, by which it is known even after a column is added."""
    return hash(max(map(str, _cells(row).values()), key=len, default=""))


def is_missing(file: str | Path) -> bool:
    """Whether a file is surely not there. One in a folder that cannot be read may be."""
    try:
        os.lstat(file)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _cells(row: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in row.items() if name not in ("id", SOURCE_FILE)}


def _row(document: dict[str, Any]) -> StoredRow:
    key = keyword(document["id"])
    return StoredRow(key, document.get(SOURCE_FILE), content(document), gist(document))
