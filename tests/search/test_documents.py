"""Adding, replacing and storing documents. Every test runs on both engines."""

import math
import random
import threading
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import pytest

import hancut
from hancut.search import TantivyIndex

FIELDS = {"body": "text", "tag": "keyword", "n": "integer", "x": "float", "day": "date"}


def test_documents_come_back_as_given(engine):
    documents = [
        {
            "id": 7,
            "body": ["天气\ud83d\ude00很好\0", None],
            "tag": ["", "a b", "\udcff"],
            "n": -(2**63),
            "x": 2,
            "day": datetime(2024, 3, 1, 8, 30, 0, 1, timezone(timedelta(hours=8))),
            "extra": {"nested": [1, 2.5, None, True, 10**30], "when": date(2020, 1, 1)},
            "source": "mine",
        },
        {"id": "长" * 300, "body": None, "n": "", "day": "2024/3/2"},
    ]
    engine.create(documents, FIELDS)
    index = engine.open()
    assert [index.get(document["id"]) for document in documents] == documents
    assert index.get("missing") is None
    (hit,) = index.search("很好", filter={"tag": "\udcff", "x": 2, "day": "2024-03-01"})
    assert (hit.id, hit.spans) == (7, {"body": [[(4, 6)], []]})


def test_a_price_from_a_database_keeps_its_type(engine):
    document = {"id": 1, "body": "茶", "x": Decimal("19.90"), "n": Decimal(3)}
    index = engine.create([document], FIELDS)
    (hit,) = index.search("茶", filter={"x": Decimal("19.9"), "n": 3})
    assert repr(hit.doc) == repr(document)
    assert hit.to_dict()["doc"]["x"] == 19.9
    for bad in "1.5", "NaN", "Infinity":
        with pytest.raises(hancut.DocumentError, match="a 64-bit integer"):
            index.add({"id": 2, "n": Decimal(bad)})


def test_nan_is_a_missing_value(engine):
    index = engine.create([{"id": 1} | dict.fromkeys(FIELDS, float("nan"))], FIELDS)
    (hit,) = index.search(filter=dict.fromkeys(FIELDS))
    assert hit.spans == {"body": []}


def test_thousands_may_be_grouped_where_that_is_no_decimal_comma(engine):
    documents = [{"id": 1, "n": "1,200", "x": "1,234.5"}, {"id": 2, "n": "-1,000,000", "x": 1}]
    index = engine.create(documents, FIELDS)
    assert [hit.id for hit in index.search(filter={"n": 1200, "x": 1234.5})] == [1]
    assert [hit.id for hit in index.search(filter={"n": -1_000_000})] == [2]
    for name, value in ("x", "1,200"), ("n", "12,5"), ("n", "0,200"):
        with pytest.raises(hancut.DocumentError, match=value):
            index.add({"id": 3, name: value})


def test_any_printable_field_name_works(engine):
    fields = {"标题": "text", "a b": "text", "a.b": "integer", "source": "text", "key": "keyword"}
    document = {"id": 1, "标题": "长江", "a b": "黄河", "a.b": 3, "source": "珠江", "key": "k"}
    index = engine.create([document], fields)
    assert (
        index.query(r"+标题：长江 +a\ b:黄河 +a.b:>2 +source:珠江 +key:k", sort="a.b")[0].doc
        == document
    )


def test_an_id_names_one_document(engine):
    index = engine.create(
        [{"id": 1, "body": "苹果"}, {"id": 2, "body": "梨"}, {"id": "1", "body": "香蕉"}]
    )
    assert (len(index), index.search("苹果").total, index.search("香蕉").total) == (2, 0, 1)
    with engine.open() as other:
        other.add({"id": 1, "body": "葡萄"})
        other.delete([2, "unknown"])
        other.add({"id": 3, "body": "桃"})
        other.delete("3")
        other.add([{"id": 3, "body": "杏"}, {"id": 31, "body": "李"}])
    assert [hit.doc["body"] for hit in index.query("*", sort="id")] == ["葡萄", "杏", "李"]
    assert (list(index.ids()), list(index.ids("3"))) == (["1", "3", "31"], ["3", "31"])


