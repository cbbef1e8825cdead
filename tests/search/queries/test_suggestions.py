"""Prefix search, `suggest` and `correct`."""

import random

import pytest

from hancut import Analyzer, QueryError
from hancut.search import Field, TantivyIndex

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


def test_a_hit_stays_on_each_key(engine):
    typed = {"卡西欧": "kaxiou", "奥利奥": "aoliao", "女儿": "nver", "1.5米": "1.5米"}
    typed |= {text: text for text in ["第十九次", "一百二十三条", "2.5万元"]}
    index = create(engine, list(typed))
    for title, keys in typed.items():
        for end in range(2, len(keys) + 1):
            hits = index.search(keys[:end], prefix=True, match="all")
            assert title in [hit.doc["title"] for hit in hits], keys[:end]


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


def test_a_text_that_a_character_filter_shortens_by_its_last_key(engine):
    mapping = {"type": "mapping", "mappings": ["南京长江大桥 => 南桥"]}
    analyzer = Analyzer.from_settings({"char_filter": [mapping], "tokenizer": "search"})
    documents = [{"id": 1, "title": "南京长江大学的桥"}]
    index = engine.create(documents, ["title"], analyzer)
    assert index.suggest("南京长江大桥") == []


def test_the_commonest_completion_is_first_wherever_its_documents_lie(engine):
    rare = [f"数量 {number}" for number in range(350)] + ["数控", "数码", "数落"] * 100
    titles = rare + ["数学"] * 400 + ["数据"] * 401 + ["数字"] * 402
    assert create(engine, titles, pinyin=False).suggest("数", 4) == ["数字", "数据", "数学", "数量"]


def test_among_very_many_matches_the_last_ones_count_too():
    with TantivyIndex.create(None, ["title"]) as index:
        titles = ["数学"] * 10_000 + ["数字"] * 22_000 + ["数据"] * 40_000
        index.add({"id": n, "title": title, "shop": n} for n, title in enumerate(titles))
    assert index.suggest("数") == ["数据", "数字", "数学"]
    with index:
        index.delete(range(10_000))
    assert index.suggest("数") == ["数据", "数字"]


@pytest.mark.parametrize(
    ("typed", "titles", "expected"),
    [
        ("雅诗", ["雅诗兰黛 眼霜"], ["雅诗兰黛", "雅诗兰黛 眼霜"]),
        ("儿童", ["儿童防走失绳"], ["儿童防走失绳"]),
        ("电动", ["电动多功能螺丝刀"], ["电动多功能", "电动多功能螺丝刀"]),
        ("连衣裙", ["连衣裙3212280395", "连衣裙夏季新款"], ["连衣裙夏季"]),
        ("连衣裙32", ["连衣裙3212280395"], ["连衣裙3212280395"]),
        ("note", ["Note 13", "Note 20240101"], ["Note 13"]),
        ("大学", ["南京大学的耳机"], ["大学"]),
    ],
)
def test_a_suggestion_is_whole_words(engine, typed, titles, expected):
    assert create(engine, titles).suggest(typed) == expected


@pytest.mark.parametrize(
    ("typed", "title", "expected"),
    [
        ("儿童保温", "儿童不锈钢保温杯", "儿童保温杯"),
        ("儿童 保", "保温杯，儿童用", "儿童 保温杯"),
        ("纯棉毛", "毛巾，纯棉", "纯棉毛巾"),
        ("儿童在", "儿童英语，在线", "儿童在线"),
        ("男士的外", "男士加厚外套", "男士的外套"),
        ("hongselianyiq", "红色雪纺连衣裙", "红色连衣裙"),
        ("typec", "Type-C", "Type-C"),
        ("马克吐", "马克·吐温", "马克·吐温"),
        ("无线滑鼠", "无线鼠标", "无线鼠标"),
        ("txu", "T恤", "T恤"),
        ("wangxm", "王小明", "王小明"),
        ("zhchsh", "张春生", "张春生"),
        ("系tong", "系统", "系统"),
        ("线成", "线程池", "线程池"),
    ],
)
def test_what_a_search_finds_is_suggested(engine, typed, title, expected):
    assert create(engine, [title, "别的"]).suggest(typed) == [expected]


