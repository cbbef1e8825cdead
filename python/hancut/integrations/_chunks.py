"""What the retrievers share: how a chunk is kept in an index, and filters on its metadata."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from hancut._analysis.analyzer import Analyzer
from hancut._errors import QueryError, SettingsError
from hancut._files import StrPath
from hancut.search import Field, Hit, SearchIndex, TantivyIndex

_OWN_KEYS = ("id", "text", "metadata", "node", "ref_doc_id")
_LONGEST_KEYWORD = 1_000
_EXACT_FLOATS = 2**53
_COMPARISONS = (">", ">=", "<", "<=")


def new_index(
    path: StrPath | None,
    metadata: Iterable[Mapping[str, Any]],
    fields: Mapping[str, str | Field] | None,
    analyzer: Analyzer | None,
) -> TantivyIndex:
    """An index with a field for the text, and for each key of the metadata that can have one."""
    values: defaultdict[str, list[object]] = defaultdict(list)
    for entries in metadata:
        for key, value in entries.items():
            items = value if isinstance(value, list | tuple) else [value]
            values[key] += [item for item in items if item is not None and item == item]
    kinds = {key: _kind(found) for key, found in values.items() if _can_name_a_field(key)}
    named = {field_name(key): kind for key, kind in (kinds | dict(fields or {})).items() if kind}
    return TantivyIndex.create(path, {"text": "text", "ref_doc_id": "keyword"} | named, analyzer)


class Chunks:
    """An index, seen as texts with metadata. It may also be one that `hancut index` has made."""

    def __init__(self, index: SearchIndex) -> None:
        self._index = index
        fields = index.fields
        self._indexed_keys = {*fields, *(name.partition(".")[0] for name in fields)}
        texts = [name for name, field in fields.items() if field.kind == "text"]
        if not texts:
            raise SettingsError('a retriever needs an index with a text field, such as "text"')
        self._text = next(name for name in ("text", "body", *texts) if name in texts)

    def document(self, key: str, text: str, metadata: Mapping[str, Any]) -> dict[str, Any]:
        """The document of a chunk, with a copy of the metadata that the index has fields for."""
        indexed = {
            name: value
            for name, value in metadata.items()
            if name in self._indexed_keys and name not in _OWN_KEYS
        }
        return indexed | {"id": key, self._text: text, "metadata": dict(metadata)}

    def add(self, documents: list[dict[str, Any]]) -> None:
        """Add or replace all the documents or none, and commit."""
        with self._index:
            self._index.add(documents)

    def read(self, hit: Hit) -> tuple[str, dict[str, Any], list[tuple[int, int]]]:
        """The text, the metadata and the highlight spans of a hit."""
        text, spans = "", list[tuple[int, int]]()
        for number, value in enumerate(hit.highlights(self._text)):
            text += "\n" if number else ""
            spans += [(len(text) + start, len(text) + end) for start, end in value.spans]
            text += value.text
        metadata = hit.doc.get("metadata")
        if not isinstance(metadata, dict):
            left_out = ("id", self._text, "headings", "checksum")
            metadata = {key: value for key, value in hit.doc.items() if key not in left_out}
        return text, metadata, spans


def field_name(key: str) -> str:
    """The field of a key of the metadata, which is its namesake unless the chunk needs that."""
    return f"metadata.{key}" if key in _OWN_KEYS else key


def condition(key: str, operator: str, value: Any) -> str:
    """Query syntax for `==`, `in` or a comparison. No key or value is read as syntax."""
    name = re.sub(r"\W", r"\\\g<0>", field_name(key))
    if operator == "in":
        values = as_list(value)
        return f"{name}: IN [{' '.join(map(_quoted, values))}]" if values else negated("*")
    if operator == "==":
        return negated(f"{name}:*") if value is None else f"{name}:{_quoted(value)}"
    if operator in _COMPARISONS:
        return f"{name}:{operator}{_quoted(value)}"
    raise QueryError(f"the filter on {key!r} has the operator {operator!r}, which is not supported")


def all_of(conditions: Iterable[str]) -> str:
    """Query syntax that holds where each of the conditions does."""
    return " AND ".join(f"({condition})" for condition in conditions) or "*"


def any_of(conditions: Iterable[str]) -> str:
    """Query syntax that holds where one of the conditions does."""
    return " OR ".join(f"({condition})" for condition in conditions) or negated("*")


def negated(condition: str) -> str:
    """Query syntax that holds where the condition does not."""
    return f"* AND NOT ({condition})"


def as_list(value: Any) -> list[Any]:
    """The items of a collection, or else the value alone."""
    return list(value) if isinstance(value, list | tuple | set | frozenset) else [value]


def _quoted(value: object) -> str:
    if not isinstance(value, str | int | float | date):
        raise QueryError(f"a filter compares with a string, number or date, not {value!r:.60}")
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def _can_name_a_field(key: object) -> bool:
    return isinstance(key, str) and key.isprintable() and key[:1] not in "+-"


def _kind(values: list[object]) -> str | None:
    """Numbers are floats where that is exact, so that a later chunk may have a fraction."""
    if values and all(isinstance(value, date) for value in values):
        return "date"
    numbers = [v for v in values if isinstance(v, int | float) and not isinstance(v, bool)]
    if values and len(numbers) == len(values) and max(map(abs, numbers)) < _EXACT_FLOATS:
        return "float"
    is_keyword = (isinstance(v, str | int) and len(str(v)) <= _LONGEST_KEYWORD for v in values)
    return "keyword" if values and all(is_keyword) else None
