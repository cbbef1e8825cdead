"""What an index holds from earlier runs, and from which sources."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from hancut.search._documents import SOURCE_FILE
from hancut.search._fields import keyword
from hancut.search._index import Page, SearchIndex
from hancut.search.query.plan import OneOf

from .source import Pages, Rows, is_page

_EARLIER_BATCH = " (an earlier batch)"  # 0.2.0 put this after the source of rows that had left it.
_sorted_json = json.JSONEncoder(sort_keys=True, check_circular=False, default=str).encode


class StoredPage(NamedTuple):
    """The document of a file. The releases before 0.3.0 recorded no `source` for it."""

    id: str
    file: Path
    source: Path | None
    checksum: str | None


class Stored:
    """The committed documents that some sources may replace. `index` may be yet to be created."""

    def __init__(
        self, index: SearchIndex | None, sources: Sequence[Pages | Rows], prune: bool
    ) -> None:
        self.pages: list[StoredPage] = []
        self.rows: defaultdict[str | None, dict[str, int]] = defaultdict(dict)
        """For each source, the id and `content` of its rows. 0.1.0 recorded no source."""
        self.labels: defaultdict[str, set[str | None]] = defaultdict(set)
        """For each label, the sources of the rows that are numbered with it."""
        numbered = (s for s in sources if isinstance(s, Rows) and not s.id_names)
        self.names = {keyword(Path(source.name).name) for source in numbered}
        """The names of the files whose rows this run numbers."""
        # Earlier releases recorded paths with the links to folders followed.
        paths = {source.path for source in sources if source.path}
        followed = {(p.resolve() if p.is_dir() else p.parent.resolve() / p.name): p for p in paths}
        self._as_given = {old: new for old, new in followed.items() if old not in paths}
        if index is not None:
            for batch in _batches(self._ids(index, sources, prune), 500):
                for _, document in index._reader().find(OneOf("id", [*batch]), Page(0, len(batch))):
                    self._note(document)

    def _ids(self, index: SearchIndex, sources: Sequence[Pages | Rows], prune: bool) -> set[str]:
        """The ids worth reading, so that a small file is quick to add to a large index."""
        rows = [source for source in sources if isinstance(source, Rows)]
        files = [*(source.path for source in rows if source.path), *self._as_given]
        if files and SOURCE_FILE not in index.fields:
            return set(index.ids())
        ids: set[str] = set()
        for batch in _batches((f"{f}{end}" for f in files for end in ("", _EARLIER_BATCH)), 20_000):
            ids.update(index.ids(filter={SOURCE_FILE: batch}))
        has_pages = prune or len(rows) < len(sources)
        for key in index.ids() if self.names or has_pages else ():
            if self.names and (label := label_of(key)):
                self.labels.setdefault(label, set())
                ids.update([key] if label.rpartition("/")[2] in self.names else [])
            elif has_pages and is_page(key):
                ids.add(key)
        return ids

    def _note(self, document: dict[str, Any]) -> None:
        key, source = document["id"], document.get(SOURCE_FILE)
        file = Path(str(document.get("path")))
        if is_page(str(key)) and file.root:  # On Windows, a path from Unix is not absolute.
            checksum = document.get("checksum")
            if source and file.is_relative_to(source):
                return self.pages.append(StoredPage(key, file, Path(source), checksum))
            if not source and f"/{file.as_posix()}".endswith(f"/{key}"):
                if old := next((p for p in (file, *file.parents) if p in self._as_given), None):
                    file = self._as_given[old] / file.relative_to(old)
                return self.pages.append(StoredPage(key, file, None, checksum))
        recorded = source
        if source and (source := source.removesuffix(_EARLIER_BATCH)) and self._as_given:
            source = str(self._as_given.get(Path(source), source))
        self.rows[source][keyword(key)] = content(document) if source == recorded else 0
        self.labels[label_of(keyword(key))].add(source)


def label_of(key: str) -> str:
    """What stands before the number in the id of a numbered row. Other ids have none."""
    label, _, number = key.rpartition(":")
    return label if number.isdigit() else ""


def content(row: dict[str, Any]) -> int:
    """A hash of a row's cells, which tells whether it needs writing again."""
    return hash(_sorted_json(row | {"id": None, SOURCE_FILE: None}))


def _batches(items: Iterable[str], size: int) -> Iterator[list[str]]:
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch
