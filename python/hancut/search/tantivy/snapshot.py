"""Runs query plans on the committed documents of a tantivy index."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import tantivy
from tantivy import Query

from hancut.search._documents import load
from hancut.search._fields import value_field
from hancut.search._index import Page
from hancut.search._settings import Settings
from hancut.search.query.plan import Bool, Everything, Node, Text

from .compiler import Compiler, count
from .folder import Reporting
from .schema import ID, SOURCE
from .shortlist import rank

_SCAN_STEP = 200_000
_searching = Reporting("tantivy could not run the search")


class Snapshot:
    """The committed documents at one moment."""

    def __init__(
        self, settings: Settings, schema: tantivy.Schema, searcher: tantivy.Searcher
    ) -> None:
        self.settings = settings
        self.searcher = searcher
        self._compiler = Compiler(schema, settings.fields, searcher)

    def __len__(self) -> int:
        return self.searcher.num_docs

    def find(self, plan: Node, page: Page) -> Sequence[tuple[float | None, dict[str, Any]]]:
        """The score and document of each hit."""
        # tantivy reserves memory for the whole page, however few documents there are.
        limit = min(page.limit, len(self) - page.offset)
        if limit <= 0:
            return []
        if page.sort is None:
            return rank(self, plan, page.offset, page.offset + limit)
        found = self._search(
            _unranked(plan),
            limit=limit,
            offset=page.offset,
            order_by_field=value_field(page.sort),
            order=tantivy.Order.Desc if page.descending else tantivy.Order.Asc,
        )
        return [(None, self.document(address)) for _, address in found]

    def count(self, plan: Node) -> int:
        """How many documents match."""
        with _searching:
            return count(self.searcher, self._compiler.compile(_unranked(plan)))

    def ids(self, prefix: str) -> Iterator[str]:
        """The ids that start with `prefix`, in order."""
        terms = self.searcher.terms_with_prefix(ID, prefix, filter_query=Query.all_query())
        return iter(sorted(term for term, documents in terms if documents))

    def documents(self) -> Iterator[dict[str, Any]]:
        """Every stored document."""
        for offset in range(0, len(self), _SCAN_STEP):
            for _, address in self._search(Everything(), limit=_SCAN_STEP, offset=offset):
                yield self.document(address)

    def top(self, plan: Node, limit: int) -> list[tuple[float, tantivy.DocAddress]]:
        """The score and address of the best matches."""
        return self._search(plan, limit=limit)

    def document(self, address: tantivy.DocAddress) -> dict[str, Any]:
        """The stored document at an address."""
        with _searching:
            source: Any = self.searcher.doc(address).get_first(SOURCE)
            return load(source)

    def _search(self, plan: Node, **options: Any) -> list[tuple[Any, tantivy.DocAddress]]:
        with _searching:
            return self.searcher.search(self._compiler.compile(plan), count=False, **options).hits


def _unranked(plan: Node) -> Node:
    """A plan for the same documents, without the clauses that only score."""
    if isinstance(plan, Text):
        return Bool(should=plan.matching())
    if not isinstance(plan, Bool):
        return plan
    should = () if plan.must else tuple(map(_unranked, plan.should))
    return replace(plan, must=tuple(map(_unranked, plan.must)), should=should)
