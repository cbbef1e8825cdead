"""Each component of the analyzer, and the analyzer as an object."""

import pickle
import sys
import unicodedata

import pytest

from hancut import Analyzer, LimitError, Segmenter


def chain(char_filter=(), tokenizer="precise", filter=(), words=()):
    settings = {"char_filter": list(char_filter), "tokenizer": tokenizer, "filter": list(filter)}
    return Analyzer.from_settings(settings, segmenter=Segmenter(user_words=list(words)))


def sources(analyzer, text):
    """Each term with the original text that it points at."""
    return [(token.text, text[token.start : token.end]) for token in analyzer.analyze(text)]


def places(analyzer, text):
    return [(t.text, t.position, t.position_length) for t in analyzer.analyze(text)]


def test_default_chain_folds_and_drops_marks_and_stop_words():
    assert sources(Analyzer(), "the ＧＰＵ 的價格！") == [("gpu", "ＧＰＵ"), ("价格", "價格")]


@pytest.mark.parametrize("text", ["", " \t\n\u3000", "……！", "\u200b\ufeff", "\x00", "\ud800"])
def test_text_without_words_has_no_tokens_but_a_final_offset(text):
    stream = Analyzer().stream(text)
    assert (stream.tokens, stream.final_offset) == ([], len(text))


def test_default_chain_keeps_every_script_and_emoji():
    text = "ひらがな 한국어 Ελλάδα 𩸽 👨‍👩‍👧 C++ 3.5%"
    kept = "".join(Analyzer(tokenizer="precise")(text))
    assert kept == text.casefold().replace(" ", "")


@pytest.mark.parametrize(
    ("original", "folded"),
    [
        ("ﬁle", "file"),
        ("Straße", "strasse"),
        ("cafe\u0301", "café"),
        ("soft\xadware", "software"),
        ("ｶﾞ", "ガ"),
        ("\u1112\u1161\u11ab", "한"),
        ("葛\U000e0100", "葛"),
        ("⼈", "人"),
        ("𝐁𝐨𝐥𝐝", "bold"),
        ("👨‍👩‍👧", "👨‍👩‍👧"),
    ],
)
def test_folded_terms_point_at_their_whole_original(original, folded):
    analyzer = chain(["icu_normalizer"], "units")
    assert sources(analyzer, f"㍿ {original} ß")[4:] == [(folded, original), ("ss", "ß")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Core™i7", [("core", "Core"), ("tm", "™"), ("i", "i"), ("7", "7")]),
        ("①2024", [("1", "①"), ("2024", "2024")]),
        ("10²³", [("10", "10"), ("23", "²³")]),
    ],
)
def test_signs_do_not_merge_with_their_neighbours(text, expected):
    assert sources(Analyzer(tokenizer="units"), text) == expected


def test_each_part_of_an_expansion_points_at_the_one_character():
    assert sources(chain(["icu_normalizer"], "units"), "㍿") == [(c, "㍿") for c in "株式会社"]


@pytest.mark.parametrize("form", ["nfc", "nfkc", "nfkc_cf"])
def test_normalization_agrees_with_unicodedata_on_every_letter(form):
    letters = (c for c in map(chr, range(sys.maxunicode)) if c.isalpha() or c.isdecimal())
    fillers = "\u115f\u1160\u3164\uffa0"
    text = "".join(c + "\u0301" * (ord(c) % 3 == 0) for c in letters if c not in fillers)
    if form == "nfkc_cf":
        # Stored indexes fold case as Unicode 16 does, so the capitals that 17 added stay.
        newer = {0xA7CE, 0xA7D2, 0xA7D4, *range(0x16EA0, 0x16EB9)}
        parts = unicodedata.normalize("NFKD", text)
        folded = (c if ord(c) in newer else c.casefold() for c in parts)
        expected = unicodedata.normalize("NFKC", "".join(folded))
    else:
        expected = unicodedata.normalize(form.upper(), text)
    units = chain([{"type": "icu_normalizer", "name": form}], "units")(text)
    assert "".join(units) == "".join(expected.split())


def test_mapping_takes_the_longest_rule_and_does_not_map_its_output():
    rules = ["a => b", "ab => 长", "b => a", "- =>", r"\u0020 => \t", r"\ud842\udfb7 => 吉"]
    analyzer = chain([{"type": "mapping", "mappings": rules}], "units")
    expected = [("长", "ab"), ("ab", "b-a"), ("吉", "𠮷")]
    assert sources(analyzer, "ab -b-a- 𠮷") == expected


