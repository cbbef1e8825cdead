"""Fields with pinyin: found by syllables, by initials and by characters that sound alike."""

import pickle
import random

import pytest

import hancut
from hancut import SettingsError
from hancut.search import Field, TantivyIndex

PINYIN = {"title": Field("text", pinyin=True), "body": "text"}
TITLES = [
    "重庆银行的年报",
    "西安的绿色建筑",
    "先看这个方案",
    "我很反感",
    "Java 线程池详解",
    "張三的長江遊記",
    "QQ邮箱怎么注册",
    "红色雪纺连衣裙",
    "上海天气",
]


def create(engine, titles, fields=PINYIN):
    return engine.create([{"id": n, "title": title} for n, title in enumerate(titles)], fields)


def marked(hits):
    return [hit.highlights("title")[0].html("[", "]") for hit in hits]


def test_each_way_of_typing_marks_just_the_characters(engine):
    index = create(engine, TITLES)
    expected = {
        "chongqingyinhang": ["[重庆银行]的年报"],
        "Chong Qing yin hang": ["[重庆银行]的年报"],
        "chóngqìng": ["[重庆]银行的年报"],
        "cqyh": ["[重庆银行]的年报"],
        "重庆yinhang": ["[重庆银行]的年报"],
        "重庆yh": ["[重庆银行]的年报"],
        "zhongqing": ["[重庆]银行的年报"],
        "congqin": ["[重庆]银行的年报"],
        "xi'an": ["[西安]的绿色建筑"],
        "xian": ["Java [线]程池详解", "[先]看这个方案", "[西安]的绿色建筑"],
        "fangan": ["先看这个[方案]", "我很[反感]"],
        "lv": ["西安的[绿]色建筑"],
        "lüse": ["西安的[绿色]建筑"],
        "zangsan changjiang": ["[張三]的[長江]遊記"],
        "qqyouxiang": ["[QQ邮箱]怎么注册"],
        "hongselianyiqun": ["[红色]雪纺[连衣裙]"],
        "xianchengchi": ["Java [线程池]详解"],
        "线成池": ["Java [线程池]详解"],
        "information": [],
    }
    for match in "any", "all":
        for text, titles in expected.items():
            assert sorted(marked(index.search(text, match=match))) == sorted(titles), (text, match)


def test_all_needs_every_syllable(engine):
    index = create(engine, ["重庆银行", "重庆火锅", "上海银行"])
    assert marked(index.search("chongqingyinhang", match="all")) == ["[重庆银行]"]
    assert marked(index.search("chongqingyinhang"))[0] == "[重庆银行]"
    assert index.search("chongqingyinhang").total == 3


def test_a_latin_word_that_spells_syllables_is_found_beside_pinyin(engine):
    index = create(engine, ["华为 Mate 60", "Nike运动鞋", "华为马特", "华为", "Mate", "运动鞋"])
    expected = {
        "huaweimate60": ["[华为] [Mate] [60]"],
        "huaweimate": ["[华为] [Mate] 60", "[华为马特]"],
        "nikeyundongxie": ["[Nike运动鞋]"],
    }
    for text, titles in expected.items():
        assert sorted(marked(index.search(text, match="all"))) == sorted(titles), text


def test_the_text_as_typed_comes_first(engine):
    english = [f"How to change part {n} of a long and rather dull manual" for n in range(30)]
    titles = [
        "嫦娥",
        "长歌",
        *english,
        "线程池",
        "一篇很长的文章里把它写成了线成池这三个字",
        "张三",
        "脏伞",
    ]
    index = create(engine, titles)
    found = [hit.doc["title"] for hit in index.search("change", 40)]
    assert (set(found[:30]), set(found[30:])) == (set(english), {"嫦娥", "长歌"})
    assert index.search("线成池")[0].doc["title"] == titles[-3]
    assert marked(index.search("zhangsan")) == ["[张三]", "[脏伞]"]


def test_spaced_pinyin_is_not_drowned_by_a_stray_latin_word(engine):
    index = create(engine, ["程序 hang 住了", "yin 是什么", "银行卡"])
    assert marked(index.search("yin hang"))[0] == "[银行]卡"


def test_quotes_filters_and_other_fields_take_text_as_written(engine):
    index = engine.create([{"id": 1, "title": "线程池", "body": "重庆"}], PINYIN)
    assert index.query("线成池")
    assert index.query("title:xianchengchi")
    for query in '"线成池"', '"xianchengchi"', "chongqing", "body:xianchengchi":
        assert not index.query(query)
    assert not index.search("", filter={"title": "线成池"})


def test_initials_do_not_run_across_punctuation_or_values(engine):
    index = create(engine, ["重庆，千银行", ["重庆", "千银行"], "重庆银行"])
    assert [hit.id for hit in index.search("cqyh")] == [2]


def test_pinyin_is_kept_with_the_index(engine):
    create(engine, TITLES)
    index = engine.open()
    index.reindex()
    assert index.fields["title"] == pickle.loads(pickle.dumps(Field("text", pinyin=True)))
    assert marked(index.search("shanghai")) == ["[上海]天气"]


def test_only_text_has_pinyin():
    with pytest.raises(SettingsError, match="only a text field"):
        Field("keyword", pinyin=True)


def test_any_run_of_characters_is_found_by_its_pinyin_and_initials():
    rng = random.Random(0)
    characters = "的一是长行重乐西安先方案饿啊鹅欧儿恩绿女略嗯张脏丁听二天哦阿姨妈"
    titles = ["".join(rng.choices(characters, k=8)) for _ in range(60)]
    with TantivyIndex.create(None, PINYIN) as index:
        index.add({"id": n, "title": title} for n, title in enumerate(titles))
    for number, title in enumerate(titles):
        start = rng.randrange(5)
        end = start + rng.randint(2, 4)
        syllables = hancut.pinyin(title)[start:end]
        for text in "'".join(syllables), " ".join(syllables), "".join(s[0] for s in syllables):
            spans = {hit.id: hit.spans["title"] for hit in index.search(text, 60, match="all")}
            assert any(a <= start and end <= b for a, b in spans.get(number, ())), (title, text)


@pytest.mark.parametrize("piece", ["a", "xian", "nanan", "zh", "中a ", "é'\ud800", "1e-"])
def test_any_long_text_finds_itself(engine, piece):
    texts = [piece * (10_000 // len(piece)), piece * 20]
    index = create(engine, [*TITLES, *texts])
    for number, text in enumerate(texts, len(TITLES)):
        for options in {"prefix": True}, {"match": "all"}:
            assert {hit.id: hit.spans["title"] for hit in index.search(text, 20, **options)}[number]
        assert index.correct(text) is None
