"""The checked changes of one run, which wait in a temporary file until all input has been read."""

from __future__ import annotations

import pickle
import warnings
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
        self,
        fields: Mapping[str, Field],
        spool: IO[bytes],
        show: Callable[[str], None],
        is_pruning: bool,
    ) -> None:
        self.is_pruning = is_pruning
        self.survey = Survey()
        self.filled: set[str] = set()
        """The fields for which some document has a value."""
        self._fields = fields
        self._spool = spool
        self._show = show
        self._given: dict[str, tuple[int, str]] = {}
        self._outdated: set[str] = set()
        self._spared: dict[str, str] = {}
        self._read = 0

    def add(self, place: str, document: dict[str, Any], stored: Mapping[str, int]) -> None:
        """Check a document. It is written unless `stored` has its content."""
        try:
            key = read_id(document["id"], "the 'id'")
            new_content = content(numbers_as_text(document, self._fields))
            if self._claim(key, new_content, place) and new_content != stored.get(key):
                checked = check(document, self._fields, len(self._given))
                values = checked.texts | checked.values
                self.filled.update(name for name in values if values[name])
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

    def apply(self, index: SearchIndex) -> None:
        """Make the changes, without committing them."""
        spared: dict[str, list[str]] = {}
        for key in sorted(self._spared.keys() - self._given.keys() - self._outdated):
            spared.setdefault(self._spared[key], []).append(key)
        for reason, ids in spared.items():
            note = f"--prune would remove {counted(len(ids))} {reason}, such as {ids[0]!r}"
            warnings.warn(note, stacklevel=1)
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
        for number in range(self._read):
            self._show(f"indexed {number:,} of {self._read:,} documents")
            yield numbers_as_text(pickle.load(self._spool), fields)


def counted(documents: int) -> str:
    """A number of documents, in words."""
    return "1 document" if documents == 1 else f"{documents:,} documents"