@pytest.mark.parametrize("text", ["計程車", "计程车"])
def test_mapping_matches_in_either_script(text):
    analyzer = Analyzer(mapping={"計程車": "Taxi"})
    assert sources(analyzer, f"坐{text}") == [("坐", "坐"), ("taxi", text)]


def test_mapping_argument_is_literal():
    analyzer = Analyzer(mapping={"=>": " to2 ", "\\": " slash "}, tokenizer="precise")
    assert analyzer("x=>y\\z") == ["x", "to2", "y", "slash", "z"]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>one</p><p>two</p>", "one two"),
        ("o<b>n</b>e<BR/>two", "one two"),
        ("<a href=\"x>y\" title='<b>'>one</a>", "one"),
        ("one<script>if (a<b) {'</p>'}</SCRIPT >two<style>p{}</style>", "one two"),
        ("<script src=x />one<script>x</script>", "one"),
        ("<!DOCTYPE html><?xml v?>one<!-- <p>no</p> --> two", "one two"),
        ("<![CDATA[one <b>]]>", "one < b >"),
        ("&lt;b&gt; &#20013;&#x6587; caf&eacute;&nbsp好", "< b > 中 文 café 好"),
        ("&amp;lt; &nosuch; a&copy=1", "& lt ; & nosuch ; a & copy = 1"),
        ("x<y且y>z 1 < 2 <me@host>", "x < y 且 y > z 1 < 2 < me @ host >"),
        ("one <b two <i>three", "one < b two three"),
        ("one <!-- two", "one < ! - - two"),
        ('<a x="open>one', "one"),
    ],
)
def test_html_strip(html, expected):
    assert " ".join(chain(["html_strip"], "units")(html)) == expected


def test_html_strip_leaves_tags_outside_the_offsets():
    analyzer = chain(["html_strip"], words=["牛奶", "咖啡"])
    html = "<p><b>牛奶</b>咖<i>啡</i>&amp;</p>"
    assert sources(analyzer, html) == [("牛奶", "牛奶"), ("咖啡", "咖<i>啡"), ("&", "&amp;")]


def test_html_strip_keeps_escaped_tags():
    analyzer = chain([{"type": "html_strip", "escaped_tags": ["B"]}], "units")
    assert "".join(analyzer("<i><b>x</b></i>")) == "<b>x</b>"


def test_units_are_characters_runs_and_marks():
    assert chain(tokenizer="units")("用 iPhone15，かな한글 C++ 👍🏽") == [
        *["用", "iPhone", "15", "，", "か", "な", "한", "글"],
        *["C", "+", "+", "👍🏽"],
    ]


def test_positions_count_units_and_dropped_tokens_leave_gaps():
    analyzer = Analyzer(Segmenter(user_words=["咖啡", "Nova Pad 7"]), tokenizer="precise")
    expected = [("咖啡", 0, 2), ("nova pad 7", 3, 3), ("tea", 7, 1)]
    assert places(analyzer, "咖啡，  Nova Pad 7 the tea") == expected


@pytest.mark.parametrize("mode", ["precise", "search", "all"])
def test_tokenizers_give_the_segmenters_words(mode):
    text = "高速公路服务区 紧邻自然保护区，iPhone 15"
    words = [word for word in Segmenter().cut(text, mode=mode) if word.strip()]
    assert chain(tokenizer=mode)(text) == words


@pytest.mark.parametrize("tokenizer", ["precise", "units"])
def test_long_tokens_are_split_and_never_dropped(tokenizer):
    assert [len(term) for term in chain(tokenizer=tokenizer)("x" * 600)] == [255, 255, 90]


def test_types():
    tokens = chain().analyze("好 abc 12 か 한 https://example.com a@example.com 👍 ， ￥")
    types = "han letters number kana hangul url email emoji punctuation symbol"
    assert [token.type for token in tokens] == types.split()


def test_chinese_punctuation_still_separates_after_folding():
    terms = Analyzer(tokenizer="precise")("100，200，1,000 https://example.com/a，b")
    assert terms == ["100", "200", "1,000", "https://example.com/a", "b"]


