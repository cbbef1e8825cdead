"""Reading Elasticsearch's settings and the files that they name."""

import json

import pytest

from hancut import Analyzer, SettingsError

ANALYSIS = {
    "char_filter": {"symbols": {"type": "mapping", "mappings": ["& => \\u0020plus\\u0020"]}},
    "tokenizer": {"words": {"type": "ik_smart"}},
    "filter": {
        "short": {"type": "length", "min": "2"},
        "same": {"type": "synonym_graph", "synonyms": ["tv, telly"], "updateable": "true"},
    },
    "analyzer": {
        "zh": {
            "type": "custom",
            "char_filter": ["html_strip", "symbols"],
            "tokenizer": "words",
            "filter": ["lowercase", "short", "same"],
        }
    },
}


def with_filter(definition):
    return {"tokenizer": "precise", "filter": [definition]}


def with_char_filter(definition):
    return {"tokenizer": "precise", "char_filter": [definition]}


@pytest.mark.parametrize(
    "settings",
    [
        ANALYSIS,
        {"analysis": ANALYSIS},
        {"analysis": ANALYSIS, "index": {"number_of_shards": 1}},
        {"settings": {"analysis": ANALYSIS, "index": {}}, "mappings": {}},
        {"news": {"settings": {"index": {"analysis": ANALYSIS, "number_of_shards": "1"}}}},
        json.dumps({"settings": {"analysis": ANALYSIS}}),
    ],
)
@pytest.mark.parametrize("name", ["zh", None])
def test_every_wrapping_of_the_settings_is_read(settings, name):
    analyzer = Analyzer.from_settings(settings, name)
    assert analyzer("<b>TV</b>&amp;x") == ["tv", "telly", "plus"]


def test_settings_come_back_complete_and_stable():
    analyzer = Analyzer.from_settings(ANALYSIS)
    again = Analyzer.from_settings(json.loads(json.dumps(analyzer.settings)))
    assert again.settings == analyzer.settings
    assert again.analyze("<p>TV & 电视</p>") == analyzer.analyze("<p>TV & 电视</p>")
    assert "的" in Analyzer().settings["analysis"]["analyzer"]["default"]["filter"][1]["stopwords"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r").rstrip(),
        lambda text: "# 说明\n\n" + text.replace("\n", "\t\u3000\n\n "),
    ],
)
def test_files_are_found_beside_the_settings_however_they_were_saved(tmp_path, save):
    lists = {"stopwords": ["foo", "bar"], "synonyms": ["tv, telly"], "mappings": ["q => tv"]}

    def settings(value):
        return {
            "char_filter": [{"type": "mapping", **value("mappings")}],
            "tokenizer": "precise",
            "filter": [
                {"type": "stop", **value("stopwords")},
                {"type": "synonym", **value("synonyms")},
            ],
        }

    files = {f"{name}.txt": save("\n".join(lines) + "\n") for name, lines in lists.items()}
    files["s.json"] = "\ufeff" + json.dumps(settings(lambda name: {f"{name}_path": f"{name}.txt"}))
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode())
    analyzer = Analyzer.from_settings(tmp_path / "s.json")
    assert analyzer("foo q bar") == ["tv", "telly"]
    inline = Analyzer.from_settings(settings(lambda name: {name: lists[name]}))
    assert analyzer.settings == inline.settings


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16-le"])
def test_a_file_in_another_encoding_is_named(tmp_path, encoding):
    path = tmp_path / "stop.txt"
    path.write_bytes("测试\n".encode(encoding))
    with pytest.raises(SettingsError, match=r"stop\.txt.*UTF-8"):
        Analyzer(stop_words=path)


def test_a_faulty_rule_is_named_with_its_file_and_line(tmp_path):
    path = tmp_path / "synonyms.txt"
    path.write_text("# 同义词\n\n电脑,计算机\n番茄\t西红柿\n", encoding="utf-8")
    with pytest.raises(SettingsError, match=r"synonyms\.txt, line 4 .*番茄.*commas"):
        Analyzer(synonyms=path)


def test_a_rule_that_a_spreadsheet_quoted_is_refused():
    with pytest.raises(SettingsError, match="quotes"):
        Analyzer(synonyms=['"番茄,西红柿"'])


