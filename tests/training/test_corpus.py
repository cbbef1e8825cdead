"""Every corpus format, as people save it, and every way to get one wrong."""

import contextlib
import pickle
import random

import pytest

import hancut
from hancut import CorpusError, read_corpus, split_corpus, write_corpus

WORDS = [["我", "爱", "北京"], ["图书馆", "开门", "了"]]
TAGGED = [[("我", "r"), ("爱", "v"), ("北京", "ns")], [("图书馆", "n"), ("开门", "v"), ("了", "y")]]
BMES = "我/S 爱/S 北/B 京/E\n图/B 书/M 馆/E 开/B 门/E 了/S\n"
WITH_TAGS = "我/r 爱/v 北京/ns\n图书馆/n 开门/v 了/y\n"


def columns(text):
    return text.replace("\n", "\n\n").replace(" ", "\n").replace("/", " ")


def conllu(sentences):
    lines = []
    for sentence in sentences:
        lines += ["# text = ...", "1-2\t我爱" + "\t_" * 8]
        lines += [
            f"{at}\t{word}\t_\t{tag}\t{tag.upper()}" + "\t_" * 5
            for at, (word, tag) in enumerate(sentence, 1)
        ]
        lines += ["3.1\t空" + "\t_" * 8, ""]
    return "\n".join(lines)


SAMPLES = {
    "words": ("我 爱 北京\n图书馆 开门 了\n", WORDS),
    "bmes": (BMES, WORDS),
    "tagged": (WITH_TAGS, TAGGED),
    "bmes-columns": (columns(BMES), WORDS),
    "tagged-columns": (columns(WITH_TAGS), TAGGED),
    "conllu": (conllu(TAGGED), TAGGED),
}
HABITS = {
    "clean": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "spaces": lambda text: text.replace("\t", "  "),
    "wide spaces": lambda text: text.replace(" ", "\u3000"),
    "padding": lambda text: " " + text.replace("\n", " \t\n "),
    "blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n\n\u3000\n") + "\n\n",
    "no last newline": str.rstrip,
}


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        (tmp_path / "corpus.txt").write_bytes(text.encode(saved_as))
        return list(read_corpus(tmp_path / "corpus.txt", **options))

    return read


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("format", SAMPLES)
def test_a_format_is_read_however_it_is_saved(read, format, habit):
    text, sentences = SAMPLES[format]
    assert read(HABITS[habit](text)) == sentences
    assert read(HABITS[habit](text), format=format) == sentences


@pytest.mark.parametrize("format", SAMPLES)
def test_sentences_that_straddle_blocks_stay_whole(read, format):
    text, sentences = SAMPLES[format]
    assert read(((text + "\n") * 12_000).replace("\n", "\r\n")) == sentences * 12_000


def test_conllu_gives_either_tag_set(read):
    assert read(conllu(TAGGED), format="conllu-xpos")[0][2] == ("北京", "NS")


def test_an_empty_conllu_column_is_no_tag(read):
    lines = ["1\t我\t_\t{}" + "\t_" * 5, "2\t走\t_\t{}" + "\t_" * 5]
    rows = "\n".join(lines).format
    assert read(rows("_\t_", "_\t_")) == read(rows("PRON\t_", "_\t_")) == [["我", "走"]]
    assert read(rows("_\tr", "_\tv")) == [[("我", "r"), ("走", "v")]]
    with pytest.raises(CorpusError, match=r'line 2: 走 has no tag.*format="conllu"'):
        hancut.train_tagger(rows("PRON\tr", "VERB\t_").split("\n"), format="conllu-xpos")


@pytest.mark.parametrize(
    "encoding", ["gb18030", "gbk", "big5", "cp950", "utf-16", "utf-16-le", "utf-8-sig"]
)
def test_other_encodings(read, encoding):
    assert (
        read("中文 很 好\n" * 40_000, encoding, encoding=encoding)
        == [["中文", "很", "好"]] * 40_000
    )


