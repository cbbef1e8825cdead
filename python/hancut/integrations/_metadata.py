"""The values of a chunk's metadata, and the kinds of field that hold them exactly."""

from __future__ import annotations

import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any
from uuid import UUID

from hancut.search._fields import Kind

_LONGEST_KEYWORD = 1_000


def plain(value: Any) -> Any:
    """A value with strings for its UUIDs and paths, and Python's own integers for NumPy's."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, UUID | PurePath):
        return str(value)
    return int(value) if isinstance(value, Integral) and not isinstance(value, int) else value


def as_list(value: Any) -> list[Any]:
    """The items of a collection, or else the value alone."""
    return list(value) if isinstance(value, list | tuple | set | frozenset) else [value]


def exact(kind: Kind, value: Any) -> Any:
    """A `plain` value. For a field of floats, which might round them, digits become an integer."""
    if kind == "float" and isinstance(value, str):
        with suppress(ValueError):
            return int(value)
    return plain(value)


def nearest(kind: Kind, value: Any) -> Any:
    """The number next to `value` that a field of this kind can hold. Anything else stays."""
    if type(value) is float and kind == "integer" and not math.isnan(value):
        value = math.floor(min(max(value, -1e19), 1e19))
    if type(value) is int and kind == "integer":
        return min(max(value, -(2**63)), 2**63 - 1)
    if type(value) in (int, float) and kind == "float":
        return float(min(max(value, -sys.float_info.max), sys.float_info.max))
    return value


def kinds_of(metadata: Iterable[Mapping[str, Any]]) -> dict[str, Kind]:
    """The kind of each key that can have a field."""
    values: defaultdict[str, list[object]] = defaultdict(list)
    for entries in metadata:
        for key, value in entries.items():
            if isinstance(key, str) and key.isprintable() and key[:1] not in "+-":
                values[key] += [v for v in as_list(plain(value)) if v is not None and v == v]
    return {key: kind for key, found in values.items() if found and (kind := _kind(found))}


def _kind(values: list[Any]) -> Kind | None:
    """Numbers are floats where that is exact, so that a later chunk may have a fraction."""
    filled = [value for value in values if value != ""] or values
    if all(isinstance(value, date) for value in filled):
        return "date"
    if all(isinstance(value, Real | Decimal) and not isinstance(value, bool) for value in filled):
        if all(abs(v) < 2**53 or (not isinstance(v, int) and math.isfinite(v)) for v in filled):
            return "float"
        if all(isinstance(value, int) and nearest("integer", value) == value for value in filled):
            return "integer"
    is_keyword = (isinstance(v, str | int) and len(str(v)) <= _LONGEST_KEYWORD for v in values)
    return "keyword" if all(is_keyword) else None
