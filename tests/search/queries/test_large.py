"""The shortcuts that tantivy takes in a large index, forced on a small one."""

import random

import pytest

from hancut.search import Field, TantivyIndex

WORDS = ["长江", "大桥", "长江大桥", "江大", "武汉", "市长", "南京市", "的", "和", "服装"]
WORDS += ["手机", "手机壳", "華為", "mate60", "pro", "120粒"]


def phrase(rng, most):
    return rng.choice(["", " "]).join(rng.choices(WORDS, k=rng.randint(1, most)))


@pytest.fixture(scope="module")
def index():
    rng = random.Random(0)
    fields = {"title": Field(boost=2, pinyin=True), "body": "text", "shelf": "integer"}
    index = TantivyIndex.create(None, fields)
    for _ in range(3):  # Several segments, with replaced documents
        with index:
            index.add(
                {"id": key, "title": phrase(rng, 3), "body": phrase(rng, 9), "shelf": key % 7}
                for key in rng.sample(range(300), 150)
            )
    return index


def searches(count):
    rng = random.Random(1)
    for _ in range(count):
        options = {
            "match": rng.choice(["any", "all", 0.6]),
            "filter": rng.choice([None, {"shelf": 3}, {"shelf": [0, 1, 2, 4]}]),
        }
        yield phrase(rng, 4) + rng.choice(["", "", " shouji"]), options


def test_checking_the_best_candidates_gives_the_hits_of_one_whole_search(index, monkeypatch):
    expected = [index.search(text, 300, **options) for text, options in searches(60)]
    assert sum(len(hits) > 40 for hits in expected) > 15
    monkeypatch.setattr("hancut.search.tantivy.order._MOST_AT_ONCE", 0)
    for (text, options), whole in zip(searches(60), expected, strict=True):
        pages = [index.search(text, 25, offset=at, **options) for at in range(0, len(whole), 25)]
        paged = [hit for page in pages for hit in page]
        assert sorted(hit.id for hit in paged) == sorted(hit.id for hit in whole)
        scores = {hit.id: hit.score for hit in whole}
        in_order = pytest.approx([hit.score for hit in whole], rel=1e-5)
        assert [hit.score for hit in paged] == in_order
        assert [scores[hit.id] for hit in paged] == in_order


def test_scoring_by_fewer_characters_finds_the_same_documents(index, monkeypatch):
    expected = [index.search(text, 300, **options) for text, options in searches(60)]
    monkeypatch.setattr("hancut.search.tantivy.compiler.MOST_POSTINGS", 100)
    found = [index.search(text, 300, **options) for text, options in searches(60)]
    pairs = list(zip(found, expected, strict=True))
    assert all({hit.id for hit in new} == {hit.id for hit in old} for new, old in pairs)
    assert any(new and new[0].score < old[0].score for new, old in pairs)
