"""The checked changes of one run, which wait in a temporary file until all input has been read."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any, NamedTuple

from hancut._errors import DocumentError
from hancut._pickles import public
from hancut.search._documents import check, read_id
from hancut.search._fields import Field, keyword
from hancut.search._index import SearchIndex

from .kinds import Survey, numbers_as_text
from .stored import content


@public("hancut.search.sources")
class Report(NamedTuple):
    """How many documents an update has written, left as they were, and removed."""

    read: int
    unchanged: int
    removed: int


class Changes:
    """The documents to write and the ids to remove."""

    def __init__(
        self, fields: Mapping[str, Field], spool: IO[bytes], show: Callable[[str], None]
    ) -> None:
        self.survey = Survey()
        self.filled: set[str] = set()
        """The fields for which some document has a value."""
        self._fields = fields
        self._spool = spool
        self._show = show
        self._given: dict[str, tuple[int, str]] = {}
        self._outdated: set[str] = set()
        self._read = self._kept = 0

    def add(self, place: str, document: dict[str, Any], stored: Mapping[str, int]) -> str:
        """Check a document, and return its id. It is written unless `stored` has its content."""
        try:
            key = read_id(document["id"], "the 'id'")
            new_content = content(self.as_indexed(document))
            if self._claim(key, new_content, place) and new_content != stored.get(key):
                checked = check(document, self._fields, len(self._given))
                values = checked.texts | checked.values
                self.filled.update(name for name in values if values[name])
                pickle.dump(document, self._spool)
                self._read += 1
        except (DocumentError, RecursionError) as error:
            raise DocumentError(f"{place}: {error}") from None
        return key

    def skip(self, place: str, key: str) -> None:
        """Leave a document as it is."""
        self._claim(keyword(key), hash(place), place)

    def rewrite(self, document: dict[str, Any]) -> None:
        """Write a document that the index holds already, unless this run gives another."""
        if keyword(document["id"]) not in self._given:
            pickle.dump(document, self._spool)
            self._kept += 1

    def remove(self, key: str) -> None:
        """Remove a document, unless this run gives one with its id."""
        self._outdated.add(keyword(key))

    def as_indexed(self, document: dict[str, Any]) -> dict[str, Any]:
        """A document as it would be stored."""
        return numbers_as_text(document, self._fields)

    @property
    def report(self) -> Report:
        """What `apply` does."""
        return Report(self._read, len(self._given) - self._read, len(self._removed()))

    def apply(self, index: SearchIndex) -> None:
        """Make the changes, without committing them."""
        # Adding comes first, for an engine that has no transactions.
        index.add(self._documents(index.fields))
        if removed := self._removed():
            index.delete(removed)

    def _claim(self, key: str, new_content: int, place: str) -> bool:
        """Whether an id is new to this run. It may come again only with the same content."""
        if key not in self._given:
            self._given[key] = new_content, place
            self._show(f"checking {len(self._given):,} documents")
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
        total = self._read + self._kept
        for number in range(total):
            self._show(f"indexed {number:,} of {total:,} documents")
            yield numbers_as_text(pickle.load(self._spool), fields)
