import inspect
import io
import operator
import pickle
import subprocess
import sys

import jieba as real
import jieba.analyse
import jieba.posseg
import pytest

from hancut import jieba as ours

TEXT = "我来到北京清华大学，参观了人工智能实验室 AI lab。"
NAMES = """
    cut cut_for_search tokenize load_userdict add_word del_word suggest_freq set_dictionary
    initialize setLogLevel enable_parallel disable_parallel Tokenizer Tokenizer.cut
    posseg.cut posseg.lcut posseg.pair posseg.POSTokenizer posseg.POSTokenizer.cut
    analyse.extract_tags analyse.textrank analyse.set_stop_words analyse.set_idf_path
    analyse.TFIDF analyse.TextRank
""".split()  # noqa: SIM905


def parameters(function):
    return [(p.name, p.default, p.kind) for p in inspect.signature(function).parameters.values()]


@pytest.mark.parametrize("name", NAMES)
def test_signatures(name):
    assert parameters(operator.attrgetter(name)(ours)) == parameters(
        operator.attrgetter(name)(real)
    )


def test_list_forms_take_what_the_generators_take():
    assert parameters(ours.lcut) == parameters(real.cut)
    assert parameters(ours.lcut_for_search) == parameters(real.cut_for_search)


def shape(value):
    if inspect.isgenerator(value) or isinstance(value, list):
        return type(value).__name__, frozenset(map(shape, value))
    if isinstance(value, tuple):
        return type(value).__name__, tuple(map(shape, value))
    return type(value).__name__


@pytest.mark.parametrize(
    "call",
    [
        lambda j: j.cut(TEXT),
        lambda j: j.cut(TEXT.encode(), HMM=False),
        lambda j: j.lcut(TEXT, cut_all=True),
        lambda j: j.cut_for_search(TEXT),
        lambda j: j.lcut_for_search(TEXT),
        lambda j: j.tokenize(TEXT, mode="search"),
        lambda j: j.suggest_freq(("中", "将")),
        lambda j: j.posseg.cut(TEXT),
        lambda j: j.posseg.lcut(TEXT),
        lambda j: j.analyse.extract_tags(TEXT),
        lambda j: j.analyse.extract_tags(TEXT, None, True, ("n", "ns"), True),
        lambda j: j.analyse.textrank(TEXT, withWeight=True),
    ],
)
def test_return_shapes(call):
    assert shape(call(ours)) == shape(call(real))


def test_tags_have_jiebas_names():
    text = "我的书，学习Python了"
    assert [tuple(p) for p in ours.posseg.cut(text)] == [tuple(p) for p in real.posseg.cut(text)]


def test_entries_join_words_and_zero_bans():
    tokenizer = ours.Tokenizer()
    tokenizer.load_userdict(io.BytesIO("\ufeff和服 3\r\n山间小筑 50 nz\n大桥 0\n".encode()))
    assert tokenizer.lcut("产品和服务") == ["产品", "和", "服务"]
    assert tokenizer.lcut("长江大桥") == ["长江", "大", "桥"]
    tagged = ours.posseg.POSTokenizer(tokenizer).lcut("山间小筑开业")
    assert tagged[0] == ours.posseg.pair("山间小筑", "nz")
    tokenizer.suggest_freq("和服", tune=True)
    assert "和服" in pickle.loads(pickle.dumps(tokenizer)).lcut("产品和服务")
    assert ours.lcut("长江大桥") == ["长江", "大桥"]


def test_the_modules_functions_pickle_with_the_added_words(monkeypatch):
    monkeypatch.setattr(ours.dt, "segmenter", ours.dt.segmenter)
    ours.add_word("山间小筑", tag="nz")
    pickled = pickle.dumps([ours.lcut, ours.posseg.lcut])
    monkeypatch.undo()
    lcut, tag = pickle.loads(pickled)
    assert (lcut("山间小筑"), tag("山间小筑")) == (
        ["山间小筑"],
        [ours.posseg.pair("山间小筑", "nz")],
    )


def test_suggested_frequencies_work():
    tokenizer = ours.Tokenizer()
    tokenizer.add_word("今天天气", tokenizer.suggest_freq("今天天气"))
    assert tokenizer.lcut("今天天气不错") == ["今天天气", "不错"]
    tokenizer.suggest_freq(("今天", "天气"), True)
    assert tokenizer.lcut("今天天气不错") == ["今天", "天气", "不错"]


def test_set_dictionary_starts_afresh(tmp_path):
    (tmp_path / "dict.txt").write_text("山间小筑 50 nz\n", "utf-8")
    tokenizer = ours.Tokenizer()
    tokenizer.add_word("筑开")
    tokenizer.set_dictionary(tmp_path / "dict.txt")
    assert tokenizer.lcut("山间小筑开业") == ["山间小筑", "开业"]


def test_each_added_word_counts_at_once():
    tokenizer = ours.Tokenizer()
    for code in range(0x4E00, 0x4E00 + 3000):
        word = f"的{chr(code)}了"
        tokenizer.add_word(word)
        assert tokenizer.lcut(word) == [word]


@pytest.mark.parametrize("program", ["word_counts", "names_and_places", "article_tags"])
def test_programs_print_the_same_with_only_the_import_changed(fixtures, program):
    folder = fixtures / "jieba_programs"
    source = (folder / f"{program}.py").read_text("utf-8")
    lines = [line for line in source.splitlines() if not line.startswith("import jieba")]
    changed = "\n".join(["from hancut import jieba", *lines])
    outputs = [
        subprocess.check_output([sys.executable, "-X", "utf8", "-c", code], cwd=folder)
        for code in (source, changed)
    ]
    assert outputs[0] == outputs[1] != b""
