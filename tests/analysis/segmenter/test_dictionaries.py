"""Dictionary files: how their lines are read, and what their entries do to a cut."""

import itertools
import pickle
import random

import pytest

import hancut
from hancut import DictionaryError, Segmenter, jieba

PLAIN = "山间小筑\n海风书屋\n云边茶舍\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (path := tmp_path / "words.txt").write_bytes(text.encode(encoding))
        return path

    return save


@pytest.fixture
def read(saved):
    def entries(text, encoding="utf-8"):
        found = Segmenter(user_dict=saved(text, encoding), encoding=encoding).entries
        return [(word, frequency, tag) for word, _, frequency, tag in found]

    return entries


@pytest.mark.parametrize("method", ["perceptron", "hybrid", "graph"])
def test_entries_join_words_and_break_none(saved, method):
    segmenter = Segmenter(
        method=method, user_dict=saved("京\n书\n和服\n图书\n品和\n市长江\n山间小筑")
    )
    own = Segmenter(method=method)
    for text in "我去北京的图书馆", "产品和服务", "南京市长江大桥":
        assert segmenter.cut(text) == own.cut(text)
    assert segmenter.cut("山间小筑的产品") == ["山间小筑", "的", "产品"]
    assert "和服" in segmenter.cut("她穿着和服出门")


def test_a_new_name_wins_over_a_chance_word(saved):
    text = "他说明远科技发布了新手机"
    assert Segmenter(user_dict=saved("明远科技")).cut(text)[:4] == ["他", "说", "明远科技", "发布"]


@pytest.mark.parametrize(
    ("scrap", "text"),
    [
        ("中提", "报道中提到这件事"),
        ("已提", "他们已提出申请"),
        ("但没", "他来了但没有说话"),
        ("和创", "改革和创新是动力"),
        ("让人", "这让人们很吃惊"),
        ("给了我", "老师给了我们一本书"),
    ],
)
def test_a_scrap_of_a_list_does_not_cut_into_a_common_word(saved, scrap, text):
    assert Segmenter(user_dict=saved(scrap)).cut(text) == hancut.cut(text)


def test_of_overlapping_entries_the_one_that_leaves_a_likelier_word_wins(saved):
    segmenter = Segmenter(user_dict=saved("的卡\n卡岚\n岚的"))
    assert segmenter.cut("年轻的卡岚") == ["年轻", "的", "卡岚"]
    assert segmenter.cut("卡岚的书") == ["卡岚", "的", "书"]


def test_force_and_hints(saved, cli):
    path = saved("和服\n")
    for segmenter in (
        Segmenter(user_dict=path, force=True),
        Segmenter().with_dictionary(path, force=True),
    ):
        assert segmenter.cut("产品和服务") == ["产品", "和服", "务"]
    assert cli("cut", "-u", path, "-t", "产品和服务").stdout == "产品 和 服务\n"
    assert cli("cut", "-u", path, "--force", "-t", "产品和服务").stdout == "产品 和服 务\n"
    assert Segmenter().with_dictionary(path, hints=True).entries[0][1] == "hint"
    with pytest.raises(ValueError, match="either"):
        Segmenter().with_dictionary(path, force=True, hints=True)


def test_search_mode_keeps_the_models_words_beside_an_entry(saved):
    text = "他说明岚科技的产品和服务"
    words = set(Segmenter(user_dict=saved("明岚科技\n和服\n品")).cut(text, "search"))
    assert {"明岚科技", *(word for word in hancut.cut(text, "search") if word[1:])} <= words
    assert not {"和服", "品"} & words


def test_entries_keep_their_role_and_can_be_removed(saved):
    segmenter = pickle.loads(pickle.dumps(Segmenter(user_dict=saved("山间小筑 3 nz"))))
    assert segmenter.entries == [("山间小筑", "joined", 3, "nz")]
    assert segmenter.tag("山间小筑") == [("山间小筑", "nz")]
    assert segmenter.nbest("去山间小筑", 1)[0][0] == ["去", "山间小筑"]
    assert segmenter.without_words(["山间小筑"]).entries == []


