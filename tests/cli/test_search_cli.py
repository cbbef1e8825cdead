"""`hancut index` and `hancut search`."""

import json
import os

import pytest

from hancut.cli import main
from hancut.search import TantivyIndex


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs the command in `tmp_path`, and returns its output, or its error if it fails."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        code = main(list(arguments))
        output, errors = capsys.readouterr()
        assert bool(code) == fails, errors
        return errors if fails else output

    return run


def write(path, text, encoding="utf-8"):
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "w", encoding=encoding, newline="") as file:
        file.write(text)


def documents(path="idx"):
    return [hit.doc for hit in TantivyIndex.open(path).query("*", 99, sort="id")]


def test_a_folder_is_indexed_searched_and_updated(run):
    write("notes/桥.md", "\ufeff# 南京的桥\r\n\r\n長江大橋\x1b[2J通车了。")
    write("notes/more/cat.txt", "橘猫在晒太阳")
    write("notes/.hidden/x.txt", "隐藏")
    write("notes/picture.png", "图片")
    assert "comes first" in run("index", "notes", "idx", fails=True)
    assert run("index", "idx", "notes") == "read 2 documents; the index holds 2\n"
    heading, line = run("search", "idx", "长江大桥").splitlines()
    assert heading.startswith("1. notes/桥.md  (")
    assert line == "   body: 南京的桥 [長江大橋]␛[2J通车了。"

    os.remove("notes/桥.md")
    write("notes/more/cat.txt", "黑猫在睡觉")
    assert "removed 1" in run("index", "idx", os.path.abspath("notes"))
    assert [(d["id"], d["title"], d["body"]) for d in documents()] == [
        ("notes/more/cat.txt", "cat", "黑猫在睡觉")
    ]


def test_a_file_has_one_document_whichever_folder_is_given(run):
    for name in "a", "菜谱/汤", "菜谱/面":
        write(f"notes/{name}.txt", "好吃")
    assert "two of the sources" in run("index", "idx", "notes", "notes/菜谱", fails=True)
    run("index", "idx", "notes")
    run("index", "idx", "notes/菜谱")
    assert [d["id"] for d in documents()] == [
        "notes/a.txt",
        "notes/菜谱/汤.txt",
        "notes/菜谱/面.txt",
    ]
    os.remove("notes/菜谱/汤.txt")
    run("index", "idx", "notes")
    assert [d["id"] for d in documents()] == ["notes/a.txt", "notes/菜谱/面.txt"]


def test_the_files_of_a_missing_folder_stay_until_pruned(run, capsys):
    write("old/a.txt", "长江")
    write("r.jsonl", '{"id": "old/record.md", "body": "黄河"}')
    run("index", "idx", "old", "r.jsonl")
    os.rename("old", "new")
    main(["index", "idx", "new"])
    assert "--prune would remove 1 document" in capsys.readouterr().err
    assert len(documents()) == 3
    assert run("index", "idx", "--prune") == "removed 1 out of date; the index holds 2\n"
    assert [d["id"] for d in documents()] == ["new/a.txt", "old/record.md"]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\r\ntags: [a]\r\n---\r\n\r\n# 总结\r\n", "总结"),
        ("# 总结\r正文", "总结"),
        ("总结\r\n====\r\n正文", "总结"),
        ("正文\n\n```\n# 注释\n```", "a"),
    ],
)
def test_the_title_of_markdown(run, text, title):
    write("notes/a.markdown", text)
    run("index", "idx", "notes")
    assert documents()[0]["title"] == title


def test_json_lines(run):
    records = [
        {"_id": "a", "title": 1984, "year": 1949, "day": "1949-06-08", "meta": {"x": 1}},
        {"_id": "b", "title": "围城", "year": 1947, "day": "1947/5/1", "late": ["钱锺书", "小说"]},
    ]
    write("books.jsonl", "\ufeff" + "\r\n\r\n".join(map(json.dumps, records)))
    run("index", "idx", "books.jsonl", "--field", "day:date")
    (hit,) = map(json.loads, run("search", "idx", "小说", "--json").splitlines())
    assert hit["spans"] == {"title": [], "late": [[], [[0, 2]]]}
    assert hit["snippets"] == {
        "late": [
            {
                "text": "小说",
                "spans": [[0, 2]],
                "start": 0,
                "end": 2,
                "value": 1,
                "html": "<mark>小说</mark>",
            }
        ]
    }
    assert (hit["id"], hit["total"], hit["doc"]) == ("b", 1, {"id": "b", **records[1]})
    assert run("search", "idx", "1984 围城", "--sort=-day", "--match=any", "-n1").startswith(
        "1. a\n"
    )
    assert run("search", "idx", "1984", "围城", "--filter", "year:<1948").startswith("1. b ")
    for arguments in ["--", "idx"], ["idx", "--"], ["idx", "-n", "5", "--"], ["idx", "围城", "--"]:
        assert run("search", *arguments, "1984", "-小说").startswith("1. a ")
    assert "[围城]" in run("search", "idx", "(围城")
    assert "[围城]" in run("search", "idx", "(围城", "--plain")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('id,名称\n1,"长江,\n大桥"\n2,黄河\n', "utf-8"),
        ('\ufeff桥梁一览\r\n\r\n ID ;名称;\r\n1;"长江,\n大桥";\r\n;;\r\n2 ;黄河;\r\n', "utf-8"),
        ('id\t名称\n1\t"长江,\n大桥"\nid\t名称\n2\t黄河', "gb18030"),
    ],
)
def test_csv_as_people_save_it(run, text, encoding):
    write("rivers.csv", text, encoding)
    run("index", "idx", "rivers.csv", "--encoding", encoding)
    assert documents() == [{"id": "1", "名称": "长江,\n大桥"}, {"id": "2", "名称": "黄河"}]


