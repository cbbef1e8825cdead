"""Where the manual says "as in Elasticsearch", a real `_analyze` gives the same tokens."""

import itertools
import json
import re
from pathlib import Path

import pytest

from hancut import Analyzer


@pytest.fixture
def theirs(client, index_name):
    """Analyzes with the analyzer `a` of these settings, whose tokenizer splits at spaces."""

    def analyze(settings, text):
        body = json.loads(json.dumps(settings).replace('"precise"', '"whitespace"'))
        client.indices.create(index=index_name, body={"settings": body})
        request = {"analyzer": "a", "text": text}
        return client.indices.analyze(index=index_name, body=request)["tokens"]

    return analyze


def chain(role, component):
    definitions = {} if isinstance(component, str) else {role: {"c": component}}
    analyzer = {"tokenizer": "precise", role: "c" if definitions else component}
    return {"analysis": {**definitions, "analyzer": {"a": analyzer}}}


def english_words():
    manual = " ".join(
        page.read_text("utf-8") for page in Path(__file__).parents[3].glob("docs/*.md")
    )
    roots = re.findall(
        r"\w+", "techno geo bio eu possi a humb trek trekk revv hopp fizz y sy js mp3"
    )
    endings = ["", *re.findall(r"\w+", "s ed ing ings logy logies logical bly ably blies ly ness")]
    made = map("".join, itertools.product(roots, endings))
    return " ".join(sorted({*re.findall("[a-z]+", manual.lower())})[:5000] + sorted(made))


@pytest.mark.parametrize(
    "stemmer", ["stemmer", "porter_stem", {"type": "stemmer", "language": "english"}]
)
def test_the_english_stemmer(theirs, stemmer):
    settings, text = chain("filter", stemmer), english_words()
    assert Analyzer.from_settings(settings)(text) == [t["token"] for t in theirs(settings, text)]


@pytest.mark.parametrize(
    ("settings", "text"),
    [
        (chain("filter", {"type": "stop", "stopwords": "tea,咖啡, 台风"}), "咖啡 台风 大桥 tea"),
        (chain("filter", "lowercase,asciifolding"), "Café ÆON Łódź straße Nguyễn ﬁn l’eau lǜ"),
        (chain("filter", {"type": "asciifolding", "preserve_original": "true"}), "Café 咖啡"),
        (chain("char_filter", {"type": "mapping", "mappings": "a=>b,c=>d"}), "ac"),
        (chain("char_filter", {"type": "mapping", "mappings": ["\u3000=>x"]}), "a\u3000b"),
        (chain("char_filter", {"type": "mapping", "mappings": ["- => \u3000"]}), "a-b"),
        (
            {
                "index.analysis.analyzer.a.tokenizer": "precise",
                "index.analysis.analyzer.a.filter": ["long"],
                "analysis": {"filter.long": {"type": "length", "min": "2"}},
                "number_of_shards": 1,
            },
            "a bb",
        ),
        (
            {
                "analysis": {
                    "tokenizer": {"unused": {"type": "pattern", "pattern": "a.b"}},
                    "filter": {"unused": {"type": "shingle", "max_shingle_size": 3}},
                    "normalizer": {"unused": {"type": "custom", "filter": ["lowercase"]}},
                    "analyzer": {"a": {"tokenizer": "precise"}, "unused": {"type": "standard"}},
                }
            },
            "a bb",
        ),
    ],
)
def test_settings(theirs, settings, text):
    expected = [token["token"] for token in theirs(settings, text)]
    assert Analyzer.from_settings(settings, "a")(text) == expected
    assert Analyzer.from_settings(Analyzer.from_settings(settings, "a").settings)(text) == expected


def test_gaps_between_values(theirs, cli):
    analyzer = {"tokenizer": "precise", "position_increment_gap": 7, "offset_gap": "3"}
    settings, texts = {"analysis": {"analyzer": {"a": analyzer}}}, ["a b", "c"]
    ours = json.loads(cli("analyze", "--json", "--settings", json.dumps(settings), *texts).stdout)
    for one, other in zip(ours["tokens"], theirs(settings, texts), strict=True):
        assert one | {"type": "word"} == other
