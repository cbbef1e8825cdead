"""What a results page needs besides ranking: filters, sorting, facets and JSON. On both engines."""

import json
import math
import pickle
import random
from collections import Counter
from datetime import UTC, date, datetime

import pytest

import hancut
from hancut.search import Between, TantivyIndex

WORDS = ["红色", "连衣裙", "夏季", "手机", "苹果", "市长", "大桥", "cotton"]
FILLERS = ["的", "，", " ", "如果", "南京", "江", "红"]
VALUES = {
    "brand": ["美的", "格力", "a", "", "小米"],
    "sales": [-(2**62), -1, 0, 7, 2**53, 2**53 + 1],
    "price": [-0.5, 0.0, 3.0, 9.9],
    "day": [datetime(2024, 1, day, tzinfo=UTC) for day in (1, 2, 3)],
}
FIELDS = {"title": "text", "body": "text", "brand": "keyword"}
FIELDS |= {"sales": "integer", "price": "float", "day": "date"}


def ids(hits):
    return [hit.id for hit in hits]


def random_product(rng, number):
    product = {"id": f"{rng.random():.4f}-{number}"}
    for name in ("title", "body"):
        pieces = rng.choices(WORDS + FILLERS, k=rng.randint(0, 6))
        product[name] = "".join(f" {p} " if p.isascii() else p for p in pieces)
    return product | {n: rng.choices(v, k=rng.choice([0, 1, 1, 1, 3])) for n, v in VALUES.items()}


def in_order(products, keys):
    products = sorted(products, key=lambda product: product["id"])
    for key in reversed(keys):
        name = key.removeprefix("-")
        present = [product for product in products if product[name]]
        present.sort(key=lambda product, name=name: min(product[name]), reverse=name != key)
        products = present + [product for product in products if not product[name]]
    return [product["id"] for product in products]


def test_match_sort_and_facets_agree_with_brute_force(engine):
    rng = random.Random(1)
    products = [random_product(rng, number) for number in range(120)]
    index = engine.create(products, FIELDS)
    selective = 0
    for _ in range(40):
        words, match = rng.sample(WORDS, rng.randint(1, 4)), rng.choice(["any", "all", 0.5, 0.75])
        needed = {"any": 1, "all": len(words)}.get(match) or math.ceil(match * len(words))
        brands = rng.choice([None, ["美的", "a"]])
        matches = [
            product
            for product in products
            if sum(word in product["title"] or word in product["body"] for word in words) >= needed
            and (not brands or set(brands) & set(product["brand"]))
        ]
        text, options = " ".join(words), {"match": match, "filter": brands and {"brand": brands}}
        keys = [rng.choice(["", "-"]) + name for name in rng.sample([*VALUES], rng.randint(1, 3))]
        offset, limit, facet = rng.randint(0, 12), rng.randint(1, 20), rng.choice([*VALUES])

        hits = index.search(text, limit, offset=offset, sort=keys, facets=[facet], **options)
        assert ids(hits) == in_order(matches, keys)[offset : offset + limit], (text, keys)
        assert hits.total == len(matches)
        counts = Counter(value for product in matches for value in set(product[facet]))
        assert hits.facets == {facet: sorted(counts.items(), key=lambda item: (-item[1], item[0]))}
        ranked = index.search(text, 120, **options)
        assert sorted(ids(ranked)) == in_order(matches, [])
        assert all(any(hit.spans.values()) for hit in ranked)
        selective += offset < len(matches) < len(products)
    assert selective > 20


def test_sorted_pages_past_ten_thousand_keep_documents_without_a_value(engine):
    documents = [{"id": f"{n:04}", "n": n if n >= 1100 else None} for n in range(1200)]
    index = engine.create(documents, {"n": "integer"})
    expected = [document["id"] for document in documents[1100:] + documents[:1100]]
    assert ids(index.query("*", 20_000, sort="n")) == expected
    assert ids(index.query("*", 20_000, sort="-n")) == expected[99::-1] + expected[100:]


def test_the_size_of_a_facet(engine, monkeypatch):
    index = engine.create([{"id": n, "brand": "aabbbc"[n]} for n in range(6)], FIELDS)
    assert index.query("*", 0, facets={"brand": 2}).facets == {"brand": [("b", 3), ("a", 2)]}
    assert index.query("*", facets="sales").facets == {"sales": []}
    assert index.query("*").facets == {}
    monkeypatch.setattr("hancut.search._index.MAX_FACET_VALUES", 2)
    with pytest.raises(hancut.LimitError, match="commonest"):
        index.query("*", facets=["brand"])
    for facets, message in [
        (["title"], "text field"),
        (["size"], "no field"),
        ({"brand": 0}, "1 to"),
    ]:
        with pytest.raises(hancut.QueryError, match=message):
            index.query("*", facets=facets)


