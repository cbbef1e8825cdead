"""Finds the index that a name or an alias stands for, and keeps its settings on the server."""

from __future__ import annotations

import base64
import hashlib
from typing import TYPE_CHECKING, NamedTuple

from hancut._errors import SearchIndexError
from hancut.search._settings import Settings, check_version

from .bulk import NOT_OPENSEARCH, PATIENCE, call
from .compiler import Json

if TYPE_CHECKING:
    from opensearchpy import OpenSearch

_INLINE_BYTES = 64_000
"""Every node holds every mapping in memory, so larger settings go to an index of their own."""
_CHUNK_BYTES = 1_000_000
_UUID = "*.settings.index.uuid"
_META = "*.mappings._meta.hancut"


class Identity(NamedTuple):
    """It changes when an alias is moved, or an index is made anew or reindexed."""

    name: str
    uuid: str
    revision: str | None


def identify(client: OpenSearch, name: str, patience: float) -> Identity:
    """What `name` stands for now, by one small request."""
    return _describe(client, name, patience, f"{_META}.revision")[0]


def load(client: OpenSearch, name: str, patience: float) -> tuple[Identity, Settings]:
    """What `name` stands for now, and the settings that are stored with it."""
    identity, meta = _describe(client, name, patience, _META)
    if not meta:
        raise SearchIndexError(f"the index {identity.name!r} was not made by hancut")
    check_version(meta.get("format"), name)
    try:
        if "settings" in meta:
            parts = [meta["settings"]]
        else:
            got = (call(client.get, patience, index=meta["store"], id=k) for k in meta["chunks"])
            parts = [chunk["_source"]["chunk"] for chunk in got]
        packed = b"".join(map(base64.b64decode, parts))
    except (KeyError, TypeError, ValueError, SearchIndexError) as error:
        raise SearchIndexError(f"cannot read the settings of {name!r}: {error}") from error
    return identity, Settings.unpack(packed, name)


def save(client: OpenSearch, index: str, settings: Settings) -> Json:
    """Store large settings in a hidden index, and return the mapping's `_meta`."""
    packed = settings.pack()
    meta: Json = {"format": settings.format, "revision": hashlib.sha256(packed).hexdigest()[:16]}
    if len(packed) <= _INLINE_BYTES:
        return {"hancut": meta | {"settings": base64.b64encode(packed).decode()}}
    store = f"{index}.hancut"
    layout = {
        "settings": {"hidden": True, "number_of_shards": 1, "auto_expand_replicas": "0-2"},
        "mappings": {"dynamic": "strict", "properties": {"chunk": {"type": "binary"}}},
    }
    if not exists(client, store):
        call(client.indices.create, 0, index=store, body=layout)
    chunks = []
    for at in range(0, len(packed), _CHUNK_BYTES):
        chunk = packed[at : at + _CHUNK_BYTES]
        # Named by its content, a chunk never replaces one that another index still needs.
        chunks.append(hashlib.sha256(chunk).hexdigest())
        body = {"chunk": base64.b64encode(chunk).decode()}
        call(client.index, PATIENCE, index=store, id=chunks[-1], body=body)
    return {"hancut": meta | {"store": store, "chunks": chunks}}


def exists(client: OpenSearch, name: str) -> bool:
    """Whether an index or an alias has this name."""
    return bool(_find(client, name, 0, _UUID))


def _describe(client: OpenSearch, name: str, patience: float, part: str) -> tuple[Identity, Json]:
    found = _find(client, name, patience, f"{_UUID},{part}")
    if not found:
        raise SearchIndexError(
            f"there is no index {name!r} on the server: it has been deleted, or was never created"
        )
    if len(found) > 1:
        raise SearchIndexError(
            f"{name!r} is an alias of {len(found)} indexes ({', '.join(sorted(found))}), and each "
            "may have its own analyzer: open one of them, or point the alias at one"
        )
    ((index, described),) = found.items()
    meta = described.get("mappings", {}).get("_meta", {}).get("hancut", {})
    return Identity(index, described["settings"]["index"]["uuid"], meta.get("revision")), meta


def _find(client: OpenSearch, name: str, patience: float, parts: str) -> Json:
    if ":" in name:  # It is not repeated, because it may be a URL with a password.
        raise SearchIndexError("a name with a colon cannot name a single index")
    if not name or name[0] in "_-+." or any(character in name for character in "*,"):
        raise SearchIndexError(f"{name!r} cannot name a single index")
    options = {"filter_path": parts, "ignore_unavailable": True}
    found: Json = call(client.indices.get, patience, index=name, **options)
    if not all(isinstance(each, dict) and "settings" in each for each in found.values()):
        raise SearchIndexError(NOT_OPENSEARCH)
    return found
