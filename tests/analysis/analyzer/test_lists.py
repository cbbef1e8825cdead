"""Stop lists, synonyms and settings as people really write them."""

import pytest

from hancut import Analyzer, LimitError, Segmenter, SettingsError, highlight
from hancut.search import TantivyIndex


@pytest.mark.parametrize(
    "text",
    [
        "请问,一下",
        "请问、一下",
        "请问 一下",
        '"请问,一下"',
        '"请问","一下"',
        '"请问"\n"一下"',
        "'请问',\n'一下',",
        "请问\t5\n一下\t3",
        "请问 5 v\n一下 3 m",
        "请问 # 咖啡 v\n一下\t#咖啡",
        "请问\u200b\r\u3000一下\u3000",
    ],
)
def test_a_stop_list_is_read_as_meant(tmp_path, text):
    (path := tmp_path / "stop.txt").write_text(text, encoding="utf-8", newline="")
    assert Analyzer(stop_words=path)("请问一下咖啡 5 v") == ["咖啡", "5", "v"]


def test_a_sign_is_a_stop_word_as_it_stands():
    stop = {"type": "stop", "stopwords": [",", "、", '"']}
    assert Analyzer.from_settings({"tokenizer": "precise", "filter": [stop]})('a,b、"') == [
        "a",
        "b",
    ]


@pytest.mark.parametrize("tokenizer", ["precise", "search", "units"])
def test_a_stop_word_that_is_cut_into_several_words(tokenizer):
    analyzer = Analyzer(tokenizer=tokenizer, stop_words=["哪个", "各种", "请告诉我", "as well"])
    assert "".join(analyzer("请告诉我哪个商店有各种水果 as well")) == "商店有水果"
    assert "".join(analyzer("请坐，哪，个 as")) == "请坐哪个as"


@pytest.mark.parametrize("tokenizer", ["precise", "search"])
def test_a_synonym_applies_where_the_model_cuts_across_it(tokenizer):
    rules = ["充电座,充电桩", "明远科技,my", "和服,kimono", "图书,book"]
    analyzer = Analyzer(tokenizer=tokenizer, synonyms=rules)
    assert "充电座" in analyzer("充电桩坏了怎么办")
    assert "my" in analyzer("他说明远科技很好")
    assert "kimono" not in analyzer("产品和服务")
    assert ("book" in analyzer("图书馆")) == (tokenizer == "search")
    with TantivyIndex.create(None, ["body"], analyzer) as index:
        index.add([{"id": "a", "body": "请每月检查充电座"}, {"id": "b", "body": "充电线很长"}])
    assert index.search("充电桩坏了怎么办")[0].id == "a"


@pytest.mark.parametrize(
    "rule", ["番茄,西红柿\t5", "番茄,西红柿、洋柿子", '"番茄",西红柿', "番茄,西红柿 # 蔬菜"]
)
def test_a_synonym_that_could_never_match_names_its_line(tmp_path, rule):
    (path := tmp_path / "synonyms.txt").write_text(f"电脑,计算机\n{rule}", encoding="utf-8")
    with pytest.raises(SettingsError, match=r"synonyms\.txt, line 2 .*one entry"):
        Analyzer(synonyms=path)


def test_iks_tokenizers_fold_case_and_drop_punctuation():
    segmenter = Segmenter(user_words=["iPhone"])
    smart = Analyzer.from_settings({"tokenizer": "ik_smart"}, None, segmenter)
    assert smart("ｉＰｈｏｎｅ，北京") == ["iphone", "北京"]
    cased = {"tokenizer": {"type": "ik_max_word", "enable_lowercase": False}}
    assert Analyzer.from_settings(cased)("ｉＰｈｏｎｅ，北京") == ["iPhone", "北京"]


@pytest.mark.parametrize(
    "settings",
    [
        {"settings": {"number_of_shards": 1}, "mappings": {"properties": {}}},
        {"mappings": {"properties": {}}},
        {"my.index": {"settings": {"index.number_of_shards": "1"}}},
        {"analysis": {"tokenizer": {"unused": {"type": "ngram"}}}},
    ],
)
def test_settings_that_define_no_analyzer_have_the_built_in_ones(settings):
    assert Analyzer.from_settings(settings, "ik_max_word")("北京") == ["北京"]


@pytest.mark.parametrize("role", ["char_filter", "filter"])
def test_stconvert(role):
    convert = {"type": "stconvert", "convert_type": "t2s", "delimiter": "#", "keep_both": False}
    assert Analyzer.from_settings({"tokenizer": "ik_smart", role: [convert]})("颱風") == ["台风"]
    with pytest.raises(SettingsError, match="keep_both"):
        Analyzer.from_settings({"tokenizer": "ik_smart", role: [convert | {"keep_both": True}]})


def test_a_text_that_the_filters_would_blow_up_is_refused():
    assert len(Analyzer()("\ufdfa " * 1000)) == 4000
    for call in Analyzer(), lambda text: highlight(text, "桥"):
        with pytest.raises(LimitError, match="in parts"):
            call("\ufdfa" * 100_000)
    with pytest.raises(LimitError, match="in parts"):
        Analyzer(mapping={"a": "b" * 200})("a" * 100_000)
