"""The character HMM: its counts, its smoothing, and its recurrences against brute force."""

import json
import math
from collections import Counter

import pytest

import hancut
from hancut import Model, ModelError, Segmenter
from slow_decoders import all_cuts, bmes, log_sum, path_score, random_corpus, random_texts

CORPUS = ["我 爱 北京", "图书馆 在 北京"]


def test_the_counts():
    tables = hancut.train(CORPUS, "hmm").tables(counts=True)
    assert tables["start"] == {"B": 1, "S": 1}
    assert tables["transition"]["B"] == {"M": {"E": 1}, "E": {"</s>": 2}}
    assert tables["transition"]["<s>"] == {"B": {"M": 1}, "S": {"S": 1}}
    assert tables["emission"]["B"] == {"北": 2, "图": 1}


def test_the_trigrams_agree_with_a_plain_count():
    corpus = [[word * (1 + len(words) % 3) for word in words] for words in random_corpus(0, 300)]
    padded = [["<s>", *bmes(words), "</s>"] for words in corpus]
    plain = Counter(tuple(tags[at : at + 3]) for tags in padded for at in range(len(tags) - 2))
    counted = hancut.train(corpus, "hmm").tables(counts=True)["transition"]
    assert {
        (a, b, c): n for a in counted for b in counted[a] for c, n in counted[a][b].items()
    } == plain


def test_each_smoothing_factor_is_added_to_its_own_counts():
    model = hancut.train(
        CORPUS, "hmm", transition_smoothing=2, emission_smoothing=0.5, unseen="uniform"
    )
    tables = model.tables()
    assert tables["start"] == pytest.approx({"B": 0.5, "M": 0, "E": 0, "S": 0.5})
    assert tables["transition"]["B"] == pytest.approx(
        {"B": 0, "M": 3 / 7, "E": 4 / 7, "S": 0, "</s>": 0}
    )
    # Eight characters were seen, and one more stands for the unseen.
    assert tables["emission"]["B"]["北"] == pytest.approx(2.5 / (3 + 9 * 0.5), rel=1e-4)
    for row in tables["emission"].values():
        assert sum(row.values()) == pytest.approx(1, rel=1e-4)


def test_the_second_order_interpolates_trigrams_with_bigrams():
    model = hancut.train(CORPUS, "hmm")
    first, second = (model.with_settings(order=order).tables()["transition"] for order in (1, 2))
    assert second["B"]["E"]["</s>"] == pytest.approx((2 + 4 * first["E"]["</s>"]) / (2 + 4))
    assert second["M"]["M"] == first["M"]
    for rows in second.values():
        assert [sum(row.values()) for row in rows.values()] == pytest.approx([1] * 4)
        assert rows["B"]["S"] == rows["M"]["</s>"] == rows["E"]["M"] == 0


def test_an_unseen_character_can_back_off_to_its_class():
    corpus = ["北京 1 上海 2 南京 1968 广州"] * 5
    by_class, uniform = (
        hancut.train(corpus, "hmm", unseen=way).tables()["emission"] for way in ("class", "uniform")
    )
    assert by_class["B"]["<unseen>"] > 2 * by_class["S"]["<unseen>"]
    assert uniform["B"]["<unseen>"] < uniform["S"]["<unseen>"]


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("seed", range(8))
def test_viterbi_forward_nbest_and_margins_agree_with_brute_force(order, seed):
    settings = {"smoothing": [0.01, 1, 0][seed % 3], "unseen": ["class", "uniform"][seed % 2]}
    model = hancut.train(random_corpus(seed), "hmm", order=order, **settings)
    segmenter, tables = Segmenter(model), model.tables()
    for text in random_texts(seed):
        scores = {tuple(cut): path_score(tables, bmes(cut), text) for cut in all_cuts(text)}
        ranked = sorted(scores.values(), reverse=True)
        assert scores[tuple(segmenter.cut(text))] == pytest.approx(ranked[0], abs=1e-3)
        assert model.log_likelihood(text) == pytest.approx(log_sum(ranked), abs=1e-3)
        best = segmenter.nbest(text, 20)
        assert [score for _, score in best] == pytest.approx(ranked[:20], abs=1e-3)
        assert [scores.pop(tuple(cut)) for cut, _ in best] == pytest.approx(ranked[:20], abs=1e-3)
        for at, step in enumerate(hancut.explain(text, segmenter).steps):
            others = [cut for cut in all_cuts(text) if bmes(cut)[at] != step.chosen.label]
            rival = max((path_score(tables, bmes(cut), text) for cut in others), default=None)
            assert step.margin == (rival and pytest.approx(ranked[0] - rival, abs=1e-3))


