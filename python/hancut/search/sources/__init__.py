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
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from types import MappingProxyType
from typing import Any, Protocol, Unpack

from hancut._files import StrPath
from hancut.search._documents import SOURCE_FILE
from hancut.search._fields import Field
from hancut.search._index import SearchIndex

from .changes import Changes, Report
from .compare import compare
from .kinds import PAGE_KINDS
from .pages import parse_html, parse_markdown
from .source import Pages, ReadOptions, open_source
from .stored import Stored

__all__ = ["FIELDS", "Report", "parse_html", "parse_markdown", "read", "update"]

FIELDS: Mapping[str, str] = MappingProxyType({**PAGE_KINDS, SOURCE_FILE: "keyword"})
"""The fields for an index of pages, with the one in which `update` records each source."""


class _Destination(Protocol):
    """An index that the command creates or reindexes only when all the input has been checked."""

    index: SearchIndex | None
    fields: Mapping[str, Field]

    def show(self, progress: str) -> None: ...

    def writing(self, changes: Changes) -> AbstractContextManager[SearchIndex]: ...


def read(path: StrPath, **options: Unpack[ReadOptions]) -> Iterator[dict[str, Any]]:
    """The documents of a folder or a file, ready for `add`.

    The options are those of `hancut index`: `encoding`, `exclude`, `drafts`, `format`, `id_field`,
    `row_ids`, `delimiter`, `header_line` and `quotes`.
    """
    with ExitStack() as stack:
        source = open_source(path, options, stack)
        if isinstance(source, Pages):
            for file in source.files:
                key = source.id(source.folder.name, file)
                if document := source.document(key, file, source.text(file)):
                    yield document
        else:
            yield from (row for _, row in source.documents(Path(source.name).name))


def update(
    index: SearchIndex | _Destination,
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
    with ExitStack() as stack:
        sources = [open_source(path, options, stack) for path in listed]
        spool = stack.enter_context(tempfile.TemporaryFile())
        if isinstance(index, SearchIndex):
            changes = Changes(index.fields, spool, lambda _: None, prune)
            compare(sources, Stored(index, sources, prune), changes)
            changes.apply(stack.enter_context(index))
        else:
            changes = Changes(index.fields, spool, index.show, prune)
            compare(sources, Stored(index.index, sources, prune), changes)
            changes.apply(stack.enter_context(index.writing(changes)))
    return changes.report
