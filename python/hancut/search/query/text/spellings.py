"""Other ways to write what a query says: synonyms, regional words, numerals and sizes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from hancut._native import search as native
from hancut.search.query.plan import Units

from .numerals import NUMERALS, in_chinese, in_digits
from .words import Reading

# A number of one character is part of too many words (一起, 十分) to be read as one elsewhere.
_COUNTED = frozenset(
    "条章节款项编卷册集季期届版代级年月日号楼层岁元斤人个室厅居寸件只套双瓶盒袋箱支张台辆"
)
_SIZE = re.compile("[kmgt]b?")
_LONGEST_REGIONAL = 16


class Spelling(NamedTuple):
    """Units that may stand in place of a query's units from `start` up to `end`."""

    start: int
    end: int
    units: Units


def spellings(reading: Reading) -> list[Spelling]:
    """Every other spelling of some stretch of a text."""
    synonyms = [
        Spelling(start, end, tuple(name))
        for start, end, names in reading.synonyms
        for name in names
        if name
    ]
    return [*synonyms, *_regional(reading), *_numerals(reading), *_sizes(reading)]


def _regional(reading: Reading) -> Iterator[Spelling]:
    """软件 for 软体 and back, where they start and end as words do."""
    table = _regional_words()
    ends = {token.end for token in reading.tokens}
    for start in dict.fromkeys(token.start for token in reading.tokens):
        for end in range(start + 2, start + _LONGEST_REGIONAL):
            if end in ends:
                for other in table.get("".join(reading.terms[start:end]), ()):
                    yield Spelling(start, end, tuple(re.findall("[a-z]+|.", other)))


@cache
def _regional_words() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for line in files(__package__).joinpath("regional.txt").read_text("utf-8").splitlines():
        mainland, *others = line.split()
        for other in others:
            table.setdefault(mainland, []).append(other)
            table.setdefault(other, []).append(mainland)
    return table


def _numerals(reading: Reading) -> Iterator[Spelling]:
    """第23条 for 第二十三条 and back. A number keeps its neighbours, or 三 would find 十三."""
    terms = reading.terms
    kinds = "".join(
        "c" if t in NUMERALS else "d" if t.isdecimal() else "." if t in ".,:" else " "
        for t in terms
    )
    for found in re.finditer(r"(?<![cd])(?<!d\.)(c+|d)(?![cd]|\.d)", kinds):
        start, end = found.span()
        number = "".join(terms[start:end])
        before, after = (_han_at(reading, at) for at in (start - 1, end))
        is_counted = before == "第" or after in _COUNTED
        if not is_counted and (len(number) < 2 or not (before or after)):
            continue
        lead = (before,) if before == "第" or (not after and before) else ()
        tail = (after,) if after and (after in _COUNTED or not lead or before != "第") else ()
        if number.isdecimal():
            others = [tuple(other) for other in in_chinese(number, is_year=after == "年")]
        else:
            others = [(other,) for other in in_digits(number, is_year=after == "年")]
        for other in others:
            yield Spelling(start - len(lead), end + len(tail), lead + other + tail)


def _han_at(reading: Reading, at: int) -> str:
    term = reading.terms[at] if 0 <= at < len(reading.terms) else ""
    return term if native.is_han(term) else ""


def _sizes(reading: Reading) -> Iterator[Spelling]:
    """256g for 256gb and back."""
    for at, term in enumerate(reading.terms[1:]):
        if reading.terms[at].isdecimal() and _SIZE.fullmatch(term):
            other = term[0] if len(term) == 2 else f"{term}b"
            yield Spelling(at, at + 2, (reading.terms[at], other))
