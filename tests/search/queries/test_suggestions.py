"""Prefix search, `suggest` and `correct`."""

import pytest

from hancut import Analyzer, QueryError
from hancut.search import Field

TITLES = [
    "南京长江大桥",
    "武汉长江大桥通车",
    "长江七号",
    "常见问题",
    "小米 Redmi Note 13",
    "小米手机 Redmi K70",
    "Redis 线程池详解",
    "紅色雪紡連衣裙",
    "中华人民共和国民法典",
    "Kubernetes 入门",
    "南京大学的蓝牙耳机",
]


def create(engine, titles=TITLES, pinyin=True):
    documents = [{"id": n, "title": title, "shop": n % 2} for n, title in enumerate(titles)]
    return engine.create(documents, {"title": Field("text", pinyin=pinyin), "shop": "integer"})


def marked(hits):
    return [hit.highlights("title")[0].html("[", "]") for hit in hits]


def test_the_last_word_may_be_unfinished(engine):
    index = create(engine)
    found = marked(index.search("小米 red", prefix=True))
    assert sorted(found[:2]) == ["[小米] [Redmi] Note 13", "[小米]手机 [Redmi] K70"]
    assert len(index.search("小米 red", prefix=True, match="all")) == 2
    assert not index.search("kube")
    assert not index.search("kube ", prefix=True)
    assert not index.search("kube 入门", prefix=True, match="all")
    assert marked(index.search("连衣", prefix=True)) == ["紅色雪紡[連衣]裙"]
    assert marked(index.search("xianchengc", prefix=True))[0] == "Redis [线程池]详解"
    assert marked(index.search("武汉changj", prefix=True, match="all")) == ["[武汉长江]大桥通车"]


def test_a_prefix_is_ranked_by_relevance(engine):
    filler = "and many other words that make a title long"
    titles = [f"redis {filler}", "redis redis", f"redundant {filler} indeed", "redis 入门", "red"]
    hits = create(engine, titles, pinyin=False).search("red", prefix=True)
    assert [hit.id for hit in hits] == [4, 1, 3, 0, 2]


def test_completions_are_spelt_as_in_the_documents(engine):
    index = create(engine)
    assert index.suggest("changj")[:2] == ["长江", "长江大桥"]
    assert "常见" in index.suggest("changj")
    assert index.suggest("长江", limit=1) == ["长江大桥"]
    assert index.suggest("RED")[0] == "Redmi"
    assert index.suggest("连衣") == index.suggest("lyq") == index.suggest("连yiq") == ["連衣裙"]
    assert index.suggest("小米 red")[0] == "小米 Redmi"
    assert index.suggest("小米 k") == ["小米 K70"]
    assert index.suggest("") == index.suggest("，") == index.suggest("zzz") == []
    assert index.suggest("长", limit=0) == []
    with pytest.raises(QueryError, match="limit"):
        index.suggest("长", limit=-1)


def test_completions_keep_punctuation_and_leave_markup_out(engine):
    documents = [{"id": 1, "title": "<p><b>线程</b>池 C++ 入门，Type-C，参加</p>"}]
    index = engine.create(documents, {"title": Field(pinyin=True)}, Analyzer(html_strip=True))
    assert index.suggest("线程")[0] == index.correct("线成池") == "线程池"
    assert index.suggest("c+") == ["C++", "C++ 入门"]
    assert index.suggest("type-") == ["Type-C"]


def test_the_commonest_completion_is_first_wherever_its_documents_lie(engine):
    titles = ["数据结构"] * 120 + ["数学"] * 110 + ["数字"] * 200 + ["数量"]
    index = create(engine, titles, pinyin=False)
    assert [word for word in index.suggest("数") if word != "数据结构"][:3] == [
        "数字",
        "数据",
        "数学",
    ]


def test_nothing_comes_from_deleted_or_filtered_documents(engine):
    index = create(engine)
    assert index.suggest("kub", filter={"shop": 0}) == []
    assert index.correct("kubernets", filter={"shop": 0}) is None
    with index:
        index.delete([6, 9])
    assert index.suggest("kub") == index.suggest("xianch") == []
    assert index.correct("线成池") is index.correct("kubernets") is None


@pytest.mark.parametrize("pinyin", [True, False])
def test_corrections(engine, pinyin):
    index = create(engine, pinyin=pinyin)
    expected = {
        "线成池": "线程池",
        "线池程": "线程池",
        "南京长江大侨": "南京长江大桥",
        "中华人民和国": "中华人民共和国",
        "中华人民共利国": "中华人民共和国",
        "京南": "南京",
        "连衣群": "連衣裙",
        "redsi": "Redis",
        "kubrnets 入们": "Kubernetes 入门",
        "redsi 线成池怎么用": "Redis 线程池怎么用",
    }
    assert {text: index.correct(text) for text in expected} == expected
    for text in (
        "线程池",
        "北京大学",
        "长江八号",
        "K700",
        "蓝色连衣裙",
        "长江大桥什么时候通车",
        "redis",
        "from",
        "",
        "桥",
    ):
        assert index.correct(text) is None, text


def test_pinyin_that_finds_something_is_not_corrected(engine):
    assert create(engine, ["南京", "nanking"]).correct("nanjing") is None


def test_the_command_says_what_may_be_meant(cli, tmp_path):
    (tmp_path / "pool.txt").write_text("线程池详解", "utf-8")
    cli("index", tmp_path / "index", tmp_path / "pool.txt")
    assert "did you mean: 线程池" in cli("search", tmp_path / "index", "线成池").stderr
    assert "did you mean" not in cli("search", tmp_path / "index", "线程池").stderr
