"""fixtures/hits.jsonl on each Python interface. The plugin's tests read the same file.

With all words required, a query finds its `hits` and none of its `misses`. Where an interface
cannot tell them apart, the case lists what it finds under that interface's name.
"""

import json
from pathlib import Path

import apsw
import pytest
import tantivy

import hancut
from hancut.search import Field, TantivyField, TantivyIndex, sqlite

LINES = (Path(__file__).parents[3] / "fixtures/hits.jsonl").read_text("utf-8").splitlines()
CASES = list(map(json.loads, LINES))
SPOKEN = {"pinyin", "sound-alike"}


def cases(*without):
    chosen = [case for case in CASES if case["kind"] not in without]
    return pytest.mark.parametrize("case", chosen, ids=[f"{CASES.index(c) + 1}" for c in chosen])


@pytest.mark.parametrize("pinyin", [False, True])
def test_the_indexes(engine, pinyin):
    """All cases share one index, so a fallback is also seen to be judged within the filter."""
    documents = [
        {"id": f"{number}/{text}", "text": text, "case": number}
        for number, case in enumerate(CASES)
        for text in case["hits"] + case["misses"]
    ]
    index = engine.create(documents, {"text": Field(pinyin=pinyin), "case": "integer"})
    for number, case in enumerate(CASES):
        if pinyin or case["kind"] not in SPOKEN:
            hits = index.search(case["query"], match="all", filter={"case": number})
            assert sorted(hit.doc["text"] for hit in hits) == sorted(case["hits"]), case
            assert all(hit.spans["text"] for hit in hits), case


@cases(*SPOKEN)
def test_a_field_in_a_schema_of_ones_own(case):
    field, builder = TantivyField("text"), tantivy.SchemaBuilder()
    field.add_to(builder)
    index = tantivy.Index(builder.build())
    with index.writer(15_000_000, 1) as writer:
        for text in case["hits"] + case["misses"]:
            field.fill(document := tantivy.Document(), text)
            writer.add_document(document)
    index.reload()
    searcher = index.searcher()
    for given in [searcher] if case["kind"] in ("alone", "fallback") else [searcher, None]:
        query = field.query(index.schema, case["query"], syntax=False, searcher=given, match="all")
        found = [field.texts(searcher.doc(at))[0] for _, at in searcher.search(query).hits]
        assert sorted(found) == sorted(case["hits"])


@cases(*SPOKEN, "alone", "fallback")
def test_highlights_without_an_index_mark_what_a_search_finds(case):
    texts = case["hits"] + case["misses"]
    with TantivyIndex.create(None, ["text"]) as index:
        index.add({"id": text, "text": text} for text in texts)
    marked = {text: hancut.highlight(text, case["query"], syntax=False).spans for text in texts}
    found = {hit.id: hit.spans["text"] for hit in index.search(case["query"])}
    assert {text: spans for text, spans in marked.items() if spans} == found


@cases(*SPOKEN, "fallback")
def test_sqlite(case):
    db = apsw.Connection(":memory:")
    sqlite.register(db)
    db.execute("CREATE VIRTUAL TABLE t USING fts5(text, tokenize='hancut')")
    db.executemany("INSERT INTO t VALUES (?)", zip(case["hits"] + case["misses"]))
    rows = db.execute(
        "SELECT text FROM t(?)", [sqlite.match_expression(case["query"], match="all")]
    )
    assert sorted(text for (text,) in rows) == sorted(case.get("sqlite", case["hits"]))


@pytest.mark.parametrize(
    ("name", "query", "text"),
    [
        ("numerals", "第23条", "第二十三条"),
        ("identifiers", "typec", "Type-C"),
        ("regional", "鼠标", "滑鼠"),
        ("names", "达芬奇", "达·芬奇"),
    ],
)
def test_each_spelling_filter_can_be_left_out(engine, name, query, text):
    others = {"numerals", "identifiers", "regional", "names"} - {name}
    documents = [{"id": each, "text": each} for each in (query, text)]
    engine.create(documents, ["text"], hancut.Analyzer(spellings=others))
    assert [hit.id for hit in engine.open().search(query, match="all")] == [query]
    assert hancut.highlight(text, query, hancut.Analyzer(spellings=[name])).spans == [
        (0, len(text))
    ]


def test_readings_of_ones_own(engine, tmp_path):
    (path := tmp_path / "readings.txt").write_text("\ufeff# 地名\r\n六安\tlù ān\r\n", "utf-8")
    readings = {"六安": "lu4 an1"}
    assert hancut.Analyzer(readings=path).settings["analysis"]["analyzer"]["default"]["readings"]
    fields, documents = {"text": Field(pinyin=True)}, [{"id": 1, "text": "蚌埠和六安瓜片"}]
    engine.create(documents, fields, hancut.Analyzer(readings=readings | {"瓜片": "ka pan"}))
    assert engine.open().search("luankapan", match="all")[0].spans["text"] == [(3, 7)]
    for wrong, message in ({"六安": "lu"}, "one syllable for each"), ({"六": "xyz"}, "no syllable"):
        with pytest.raises(hancut.SettingsError, match=message):
            hancut.Analyzer(readings=wrong)
    with pytest.raises(hancut.SettingsError, match="unknown spelling `numbers`"):
        hancut.Analyzer(spellings=["numbers"])
