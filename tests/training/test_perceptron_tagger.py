"""The tagger whose HMM is corrected by a perceptron."""

import pickle
import random

import pytest

import hancut
from hancut import Segmenter, Tagger


def tags(tagger, words):
    return " ".join(tag for _, tag in tagger.tag(words.split()))


def sentences(seed, count):
    """The tag of 丙 depends on the word two after it. To an HMM, 甲 and 乙 are both just n."""
    rng = random.Random(seed)
    fillers = [(chr(0x4E80 + n), "v") for n in range(20)]
    cues = rng.choices([("甲", "x1"), ("乙", "x2")], k=count)
    return [[("丙", tag), rng.choice(fillers), (cue, "n")] for cue, tag in cues]


@pytest.fixture(scope="module")
def tagger():
    return hancut.train_tagger(sentences(0, 300), method="perceptron")


def test_it_sees_words_that_the_hmm_cannot(tagger):
    hmm = hancut.train_tagger(sentences(0, 300))
    scores = hancut.evaluate({"hmm": hmm, "perceptron": tagger}, sentences(1, 200))
    assert scores["hmm"].accuracy < 0.9 < scores["perceptron"].accuracy == 1
    assert (hmm.method, tagger.method) == ("hmm", "perceptron")


def test_it_keeps_its_hmm(tagger):
    hmm = hancut.train_tagger(sentences(0, 300), order=1)
    assert tagger.with_settings().to_bytes() == hmm.to_bytes()
    assert tagger.to_json() == hmm.to_json()
    assert tagger.log_likelihood(["丙", "甲"]) == hmm.log_likelihood(["丙", "甲"])


def test_explanations_show_its_own_scores(tagger):
    for cue, tag in ("甲", "x1"), ("乙", "x2"):
        step = hancut.explain(["丙", " ", "亀", cue], tagger).steps[0]
        assert step.chosen.label == tag
        assert step.margin > 1


def test_whitespace_is_no_context(fixtures):
    tagger, rng = (
        hancut.train_tagger(fixtures / "tagged.txt", method="perceptron"),
        random.Random(0),
    )
    parts = ["我", "工作", "研究", "鲲鹏", "，", " ", "", "😀", "12", "Rust", "𠀀", "长" * 300]
    for length in range(200):
        words = rng.choices(parts, k=length % 9)
        visible = [pair for pair in tagger.tag(words) if pair[0].strip()]
        assert visible == tagger.tag(word for word in words if word.strip())


def test_storing(tmp_path, tagger):
    tagger.save(tmp_path / "my.tagger")
    carrier = Segmenter(hancut.train(["甲 乙"]).with_tagger(tagger))
    for copy in Tagger.load(tmp_path / "my.tagger"), pickle.loads(pickle.dumps(carrier)).tagger:
        assert copy.to_bytes() == tagger.to_bytes()
        assert [tags(copy, f"丙 亀 {cue}") for cue in "甲乙"] == ["x1 v n", "x2 v n"]


def test_only_the_seed_changes_the_bytes():
    def trained(**options):
        return hancut.train_tagger(sentences(0, 9000), method="perceptron", **options).to_bytes()

    assert trained(threads=1) == trained(threads=3) != trained(seed=1)


def test_going_on_keeps_what_was_learned(tagger):
    grown = hancut.train_tagger(["鲲鹏/n 亀/v"] * 5, base=tagger)
    assert grown.method == "perceptron"
    assert hancut.evaluate(grown, sentences(1, 200)).accuracy == 1
    assert "nz" in hancut.train_tagger(["鲲鹏/nz"], base=tagger).tags


@pytest.mark.parametrize("method", ["hmm", "perceptron"])
def test_any_tag_lets_context_overrule_a_known_word(method):
    names = [f"{chr(0x4E80 + n)}/B-firm 公司/I-firm" for n in range(60)]
    corpus = [*names, *["山/O 高/O 水/O 长/O"] * 4]
    closed, free = (hancut.train_tagger(corpus, method=method, any_tag=x) for x in (False, True))
    assert tags(closed, "山 公司") == "O I-firm"
    assert tags(free, "山 公司") == "B-firm I-firm"
    assert Tagger.from_json(free.to_json()).any_tag


def test_bad_options():
    with pytest.raises(ValueError, match='use "hmm" or "perceptron"'):
        hancut.train_tagger(["我/r"], method="crf")
    with pytest.raises(ValueError, match="of order 1"):
        hancut.train_tagger(["我/r"], 2, method="perceptron")


def test_from_the_command_line(cli, tmp_path, fixtures):
    output = tmp_path / "my.tagger"
    method = "--method", "perceptron-tagger", "--epochs", 3
    assert cli("train", fixtures / "tagged.txt", *method, "-o", output).returncode == 0
    wanted = hancut.train_tagger(fixtures / "tagged.txt", method="perceptron", epochs=3)
    assert output.read_bytes() == wanted.to_bytes()
