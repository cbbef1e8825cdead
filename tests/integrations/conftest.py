import pytest

from hancut.search import OpenSearchIndex, TantivyIndex

FIELDS = {"text": "text", "ref_doc_id": "keyword", "city": "keyword", "year": "integer"}


@pytest.fixture(params=["memory", "disk", "opensearch"])
def index(request, tmp_path):
    """An empty index for chunks."""
    if request.param == "opensearch":
        client, name = map(request.getfixturevalue, ["client", "index_name"])
        return OpenSearchIndex.create(client, name, FIELDS, replicas=0)
    return TantivyIndex.create(tmp_path / "index" if request.param == "disk" else None, FIELDS)
