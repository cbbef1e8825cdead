import json
import pickle
import shutil
from pathlib import Path

import pytest

from hancut.search import OpenSearchIndex, TantivyIndex

RELEASES = sorted((Path(__file__).parents[2] / "fixtures/released").glob("[0-9]*"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def released(request):
    """What a user stored with one release. `fixtures/released/make.py` made it."""
    return request.param


@pytest.fixture
def unpickle(released):
    return lambda name: pickle.loads((released / "pickles" / f"{name}.pickle").read_bytes())


@pytest.fixture(params=["tantivy", "opensearch"])
def restore(request, released, tmp_path):
    """Puts a stored index back, and returns a function that opens it."""

    def on_disk(kind):
        path = shutil.copytree(released / f"tantivy-{kind}", tmp_path / "index")
        return lambda: TantivyIndex.open(path)

    def on_server(kind):
        client, name = map(request.getfixturevalue, ["client", "index_name"])
        dump = (released / f"opensearch-{kind}.json").read_text(encoding="utf-8")
        for each, stored in json.loads(dump.replace("INDEX_NAME", name)).items():
            body = {"mappings": stored["mappings"], "settings": {"number_of_replicas": 0}}
            client.indices.create(index=each, body=body)
            documents = stored["documents"].items()
            lines = [line for key, body in documents for line in ({"index": {"_id": key}}, body)]
            assert not client.bulk(index=each, body=lines, refresh=True)["errors"]
        return lambda: OpenSearchIndex.open(client, name)

    return on_disk if request.param == "tantivy" else on_server