def test_a_whole_number_may_have_a_point():
    analyzer = Analyzer.from_settings(with_filter({"type": "length", "min": 2.0, "max": "3.0"}))
    assert analyzer("a bb ccc dddd") == ["bb", "ccc"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("{", "not JSON.*line 1"),
        ("missing.json", "missing.json"),
        ({}, "no analyzer"),
        ({"analyser": {}}, "`analyser`.*`analyzer`"),
        ({"analyzer": {"a": {}, "b": {}}}, "name one.*`a`, `b`"),
        ({"analyzer": {"a": {}}}, "needs a `tokenizer`"),
        ({"analyzer": {"a": []}}, "analyzer `a`.*object"),
        ({"type": "standard"}, "`standard`.*`custom`.*`ik_smart`"),
        ({"type": "ik_smart", "filter": []}, "takes no components"),
        ({"tokenizer": "standard"}, "tokenizer.*`standard`.*`ik_smart`.*`units`"),
        ({"tokenizer": "search", "filters": []}, "`filters`.*`filter`"),
        ({"tokenizer": "search", "filter": ["lowercase"] * 65}, "limit is 64"),
        (with_filter("shingle"), "filter.*`shingle`.*`lowercase`.*`synonym_graph`"),
        (with_filter({"type": "stop", "words": []}), "parameter `words`.*`stopwords`"),
        (with_filter({"type": "lowercase", "x": 1}), "parameter `x`.*takes none"),
        (with_filter({"min": 1}), "missing parameter `type`"),
        (with_filter({"type": "length", "min": -1}), "invalid value -1"),
        (with_filter({"type": "length", "min": 3, "max": 2}), "`min`.*`max`"),
        (with_filter({"type": "stop", "stopwords": "_french_"}), "_french_.*_english_"),
        (with_filter({"type": "stop", "stopwords": [1]}), "list of strings"),
        (with_filter({"type": "stop", "stopwords_path": "missing.txt"}), "missing.txt"),
        (with_filter({"type": "part_of_speech", "keep": ["noun"]}), "`noun`.*`n`"),
        (with_filter({"type": "stemmer", "language": "french"}), "`french`.*`porter2`"),
        (with_filter({"type": "synonym", "format": "wordnet"}), "`wordnet`.*`solr`"),
        (with_filter({"type": "synonym", "synonyms": ["a,b", "a =>"]}), "rule 2.*each side"),
        (with_filter({"type": "synonym", "synonyms": ["a=>b=>c"]}), "at most one"),
        (with_filter({"type": "synonym", "synonyms": ["a," + "b" * 256]}), "limit is 255"),
        (with_filter({"type": "synonym", "synonyms": "a,b", "synonyms_path": "x"}), "not both"),
        (with_char_filter("pattern_replace"), "`pattern_replace`.*`html_strip`"),
        (with_char_filter({"type": "stconvert", "convert_type": "s2t"}), "`s2t`.*`t2s`"),
        (with_char_filter({"type": "mapping", "mappings": ["a -> b"]}), "from => to"),
        (with_char_filter({"type": "mapping", "mappings": [" => b"]}), "u0020"),
        (with_char_filter({"type": "mapping", "mappings": ["a=>b", "a=>c"]}), "earlier rule"),
        (with_char_filter({"type": "mapping", "mappings": [r"\u12 => b"]}), "four hex"),
        (
            {"tokenizer": "units", "char_filter": [{"type": "mapping", "mappings": "a=>aaaa"}] * 9},
            "lengthen",
        ),
    ],
)
def test_errors_name_the_fault_and_what_is_known(settings, message):
    with pytest.raises(SettingsError, match=message):
        Analyzer.from_settings(settings)


def test_an_unknown_analyzer_lists_the_defined_ones():
    with pytest.raises(SettingsError, match=r"`en`.*`zh`.*`ik_max_word`"):
        Analyzer.from_settings(ANALYSIS, "en")


def test_synonyms_that_are_all_lone_entries_are_refused():
    with pytest.raises(SettingsError, match="separate synonyms with commas"):
        Analyzer(synonyms=["番茄", "西红柿"])
    assert "西红柿" in Analyzer(synonyms=["同义词", "番茄,西红柿"])("番茄")


@pytest.mark.parametrize(
    "chain", [{"tokenizer": "sounds"}, {"tokenizer": "keyword", "filter": ["sounds"]}]
)
def test_the_usual_settings_of_the_pinyin_plugin(chain):
    sounds = {"sounds": {"type": "pinyin", "keep_joined_full_pinyin": True}}
    analyzer = Analyzer.from_settings(
        {"analyzer": {"name": chain}, "tokenizer": sounds, "filter": sounds}
    )
    assert analyzer("海滨酒店") == ["haibinjiudian", "hbjd", "hai", "bin", "jiu", "dian"]
    assert Analyzer.from_settings(analyzer.settings)("著名") == ["zhuming", "zm", "zhu", "ming"]
