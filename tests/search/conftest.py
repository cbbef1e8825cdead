import pytest

from hancut.search import OpenSearchIndex, TantivyIndex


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


@pytest.fixture(params=["tantivy", "opensearch"])
def engine(request, tmp_path, monkeypatch):
    if request.param == "tantivy":
        monkeypatch.setattr("hancut.search.tantivy.snapshot._SCAN_STEP", 250)  # Reindex in steps.
        return Engine(TantivyIndex, tmp_path / "index")
    client, name = map(request.getfixturevalue, ["client", "index_name"])
    return Engine(OpenSearchIndex, client, name, shards=2, replicas=0)
