"""The kinds of field, and how their values are read from documents, queries and filters."""

from __future__ import annotations

import math
import numbers
import operator
import re
from calendar import monthrange
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Literal, TypeAlias, cast, get_args
from unicodedata import normalize

from hancut._errors import QueryError, SettingsError
from hancut._native import MAX_TEXT_LENGTH
from hancut._pickles import public

Value: TypeAlias = str | int | float

Kind: TypeAlias = Literal["text", "keyword", "integer", "float", "date"]
KINDS: tuple[Kind, ...] = get_args(Kind)

Part: TypeAlias = Literal["words", "units", "pairs", "sounds", "initials", "value", "local"]
"""Text has words and units, with pinyin its sounds and initials, and in index format 2 its pairs.
The other kinds have a value, and a date also has its local time."""

MAX_KEYWORD_BYTES = 32_766  # Lucene's limit on a term, which is below tantivy's.
MAX_BOOST = 1e6

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LOCAL_EPOCH = _EPOCH.replace(tzinfo=None)
_MICROSECOND = timedelta(microseconds=1)
_DAY = timedelta(days=1) // _MICROSECOND
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:[-/.年](?:(\d\d?)(?:[-/.月](?:(\d\d?)日?(?:[T\s]*(\d\d?:.*))?)?)?)?)?"
)


@public("hancut.search")
@dataclass(frozen=True, slots=True)
class Field:
    """A field's kind and, for text, the weight of a match in it.

    With `pinyin`, text is also found by pinyin, by initials and by characters that sound alike.

    >>> fields = {"title": Field("text", boost=2), "body": "text", "year": "integer"}
    """

    kind: Kind = "text"
    boost: float = 1.0
    pinyin: bool = False

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise SettingsError(f"unknown kind of field {self.kind!r}; use {', '.join(KINDS)}")
        if not isinstance(self.boost, int | float) or not 0 <= self.boost <= MAX_BOOST:
            raise SettingsError(f"a boost is a number from 0 to a million, not {self.boost!r}")
        if not isinstance(self.pinyin, bool):
            raise SettingsError(f"pinyin is True or False, not {self.pinyin!r}")
        if self.pinyin and self.kind != "text":
            raise SettingsError(f"only a text field can have pinyin, not a {self.kind} field")

    def __setstate__(self, state: list[object]) -> None:
        # The pickles of 0.1.0 end before `pinyin`.
        for name, value in zip(self.__slots__, [*state, False], strict=False):
            object.__setattr__(self, name, value)


@public("hancut.search")
@dataclass(frozen=True, slots=True)
class Between:
    """A range for `filter`. It includes both ends, and `None` leaves one open.

    >>> recent = {"year": Between(2020, None)}
    """

    low: Value | Decimal | date | None = None
    high: Value | Decimal | date | None = None


FieldSpec: TypeAlias = Iterable[str] | Mapping[str, str | Field]


def read_fields(spec: FieldSpec) -> dict[str, Field]:
    """The fields of a new index, with `id` among them."""
    if isinstance(spec, str):
        spec = [spec]
    kinds = spec if isinstance(spec, Mapping) else dict.fromkeys(spec, "text")
    fields = {}
    for name, kind in kinds.items():
        if not isinstance(name, str) or not name.isprintable() or name[:1] in "+-":
            raise SettingsError(f"{name!r} cannot name a field: use text that starts with no sign")
        fields[name] = kind if isinstance(kind, Field) else Field(cast(Kind, kind))
    if not fields:
        raise SettingsError('an index needs a field, as in fields=["title", "body"]')
    if fields.setdefault("id", Field("keyword")).kind != "keyword":
        raise SettingsError("every document's 'id' is a keyword already: leave it out of fields")
    return fields


def listed(names: Iterable[str]) -> str:
    """The names of fields for a message, without those that hancut keeps for itself."""
    return ", ".join(name for name in names if not name.startswith("$hancut:"))


def named(fields: Mapping[str, Field], name: str) -> Field:
    """The field that a search names."""
    if name not in fields:
        raise QueryError(f"there is no field {name!r}; the fields are {listed(fields)}")
    return fields[name]


def engine_field(name: str, part: Part = "value") -> str:
    """An engine's field for one part of a field."""
    return f"{name}_{part}"


