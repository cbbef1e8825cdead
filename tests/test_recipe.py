"""The recipe from stored labels to both model files, on a tiny corpus and without a teacher."""

import pytest

import hancut
from recipe import build, labelfile
from recipe.corpus import labelled_lines, sentences
from recipe.goods import Goods
from recipe.labelfile import ENTITIES, UPOS, Cut, Labels
from recipe.lexicon import Lexicon
from recipe.sources import is_held_out, lines, passages
from recipe.teacher.plan import doubts
from recipe.wordlists import Entry, PublicLists

# A word is its pieces, joined by +. A piece is text/UPOS, with an entity label if it has one.
CORPUS = [
    "王/PROPN/B-PER+小明/PROPN/I-PER 在/ADP 北京/PROPN/B-LOC 研究/VERB 历史/NOUN 。/PUNCT",
    "王/PROPN/B-PER+大伟/PROPN/I-PER 参观/VERB 博物/NOUN+馆/PART 。/PUNCT",
    "约翰逊/PROPN/B-PER 加入/VERB 东海/PROPN/B-ORG 银行/NOUN/I-ORG 。/PUNCT",
    "医生/NOUN 检查/VERB 十二/NUM 指肠/NOUN ，/PUNCT 哈哈/ADJ 。/PUNCT",
]
ENTRIES = ["十二/NUM 指肠/NOUN", "南山/PROPN/B-ORG", "李/PROPN/B-PER+文华/PROPN/I-PER"]
JIEBA = {"十二指肠": (90, "l"), "指肠": (3, "n"), "南山": (50, "nr"), "王文华": (5, "nr")}
JIEBA |= {"上海": (900, "ns"), "西湖大学": (30, "nt"), "历史": (900, "n")}
CEDICT = {"十二指肠": "duodenum", "哈哈": "(onom.) laughter"}
MODERN = {"马丁": Entry(9, "NN"), "真皮": Entry(9, "JJ"), "安娜苏": Entry(2, "NR")}
GOODS = Goods(["雪地靴", "皮包", "棉袜"], MODERN, {"加绒": Entry(4, "VV")})


def labels_of(rows):
    """The text of some rows, and its labels as the teacher would leave them."""
    text, cuts, tags = "", bytearray(), bytearray()
    for row in rows:
        for word in row.split():
            for at, piece in enumerate(word.split("+")):
                characters, upos, entity, *_ = [*piece.split("/"), "O"]
                text += characters
                cuts += bytes([Cut.FINE | (at == 0) * Cut.WORD]).ljust(len(characters), b"\0")
                tags.append(ENTITIES.index(entity) * len(UPOS) + UPOS.index(upos))
        text += "\n"
        cuts.append(0)
    return text, Labels(bytes(cuts), bytes(tags))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The folders of two builds."""

    def stored(rows):
        (text, labels), path = labels_of(rows), tmp_path_factory.mktemp("labels") / "tiny.xz"
        labelfile.write_labels(path, text, labels)
        return labelled_lines(text, labelfile.read_labels(path, text), lines(text))

    jieba = {word: Entry(*entry) for word, entry in JIEBA.items()}
    lexicon = Lexicon(PublicLists(jieba, CEDICT, {}), stored(ENTRIES))
    labelled = [s for line in stored(CORPUS * 30) for s in sentences(lexicon.mended(line))]
    material = build.Material(labelled, [[("我哋", "r"), ("聽日", "t")]] * 10, lexicon, GOODS)
    folders = [tmp_path_factory.mktemp("models") for _ in range(2)]
    for folder in folders:
        build.build(material, folder)
    return folders


def test_the_models_learn_the_labels(built):
    segmenter = hancut.Segmenter(built[0] / "default.hancut")
    assert segmenter.tag("王小明在北京研究历史") == list(
        zip(["王小明", "在", "北京", "研究", "历史"], ["nr", "p", "ns", "v", "n"], strict=True)
    )
    assert segmenter.cut("我哋聽日") == ["我哋", "聽日"]
    tagger = hancut.Tagger.load(built[0] / "entities/entities.hancut")
    found = hancut.entities("约翰逊加入东海银行。", segmenter=segmenter, tagger=tagger)
    assert [(name.text, name.type) for name in found] == [
        ("约翰逊", "person"),
        ("东海银行", "organization"),
    ]


def test_the_lists_and_the_teacher_correct_each_other(built):
    segmenter = hancut.Segmenter(built[0] / "default.hancut")
    assert ("哈哈", "o") in segmenter.tag("医生检查十二指肠，哈哈。")
    assert segmenter.cut("检查十二指肠") == ["检查", "十二指肠"]
    assert segmenter.tagger.tag(["南山"]) != [("南山", "nr")]


def test_goods_are_known_to_the_perceptron_alone(built):
    model = hancut.Model.load(built[0] / "default.hancut")
    assert hancut.Segmenter(model).cut("真皮女加绒") == ["真皮", "女", "加绒"]
    assert hancut.Segmenter(model, "fmm").cut("真皮") == ["真", "皮"]


def test_a_firm_is_no_person_if_the_dictionary_and_the_teacher_agree():
    def read(rows):
        text, labels = labels_of(rows)
        return labelled_lines(text, labels, lines(text))

    cedict = {"南山": "a tea company", "东海": "a surname/a tea company"}
    lexicon = Lexicon(PublicLists({}, cedict, {}), read([*ENTRIES, "东海/PROPN/B-PER"]))
    [line] = read(["南山/PROPN/B-PER 东海/PROPN/B-PER"])
    assert [word.pieces[0].entity for word in lexicon.with_firms(line)] == ["B-ORG", "B-PER"]


def test_the_same_labels_give_the_same_bytes(built):
    for name in "default.hancut", "entities/entities.hancut":
        assert (built[0] / name).read_bytes() == (built[1] / name).read_bytes()


def test_labels_refuse_another_text(tmp_path):
    text, labels = labels_of(CORPUS)
    labelfile.write_labels(tmp_path / "tiny.xz", text, labels)
    with pytest.raises(ValueError, match="restore the source text"):
        labelfile.read_labels(tmp_path / "tiny.xz", text.replace("北京", "南京"))


def test_only_the_labelled_passages_of_a_line_are_read():
    text, labels = labels_of([" ".join([CORPUS[0]] * 3)])
    first, second, _ = passages(text, next(lines(text)))
    cuts = labels.cuts[: first.stop] + bytes(second.stop - first.stop) + labels.cuts[second.stop :]
    found = labelled_lines(text, Labels(cuts, labels.tags), lines(text))
    assert ["".join(word.text for word in line) for line in found] == [text[first]] * 2


def test_a_small_part_is_held_out():
    text = "一行字。\n" * 100_000
    held_out = [line for line in lines(text) if is_held_out("fiction-scp", text, line)]
    assert len(held_out) * 5 == pytest.approx(24_000, rel=0.01)
    assert not any(is_held_out("wikipedia", text, line) for line in held_out)


def test_the_teacher_is_asked_where_cuts_cross():
    def segmenter(words):
        return hancut.Segmenter(hancut.train(words=words, method="graph"))

    student, lists = segmenter({"研究": 9, "生命": 9}), segmenter({"研究生": 9, "命": 9})
    assert doubts("研究生命", student, lists)["研究生命"] >= 0.5
    assert "研究生命" not in doubts("研究，生命", student, student)
