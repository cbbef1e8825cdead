"""A search index on an OpenSearch cluster."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING, Any

from hancut._analysis.analyzer import Analyzer
from hancut._errors import SearchIndexError
from hancut._pickles import public
from hancut.search._documents import Checked, Document, check, checked_batches
from hancut.search._fields import (
    FieldSpec,
    read_fields,
)
from hancut.search._index import SearchIndex
from hancut.search._settings import Settings, check_version
from hancut.search.query.plan import Everything
from hancut.search.query.planner import Boosts, Filter, Planner

from .bulk import Change, RejectedDocumentsError, call, send
from .compiler import Json, compile_plan
from .mapping import make_bodies, make_mappings
from .reader import OpenSearchReader, stored_document

if TYPE_CHECKING:
    from opensearchpy import OpenSearch

PATIENCE = 300.0

_MAX_ID_BYTES = 512
_BATCH = 500
_INLINE_BYTES = 64_000
"""Every node holds every mapping in memory, so larger settings go to an index of their own."""
_CHUNK_BYTES = 1_000_000


@public("hancut.search")
class OpenSearchIndex(SearchIndex):
    """The search of `TantivyIndex` on an OpenSearch cluster. Make one with `create` or `open`.

    Text is analyzed in the client, so the server needs no plugin. Any number of processes may
    write at once. There are no transactions: a change is durable as soon as its call returns,
    and `commit` only makes sure that searches see it.

    Attributes:
        patience: For how many seconds a write is tried again while the server is busy or away.
    """

    def __init__(self, client: OpenSearch, name: str, settings: Settings) -> None:
        self.client = client
        self.name = name
        self.patience = PATIENCE
        self._current = OpenSearchReader(client, name, settings)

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
        layout = {} if replicas is None else {"number_of_replicas": replicas}
        mappings = make_mappings(settings) | {"_meta": _save(client, name, settings)}
        body = {"settings": layout | {"number_of_shards": shards}, "mappings": mappings}
        call(client.indices.create, 0, index=name, body=body)
        return cls(client, name, settings)

    @classmethod
    def open(cls, client: OpenSearch, name: str) -> OpenSearchIndex:
        """Open an index, with the fields and analyzer that are stored with it."""
        if not cls.exists(client, name):
            raise SearchIndexError(f"there is no index {name!r} on the server")
        (found,) = call(client.indices.get_mapping, 0, index=name).values()
        meta = found["mappings"].get("_meta", {}).get("hancut")
        if meta is None:
            raise SearchIndexError(f"the index {name!r} was not made by hancut")
        check_version(meta.get("format"), name)
        return cls(client, name, Settings.unpack(_fetch(client, meta), name))

    @staticmethod
    def exists(client: OpenSearch, name: str) -> bool:
        """Whether the server has an index of this name."""
        if not name or name[0] in "_-+." or any(character in name for character in "*,:"):
            raise SearchIndexError(f"{name!r} cannot name a single index")
        return bool(call(client.indices.exists, 0, index=name))

    def add(self, documents: Document | Iterable[Document]) -> None:
        """Add dicts that each have an `id`, as `TantivyIndex.add` does.

        If the server refuses some, the rest are still sent, and `RejectedDocumentsError` is raised
        at the end with every refused id.
        """
        rejected: dict[str, str] = {}
        try:
            for batch in checked_batches(documents, self.fields):
                rejected |= self._send(_changes(self._current.settings, batch))
        except Exception as error:
            if rejected:
                error.add_note(f"Before that, {RejectedDocumentsError(rejected)}")
            raise
        _raise_if_any(rejected)

    def commit(self) -> None:
        """Make the changes so far visible to searches."""
        shards = call(self.client.indices.refresh, self.patience, index=self.name)["_shards"]
        if shards["failed"]:
            raise SearchIndexError(f"some shards could not be refreshed: {shards.get('failures')}")

    def reindex(self) -> None:
        """Analyze every stored document again, in place.

        Each document stays findable, and one that is changed meanwhile keeps that change.
        """
        self.commit()
        settings = Settings.new(self.fields, self.analyzer)
        call(
            self.client.indices.put_mapping,
            self.patience,
            index=self.name,
            body=make_mappings(settings),
        )
        hits = self._current.everything()
        rejected: dict[str, str] = {}
        while found := list(islice(hits, _BATCH)):
            batch = [check(stored_document(hit), settings.fields, 0) for hit in found]
            changes = _changes(settings, batch)
            for change, hit in zip(changes, found, strict=True):
                change.action["index"]["if_seq_no"] = hit["_seq_no"]
                change.action["index"]["if_primary_term"] = hit["_primary_term"]
            rejected |= self._send(changes)
        _raise_if_any(rejected)
        meta = {"_meta": _save(self.client, self.name, settings)}
        call(self.client.indices.put_mapping, self.patience, index=self.name, body=meta)
        self._current = OpenSearchReader(self.client, self.name, settings)
        self.commit()

    def dsl(
        self,
        query: str,
        *,
        syntax: bool = True,
        fields: Boosts | None = None,
        filter: Filter | None = None,
    ) -> dict[str, Any]:
        """The query DSL for a search, to use in requests of your own, such as aggregations."""
        planner = Planner(self.analyzer, self.fields, fields)
        plan = planner.query(query, filter) if syntax else planner.plain(query, filter)
        return compile_plan(plan, self.fields)

    def __len__(self) -> int:
        return self._current.count(Everything())

    def __repr__(self) -> str:
        return f"<OpenSearchIndex {self.name}>"

    def _reader(self) -> OpenSearchReader:
        return self._current

    def _delete(self, ids: list[str]) -> None:
        rejected: dict[str, str] = {}
        for at in range(0, len(ids), _BATCH):
            batch = ids[at : at + _BATCH]
            rejected |= self._send([Change(key, {"delete": _address(key)}) for key in batch])
        _raise_if_any(rejected)

    def _send(self, changes: list[Change]) -> dict[str, str]:
        # The server would answer a write to a deleted index by creating one with guessed fields.
        if not call(self.client.indices.exists, self.patience, index=self.name):
            raise SearchIndexError(f"the index {self.name!r} has been deleted")
        return send(self.client, self.name, changes, self.patience)


def _changes(settings: Settings, batch: list[Checked]) -> list[Change]:
    bodies = make_bodies(settings, batch)
    return [
        Change(checked.id, {"index": _address(checked.id)}, body)
        for checked, body in zip(batch, bodies, strict=True)
    ]


def _raise_if_any(rejected: dict[str, str]) -> None:
    if rejected:
        raise RejectedDocumentsError(rejected)


def _address(key: str) -> Json:
    encoded = key.encode()
    return {"_id": key if len(encoded) <= _MAX_ID_BYTES else hashlib.sha256(encoded).hexdigest()}


def _save(client: OpenSearch, name: str, settings: Settings) -> Json:
    """Store large settings in a hidden index, and return the mapping's `_meta`."""
    packed = settings.pack()
    meta: Json = {"format": settings.format}
    if len(packed) <= _INLINE_BYTES:
        return {"hancut": meta | {"settings": base64.b64encode(packed).decode()}}
    store = f"{name}.hancut"
    layout = {
        "settings": {"hidden": True, "number_of_shards": 1, "auto_expand_replicas": "0-2"},
        "mappings": {"dynamic": "strict", "properties": {"chunk": {"type": "binary"}}},
    }
    if not call(client.indices.exists, 0, index=store):
        call(client.indices.create, 0, index=store, body=layout)
    chunks = []
    for at in range(0, len(packed), _CHUNK_BYTES):
        chunk = packed[at : at + _CHUNK_BYTES]
        # Named by its content, a chunk never replaces one that another index still needs.
        chunks.append(hashlib.sha256(chunk).hexdigest())
        body = {"chunk": base64.b64encode(chunk).decode()}
        call(client.index, PATIENCE, index=store, id=chunks[-1], body=body)
    return {"hancut": meta | {"store": store, "chunks": chunks}}


def _fetch(client: OpenSearch, meta: Json) -> bytes:
    if "settings" in meta:
        return base64.b64decode(meta["settings"])
    chunks = (call(client.get, 0, index=meta["store"], id=key) for key in meta["chunks"])
    return b"".join(base64.b64decode(chunk["_source"]["chunk"]) for chunk in chunks)
