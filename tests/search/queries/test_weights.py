"""`weight_by`, and `"_score"` among the keys of `sort`, against sorting every hit in Python."""

import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from hancut import QueryError
from hancut.search import Recency, TantivyIndex

FIELDS = {"title": "text", "sales": "integer", "stars": "float", "day": "date", "shop": "keyword"}
NOW = datetime(2025, 1, 1, tzinfo=UTC)
WEEKLY = Recency("day", timedelta(days=7), NOW)
WORDS = ["蓝牙", "耳机", "无线", "音箱", "运动", "降噪"]


def goods(count):
    rng = random.Random(1)
    for number in range(count):
        values = {
            "sales": rng.choice([0, -5, 7, int(rng.paretovariate(0.5)), [900, rng.randrange(50)]]),
            "stars": rng.randrange(11) / 2,
            "day": NOW - timedelta(days=rng.randrange(-3, 60)),
            "shop": rng.choice("abc"),
        }
        title = " ".join(rng.choices(WORDS, k=rng.randint(1, 4)))
        yield {"id": f"{number:03}", "title": title} | dict(rng.sample(sorted(values.items()), 3))


def least(document, name):
    value = document.get(name)
    return min(value) if isinstance(value, list) else value


def factor(document, weight):
    value = least(document, getattr(weight, "field", weight))
    if value is None:
        return 1
    if weight is WEEKLY:
        return 1 + 0.5 * 0.5 ** max((NOW - value).days / 7, 0)
    return 1.5 - 1 / (1 + (1 + max(value, 0)) ** 0.25)


@pytest.fixture
def shop(engine, monkeypatch):
    monkeypatch.setattr("hancut.search.tantivy.sorting._FIRST_WINDOW", 1)  # Many rounds
    documents = list(goods(400))
    with engine.create(documents[:250], FIELDS) as index:
        index.add(documents[200:])
    return index


def test_the_best_weighted_hits_are_found_wherever_they_stand(shop):
    for weight in "sales", "stars", WEEKLY:
        for text in "蓝牙耳机", "音箱", '"无线 降噪" 运动', "shop:a 耳机":
            plain = shop.query(text, 400)
            scores = {hit.id: hit.score * factor(hit.doc, weight) for hit in plain}
            for offset, limit in (0, 1), (0, 10), (7, 5), (0, 400):
                hits = shop.query(text, limit, offset=offset, weight_by=weight)
                expected = sorted(scores.values(), reverse=True)[offset : offset + limit]
                assert [hit.score for hit in hits] == pytest.approx(expected, rel=1e-5)
                assert [scores[hit.id] for hit in hits] == pytest.approx(expected, rel=1e-5)
                assert hits.total == len(plain)
        pages = [shop.search("耳机", 9, offset=at, weight_by=weight) for at in range(0, 90, 9)]
        assert len({hit.id for page in pages for hit in page}) == 90


@pytest.mark.parametrize("weight", [None, "stars"])
def test_the_score_among_the_keys_of_sort(shop, weight):
    every = shop.search("蓝牙耳机", 400, weight_by=weight)
    better = {hit.id: sum(o.score > hit.score * (1 + 1e-6) for o in every) for hit in every}
    for keys in (
        ["_score", "-sales"],
        ["_score", "shop", "-day"],
        ["-stars", "_score"],
        ["shop", "_score", "sales"],
    ):
        expected = sorted(every, key=lambda hit: hit.id)
        for key in reversed(keys):
            if key == "_score":
                expected.sort(key=lambda hit: better[hit.id])
                continue
            name = key.lstrip("-")
            present = [hit for hit in expected if name in hit.doc]
            present.sort(key=lambda hit: least(hit.doc, name), reverse=name != key)
            expected = present + [hit for hit in expected if name not in hit.doc]
        for offset, limit in (0, 3), (5, 40), (0, 400):
            options = {"offset": offset, "sort": keys, "weight_by": weight, "match": "any"}
            hits, page = shop.search("蓝牙耳机", limit, **options), expected[offset:][:limit]
            assert [hit.id for hit in hits] == [hit.id for hit in page], keys
            assert [h.score for h in hits] == pytest.approx([h.score for h in page], rel=1e-5)


def test_a_lift_is_gentle_and_loses_nothing(engine):
    titles = {
        "蓝牙耳机": None,
        "蓝牙耳机 ": 50,
        "蓝牙耳机  ": 9000,
        "耳机收纳盒": 2**62,
        "冰箱": 99,
    }
    index = engine.create(
        ({"id": n, "title": t, "sales": s} for n, (t, s) in enumerate(titles.items())), FIELDS
    )

    def ids(text, **options):
        return [hit.id for hit in index.search(text, **options)]

    assert ids("蓝牙耳机", weight_by="sales") == [2, 1, 0, 3]
    assert ids("蓝牙耳机", sort=["_score", "-sales"]) == [2, 1, 0, 3]
    assert ids("蓝牙耳机", sort=["-sales", "_score"]) == [2, 1, 0]
    assert ids("蓝牙耳机", sort="_score") == ids("蓝牙耳机")
    for options in {"weight_by": "sales"}, {"sort": ["_score", "-sales"]}:
        assert ids("", filter={}, **options) == [3, 2, 4, 1, 0]
    assert index.query("*", weight_by="sales")[3].score == factor({"sales": 50}, "sales")


def test_a_date_field_has_a_half_life_of_thirty_days(engine):
    today = datetime.now(UTC)
    days = [None, today - timedelta(days=30), today + timedelta(days=5)]
    index = engine.create(
        [{"id": n, "title": "台风", "day": d} for n, d in enumerate(days)], FIELDS
    )
    scores = [hit.score for hit in index.search("台风", weight_by="day")]
    assert [score / scores[2] for score in scores] == pytest.approx([1.5, 1.25, 1], rel=1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weight_by": "price"}, "no field 'price'"),
        ({"weight_by": "shop"}, "needs a number or date field"),
        ({"weight_by": Recency("sales")}, "needs a date field"),
        ({"weight_by": Recency("day", now="soon")}, "expected a date"),
        ({"weight_by": "sales", "sort": "shop"}, 'add "_score"'),
        ({"sort": "-_score"}, "takes no sign"),
    ],
)
def test_what_cannot_weigh(options, message):
    with pytest.raises(QueryError, match=message):
        TantivyIndex.create(None, FIELDS).search("耳机", **options)


@pytest.mark.parametrize("half_life", [7, timedelta(), timedelta(days=-1)])
def test_what_is_no_half_life(half_life):
    with pytest.raises(QueryError, match="half_life"):
        Recency("day", half_life)


def test_the_command(cli, tmp_path):
    today = datetime.now(UTC)
    with TantivyIndex.create(tmp_path / "index", FIELDS) as index:
        index.add({"id": 1, "title": "耳机", "sales": 5, "day": today})
        index.add({"id": 2, "title": "耳机", "sales": 90, "day": today - timedelta(days=2)})

    def search(*options):
        lines = cli("search", tmp_path / "index", "耳机", "--json", *options).stdout.splitlines()
        return {hit["id"]: hit["score"] for hit in map(json.loads, lines)}

    assert list(search("--weight-by", "sales")) == list(search("--sort", "_score,-sales")) == [2, 1]
    scores = search("--weight-by", "day", "--half-life", "2")
    assert scores[1] / scores[2] == pytest.approx(1.5 / 1.25, rel=1e-3)
    assert "needs --weight-by" in cli("search", tmp_path / "index", "耳机", "--half-life", 2).stderr
