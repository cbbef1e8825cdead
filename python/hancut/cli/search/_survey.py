"""Chooses the fields of a new index from the values of its documents."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, cast

from hancut._errors import DocumentError
from hancut.search._documents import SOURCE_FILE
from hancut.search._fields import Kind
from hancut.search.sources import FIELDS

PAGE_KINDS = {name: cast(Kind, kind) for name, kind in FIELDS.items() if name != SOURCE_FILE}


class Survey:
    """The types that each key has held, with the place where each was first seen."""

    def __init__(self) -> None:
        self._types: dict[str, dict[type, str]] = {}
        self._first_page: str | None = None

    def add_page(self, place: str) -> None:
        """Note that there is a page, whose keys are always the same."""
        self._first_page = self._first_page or place

    def add_row(self, place: str, row: dict[str, Any], id_names: Collection[str]) -> None:
        """Note the types of a row's values."""
        for name, value in row.items():
            if name not in ("id", SOURCE_FILE, *id_names):
                seen = self._types.setdefault(name, {})
                for item in value if isinstance(value, list) else [value]:
                    seen.setdefault(_type(item), place)

    def kinds(self, declared: Collection[str]) -> dict[str, Kind]:
        """The kind of each key that can be searched, but for those that the user has declared."""
        kinds: dict[str, Kind | None] = dict(PAGE_KINDS) if self._first_page else {}
        for name, seen in self._types.items():
            if name not in declared:
                # Only text can hold whatever both pages and rows have under one key.
                shared = {str: self._first_page or ""} if name in kinds else {}
                kinds[name] = _kind(name, shared | seen)
        return {name: kind for name, kind in kinds.items() if kind and name not in declared}

    @property
    def keys(self) -> list[str]:
        """Every key that has been seen."""
        pages = [*PAGE_KINDS, "path", "meta"] if self._first_page else []
        return list(dict.fromkeys([*pages, *self._types]))


def _type(value: object) -> type:
    """A value's type, with `complex` for numbers that no number field can hold."""
    if isinstance(value, int | float) and not -(2**63) <= value < 2**63:
        return complex
    return type(value)


def _kind(name: str, seen: dict[type, str]) -> Kind | None:
    types = set(seen) - {type(None)}
    if str in types:
        if place := seen.get(dict) or seen.get(list):
            raise DocumentError(
                f"{place}: field {name!r} is nested here and text in {seen[str]}; "
                f"--field {name}:stored keeps it without searching it"
            )
        return "text"
    if types and types <= {int, float}:
        return "float" if float in types else "integer"
    return "keyword" if types == {bool} else None
