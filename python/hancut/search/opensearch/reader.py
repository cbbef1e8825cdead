"""Runs query plans on OpenSearch."""

from __future__ import annotations

import base64
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any

from hancut._errors import LimitError, SearchIndexError
from hancut.search._documents import load
from hancut.search._fields import Value, engine_field
from hancut.search._index import BY_SCORE, Page
from hancut.search._settings import Settings
from hancut.search._weights import MOST, Weight
from hancut.search.query.limits import MAX_CLAUSES
from hancut.search.query.plan import Affix, Bool, Node, Term

from .bulk import call
from .compiler import Json, compile_plan
from .wildcards import without_completions

if TYPE_CHECKING:
    from opensearchpy import OpenSearch

SOURCE = "source"

_RESULT_WINDOW = 10_000  # The default of index.max_result_window
_STEP = 1_000
_BUCKETS = 60_000  # The default of search.max_buckets is 65,535.
_KEEP_ALIVE = "5m"
_BY_ID = {engine_field("id"): "asc"}
_WEIGHTED_SCORE = """
def values = doc[params.field];
if (values.size() == 0) return _score;
double value = values.value, lift = params.most - 1;
if (params.half_life > 0)
    return _score * (1 + lift * Math.pow(0.5, Math.max(params.now - value, 0) / params.half_life));
return _score * (params.most - 2 * lift / (1 + Math.pow(1 + Math.max(value, 0), 0.25)));
"""
"""`Weight.factor`, in the server's language."""


