"""CSV and TSV."""

import csv
import io
import random

import pytest

from hancut import DocumentError
from hancut.search import sources


@pytest.fixture
def read(tmp_path):
    def read(text, name="a.csv", **options):
        (tmp_path / name).write_bytes(text.encode())
        rows = sources.read(tmp_path / name, **options)
        skipped = int(options.get("row_ids", False))
        return [list(row.values())[skipped:] for row in rows]

    return read


@pytest.mark.parametrize(
    "rows",
    [
        ["物流很快", "质量不错", "台风登陆|新华网", "价格便宜"],
        ["好,便宜", "差", "a;b;c", "甲\t乙"],
        ['"好"的东西', '27" 显示器', '"他说：明天'],
        ["评论", "合计"],
        ["好,便宜"],
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
def test_one_column_whatever_its_rows_hold(read, rows, name):
    assert read("\n".join(["评论", *rows]), name, row_ids=True) == [[row] for row in rows]


def test_the_unnamed_column_of_pandas(read):
    assert read(",评论\n0,很快\n1,不错\n", row_ids=True) == [["0", "很快"], ["1", "不错"]]


def test_the_delimiter_is_the_one_that_fits_the_rows(read):
    assert read("价格(元;含税;整箱),名称\n5,茶\n", row_ids=True) == [["5", "茶"]]
    with pytest.raises(DocumentError, match="split at ',' or ';': give --delimiter"):
        read("a,b;c\n1,2;3\n", row_ids=True)
    assert read("a,b\tc\n1,2\t3\n", "a.tsv", row_ids=True) == [["1,2", "3"]]
    assert read("a,b\n1,2\n", "a.tsv", row_ids=True) == [["1", "2"]]
    assert read("sep=;\na,b;c\n1,2;3\n", row_ids=True) == [["1,2", "3"]]


@pytest.mark.parametrize("title", ["桥梁一览\n\n", "桥梁一览,,\n", "一览, 2024\n\n"])
def test_the_id_column_tells_the_header_from_a_title(read, title):
    assert read(f"{title}id,名称,长\n1,南京,6\n") == [["1", "南京", "6"]]
    with pytest.raises(DocumentError, match="--header-line"):
        read(f"{title}号,名称,长\n1,南京,6\n", row_ids=True)


def test_a_title_that_could_be_a_header(read):
    text = "评论\n好,便宜\n差,贵\n"
    with pytest.raises(DocumentError, match="--header-line 1 or --header-line 2"):
        read(text, row_ids=True)
    assert read(text, row_ids=True, header_line=1) == [["好,便宜"], ["差,贵"]]
    assert read(text, row_ids=True, header_line=2) == [["差", "贵"]]
    assert read(text, row_ids=True, delimiter="none") == [["好,便宜"], ["差,贵"]]


NOTES = [
    "账户明细",
    "户名,示例",
    '户名: 示例,"备注: 无"',
    "户名,示例,币种,人民币,类别,活期",
    "导出于 2024-05-02,共 3 笔",
    "单位;元",
    "账户明细,,,",
    "户名,示例,,",
    "",
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "header", ["日期 摘要 场所 金额", "id 摘要 场所 金额", "日期 摘要 2023 2024"]
)
def test_a_table_under_notes_is_read_rightly_or_refused(read, delimiter, header):
    rng, options = random.Random(0), {"row_ids": not header.startswith("id")}
    for _ in range(150):
        notes = rng.choices(NOTES, k=rng.choice([1, 2, 3, 5, 40]))
        if "2024" in header and NOTES[3] in notes:
            continue  # These are a header and its short rows, which get a note.
        rows = [[f"2024-05-{n:02}", "消费", "书店", "12.50"] for n in range(rng.randint(2, 9))]
        rows += rng.choice([[], [["合计", "", "68.50"]]])
        text = "\n".join([*notes, *map(delimiter.join, [header.split(), *rows])])
        padded = [[*row, ""][:4] for row in rows]
        assert read(text, header_line=len(notes) + 1, **options) == padded
        try:
            found = read(text, **options)
        except DocumentError as error:
            found = padded if "--header-line" in str(error) else error
        assert found == padded, text


def test_no_length_of_notes_makes_a_table_one_column(read):
    with pytest.raises(DocumentError, match="--header-line 1 or --header-line 501"):
        read("说明\n" * 500 + "名称,价格\n茶,5\n", row_ids=True)


def test_notes_as_wide_as_their_table(read):
    with pytest.raises(DocumentError, match="--header-line 1 or --header-line 4"):
        read("户名,张三\n币种,人民币\n\n日期,金额\n2024-05-02,5\n", row_ids=True)
    with pytest.raises(DocumentError, match="--header-line 1 or --header-line 2"):
        read("ID,8837\nid,名称\n1,茶\n")


@pytest.mark.parametrize("row_ids", [True, False])
def test_short_rows_are_padded(read, row_ids):
    with pytest.warns(UserWarning, match="line 2: rows with too few cells"):
        rows = read("id,名称,备注\n1,茶\n2,咖啡\n3\n", row_ids=row_ids)
    assert [sorted(row) for row in rows] == [["", "1", "茶"], ["", "2", "咖啡"], ["", "", "3"]]


def test_a_row_of_totals_is_named(read):
    with pytest.warns(UserWarning, match="line 3: a row of totals"):
        assert read("名称,价格\n茶,5\n合计,5", row_ids=True) == [["茶", "5"], ["合计", "5"]]


def test_a_cell_that_says_id_makes_no_header(read):
    with pytest.raises(DocumentError, match="--header-line 1 or --header-line 3"):
        read("column,type\nname,text\nid,integer\nage,integer\n")


@pytest.mark.parametrize(
    "cells",
    [
        ['"他说：明天', "台风登陆", '显示器 27"'],
        ['"好"的', '"', "台风"],
        ['"很好用', '屏幕15"'],
        ['"没有结尾', '"也没有', "台风"],
    ],
)
def test_a_tsv_cell_that_only_starts_with_a_quote_is_text(read, cells):
    rows = [[str(number), cell, "尾"] for number, cell in enumerate(cells)]
    for width in 2, 3:
        lines = ["\t".join(row[:width]) for row in [["id", "a", "b"], *rows]]
        assert read("\n".join(lines), "a.tsv") == [row[:width] for row in rows]


def test_tsv_quotes_do_not_join_cells(read):
    assert read('id\ta\tb\n1\t"他说\t27"\n', "a.tsv") == [["1", '"他说', '27"']]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ('id,a\n0,"好,便宜"\n1,"他说\n2,台风\n3,27"\n', {}),
        ('a,b\n甲,"他说\n乙,台风\n丙,好"\n', {"row_ids": True}),
        ('a,b\n0,"好,便宜"\n甲,"他说\n乙,台风\n丙,好"\n', {"row_ids": True}),
        ('a\n"他说\n台风\n27"\n', {"row_ids": True}),
    ],
)
def test_a_csv_quote_that_would_swallow_rows(read, text, options):
    with pytest.raises(DocumentError, match=r"a.csv, line \d: a quote joins lines .* --no-quotes"):
        read(text, **options)
    text = text.replace('0,"好,便宜"\n', "")
    assert len(read(text, quotes=False, **options)) == 3
    assert len(read(text, quotes=True, **options)) == 1


