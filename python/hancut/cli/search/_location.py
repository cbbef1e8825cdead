"""Where the index of `hancut index` and `hancut search` is: a folder, or an OpenSearch URL."""

from __future__ import annotations

import base64
import ipaddress
import os
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from hancut._analysis.analyzer import Analyzer
from hancut._errors import SearchIndexError
from hancut.search import Field, OpenSearchIndex, SearchIndex, TantivyIndex
from hancut.search.tantivy.folder import Folder

if TYPE_CHECKING:
    from opensearchpy import OpenSearch

_FORM = "an OpenSearch URL looks like https://HOST:9200/INDEX"
_TIMEOUT_SECONDS = 60


class Location:
    """An index that may or may not exist yet."""

    def __init__(self, given: str) -> None:
        self._client: OpenSearch | None = None
        self._name = given
        if re.match(r"[A-Za-z]{2,}://", given):
            self._client, self._name = _connect(given)

    def exists(self) -> bool:
        """Whether an index is there."""
        if self._client is None:
            return TantivyIndex.exists(self._name)
        return OpenSearchIndex.exists(self._client, self._name)

    def is_taken(self) -> bool:
        """Whether something else than an index is there, so that none can be created."""
        return self._client is None and Folder(self._name).is_taken()

    def open(self) -> SearchIndex:
        """Open the index."""
        if self._client is None:
            return TantivyIndex.open(self._name)
        return OpenSearchIndex.open(self._client, self._name)

    def create(
        self, fields: dict[str, Field], analyzer: Analyzer, shards: int, replicas: int | None
    ) -> SearchIndex:
        """Create the index."""
        if self._client is None:
            return TantivyIndex.create(self._name, fields, analyzer)
        return OpenSearchIndex.create(
            self._client, self._name, fields, analyzer, shards=shards, replicas=replicas
        )


def _connect(url: str) -> tuple[OpenSearch, str]:
    """A client, and the index's name. No message repeats the URL, which might hold a password."""
    if "@" in url:
        raise SearchIndexError(
            "a password in a URL shows in the process list: "
            "set OPENSEARCH_USERNAME and OPENSEARCH_PASSWORD instead"
        )
    try:
        parts = urlsplit(url)
        port = parts.port or {"http": 80, "https": 443}[parts.scheme]
    except (ValueError, KeyError):
        raise SearchIndexError(_FORM) from None
    prefix, _, name = parts.path.rstrip("/").rpartition("/")
    if parts.scheme not in ("http", "https") or not parts.hostname or not name or parts.query:
        raise SearchIndexError(_FORM)
    login = os.environ.get("OPENSEARCH_USERNAME", ""), os.environ.get("OPENSEARCH_PASSWORD", "")
    if any(login) and not all(login):
        raise SearchIndexError("set both OPENSEARCH_USERNAME and OPENSEARCH_PASSWORD, or neither")
    if any(login) and parts.scheme == "http" and not _is_loopback(parts.hostname):
        raise SearchIndexError("OPENSEARCH_PASSWORD is only sent to another machine over https")
    try:
        from opensearchpy import OpenSearch
    except ImportError:
        raise SearchIndexError("OpenSearch needs its client: pip install opensearch-py") from None
    # The client's own `http_auth` takes Latin-1 only, and the server reads UTF-8.
    encoded = base64.b64encode(os.fsencode(":".join(login))).decode()
    client = OpenSearch(
        [{"host": parts.hostname, "port": port, "url_prefix": prefix}],
        use_ssl=parts.scheme == "https",
        ca_certs=os.environ.get("OPENSEARCH_CA_CERTS") or None,
        headers={"authorization": f"Basic {encoded}"} if any(login) else None,
        timeout=_TIMEOUT_SECONDS,
    )
    return client, unquote(name)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
