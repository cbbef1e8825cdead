import copy
import gc
import os
import pickle
import subprocess
import sys

import pytest

import hancut
from random_text import random_texts

METHODS = ["perceptron", "hmm", "fmm", "bmm", "bimm", "hybrid"]
MODES = ["precise", "search", "all"]
SEGMENTER = hancut.Segmenter()


@pytest.mark.parametrize("method", METHODS)
def test_pieces_join_back_to_the_text(method):
    segmenter = hancut.Segmenter(method=method, user_words=["市长", "a 1"]).with_hints(["大来"])
    for text in random_texts(1500, seed=1):
        words = segmenter.cut(text)
        assert "".join(words) == text
        assert all(words)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("offsets", "encoding", "size"),
    [("char", "utf-32-le", 4), ("utf8", "utf-8", 1), ("utf16", "utf-16-le", 2)],
)
def test_spans_slice_to_their_tokens(mode, offsets, encoding, size):
    segmenter = SEGMENTER.with_words(["市长", "民共"])
    for text in random_texts(500, seed=2):
        encoded = text.encode(encoding, "surrogatepass")
        tokens = segmenter.tokenize(text, mode, offsets)
        for word, start, end in tokens:
            assert encoded[start * size : end * size] == word.encode(encoding, "surrogatepass")
        order = [(token.start, -token.end) for token in tokens]
        assert order == sorted(set(order))
        assert [token.text for token in tokens] == segmenter.cut(text, mode)


def test_search_mode_holds_the_precise_tokens():
    for text in random_texts(500, seed=3):
        assert set(hancut.tokenize(text)) <= set(hancut.tokenize(text, "search"))


def test_all_mode_covers_the_text():
    for text in random_texts(500, seed=4):
        covered = {at for _, start, end in hancut.tokenize(text, "all") for at in range(start, end)}
        assert len(covered) == len(text)


@pytest.mark.parametrize("sep", [" ", "", " / ", "😀"])
def test_join_leaves_out_blank_words(sep):
    for text in random_texts(400, seed=5):
        assert hancut.join(text, sep) == sep.join(w for w in hancut.cut(text) if not w.isspace())


@pytest.mark.parametrize("text", ["", " ", "\0", "\ud800", "\U0010ffff", "\r\n\r\n", "é" * 1000])
def test_odd_texts_come_back_whole(text):
    assert "".join(hancut.cut(text)) == text


def test_ten_million_characters_without_punctuation():
    text = "南京市长江大桥研究生命起源" * 770_000
    assert hancut.join(text, "") == text


def test_a_sentence_is_cut_alike_wherever_it_stands():
    sentence = "研究生命起源的人在南京市长江大桥上散步。"
    expected = hancut.cut(sentence * 3)
    middle = hancut.cut(sentence * 4)[len(hancut.cut(sentence)) :]
    assert middle == expected
    assert hancut.cut(sentence * 300) == expected * 100


def test_the_portable_path_gives_the_same_words():
    text = "".join(random_texts(300, seed=6))
    script = "import hancut, pickle, sys; print(ascii(hancut.cut(pickle.load(sys.stdin.buffer))))"
    environment = {**os.environ, "HANCUT_PORTABLE": "1"}
    command = [sys.executable, "-c", script]
    output = subprocess.check_output(command, input=pickle.dumps(text), env=environment)
    assert output.decode().strip() == ascii(hancut.cut(text))


@pytest.mark.parametrize("value", [None, b"bytes", 7, ["列表"]])
@pytest.mark.parametrize("call", [hancut.cut, hancut.tokenize, hancut.join, hancut.tag])
def test_other_types_are_named(call, value):
    with pytest.raises(TypeError, match=type(value).__name__):
        call(value)


def test_unknown_choices_list_the_known_ones():
    with pytest.raises(ValueError, match='"search"'):
        hancut.cut("文", mode="fast")
    with pytest.raises(ValueError, match='"utf16"'):
        hancut.tokenize("文", offsets="bytes")
    with pytest.raises(ValueError, match='"hybrid"'):
        hancut.Segmenter(method="crf")


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(hancut.LimitError, match="100000000"):
        hancut.cut("a" * 100_000_001)


def test_a_token_is_a_named_triple():
    token = hancut.tokenize("长江大桥")[1]
    assert token == ("大桥", 2, 4) == (token.text, token.start, token.end)
    assert hash(token) == hash(("大桥", 2, 4))
    assert repr(token) == "Token('大桥', 2, 4)"
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert pickle.loads(pickle.dumps(token, protocol)).end == 4
    assert copy.deepcopy(token) == hancut.Token("大桥", 2, 4)
    with pytest.raises(AttributeError):
        token.start = 0
    with pytest.raises(TypeError):
        hancut.Token([], 0, 0)
    with pytest.raises(TypeError):
        tuple.__new__(hancut.Token, ())


def test_calls_leak_no_objects():
    def work():
        for text in "长江大桥kubernetes集群", "好。" * 3000:
            for _ in range(60_000 // len(text)):
                hancut.cut(text), hancut.tokenize(text), hancut.join(text), hancut.tag(text)
                SEGMENTER.tokenize_batch([text])
        gc.collect()
        return sys.getallocatedblocks()

    before = work()
    assert work() - before < 100


def test_a_finalizer_may_cut_during_a_cut():
    seen = []

    class Cutter:
        def __del__(self):
            seen.append(hancut.cut("长江大桥"))

    thresholds = gc.get_threshold()
    gc.set_threshold(1)
    try:
        for _ in range(50):
            cycle = Cutter()
            cycle.itself = cycle
            del cycle
            assert [word for word, _ in hancut.tag("北京天气")] == ["北京", "天气"]
    finally:
        gc.set_threshold(*thresholds)
    gc.collect()
    assert seen == [["长江", "大桥"]] * 50
