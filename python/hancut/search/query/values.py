"""Plans conditions on keywords, numbers and dates."""

from __future__ import annotations

from hancut.search._fields import Kind, interval

from .plan import Bool, Exists, Node, OneOf, Range, all_of, any_of


def plan_values(name: str, kind: Kind, values: list[object]) -> Node:
    """What matches one of some values. Raises `ValueError` if one is not of the field's kind."""
    if kind == "date":
        return any_of([plan_range(name, kind, value, value) for value in values])
    return OneOf(name, [interval(kind, value)[0] for value in values])


def plan_range(
    name: str,
    kind: Kind,
    low: object,
    high: object,
    include_low: bool = True,
    include_high: bool = True,
) -> Node:
    """What matches a value between two bounds, of which `None` is open."""
    if kind == "text":
        raise ValueError("a range needs a keyword, number or date field")
    lower, upper = (None if bound is None else interval(kind, bound) for bound in (low, high))
    given = [bound for bound in (lower, upper) if bound]
    if not given:
        return Exists(name)
    are_days = {first != last for first, last in given}
    if len(are_days) > 1:
        ends = (low, None, include_low, True), (None, high, True, include_high)
        return all_of([plan_range(name, kind, *end) for end in ends])
    # A day that is included counts whole, and so does one that is left out.
    bounds = (
        lower[not include_low] if lower else None,
        upper[include_high] if upper else None,
        include_low or low is None,
        include_high or high is None,
    )
    if not are_days.pop():
        return Range(name, *bounds)
    # A day means the day that a value was written with, whatever its time zone.
    in_utc = Bool(must=(Range(name, *bounds),), must_not=(Exists(name, "local"),))
    return any_of([Range(name, *bounds, part="local"), in_utc])
