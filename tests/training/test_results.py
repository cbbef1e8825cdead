"""Seeing results: evaluate, explain and discover, from Python and from the command line."""

import json
import random
from html.parser import HTMLParser

import pytest

import hancut
from hancut import Segmenter


def matcher(*words):
    return Segmenter(hancut.train(words=words, method="fmm"))


def test_the_scores_of_a_cut():
    segmenter = matcher("南京", "市长", "江大桥", "大桥", "很", "长", "好看")
    score = hancut.evaluate(segmenter, ["南京市 长江 大桥 很 长", "很 好 看"])
    assert (score.precision, score.recall, score.f1) == (3 / 7, 3 / 8, 6 / 15)
    assert (score.known_recall, score.unknown_recall, score.unknown_words) == (3 / 4, 0, 4)
    # 市长 and 江大桥 cross a gold boundary; 南京 is only finer, and 好看 only coarser.
    assert score.crossings == 1000 * 2 / 8
    assert score.errors == [("南京市 长江 大桥", "南京 市长 江大桥", 1), ("好 看", "好看", 1)]
    assert score["f1"] == score.to_dict()["f1"] == score.f1
    assert "40.00%" in str(score)


def test_the_scores_of_tags():
    tagger = hancut.train_tagger(["山/n 走/v"] * 3)
    score = hancut.evaluate(tagger, ["山/n 走/n", "山/n 走/n", "河/n 走/v"])
    assert (score.accuracy, score.known_accuracy, score.unknown_accuracy) == (4 / 6, 3 / 5, 1)
    assert score.confusions == [("n", "v", 2)]


def test_several_systems_share_one_pass():
    systems = [matcher("北京"), matcher("上海"), hancut.train_tagger(["北京/ns"])]
    scores = hancut.evaluate(systems, iter(["北京/ns"] * 50_000), threads=3)
    assert list(scores) == ["fmm", "fmm (2)", "tagger"]
    assert (scores["fmm"].f1, scores["fmm (2)"].errors) == (1, [("北京", "北 京", 50_000)])
    assert scores["fmm"].unknown_recall is None


def test_a_word_graph_is_explained_by_its_rivals():
    model = hancut.train(words={"研究": 8, "研究生": 4, "生命": 4, "命": 2}, method="graph")
    first, second = hancut.explain("研究生命", Segmenter(model)).steps
    assert (first.chosen.text, first.rivals[0].text, second.chosen.text) == (
        "研究",
        "研究生",
        "生命",
    )
    assert first.margin == second.margin == pytest.approx(1.386, abs=1e-3)
    matched = hancut.explain("研究生命", Segmenter(model, "fmm")).steps
    assert [(step.chosen.text, step.margin) for step in matched] == [("研究生", None), ("命", None)]


@pytest.mark.parametrize("method", ["perceptron", "hmm", "hybrid", "bimm", "tagger"])
@pytest.mark.parametrize("text", ["", "</title><script>长江&大桥\x1b[2J\ud800 " * 9])
def test_an_explained_text_stays_text(method, text):
    system = (
        Segmenter().tagger
        if method == "tagger"
        else Segmenter(method=method, user_words=["<script>"])
    )
    explanation, elements = hancut.explain(text, system), set()
    assert "".join(explanation.words) == text
    assert "\x1b" not in str(explanation)
    json.dumps(explanation.to_dict(), allow_nan=False)
    parser = HTMLParser()
    parser.handle_starttag = lambda name, _: elements.add(name)
    parser.feed(explanation.to_html().encode().decode())
    assert "script" not in elements
    assert ("svg" in elements) == bool(text)
    assert explanation._repr_html_() in explanation.to_html()


@pytest.fixture(scope="module")
def raw():
    """Random characters, with two new words planted among them."""
    rng = random.Random(0)
    parts = [*map(chr, range(0x4E00, 0x4E80)), "鲲鹏云", "饕餮魑魅", "图书馆", "，"]
    return ["".join(rng.choices(parts, k=50)) for _ in range(100)]


def test_discover_finds_whole_new_words(raw):
    found = hancut.discover(raw, 2)
    assert {new.word: new.frequency for new in found} == {
        word: "\n".join(raw).count(word) for word in ("鲲鹏云", "饕餮魑魅")
    }
    assert {new.word for new in hancut.discover(raw, 2, known=["鯤鵬雲"])} == {"图书馆", "饕餮魑魅"}
    assert [new.word for new in hancut.discover(raw, min_length=3, ignore=["鲲鹏云"])] == [
        "饕餮魑魅"
    ]
    assert hancut.discover([]) == []


