"""Reads folders of Markdown, HTML and text, and files of JSON Lines, CSV and TSV, as documents.

>>> from hancut.search import TantivyIndex
>>> index = TantivyIndex.create(None, FIELDS)
>>> update(index, "fixtures/documents")
Report(read=4, unchanged=0, removed=0)
>>> index.search("咖啡豆")[0].doc["title"]
'手冲咖啡笔记'
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, Unpack

from hancut._files import StrPath
from hancut.search._documents import SOURCE_FILE
from hancut.search._index import SearchIndex

from .changes import Changes, Destination, Report
from .compare import compare
from .pages import parse_html, parse_markdown
from .source import Pages, ReadOptions, open_source
from .stored import Stored

__all__ = ["FIELDS", "Report", "parse_html", "parse_markdown", "read", "update"]

FIELDS: Mapping[str, str] = MappingProxyType(
    dict.fromkeys(["title", "body", "filename"], "text")
    | {"folder": "keyword", "tags": "keyword", "date": "date", SOURCE_FILE: "keyword"}
)
"""The fields for an index of pages, with the one in which `update` records each source."""


def read(path: StrPath, **options: Unpack[ReadOptions]) -> Iterator[dict[str, Any]]:
    """The documents of a folder or a file, ready for `add`.

    The options are those of `hancut index`: `encoding`, `exclude`, `drafts`, `format`, `id_field`,
    `row_ids`, `delimiter`, `header_line` and `quotes`.
    """
    source = open_source(path, options)
    if isinstance(source, Pages):
        keyed = ((source.id(source.folder.name, file), file) for file in source.files)
        yield from filter(None, (source.document(k, file, source.text(file)) for k, file in keyed))
    else:
        yield from (row for _, row in source.documents(Path(source.name).name))


def update(
    index: SearchIndex | Destination,
    paths: StrPath | Iterable[StrPath],
    *,
    prune: bool = False,
    **options: Unpack[ReadOptions],
) -> Report:
    """Bring an index up to date with folders and files, as `hancut index` does, and commit.

    A folder, or a file of numbered rows, replaces what it gave before. Rows with ids of their own
    only add and replace, and `prune` removes those that have left their file. Nothing is written
    until all the input has been checked. The other options are those of `read`.
    """
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    sources = [open_source(path, options) for path in listed]
    to = Destination(index, index.fields) if isinstance(index, SearchIndex) else index
    with tempfile.TemporaryFile() as spool:
        changes = Changes(to, spool, prune)
        compare(sources, Stored(to.index, sources, prune), changes)
        changes.apply()
    return changes.report
