"""Training models, going on from them, and storing them."""

import os
import pickle
import random
import signal
import subprocess
import sys
import zlib

import pytest

import hancut
from hancut import CorpusError, Model, ModelError, Segmenter, Tagger
from slow_decoders import random_corpus

TEXT = "研究生在南京市长江大桥研究生命的起源。"


@pytest.fixture(scope="module")
def model(fixtures):
    tagger = hancut.train_tagger(fixtures / "tagged.txt")
    return hancut.train(fixtures / "corpus.txt").with_tagger(tagger)


@pytest.mark.parametrize("method", ["hmm", "fmm", "bmm", "bimm", "graph", "hybrid"])
def test_a_perceptron_model_serves_every_method_as_if_trained_for_it(fixtures, model, method):
    own = Segmenter(hancut.train(fixtures / "corpus.txt", method))
    assert own.method == method
    assert own.nbest(TEXT, 5) == Segmenter(model, method).nbest(TEXT, 5)
    with pytest.raises(ModelError, match="no tables for perceptron; it serves hmm, fmm"):
        Segmenter(own.model, "perceptron")


@pytest.mark.parametrize("method", ["hmm", "hybrid"])
def test_any_number_of_threads_gives_the_same_bytes(method):
    corpus = [sentence for seed in range(30) for sentence in random_corpus(seed, 1000)]
    assert len({hancut.train(corpus, method, threads=n).to_bytes() for n in (1, 2, 5)}) == 1


def test_the_same_corpus_in_any_format_gives_the_same_bytes(fixtures, model):
    assert hancut.train(fixtures / "tagged.txt").to_bytes() == model.with_tagger(None).to_bytes()


def test_word_lists(tmp_path, fixtures):
    (tmp_path / "words.txt").write_text("\ufeff云计算 30 n\r\n区块链\n\n计算 0\n", "utf-8")
    counts = {"云计算": 30, "区块链": 1, "计算": 1}
    for words in tmp_path / "words.txt", list(counts), counts:
        for corpus in None, fixtures / "corpus.txt":
            segmenter = Segmenter(hancut.train(corpus, "fmm", words=words))
            assert segmenter.cut("雲計算区块链计算") == ["雲計算", "区块链", "计算"]
    with pytest.raises(ValueError, match="hmm needs a corpus"):
        hancut.train(words=["云"], method="hmm")
    with pytest.raises(CorpusError, match="no words"):
        hancut.train(words=[], method="fmm")


OWN = {
    "perceptron_corpus": ["马丁靴 女 冬", "雪地靴 男"] * 20,
    "perceptron_lists": [["马丁靴", "雪地靴"]],
}


def test_what_only_the_perceptron_reads_leaves_the_other_methods_alone(fixtures, model):
    taught = hancut.train(fixtures / "corpus.txt", **OWN)
    assert Segmenter(taught).cut("马丁靴女冬") == ["马丁靴", "女", "冬"]
    assert Segmenter(model).cut("马丁靴女冬") != ["马丁靴", "女", "冬"]
    text = TEXT + "马丁靴女冬"
    for method in "hmm", "bimm", "graph", "hybrid":
        assert Segmenter(taught, method).nbest(text, 5) == Segmenter(model, method).nbest(text, 5)
    assert Segmenter(taught).cut(text, "all") == Segmenter(model).cut(text, "all")
    with pytest.raises(ValueError, match="hybrid does not read perceptron_corpus"):
        hancut.train(fixtures / "corpus.txt", "hybrid", **OWN)


def test_going_on_keeps_the_words_that_only_the_perceptron_knows():
    rng = random.Random(0)
    letters = [chr(code) for code in range(0x4E00, 0x4E40)]
    words = ["".join(rng.choices(letters, k=3)) for _ in range(400)]
    corpus = [[rng.choice(words[:300] + letters) for _ in range(6)] for _ in range(300)]
    first = hancut.train(corpus, perceptron_lists=[words], min_count=1000)
    later = Segmenter(hancut.train(["我 爱"], base=first))
    unseen = [[letters[0], word, letters[1]] for word in words[300:]]
    assert sum(later.cut("".join(cut)) == cut for cut in unseen) > 90


def test_pruning(fixtures):
    whole = hancut.train(fixtures / "corpus.txt", "hybrid")
    fewer_pairs = hancut.train(fixtures / "corpus.txt", "hybrid", min_bigram_count=2)
    fewer_words = hancut.train(fixtures / "corpus.txt", "fmm", min_count=2)
    assert len(fewer_pairs.to_bytes()) < len(whole.to_bytes())
    assert Segmenter(fewer_words).cut("北京公园") == ["北京", "公", "园"]


