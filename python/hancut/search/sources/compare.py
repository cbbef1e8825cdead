"""Compares sources with what an index holds.

A source replaces the documents that it gave before, and no others. Ids begin with a label: the
shortest end of the source's path that does not stand for another folder or file, unless the
folder's pages have a label already.
"""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, count
from pathlib import Path

from hancut._errors import DocumentError
from hancut.search._documents import SOURCE_FILE

from .changes import Changes
from .source import Pages, Rows, page_checksum, page_document
from .stored import Stored, StoredPage, StoredRow, content, gist, is_missing, text_digest

_EARLIER_BATCH = "{} (an earlier batch)"


def compare(sources: Sequence[Pages | Rows], stored: Stored, changes: Changes, prune: bool) -> None:
    """Read the sources into `changes`. With `prune`, what is in doubt is removed too."""
    pages = [source for source in sources if isinstance(source, Pages)]
    if pages or prune:
        _compare_pages(_by_folder(pages), stored.pages(), changes, prune)
    rows = {s.file or s.readable: s for s in sources if isinstance(s, Rows)}.values()
    labels: set[str] = set()
    batches = [_compare_rows(source, stored, changes, labels, prune) for source in rows]
    for source, batch in zip(rows, batches, strict=True):
        for document in stored.documents(batch):
            changes.rewrite(document | {SOURCE_FILE: _EARLIER_BATCH.format(source.file)})


def _compare_pages(
    sources: list[Pages], held: list[StoredPage], changes: Changes, prune: bool
) -> None:
    given = {file for source in sources for file in source.files}
    folders = {source.folder for source in sources if source.is_whole_folder}
    lost = set()
    named: defaultdict[str, list[StoredPage]] = defaultdict(list)
    for page in held:
        is_gone = page.file not in given and is_missing(page.file)
        is_outdated = is_gone and (prune or not folders.isdisjoint(page.file.parents))
        if is_outdated or page.file in given:
            changes.remove(page.id)
        if not is_outdated:
            named[page.id.partition("/")[0]].append(page)
            lost |= {page.id} if is_gone else set()
    known = _held_labels(held)
    checksums = {(page.id, page.file): page.checksum for page in held}
    for source in sources:
        label = next(
            label
            for label in chain(known[source.folder], _labels(source.folder))
            if _is_free(label, source, named[label.partition("/")[0]], lost)
        )
        for file in source.files:
            key, text = source.id(label, file), source.text(file)
            named[label.partition("/")[0]].append(StoredPage(key, file, None, ""))
            lost.discard(key)
            changes.survey.add_page(str(file))
            if checksums.get((key, file)) == page_checksum(text):
                changes.skip(str(file), key)
            else:
                changes.add(str(file), page_document(key, file, text), {})
    if lost:
        _warn(f"--prune would remove {counted(len(lost))} with no file, such as {min(lost)}")


def _held_labels(held: list[StoredPage]) -> defaultdict[Path, list[str]]:
    """What the ids call each folder, the longest first, so that a part of a site keeps its ids."""
    labels: defaultdict[Path, list[str]] = defaultdict(list)
    for key, file in {page.id.rpartition("/")[0]: page.file for page in held}.items():
        for folder in file.parents:
            if not key:
                break
            labels[folder].append(key)
            key = key.rpartition("/")[0]
    for folder, keys in labels.items():
        labels[folder] = sorted(set(keys), key=len, reverse=True)
    return labels


def _by_folder(sources: list[Pages]) -> list[Pages]:
    """One source for each folder, so that no file is read twice."""
    folders: dict[Path, Path] = {}
    merged: dict[Path, Pages] = {}
    for source in sorted(sources, key=lambda source: not source.is_whole_folder):
        files = merged.setdefault(source.folder, replace(source, files=[])).files
        for file in source.files:
            if file not in folders:
                files.append(file)
            if folders.setdefault(file, source.folder) != source.folder:
                raise DocumentError(f"{file} is in two of the sources: give only the outer folder")
    return list(merged.values())


