"""Which documents plain text finds, in what order, and what it marks. On both engines."""

import random

import pytest

import hancut
from hancut.search import TantivyIndex


def indexed(engine, texts, analyzer=None):
    documents = [{"id": n, "body": text, "n": n} for n, text in enumerate(texts)]
    return engine.create(documents, {"body": "text", "n": "integer"}, analyzer)


def bodies(hits):
    return [hit.doc["body"] for hit in hits]


def marked(hit):
    return hit.highlights("body")[0].html("[", "]").replace("&#x27;", "'")


# A query, and the documents that hold all of it, best first, with their highlights.
SPELLINGS = {
    "typec": ["[Type-C] 数据线"],
    "type c": ["[Type]-[C] 数据线"],
    "usb-a": ["[USB-A] 插头", "[usba] 转接头"],
    "loreal": ["[L'Oréal] 面霜"],
    "status": ["调用getOrder[Status]接口", "调用get_order_[status]接口"],
    "getorderstatus": ["调用[getOrderStatus]接口", "调用[get_order_status]接口"],
    "parser": ["用XML[Parser]读取"],
    "iphone15promax": ["[iPhone 15 Pro Max] 256GB"],
    "iphone15promax256g": ["[iPhone 15 Pro Max 256GB]"],
    "mac book air": ["[macbookair]保护壳"],
    "applewatchultra": ["[Apple Watch Ultra] 表带"],
    "xm5": ["索尼 WH-1000[XM5]", "[XM-5] 耳罩"],
    "256g": ["内存卡 [256G]", "iPhone 15 Pro Max [256GB]"],
    "5000ma": ["电池[5000mAh]"],
    "13900001234": ["电话[139-0000-1234]"],
    "B+树": ["[B+树]的分裂与合并的过程", "[B树]"],
    "第23条": ["[第23条] 附则", "[第二十三条] 租金"],
    "第二十三条": ["[第二十三条] 租金", "[第23条] 附则"],
    "4件套": ["纯棉[四件套]"],
    "三瓶": ["酱油[3瓶]"],
    "双11": ["[双十一]大促"],
    "2024年": ["[二〇二四年]立"],
    "软件": ["安装[软件]", "安裝[軟體]"],
    "滑鼠": ["无线[鼠标]"],
    "程序员": ["[程式設計師]"],
    "美的": ["[美的]空调"],
    "美的空调": ["[美的空调]"],
}
UNRELATED = [
    "番茄酱 500g",
    "大米 5斤装",
    "256色",
    "第一百二十三条",
    "第5条",
    "第二章第十三条",
    "美容空调",
    "文件很软",
]


def test_the_same_thing_written_another_way(engine):
    shown = {text for found in SPELLINGS.values() for text in found}
    texts = sorted({text.replace("[", "").replace("]", "") for text in shown})
    index = indexed(engine, texts + UNRELATED)
    for query, expected in SPELLINGS.items():
        found = list(map(marked, index.search(query, match="all")))
        if query in ("status", "xm5"):  # Neither document has the word as it was typed.
            found, expected = sorted(found), sorted(expected)
        assert found == expected, query
        assert marked(index.search(query)[0]) in expected, query


def test_a_scrap_of_a_word_finds_nothing(engine):
    index = indexed(
        engine, ["如果下雨", "番茄酱 500g", "大米 5斤装", "美容养颜茶", "16GB", "C语言", "a3"]
    )
    for query in [
        "苹果",
        "256g",
        "xm5",
        "美的",
        "美的冰箱",
        "128gb",
        "500ml",
        "c++",
        "3月",
        "a3f9c",
    ]:
        assert not index.search(query), query
    assert bodies(index.search("果")) == ["如果下雨"]


def test_two_characters_typed_alone_come_apart_only_if_no_document_has_them(engine):
    index = indexed(engine, ["红杯", "红色的杯", "红茶"], hancut.Analyzer(tokenizer="units"))
    assert bodies(index.search("红杯")) == ["红杯"]
    assert bodies(index.search("红杯", filter="n:>0")) == ["红色的杯"]
    assert index.search("红 杯").total == 3


def test_the_typed_spelling_ranks_first_even_where_it_is_the_common_one(engine):
    texts = ["安装软件", "第23条", "西红柿汤"] * 30 + ["安裝軟體", "第二十三条", "番茄汤"]
    index = indexed(engine, texts, hancut.Analyzer(synonyms=["西红柿,番茄"]))
    for query, last in {"软件": "安裝軟體", "第23条": "第二十三条", "西红柿": "番茄汤"}.items():
        found = bodies(index.search(query, 99))
        assert (len(found), found[-1]) == (31, last)


def test_a_number_finds_none_that_only_looks_like_it(engine):
    numerals = {1: "一", 2: "二", 3: "三", 10: "十", 13: "十三", 20: "二十", 23: "二十三"}
    numerals |= {30: "三十", 100: "一百", 103: "一百零三", 113: "一百一十三", 123: "一百二十三"}
    index = indexed(engine, [f"第{numerals[n] if n % 3 else n}条 规定" for n in numerals])
    for at, forms in enumerate(numerals.items()):
        for form in forms:
            assert [hit.id for hit in index.search(f"第{form}条")] == [at], form