def test_any_entries_leave_a_valid_cut_and_are_whole_alone():
    generator = random.Random(5)

    def draw(longest):
        letters = generator.choices("南京市长江大桥的和服务a1 -，", k=generator.randint(1, longest))
        return "".join(letters).strip() or "桥"

    for _ in range(300):
        words, text = [draw(4) for _ in range(30)], draw(60)
        segmenter = Segmenter.from_entries([(word, "joined", 0, None) for word in words])
        cut = segmenter.with_words([draw(2)]).without_words([draw(2)]).cut(text)
        assert "".join(cut) == text
        assert all(cut)
        assert set(segmenter.tokenize(text)) <= set(segmenter.tokenize(text, "search"))
        assert [segmenter.cut(word) for word in words] == [[word] for word in words]


def test_single_characters_change_nothing(data, saved):
    lines = (data / "measure/pku.txt").read_text("utf-8").splitlines()
    gold = [line.split() for line in lines[:600] if line.strip()]
    texts = ["".join(words) for words in gold]
    singles = Segmenter(user_dict=saved("\n".join(set(itertools.chain(*texts)) - set('"#'))))
    assert singles.cut_batch(texts) == Segmenter().cut_batch(texts)


def test_a_count_of_zero_means_rare_except_to_jieba(saved):
    path = saved("麻雀\t950\n青尾山雀\t0\n大桥\t0\n")
    assert Segmenter(user_dict=path).cut("青尾山雀在大桥") == ["青尾山雀", "在", "大桥"]
    tokenizer = jieba.Tokenizer()
    tokenizer.load_userdict(path)
    assert "大桥" not in tokenizer.lcut("长江大桥")
    assert [tokenizer.get_FREQ(word) for word in ("麻雀", "大桥", "岚筑")] == [950, 0, None]
    assert tokenizer.get_FREQ("北京") > 0


def test_jiebas_add_word_breaks_no_word():
    tokenizer = jieba.Tokenizer()
    tokenizer.add_word("和服")
    assert tokenizer.lcut("产品和服务") == ["产品", "和", "服务"]


@pytest.mark.parametrize(
    ("line", "entry"),
    [
        ("云计算", ("云计算", 0, None)),
        ("云计算 5", ("云计算", 5, None)),
        ("云计算 nz", ("云计算", 0, "nz")),
        ("云计算 tech", ("云计算", 0, "tech")),
        ("云计算/nz", ("云计算", 0, "nz")),
        ("云计算 nz 12", ("云计算", 12, "nz")),
        ("云计算 ntcb 12", ("云计算", 12, "ntcb")),
        ("云计算 userDefine 12", ("云计算", 12, "userDefine")),
        ("云计算 nts 3 ntch 20", ("云计算", 23, "ntch")),
        ("云计算/ntcb", ("云计算", 0, "ntcb")),
        ("云计算 v 3 n 20 vn 4", ("云计算", 27, "n")),
        ("云计算\tuserDefine\t1000", ("云计算", 1000, "userDefine")),
        ("云计算 5 nz # 注", ("云计算", 5, "nz")),
        ("云计算,,", ("云计算", 0, None)),
        ("云\u200b计算\u200b", ("云计算", 0, None)),
        ("  云计算\u3000５\u3000nz ", ("云计算", 5, "nz")),
        ("云计算\t1,200\tnz\t", ("云计算", 1200, "nz")),
        ("云计算\t\tnz", ("云计算", 0, "nz")),
        ("Edu Trust认证 2000", ("Edu Trust认证", 2000, None)),
        ("easy_install 3 eng", ("easy_install", 3, "eng")),
        ("open source", ("open source", 0, None)),
        ("华为 Mate", ("华为 Mate", 0, None)),
        ("C#", ("C#", 0, None)),
        ("一不做，二不休", ("一不做，二不休", 0, None)),
        ('"Nova Pad 7"', ("Nova Pad 7", 0, None)),
        ('"Nova Pad 7" 5 nz', ("Nova Pad 7", 5, "nz")),
        ('"云计算"\t"1,200"\t"nz"', ("云计算", 1200, "nz")),
        ('"云计算"\t""\t"nz"', ("云计算", 0, "nz")),
        ('"云计算" 5 "nz"', ("云计算", 5, "nz")),
        ('"十四五"规划', ('"十四五"规划', 0, None)),
        ('""十四五"规划" nz', ('"十四五"规划', 0, "nz")),
        ("Nova Pad 7\tnz", ("Nova Pad 7", 0, "nz")),
        ("Nova Pad 7\t", ("Nova Pad 7", 0, None)),
    ],
)
def test_lines(read, line, entry):
    assert read(f"\ufeff# a comment\r\n\r\n{line}\r\n") == [entry]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("小米 pro", ["小米 pro"]),
        ("vitamin d", ["vitamin d"]),
        ("红米 12c", ["红米 12c"]),
        ("小米 14", ["小米", "小米 14"]),
        ("小米 14 pro", ["小米", "小米 14 pro"]),
        ("iPhone 15", ["iPhone", "iPhone 15"]),
        ("维生素 d", ["维生素", "维生素 d"]),
        ("青岚 nz", ["青岚"]),
        ("青石路12甲、14、20号", ["青石路12甲、14、20号"]),
    ],
)
def test_a_list_of_plain_words_has_no_columns(read, line, words):
    assert [word for word, *_ in read(PLAIN + line)[3:]] == words


