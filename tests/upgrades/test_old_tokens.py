"""A stored chain and a stored model give the tokens that they gave when they were stored.

If one of these fails, stored indexes have stopped finding something. Do not make the dumps again:
give the new behaviour a name of its own, and leave the old name as it was.
"""

import json
import runpy
from pathlib import Path

import pytest

import hancut

MADE = runpy.run_path(Path(__file__).parents[2] / "fixtures/released/make.py")
dump, dump_folding = MADE["dump"], MADE["dump_folding"]


@pytest.fixture
def dumps(released):
    return json.loads((released / "tokens.json").read_text(encoding="utf-8"))


@pytest.fixture
def model(released):
    return hancut.Model.load(released / "model.hancut")


def test_the_units_of_every_character(released, dumps):
    folding = dump_folding(hancut.Analyzer.from_settings(released / "analyzer.json"))
    assert folding == {"units": dumps["units"], "blocks": dumps["blocks"]}


def test_the_default_chain_of_today(fixtures, model):
    """Once it is released, indexes depend on it in the same way."""
    analyzer = hancut.Analyzer(hancut.Segmenter(model))
    stored = json.loads((fixtures / "default-tokens.json").read_text(encoding="utf-8"))
    assert {"words": dump(analyzer), **dump_folding(analyzer)} == stored


def test_the_words_of_stored_chains(released, dumps, model, unpickle):
    own = unpickle("own-analyzer")
    for name, settings, segmenter in [
        ("default", released / "analyzer.json", hancut.Segmenter(model)),
        ("own", own.settings, hancut.Segmenter.from_entries(own.segmenter.entries, model)),
    ]:
        analyzer = hancut.Analyzer.from_settings(settings, segmenter=segmenter)
        assert dump(analyzer) == dumps["words"][name]


def test_a_model_cuts_by_every_method_as_it_did(released, dumps, model):
    assert model.to_bytes() == (released / "model.hancut").read_bytes()
    for method, cuts in dumps["cuts"].items():
        segmenter = hancut.Segmenter(model, method)
        assert [segmenter.join(sentence, "|") for sentence in dumps["sentences"]] == cuts


def test_a_tagger_tags_as_it_did(released, dumps, model):
    tagger = hancut.Tagger.load(released / "tagger.hancut")
    tagged = map(tagger.tag, map(hancut.Segmenter(model).cut, dumps["sentences"]))
    assert [" ".join(tag for _, tag in words) for words in tagged] == dumps["tags"]
