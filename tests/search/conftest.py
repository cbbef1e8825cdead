import os
import uuid

import pytest

from hancut.search import OpenSearchIndex, TantivyIndex


@pytest.fixture(scope="session")
def opensearch_url():
    url = os.environ.get("HANCUT_OPENSEARCH_URL")
    if not url:
        pytest.skip("no OpenSearch server: use `python scripts/opensearch.py run -- pytest`")
    return url


@pytest.fixture(scope="session")
def client(opensearch_url):
    from opensearchpy import OpenSearch

    return OpenSearch(opensearch_url, timeout=60)


@pytest.fixture
def index_name(client):
    """The name of an index that does not exist yet, and is deleted afterwards."""
    name = f"hancut-test-{uuid.uuid4().hex}"
    yield name
    client.indices.delete(index=f"{name},{name}.hancut", ignore_unavailable=True)


class Engine:
    """Creates, and opens again, one index on the engine under test."""

    def __init__(self, kind, *location, **options):
        self.kind, self.location, self.options = kind, location, options

    def create(self, documents, fields=("title", "body"), analyzer=None):
        with self.kind.create(*self.location, fields, analyzer, **self.options) as index:
            index.add(documents)
        return index

    def open(self):
        return self.kind.open(*self.location)


@pytest.fixture(params=["tantivy", "large tantivy", "opensearch"])
def engine(request, tmp_path, monkeypatch):
    if request.param == "large tantivy":  # It ranks by a shortlist, and reindexes in steps.
        monkeypatch.setattr("hancut.search.tantivy.shortlist.LARGE", 0)
        monkeypatch.setattr("hancut.search.tantivy.snapshot._SCAN_STEP", 250)
    if request.param != "opensearch":
        return Engine(TantivyIndex, tmp_path / "index")
    client, name = map(request.getfixturevalue, ["client", "index_name"])
    return Engine(OpenSearchIndex, client, name, shards=2, replicas=0)