@pytest.mark.parametrize(
    "word", ["Ⅱ型糖尿病", "㍿青岚", "Straße街", "等…等", "甲，乙", "ﬁ咖啡", "計程車站"]
)
def test_user_words_win_whatever_the_character_filters_make_of_them(word):
    analyzer = Analyzer(Segmenter(user_words=[word]), mapping={"計程車": "taxi"})
    assert word in [source for _, source in sources(analyzer, f"他说{word}很多")]


def test_lowercase_and_length():
    analyzer = chain(filter=["lowercase", {"type": "length", "min": 2, "max": "4"}])
    assert sources(analyzer, "A ÉTÉ Longer 12") == [("été", "ÉTÉ"), ("12", "12")]


@pytest.mark.parametrize(
    ("stemmer", "stem"),
    [
        ("stemmer", "gener"),
        ("porter_stem", "gener"),
        ({"type": "stemmer", "name": "english"}, "gener"),
        ({"type": "stemmer", "language": "porter2"}, "generous"),
        ({"type": "snowball", "language": "English"}, "generous"),
    ],
)
def test_stemmers_change_only_english_words(stemmer, stem):
    terms = chain(filter=[stemmer])("generously 跑步 https://example.com/cats")
    assert terms == [stem, "跑步", "https://example.com/cats"]


def test_stop_words_are_folded_like_the_text():
    assert Analyzer(stop_words=["價格", "ＧＰＵ"])("价格 gpu the") == ["the"]
    assert Analyzer(stop_words="_english_")("the 的") == ["的"]
    assert Analyzer(stop_words=False)("the 的") == ["the", "的"]


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({}, ["The", "cat"]),
        ({"ignore_case": True}, ["cat"]),
        ({"stopwords": "_english_"}, ["The", "的", "cat"]),
        ({"stopwords": ["_chinese_", "cat"]}, ["The", "the"]),
        ({"stopwords": "_none_"}, ["The", "的", "cat", "the"]),
        ({"remove_trailing": "false"}, ["The", "cat", "the"]),
    ],
)
def test_stop_parameters(parameters, expected):
    assert chain(filter=[{"type": "stop", **parameters}])("The 的 cat the") == expected


@pytest.mark.parametrize(
    ("parameters", "wanted"),
    [
        ({"keep": ["n*", "brand"]}, lambda tag: tag[0] == "n" or tag == "brand"),
        ({"drop": ["r", "brand"]}, lambda tag: tag not in ("r", "brand")),
        ({"keep": "n*", "stoptags": "n"}, lambda tag: tag[0] == "n" and tag != "n"),
    ],
)
def test_part_of_speech_follows_the_segmenters_tags(parameters, wanted):
    segmenter, text = Segmenter(user_words=[("小度", "brand")]), "我在北京用小度听音乐，很开心"
    settings = {"tokenizer": "precise", "filter": [{"type": "part_of_speech", **parameters}]}
    expected = [word for word, tag in segmenter.tag(text) if wanted(tag)]
    assert 0 < len(expected) < len(segmenter.cut(text))
    assert Analyzer.from_settings(settings, segmenter=segmenter)(text) == expected


def test_inner_words_have_the_tag_of_their_word():
    filters = [{"type": "part_of_speech", "keep": ["road"]}]
    analyzer = chain(tokenizer="units", filter=filters, words=[("高速公路", "road")])
    assert analyzer("沿着高速公路向北") == list("高速公路")


def test_a_synonym_is_one_token_over_the_span_that_it_matched():
    analyzer = Analyzer(synonyms=["open source, 開源, OSS"], tokenizer="precise")
    tokens = analyzer.analyze("用 Open  Source")[1:]
    assert [(t.text, t.start, t.end, t.position, t.position_length) for t in tokens] == [
        ("open source", 2, 14, 1, 2),
        ("开源", 2, 14, 1, 2),
        ("oss", 2, 14, 1, 2),
        ("open", 2, 6, 1, 1),
        ("source", 8, 14, 2, 1),
    ]
    assert {token.type for token in tokens[:3]} == {"synonym"}


