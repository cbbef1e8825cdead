"""Compares sources with what an index holds.

Every document records its source. A folder, or a file of numbered rows, replaces what it gave
before. Rows with ids of their own, and all that is piped, only add and replace. Ids begin with a
label: the shortest end of the source's path that stands for no other folder or file.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count
from pathlib import Path

from hancut._errors import DocumentError
from hancut.search._documents import SOURCE_FILE
from hancut.search._fields import keyword

from .changes import Changes
from .source import Pages, Rows
from .stored import Stored, StoredPage, label_of

_NO_FILE = "with no file"


def compare(sources: Sequence[Pages | Rows], stored: Stored, changes: Changes) -> None:
    """Read the sources into `changes`."""
    distinct = {(type(s), s.path or id(s)): s for s in sources}.values()
    _compare_pages([s for s in distinct if isinstance(s, Pages)], stored.pages, changes)
    # Numbered rows of a missing file are in doubt only if a file of its name may have replaced it.
    for label, files in stored.labels.items():
        if label.rpartition("/")[2] in stored.names:
            for file in [f for f in files if f and os.path.isabs(f) and _is_missing(f)]:
                files -= {file} if changes.is_pruning else set()
                for key in stored.rows[file]:
                    changes.prune(key, _NO_FILE)
    for source in distinct:
        if isinstance(source, Rows):
            _compare_rows(source, stored, changes)


def _compare_pages(sources: list[Pages], stored: list[StoredPage], changes: Changes) -> None:
    folders = {source.path: source for source in sources if source.path == source.folder}
    listed: dict[Path, Pages] = {}
    for source in sorted(sources, key=lambda source: source.path not in folders):
        for file in source.files:
            if listed.setdefault(file, source).folder != source.folder:
                raise DocumentError(f"{file} is in two of the sources: give only the outer folder")
    labels = _Labels()
    for page in stored:
        is_gone = page.file not in listed and _is_missing(page.file)
        # A page that was given on its own may lie where the folder's listing does not reach.
        above = [folders[folder] for folder in page.file.parents if folder in folders]
        owners = [s for s in above if is_gone or s.path.is_relative_to(page.source or s.path)]
        if page.file in listed or any(source.files for source in owners):
            changes.remove(page.id)
        elif owners or is_gone:
            changes.prune(page.id, f"of the empty {owners[0].path}" if owners else _NO_FILE)
        if not (is_gone and changes.is_pruning):
            labels.add(page.id, page.file)
    before = {(page.id, page.file): page for page in stored}
    for file, source in listed.items():
        key, text = source.id(labels.choose(source.folder), file), source.text(file)
        labels.add(key, file)
        old, owner = before.get((key, file)), source.path
        if old and old.source and owner.is_relative_to(old.source):
            owner = old.source  # A part of a folder stays that folder's.
        if old and (old.source, old.checksum) == (owner, source.checksum(text)):
            changes.skip(str(file), key)
        elif document := source.document(key, file, text):
            changes.destination.see(str(file), document, None)
            changes.add(str(file), document | {SOURCE_FILE: str(owner)}, {})


class _Labels:
    """What the ids of pages call each folder."""

    def __init__(self) -> None:
        self._folders: defaultdict[str, set[Path]] = defaultdict(set)
        self._labels: defaultdict[Path, set[str]] = defaultdict(set)

    def add(self, key: str, file: Path) -> None:
        for label, folder in _starts(key.rpartition("/")[0], file.parent):
            self._folders[label].add(folder)
            self._labels[folder].add(label)

    def choose(self, folder: Path) -> str:
        """The label that a folder has, so that a part of a site keeps its ids, or a free one."""
        if own := [label for label in self._labels[folder] if len(self._folders[label]) == 1]:
            return max(own, key=lambda label: (len(label), label))
        return next(filter(lambda end: self._is_free(end, folder), _ends(folder)), "")

    def _is_free(self, label: str, folder: Path) -> bool:
        return all(self._folders[start] <= {above} for start, above in _starts(label, folder))


def _compare_rows(source: Rows, stored: Stored, changes: Changes) -> None:
    label = "" if source.id_names else _label_rows(source, stored)
    before = stored.rows[source.record] if source.path else {}
    is_empty = True
    for place, row in source.documents(label):
        changes.destination.see(place, row, source.id_names)
        changes.add(place, row | {SOURCE_FILE: source.record}, before)
        is_empty = False
    for key in before:
        if source.id_names or is_empty:
            changes.prune(key, f"no longer in {source.name}")
        else:
            changes.remove(key)


def _label_rows(source: Rows, stored: Stored) -> str:
    """The label of numbered rows. Each pipe gets a new one."""
    name, labels = keyword(Path(source.name).name), stored.labels
    choices = chain([name], (f"{name}-{number}" for number in count(2)))
    free: Iterator[str] = (label for label in choices if label not in labels)
    if source.path:
        if not stored.rows[source.record] and None in labels[name]:  # 0.1.0 went by the name alone.
            stored.rows[source.record] = {k: 0 for k in stored.rows[None] if label_of(k) == name}
            labels[name].remove(None)
        ends = (end for end in _ends(source.path) if labels[keyword(end)] <= {source.record})
        free = chain(ends, free)
    label = next(free)
    labels[keyword(label)] = {source.record}
    return label


def _ends(path: Path) -> Iterator[str]:
    """The ends of a path, from its name to the whole."""
    for start in range(len(path.parts) - 1, 0, -1):
        yield "/".join(path.parts[start:])
    yield path.as_posix().rstrip("/")


def _starts(label: str, folder: Path) -> Iterator[tuple[str, Path]]:
    """A label and its folder, and each start of the label with the folder that it stands for."""
    while label:
        yield label, folder
        label, folder = label.rpartition("/")[0], folder.parent


def _is_missing(file: str | Path) -> bool:
    """Whether a file is surely not there. One in a folder that cannot be read may be."""
    try:
        os.stat(file)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
