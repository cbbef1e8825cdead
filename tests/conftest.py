import os
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "fixtures"


@pytest.fixture(scope="session")
def data():
    """The public data sets, which are not part of the repository."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the data sets in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Runs `hancut` with these arguments and returns the finished process."""

    def run(*arguments, stdin="", **options):
        command = [sys.executable, "-m", "hancut", *map(str, arguments)]
        return subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", **options
        )

    return run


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
    """The name of a new index. Afterwards, every index whose name starts with it is deleted."""
    name = f"hancut-test-{uuid.uuid4().hex}"
    yield name
    client.indices.delete(index=f"{name}*", expand_wildcards="all")
