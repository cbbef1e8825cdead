"""A stored chain and a stored model give the tokens that they gave when they were stored.

If one of these fails, stored indexes have stopped finding something. Do not make the dumps again:
give the new behaviour a name of its own, and leave the old name as it was.
"""

import hashlib
import json

import pytest

import hancut


@pytest.fixture
def dumps(released):
    return json.loads((released / "tokens.json").read_text(encoding="utf-8"))


@pytest.fixture
def model(released):
    return hancut.Model.load(released / "model.hancut")


def dump(analyzer, sentences):
    return [
        " ".join(f"{t.text}@{t.position}:{t.start}-{t.end}" for t in analyzer.analyze(sentence))
        for sentence in sentences
    ]


def test_the_units_of_every_character(released, dumps):
    settings = json.loads((released / "analyzer.json").read_text(encoding="utf-8"))
    chain = settings["analysis"]["analyzer"]["default"]
    units = hancut.Analyzer.from_settings(
        {"char_filter": chain["char_filter"], "tokenizer": "units"}
    )
    assert dump(units, dumps["sentences"]) == dumps["units"]
    for block, digest in dumps["blocks"].items():
        start = int(block, 16)
        text = " ".join(f"a{c}{c}中" for c in map(chr, range(start, start + 0x400)))
        assert hashlib.sha256(ascii(units(text)).encode()).hexdigest()[:12] == digest, block


def test_the_words_of_stored_chains(released, dumps, model, unpickle):
    own = unpickle("own-analyzer")
    for name, settings, segmenter in [
        ("default", released / "analyzer.json", hancut.Segmenter(model)),
        ("own", own.settings, hancut.Segmenter.from_entries(own.segmenter.entries, model)),
    ]:
        analyzer = hancut.Analyzer.from_settings(settings, segmenter=segmenter)
        assert dump(analyzer, dumps["sentences"]) == dumps["words"][name]


def test_a_model_cuts_by_every_method_as_it_did(released, dumps, model):
    assert model.to_bytes() == (released / "model.hancut").read_bytes()
    for method, cuts in dumps["cuts"].items():
        segmenter = hancut.Segmenter(model, method)
        assert [segmenter.join(sentence, "|") for sentence in dumps["sentences"]] == cuts


def test_a_tagger_tags_as_it_did(released, dumps, model):
    tagger = hancut.Tagger.load(released / "tagger.hancut")
    tagged = map(tagger.tag, map(hancut.Segmenter(model).cut, dumps["sentences"]))
    assert [" ".join(tag for _, tag in words) for words in tagged] == dumps["tags"]
