"""The dictionary methods against brute force, and what all methods owe their users."""

import math
import random
from collections import Counter

import pytest

import hancut
from hancut import LimitError, Segmenter
from slow_decoders import (
    LETTERS,
    all_cuts,
    hybrid_scorer,
    longest_matches,
    random_corpus,
    random_texts,
)

METHODS = ["perceptron", "hmm", "fmm", "bmm", "bimm", "graph", "hybrid"]
BRIDGE = ["南京", "南京市", "市长", "长江", "大桥", "江大桥"]


@pytest.fixture(scope="module")
def model(fixtures):
    return hancut.train(fixtures / "corpus.txt")


@pytest.mark.parametrize("seed", range(8))
def test_maximum_matching(seed):
    words = {word for sentence in random_corpus(seed) for word in sentence}
    model = hancut.train(words=words, method="fmm")
    for text in random_texts(seed, 40, 20) + random_texts(seed, 2, 900):
        forward, backward = longest_matches(text, words), longest_matches(text, words, True)
        both = min(backward, forward, key=lambda cut: (len(cut), sum(len(w) == 1 for w in cut)))
        cuts = [Segmenter(model, method).cut(text) for method in ("fmm", "bmm", "bimm")]
        assert cuts == [forward, backward, both]


def assert_best(segmenter, text, score):
    scores = {tuple(cut): score(cut) for cut in all_cuts(text) if score(cut) > -math.inf}
    ranked = sorted(scores.values(), reverse=True)
    assert scores[tuple(segmenter.cut(text))] == pytest.approx(ranked[0], abs=1e-3)
    best = segmenter.nbest(text, 12)
    assert [score for _, score in best] == pytest.approx(ranked[:12], abs=1e-3)
    assert [scores.pop(tuple(cut)) for cut, _ in best] == pytest.approx(ranked[:12], abs=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_the_word_graph(seed):
    corpus = random_corpus(seed)
    counts = Counter(word for sentence in corpus for word in sentence)

    def score(words):
        if any(len(word) > 1 and word not in counts for word in words):
            return -math.inf
        return sum(math.log((counts[word] or 0.1) / counts.total()) for word in words)

    for text in random_texts(seed, longest=9):
        assert_best(Segmenter(hancut.train(corpus, "graph")), text, score)


@pytest.mark.parametrize("seed", range(8))
def test_hybrid(seed):
    corpus = random_corpus(seed, 12)
    counts = Counter(word for sentence in corpus for word in sentence)
    spelling = hancut.train([[word] for word in counts if counts[word] <= 3], "hmm").tables()
    for text in random_texts(seed, 6):
        assert_best(
            Segmenter(hancut.train(corpus, "hybrid")), text, hybrid_scorer(corpus, spelling)
        )


@pytest.mark.parametrize("method", ["perceptron", "hmm", "graph", "hybrid"])
def test_the_cut_of_a_long_text_is_its_best_path(method):
    rng, corpus = random.Random(0), random_corpus(3, 200)
    hints = [("".join(rng.choices(LETTERS, k=length)), 50) for length in (2, 2, 3, 3, 4, 7)]
    segmenter = Segmenter(hancut.train(corpus), method).with_hints([*hints, *corpus[0]])
    for _ in range(10):
        text = "".join(
            rng.choices([*corpus[0], *corpus[1], *dict(hints), *LETTERS, "己", "，"], k=500)
        )
        steps = hancut.explain(text, segmenter).steps
        assert "".join(step.chosen.text for step in steps) == text
        assert max(step.chosen.loss for step in steps) < 1e-2


def test_the_perceptrons_best_cuts_are_all_cuts_in_order(model):
    best = Segmenter(model).nbest("南京市长江大桥", 1000)
    assert sorted(cut for cut, _ in best) == sorted(all_cuts("南京市长江大桥"))
    assert [score for _, score in best] == sorted((score for _, score in best), reverse=True)
    assert best[0][0] == Segmenter(model).cut("南京市长江大桥")


@pytest.mark.parametrize("method", METHODS[2:])
def test_nbest_shows_both_readings_of_the_bridge(method):
    best = Segmenter(hancut.train(words=BRIDGE, method=method)).nbest("南京市长江大桥", 3)
    assert {"南京市/长江/大桥", "南京/市长/江大桥"} <= {"/".join(cut) for cut, _ in best}


@pytest.mark.parametrize("method", METHODS)
def test_any_text_comes_back_whole_and_obeys_the_rules(model, method):
    segmenter, rng = Segmenter(model, method), random.Random(0)
    parts = [*"南京市长江大桥的了，。· \n\0😀𠀀\ud800é", "3.14", "iPhone", "https://a.cn/b"]
    for text in ["", "啊" * 1000, *("".join(rng.choices(parts, k=n % 30)) for n in range(300))]:
        assert "".join(segmenter.cut(text)) == text
        cuts = [tuple(cut) for cut, _ in segmenter.nbest(text, 3)]
        assert set(map("".join, cuts)) == {text}
        assert len(set(cuts)) == len(cuts)
    assert {"Python", "，", " "} <= set(segmenter.cut("我用Python写，写 程序"))
    assert segmenter.cut("圖書館在1999年通車") == ["圖書館", "在", "1999年", "通車"]


@pytest.mark.parametrize("method", METHODS)
def test_user_words_hints_and_bans(model, method):
    segmenter, text = Segmenter(model, method), "我爱北京的冬天"
    assert "北京" in segmenter.cut(text)
    assert all("京的" in cut for cut, _ in segmenter.with_words(["京的"]).nbest(text, 4))
    assert "京的" in segmenter.with_words(["京的"]).cut(text)
    assert "我爱" in segmenter.with_hints([("我爱", 100_000)]).cut(text)
    banned = segmenter.without_words(["北京"])
    cuts = [tuple(cut) for cut, _ in banned.nbest(text, 2)]
    assert len(set(cuts)) == 2
    assert all("北京" not in cut for cut in [banned.cut(text), *cuts])
    assert "".join(step.chosen.text for step in hancut.explain(text, banned).steps) == text


def test_hybrid_finds_words_that_its_dictionary_lacks():
    model = hancut.train(
        [f"他 去 {place} 了" for place in ["东村", "西村", "南山", "北山", "东湖", "西河"]],
        "hybrid",
    )
    assert Segmenter(model).cut("他去南村了") == ["他", "去", "南村", "了"]
    assert Segmenter(model, "graph").cut("他去南村了") == ["他", "去", "南", "村", "了"]


def test_the_limits_of_nbest(model):
    segmenter = Segmenter(model)
    for text, n in ("北京", 1001), ("北" * 100_000, 1000), ("北" * 2_000_001, 1):
        with pytest.raises(LimitError):
            segmenter.nbest(text, n)
    for n in 0, -1:
        with pytest.raises(ValueError, match="at least 1"):
            segmenter.nbest("北京", n)