@pytest.mark.parametrize(
    ("typed", "title", "expected"),
    [
        ("自行车后", "自行安装的自行车，后座", "自行车后座"),
        ("自行车后", "腳踏車，後座", "腳踏車後座"),
        ("传感器模", "传感器，模块", "传感器模块"),
        ("打印机墨", "打印机专用，墨水", "打印机墨水"),
        ("自行车", "自行安装，自行车", "自行车"),
    ],
)
def test_a_word_with_another_spelling_is_suggested_whole(engine, typed, title, expected):
    assert create(engine, [title, "别的"]).suggest(typed) == [expected]


def test_a_sound_alike_is_suggested_only_for_want_of_the_word(engine):
    index = create(engine, ["镜子", "精子", "镜子", "静止"])
    assert index.suggest("镜子") == ["镜子"]
    assert index.suggest("镜子", filter={"shop": 1}) == ["精子", "静止"]


def test_stop_words_are_never_suggested(engine):
    titles = ["高仿手表", "高仿包", "手表高仿", "手表高档", "高档礼盒"]
    documents = [{"id": n, "title": title} for n, title in enumerate(titles)]
    index = engine.create(documents, {"title": Field(pinyin=True)}, Analyzer(stop_words=["高仿"]))
    assert index.suggest("高") == ["高档", "高档礼盒"]
    assert index.suggest("手表") == ["手表高档"]
    assert index.suggest("高仿") == index.suggest("gaofang") == []


def test_the_words_may_be_in_several_fields(engine):
    documents = [{"id": 1, "brand": "博世", "title": "家用电烤箱"}]
    index = engine.create(documents, ["brand", "title"])
    assert index.suggest("博世 电烤") == ["博世 电烤箱"]
    assert index.correct("博世 电考箱") == "博世 电烤箱"
    assert index.suggest("博世 电烤", fields=["title"]) == []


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
        "南京长大江桥": "南京长江大桥",
        "南京长江大侨": "南京长江大桥",
        "中华人民共国": "中华人民共和国",
        "中华人民共利国": "中华人民共和国",
        "京南": "南京",
        "连衣群": "連衣裙",
        "redsi": "Redis",
        "kubrnets 入们": "Kubernetes 入门",
        "redsi 的线成池？": "Redis 的线程池？",
    }
    assert {text: index.correct(text) for text in expected} == expected
    for text in (
        "线程池",
        "北京大学",
        "长江八号",
        "K700",
        "蓝色连衣裙",
        "长江大桥什么时候通车",
        "线成池的价格",
        "redis",
        "from",
        "",
        "桥",
    ):
        assert index.correct(text) is None, text


@pytest.mark.parametrize(
    ("typed", "own", "commoner"),
    [
        ("甲级防火门", "甲级钢制防火门", "甲级防盗门"),
        ("中老年羽绒裤", "中老年加厚羽绒裤", "中老年羽绒服"),
    ],
)
def test_a_query_whose_words_are_all_found_is_not_corrected(engine, typed, own, commoner):
    assert create(engine, [own, *[commoner] * 3]).correct(typed) is None


def test_whatever_is_offered_finds_something_as_it_is_written(engine):
    index, chance = create(engine, pinyin=False), random.Random(0)
    corrected = suggested = 0
    for _ in range(100):
        title = chance.choice(TITLES)
        typed = list(title[chance.randrange(3) :][: chance.randint(3, 8)])
        at = chance.randrange(len(typed) - 1)
        typed[at : at + 2] = chance.choice([typed[at : at + 2][::-1], typed[at : at + 2], ["成"]])
        text = "".join(typed)
        if meant := index.correct(text):
            corrected += 1
            assert index.search(meant, match="all"), text
            assert not index.search(text, match="all"), text
        for completion in index.suggest(text):
            suggested += 1
            assert index.search(completion, match="all"), text
    assert min(corrected, suggested) > 10


def test_pinyin_that_finds_something_is_not_corrected(engine):
    assert create(engine, ["南京", "nanking"]).correct("nanjing") is None


def test_the_command_says_what_may_be_meant(cli, tmp_path):
    (tmp_path / "pool.txt").write_text("线程池详解", "utf-8")
    cli("index", tmp_path / "index", tmp_path / "pool.txt")
    assert "did you mean: 线程池" in cli("search", tmp_path / "index", "线成池").stderr
    assert "did you mean" not in cli("search", tmp_path / "index", "线程池").stderr
