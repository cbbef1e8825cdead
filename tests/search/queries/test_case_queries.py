"""The queries of fixtures/cases.jsonl, each a fault reported of other analyzers."""

import json
from pathlib import Path

import pytest

import hancut

LINES = (
    (Path(__file__).parents[3] / "fixtures/cases.jsonl").read_text(encoding="utf-8").splitlines()
)
CASES = [case for case in map(json.loads, LINES) if "queries" in case["expect"]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(engine, case):
    setup = case.get("setup", {})
    analyzer = hancut.Analyzer(
        html_strip="html_strip" in setup.get("options", []),
        mapping=setup.get("mapping"),
        synonyms=setup.get("synonyms"),
    )
    index = engine.create([{"id": 1, "body": case["input"]}], ["body"], analyzer)
    for query in case["expect"]["queries"]:
        text = query["q"]
        if query["type"] == "phrase":
            results = [index.query(f'"{text}"')]
        else:
            results = [
                index.query(" ".join(f"+{part}" for part in text.split())),
                index.search(text),
            ]
        for hits in results:
            assert len(hits) == query["hit"], text
            if "highlight" in query:
                spans = hits[0].highlights("body")[query.get("value", 0)].spans
                assert spans == [tuple(span) for span in query["highlight"]], text