def test_every_condition_of_a_filter_holds(engine):
    rows = [("长江大桥", "南京", 1968), ("长江大桥", "武汉", 1957), ("长江隧道", "南京", 2010)]
    documents = [{"id": n, "body": b, "city": c, "year": y} for n, (b, c, y) in enumerate(rows)]
    index = engine.create(documents, {"body": "text", "city": "keyword", "year": "integer"})
    for where, expected in [
        ("city:南京 year:<2000", [0]),
        ("长江 大桥", [0, 1]),
        ("+city:南京 year:<2000", [0]),
        ("year:<2000 city:南京 OR city:武汉", [0, 1]),
        ("city:(南京 武汉) year:<2000", [0, 1]),
        ("city: IN [南京 武汉] -year:1968", [1, 2]),
        ("(city:南京 year:<2000) OR year:1957", [0, 1]),
        ("-(city:南京 year:<2000)", [1, 2]),
        ("year:1957 OR -大桥", [1, 2]),
        (["city:南京", {"year": Between(2000)}], [2]),
    ]:
        assert sorted(ids(index.search("长江", filter=where))) == expected, where
        assert list(index.ids(filter=where)) == list(map(str, expected))


def test_a_day_is_the_day_that_was_written(engine):
    times = [
        "2024-01-01T07:00+08:00",
        "2024-01-01T23:00-05:00",
        "2024-01-01",
        "2024-01-02T01:00+08:00",
    ]
    index = engine.create([{"id": n, "day": time} for n, time in enumerate(times)], FIELDS)
    for query, expected in {
        "day:2024-01-01": [0, 2, 1],
        "day:2024": [0, 2, 3, 1],
        "day:2023": [],
        "day:>2024-01-01": [3],
        "day:2023-12-31T23:00Z": [0],
        "day:[2024-01-01 TO 2024-01-01T12:00Z]": [0, 2],
    }.items():
        assert ids(index.query(query, sort="day")) == expected, query
    assert ids(index.search(filter={"day": date(2024, 1, 2)})) == [3]


def test_fields_inside_nested_objects(engine):
    fields = {"meta.author": "keyword", "meta.book.title": "text", "reviews.text": "text"}
    documents = [
        {"id": 1, "meta": {"author": "鲁迅", "book": {"title": "呐喊"}}},
        {"id": 2, "meta.author": "巴金", "reviews": [{"text": "很好"}, {}, {"text": "像呐喊"}]},
        {"id": 3, "meta": "佚名", "reviews": []},
    ]
    index = engine.create(documents, fields)
    (hit,) = index.query("meta.book.title:呐喊", filter={"meta.author": "鲁迅"})
    assert (hit.doc, hit.spans["meta.book.title"]) == (documents[0], [(0, 2)])
    (hit,) = index.search("呐喊", fields="reviews.text")
    assert hit.spans["reviews.text"] == [[], [], [(1, 3)]]
    hits = index.query("*", sort="-meta.author", facets=["meta.author"])
    assert (ids(hits), hits.facets["meta.author"]) == ([1, 2, 3], [("巴金", 1), ("鲁迅", 1)])


def test_delete_by_filter(engine):
    index = engine.create([{"id": n, "sales": n} for n in (1, 2, 3, 55)], FIELDS)
    for arguments in [{}, {"ids": b"7"}, {"ids": 1, "filter": "*"}]:
        with pytest.raises(TypeError):
            index.delete(**arguments)
    for nothing in ({}, " ", []):
        with pytest.raises(hancut.QueryError, match="no condition"):
            index.delete(filter=nothing)
    with index:
        index.delete(filter={"sales": Between(2, 3)})
    assert list(index.ids()) == ["1", "55"]


def test_hits_as_json_and_as_pickles(engine):
    product = {"id": 1, "title": "<红色>裙", "day": date(2024, 1, 2), "price": float("nan")}
    hits = engine.create([product], FIELDS).search("红色", facets=["day"])
    snippet = {"text": "<红色>裙", "spans": [[1, 3]], "start": 0, "end": 5, "value": 0}
    expected = {
        "total": 1,
        "hits": [
            {
                "id": 1,
                "score": hits[0].score,
                "spans": {"title": [[1, 3]], "body": []},
                "snippets": {"title": [snippet | {"html": "&lt;<mark>红色</mark>&gt;裙"}]},
                "heading": None,
                "doc": product | {"day": "2024-01-02", "price": None},
            }
        ],
        "facets": {"day": [["2024-01-02T00:00:00+00:00", 1]]},
    }
    assert hits.to_dict() == json.loads(hits.to_json()) == expected
    assert pickle.loads(pickle.dumps(hits)).to_dict() == expected


def test_blank_text_lists_all_that_passes_a_filter_without_conditions(engine):
    index = engine.create([{"id": n, "title": "手机", "price": n} for n in (1, 2)], FIELDS)
    for run in index.search, index.query:
        for nothing_chosen in {}, [], "", [{}]:
            assert ids(run(" ", filter=nothing_chosen, sort="-price")) == [2, 1]
        assert not run(" ")


def test_facets_among_very_many_values_are_exact_or_refused(engine):
    index = engine.create([], {"tag": "keyword"})
    for key in "abcd":
        with index:
            index.add({"id": key, "tag": [f"{key}{n}" for n in range(61_000)] + ["z"]})
    if isinstance(index, TantivyIndex):
        assert index.query("*", facets={"tag": 1}).facets == {"tag": [("z", 4)]}
    else:
        with pytest.raises(hancut.LimitError, match="too many to count exactly"):
            index.query("*", facets={"tag": 1})
