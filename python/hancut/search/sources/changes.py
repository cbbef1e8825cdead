"""The checked changes of one run, which wait in a temporary file until all input has been read."""

from __future__ import annotations

import json
import pickle
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import IO, Any, NamedTuple

from hancut._errors import DocumentError
from hancut._pickles import public
from hancut.search._batches import check
from hancut.search._documents import read_id
from hancut.search._fields import Field, keyword
from hancut.search._index import SearchIndex

from .stored import content


@public("hancut.search.sources")
class Report(NamedTuple):
    """How many documents an update has written, left as they were, and removed."""

    read: int
    unchanged: int
    removed: int


class Destination:
    """The index to update. The command's may not exist until all the input has been checked."""

    def __init__(self, index: SearchIndex | None, fields: Mapping[str, Field]) -> None:
        self.index, self.fields = index, fields

    def show(self, progress: str) -> None:
        """Tell how far the update is."""

    def see(self, place: str, document: dict[str, Any], id_names: Sequence[str] | None) -> None:
        """Take note of a document that was read. A page has no `id_names`."""

    def writing(self) -> AbstractContextManager[SearchIndex]:
        """The block in which the changes are made."""
        assert self.index is not None
        return self.index


class Changes:
    """The documents to write and the ids to remove."""

    def __init__(self, destination: Destination, spool: IO[bytes], is_pruning: bool) -> None:
        self.is_pruning = is_pruning
        self.destination, self._fields, self._spool = destination, destination.fields, spool
        self._given: dict[str, tuple[int, str]] = {}
        self._outdated: set[str] = set()
        self._spared: dict[str, str] = {}
        self._read = 0

    def add(self, place: str, document: dict[str, Any], stored: Mapping[str, int]) -> None:
        """Check a document. It is written unless `stored` has its content."""
        try:
            key = read_id(document["id"], "the 'id'")
            new_content = content(_numbers_as_text(document, self._fields))
            if self._claim(key, new_content, place) and new_content != stored.get(key):
                check(document, self._fields, len(self._given))
                pickle.dump(document, self._spool)
                self._read += 1
        except (DocumentError, RecursionError) as error:
            raise DocumentError(f"{place}: {error}") from None

    def skip(self, place: str, key: str) -> None:
        """Leave a document as it is."""
        self._claim(keyword(key), hash(place), place)

    def remove(self, key: str) -> None:
        """Remove a document, unless this run gives one with its id."""
        self._outdated.add(keyword(key))

    def prune(self, key: str, reason: str) -> None:
        """Remove a document if the run is pruning, and otherwise count it in a note."""
        if self.is_pruning:
            self.remove(key)
        else:
            self._spared[keyword(key)] = reason

    @property
    def report(self) -> Report:
        """What `apply` does."""
        return Report(self._read, len(self._given) - self._read, len(self._removed()))

    def apply(self) -> None:
        """Make the changes, and commit."""
        spared: dict[str, list[str]] = {}
        for key in sorted(self._spared.keys() - self._given.keys() - self._outdated):
            spared.setdefault(self._spared[key], []).append(key)
        for reason, ids in spared.items():
            note = f"--prune would remove {counted(len(ids))} {reason}, such as {ids[0]!r}"
            warnings.warn(note, stacklevel=1)
        with self.destination.writing() as index:
            # Adding comes first, for an engine that has no transactions.
            index.add(self._documents(index.fields))
            if removed := self._removed():
                index.delete(removed)

    def _claim(self, key: str, new_content: int, place: str) -> bool:
        """Whether an id is new to this run. It may come again only with the same content."""
        if key not in self._given:
            self._given[key] = new_content, place
            self.destination.show(f"checking {len(self._given):,} documents")
            return True
        first_content, first_place = self._given[key]
        if first_content != new_content:
            raise DocumentError(
                f"the id {key!r} is also that of a different document at {first_place}; "
                "--id-field names a key that tells them apart, and --row-ids numbers the rows"
            )
        return False

    def _removed(self) -> list[str]:
        return sorted(self._outdated.difference(self._given))

    def _documents(self, fields: Mapping[str, Field]) -> Iterator[dict[str, Any]]:
        self._spool.seek(0)
        for number in range(self._read):
            self.destination.show(f"indexed {number:,} of {self._read:,} documents")
            yield _numbers_as_text(pickle.load(self._spool), fields)


def _numbers_as_text(document: dict[str, Any], fields: Mapping[str, Field]) -> dict[str, Any]:
    """Exports often write a title such as 1984 as a number."""
    for name, field in fields.items():
        if field.kind == "text" and name in document:
            document[name] = _as_text(document[name])
    return document


def _as_text(value: object) -> object:
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    return json.dumps(value) if isinstance(value, int | float) else value


def counted(documents: int) -> str:
    """A number of documents, in words."""
    return "1 document" if documents == 1 else f"{documents:,} documents"
