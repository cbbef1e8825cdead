"""Sorts the matches of a plan by fields and by score, and weights their scores by a field."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import groupby
from typing import Any, TypeAlias

from tantivy import Order

from hancut.search._documents import field_values, read_id
from hancut.search._fields import engine_field
from hancut.search._index import BY_SCORE, Page, SortKey
from hancut.search._weights import MOST, Weight
from hancut.search.query.plan import Bool, Exists, Node, OneOf, Range

from .order import Found, Source, unranked

Place: TypeAlias = tuple[int, int]

_BY_ID = SortKey("id", False)
_FIRST_WINDOW = 500
_SAME_SCORE = 1e-6
"""Scores this close are a tie: the order in which tantivy adds terms up changes the last digit."""


class Sorter:
    """Finds one page of hits that are sorted or weighted."""

    def __init__(self, source: Source, plan: Node, page: Page) -> None:
        self._source = source
        self._plan = plan
        self._page = page
        self._documents: dict[Place, dict[str, Any]] = {}
        self._scores: dict[Place, float] = {}

    def hits(self) -> list[tuple[float | None, dict[str, Any]]]:
        """The document of each hit, and its score if that counts in the order."""
        page = self._page
        start, stop = page.offset, page.offset + page.limit
        if page.sort:
            hits = self._sorted(self._plan, [*page.sort, _BY_ID], start, stop)
        else:
            hits = self._best(self._plan, stop, with_ties=False)[start:stop]
        if page.sort and BY_SCORE not in page.sort:
            return [(None, self._document(found)) for found in hits]
        return list(zip(self._column(hits, BY_SCORE), map(self._document, hits), strict=True))

    def _sorted(self, plan: Node, keys: Sequence[SortKey], start: int, stop: int) -> list[Found]:
        """The hits from `start` up to `stop`.

        tantivy sorts by one field. Hits that tie on it are sorted here, unless their run goes on
        past `stop`: it may be very long, and so is searched again, by the remaining keys.
        """
        key, *later = keys
        if key == BY_SCORE:
            return self._arranged(self._best(plan, stop, with_ties=True), keys, start, stop)
        hits = self._source.top(
            self._source.compiler.compile(unranked(plan)),
            stop + 1,
            order_by_field=engine_field(key.field),
            order=Order.Desc if key.descending else Order.Asc,
        )
        if key.field == "id":
            return hits[start:stop]
        last = hits[stop].key if len(hits) > stop else object()
        whole = [found for found in hits if found.key != last]
        page = self._arranged(whole, keys, start, stop)
        if len(whole) < min(stop, len(hits)):
            tied = _with_least(plan, key.field, last)
            page += self._sorted(tied, later, max(start - len(whole), 0), stop - len(whole))
        return page

    def _arranged(
        self, hits: list[Found], keys: Sequence[SortKey], start: int, stop: int
    ) -> list[Found]:
        """A slice of hits in the order of `keys`. Only ties that reach it are broken."""
        if len(hits) < 2:
            return hits[start:stop]
        page, at = [], 0
        for run in self._runs(hits, keys[0]):
            if start < at + len(run) and at < stop:
                page += self._arranged(run, keys[1:], max(start - at, 0), stop - at)
            at += len(run)
        return page

    def _runs(self, hits: list[Found], key: SortKey) -> Iterator[list[Found]]:
        """The hits that tie on a key, in its order. Those without a value come last."""
        rows = list(zip(self._column(hits, key), hits, strict=True))
        present = [row for row in rows if row[0] is not None]
        present.sort(key=lambda row: row[0], reverse=key.descending)
        for at in range(1, len(present)) if key == BY_SCORE else ():
            if present[at][0] >= present[at - 1][0] * (1 - _SAME_SCORE):
                present[at] = present[at - 1][0], present[at][1]
        for _, run in groupby(present, key=lambda row: row[0]):
            yield [found for _, found in run]
        yield [found for value, found in rows if value is None]

    def _column(self, hits: list[Found], key: SortKey) -> list[Any]:
        """The score of each hit, or its least value of a field."""
        if key == BY_SCORE:
            if unscored := [found for found in hits if found.place not in self._scores]:
                ids = OneOf("id", [read_id(self._document(f)["id"], "an id") for f in unscored])
                self._score(self._top(self._plan, ids, len(unscored)))
            return [self._scores[found.place] for found in hits]
        if self._source.settings.fields[key.field].kind != "keyword":
            addresses = [found.address for found in hits]
            return self._source.searcher.fast_field_values(engine_field(key.field), addresses)
        documents = map(self._document, hits)
        return [min(field_values(each, key.field, "keyword"), default=None) for each in documents]

    def _best(self, plan: Node, count: int, *, with_ties: bool) -> list[Found]:
        """Some hits by falling score, among which are the best `count`, and any that tie with them.

        Each round takes the most relevant hits. One that it missed is no more relevant than the
        last, so it needs a certain weight to count. The next round asks only for such hits.
        """
        weight, size = self._page.weight, max(2 * count, _FIRST_WINDOW)
        most = MOST if weight else 1
        seen: dict[Place, Found] = {}
        values: set[Any] = {None}
        heavy: Node | None = None
        while True:
            hits = self._top(plan, heavy, size)
            if len(hits) > count:  # No weight lifts a hit from further below.
                least = hits[count - 1].key * (1 - 2 * _SAME_SCORE) / most
                hits = [found for found in hits if found.key >= least]
            values.update(self._score(hits))
            seen.update((found.place, found) for found in hits)
            if len(hits) < size:
                break
            bar = nlargest(count, map(self._scores.__getitem__, seen))[-1]
            bar -= (bar * _SAME_SCORE + 1e-30) * with_ties
            if hits[-1].key * most <= bar:
                break
            if weight and (light := [v for v in values if hits[-1].key * weight.factor(v) <= bar]):
                heavy = _above(weight, max((v for v in light if v is not None), default=None))
            size *= 4
        places = sorted(seen, key=lambda place: (-self._scores[place], place))
        return [seen[place] for place in places]

    def _top(self, plan: Node, condition: Node | None, size: int) -> list[Found]:
        plan = Bool(must=(plan,), filter=(condition,)) if condition else plan
        return self._source.top(self._source.compiler.compile(plan), size)

    def _score(self, hits: list[Found]) -> list[Any]:
        """Note the weighted scores of hits, and return the values that weighted them."""
        weight = self._page.weight
        values = self._column(hits, SortKey(weight.field, False)) if weight else [None] * len(hits)
        for found, value in zip(hits, values, strict=True):
            self._scores.setdefault(
                found.place, found.key * (weight.factor(value) if weight else 1)
            )
        return values

    def _document(self, found: Found) -> dict[str, Any]:
        if found.place not in self._documents:
            self._documents[found.place] = self._source.document(found.address)
        return self._documents[found.place]


def _above(weight: Weight, value: Any) -> Node:
    if value is None:
        return Exists(weight.field)
    return Range(weight.field, value, None, include_low=False)


def _with_least(plan: Node, name: str, value: Any) -> Node:
    """The matches whose least value of a field is `value`."""
    if value is None:
        return Bool(must=(plan,), must_not=(Exists(name),))
    lesser = Range(name, None, value, include_high=False)
    return Bool(must=(plan,), filter=(OneOf(name, [value]),), must_not=(lesser,))
