"""Reads the values of documents, and stores documents as JSON."""

from __future__ import annotations

import json
import numbers
import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any, TypeAlias

from hancut._errors import DocumentError
from hancut._native import plain_json

from ._fields import Kind, Value, instant, interval, keyword

Document: TypeAlias = Mapping[str, Any]

SOURCE_FILE = "$hancut:file"
"""The key under which `hancut index` notes the file of a row. Users are not shown it."""

_DATE_TAG = "$hancut:date"
_DECIMAL_TAG = "$hancut:decimal"


def look_up(document: object, name: str) -> object:
    """The value of a field. A name such as `meta.author` also reaches into dicts and lists."""
    if isinstance(document, list | tuple):
        found = (look_up(item, name) for item in document if isinstance(item, Mapping))
        return [value for given in found for value in _listed(given)]
    if not isinstance(document, Mapping):
        return None
    if name in document:
        return document[name]
    for dot in re.finditer(r"\.", name):
        inner = look_up(document.get(name[: dot.start()]), name[dot.end() :])
        if inner is not None:
            return inner
    return None


def field_values(document: Document, name: str, kind: Kind) -> list[Value]:
    """The indexed values of a field that is no text."""
    return indexed_values(look_up(document, name), kind)[0]


def indexed_values(given: object, kind: Kind) -> tuple[list[Value], list[Value]]:
    """The distinct values, the least first, as tantivy sorts hits by the first.

    For dates of which some have a time zone, also the values as their own clocks showed them.
    """
    values, local, is_zoned = set[Value](), list[Value](), False
    for item in _listed(given):
        if _is_missing(item) or (kind != "keyword" and item == ""):
            continue
        if kind != "date":
            values.add(interval(kind, item)[0])
            continue
        first, offset = instant(item)
        values.add(first)
        local.append(first + offset)
        is_zoned |= offset != 0
    return sorted(values), local if is_zoned else []


def read_id(value: object, described: str) -> str:
    """The key of a document: 7 and "7" name the same one."""
    if value is None or value == "" or isinstance(value, bool):
        raise DocumentError(f"{described} is missing: give a string or an integer")
    try:
        return keyword(value)
    except ValueError as error:
        raise DocumentError(f"{described}: {error}") from None


def text_values(given: object) -> list[str]:
    """The values of a text field. A missing one is empty, so that a list keeps its places."""
    if isinstance(given, str):
        return [given]
    texts = []
    for item in _listed(given):
        if not isinstance(item, str) and not _is_missing(item):
            raise TypeError(f"expected a string or a list of strings, not {type(item).__name__}")
        texts.append(item if isinstance(item, str) else "")
    return texts


def dump(document: Document) -> bytes:
    """A document as it is stored."""
    return plain_json(document, _TAGGED) or _encode(document).encode(errors="surrogatepass")


def load(text: str) -> dict[str, Any]:
    """The document that was stored as this JSON."""
    has_tags = _DATE_TAG in text or _DECIMAL_TAG in text
    document: dict[str, Any] = (_decode_tags if has_tags else _decode)(text)[0]
    return document


def as_given(stored: dict[str, Any]) -> dict[str, Any]:
    """A stored document, as its user knows it."""
    stored.pop(SOURCE_FILE, None)
    return stored


def _is_missing(value: object) -> bool:
    """`None`, or the NaN and NaT that pandas writes for it."""
    return value is None or (isinstance(value, (float, datetime)) and value != value)


def _listed(given: object) -> Sequence[object]:
    return given if isinstance(given, (list, tuple)) else (given,)


def _tag(value: object) -> object:
    if _is_missing(value):
        return None
    if isinstance(value, date):
        return {_DATE_TAG: value.isoformat()}
    if isinstance(value, Decimal):
        return {_DECIMAL_TAG: str(value)}
    if isinstance(value, numbers.Real):  # NumPy's numbers
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    raise TypeError(f"a {type(value).__name__} is neither JSON, a date nor a Decimal")


def _untag(value: dict[str, Any]) -> object:
    text = value.get(_DATE_TAG, value.get(_DECIMAL_TAG))
    if len(value) > 1 or not isinstance(text, str):
        return value
    try:
        if _DECIMAL_TAG in value:
            return Decimal(text)
        return (datetime if "T" in text else date).fromisoformat(text)
    except (ValueError, ArithmeticError):
        return value


_TAGGED = dict.fromkeys([date, datetime, Decimal], _tag)
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_tag).encode
_decode = json.JSONDecoder().raw_decode
_decode_tags = json.JSONDecoder(object_hook=_untag).raw_decode