def test_a_json_array_with_missing_values(run):
    write("a.json", '\n[\n {"id": " 1 ", "t": NaN},\n {"id": 2, "t": "江"}\n]')
    run("index", "idx", "a.json")
    assert documents() == [{"id": "1", "t": None}, {"id": 2, "t": "江"}]


def test_other_ids(run):
    write("a.csv", "编号,id,名称\nK1,9,长江\n")
    run("index", "idx", "a.csv", "--id-field", "编号")
    assert documents() == [{"id": "K1", "编号": "K1", "original_id": "9", "名称": "长江"}]
    write("b.csv", "名称\n长江\n黄河\n")
    run("index", "rows", "b.csv", "--row-ids")
    assert documents("rows") == [
        {"id": "b.csv:1", "名称": "长江"},
        {"id": "b.csv:2", "名称": "黄河"},
    ]


@pytest.mark.parametrize(
    ("name", "text", "encoding", "message"),
    [
        ("a.jsonl", '{"id": 1}\n{"id": 2,}', "utf-8", "a.jsonl, line 2: JSON Lines has one object"),
        ("a.jsonl", '{"id": 1}\n\n{"text": "江"}', "utf-8", "line 3: no 'id' or '_id'"),
        ("a.jsonl", '{"id": [1]}', "utf-8", "line 1: the 'id'"),
        ("a.jsonl", '{"id": 1, "t": "江"}\n{"id": 2, "t": {}}', "utf-8", "field 't'"),
        (
            "a.csv",
            "id,t\n1,长,江\n",
            "utf-8",
            "line 2: the header has 2 columns and this row has 3",
        ),
        ("a.csv", 'id,t\n1,"长\n2,江\n', "utf-8", "line 2: unexpected end"),
        ("a.json", '[{"id": 1},\n2]', "utf-8", "a.json, item 2"),
        ("a.csv", "id,t,t\n", "utf-8", "two columns are called 't'"),
        ("a.csv", "名称\n长江\n", "utf-8", "--id-field"),
        ("a.txt", "长江", "gb18030", "a.txt, line 1: this is not UTF-8"),
        ("a.jsonl", "\n", "utf-8", "no documents"),
        ("a.xlsx", "", "utf-8", "--format"),
    ],
)
def test_bad_input_is_named_and_creates_nothing(run, name, text, encoding, message):
    write(name, text, encoding)
    assert message in run("index", "idx", name, fails=True)
    assert not os.path.exists("idx")


def test_a_user_word_is_added_by_reindexing(run):
    write("a.txt", "山间小筑今天开业")
    write("words.txt", "山间小筑\n")
    write("synonyms.txt", "开业,开张\n")
    run("index", "idx", "a.txt", "--synonyms", "synonyms.txt")
    assert "--reindex" in run("index", "idx", "a.txt", "-u", "words.txt", fails=True)
    run("index", "idx", "--reindex", "-u", "words.txt")
    run("index", "idx", "a.txt", "-u", "words.txt")
    assert "山间小筑" in TantivyIndex.open("idx").analyzer("山间小筑")
    assert "[开业]" in run("search", "idx", '"开张"')


def test_standard_input(cli, tmp_path):
    assert cli("index", tmp_path / "idx", "-", stdin='{"id": 1, "text": "长江"}').returncode == 0
    found = cli("search", tmp_path / "idx", "长江")
    assert (found.stdout.splitlines()[1], found.stderr) == ("   text: [长江]", "1 of 1 hits\n")


def test_opensearch_url(run, opensearch_url, index_name):
    write("notes/a.txt", "长江大桥")
    write("notes/b.txt", "长江之水")
    url = f"{opensearch_url}/{index_name}"
    run("index", url, "notes", "--shards", "2", "--replicas", "0")
    os.remove("notes/b.txt")
    assert run("index", url, "notes").endswith("the index holds 1\n")
    assert "[长江]大桥" in run("search", url, "长江")


def test_credentials_are_never_printed(run, monkeypatch, opensearch_url):
    errors = run("search", opensearch_url.replace("//", "//me:s3cret@") + "/x", "江", fails=True)
    assert "OPENSEARCH_PASSWORD" in errors
    monkeypatch.setenv("OPENSEARCH_USERNAME", "me")
    monkeypatch.setenv("OPENSEARCH_PASSWORD", "s3cret")
    errors += run("search", f"{opensearch_url}/missing", "江", fails=True)
    assert "no index 'missing'" in errors
    assert "s3cret" not in errors
