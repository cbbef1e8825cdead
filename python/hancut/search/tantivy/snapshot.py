"""Runs query plans on the committed documents of a tantivy index."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import nsmallest
from typing import Any

import tantivy
from tantivy import Query

from hancut._errors import LimitError
from hancut.search._documents import load
from hancut.search._fields import Value, engine_field
from hancut.search._index import Page
from hancut.search._settings import Settings
from hancut.search.query.plan import Node, Term

from .compiler import Compiler
from .files import DamageError
from .folder import Reporting
from .order import Found, by_score, unranked
from .sampling import Sampler
from .schema import ID, SOURCE, checksum, unpacked
from .sorting import Sorter

_SCAN_STEP = 200_000
_BUCKETS = 60_000  # tantivy refuses to return more than 65,000.
_EVERY_VALUE = 2**32 - 1  # A segment that left values out would make the counts wrong.


class _Searching(Reporting):
    """A block in which tantivy's own limits become ours too."""

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None:
            return
        message = str(error) if type(error) is ValueError else ""
        if "max expansions" in message or "regex exceeds size limit" in message:
            raise LimitError(f"a term with a * is too long, or fits too many: {error}") from None
        if "memory limit" in message:
            raise LimitError(f"a facet has too many values to count: {error}") from None
        super().__exit__(kind, error, traceback)


_SEARCHING = _Searching("tantivy could not run the search")


class Snapshot:
    """The committed documents at one moment."""

    max_clauses: int | None = None

    def __init__(
        self, settings: Settings, schema: tantivy.Schema, searcher: tantivy.Searcher
    ) -> None:
        self.settings = settings
        self.searcher = searcher
        self.compiler = Compiler(schema, settings.fields, searcher)
        self._sampler = Sampler(searcher, self.compiler)

    def __len__(self) -> int:
        return self.searcher.num_docs

    def find(self, plan: Node, page: Page) -> Sequence[tuple[float | None, dict[str, Any]]]:
        """The score and document of each hit."""
        # tantivy reserves memory for the whole page, however few documents there are.
        limit = min(page.limit, len(self) - page.offset)
        if limit <= 0:
            return []
        with _SEARCHING:
            if page.sort or page.weight:
                return Sorter(self, plan, replace(page, limit=limit)).hits()
            return by_score(self, plan, page.offset, page.offset + limit)

    def count(self, plan: Node) -> int:
        """How many documents match."""
        with _SEARCHING:
            return self.compiler.count(unranked(plan))

    def sample(self, plan: Node, size: int) -> tuple[int, Iterator[dict[str, Any]]]:
        """The number of matches, and at most `size` of them from all over the index."""
        with _SEARCHING:
            total, addresses = self._sampler.sample(plan, size)
        return total, map(self.document, addresses)

    def facets(self, plan: Node, sizes: Mapping[str, int]) -> dict[str, list[tuple[Value, int]]]:
        """The commonest values of some fields among the matches, the lesser first in a tie."""
        facets = {}
        with _SEARCHING:
            query = self.compiler.compile(unranked(plan))
            for name, size in sizes.items():
                terms = {
                    "field": engine_field(name),
                    "size": _BUCKETS,
                    "segment_size": _EVERY_VALUE,
                }
                answer = self.searcher.aggregate(query, {"all": {"terms": terms}})
                buckets = answer["all"]["buckets"]
                best = nsmallest(size, [(-each["doc_count"], each["key"]) for each in buckets])
                read = float if self.settings.fields[name].kind == "float" else lambda key: key
                facets[name] = [(read(value), -count) for count, value in best]
        return facets

    def frequencies(self, terms: Sequence[Term]) -> tuple[int, list[int]]:
        """The number of documents, and how many of them hold each term."""
        with _SEARCHING:
            return self.compiler.frequencies(terms)

    def ids(self, prefix: str, plan: Node) -> Iterator[str]:
        """The ids of the matches that start with `prefix`, in order."""
        with _SEARCHING:
            query = self.compiler.compile(plan)
            terms = self.searcher.terms_with_prefix(ID, prefix, filter_query=query)
        return iter(sorted(term for term, documents in terms if documents))

    def documents(self) -> Iterator[dict[str, Any]]:
        """Every stored document."""
        for offset in range(0, len(self), _SCAN_STEP):
            with _SEARCHING:
                for _, address in self.top(Query.all_query(), _SCAN_STEP, offset=offset):
                    yield self.document(address)

    def top(self, query: Query, limit: int, **options: Any) -> list[Found]:
        """The first matches."""
        return list(map(Found._make, self.searcher.search(query, limit, False, **options).hits))

    def document(self, address: tantivy.DocAddress) -> dict[str, Any]:
        """The stored document at an address."""
        stored = self.searcher.doc(address).get_all(SOURCE)
        if stored[-1] != checksum(stored[0]) and len(stored) > 1:  # 0.1.0 stored none.
            raise DamageError("a stored document")
        return load(unpacked(stored[0]))
