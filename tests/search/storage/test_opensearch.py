"""What only a server does: refusals, overload, lost shards, deep pages and restarts."""

import random
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import hancut
from hancut.search import OpenSearchIndex, RejectedDocumentsError

SCRIPT = [sys.executable, Path(__file__).parents[3] / "scripts/opensearch.py"]


@pytest.fixture
def index(client, index_name):
    fields = {"body": "text", "n": "integer"}
    return OpenSearchIndex.create(client, index_name, fields, shards=3, replicas=0)


def numbered(numbers):
    return ({"id": n, "body": f"第{n}座长江大桥", "n": n} for n in numbers)


def test_a_large_dictionary_is_stored_outside_the_mapping(client, index_name):
    rng = random.Random(8)
    words = ["".join(chr(rng.randrange(0x4E00, 0x9FA5)) for _ in range(5)) for _ in range(80_000)]
    analyzer = hancut.Analyzer(hancut.Segmenter(user_words=words))
    OpenSearchIndex.create(client, index_name, ["body"], analyzer, replicas=0)
    assert len(str(client.indices.get_mapping(index=index_name))) < 5000
    assert OpenSearchIndex.open(client, index_name).analyzer.fingerprint == analyzer.fingerprint


def test_every_rejected_document_is_reported_and_the_rest_are_added(client, index):
    check = {"fail": {"if": "ctx.n_value[0] % 600 == 7", "message": "not wanted"}}
    client.ingest.put_pipeline(id=index.name, body={"processors": [check]})
    client.indices.put_settings(index=index.name, body={"default_pipeline": index.name})
    with pytest.raises(RejectedDocumentsError, match=r"'7', '607': .*not wanted") as raised:
        index.add(numbered(range(1200)))
    client.indices.put_settings(index=index.name, body={"default_pipeline": None})
    client.ingest.delete_pipeline(id=index.name)
    index.commit()
    assert set(raised.value.reasons) == {"7", "607"}
    assert len(index) == 1198


def test_writes_wait_out_a_429(client, index):
    def block(on):  # The block of a full disk, which the server answers with 429
        client.indices.put_settings(
            index=index.name, body={"index.blocks.read_only_allow_delete": on}
        )

    block(True)
    index.patience = 0.3
    with pytest.raises(hancut.SearchIndexError, match=r"gave up.*'0', '1': cluster_block"):
        index.add(numbered(range(2)))
    index.patience = 60
    with ThreadPoolExecutor() as pool:
        adding = pool.submit(index.add, numbered(range(5)))
        time.sleep(0.3)
        assert not adding.done()
        block(None)
        adding.result()
    index.commit()
    assert len(index) == 5


def test_a_missing_shard_is_an_error(client, index_name):
    index = OpenSearchIndex.create(client, index_name, ["body"])
    (mapping,) = client.indices.get_mapping(index=index_name).values()
    client.indices.delete(index=index_name)
    settings = {"number_of_shards": 2, "routing.allocation.total_shards_per_node": 1}
    client.indices.create(
        index=index_name, body=mapping | {"settings": settings}, wait_for_active_shards="0"
    )
    client.cluster.health(index=index_name, wait_for_active_shards="1")
    for limit in (10, 20_000):
        with pytest.raises(hancut.SearchIndexError):
            index.search("长江", limit)


def test_pages_past_the_result_window_and_time_outs(client, index):
    with index:
        index.add(numbered(range(10_050)))
    hits = index.search("大桥", 30, offset=9_990, sort="n")
    assert ([hit.id for hit in hits], hits.total) == (list(range(9_990, 10_020)), 10_050)
    assert len({hit.id for hit in index.search("大桥", 20_000)}) == 10_050

    setting = "search.default_search_timeout"
    client.cluster.put_settings(body={"transient": {setting: "1ms"}})
    try:
        with pytest.raises(hancut.SearchIndexError, match=r"(?i)time"):
            all(index.query('"第 长 桥"~29') for _ in range(20_000))
    finally:
        client.cluster.put_settings(body={"transient": {setting: None}})


def test_a_deleted_index_is_not_created_again(client, index):
    client.indices.delete(index=index.name)
    with pytest.raises(hancut.SearchIndexError, match="has been deleted"):
        index.add(numbered([1]))
    client.indices.create(index=index.name)
    with pytest.raises(hancut.SearchIndexError, match="not made by hancut"):
        OpenSearchIndex.open(client, index.name)


def test_a_handle_follows_its_alias(client, index):
    alias, other = f"{index.name}-live", f"{index.name}-2"
    analyzer = hancut.Analyzer(mapping={"番茄": "西红柿"})
    with OpenSearchIndex.create(client, other, ["title"], analyzer, replicas=0) as newer:
        newer.add({"id": 1, "title": "番茄"})
    client.indices.put_alias(index=index.name, name=alias)
    reader, writer, reindexer = (OpenSearchIndex.open(client, alias) for _ in range(3))

    client.indices.put_alias(index=other, name=alias)
    for work in lambda: OpenSearchIndex.open(client, alias), lambda: reader.search("番茄"):
        with pytest.raises(hancut.SearchIndexError, match=f"alias of 2 indexes.*{other}"):
            work()

    # The old index gives its name to an alias as well, which is how a first move is made.
    moves = [
        {"remove_index": {"index": index.name}},
        {"add": {"index": other, "alias": index.name}},
    ]
    client.indices.update_aliases(body={"actions": moves})
    reindexer.reindex()
    with writer:
        writer.add({"id": 2, "title": "番茄"})
    for handle in reader, index, OpenSearchIndex.open(client, other):
        assert handle.query('"番茄"').total == 2
        assert handle.analyzer.fingerprint == analyzer.fingerprint


def test_the_dsl_serves_requests_of_ones_own(client, index):
    with index:
        index.add(numbered(range(10)))
    body = {"query": index.dsl("+大桥 +n:<4"), "aggs": {"all": {"sum": {"field": "n_value"}}}}
    assert client.search(index=index.name, body=body)["aggregations"]["all"]["value"] == 6


def test_two_writers_outlast_a_killed_server(client, index, opensearch_url):
    own_url = subprocess.run([*SCRIPT, "url"], capture_output=True, encoding="utf-8").stdout.strip()
    if own_url != opensearch_url:
        pytest.skip("only a server of scripts/opensearch.py is killed")
    code = """
        import sys, opensearchpy, hancut.search
        url, name, first = sys.argv[1:]
        def documents():
            for n in range(int(first), 40_000, 2):
                if n > 38_000:
                    sys.stdin.read()  # However fast the machine, the load outlasts the kill.
                yield {"id": n, "body": f"第{n}座长江大桥"}
        with hancut.search.OpenSearchIndex.open(opensearchpy.OpenSearch(url), name) as index:
            index.add(documents())
    """
    command = [sys.executable, "-c", textwrap.dedent(code), opensearch_url, index.name]
    writers = [subprocess.Popen([*command, first], stdin=subprocess.PIPE) for first in "01"]
    try:
        while len(index) < 2000 and all(writer.poll() is None for writer in writers):
            time.sleep(0.05)
            index.commit()
        subprocess.run([*SCRIPT, "kill"], check=True)
        for writer in writers:
            writer.stdin.close()
        subprocess.run([*SCRIPT, "start"], check=True)
        assert [writer.wait() for writer in writers] == [0, 0]
    finally:
        for writer in writers:
            writer.kill()
    assert sorted(map(int, index.ids())) == list(range(40_000))
    assert index.query('"长江大桥"').total == 40_000
