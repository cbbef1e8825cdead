"""Keeps one document for each file, as folders change between runs of `hancut index`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from hancut._errors import DocumentError
from hancut.search import SearchIndex

from .source import Source, is_text_name


class Leftovers(NamedTuple):
    """The ids of indexed files that this run does not replace."""

    outdated: list[str]
    """Files that have left the given folders, or that the sources give another id."""

    lost: list[str]
    """Files missing from other folders, which may be renamed or only on an unplugged disk."""


def find_leftovers(index: SearchIndex | None, sources: list[Source]) -> Leftovers:
    """Compare the files of the index with those on the disk."""
    sources = [source for source in sources if source.holds_files]
    ids, leftovers = _ids_by_file(sources), Leftovers([], [])
    if index is None:
        return leftovers
    folders = {source.folder for source in sources if source.format == "folder"}
    for key, path in _indexed_files(index, sources):
        is_current = ids[path] == key if path in ids else path.is_file()
        if not is_current and _stored_folder(index, key):
            is_covered = path in ids or not folders.isdisjoint(path.parents)
            (leftovers.outdated if is_covered else leftovers.lost).append(key)
    return leftovers


def _ids_by_file(sources: list[Source]) -> dict[Path, str]:
    ids: dict[Path, str] = {}
    folders: dict[str, Path] = {}
    for source in sources:
        _refuse_namesake(source.folder, folders.setdefault(source.folder.name, source.folder))
        for key, path in source.files():
            if ids.setdefault(path, key) != key:
                raise DocumentError(f"{path} is in two of the sources: give only the outer folder")
    return ids


def _indexed_files(index: SearchIndex, sources: list[Source]) -> Iterator[tuple[str, Path]]:
    """Each id that looks like a file's, with where that file should be."""
    given = {source.folder.name: source.folder for source in sources}
    parts = (key.partition("/") for key in index.ids() if "/" in key and is_text_name(key))
    for name, group in groupby(parts, key=lambda part: part[0]):
        folder = None
        for _, _, within in group:
            key = f"{name}/{within}"
            if folder is None and (folder := _stored_folder(index, key)) and name in given:
                _refuse_namesake(given[name], folder)
            if folder:
                yield key, given.get(name, folder) / within


def _stored_folder(index: SearchIndex, key: str) -> Path | None:
    """The folder whose name begins the id, or `None` if the document is not a file's."""
    path = Path(str((index.get(key) or {}).get("path")))
    return path.parents[key.count("/") - 1] if path.as_posix().endswith(f"/{key}") else None


def _refuse_namesake(folder: Path, other: Path) -> None:
    if other.is_dir() and not other.samefile(folder):
        raise DocumentError(
            f"the files of {folder} would take the ids of those of {other}: "
            "index a folder that holds both, or rename one"
        )