@pytest.mark.parametrize("method", ["perceptron", "hybrid"])
def test_going_on_from_a_model_learns_the_new_and_keeps_the_old(fixtures, model, method):
    domain = ["我 爱 长江大桥 。", "长江大桥 很 长 。"] * 5
    adapted = hancut.train(domain, method, base=model)
    assert Segmenter(model, method).cut("他在长江大桥") == ["他", "在", "长江", "大桥"]
    assert Segmenter(adapted).cut("他在长江大桥") == ["他", "在", "长江大桥"]
    assert hancut.evaluate(adapted, fixtures / "corpus.txt").f1 > 0.95
    assert adapted.tagger.to_bytes() == model.tagger.to_bytes()


def test_saving_loading_and_pickling(tmp_path, model):
    model.save(tmp_path / "my.hancut")
    loaded = Model.load(str(tmp_path / "my.hancut"))
    (tmp_path / "my.hancut").write_bytes(b"")
    for copy in loaded, pickle.loads(pickle.dumps(model)), Model.from_bytes(model.to_bytes()):
        assert copy.fingerprint == model.fingerprint
        assert not copy.is_bundled
        assert Segmenter(copy).tag(TEXT) == Segmenter(model).tag(TEXT)
    assert pickle.loads(pickle.dumps(Model.bundled())) is Model.bundled()


def test_a_model_of_format_version_1_still_works(fixtures):
    model, text = Model.load(fixtures / "model-v1.hancut"), "他在图书馆研究生命的起源"
    cuts = {method: Segmenter(model, method).join(text) for method in model.methods}
    assert cuts.pop("fmm") == "他 在 图书馆 研究生 命 的 起源"
    assert cuts.pop("hmm") == "他 在 图书馆 研究 生命 的 起 源"
    assert list(cuts.values()) == ["他 在 图书馆 研究 生命 的 起源"] * 5
    assert [tag for _, tag in Segmenter(model).tag(text)] == list("rpnvnun")
    assert model.tagger.tag(["北海市"]) == [("北海市", "ns")]


def test_a_file_of_the_wrong_kind(tmp_path, model):
    model.tagger.save(tmp_path / "my.tagger")
    with pytest.raises(ModelError, match=r"my\.tagger: this is a tagger's file"):
        Model.load(tmp_path / "my.tagger")
    with pytest.raises(ModelError, match="no tagger"):
        Tagger.from_bytes(model.with_tagger(None).to_bytes())


def test_damage_behind_a_valid_checksum_is_refused_or_harmless(fixtures):
    tagger = hancut.train_tagger(fixtures / "tagged.txt")
    whole = hancut.train(fixtures / "corpus.txt", "hybrid", order=2).with_tagger(tagger).to_bytes()
    rng, refused = random.Random(0), 0
    for _ in range(400):
        data = bytearray(whole)
        for at in rng.sample(range(32, len(data)), 8):
            data[at] = rng.choice([0, 1, 255, rng.randrange(256)])
        data[12:16] = zlib.crc32(data[16:]).to_bytes(4, "little")
        try:
            damaged = Model.from_bytes(bytes(data))
            Segmenter(damaged, "fmm")
        except ModelError:
            refused += 1
            continue
        for method in damaged.methods:
            assert "".join(Segmenter(damaged, method).cut(TEXT)) == TEXT
            assert "".join(Segmenter(damaged, method).nbest(TEXT, 2)[0][0]) == TEXT
        assert "".join(word for word, _ in Segmenter(damaged, "fmm").tag(TEXT)) == TEXT
    assert 0 < refused < 400


def test_a_model_that_lacks_any_one_section_serves_only_what_it_can(fixtures):
    whole = hancut.train(fixtures / "corpus.txt").to_bytes()
    served = set()
    for section in range(int.from_bytes(whole[24:32], "little")):
        data = bytearray(whole)
        data[32 + 64 * section] = ord("?")
        data[12:16] = zlib.crc32(data[16:]).to_bytes(4, "little")
        try:
            model = Model.from_bytes(bytes(data))
        except ModelError:
            continue
        served.add(tuple(model.methods))
        for method in model.methods:
            assert "".join(Segmenter(model, method).nbest(TEXT, 2)[0][0]) == TEXT
    assert ("perceptron", "hmm") in served


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
def test_long_training_shows_progress_and_stops_on_ctrl_c(tmp_path):
    rng = random.Random(0)
    noise = [rng.choices(["甲", "乙", "甲乙", "乙甲", "甲甲"], k=50) for _ in range(8_000)]
    hancut.write_corpus(noise, tmp_path / "noise.txt")
    screen, terminal = os.openpty()
    command = [
        sys.executable,
        "-m",
        "hancut",
        "train",
        "noise.txt",
        "--epochs",
        "1000",
        "-o",
        "out",
    ]
    with subprocess.Popen(
        command,
        stderr=terminal,
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        assert b"training: " in os.read(screen, 100)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
    os.close(screen)
    assert not (tmp_path / "out").exists()
