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
from contextlib import ExitStack
from pathlib import Path
from types import MappingProxyType
from typing import Any, Unpack

from hancut._files import StrPath
from hancut.search._documents import SOURCE_FILE
from hancut.search._index import SearchIndex

from .changes import Changes, Report
from .compare import compare
from .kinds import PAGE_KINDS
from .pages import parse_html, parse_markdown
from .source import Pages, ReadOptions, open_source, page_document
from .stored import Stored

__all__ = ["FIELDS", "Report", "parse_html", "parse_markdown", "read", "update"]

FIELDS: Mapping[str, str] = MappingProxyType({**PAGE_KINDS, SOURCE_FILE: "keyword"})
"""The fields for an index of pages, with the one in which `update` notes the file of a row."""


def read(path: StrPath, **options: Unpack[ReadOptions]) -> Iterator[dict[str, Any]]:
    """The documents of a folder or a file, ready for `add`.

    The options are those of `hancut index`: `encoding`, `format`, `id_field`, `row_ids`,
    `delimiter`, `header_line` and `quotes`.
    """
    with ExitStack() as stack:
        source = open_source(path, options, stack)
        if isinstance(source, Pages):
            for file in source.files:
                yield page_document(source.id(source.folder.name, file), file, source.text(file))
        else:
            yield from (row for _, row in source.documents(Path(source.name).name))


def update(
    index: SearchIndex,
    paths: StrPath | Iterable[StrPath],
    *,
    prune: bool = False,
    **options: Unpack[ReadOptions],
) -> Report:
    """Bring an index up to date with folders and files, as `hancut index` does, and commit.

    Unchanged documents are skipped, and those that have left their source are removed. Nothing
    is written until all the input has been checked. The options are those of `read`.
    """
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    with ExitStack() as stack:
        sources = [open_source(path, options, stack) for path in listed]
        spool = stack.enter_context(tempfile.TemporaryFile())
        changes = Changes(index.fields, spool, show=lambda _: None)
        compare(sources, Stored(index), changes, prune)
        with index:
            changes.apply(index)
    return changes.report
