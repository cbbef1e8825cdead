"""Reads JSON Lines, or a file that is one JSON array."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, TextIO

from hancut._errors import DocumentError

_RULE = "JSON Lines has one object on each line"
_decode_json = json.JSONDecoder(strict=False, parse_constant=lambda _: None).decode


def json_records(file: TextIO, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object, after its place in the file."""
    is_first = True
    for number, line in enumerate(file, 1):
        if not (line := line.lstrip("\ufeff").strip()):
            continue
        if is_first and line.startswith("["):
            items = enumerate(_decode(line + "\n" + file.read(), name, number), 1)
            records = [(f"{name}, item {item}", record) for item, record in items]
        else:
            records = [(f"{name}, line {number}", _decode(line, name, number))]
        is_first = False
        for place, record in records:
            if not isinstance(record, dict):
                raise DocumentError(f"{place}: {_RULE}")
            yield place, record


def _decode(text: str, name: str, line: int) -> Any:
    try:
        return _decode_json(text)
    except json.JSONDecodeError as error:
        line, problem = line + error.lineno - 1, f"{error.msg} at column {error.colno}"
    except (ValueError, RecursionError) as error:
        problem = str(error)
    raise DocumentError(f"{name}, line {line}: {_RULE} ({problem})")