def _is_free(label: str, source: Pages, pages: list[StoredPage], lost: set[str]) -> bool:
    """Whether no other folder has this label, but for one that has moved here unchanged."""

    @cache
    def files() -> dict[str, Path]:
        return {source.id(label, file): file for file in source.files}

    def has_moved(page: StoredPage) -> bool:
        file = files().get(page.id) if page.id in lost else None
        return file is not None and page.text_digest == text_digest(
            page_checksum(source.text(file))
        )

    return all(
        page.file == source.folder / page.id[len(label) + 1 :] or has_moved(page)
        for page in pages
        if page.id.startswith(f"{label}/")
    )


def _compare_rows(
    source: Rows, stored: Stored, changes: Changes, labels: set[str], prune: bool
) -> set[str]:
    """Read a file of rows. If it is a new batch under an old name, return the old one's ids."""
    file = str(source.file) if source.file else None
    label, own = "", list[StoredRow]()
    if not source.id_names:
        label, own = _number_rows(source, stored, changes, labels, prune)
    if file and not own:
        own = stored.rows_of(file)
    contents = {row.id: row.content for row in own if row.file == file}
    ignored = {"id", SOURCE_FILE, *source.id_names}
    ids = set()
    for place, row in source.documents(label):
        changes.survey.add_row(place, row, ignored)
        ids.add(changes.add(place, row | {SOURCE_FILE: file} if file else row, contents))
    earlier = {row.id for row in own}
    if file and prune:
        earlier |= {row.id for row in stored.rows_of(_EARLIER_BATCH.format(file))}
    elif source.id_names and earlier and ids and not _overlap(earlier, ids):
        _warn(
            f"{source.name} has mostly new ids, so it is taken for a new batch; "
            f"--prune would remove the {counted(len(earlier - ids))} that it held before"
        )
        return earlier - ids
    for key in earlier:
        changes.remove(key)
    return set()


def _number_rows(
    source: Rows, stored: Stored, changes: Changes, labels: set[str], prune: bool
) -> tuple[str, list[StoredRow]]:
    """The label of a file's numbered rows, and the rows that it replaces."""

    @cache
    def hashes(of: Callable[[dict[str, object]], int]) -> set[int]:
        return {of(changes.as_indexed(row)) for _, row in source.documents("")}

    def takes_over(rivals: list[StoredRow]) -> bool:
        files = {row.file for row in rivals}
        if not all(file is None or is_missing(file) for file in files):
            return False
        if files == {None}:
            is_same = _overlap({row.gist for row in rivals}, hashes(gist))
        else:
            is_same = hashes(content).issuperset(row.content for row in rivals)
        if not (is_same or prune):
            _warn(
                f"--prune would remove {counted(len(rivals))} that seem to be from another "
                f"{Path(source.name).name}, such as {rivals[0].id}"
            )
        return is_same or prune

    name, file = Path(source.name).name, source.file and str(source.file)
    numbered = cache(stored.numbered_rows)

    def is_free(label: str) -> bool:
        rivals = [row for row in numbered(label) if not file or row.file != file]
        return not rivals or takes_over(rivals)

    ends = list(_labels(source.file)) if source.file else [name]
    choices = chain(ends, (f"{name}-{number}" for number in count(2)))
    label = next(label for label in choices if label not in labels and is_free(label))
    labels.add(label)
    elsewhere = [row for end in ends for row in numbered(end) if file and row.file == file]
    return label, numbered(label) + elsewhere


def _labels(path: Path) -> Iterator[str]:
    """The ends of a path, from its name to the whole."""
    for start in range(len(path.parts) - 1, 0, -1):
        yield "/".join(path.parts[start:])
    yield path.as_posix().rstrip("/")


def _overlap(one: set[int] | set[str], other: set[int] | set[str]) -> bool:
    """Whether at least half of the smaller set is in the larger."""
    return 0 < min(len(one), len(other)) <= 2 * len(one & other)


def counted(documents: int) -> str:
    """A number of documents, in words."""
    return "1 document" if documents == 1 else f"{documents:,} documents"


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=1)
