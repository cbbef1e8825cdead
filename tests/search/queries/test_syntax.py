"""Malformed and oversized queries."""

import random

import pytest

import hancut
from hancut.search import TantivyIndex


@pytest.fixture(scope="module")
def index():
    fields = {"body": "text", "tag": "keyword", "year": "integer", "day": "date"}
    with TantivyIndex.create(None, fields) as index:
        index.add({"id": 1, "body": "长江大桥 a b", "tag": "a", "year": 1968, "day": "1968-12-29"})
    return index


@pytest.mark.parametrize(
    ("marked_query", "problem"),
    [
        ("长江 ▶“大桥", "quote is never closed"),
        ("长江 ▶（大桥", "bracket is never closed"),
        ("长江▶) 大桥", "closes nothing"),
        ("长江 ▶()", "empty"),
        ("长江 ▶AND", "AND needs a term"),
        ("▶OR 长江", "OR needs a term"),
        ("长江 ▶AND OR 桥", "AND needs a term"),
        ("长江 ▶NOT", "NOT needs a term"),
        ("长江 ▶- 武汉", "- needs a term"),
        ("body:▶", "term is missing"),
        ("长江▶^x", "needs a number"),
        ('"长江 桥"▶~x', "needs a small number"),
        ("长江 ▶titel:大桥", "no field 'titel' .the fields are body, tag, year, day, id"),
        ("长江 ▶年份：>1950", "no field '年份'"),
        ("▶年份:[1950 TO *]", "no field '年份'"),
        ("year:▶[1 TO", "a range is written"),
        ("year:▶>", "needs a value"),
        ("year:▶soon", "expected a 64-bit integer"),
        ("year:▶19*", "only text and keywords"),
        ("day:▶[2020-13-01 TO *]", "expected a date"),
        ("body:▶[a TO b]", "a range needs"),
        ("tag:▶IN [a b", "set is never closed"),
    ],
)
def test_an_error_points_at_the_place(index, marked_query, problem):
    with pytest.raises(hancut.QueryError, match=problem) as raised:
        index.query(marked_query.replace("▶", ""))
    place = marked_query.index("▶") + 1
    assert str(raised.value).endswith(f"character {place} of the query: {marked_query}")


@pytest.mark.parametrize(
    ("query", "limit"),
    [
        ("长" * 10_001, "10,000 characters"),
        ("(" * 33 + "a" + ")" * 33, "32 deep"),
        ("NOT " * 2_000 + "a", "32 deep"),
        ('"a b"~51', "at most 50"),
        ('"a b c d e f"~20', "500 forms"),
        ("+a " * 1_001, "1,000 clauses"),
        ('"的 的 的"~30 ' * 2, "500 forms in all"),
        ("*1 " * 101, "100 terms with a"),
    ],
    ids=range(8),
)
def test_limits(index, query, limit):
    with pytest.raises(hancut.LimitError, match=limit):
        index.query(query)


def test_chinese_before_a_colon_is_prose_except_in_a_filter(index):
    assert index.query("提问：长江").total == 1
    assert index.search("长江", filter="-时间12:30").total == 1
    with pytest.raises(hancut.QueryError, match="no field '标签'"):
        index.search("长江", filter="标签:a")


def test_full_width_signs(index):
    assert [index.query(f"长江 {term}").total for term in ("－大桥", "＋大桥", "＋黄河")] == [
        0,
        1,
        0,
    ]


def test_a_doubled_sign_is_text():
    with TantivyIndex.create(None, ["text"]) as index:
        index.add({"id": text, "text": text} for text in ["git push --force", "git push", "++i"])
    assert [hit.id for hit in index.query("git push --force", match="all")] == ["git push --force"]
    assert [hit.id for hit in index.query("--force ++i", sort="id", match="any")] == [
        "++i",
        "git push --force",
    ]
    assert [hit.id for hit in index.query("push -force")] == ["git push"]


def test_any_query_gives_hits_or_one_of_our_errors(index):
    rng = random.Random(6)
    pieces = [*"()（）\"“”':：+-*^~[]{}<>=\\ 1.a长\0\ud800", "AND", "OR", "NOT", " TO ", "IN", " "]
    pieces += ["body:", "tag:", "year:", "day:", "id:"]
    answered = 0
    for _ in range(4000):
        query = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        assert all(hit.spans["body"] for hit in index.search(query))
        hancut.highlight("长江 a", query)
        try:
            hits = index.query(query)
        except (hancut.QueryError, hancut.LimitError):
            continue
        assert [list(hit.spans) for hit in hits] == [["body"]] * hits.total
        answered += 1
    assert answered > 500
