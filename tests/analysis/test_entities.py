"""Names of persons, places and organisations."""

import json
import pickle
import random

import pytest

import hancut
from hancut import Entity, Segmenter, entities
from hancut.jieba import Tokenizer, analyse, posseg

TEXT = "记者从中国人民银行获悉，王建国昨天在上海会见了客人。"


def names(text, **options):
    return [(name.text, name.type) for name in entities(text, **options)]


def test_each_type_with_its_offsets():
    assert entities(TEXT) == [
        Entity("中国人民银行", 3, 9, "organization"),
        Entity("王建国", 12, 15, "person"),
        Entity("上海", 18, 20, "place"),
    ]
    assert pickle.loads(pickle.dumps(entities(TEXT))) == entities(TEXT)


def test_traditional_text_has_the_same_names():
    traditional = "記者從中國人民銀行獲悉，王建國昨天在上海會見了客人。"
    assert [name[1:] for name in entities(traditional)] == [name[1:] for name in entities(TEXT)]


@pytest.mark.parametrize(
    "firm",
    [
        "星河科技（深圳）有限公司",
        "明远贸易(上海)有限公司",
        "华源（中国）投资有限公司",
        "瑞丰精密電子（蘇州）股份有限公司",
    ],
)
@pytest.mark.parametrize("text", ["{}", "{}发布了年报。", "记者从{}获悉", "甲方：{}"])
def test_a_firm_with_its_city_in_brackets_is_one_name(firm, text):
    assert names(text.format(firm)) == [(firm, "organization")]


def test_a_place_in_brackets_after_a_name_is_a_name_of_its_own():
    assert names("清华大学（北京）和复旦大学（上海）都参加了。") == [
        ("清华大学", "organization"),
        ("北京", "place"),
        ("复旦大学", "organization"),
        ("上海", "place"),
    ]


@pytest.mark.parametrize("kind", ["酒店", "集团", "有限公司", "股份有限公司", "银行"])
@pytest.mark.parametrize("text", ["{}", "成立{}需要什么", "{}表示，明年将扩大规模。", "他在{}工作"])
def test_a_kind_of_organisation_is_no_name(kind, text):
    assert names(text.format(kind)) == []


def test_text_without_names():
    assert entities("") == entities(" \n") == entities("今天天气很好，我们去散步吧。") == []


def test_names_are_runs_of_words_on_one_line():
    rng = random.Random(0)
    parts = [
        "中国",
        "人民",
        "银行",
        "北京",
        "大学",
        "王建国",
        "的",
        "，",
        " ",
        "\n",
        "😀",
        "\ud800",
        "IBM",
    ]
    texts = ["".join(rng.choices(parts, k=n % 15)) for n in range(600)]
    batch = hancut.entities_batch(texts, threads=2)
    assert batch == [entities(text) for text in texts]
    assert sum(map(len, batch)) > 500
    for text, found in zip(texts, batch, strict=True):
        offsets = [offset for name in found for offset in (name.start, name.end)]
        assert offsets == sorted(offsets)
        assert set(offsets) <= {0, *(token.end for token in hancut.tokenize(text))}
        for name in found:
            assert name.text == text[name.start : name.end] == name.text.strip()
            assert "\n" not in name.text


def test_the_users_tags_decide():
    segmenter = Segmenter(user_words=[("山间小筑", "nt"), ("上海", "n")])
    assert names("山间小筑在上海开业", segmenter=segmenter) == [("山间小筑", "organization")]


@pytest.mark.parametrize("scheme", ["B I I B", "B M E S", "B I L U"])
def test_a_tagger_of_ones_own(scheme):
    drug = [f"{place}-drug" for place in scheme.split()]
    corpus = [list(zip(["服用", "甲", "乙", "丙", "丁", "后"], ["O", *drug, "O"], strict=True))] * 5
    tagger = hancut.train_tagger(corpus, method="perceptron", any_tag=True)
    segmenter = Segmenter(user_words=["甲", "乙", "丙", "丁"])
    found = names("服用甲 乙丙丁后", tagger=tagger, segmenter=segmenter)
    assert found == [("甲 乙丙", "drug"), ("丁", "drug")]


def test_what_is_not_text():
    with pytest.raises(TypeError, match="not int"):
        entities(1)
    with pytest.raises(TypeError, match="not one str"):
        hancut.entities_batch(TEXT)


def test_keywords_can_keep_names_whole():
    text = "华源精密仪器有限公司发布了年报。"

    def words(**options):
        return {word for word, _ in hancut.keywords(text, None, **options)}

    assert "华源精密仪器有限公司" not in words()
    assert words(entities=True) == words(entities=True, method="textrank")
    assert words(entities=True) == {"华源精密仪器有限公司", "发布", "年报"}
    assert words(pos="nt") == {"华源精密仪器有限公司"}


def test_the_drop_in_gives_organisations_as_jieba_does():
    tagged = posseg.lcut(TEXT)
    assert posseg.pair("中国人民银行", "nt") in tagged
    assert "".join(pair.word for pair in tagged) == TEXT
    assert analyse.extract_tags(TEXT, allowPOS=("nt",)) == ["中国人民银行"]
    flagged = analyse.textrank(TEXT, allowPOS=("nt", "ns"), withFlag=True)
    assert set(flagged) == {posseg.pair("中国人民银行", "nt"), posseg.pair("上海", "ns")}
    tokenizer = Tokenizer()
    tokenizer.add_word("人民银行", tag="bank")
    assert posseg.pair("人民银行", "bank") in posseg.POSTokenizer(tokenizer).lcut(TEXT)


def test_the_command(cli):
    lines = f"{TEXT}\n\n他在北京\n"
    assert cli("entities", "--type", "place", stdin=lines).stdout == "上海/place\n\n北京/place\n"
    row = json.loads(cli("entities", "--json", "-t", TEXT).stdout)
    assert [Entity(**name) for name in row["entities"]] == entities(TEXT)
    assert "use organization, person, place" in cli("entities", "--type", "ORG", "-t", TEXT).stderr
