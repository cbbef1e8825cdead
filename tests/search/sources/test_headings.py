"""How headings rank their pages, and which one a hit names."""

import pickle

import pytest

from hancut.search import Heading
from hancut.search.sources import FIELDS, parse_markdown

MANUAL = (
    "引言大桥\n\n# 手册\n\n如何备份，如何备份数据，都在下面。\n\n## 2.1 如何备份\n\n复制文件。\n\n"
    "## 2.2 备份\n\n地铁和轮渡。\n\n## 退款的流程\n\n七天之内。"
)


@pytest.fixture
def index(engine):
    chat = [parse_markdown(f"如何备份？退款，退款，{n}") | {"id": n} for n in range(70)]
    others = [{"id": "row", "body": "咖啡", "headings": ["自己的"]}]
    manual = parse_markdown(MANUAL) | {"id": "manual"}
    return lambda count=3: engine.create([manual, *chat[:count], *others], FIELDS)


@pytest.mark.parametrize(
    ("query", "anchor"),
    [
        ("如何备份", "21-如何备份"),
        ("2.1 如何备份", "21-如何备份"),
        ("备份", "22-备份"),
        ("退款的流程", "退款的流程"),
        ("退款流程", "退款的流程"),
        ("輪渡", "22-备份"),
    ],
)
def test_a_heading_leads_to_its_page_and_anchor(index, query, anchor):
    hit = (index := index()).search(query)[0]
    assert (hit.id, hit.heading.anchor) == ("manual", anchor)
    assert index.search(query, sort=["_score", "id"])[0].score == pytest.approx(hit.score)
    assert pickle.loads(pickle.dumps(hit)).heading == hit.heading


def test_a_word_counts_for_more_in_a_heading(engine):
    texts = {"plain": "退款流程\n\n七天。", "heading": "## 退款流程\n\n七天，不能再多。"}
    index = engine.create([parse_markdown(text) | {"id": id} for id, text in texts.items()], FIELDS)
    assert [hit.id for hit in index.search("退款")] == ["heading", "plain"]
    assert [hit.id for hit in index.search("七天")] == ["plain", "heading"]


def test_hits_without_a_heading(index):
    index = index()
    assert [index.search(query)[0].heading for query in ("引言", "咖啡")] == [None, None]
    start = parse_markdown(MANUAL)["body"].index("手册")
    assert index.search("下面")[0].heading == Heading("手册", "手册", start)


def test_pages_of_hits_are_cut_from_one_ranking(index):
    index = index(70)
    whole = index.search("备份", 100)
    paged = [hit for offset in range(0, 77, 7) for hit in index.search("备份", 7, offset=offset)]
    assert [hit.id for hit in paged] == [hit.id for hit in whole]
    assert len({hit.id for hit in paged}) == whole.total == 71
    assert [hit.score for hit in whole] == sorted((hit.score for hit in whole), reverse=True)