def test_a_quote_that_joins_unlike_lines_is_named(read):
    with pytest.warns(UserWarning, match="line 2: a quote joins"):
        assert read('id,a\nX1,"好用\n无,屏幕15"\n') == [["X1", "好用\n无,屏幕15"]]


@pytest.mark.filterwarnings("ignore:.*a quote joins")
@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
def test_what_a_csv_writer_wrote_is_read_back(read, name, delimiter):
    rng = random.Random(0)
    for _ in range(100):
        marks = ["江", "桥", "a", '"', ",", ";", "|", "\n", "\r\n", " "]
        width = rng.randint(1, 4)
        rows = [
            [str(n), *("".join(rng.choices(marks, k=rng.randint(0, 8))) for _ in range(width))]
            for n in range(rng.randint(1, 6))
        ]
        rows = [[cell.strip() for cell in row] for row in rows]
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows([["id", *"abcd"[:width]], *rows])
        assert read(text.getvalue(), name) == rows


def test_the_options_of_the_command(shell):
    shell.write("a.csv", '标题\n名称，body\n"甲，"乙\n')
    shell.index("a.csv", "--row-ids", "--delimiter", "，", "--header-line", "2", "--no-quotes")
    assert shell.held() == {"a.csv:1": '"乙'}
    assert "one character" in shell.index("a.csv", "--delimiter", "ab", fails=True)
    assert "line 9" in shell.index("a.csv", "--header-line", "9", fails=True)
