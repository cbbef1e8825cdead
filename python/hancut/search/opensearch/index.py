"""A search index on an OpenSearch cluster."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from hancut._analysis.analyzer import Analyzer
from hancut._errors import SearchIndexError
from hancut._pickles import public
from hancut.search._batches import Batch, checked_batches
from hancut.search._documents import Document, load
from hancut.search._fields import (
    FieldSpec,
    read_fields,
)
from hancut.search._index import SearchIndex, planner_for
from hancut.search._settings import Settings
from hancut.search.query.plan import Everything, Node
from hancut.search.query.planner import Boosts, Filter, Match

from . import stored
from .bulk import NOT_OPENSEARCH, PATIENCE, Change, RejectedDocumentsError, call, send
from .compiler import Json, compile_plan
from .mapping import make_bodies, make_mappings
from .reader import OpenSearchReader, stored_document

if TYPE_CHECKING:
    from opensearchpy import OpenSearch

_MAX_ID_BYTES = 512
_BATCH = 500
_REMEMBER_DELETIONS = "10m"
"""For this long, a request that arrives late cannot bring a deleted document back."""


@public("hancut.search")
class OpenSearchIndex(SearchIndex):
    """The search of `TantivyIndex` on an OpenSearch cluster. Make one with `create` or `open`.

    Text is analyzed in the client, so the server needs no plugin. Any number of processes may
    write at once. There are no transactions: a change is durable as soon as its call returns,
    and `commit` only makes sure that searches see it. The name may be an alias of one index, and
    may be moved to another at any time.

    Attributes:
        patience: For how many seconds a write is tried again while the server is busy or away.
    """

    def __init__(self, client: OpenSearch, name: str) -> None:
        self.client = client
        self.name = name
        self.patience = PATIENCE
        self._known = stored.load(client, name, 0)

    @classmethod
    def create(
        cls,
        client: OpenSearch,
        name: str,
        fields: FieldSpec,
        analyzer: Analyzer | None = None,
        *,
        shards: int = 1,
        replicas: int | None = None,
    ) -> OpenSearchIndex:
        """Create an index. Nothing is ever overwritten.

        Args:
            client: An `opensearchpy.OpenSearch`, with your authentication and TLS settings.
            name: The name of the new index.
            fields: As for `TantivyIndex.create`.
            analyzer: It is stored on the server, with its user words and any model of your own.
            shards: The number of primary shards.
            replicas: The number of copies of each. By default, the cluster decides.
        """
        settings = Settings.new(read_fields(fields), analyzer)
        if cls.exists(client, name):
            raise SearchIndexError(f"the index {name!r} already exists: open it, or delete it")
        layout = {"number_of_shards": shards, "gc_deletes": _REMEMBER_DELETIONS}
        layout |= {} if replicas is None else {"number_of_replicas": replicas}
        mappings = make_mappings(settings) | {"_meta": stored.save(client, name, settings)}
        body = {"settings": layout, "mappings": mappings}
        call(client.indices.create, 0, index=name, body=body)
        return cls(client, name)

    @classmethod
    def open(cls, client: OpenSearch, name: str) -> OpenSearchIndex:
        """Open an index or an alias, with the fields and analyzer that are stored with it."""
        return cls(client, name)

    @staticmethod
    def exists(client: OpenSearch, name: str) -> bool:
        """Whether the server has an index or an alias of this name."""
        return stored.exists(client, name)

    def add(self, documents: Document | Iterable[Document]) -> None:
        """Add dicts that each have an `id`, as `TantivyIndex.add` does.

        If the server refuses some, the rest are still sent, and `RejectedDocumentsError` is raised
        at the end with every refused id.
        """
        rejected: dict[str, str] = {}
        fields = self._follow(self.patience)[1].fields

        def changes(batch: Batch, settings: Settings) -> list[Change]:
            if settings.fields == fields:
                return _changes([batch], settings)
            # The alias has moved.
            again = (load(source.decode(errors="surrogatepass")) for source in batch.sources)
            return _changes(checked_batches(again, settings.fields), settings)

        try:
            for batch in checked_batches(documents, fields, _BATCH):
                rejected |= self._send(partial(changes, batch))
        except Exception as error:
            if rejected:
                error.add_note(f"Before that, {RejectedDocumentsError(rejected)}")
            raise
        _raise_if_any(rejected)

    def commit(self) -> None:
        """Make the changes so far visible to searches."""
        shards = call(self.client.indices.refresh, self.patience, index=self.name).get("_shards")
        if shards is None:
            raise SearchIndexError(NOT_OPENSEARCH)
        if shards["failed"]:
            raise SearchIndexError(f"some shards could not be refreshed: {shards.get('failures')}")

    def reindex(self) -> None:
        """Analyze every stored document again, in place.

        Each document stays findable, and one that is changed meanwhile keeps that change.
        """
        # By its own name throughout, because an alias may move to an index with other settings.
        identity, old = self._follow(self.patience)
        index = OpenSearchIndex(self.client, identity.name)
        index.patience = self.patience
        settings = Settings.new(old.fields, old.analyzer)
        put = partial(call, self.client.indices.put_mapping, self.patience, index=index.name)
        put(body=make_mappings(settings))
        index._rewrite(settings)
        put(body={"_meta": stored.save(self.client, index.name, settings)})
        if settings.format != old.format:  # Until now, other writers were using the old layout.
            index._rewrite(settings)

    def dsl(
        self,
        query: str,
        *,
        syntax: bool = True,
        fields: Boosts | None = None,
        filter: Filter | None = None,
        match: Match = "any",
    ) -> dict[str, Any]:
        """The query DSL for a search, to use in requests of your own, such as aggregations."""
        planner = planner_for(self._reader(), fields, match)
        plan = planner.query(query, filter) if syntax else planner.plain(query, filter)
        return compile_plan(plan)

    def __len__(self) -> int:
        return self._reader().count(Everything())

    def __repr__(self) -> str:
        return f"<OpenSearchIndex {self.name}>"

    def _reader(self) -> OpenSearchReader:
        return OpenSearchReader(self.client, self.name, self._follow(0)[1])

    def _follow(self, patience: float) -> tuple[stored.Identity, Settings]:
        """The index that the name stands for now, and its settings."""
        known = self._known
        if stored.identify(self.client, self.name, patience) != known[0]:
            known = self._known = stored.load(self.client, self.name, patience)
        return known

    def _delete(self, ids: list[str]) -> None:
        rejected: dict[str, str] = {}
        for at in range(0, len(ids), _BATCH):
            rejected |= self._send(partial(_deletions, ids[at : at + _BATCH]))
        _raise_if_any(rejected)

    def _delete_matches(self, plan: Node) -> None:
        self.commit()
        super()._delete_matches(plan)

    def _send(self, changes: Callable[[Settings], list[Change]]) -> dict[str, str]:
        """Make changes for the current settings, and again if those were replaced meanwhile."""
        # Asked first, since the server answers a write to a deleted index by creating a new one.
        identity, settings = self._follow(self.patience)
        while True:
            rejected = send(self.client, self.name, changes(settings), self.patience)
            before, (identity, settings) = identity, self._follow(self.patience)
            if identity == before:
                return rejected

    def _rewrite(self, settings: Settings) -> None:
        self.commit()
        hits = self._reader().everything()
        rejected: dict[str, str] = {}
        while found := list(islice(hits, _BATCH)):
            batches = checked_batches(map(stored_document, found), settings.fields)
            changes = _changes(batches, settings)
            for change, hit in zip(changes, found, strict=True):
                change.target |= {
                    "if_seq_no": hit["_seq_no"],
                    "if_primary_term": hit["_primary_term"],
                }
                change.target |= {"routing": hit["_routing"]} if "_routing" in hit else {}
            self._follow(self.patience)  # It must not have been deleted.
            rejected |= send(self.client, self.name, changes, self.patience)
        _raise_if_any(rejected)
        self.commit()


def _changes(batches: Iterable[Batch], settings: Settings) -> list[Change]:
    return [
        Change(key, _address(key), body)
        for batch in batches
        for key, body in zip(batch.ids, make_bodies(settings, batch), strict=True)
    ]


def _deletions(ids: list[str], settings: Settings) -> list[Change]:
    return [Change(key, _address(key)) for key in ids]


def _raise_if_any(rejected: dict[str, str]) -> None:
    if rejected:
        raise RejectedDocumentsError(rejected)


def _address(key: str) -> Json:
    encoded = key.encode()
    return {"_id": key if len(encoded) <= _MAX_ID_BYTES else hashlib.sha256(encoded).hexdigest()}
