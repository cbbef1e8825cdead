"""The part-of-speech tagger."""

import itertools
import pickle
import random

import pytest

import hancut
from hancut import CorpusError, LimitError, Segmenter, Tagger
from slow_decoders import log_sum, path_score


@pytest.fixture(scope="module")
def tagger(fixtures):
    return hancut.train_tagger(fixtures / "tagged.txt")


def tags(tagger, words):
    return " ".join(tag for _, tag in tagger.tag(words.split()))


def random_tagged(seed, sentences):
    rng = random.Random(seed)
    pairs = list(zip(rng.choices("甲乙丙丁", k=10), rng.choices("abcde", k=10), strict=True))
    weights = [rng.random() for _ in pairs]
    return [rng.choices(pairs, weights, k=rng.randint(1, 6)) for _ in range(sentences)]


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("seed", range(6))
def test_viterbi_forward_and_margins_agree_with_brute_force(order, seed):
    # The larger corpora have words that are common enough for states of their own.
    corpus = random_tagged(seed, [40, 1500][seed % 2])
    tagger = hancut.train_tagger(corpus, order, threshold=1, beam=None)
    tables = tagger.tables()
    assert (tables["states"] != tagger.tags) == seed % 2
    for sentence in corpus[:15]:
        words = [word for word, _ in sentence]
        columns = [
            [state for state, row in tables["emission"].items() if word in row] for word in words
        ]
        scores = {
            tuple(state.split("→")[0] for state in path): path_score(tables, path, words)
            for path in itertools.product(*columns)
        }
        best = scores[tuple(tag for _, tag in tagger.tag(words))]
        assert best == pytest.approx(max(scores.values()), abs=1e-3)
        assert tagger.log_likelihood(words) == pytest.approx(log_sum(scores.values()), abs=1e-3)
        for at, step in enumerate(hancut.explain(words, tagger).steps):
            rival = max(
                (scores[path] for path in scores if path[at] != step.chosen.label), default=None
            )
            assert step.margin == (rival and pytest.approx(best - rival, abs=1e-3))


def test_context_decides(tagger):
    assert tags(tagger, "这 项 工作 很 好") == "r q n d a"
    assert tags(tagger, "他 在 公司 工作 了 3 年") == "r p n v u m q"


def test_only_the_second_order_looks_two_tags_back():
    corpus = ["甲/a 丙/c 丁/x", "乙/b 丙/c 丁/y"] * 9
    for order, endings in (1, 1), (2, 2):
        tagger = hancut.train_tagger(corpus, order)
        assert len({tags(tagger, f"{first} 丙 丁")[-1] for first in "甲乙"}) == endings


def test_unknown_words_are_guessed_from_their_ends():
    words = "东京市/ns 西安市/ns 南宁市/ns 小王/nr 小李/nr 小张/nr 电脑化/v 现代化/v 绿色化/v"
    tagger = hancut.train_tagger(words.split())
    assert [tags(tagger, word) for word in ("北海市", "小赵", "数字化")] == ["ns", "nr", "v"]


def test_numbers_marks_and_scripts_are_normalised(tagger):
    assert (
        tags(tagger, "圖書館 在 １８８８年 買 了 ９９ 本 詞典 , 好 ！") == "n p t v u m q n w a w"
    )
    assert tags(tagger, "我 用 Ｒｕｓｔ 寫") == "r p nx v"


def test_the_threshold_says_which_words_are_unknown():
    corpus = ["山/n 山/n 山/n 水/n 水/n 走/v"]
    for threshold, unknown in (1, 0), (2, 1), (None, 3), (4, 6):
        tagger = hancut.train_tagger(corpus, threshold=threshold)
        assert hancut.evaluate(tagger, corpus).unknown_words == unknown


def test_a_tag_map_holds_for_training_and_evaluation(fixtures):
    coarse = hancut.train_tagger(fixtures / "tagged.txt", tag_map={"ns": "n", "nr": "n"})
    assert tags(coarse, "王 老师 爱 北京") == "n n v n"
    assert not {"ns", "nr"} & set(coarse.tags)
    assert hancut.evaluate(coarse, ["北京/ns 大学/n"]).accuracy == 1