def test_a_file_of_columns_has_them_on_every_line(read, saved):
    assert read("云计算 5\n好用 300\nNova Pad 7")[1:] == [
        ("好用", 300, None),
        ("Nova Pad", 7, None),
        ("Nova Pad 7", 0, None),
    ]
    tokenizer = jieba.Tokenizer()
    tokenizer.load_userdict(saved(PLAIN + "iPhone 15"))
    assert tokenizer.segmenter.entries[3:] == [("iPhone", "joined", 15, None)]


def test_where_tags_come_before_counts_they_may_be_any(read):
    rows = "云杉书局 nt 3\n松涛中学 nts 1\n望湖酒店 ntch 11\n之 ude1 9\n甲 Mg 2\n华为 Mate 60 nz 4"
    assert read(rows) == [
        ("云杉书局", 3, "nt"),
        ("松涛中学", 1, "nts"),
        ("望湖酒店", 11, "ntch"),
        ("之", 9, "ude1"),
        ("甲", 2, "Mg"),
        ("华为 Mate 60", 4, "nz"),
    ]
    in_doubt = read("云计算 5\n好用 300\n松涛中学 nts 1")[2:]
    assert in_doubt[:2] == [("松涛中学", 1, "nts"), ("松涛中学 nts", 1, None)]


@pytest.mark.parametrize("line", ["云计算,5,n", '"云计算","5"', "云\0计算", "长" * 256])
def test_one_odd_line_is_skipped_with_a_warning(read, line):
    with pytest.warns(UserWarning, match=r"words\.txt, line 2: .*skipped"):
        assert [word for word, *_ in read(f"麻雀\n{line}\n山雀")] == ["麻雀", "山雀"]


@pytest.mark.parametrize(
    "line",
    ["丁香\t125472s", "丁香 98s", "丁香\t5\t6", "丁香\tNaN\tnz", "丁香\t-1", "丁香\tn/a\tnz"],
)
def test_a_mistyped_column_keeps_its_word_and_warns(read, line):
    with pytest.warns(UserWarning, match=r"words\.txt, line 2: .* after \"丁香\""):
        assert read(f"麻雀 5\n{line}\n山雀 7")[1][0] == "丁香"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n云计算,5,n", "line 2.*CSV"),
        ("云计算, 5", "line 1.*CSV"),
        ("云计算，nz", "line 1.*CSV"),
        ("云计算;;nz", "line 1.*CSV"),
        ('"云计算","5","n"', "line 1.*CSV"),
        ("山间小筑,海风书屋", "line 1.*one word a line"),
        ("山间小筑、海风书屋", "line 1.*one word a line"),
        ("  12 山间小筑\n   7 海风书屋", "line 1.*word first"),
        ("1\t山间小筑\n2\t海风书屋", "line 1.*word first"),
        ("长" * 256, "line 1.*255"),
    ],
)
def test_a_file_that_could_never_match_is_an_error(read, text, message):
    with pytest.raises(DictionaryError, match=rf"words\.txt, {message}"):
        read(text)


@pytest.mark.parametrize("encoding", ["gb18030", "big5", "utf-16"])
def test_encodings(read, encoding):
    assert read("小度 5\n", encoding) == [("小度", 5, None)]


def test_the_command_line_warns_in_one_line(saved, cli):
    process = cli("cut", "-u", saved("丁香\t98s"), "-t", "丁香")
    assert (process.returncode, process.stdout) == (0, "丁香\n")
    assert process.stderr.startswith("hancut: ")
    assert process.stderr.count("\n") == 1