def test_a_bad_document_is_named_and_changes_nothing(engine):
    index = engine.create([{"id": "a", "body": "原文"}], FIELDS)
    for bad, message in [
        ({"body": "x"}, "'id' of document 601 is missing"),
        ({"id": 1.5}, "'id' of document 601.*float"),
        ("text", "document 601 is a str"),
        ({"id": "a", "body": 5}, "'a', field 'body'.*not int"),
        ({"id": "a", "body": [b"x"]}, "'a', field 'body'.*not bytes"),
        ({"id": "a", "n": 1.5}, "'a', field 'n'.*1.5"),
        ({"id": "a", "n": 2**63}, "64-bit"),
        ({"id": "a", "n": True}, "64-bit"),
        ({"id": "a", "x": float("inf")}, "finite"),
        ({"id": "a", "day": "01/02/2024"}, "year first"),
        ({"id": "a", "day": "2023-02-29"}, "2023-02-29"),
        ({"id": "a", "tag": "x" * 40_000}, "32,766 bytes"),
        ({"id": "a", "other": {1, 2}}, "'a' cannot be stored.*set"),
    ]:
        with pytest.raises(hancut.DocumentError, match=message):
            index.add([*({"id": n, "body": "好"} for n in range(600)), bad])
    index.commit()
    assert [hit.doc for hit in index.query("*")] == [{"id": "a", "body": "原文"}]


def test_the_analyzer_is_stored_with_the_index(engine):
    segmenter = hancut.Segmenter(user_words=["山间小筑"]).without_words(["开业"])
    analyzer = hancut.Analyzer(
        segmenter, html_strip=True, stop_words=["今天"], synonyms=["民宿,客栈"]
    )
    engine.create([{"id": 1, "body": "<b>客栈</b>今天开业"}], analyzer=analyzer)
    index = engine.open()
    assert index.analyzer.fingerprint == analyzer.fingerprint
    assert not index.stale
    assert index.search("民宿")[0].spans["body"] == [(3, 5)]


def test_create_never_overwrites_and_open_never_creates(engine):
    with pytest.raises(hancut.SearchIndexError, match="there is no"):
        engine.open()
    engine.create([{"id": 1}])
    with pytest.raises(hancut.SearchIndexError, match="already"):
        engine.create([])
    assert len(engine.open()) == 1


def test_reindex_keeps_every_document(engine):
    documents = [{"id": n, "body": f"第{n}座桥", "day": date(2020, 1, 1)} for n in range(1200)]
    index = engine.create(documents, FIELDS)
    index.delete([0])
    index.reindex()
    assert [hit.doc for hit in engine.open().query('"第7座"')] == [documents[7]]
    assert index.search("桥", filter={"day": "2020"}).total == 1199


def test_threads_add_and_search_at_once(engine):
    index = engine.create([])
    seen = []

    def work(thread):
        for step in range(3):
            index.add({"id": f"{thread}-{step}-{n}", "body": "长江大桥"} for n in range(20))
            index.commit()
            seen.append(index.query(f"+大桥 +id:{thread}-*").total == 20 * (step + 1))

    threads = [threading.Thread(target=work, args=[number]) for number in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert seen == [True] * 12
    assert len(index) == 240


def random_value(rng, depth=0):
    simple = [None, True, False, 0, -(2**63), 2**63, 0.0, -0.0, 0.1, 1e22, 5e-324, 2.0, math.inf]
    simple += [
        "",
        '"\\\n\0\x7f\u2028',
        "长江😀",
        "\ud800",
        rng.random() * 10 ** rng.randint(-30, 30),
    ]
    if depth > 2 or rng.random() < 0.6:
        return rng.choice(simple)
    items = [random_value(rng, depth + 1) for _ in range(rng.randrange(3))]
    return rng.choice([items, dict(zip(['"', "键\t"], items, strict=False))])


def test_any_json_comes_back_as_it_was_given():
    rng = random.Random(1)
    documents = [{"id": number, "value": random_value(rng)} for number in range(600)]
    with TantivyIndex.create(None, ["body"]) as index:
        index.add(documents)
    assert ascii([index.get(number) for number in range(600)]) == ascii(documents)


def test_a_stream_may_change_one_dict_for_each_document(engine):
    def stream():
        document = {"body": []}
        for document["id"], document["body"][:] in enumerate([["长江"], ["黄河", "大桥"]]):
            yield document

    index = engine.create(stream())
    found = [hit.doc for text in ("长江", "黄河") for hit in index.search(text)]
    assert found == [{"id": 0, "body": ["长江"]}, {"id": 1, "body": ["黄河", "大桥"]}]


def test_the_first_fault_of_a_stream_is_the_one_reported():
    def stream():
        yield from [{"id": 1, "b": 5, "other": object()}, {"id": 2, "a": 5}, {}]
        raise OSError

    with pytest.raises(hancut.DocumentError, match="document '1', field 'b'"):
        TantivyIndex.create(None, ["a", "b"]).add(stream())
