"""The stored cases, and the requests in the manual."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def read(name):
    lines = (ROOT / "fixtures" / name).read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize("case", read("plugin-cases.jsonl"), ids=lambda case: case["name"])
def test_a_case_of_the_plugin(node, needs, case):
    analysis = case.get("analysis", {})
    if "filter" in analysis:
        needs("analysis-common")
    settings = {"number_of_replicas": 0, "analysis": analysis}
    mappings = {"properties": {"t": case["field"]}}
    node("PUT", case["name"], {"settings": settings, "mappings": mappings})
    node.add(case["name"], ({"t": text} for text in case["texts"]))
    answer = node("POST", f"{case['name']}/_search", case["search"])
    node("DELETE", case["name"])
    hits = answer["suggest"]["s"][0]["options"] if "suggest" in answer else answer["hits"]["hits"]
    assert sorted(hit["_source"]["t"] for hit in hits) == sorted(case["expect"])


def test_the_cases_of_every_interface(index):
    """An analyzer has no counts, so it cannot fall back on looser readings."""
    cases = [case for case in read("hits.jsonl") if case["kind"] not in {"fallback", "sound-alike"}]
    texts = sorted({text for case in cases for text in case["hits"] + case["misses"]})
    sounds = {"analyzer": "hancut_pinyin", "search_analyzer": "hancut_pinyin_search"}
    own = index(texts, {"fields": {"pinyin": {"type": "text"} | sounds}})
    wrong = []
    for case in cases:
        query = {"match": {"text": {"query": case["query"], "operator": "and"}}}
        if case["kind"] == "pinyin":
            query = {"match_phrase": {"text.pinyin": case["query"]}}
        found = {texts[int(hit["_id"])] for hit in own.hits(query)}
        found &= {*case["hits"], *case["misses"]}
        if found != set(case.get("plugin", case["hits"])):
            wrong.append((case["query"], found))
    assert wrong == []


def test_the_requests_in_the_manual(node, needs):
    """A line such as `// 南京 北京` gives the hits, the suggestions or the buckets, in order."""
    needs("analysis-common")
    (node.config / "hancut").mkdir(exist_ok=True)
    (node.config / "hancut/brands.dic").write_text("蓝瘦香菇\n", "utf-8")
    page = (ROOT / "docs/plugin.md").read_text("utf-8")
    requests = re.findall(
        r"^(PUT|POST) /(\S+)\n(.*?)\n(?:// (.*?)\n)?(?:\n|```)", page, re.M | re.S
    )
    assert len(requests) > 15
    for method, path, body, shown in requests:
        answer = node(method, path, json.loads(body))
        if not path.endswith("_search"):
            continue
        if "aggregations" in answer:
            found = [bucket["key"] for bucket in answer["aggregations"]["cloud"]["buckets"]]
        elif "suggest" in answer:
            found = [option["text"] for option in answer["suggest"]["s"][0]["options"]]
        else:
            values = (hit.get("highlight", hit["_source"]) for hit in answer["hits"]["hits"])
            found = ["".join(*value.values()) for value in values]
        assert " ".join(found) == shown, body
    for name, shown in re.findall(
        r"^\| `(hancut\w*)` \|.*\| (.*) \|$", page.split("\n## ")[2], re.M
    ):
        tokens = node("POST", "_analyze", {"analyzer": name, "text": "我的長江大橋"})["tokens"]
        assert [token["token"] for token in tokens] == shown.split(), name