def test_a_word_ranks_above_the_same_characters_across_two_words(engine):
    index = indexed(engine, ["产品和服务", "她穿着和服"])
    assert bodies(index.search("和服")) == ["她穿着和服", "产品和服务"]


def test_how_many_words_must_match(engine):
    index = indexed(engine, ["红色碎花连衣裙 夏季", "红色连衣裙", "红色陶瓷罐子", "无线蓝牙耳机"])
    for options, expected in [
        ({}, [0, 1, 2]),
        ({"match": "all"}, [0]),
        ({"match": 0.6}, [0, 1]),
        ({"match": 0.01}, [0, 1, 2]),
        ({"sort": "n"}, [0]),
        ({"sort": "n", "match": "any"}, [0, 1, 2]),
    ]:
        for find in (index.search, index.query):
            assert sorted(hit.id for hit in find("夏季的红色连衣裙", **options)) == expected, (
                options
            )
    for query, expected in {
        "陶瓷 OR 碎花": [0, 2],
        "红色 陶瓷 OR 耳机": [2],
        '"连衣" 夏季 ，': [0],
        "红色 -(陶瓷 夏季)": [1],
        "无线耳机": [3],
    }.items():
        assert [hit.id for hit in index.query(query, sort="n")] == expected, query
    for wrong in ("most", 2, -0.1, True, float("nan")):
        with pytest.raises(hancut.QueryError, match="match is"):
            index.search("红色", match=wrong)


def test_a_large_index_leaves_the_commonest_characters_out_of_the_score():
    texts = ["大桥在长江上"] * 40 + ["长江大桥通车", "江长桥大"] + ["今天天气很好"] * 30_000
    with TantivyIndex.create(None, ["body"]) as index:
        index.add({"id": n, "body": text} for n, text in enumerate(texts))
    hits = index.search("长江大桥", 100)
    assert bodies(hits) == ["长江大桥通车"] + ["大桥在长江上"] * 40
    # Three of these characters have 90,000 postings, and a fourth would pass the limit.
    three, five = index.search("今，天，气"), index.search("今，天，气，很，好")
    assert (three.total, five.total) == (30_000, 30_000)
    assert five[0].score == pytest.approx(three[0].score)
    assert three[0].score > index.search("今，天")[0].score > 0


def test_the_quick_way_to_the_top_gives_the_hits_of_scoring_every_match():
    rng = random.Random(1)
    words = ["长江", "大桥", "江长", "桥大", "市长", "江大", "通车", "黄河", "的", "，", "车通"]
    with TantivyIndex.create(None, {"body": "text", "n": "integer"}) as index:
        texts = ("".join(rng.choices(words, k=rng.randint(1, 12))) for _ in range(600))
        index.add({"id": n, "body": text, "n": n % 3} for n, text in enumerate(texts))
    for _ in range(40):
        text = " ".join(rng.sample(words[:8], rng.randint(1, 3)))
        options = {"match": rng.choice(["any", "all"]), "filter": rng.choice([None, "n:1"])}
        quick = index.search(text, 150, **options)
        full = {hit.id: hit.score / 2 for hit in index.query(f"({text})^2", 600, **options)}
        assert [hit.score for hit in quick] == pytest.approx(list(full.values())[:150], rel=1e-4)
        assert [hit.score for hit in quick] == pytest.approx([full[h.id] for h in quick], rel=1e-4)


def test_suffixes(engine):
    documents = [
        {"id": "a*1234", "body": "联系电话13900001234号"},
        {"id": "b12345", "body": "12345 running"},
    ]
    index = engine.create(documents, ["body"])
    for query, expected in {
        "*1234": ["联系电话[13900001234]号"],
        "*234号": ["联系电话[13900001234号]"],
        "*234*": ["联系电话[13900001234]号", "[12345] running"],
        "*ing": ["12345 [running]"],
        "*电话": ["联系[电话]13900001234号"],
        "*123": [],
        "id:*345": ["12345 running"],
        r"id:*\*1*": ["联系电话13900001234号"],
        "id:*?": [],
    }.items():
        assert list(map(marked, index.query(query, sort="id"))) == expected, query


def test_a_prefix_over_very_many_numbers(engine):
    orders = [
        " ".join(f"订单{n}" for n in range(at, at + 100)) for at in range(100_000, 118_000, 100)
    ]
    index = indexed(engine, [*orders, "菜单100001 订单2"])
    assert index.query("订单1*").total == len(orders)
    assert index.query("订单1001*").total == 1
    assert [hit.id for hit in index.search("菜单", filter="-订单1*")] == [len(orders)]
    assert index.query("*00订单1001*").total == 1


@pytest.mark.parametrize("columns", [30, 120])
def test_no_word_or_synonym_is_dropped_in_a_wide_index(engine, columns):
    rules = ["番茄, 西红柿, 洋柿子, tomato", "土豆, 马铃薯, 洋芋, potato"]
    texts = ["potato", "洋柿子", "红烧牛肉", "家常做法", "洋芋片"]
    documents = [{"id": n, f"c{n}": text} for n, text in enumerate(texts)]
    fields = [f"c{n}" for n in range(columns)]
    index = engine.create(documents, fields, hancut.Analyzer(synonyms=rules))
    hits = index.search("番茄和土豆一起炖牛肉的家常做法")
    assert len(hits) == len(texts)
    assert all(any(hit.spans.values()) for hit in hits)