def test_a_word_list_speaks_only_for_words_that_the_corpus_lacks(fixtures, tagger):
    words = {"鲲鹏": "nz", "北京": "v", "AT&T": "v", "淡然": "no such tag"}
    listed = hancut.train_tagger(fixtures / "tagged.txt", words=words)
    assert tags(tagger, "我 喜欢 鲲鹏") != tags(listed, "我 喜欢 鲲鹏") == "r v nz"
    assert tags(listed, "北京 用 Rust") == tags(tagger, "北京 用 Rust")
    assert listed.tags == tagger.tags


def test_pruning_drops_what_would_be_guessed(fixtures, tagger):
    pruned = hancut.train_tagger(fixtures / "tagged.txt", prune=True)
    assert len(pruned.to_bytes()) < len(tagger.to_bytes())
    assert hancut.evaluate(pruned, fixtures / "tagged.txt").accuracy > 0.95


def test_more_data_needs_no_second_pass(fixtures, tagger):
    sentences = list(hancut.read_corpus(fixtures / "tagged.txt"))
    grown = hancut.train_tagger(sentences[9:], base=hancut.train_tagger(sentences[:9]))
    assert grown.to_bytes() == tagger.to_bytes()


def test_any_number_of_threads_gives_the_same_bytes():
    corpus = [sentence for seed in range(10) for sentence in random_tagged(seed, 3000)]
    assert len({hancut.train_tagger(corpus, threads=n).to_bytes() for n in (1, 2, 5)}) == 1


def test_storing(tmp_path, tagger):
    tagger.save(tmp_path / "my.tagger")
    copies = Tagger.load(tmp_path / "my.tagger"), Tagger.from_json(tagger.to_json())
    for copy in *copies, pickle.loads(pickle.dumps(tagger)):
        assert copy.to_bytes() == tagger.to_bytes()


def test_a_segmenter_tags_the_words_that_it_cuts(fixtures, tagger):
    model = hancut.train(fixtures / "corpus.txt")
    assert Segmenter(model).tagger is Segmenter().tagger
    segmenter, rng = Segmenter(model.with_tagger(tagger), user_words=["爱北"]), random.Random(0)
    parts = ["我", "爱", "北京", "研究", "，", " ", "\n", "😀", "\ud800", "12", "Rust", "𠀀"]
    texts = ["".join(rng.choices(parts, k=n % 12)) for n in range(300)]
    for text, pairs in zip(texts, segmenter.tag_batch(texts), strict=True):
        assert (
            pairs
            == segmenter.tag(text)
            == tagger.tag(segmenter.cut(text))
            == tagger.tag(text, segmenter)
        )
        assert all((tag == "x") == word.isspace() for word, tag in pairs)


def test_user_words_keep_their_tags():
    segmenter = Segmenter(user_words=[("小度", "brand"), "北京"]).with_hints(
        [("天安门", 99, "place")]
    )
    found = dict(segmenter.tag("小度在北京天安門"))
    assert [found[word] for word in ("小度", "北京", "天安門")] == ["brand", "ns", "place"]


def test_a_million_words(tagger):
    words = ["他", "研究", "历史", "。"] * 250_000
    assert [tag for _, tag in tagger.tag(words)] == ["r", "v", "n", "w"] * 250_000
    assert -1e8 < tagger.log_likelihood(words) < 0


def test_the_size_of_the_tag_set():
    corpus = [[(chr(0x4E00 + n), f"tag{n}")] * 3 for n in range(256)]
    assert hancut.train_tagger(corpus[:255]).tag(["仾"]) == [("仾", "tag254")]
    with pytest.raises(LimitError, match="at most 255 tags"):
        hancut.train_tagger(corpus)


def test_what_is_not_tagged_words(fixtures, tagger):
    with pytest.raises(CorpusError, match=r"corpus\.txt, line 1: a tagged corpus is needed"):
        hancut.train_tagger(fixtures / "corpus.txt")
    with pytest.raises(TypeError, match="not int"):
        tagger.tag(["我", 1])
    assert tagger.tag([]) == []
    assert tagger.tag([""]) == [("", "x")]
