"""The precise cut, the token filters and completion."""

import random

import pytest

import hancut

TITLES = [
    "男士长袖衬衫纯棉商务免烫修身韩版",
    "【正品】Nike 女装T恤",
    "马克·吐温",
    "重慶銀行",
    "长江大桥",
    "长江七号",
    "长安汽车",
    "绿茶",
    "……",
]


def analyze(node, text, **chain):
    tokens = node("POST", "_analyze", {"text": text} | chain)["tokens"]
    return [(it["token"], it["position"], it["start_offset"], it["end_offset"]) for it in tokens]


def test_words_are_the_precise_cut(node):
    text = "我的研究生，在圖書館研究ＧＰＵ"
    words = [word for word in hancut.cut("我的研究生，在图书馆研究gpu") if word.isalpha()]
    for role in ("analyzer", "tokenizer"):
        tokens = analyze(node, text, **{role: "hancut_words"})
        assert [token[:2] for token in tokens] == list(zip(words, range(9), strict=False))


def test_fold(node):
    tokens = analyze(node, "颱， ＧＰＵ café", tokenizer="standard", filter=["hancut_fold"])
    assert tokens == [("台", 0, 0, 1), ("gpu", 1, 3, 6), ("cafe", 2, 7, 11)]


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"keep_joined_full_pinyin": True, "keep_original": True, "keep_full_pinyin": False},
        {"keep_separate_first_letter": True, "keep_separate_chinese": True},
        {"keep_none_chinese": False, "keep_first_letter": False},
        {"keep_none_chinese_together": False, "limit_first_letter_length": 2},
    ],
)
def test_the_pinyin_filter_is_that_of_the_package(node, parameters):
    text = "银行 liudehua 音乐 mp3"
    chain = {"tokenizer": "precise", "filter": [{"type": "pinyin"} | parameters]}
    expected = hancut.Analyzer.from_settings(chain).analyze(text)
    pinyin = {"type": "hancut_pinyin"} | parameters
    tokens = analyze(node, text, tokenizer="hancut_words", filter=[pinyin])
    assert {(term, start, end) for term, _, start, end in tokens} == {
        (token.text, token.start, token.end) for token in expected
    }


def test_the_pinyin_filter_after_each_tokenizer(index):
    for tokenizer in ("hancut", "hancut_words"):
        chain = {"analyzer": {"own": {"tokenizer": tokenizer, "filter": ["hancut_pinyin"]}}}
        own = index(TITLES, {"analyzer": "own", "search_analyzer": "own"}, chain)
        assert own.find("match", "yinhang", operator="and") == [3]
    with pytest.raises(Exception, match=r"\[own\] hancut_pinyin: unknown parameter `keep_all`"):
        index(analysis={"filter": {"own": {"type": "hancut_pinyin", "keep_all": True}}})


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [({}, "niketxuchongqing"), ({"keep_full_pinyin": False}, "niketxcq")],
)
def test_a_normalizer_gets_one_term(node, index, parameters, expected):
    analysis = {
        "filter": {"sound": {"type": "hancut_pinyin"} | parameters},
        "normalizer": {"own": {"filter": ["hancut_fold", "sound"]}},
    }
    field = {"fields": {"key": {"type": "keyword", "normalizer": "own"}}}
    own = index(["Nike T恤，重慶", "……", "", "\u200b"], field, analysis)
    hits = own.hits({"match_all": {}}, sort="text.key")
    assert [hit["sort"][0] for hit in hits] == ["", "", "......", expected]


@pytest.fixture
def complete(node, index):
    def make(titles):
        analyzers = {"analyzer": "hancut_completion", "search_analyzer": "hancut_completion_search"}
        own = index(titles, {"fields": {"start": {"type": "completion"} | analyzers}})

        def suggest(prefix, size=10):
            asked = {"prefix": prefix, "completion": {"field": "text.start", "size": size}}
            [answer] = node("POST", f"{own.name}/_search", {"suggest": {"s": asked}})["suggest"][
                "s"
            ]
            return sorted(int(option["_id"]) for option in answer["options"])

        return suggest

    return make


def test_completion(complete):
    suggest = complete(TITLES)
    expected = {
        "男士长": [0],
        "nanshichangx": [0],
        "nan shi": [0],
        "男士chang": [0],
        "nscx": [0],
        "南市": [],
        "【正": [1],
        "正品nike女": [1],
        "zhengpinnikenvzhuangtxu": [1],
        "马克吐": [2],
        "maketu": [2],
        "重庆": [3],
        "chongq": [3],
        "zhongqing": [3],
        "cqyh": [3],
        "chang": [4, 5, 6],
        "cj": [4, 5],
        "lvcha": [7],
        "lücha": [7],
        "nanshicx": [0],
        "，": [],
    }
    assert {prefix: suggest(prefix) for prefix in expected} == expected


def test_completion_fills_its_size(complete):
    """Each of these has several paths that start with the prefix."""
    rng = random.Random(0)
    suggest = complete(["a" + "".join(rng.choices("长安重行乐", k=5)) for _ in range(30)])
    assert len(suggest("a")) == 10
    assert suggest("a", size=30) == list(range(30))
