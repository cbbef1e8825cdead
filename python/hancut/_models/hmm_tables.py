"""An HMM's settings and tables as nested dicts, and back from JSON."""

import json
import math
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any

from hancut._errors import ModelError

if TYPE_CHECKING:
    from hancut._native.training import _Cells

VERSION = 1
START, END, UNSEEN = "<s>", "</s>", "<unseen>"
DEFAULT_SETTINGS = {
    "order": 1,
    "transition_smoothing": 0.1,
    "emission_smoothing": 0.1,
    "unseen": "class",
    "beam": None,
}
# Imported probabilities become the counts of a corpus this large.
_SCALE = 1e9


def checked_settings(settings: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`settings` with `changes`. "smoothing" sets both factors."""
    changes = dict(changes)
    if (both := changes.pop("smoothing", None)) is not None:
        changes = {"transition_smoothing": both, "emission_smoothing": both} | changes
    if unknown := changes.keys() - settings.keys():
        raise TypeError(f"unknown setting {min(unknown)!r}; use smoothing, {', '.join(settings)}")
    if changes.get("order", 1) not in (1, 2):
        raise ValueError(f"order must be 1 or 2, not {changes['order']!r}")
    for name, value in changes.items():
        kind = {"order": int, "unseen": str, "beam": Real | None}.get(name, Real)
        if not isinstance(value, kind):
            raise TypeError(f"{name} cannot be {value!r}")
    return {**settings, **changes}


def nest(cells: "_Cells", settings: dict[str, Any], *, counts: bool) -> dict[str, Any]:
    """The tables of `Model.tables`. Counts always have two states of context."""
    states, transitions, emissions = cells
    number = int if counts else float
    start: dict[str, float] = {}
    transition: dict[str, Any] = {}
    emission: dict[str, dict[str, float]] = {state: {} for state in states}
    for (before, last, state), value in transitions:
        if last is not None:
            deep = counts or settings["order"] == 2
            rows = transition.setdefault(before or START, {}) if deep else transition
            rows.setdefault(last, {})[state or END] = number(value)
        elif state is not None:
            start[state] = number(value)
    for state, seen, value in emissions:
        emission[state][seen] = number(value)
    tables = {"start": start, "transition": transition, "emission": emission}
    return {"version": VERSION, "states": states, "settings": settings} | tables


def parse(text: str | bytes) -> tuple["_Cells", dict[str, Any], dict[str, Any]]:
    """The counts and the settings in JSON of the shape that `nest` makes, and the JSON itself."""
    try:
        tables = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
        if tables.get("version", VERSION) != VERSION:
            raise ModelError(f"the tables have version {tables['version']!r}; upgrade hancut")
        return *_flatten(tables), tables
    except KeyError as error:
        raise ModelError(f"the tables lack {error}") from None
    except (AttributeError, TypeError, ValueError, RecursionError) as error:
        raise ModelError(f"these are not the JSON tables of an HMM: {error}") from None


def _flatten(tables: dict[str, Any]) -> tuple["_Cells", dict[str, Any]]:
    settings = checked_settings(DEFAULT_SETTINGS, tables.get("settings", {}))
    steps = list(_leaves(tables["transition"]))
    if any(len(path) == 2 for path, _ in steps):
        settings["order"] = 1
    steps += [((START, *path), value) for path, value in _leaves(tables["start"])]
    emissions = [cell for cell in _leaves(tables["emission"]) if cell[0][-1] != UNSEEN]
    scale = 1.0
    if any(value != int(value) for _, value in steps + emissions):
        # Probabilities are smoothed already.
        scale = _SCALE / max(1.0, *(value for _, value in steps + emissions))
        settings = checked_settings(settings, {"smoothing": 0})
    transitions = []
    for path, value in steps:
        if len(path) not in (2, 3):
            raise ValueError(f"the transition {' '.join(path)} must have two or three states")
        names = [None if name in (START, END) else name for name in (START, *path)[-3:]]
        transitions.append((names, value * scale))
    cells = [(state, seen, value * scale) for (state, seen), value in emissions]
    states = [str(state) for state in tables.get("states", tables["emission"])]
    return (states, transitions, cells), settings


def _leaves(table: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], float]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*path, key))
        elif isinstance(value, int | float) and 0 <= value < math.inf:
            yield (*path, key), value
        else:
            where = " ".join((*path, key))
            raise ValueError(f"{where} is {value!r}, not a count or a probability (nor its log)")
