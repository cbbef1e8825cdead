import math
import pickle

import pytest

import hancut
from hancut.jieba import analyse
from random_text import random_texts

TEXT = "我们可以用神经网络识别咖啡。咖啡的产地在云南，咖啡豆经过烘焙以后，咖啡才有香气。"


def words(*arguments, **options):
    return [word for word, _ in hancut.keywords(*arguments, **options)]


@pytest.mark.parametrize("method", ["tfidf", "textrank"])
def test_the_subject_comes_first(method):
    found = dict(hancut.keywords(TEXT, None, method=method))
    assert next(iter(found)) == "咖啡"
    assert list(found.values()) == sorted(found.values(), reverse=True)
    assert not {"我们", "可以", "的", "。"} & set(found)
    assert words(TEXT, 3, method=method) == list(found)[:3]


@pytest.mark.parametrize("method", ["tfidf", "textrank"])
def test_any_text(method):
    for text in random_texts(300, seed=11):
        for word, weight in hancut.keywords(text, method=method, phrases=True):
            assert word in text
            assert 0 < weight < math.inf


def test_dictionary_compounds_are_terms():
    assert "神经网络" in words(TEXT)


def test_phrases():
    text = "智能咖啡上市了，智能咖啡很受欢迎"
    assert words(text, 1, phrases=True) == ["智能咖啡"]
    assert "智能咖啡" not in words(text)


def test_scripts_count_together():
    assert words("颱風来了，台风走了", 5).count("颱風") == 1
    assert "台风" not in words("颱風来了，台风走了")


def test_filters(tmp_path):
    assert words(TEXT, pos=["ns"]) == ["云南"]
    assert "云南" not in words(TEXT, None, stop_words=["雲南"])
    path = tmp_path / "stop.txt"
    path.write_text("\ufeff咖啡\r\n", "utf-8")
    assert "咖啡" not in words(TEXT, stop_words=path)


def test_tf_idf_with_a_given_table():
    found = hancut.keywords("苹果，香蕉，香蕉，葡萄", idf={"苹果": 8, "香蕉": 1, "西瓜": 3})
    assert found == [("苹果", 8 / 4), ("葡萄", 3 / 4), ("香蕉", 2 / 4)]


def test_a_built_table_survives_saving_and_pickling(tmp_path):
    idf = hancut.Idf.build(["咖啡，牛奶", "咖啡，香气", "咖啡，产地"])
    assert idf["咖啡"] == pytest.approx(math.log(4 / 3))
    assert words("咖啡，咖啡，牛奶", 1, idf=idf) == ["牛奶"]
    idf.save(tmp_path / "idf.txt")
    assert hancut.Idf.load(tmp_path / "idf.txt") == idf == pickle.loads(pickle.dumps(idf))


def test_files_that_were_joined_with_their_byte_order_marks(tmp_path):
    (tmp_path / "idf.txt").write_text("\ufeff咖啡 3\n\ufeff牛奶 4\n", "utf-8")
    assert hancut.Idf.load(tmp_path / "idf.txt") == {"咖啡": 3, "牛奶": 4}
    (tmp_path / "stop.txt").write_text("\ufeff咖啡\n\ufeff牛奶\n", "utf-8")
    assert words("咖啡，牛奶，香气", 3, stop_words=tmp_path / "stop.txt") == ["香气"]


def test_bad_input(tmp_path):
    for text, fault in ("咖啡 3\n牛奶\n", "line 2"), ("牛奶 nan", "line 1"), ("", "no words"):
        (tmp_path / "idf.txt").write_text(text, "utf-8")
        with pytest.raises(hancut.DictionaryError, match=rf"idf\.txt.*{fault}"):
            hancut.keywords(TEXT, idf=tmp_path / "idf.txt")
    with pytest.raises(ValueError, match="textrank"):
        hancut.keywords(TEXT, method="lda")
    with pytest.raises(ValueError, match="negative"):
        hancut.keywords(TEXT, -1)


def test_tags_that_no_word_can_have_are_refused():
    with pytest.raises(ValueError, match=r"no known tag; the tags are .*nr, ns"):
        hancut.keywords(TEXT, pos=["NOUN"])
    segmenter = hancut.Segmenter(user_words=[("小度", "brand")])
    assert hancut.keywords(TEXT, pos=["brand"], segmenter=segmenter) == []


def test_numbers_and_dates_are_no_keywords():
    numbers = [
        "三千五百",
        "八百二十",
        "第3",
        "第十二",
        "百分之三十",
        "两萬多",
        "二〇二四年",
        "十二月",
        "数百",
    ]
    for number in numbers:
        assert [word for word, _ in hancut.keywords(f"货物，{number}。")] == ["货物"]
    words = ["三七", "三文鱼", "百合", "万科", "分数", "日月"]
    assert {word for word, _ in hancut.keywords("，".join(words))} == set(words)


def test_the_drop_in_takes_none_for_any_tag():
    assert analyse.extract_tags("咖啡的产地", allowPOS=None) == analyse.extract_tags("咖啡的产地")
    assert set(analyse.textrank("咖啡的产地", allowPOS=None)) == {"咖啡", "产地"}


@pytest.mark.parametrize(
    "quantity", ["一本", "一遍", "三只", "两次", "一批", "半天", "几张", "兩隻"]
)
def test_a_numeral_with_its_measure_word_is_no_keyword(quantity):
    found = hancut.keywords(f"{quantity}，图书，{quantity}", None)
    assert [word for word, _ in found] == ["图书"]


def test_a_word_that_only_looks_like_a_quantity_is_a_keyword():
    words = ["百度", "三星", "五金", "三轮车", "四川", "两岸"]
    assert {word for word, _ in hancut.keywords("，".join(words), None)} == set(words)
    segmenter = hancut.Segmenter(user_words=["一本"])
    assert hancut.keywords("考上了一本", segmenter=segmenter)[0][0] == "一本"