def interval(kind: Kind, value: object) -> tuple[Value, Value]:
    """The first and last indexed value that `value` stands for.

    They differ only for a date without a time. Dates are microseconds since 1970, in UTC.
    Raises `ValueError` with the reason if `value` is not of that kind.
    """
    if kind == "date":
        return _date_interval(value)[:2]
    exact = keyword(value) if kind == "keyword" else _number(kind, value)
    return exact, exact


def is_indexed_as_given(kind: Kind, value: object) -> bool:
    """Whether a value is one of the common ones, which are valid and need no conversion."""
    if type(value) is str:
        if kind == "keyword":  # A lone surrogate is not printable.
            return len(value) <= MAX_KEYWORD_BYTES // 4 and value.isprintable()
        return kind == "text" and len(value) <= MAX_TEXT_LENGTH
    if type(value) is int:
        return kind == "integer" and value.bit_length() < 64
    return type(value) is float and kind == "float" and 0 < abs(value) < math.inf


def instant(value: object) -> tuple[int, int]:
    """When a date starts, and the microseconds by which its clock was ahead of UTC."""
    first, _, offset = _date_interval(value)
    return first, offset


def moment(microseconds: int) -> datetime:
    """The date that is indexed as `microseconds`, in UTC."""
    return _EPOCH + microseconds * _MICROSECOND


def keyword(value: object) -> str:
    """A keyword or id as it is indexed."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, (str, int, numbers.Integral)):
        raise ValueError(f"expected a string or an integer, not {type(value).__name__}")
    # The engines refuse lone surrogates, which file names can hold.
    encoded = str(value).encode(errors="backslashreplace")
    if len(encoded) > MAX_KEYWORD_BYTES:
        raise ValueError(f"a keyword holds at most {MAX_KEYWORD_BYTES:,} bytes; use a text field")
    return encoded.decode()


def _number(kind: Kind, value: object) -> int | float:
    with suppress(ValueError, OverflowError):
        number = value
        if isinstance(value, str):
            text = normalize("NFKC", value).strip()
            # In a float, the only comma of 1,200 could be a decimal mark.
            if _GROUPED.fullmatch(text) and (kind == "integer" or len(text.partition(",")[2]) > 3):
                text = text.replace(",", "")
            number = int(text.removesuffix(".0")) if kind == "integer" else float(text)
        if isinstance(number, numbers.Real | Decimal) and not isinstance(number, bool):
            if kind == "float" and math.isfinite(number):
                return float(number) + 0.0  # The engines order -0.0 below 0.0.
            whole = operator.index(math.floor(number))
            if whole == number and -(2**63) <= whole < 2**63:
                return whole
    expected = "a 64-bit integer" if kind == "integer" else "a finite number such as 1234.5"
    raise ValueError(f"expected {expected}, not {value!r:.60}")


def _date_interval(value: object) -> tuple[int, int, int]:
    """Its first and last microsecond, and its offset from UTC."""
    try:
        start, days = _read_date(value)
        offset = start.utcoffset()
        first = (start - (_LOCAL_EPOCH if offset is None else _EPOCH)) // _MICROSECOND
        return first, first + max(days * _DAY - 1, 0), offset // _MICROSECOND if offset else 0
    except (ValueError, OverflowError):
        pass
    raise ValueError(
        f"expected a date with the year first, such as 2024-03-01 or 2024-03-01T08:30:00+08:00, "
        f"not {value!r:.60}"
    )


def _read_date(value: object) -> tuple[datetime, int]:
    """The moment at which `value` starts, and how many days it lasts."""
    if isinstance(value, datetime):
        return value, 0
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day), 1
    if not isinstance(value, str):
        raise ValueError
    text = normalize("NFKC", value).strip()
    found = _YEAR_FIRST.fullmatch(text)
    if not found:
        return datetime.fromisoformat(text), int(text.isdigit())
    year, month, day, time = found.groups()
    start = datetime(int(year), int(month or 1), int(day or 1))
    if time:
        padding = "0" if time[1] == ":" else ""
        return datetime.fromisoformat(f"{start.date()}T{padding}{time}"), 0
    if day:
        return start, 1
    if month:
        return start, monthrange(start.year, start.month)[1]
    return start, start.replace(month=12, day=31).timetuple().tm_yday
