"""Indexes that the plugin of 0.2.0 made, as fixtures/released/make_plugin.py stored them."""

import json
import shutil

import pytest

pytestmark = pytest.mark.usefixtures("one_release")

# The changelog says that these need `_update_by_query`.
QUANTITIES = {"5kg": [8], "256g": [6], "15": [6], "马克吐温": [9], "卫生纸": [11]}


@pytest.fixture
def answers(node, fixtures):
    folder, snapshots = fixtures / "released/0.2.0", node.state / "snapshots"
    shutil.unpack_archive(folder / "plugin-snapshot.zip", snapshots / "old")
    (node.config / "hancut").mkdir(exist_ok=True)
    (node.config / "hancut/brands.dic").write_text("蓝瘦香菇\n", "utf-8")
    node("PUT", "_snapshot/old", {"type": "fs", "settings": {"location": "old", "readonly": True}})
    node("POST", "_snapshot/old/all/_restore?wait_for_completion")
    lines = (folder / "plugin-answers.jsonl").read_text("utf-8").splitlines()
    yield [json.loads(line) for line in lines]
    node("DELETE", "old-*")


def find(node, name, query):
    hits = node("POST", f"{name}/_search", {"query": query, "size": 99})["hits"]["hits"]
    return sorted(int(hit["_id"]) for hit in hits)


def differences(node, answers):
    """What is no longer found, and for phrases also what is newly found."""
    for name, query, before in answers:
        now = find(node, name, query)
        if not set(before) <= set(now) or ("match_phrase" in query and now != before):
            yield name, query, before, now


def test_old_indexes_answer_as_before(node, answers):
    names = {name for name, *_ in answers}
    assert {node("GET", f"{name}/_count")["count"] for name in names} == {12}
    standard = [answer for answer in answers if answer[0] != "old-pages"]
    assert list(differences(node, standard)) == []

    node("POST", "old-*/_update_by_query?refresh")
    assert list(differences(node, answers)) == []
    for name in names - {"old-alone"}:
        for text, expected in QUANTITIES.items():
            query = {"match": {"text": {"query": text, "operator": "and"}}}
            assert find(node, name, query) == expected, (name, text)
