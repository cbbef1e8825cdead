"""Checks documents, and gathers what an engine indexes and stores of them, field by field."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from hancut._errors import DocumentError
from hancut._native import MAX_TEXT_LENGTH

from ._documents import Document, dump, indexed_values, look_up, read_id, text_values
from ._fields import Field, Part, is_indexed_as_given

_BATCH_DOCUMENTS = 128  # tantivy's documents for more would not stay in cache.
_BATCH_BYTES = 1_000_000


class Column(NamedTuple):
    """The values of one field in a batch, and the row of the document that each belongs to."""

    rows: list[int]
    values: list[Any]

    def extend(self, row: int, values: Sequence[object]) -> None:
        """Add the values of one document."""
        self.rows.extend([row] * len(values))
        self.values.extend(values)


class Batch:
    """Valid documents. It shares nothing with them that could change.

    Columns take no object for each document, and let an engine fill a field in one pass.
    """

    def __init__(self, fields: Mapping[str, Field]) -> None:
        self.ids: list[str] = []
        self.sources: list[bytes] = []
        self.columns = {name: Column([], []) for name in fields if name != "id"}
        self.local_times = {name: Column([], []) for name in fields if fields[name].kind == "date"}
        self._fields = fields

    def fill(self, numbered: Iterator[tuple[int, Document]], most: int) -> None:
        """Check and take the `most` documents, or until the batch is large or there are no more."""
        ids, sources, size = self.ids, self.sources, 0
        columns = [(name, self._fields[name].kind, *each) for name, each in self.columns.items()]
        for row, (number, document) in enumerate(numbered):
            if not isinstance(document, dict):
                document = _as_dict(document, number)
            key = document.get("id")
            if type(key) is int and key.bit_length() < 64:
                key = str(key)
            elif not (is_indexed_as_given("keyword", key) and key):
                key = read_id(key, f"the 'id' of document {number}")
            for name, kind, rows, values in columns:
                given = document.get(name) if "." not in name else look_up(document, name)
                if is_indexed_as_given(kind, given):
                    rows.append(row)
                    values.append(given)
                elif given is not None:
                    try:
                        self._convert(given, name, row)
                    except (TypeError, ValueError) as error:
                        raise DocumentError(f"document {key!r}, field {name!r}: {error}") from None
            try:
                source = dump(document)
            except (TypeError, ValueError, RecursionError) as error:
                raise DocumentError(f"document {key!r} cannot be stored: {error}") from None
            ids.append(key)
            sources.append(source)
            size += len(source)
            if row + 1 == most or size >= _BATCH_BYTES:
                return

    def values(self) -> Iterator[tuple[str, Part, Column]]:
        """Each part of each field that is no text."""
        yield "id", "value", Column(list(range(len(self.ids))), self.ids)
        for name, column in self.columns.items():
            if self._fields[name].kind != "text":
                yield name, "value", column
        for name, column in self.local_times.items():
            yield name, "local", column

    def _convert(self, given: object, name: str, row: int) -> None:
        kind = self._fields[name].kind
        if kind == "text":
            self.columns[name].extend(row, texts := text_values(given))
            if any(len(text) > MAX_TEXT_LENGTH for text in texts):
                raise ValueError(f"a text holds at most {MAX_TEXT_LENGTH:,} characters")
            return
        values, local_times = indexed_values(given, kind)
        self.columns[name].extend(row, values)
        if local_times:
            self.local_times[name].extend(row, local_times)


def checked_batches(
    documents: Document | Iterable[Document],
    fields: Mapping[str, Field],
    most: int = _BATCH_DOCUMENTS,
) -> Iterable[Batch]:
    """Batches of bounded size. A list is checked whole before the first batch is given."""
    listed = [documents] if isinstance(documents, Mapping) else documents
    batches = _batches(enumerate(listed, 1), fields, most)
    return list(batches) if isinstance(listed, Sequence) else batches


def check(document: Document, fields: Mapping[str, Field], number: int) -> None:
    """Check the `number`th document of a run, without adding it."""
    Batch(fields).fill(iter([(number, document)]), 1)


def _batches(
    numbered: Iterator[tuple[int, Document]], fields: Mapping[str, Field], most: int
) -> Iterator[Batch]:
    while True:
        batch = Batch(fields)
        batch.fill(numbered, most)
        if not batch.ids:
            return
        yield batch


def _as_dict(document: object, number: int) -> dict[str, Any]:
    if not isinstance(document, Mapping):
        raise DocumentError(f"document {number} is a {type(document).__name__}, not a dict")
    return dict(document)