@pytest.mark.parametrize(
    ("rules", "parameters", "text", "expected"),
    [
        (["a, b"], {}, "b c", ["b", "a", "c"]),
        (["a，b"], {}, "b", ["b", "a"]),
        (["a, b, c"], {"expand": False}, "c a", ["a", "a"]),
        (["a b, c => d, e"], {}, "a b c a", ["d", "e", "d", "e", "a"]),
        (["a => b"], {}, "b", ["b"]),
        (["a => b", "a => c", "b => d"], {}, "a", ["b", "c"]),
        (["a => x", "a b => y", "b c => z"], {}, "a b c", ["y", "c"]),
        (["data base => db"], {}, "database", ["database"]),
        ([r"1\,000 => k", "# a => b", ""], {}, "1,000 a", ["k", "a"]),
        (["=> b", "a => c"], {"lenient": True}, "a", ["c"]),
    ],
)
def test_solr_rules(rules, parameters, text, expected):
    assert chain(filter=[{"type": "synonym", "synonyms": rules, **parameters}])(text) == expected


def test_synonyms_do_not_match_across_part_of_a_word():
    analyzer = Analyzer(Segmenter(user_words=["服务"]), synonyms=["和服,kimono"])
    assert "kimono" not in analyzer("产品和服务")
    assert "kimono" in analyzer("一件和服")


def test_synonyms_match_stemmed_words_and_span_dropped_ones():
    analyzer = Analyzer(stem=True, synonyms=["laptop,手提电脑", "state of the art => sota"])
    assert analyzer("Laptops") == ["laptop", "手提电脑"]
    assert analyzer("state of the art") == ["sota"]


def test_offsets_in_each_unit():
    analyzer, text = Analyzer(), "𠮷é ﬁ 天气。"
    for unit, expected in {"char": (5, 7, 8), "utf8": (11, 17, 20), "utf16": (6, 8, 9)}.items():
        stream = analyzer.stream(text, offsets=unit)
        assert stream.tokens == analyzer.analyze(text, offsets=unit)
        assert (stream.tokens[-1].start, stream.tokens[-1].end, stream.final_offset) == expected


def test_batches_equal_single_calls():
    analyzer = Analyzer(html_strip=True, stem=True)
    texts = [f"<b>第{n}號</b>颱風 running" * (n % 7) for n in range(300)]
    assert analyzer.terms_batch(texts, threads=2) == [analyzer(text) for text in texts]
    assert analyzer.analyze_batch(iter(texts), offsets="utf8") == [
        analyzer.analyze(text, offsets="utf8") for text in texts
    ]


def test_pickles_with_its_words_and_lists(tmp_path):
    path = tmp_path / "synonyms.txt"
    path.write_text("山间小筑,民宿\n", encoding="utf-8")
    analyzer = Analyzer(Segmenter(user_words=["山间小筑"]), synonyms=path)
    path.unlink()
    copy = pickle.loads(pickle.dumps(analyzer))
    tokens = analyzer.analyze("山间小筑开业")
    assert copy.analyze("山间小筑开业") == tokens == pickle.loads(pickle.dumps(tokens))
    assert copy.fingerprint == analyzer.fingerprint


def test_fingerprint_follows_whatever_changes_the_tokens():
    analyzers = [
        Analyzer(),
        Analyzer(stem=True),
        Analyzer(stop_words=["的"]),
        Analyzer(tokenizer="precise"),
        Analyzer(Segmenter(user_words=["小度"])),
    ]
    assert len({analyzer.fingerprint for analyzer in analyzers}) == len(analyzers)
    assert Analyzer().fingerprint == Analyzer.from_settings({}, "ik_max_word").fingerprint


@pytest.mark.parametrize("value", [None, b"bytes", 1.5])
def test_only_strings_are_analyzed(value):
    with pytest.raises(TypeError):
        Analyzer().analyze(value)


def test_missing_values_have_no_terms_when_called():
    assert Analyzer()(None) == Analyzer()(float("nan")) == []


@pytest.mark.parametrize("arguments", [{"segmenter": "text"}, {"synonyms": {"a": "b"}}])
def test_arguments_of_the_wrong_type_are_named(arguments):
    with pytest.raises(TypeError, match=next(iter(arguments))):
        Analyzer(**arguments)


def test_a_text_that_mappings_could_make_too_long_is_refused():
    with pytest.raises(LimitError, match="mappings"):
        Analyzer(mapping={"a": "b" * 255}).analyze("a" * 500_000)
