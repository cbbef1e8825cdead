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
        ["物流很快", "质量不错", "台风登陆|新华网", "价格便宜|人民网"],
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
    assert read("标题|来源\n台风\n大桥\n", row_ids=True) == [["台风"], ["大桥"]]
    assert read("a,b\tc\n1,2\t3\n", "a.tsv", row_ids=True) == [["1,2", "3"]]
    assert read("a,b\n1,2\n", "a.tsv", row_ids=True) == [["1", "2"]]
    assert read("sep=;\na,b;c\n1,2;3\n", row_ids=True) == [["1,2", "3"]]


@pytest.mark.parametrize("title", ["桥梁一览\n\n", "桥梁一览,,\n", "一览, 2024\n\n"])
def test_a_title_that_is_plainly_one(read, title):
    assert read(f"{title}id,名称,长\n1,南京,6\n") == [["1", "南京", "6"]]
    with pytest.warns(UserWarning, match="is read as the header"):
        assert read(f"{title}号,名称,长\n1,南京,6\n", row_ids=True) == [["1", "南京", "6"]]


def test_a_title_that_could_be_a_header(read):
    text = "评论\n好,便宜\n差,贵\n"
    with pytest.raises(DocumentError, match="--header-line 1 or --header-line 2"):
        read(text, row_ids=True)
    assert read(text, row_ids=True, header_line=1) == [["好,便宜"], ["差,贵"]]
    assert read(text, row_ids=True, header_line=2) == [["差", "贵"]]
    assert read(text, row_ids=True, delimiter="none") == [["好,便宜"], ["差,贵"]]


def test_a_cell_that_says_id_makes_no_header(read):
    with pytest.raises(DocumentError, match="--header-line 1 or --header-line 3"):
        read("column,type\nname,text\nid,integer\nage,integer\n")


@pytest.mark.parametrize(
    "cells",
    [
        ['"他说：明天', "台风登陆", '显示器 27"'],
        ['"好"的', '"', "台风"],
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


def test_a_cell_that_looks_like_rows_among_others_of_several_lines(read):
    with pytest.warns(UserWarning, match="line 6: a quote joins"):
        rows = read('id,a\n1,"甲\n乙"\n2,"丙\n丁"\n3,"戊\n1,2-二醇"\n')
    assert rows[2] == ["3", "戊\n1,2-二醇"]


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
