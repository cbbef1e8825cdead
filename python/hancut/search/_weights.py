"""Lifts the scores of hits by a number such as sales, or by a recent date."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from hancut._errors import QueryError
from hancut._pickles import public

from ._fields import Field, interval, named

MOST = 1.5
"""No score is multiplied by more, so a hit never passes one that is half as relevant again."""


@public("hancut.search")
@dataclass(frozen=True, slots=True)
class Recency:
    """For `weight_by`: a lift for recent dates, which halves with each `half_life` of age.

    Ages count from `now`, by default the time of the search. A later date has no age.

    >>> fresh = Recency("date", half_life=timedelta(days=7))
    """

    field: str
    half_life: timedelta = timedelta(days=30)
    now: date | str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.half_life, timedelta) or self.half_life <= timedelta():
            raise QueryError(f"half_life is a timedelta above zero, not {self.half_life!r:.60}")


@dataclass(frozen=True, slots=True)
class Weight:
    """A factor from 1 to `MOST`, which never falls as the least value of a field rises."""

    field: str
    now: int = 0
    half_life: int = 0
    """In microseconds, like `now`. It is 0 unless the field holds dates."""

    @classmethod
    def read(cls, given: str | Recency, fields: Mapping[str, Field]) -> Weight:
        """The weight that `weight_by` asks for."""
        if not isinstance(given, str | Recency):
            raise TypeError(f"weight_by is a field's name or a Recency, not {type(given).__name__}")
        name = given if isinstance(given, str) else given.field
        kind = named(fields, name).kind
        if isinstance(given, str) and kind in ("integer", "float"):
            return cls(name)
        if kind != "date":
            wanted = "a number or date" if isinstance(given, str) else "a date"
            raise QueryError(f"weight_by needs {wanted} field, and {name!r} is a {kind} field")
        recency = Recency(name) if isinstance(given, str) else given
        try:
            now = interval("date", recency.now or datetime.now(UTC))[0]
        except ValueError as error:
            raise QueryError(f"Recency's now: {error}") from None
        return cls(name, int(now), recency.half_life // timedelta(microseconds=1))

    def factor(self, value: float | None) -> float:
        """What the score of a document with this value is multiplied by."""
        if value is None:
            return 1.0
        if self.half_life:
            return 1 + (MOST - 1) * float(0.5 ** (max(self.now - value, 0) / self.half_life))
        return MOST - 2 * (MOST - 1) / (1 + float((1 + max(value, 0)) ** 0.25))
