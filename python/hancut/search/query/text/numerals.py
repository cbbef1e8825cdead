"""Whole numbers in digits and in Chinese numerals."""

from __future__ import annotations

import re

_DIGITS = "零一二三四五六七八九"
_VALUES = {digit: value for value, digit in enumerate(_DIGITS)} | {"〇": 0, "两": 2}
_PLACES = {"万": 10_000, "千": 1_000, "百": 100, "十": 10}
_MOST_DIGITS = 8

NUMERALS = frozenset(_VALUES | _PLACES)


def in_chinese(digits: str, is_year: bool = False) -> list[str]:
    """The usual ways to write a number.

    >>> in_chinese("1010"), in_chinese("2"), in_chinese("2024", is_year=True)
    (['一千零一十'], ['二', '两'], ['二零二四', '二〇二四'])
    """
    if len(digits) > _MOST_DIGITS:
        return []
    if is_year and len(digits) == 4:
        year = "".join(_DIGITS[int(digit)] for digit in digits)
        forms = [year, year.replace("零", "〇")]
    else:
        number = re.sub("^一十", "十", _spell(int(digits)))
        forms = [number, re.sub("^二(?=[百千万]|$)", "两", number)]
    return list(dict.fromkeys(forms))


def in_digits(numeral: str, is_year: bool = False) -> list[str]:
    """The number that `in_chinese` would write in this way, if there is one.

    >>> in_digits("二十三"), in_digits("千万"), in_digits("三四")
    (['23'], [], [])
    """
    if is_year and len(numeral) == 4 and set(numeral) <= _VALUES.keys():
        return ["".join(str(_VALUES[digit]) for digit in numeral)]
    if len(numeral) > 2 * _MOST_DIGITS:
        return []
    digits = str(_read(numeral))
    return [digits] if numeral.replace("〇", "零") in in_chinese(digits) else []


def _spell(number: int) -> str:
    for name, place in _PLACES.items():
        count, rest = divmod(number, place)
        if count:
            gap = "零" if rest < place // 10 else ""
            return _spell(count) + name + (gap + _spell(rest) if rest else "")
    return _DIGITS[number]


def _read(numeral: str) -> int:
    for name, place in _PLACES.items():
        count, found, rest = numeral.partition(name)
        if found:
            return (_read(count) or 1) * place + _read(rest)
    return _VALUES.get(numeral[-1:], 0)