@pytest.mark.parametrize("order", [1, 2])
def test_a_narrow_beam_is_greedy_and_a_wide_one_exact(order):
    model = hancut.train(random_corpus(1), "hmm", order=order)
    texts = [text + "，" + text for text in random_texts(1, 200, 12)]
    exact, wide, greedy = (
        Segmenter(model.with_settings(beam=beam)).cut_batch(texts) for beam in (None, 50, 0)
    )
    assert exact == wide != greedy
    assert list(map("".join, greedy)) == texts
    assert all("，" in words for words in greedy)


@pytest.mark.parametrize("order", [1, 2])
def test_nothing_underflows_on_a_million_characters(order):
    model = hancut.train(["北京 欢迎 你们 北京"] * 9, "hmm", order=order)
    text, words = "北京欢迎你们" * 170_000, ["北京", "欢迎", "你们"] * 170_000
    (best, score), (second, second_score) = Segmenter(model).nbest(text, 2)
    assert Segmenter(model).cut(text) == best == words != second
    assert -math.inf < second_score < score < model.log_likelihood(text) < 0.9 * score


def test_more_data_and_other_smoothing_need_no_second_pass():
    corpus = random_corpus(2)
    half = hancut.train(corpus[:20], "hmm", order=2)
    grown = hancut.train(corpus[20:], base=half).with_settings(smoothing=3)
    assert grown.tables() == hancut.train(corpus, "hmm", order=2, smoothing=3).tables()


def test_json_of_counts_loses_nothing(fixtures):
    model = hancut.train(fixtures / "corpus.txt", "hmm", order=2, smoothing=0.3, beam=9)
    copy = Model.from_json(model.to_json())
    assert copy.tables() == model.tables()
    assert copy.methods == ["hmm"]
    assert Counter(json.loads(copy.to_json())["emission"]["B"])["<year number>"] == 2


@pytest.mark.parametrize("order", [1, 2])
def test_json_of_probabilities_gives_the_same_likelihood(fixtures, order):
    model = hancut.train(fixtures / "corpus.txt", "hmm", order=order)
    copy, text = Model.from_json(model.to_json(counts=False)), "南京市长江大桥在2024年很热。"
    assert copy.log_likelihood(text) == pytest.approx(model.log_likelihood(text), abs=0.2)
    assert Segmenter(copy).cut(text) == Segmenter(model).cut(text)


def test_tables_written_by_hand():
    tables = {
        "start": {"B": 0.5, "S": 0.5},
        "transition": {"B": {"E": 1}, "E": {"B": 0.5, "S": 0.5}, "S": {"B": 0.5, "S": 0.5}},
        "emission": {"S": {"我": 0.5, "爱": 0.5}, "B": {"北": 1}, "E": {"京": 1}},
    }
    assert Segmenter(Model.from_json(json.dumps(tables))).cut("我愛北京") == ["我", "愛", "北京"]
    for change, cause in [
        ({"start": {"B": -0.7}}, "not a count or a probability"),
        ({"start": {"X": 1}}, '"X" is not one of the states'),
        ({"emission": {"S": {"北京": 1}, "B": {}, "E": {}}}, "single characters"),
        ({"emission": []}, "not the JSON tables"),
        ({"settings": {"beam": "wide"}}, "not the JSON tables"),
        ({"states": ["B", "E", "S", "n"]}, "B, M, E and S"),
        ({"version": 2}, "upgrade"),
    ]:
        with pytest.raises(ModelError, match=cause):
            Model.from_json(json.dumps(tables | change))
    for text in "", "[]", "{}":
        with pytest.raises(ModelError):
            Model.from_json(text)


@pytest.mark.parametrize(
    "settings",
    [
        {"order": 3},
        {"smoothing": -1},
        {"emission_smoothing": math.nan},
        {"beam": -1},
        {"unseen": "no"},
    ],
)
def test_settings_without_a_meaning(settings):
    with pytest.raises(ValueError, match=next(iter(settings)).split("_")[-1]):
        hancut.train(CORPUS, "hmm", **settings)
