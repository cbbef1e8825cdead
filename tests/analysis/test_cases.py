"""Faults that users of other Chinese analyzers have reported, from fixtures/cases.jsonl.

Each key of a case's `expect` names a function here. Its `queries` are tested with the indexes.
"""

import json
import os
import pickle
import random
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

import hancut
from hancut import Analyzer, DictionaryError, Segmenter

LINES = (Path(__file__).parents[2] / "fixtures/cases.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]
CHECKS = {}


def check(function):
    CHECKS[function.__name__] = function
    return function


class Case:
    def __init__(self, case, folder):
        self.setup, self.folder, self.text = case.get("setup", {}), folder, case["input"]
        if isinstance(self.text, dict):
            self.text = "".join(text * count for text, count in self.text["parts"])

    def segmenter(self, **options):
        words = list(self.setup.get("user_words", []))
        if wanted := self.setup.get("random_user_words"):
            rng, han = random.Random(wanted["seed"]), [chr(c) for c in range(0x4E00, 0x9FA6)]
            words += ("".join(rng.choices(han, k=wanted["length"])) for _ in range(wanted["count"]))
        if "user_dict_hex" in self.setup:
            options["user_dict"] = self.folder / "words.txt"
            options["user_dict"].write_bytes(bytes.fromhex(self.setup["user_dict_hex"]))
        return Segmenter(user_words=words, **options)

    def boundaries(self, text=None):
        return {token.end for token in self.segmenter().tokenize(text or self.text)}

    def run_in_empty_folders(self):
        places = dict.fromkeys(["HOME", "TMPDIR", "XDG_CACHE_HOME"], str(self.folder))
        program = f"import hancut; hancut.cut({self.text!a}); hancut.Analyzer()({self.text!a})"
        return subprocess.run(
            [sys.executable, "-B", "-c", program],
            cwd=self.folder,
            env=os.environ | places,
            capture_output=True,
            check=True,
        )


@pytest.mark.parametrize(
    ("case", "key"),
    [
        pytest.param(case, key, id=f"{case['id']}-{key}")
        for case in CASES
        for key in case["expect"]
        if key != "queries"
    ],
)
def test_case(case, key, tmp_path):
    CHECKS[key](Case(case, tmp_path), case["expect"][key])


@check
def tokens(case, expected):
    assert set(expected) <= set(case.segmenter().cut(case.text))


@check
def cut_at(case, expected):
    assert set(expected) <= case.boundaries()


@check
def no_cut_inside(case, spans):
    assert not [at for at in case.boundaries() for start, end in spans if start < at < end]


@check
def same_boundaries_as(case, other):
    assert case.boundaries() == case.boundaries(other)


@check
def lossless(case, _):
    assert "".join(case.segmenter().cut(case.text)) == case.text


@check
def starts_non_decreasing(case, _):
    for mode in "search", "all":
        for found in hancut.tokenize(case.text, mode), Analyzer(tokenizer=mode).analyze(case.text):
            starts = [token.start for token in found]
            assert starts == sorted(starts)
            assert len(set(starts)) < len(starts), "no words overlap"


@check
def final_offsets(case, expected):
    assert [Analyzer().stream(value).final_offset for value in case.text] == expected


@check
def offsets_of(case, expected):
    for word, spans in expected.items():
        for unit, span in spans.items():
            unit = unit.replace("codepoint", "char")
            for tokenize in hancut.tokenize, Analyzer().analyze:
                found = tokenize(case.text, offsets=unit)
                assert [[t.start, t.end] for t in found if t.text == word] == [span]


@check
def all_mode_tokens_are_substrings(case, _):
    found = case.segmenter().tokenize(case.text, mode="all")
    assert found
    assert all(case.text[start:end] == word for word, start, end in found)


@check
def precise_subset_of_index(case, _):
    precise = Analyzer(tokenizer="precise").analyze(case.text)
    assert set() < set(precise) <= set(Analyzer().analyze(case.text))


@check
def no_blank_or_punctuation_terms(case, _):
    assert {unicodedata.category(c)[0] for term in Analyzer()(case.text) for c in term} == {"L"}


@check
def error_names_encoding(case, _):
    with pytest.raises(DictionaryError, match=r"encoding.*gb18030"):
        case.segmenter()


@check
def tokens_with_encoding_gb18030(case, expected):
    assert set(expected) <= set(case.segmenter(encoding="gb18030").cut(case.text))


@check
def other_instance_unchanged(case, _):
    first, second, changes = Segmenter(), Segmenter(), case.setup["on_first_instance"]
    before = second.cut(case.text)
    assert (
        first.without_words(changes["remove"]).with_words(changes["add"]).cut(case.text) != before
    )
    assert first.cut(case.text) == second.cut(case.text) == hancut.cut(case.text) == before


@check
def after_remove_equals_before_add(case, _):
    words, before = case.setup["add_then_remove"], Segmenter()
    added = before.with_words(words)
    assert added.cut(case.text) != before.cut(case.text)
    for mode in "precise", "search", "all":
        assert added.without_words(words).cut(case.text, mode) == before.cut(case.text, mode)


@check
def same_after_pickle(case, _):
    for tool in case.segmenter(), Analyzer(case.segmenter()):
        assert pickle.loads(pickle.dumps(tool))(case.text) == tool(case.text)


@check
def parallel_equals_serial(case, _):
    texts, words = [case.text] * 5000, case.setup["add_after_parallel_start"]
    segmenter = Segmenter()
    segmenter.cut_batch(texts, threads=2)
    segmenter = segmenter.with_words(words)
    serial = segmenter.cut(case.text)
    assert set(words) <= set(serial)
    assert segmenter.cut_batch(texts, threads=2) == [serial] * len(texts)


@check
def silent(case, _):
    process = case.run_in_empty_folders()
    assert process.stdout == process.stderr == b""


@check
def writes_no_files(case, _):
    case.run_in_empty_folders()
    assert not list(case.folder.iterdir())