def test_discover_leaves_out_fragments_and_phrases():
    rng = random.Random(0)
    subjects = ["患者", "医生", "学生", "天气", "政策", "价格", "睡眠", "饮食"]
    kinds = ["缺血", "出血", "外伤", "先天", "病毒", "细菌"]
    ills = ["脑卒中", "脑损伤", "脑积水", "脑膜炎", "脑水肿"]
    verbs = ["服用", "停用", "加用", "购买", "注射", "研究"]
    patterns = [
        "{s}的影响{v}{s}",
        "{v}{s}{n}个月{v}",
        "{s}是一{m}{s}",
        "{s}{v}{k}性{i}",
        "{s}{v}对乙酰鲲鹏酚{t}",
    ]
    choices = {"s": subjects, "k": kinds, "i": ills, "v": verbs, "n": "三五六八", "m": "种项类次"}
    choices["t"] = ["以后", "之前", "期间", "治疗", "。"]
    texts = [
        rng.choice(patterns).format_map({key: rng.choice(words) for key, words in choices.items()})
        for _ in range(400)
    ]
    found = [new.word for new in hancut.discover(texts, known=[], min_cohesion=1)]
    assert not {"个月", "的影响", "是一", "性脑"} & set(found)
    assert "对乙酰鲲鹏酚" in found


def test_evaluate_takes_hints(cli, tmp_path):
    (tmp_path / "hints.txt").write_text("山间小筑\n", "utf-8")
    (tmp_path / "gold.txt").write_text("山间小筑 今天 开业\n", "utf-8")

    def f1(*options):
        done = cli("evaluate", "gold.txt", "--json", *options, cwd=tmp_path)
        return json.loads(done.stdout)["perceptron"]["f1"]

    assert f1() < f1("--hints", "hints.txt") == 1
    for hints in ["山间小筑"], tmp_path / "hints.txt":
        assert hancut.evaluate(Segmenter(), tmp_path / "gold.txt", hints=hints).f1 == 1


def test_discover_writes_a_user_dictionary(cli, tmp_path, raw):
    done = cli("discover", "--top", 2, "-o", tmp_path / "new.txt", stdin="\n".join(raw))
    assert done.returncode == 0
    assert {entry[0] for entry in Segmenter(user_dict=tmp_path / "new.txt").entries} == {
        "鲲鹏云",
        "饕餮魑魅",
    }


def test_from_a_corpus_to_scores_on_the_command_line(cli, tmp_path, fixtures):
    def run(*arguments, **options):
        done = cli(*arguments, cwd=tmp_path, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run("corpus", fixtures / "tagged.txt", "--split", "train.txt", "test.txt")
    (tmp_path / "map.txt").write_text("ns\tplace\n", encoding="utf-8")
    run("train", "train.txt", "--method", "tagger", "--tag-map", "map.txt", "-o", "my.tagger")
    run(
        "train",
        "-",
        "--tagger",
        "my.tagger",
        "-o",
        "my.hancut",
        stdin=run("corpus", "train.txt", "--to", "bmes"),
    )
    assert run("tag", "--model", "my.hancut", stdin="他在北京\n") == "他/r 在/p 北京/place\n"
    assert (
        run("tag", "--tagger", "my.tagger", "--segmented", "-t", "在 北京") == "在/p 北京/place\n"
    )
    systems = "--model", "my.hancut", "--method", "all", "--tagger", "my.tagger"
    scores = json.loads(run("evaluate", "test.txt", *systems, "--json"))
    model = hancut.Model.load(tmp_path / "my.hancut")
    assert list(scores) == [*model.methods, "tagger"]
    assert scores["perceptron"]["f1"] == hancut.evaluate(model, tmp_path / "test.txt").f1
    assert "crossings" in run("evaluate", "test.txt")
    shown = run("explain", "--model", "my.hancut", "--nbest", 2, "--html", "why.html", "他在北京")
    assert shown.startswith("他 / 在 / 北京\n")
    assert "<svg" in (tmp_path / "why.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train corpus.txt -o corpus.txt", "is an input"),
        ("train corpus.txt -o no/such.hancut", "No such file"),
        ("train corpus.txt -o out --method crf", "unknown method"),
        ("train corpus.txt -o out --threshold 2", "--threshold does not go with"),
        ("train corpus.txt -o out --epochs -1", "epochs must be from 1"),
        ("train -o out", "give a corpus"),
        ("corpus corpus.txt --split corpus.txt out", "a name of its own"),
        ("evaluate corpus.txt --model corpus.txt", "not a hancut model"),
    ],
)
def test_a_mistake_is_one_line_and_loses_nothing(cli, tmp_path, arguments, cause):
    (tmp_path / "corpus.txt").write_text("我 爱 北京\n", "utf-8")
    done = cli(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["我 爱 北京\n"]
