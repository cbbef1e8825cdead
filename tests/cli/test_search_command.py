"""The options of `hancut search`, and what people paste into it."""

import json
import shutil

import pytest

from hancut.cli import main
from hancut.search import TantivyIndex

ROWS = [
    ("红色连衣裙", "甲", 5, 99),
    ("红色碎花连衣裙 house", "乙", 5, 59),
    ("红色罐子", "甲", 9, 20),
    ("调用 HashMap.put() 时 error: 内存不足", "丙", 0, 0),
]


@pytest.fixture
def search(tmp_path, capsys):
    fields = {"body": "text", "brand": "keyword", "sales": "integer", "price": "integer"}
    with TantivyIndex.create(tmp_path / "shop", fields) as index:
        index.add({"id": n, **dict(zip(fields, row, strict=True))} for n, row in enumerate(ROWS))

    def search(*arguments, code=0):
        assert main(["search", str(tmp_path / "shop"), *arguments]) == code
        return capsys.readouterr()

    return search


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["HashMap.put()"], [3]),
        (["error: 内存"], [3]),
        (["连衣裙", "-house"], [0]),
        (["hous"], []),
        (["hous", "--prefix"], [1]),
        (["-house", "-红色"], [3]),
        (["红色连衣裙", "--sort", "-sales,price"], [1, 0]),
        (["红色连衣裙", "--sort=-sales", "--sort", "-price", "--match", "any"], [2, 0, 1]),
        (["红色 碎花 连衣裙", "--match", "60%", "-n1"], [1]),
        (["红色", "--filter", "brand:甲", "--filter", "-sales:9"], [0]),
        (["*", "--filter", "brand:甲", "--sort", "price"], [2, 0]),
    ],
)
def test_what_is_found(search, arguments, expected):
    lines = search(*arguments, "--json").out.splitlines()
    assert [json.loads(line)["id"] for line in lines] == expected


def test_it_says_when_it_gives_up_on_syntax_but_never_on_a_filter(search):
    assert "plain text, since there is no field 'error'" in search("error: 内存").err
    assert "no field 'colour'" in search("红色(", "--filter", "colour:red", code=1).err


def test_facets(search):
    assert search("红色", "-n", "0", "--facet", "brand").out == "brand: 甲 (2), 乙 (1)\n"
    last = search("红色", "--facet", "sales", "--json").out.splitlines()[-1]
    assert json.loads(last) == {"facets": {"sales": [[5, 2], [9, 1]]}, "total": 3}


def test_it_names_the_remedy_for_a_stale_index(fixtures, tmp_path, capsys):
    old = str(shutil.copytree(fixtures / "released/0.1.0/tantivy-default", tmp_path / "old"))
    assert main(["search", old, "大桥"]) == 0
    assert "the index is stale; `hancut index INDEX --reindex`" in capsys.readouterr().err
    assert main(["index", old, "--reindex"]) == main(["search", old, "大桥"]) == 0
    assert "stale" not in capsys.readouterr().err