def test_a_wrong_encoding_names_its_line(tmp_path):
    (tmp_path / "old.txt").write_bytes("我 爱\n".encode() * 50_000 + "我 爱".encode("gb18030"))
    with pytest.raises(CorpusError, match=r"old\.txt, line 50001: this is not UTF-8.*gb18030"):
        hancut.train(tmp_path / "old.txt", "hmm")


def test_the_marks_of_peoples_daily(read):
    line = "19980101-01-001-001/m  [中央/n  电台/n]nt  [/w  １/２/m  ]/w  //w  [1]/m"
    line += "  [北京/ns 大学/n]/nt"
    words = ["中央", "电台", "[", "１/２", "]", "/", "[1]", "北京", "大学"]
    assert read(line) == [
        list(zip(words, ["n", "n", "w", "m", "w", "w", "m", "ns", "n"], strict=True))
    ]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("TCP/IP 协议 和 I/O 很 重要", [["TCP/IP", "协议", "和", "I/O", "很", "重要"]]),
        ("我/s 爱/s 北/b 京/e", [["我", "爱", "北京"]]),
        ("我/S-r 图/B-n 书/I-n 馆/E-n", [["我", "图书馆"]]),
        ("三/m 大型/b 国内/s", [[("三", "m"), ("大型", "b"), ("国内", "s")]]),
        ("北京\n上海", [["北京"], ["上海"]]),
        ("New York\tns\n很\td\n大\ta", [[("New York", "ns"), ("很", "d"), ("大", "a")]]),
        ("# 话题 a=b 很 热", [["#", "话题", "a=b", "很", "热"]]),
    ],
)
def test_formats_that_look_like_others(read, text, sentences):
    assert read(text) == sentences


@pytest.mark.parametrize(
    "text",
    [
        "我爱 Python",
        "我_PN 爱_VV 北京_NR",
        "我/代词 爱/动词 北京/名词",
        "我/S爱/S北/B京/E",
        "我,r\n爱,v\n北京,ns",
        "r\t我\nv\t爱\nns\t北京",
        "1\t我\tr\n2\t爱\tv\n3\t北京\tns",
        "word\ttag\n我\tr\n爱\tv\n北京\tns",
        "词\t词性\n我\tr\n爱\tv\n北京\tns",
        "南京市/长江/大桥\n我/爱/北京",
        "北 B-LOC\n京 I-LOC\n很 O\n大 O\n啊 O",
        "北 B-LOC\n京 E-LOC\n很 O\n大 O\n啊 O",
        "北京 300 ns\n上海 200 ns\n大学 50 n",
        "这是一句完全没有切分过的话。\n这一句话同样也没有切分过。",
        "".join(f"{word}\t名词\n" for word in "山水风云雨雪日月星河海湖田"),
    ],
)
def test_a_doubtful_format_is_not_guessed(read, text):
    with pytest.raises(CorpusError, match=r"corpus\.txt, line 1: .*format="):
        read(text)
    assert read(text, format="words")


@pytest.mark.parametrize(
    ("format", "last_line", "cause"),
    [
        ("bmes", "北/B 京/S", "京/S needs an E or S before it"),
        ("bmes", "北/M 京/E", "北/M needs a B or M before it"),
        ("bmes", "我/S 北/B", "ends inside a word"),
        ("bmes", "北/B 京/X", "not B, M, E or S"),
        ("bmes-columns", "北 B", "ends inside a word"),
        ("tagged", "我/r 爱 北京/ns", "expected text/TAG, but found 爱"),
        ("tagged", "中央/n 电台/n]nt", "not opened"),
        ("tagged-columns", "北京", "expected 2 columns"),
        ("conllu", "1\t我\t_", "10 columns"),
        ("words", "我/r 爱/v", "began without them"),
    ],
)
@pytest.mark.parametrize("threads", [1, 3])
def test_the_first_fault_is_named_with_its_line(tmp_path, format, last_line, cause, threads):
    clean = (SAMPLES[format][0] + "\n") * 7_000
    (tmp_path / "bad.txt").write_text((clean + last_line + "\n\n") * 2, "utf-8")
    line = clean.count("\n") + 1
    with pytest.raises(CorpusError, match=rf"bad\.txt, line {line}: .*{cause}"):
        hancut.train(tmp_path / "bad.txt", "hmm", threads=threads)


