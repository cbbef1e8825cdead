"""Readings, and the `pinyin` and `edge_ngram` filters."""

import pickle
import random

import pytest

import hancut
from hancut import Analyzer, SettingsError
from hancut._native import pinyin as native


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("重庆银行的行长", "chong qing yin hang de hang zhang"),
        ("重慶銀行的行長", "chong qing yin hang de hang zhang"),
        ("音乐让人快乐", "yin yue rang ren kuai le"),
        ("他还没还款", "ta hai mei huan kuan"),
        ("她悄悄地离开了草地", "ta qiao qiao de li kai le cao di"),
        ("电脑用不了了", "dian nao yong bu liao le"),
        ("密碼改不了了嗎", "mi ma gai bu liao le ma"),
        ("明天去得了吗", "ming tian qu de liao ma"),
        ("他得了病", "ta de le bing"),
        ("最后不了了之", "zui hou bu liao liao zhi"),
        ("乾隆很乾淨", "qian long hen gan jing"),
        ("曾小贤曾经来过", "zeng xiao xian ceng jing lai guo"),
        ("单雄信的菜单", "shan xiong xin de cai dan"),
        ("仇晓飞不记仇", "qiu xiao fei bu ji chou"),
        ("這位是單老師", "zhe wei shi shan lao shi"),
    ],
)
def test_a_character_is_read_in_its_context(text, expected):
    assert hancut.pinyin(text) == expected.split()


def test_tones():
    text = "绿色的略图走秀会"
    assert hancut.pinyin(text, "numbers") == "lv4 se4 de5 lve4 tu2 zou3 xiu4 hui4".split()  # noqa: SIM905
    assert hancut.pinyin(text, tones="marks") == "lǜ sè de lüè tú zǒu xiù huì".split()  # noqa: SIM905
    with pytest.raises(ValueError, match='"numbers", "marks"'):
        hancut.pinyin(text, tones="number")


def test_other_characters_stay_as_they_are():
    assert hancut.pinyin("Ａi 3，\ud83d😀𠀀") == ["Ａ", "i", " ", "3", "，", "\ud83d", "😀", "he"]
    assert hancut.pinyin("") == []
    with pytest.raises(TypeError, match="must be a str"):
        hancut.pinyin(b"bytes")


def test_every_common_character_has_a_reading():
    # The first level of Big5 and the whole of GB 2312.
    codes = [(high, low) for high in range(0xA4, 0xF8) for low in range(0xA1, 0xFF)]
    text = "".join(bytes(code).decode("gb2312", "ignore") for code in codes if code[0] >= 0xB0)
    text += "".join(bytes(code).decode("big5", "ignore") for code in codes if code[0] < 0xC6)
    assert len(text) > 9000
    assert set(hancut.pinyin(text)) <= set(native.syllables())


def test_the_function_pickles():
    assert pickle.loads(pickle.dumps(hancut.pinyin)) is hancut.pinyin


def analyzer(*filters, tokenizer="precise"):
    return Analyzer.from_settings({"tokenizer": tokenizer, "filter": list(filters)})


def stream(text, *filters):
    tokens = analyzer(*filters).analyze(text)
    return [(token.text, token.start, token.end, token.position) for token in tokens]


def test_each_syllable_has_the_offsets_of_its_character():
    assert stream("重庆，银行", "pinyin") == [
        ("cq", 0, 2, 0),
        ("chong", 0, 1, 0),
        ("qing", 1, 2, 1),
        ("yh", 3, 5, 3),
        ("yin", 3, 4, 3),
        ("hang", 4, 5, 4),
    ]


def test_typed_pinyin_takes_a_position_for_each_syllable():
    assert stream("LiuDehua的", {"type": "pinyin", "keep_first_letter": False}) == [
        ("liu", 0, 3, 0),
        ("de", 3, 5, 1),
        ("hua", 5, 8, 2),
        ("de", 8, 9, 3),
    ]


@pytest.mark.parametrize(
    ("options", "text", "terms"),
    [
        ({"keep_joined_full_pinyin": True}, "银行", "yinhang"),
        ({"keep_first_letter": "true", "limit_first_letter_length": "2"}, "刘德华", "ld"),
        ({"keep_separate_first_letter": True}, "银行", "y h"),
        ({"keep_original": True, "remove_duplicated_term": True}, "银行", "银行"),
        ({"keep_separate_chinese": True}, "银行", "银 行"),
        ({}, "Redis fangan xian", "redis fan gan xian"),
        ({"none_chinese_pinyin_tokenize": False, "lowercase": False}, "FanGan", "FanGan"),
        ({"keep_none_chinese_together": False}, "DJ", "d j"),
        ({"keep_none_chinese": False, "keep_full_pinyin": True}, "DJ 音乐", "yin yue"),
    ],
)
def test_the_parameters_of_the_pinyin_plugin(options, text, terms):
    nothing = {"type": "pinyin", "keep_first_letter": False, "keep_full_pinyin": False}
    chain = analyzer(nothing | options)
    assert chain.terms(text) == pickle.loads(pickle.dumps(chain)).terms(text) == terms.split()


def test_a_synonym_is_read_on_its_own():
    synonyms = {"type": "synonym", "synonyms": ["钱庄 => 银行"]}
    assert {token[:3] for token in stream("钱庄", synonyms, "pinyin")} >= {("hang", 0, 2)}


def test_any_joined_syllables_split():
    rng, syllables = random.Random(0), native.syllables()
    chain = analyzer({"type": "pinyin", "keep_first_letter": False})
    for _ in range(300):
        typed = rng.choices(syllables, k=rng.randrange(1, 30))
        found = chain.terms("".join(typed))
        assert "".join(found) == "".join(typed)
        assert set(found) <= set(syllables)


def test_edge_ngrams_stand_where_their_token_does():
    grams = {"type": "edge_ngram", "min_gram": 2, "max_gram": 3}
    assert stream("a redis", grams) == [("re", 2, 7, 1), ("red", 2, 7, 1)]
    kept = analyzer(grams | {"preserve_original": True})
    assert kept.terms("a redis sql") == ["a", "re", "red", "redis", "sq", "sql"]


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ([{"type": "edge_ngram", "min_gram": 3}], "`min_gram` must be from 1 to `max_gram`"),
        ([{"type": "pinyin", "keep_tones": True}], "unknown parameter `keep_tones`"),
        (["pinyin", "pinyin"], "only one"),
    ],
)
def test_bad_settings_name_the_cause(filters, message):
    with pytest.raises(SettingsError, match=message):
        analyzer(*filters)
