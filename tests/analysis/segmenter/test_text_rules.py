import itertools

import pytest
import regex

import hancut
from random_text import random_texts

METHODS = ["perceptron", "hmm", "fmm", "bmm", "bimm", "hybrid"]
WHOLE = [
    *["kubernetes", "iPhone15", "don't", "Wi-Fi", "node.js", "snake_case", "AT&T", "ＧＰＵ"],
    *["naïve", "Москва", "λόγος", "ภาษาไทย", "नमस्ते", "한국어", "カタカナ", "ひらがな"],
    *["1,234,567.89", "3.5%", "１２．５％", "12:30:45", "v2.10.3", "192.168.0.1", "1/2", "5‰"],
    *["C++", "C#", "g++", "https://example.com/a_(b)?c=1#d", "www.example.com/x"],
    *["first.last+tag@mail.example.org", "👨‍👩‍👧‍👦", "👍🏽", "🇨🇳", "1️⃣", "葛\U000e0100"],
]


def boundaries(words):
    return set(itertools.accumulate(map(len, words), initial=0))


@pytest.mark.parametrize("method", METHODS)
def test_rules_hold_for_every_method(method):
    segmenter = hancut.Segmenter(method=method)
    for whole in WHOLE:
        inside = set(range(3, 2 + len(whole)))
        assert not boundaries(segmenter.cut(f"看到{whole}之后")) & inside, whole


@pytest.mark.parametrize(
    "expected",
    [
        "https://a.cn/x|，|好",
        "(|https://a.cn/x|)|.",
        "me@example.org|.",
        "1|，|000",
        "1|,|2|,|3",
        "1990|-|1995",
        "1|.|Introduction",
        "#|iPhone|#",
        "🇨🇳|🇺🇸",
        "好|……|好|——",
        "a| | |b|\r\n",
    ],
)
def test_where_tokens_end(expected):
    assert hancut.cut(expected.replace("|", "")) == expected.split("|")


def test_no_cut_inside_a_grapheme_cluster():
    segmenter = hancut.Segmenter(user_words=["a", "国", "👨", "1"])
    for text in random_texts(3000, seed=7):
        # The two libraries disagree on what lone surrogates are.
        text = text.encode("utf-8", "replace").decode()
        allowed = boundaries(regex.findall(r"\X", text))
        for token in segmenter.tokenize(text, "search"):
            assert {token.start, token.end} <= allowed, ascii(text)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "unit", ["a", "7", "\u0301", "龘", "一", "ア", "…", "a.", "👍\u200d", "http://"]
)
def test_long_tokens_are_split_and_never_dropped(method, unit):
    text = "x" + unit * 2000
    segmenter = hancut.Segmenter(method=method)
    assert "".join(segmenter.cut(text)) == text
    for mode in "precise", "search", "all":
        assert max(map(len, segmenter.cut(text, mode))) <= 255


def test_a_long_word_is_split_at_255():
    assert [len(word) for word in hancut.cut("a" * 600)] == [255, 255, 90]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("https://example.com/docs", {"https", "example", "com", "docs"}),
        ("help@example.org", {"help", "example", "org"}),
        ("iPhone15", {"iPhone", "15"}),
        ("Wi-Fi", {"Wi", "Fi"}),
        ("3.14%", {"3.14"}),
        ("12:30", {"12", "30"}),
    ],
)
def test_search_mode_gives_the_parts(text, parts):
    assert set(hancut.cut(text, "search")) == {text, *parts}


def test_width_case_and_script_change_no_boundary():
    plain = "台风过后，iphone 15的销量增长了12%"
    other = "颱風過後，ＩＰｈｏｎｅ\u3000１５的銷量增長了１２％"
    assert boundaries(hancut.cut(other)) == boundaries(hancut.cut(plain))
    assert "".join(hancut.cut(other)) == other