class OpenSearchReader:
    """Searches one index. A search that some shard did not answer in full is an error."""

    max_clauses: int | None = MAX_CLAUSES

    def __init__(self, client: OpenSearch, name: str, settings: Settings) -> None:
        self.settings = settings
        self._client = client
        self._name = name

    def find(self, plan: Node, page: Page) -> list[tuple[float | None, dict[str, Any]]]:
        """The score and document of each hit."""
        keys = page.sort or (BY_SCORE,)
        order: list[Json] = []
        for name, descending in keys:
            key = {"order": "desc" if descending else "asc", "mode": "min", "missing": "_last"}
            order.append({engine_field(name): key} if name else {"_score": "desc"})
        # Ids break ties, which replicas would otherwise order differently from page to page.
        if all(key.field != "id" for key in page.sort):
            order.append(_BY_ID)
        query = _weighted(compile_plan(plan), page.weight)
        body = {"query": query, "sort": order, "_source": [SOURCE]}
        if page.offset + page.limit <= _RESULT_WINDOW:
            hits = self._search(body | {"from": page.offset, "size": page.limit})["hits"]
        else:
            with closing(self.scan(body)) as everything:
                wanted = islice(everything, min(page.offset, 2**40), None)
                hits = list(islice(wanted, min(page.limit, 2**40)))
        at = keys.index(BY_SCORE) if BY_SCORE in keys else None
        return [(None if at is None else hit["sort"][at], stored_document(hit)) for hit in hits]

    def count(self, plan: Node) -> int:
        """How many documents match."""
        query = compile_plan(plan)
        total = self._search({"query": query, "size": 0, "track_total_hits": True})["total"]
        return int(total["value"])

    def sample(self, plan: Node, size: int) -> tuple[int, Iterator[dict[str, Any]]]:
        """The number of matches, and at most `size` of them from all over the index."""
        shuffled = {"random_score": {"seed": 0, "field": "_seq_no"}, "boost_mode": "replace"}
        query = {"function_score": {"query": compile_plan(plan), **shuffled}}
        body = {"query": query, "size": size, "_source": [SOURCE], "track_total_hits": True}
        found = self._search(body)
        return found["total"]["value"], map(stored_document, found["hits"])

    def facets(self, plan: Node, sizes: Mapping[str, int]) -> dict[str, list[tuple[Value, int]]]:
        """The commonest values of some fields among the matches, the lesser first in a tie."""
        facets = {}
        for name, size in sizes.items():
            terms = {"field": engine_field(name), "size": size, "shard_size": _BUCKETS}
            terms["show_term_doc_count_error"] = True
            body = {"query": compile_plan(plan), "size": 0, "aggs": {"all": {"terms": terms}}}
            counted = self._answer(body)["aggregations"]["all"]
            buckets, doubt = counted["buckets"], "doc_count_error_upper_bound"
            # A value that some shard left out may be counted too low, or belong among these.
            if any(bucket[doubt] or bucket["doc_count"] < counted[doubt] for bucket in buckets):
                raise LimitError(
                    f"a shard has more than {_BUCKETS:,} values of {name!r} among the matches, too "
                    "many to count exactly: narrow the search"
                )
            facets[name] = [(bucket["key"], bucket["doc_count"]) for bucket in buckets]
        return facets

    def frequencies(self, terms: Sequence[Term]) -> tuple[int, list[int]]:
        """The number of documents, and how many of them hold each term."""
        filters = {"filters": [{"match_all": {}}, *map(compile_plan, terms)]}
        answer = self._answer({"size": 0, "aggs": {"all": {"filters": filters}}})
        size, *counts = (b["doc_count"] for b in answer["aggregations"]["all"]["buckets"])
        return size, counts

    def ids(self, prefix: str, plan: Node) -> Iterator[str]:
        """The ids of the matches that start with `prefix`, in order."""
        query = compile_plan(Bool(must=(Affix("id", prefix), plan)))
        hits = self.scan({"query": query, "sort": [_BY_ID], "_source": False})
        return (hit["sort"][0] for hit in hits)

    def everything(self) -> Iterator[Json]:
        """Every document, with the sequence number that a conditional write needs."""
        return self.scan({"sort": [_BY_ID], "_source": [SOURCE], "seq_no_primary_term": True})

    def scan(self, body: Json) -> Generator[Json, None, None]:
        """Every hit of a sorted search, as of one point in time."""
        client = self._client
        options = {"keep_alive": _KEEP_ALIVE, "allow_partial_pit_creation": "false"}
        point = call(client.create_pit, 0, index=self._name, params=options)["pit_id"]
        try:
            body = body | {"size": _STEP, "pit": {"id": point, "keep_alive": _KEEP_ALIVE}}
            while hits := self._search(body)["hits"]:
                yield from hits
                body["search_after"] = hits[-1]["sort"]
        finally:
            with suppress(SearchIndexError):  # It also expires by itself.
                call(client.delete_pit, 0, body={"pit_id": [point]})

    def _search(self, body: Json) -> Any:
        return self._answer(body)["hits"]

    def _answer(self, body: Json) -> Any:
        try:
            return self._ask(body)
        except SearchIndexError as error:
            if "maxClauseCount" not in str(error):
                raise
        try:
            return self._ask(without_completions(body))
        except SearchIndexError as error:
            raise LimitError(
                f"the query has more clauses or completions than the server allows: {error}"
            ) from error

    def _ask(self, body: Json) -> Any:
        answer = call(
            self._client.search,
            0,
            index=None if "pit" in body else self._name,
            body={"track_total_hits": False} | body,
            allow_partial_search_results=False,
            # Shards share their term statistics, so that their number does not affect ranking.
            search_type="dfs_query_then_fetch",
        )
        shards = answer["_shards"]
        if answer["timed_out"]:
            raise SearchIndexError(f"the search of {self._name!r} timed out on the server")
        if shards["successful"] < shards["total"]:
            raise SearchIndexError(
                f"only {shards['successful']} of the {shards['total']} shards of {self._name!r} "
                f"answered: {shards.get('failures', 'the others are unavailable')}"
            )
        return answer


def _weighted(query: Json, weight: Weight | None) -> Json:
    if weight is None:
        return query
    params = asdict(weight) | {"field": engine_field(weight.field), "most": MOST}
    return {
        "script_score": {"query": query, "script": {"source": _WEIGHTED_SCORE, "params": params}}
    }


def source_string(source: bytes) -> str:
    """A stored document as one string, so that the server neither maps nor alters it."""
    try:
        return source.decode()
    except UnicodeDecodeError:  # A lone surrogate
        return base64.b64encode(source).decode()


def stored_document(hit: Json) -> dict[str, Any]:
    """The document of a hit."""
    source: str = hit["_source"][SOURCE]
    if not source.startswith("{"):
        source = base64.b64decode(source).decode(errors="surrogatepass")
    return load(source)