@pytest.mark.parametrize("text", ["", "\ufeff\n \u3000\n"])
def test_an_empty_corpus(read, text):
    with pytest.raises(CorpusError, match=r"corpus\.txt: the corpus is empty"):
        read(text)
    for nothing in [], [[]], [""], iter(()):
        with pytest.raises(CorpusError, match="empty"):
            hancut.train(nothing)


def test_random_text_is_read_or_refused():
    rng = random.Random(0)
    parts = [*"我北/[]#=_1-.BEMSn \t\n\n\r\u3000\ufeff\0", "/n ", "/B ", "\t_" * 9]
    sentences = 0
    for _ in range(3_000):
        text = "".join(rng.choices(parts, k=rng.randrange(20)))
        with contextlib.suppress(CorpusError):
            for sentence in read_corpus(["\n", text], format=rng.choice([None, None, *SAMPLES])):
                assert sentence
                assert all(item and item[0] and item[-1] for item in sentence)
                sentences += 1
    assert sentences > 500


def test_every_kind_of_source(tmp_path):
    one, two = tmp_path / "one file", tmp_path / "two.txt"
    one.write_text(SAMPLES["words"][0], "utf-8")
    two.write_text(BMES, "utf-8")
    for paths in [one, two], (str(one), str(two)), iter([one, two]):
        assert list(read_corpus(paths)) == WORDS * 2
    with two.open(encoding="utf-8") as file:
        assert list(read_corpus(file)) == WORDS
    assert list(read_corpus(columns(WITH_TAGS).splitlines())) == TAGGED
    assert list(read_corpus(iter([[], ["我", " ", "爱", "\n", "北京"], WORDS[1]]))) == WORDS
    odd = [[("a/b", "x/y"), ("#", "w"), ("#=", "w"), ("[", "w")], [("#a=", "n")]]
    assert list(read_corpus(odd)) == odd


def test_a_missing_file_is_not_taken_for_a_sentence(fixtures):
    for paths in "corpsu.txt", ["corpsu.txt"], [str(fixtures / "corpus.txt"), "second part"]:
        with pytest.raises(FileNotFoundError):
            hancut.train(paths, "hmm")


@pytest.mark.parametrize("second", [None, "一 句", [1, 2], [("我", "r")]])
def test_a_sentence_of_another_shape(second):
    with pytest.raises(CorpusError, match="sentence 2"):
        hancut.train([["我", "爱"], second], "hmm")


def test_the_callers_own_error_comes_back():
    def sentences():
        yield from WORDS * 3_000
        raise pickle.PickleError("mine")

    with pytest.raises(pickle.PickleError, match="mine"):
        hancut.train(sentences(), "hmm")


def test_a_split_is_seeded_and_keeps_duplicates_together():
    sentences = [["第", str(n % 400), "句"] for n in range(990)] + [["第1", "句"]] * 10
    train, test = split_corpus(sentences)
    assert (len(train), len(test)) in [(900, 100), (901, 99)]
    assert sorted(train + test) == sorted(sentences)
    assert not set(map("".join, train)) & set(map("".join, test))
    assert split_corpus(sentences) == (train, test) != split_corpus(sentences, seed=1)
    assert sorted(split_corpus(WORDS, 0.99)) == sorted([sentence] for sentence in WORDS)


def test_conversion(tmp_path):
    path = tmp_path / "out.txt"
    for to, text in ("bmes", BMES), (None, WITH_TAGS), ("words", SAMPLES["words"][0]):
        write_corpus(TAGGED, path, to)
        assert path.read_text("utf-8") == text
    with pytest.raises(CorpusError, match="no tags"):
        write_corpus(path, path, "tagged")
    assert list(read_corpus(path)) == WORDS
    assert list(tmp_path.iterdir()) == [path]
