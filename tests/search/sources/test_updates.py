"""What a later run of `hancut index` replaces, removes and keeps."""

import os
import random
import shutil
import sys
import warnings
from pathlib import Path

import pytest

from hancut import DocumentError
from hancut.search import TantivyIndex, sources


def test_unchanged_files_are_skipped(shell):
    for name in "abc":
        shell.write(f"notes/{name}.md", f"# {name}")
    shell.write("rows.csv", "id,body\n1,江\n2,河\n")
    shell.index("notes", "rows.csv")
    times = os.stat("notes/b.md")
    shell.write("notes/b.md", "# B")
    os.utime("notes/b.md", ns=(times.st_atime_ns, times.st_mtime_ns))
    done = shell.index("notes", "rows.csv")
    assert done == "read 1 document, skipped 4 unchanged; the index holds 5\n"
    assert shell.held()["notes/b.md"] == "B"


@pytest.mark.parametrize("together", [True, False])
def test_folders_and_files_of_one_name_stay_apart(shell, together):
    for year in "2023", "2024":
        shell.write(f"{year}/notes/a.txt", year)
        shell.write(f"{year}/data.csv", f"body\n{year}\n")
    names = ["2023/notes", "2023/data.csv", "2024/notes", "2024/data.csv"]
    for order in names, names[::-1]:
        for run in [order] if together else [[name] for name in order]:
            shell.index(*run, "--row-ids")
        assert shell.held() == {
            "notes/a.txt": "2023",
            "data.csv:1": "2023",
            "2024/notes/a.txt": "2024",
            "2024/data.csv:1": "2024",
        }


@pytest.mark.parametrize("part", ["site/guide", "site/guide/deep", "site/guide/deep/a.md"])
def test_a_part_of_a_folder_keeps_its_ids(shell, part):
    held = {"site/guide/deep/a.md": "长江", "site/guide/deep/b.md": "黄河", "site/c.md": "珠江"}
    for name, text in held.items():
        shell.write(name, text)
    shell.index("site")
    shell.write("site/guide/deep/a.md", "淮河")
    shell.index(part)
    assert shell.held() == held | {"site/guide/deep/a.md": "淮河"}
    shell.write("site/guide/new.md", "海河")
    shell.index("site/guide/new.md")
    assert shell.held("folder")["site/guide/new.md"] == ["site", "site/guide"]
    assert shell.index("site") == "read 1 document, skipped 3 unchanged; the index holds 4\n"
    shell.index(part)
    shell.index("site", "--exclude", "deep")
    assert list(shell.held()) == ["site/c.md", "site/guide/new.md"]


def test_a_folder_leaves_what_another_source_gave(shell):
    for name in "site/a.md", "site/.github/b.md":
        shell.write(name, "长江")
    shell.index("site")
    shell.index("site/.github")
    shell.index("site", "--prune")
    assert list(shell.held()) == [".github/b.md", "site/a.md"]


@pytest.mark.parametrize(
    ("pattern", "left_out"),
    [
        ("old", "old/a.md guide/old/b.md"),
        ("/old/", "old/a.md"),
        ("./old", "old/a.md"),
        ("site/old", "old/a.md"),
        ("guide/**/*.md", "guide/old/b.md guide/c.md"),
        ("*.txt", "guide/older.txt"),
    ],
)
def test_what_is_excluded_leaves_the_index(shell, pattern, left_out):
    names = {"old/a.md", "guide/old/b.md", "guide/c.md", "guide/older.txt"}
    for name in names:
        shell.write(f"site/{name}", "长江")
    shell.index("site")
    shell.index("site", "--exclude", pattern, "--exclude", "none")
    expected = {f"site/{name}" for name in names - set(left_out.split())}
    assert set(shell.held()) == {p["id"] for p in sources.read("site", exclude=pattern)} == expected


@pytest.mark.parametrize(
    "mark", ["---\ndraft: True\n---", "+++\ndraft = true\n+++", "---\npublished: false\n---"]
)
def test_drafts_are_left_out(shell, mark):
    shell.write("site/a.md", "---\ndraft: false\n---\n长江")
    shell.write("site/b.md", "黄河")
    shell.write("site/_drafts/c.md", "珠江")
    shell.index("site")
    shell.write("site/b.md", f"{mark}\n黄河")
    for options, held in ([], 1), (["--drafts"], 3), ([], 1):
        shell.index("site", *options)
        assert len(shell.held()) == held


def test_an_unplugged_namesake_keeps_its_documents_until_pruned(shell):
    for disk, text in ("usb", "咖啡"), ("home", "台风"):
        shell.write(f"{disk}/notes/a.txt", text)
        shell.write(f"{disk}/notes/same.txt", "一样")
        shell.write(f"{disk}/data.csv", f"body\n一样\n{text}\n")
    shell.index("usb/notes", "usb/data.csv", "--row-ids")
    os.rename("usb", "unplugged")
    shell.index("home/notes", "home/data.csv", "--row-ids")
    assert shell.notes.startswith("hancut: --prune would remove 4 documents with no file")
    assert len(shell.held()) == 8
    shell.index("home/notes", "home/data.csv", "--row-ids", "--prune")
    assert list(shell.held().values()) == ["一样", "台风", "台风", "一样"]


def test_what_has_moved_keeps_its_ids_when_pruned(shell):
    shell.write("old/notes/a.md", "# 桥")
    shell.write("old/data.csv", "body\n江\n")
    shell.index("old/notes", "old/data.csv", "--row-ids")
    os.rename("old", "new")
    shell.index("new/notes", "new/data.csv", "--row-ids", "--prune")
    assert not shell.notes
    assert shell.held("path") == {
        "data.csv:1": None,
        "notes/a.md": str(Path("new/notes/a.md").resolve()),
    }


@pytest.mark.parametrize("options", [["--prune"], ["--row-ids"]])
def test_a_file_that_shrinks_leaves_nothing_behind(shell, options):
    shell.write("a.csv", "id,body\n1,咖啡\n2,台风\n3,大桥\n")
    shell.write("b.csv", "id,body\n4,机场\n")
    shell.index("a.csv", "b.csv", *options)
    shell.index("--reindex")
    shell.write("a.csv", "id,body\n2,台风\n")
    shell.index("a.csv", *options)
    assert list(shell.held().values()) == ["台风", "机场"]
    shell.write("a.csv", "")
    os.remove("b.csv")
    shell.index("a.csv", "--prune", *options)
    assert list(shell.held().values()) == ["机场"]


@pytest.mark.parametrize("has_field", [True, False])
def test_rows_with_ids_leave_only_when_pruned(shell, has_field):
    if not has_field:
        TantivyIndex.create("idx", ["body"])
    for ids in "123", "234", "4":
        shell.write("today.csv", "id,body\n" + "".join(f"{key},江\n" for key in ids))
        shell.index("today.csv")
    assert "--prune would remove 3 documents no longer in today.csv" in shell.notes
    assert len(shell.held()) == 4
    shell.write("kept.csv", "id,body\n2,江\n")
    shell.index("today.csv", "kept.csv", "--prune")
    assert list(shell.held()) == ["2", "4"]


@pytest.mark.parametrize("source", [["notes"], ["a.csv"], ["a.csv", "--row-ids"]])
def test_an_empty_source_removes_nothing_until_pruned(shell, source):
    shell.write("notes/a.md", "长江")
    shell.write("a.csv", "id,body\n1,长江")
    shell.index(*source)
    os.remove("notes/a.md")
    shell.write("a.csv", "")
    shell.index(*source)
    assert "--prune would remove 1 document" in shell.notes
    assert len(shell.held()) == 1
    shell.index(*source, "--prune")
    assert not shell.held()


def test_pipes_do_not_replace_each_other(cli, shell):
    for rows in "咖啡\n台风", "大桥", "咖啡":
        done = cli("index", "idx", "-", "--format=csv", "--row-ids", stdin=f"body\n{rows}")
        assert done.returncode == 0, done.stderr
    expected = {"stdin:1": "咖啡", "stdin:2": "台风", "stdin-2:1": "大桥", "stdin-3:1": "咖啡"}
    assert shell.held() == expected


def test_two_documents_with_one_id(shell):
    shell.write("jan.csv", "id,body\n1,咖啡\n1,咖啡\n2,大桥\n")
    shell.write("feb.jsonl", '{"id": 3, "body": "台风"}\n{"id": 2, "body": "机场"}')
    error = shell.index("jan.csv", "feb.jsonl", fails=True)
    assert all(part in error for part in ["jan.csv, line 4", "feb.jsonl, line 2", "--row-ids"])
    assert not os.path.exists("idx")
    assert shell.index("jan.csv", "./jan.csv") == "read 2 documents; the index holds 2\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode names")
def test_names_that_are_not_utf8(shell):
    name = os.fsdecode("台风".encode("gbk"))
    shell.write(f"{name}/{name}.txt", "机场")
    shell.write(f"{name}/{name}.csv", "body\n甲\n乙\n")
    shell.write(f"{name}/keep.txt", "咖啡")
    shell.index(name, f"{name}/{name}.csv", "--row-ids")
    assert "skipped 4 unchanged" in shell.index(name, f"{name}/{name}.csv", "--row-ids")
    os.remove(f"{name}/{name}.txt")
    shell.write(f"{name}/{name}.csv", "body\n甲\n")
    shell.index(name, f"{name}/{name}.csv", "--row-ids")
    assert sorted(shell.held().values()) == ["咖啡", "甲"]


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_is_the_source_wherever_it_points(shell):
    for release in "v1", "v2":
        shell.write(f"{release}/{release}.md", release)
        shell.write(f"{release}/a.csv", f"body\n{release}")
        Path("docs").unlink(missing_ok=True)
        os.symlink(release, "docs")
        shell.index("docs", f"{release}/../docs/a.csv", "--row-ids")
    assert shell.held() == {"a.csv:1": "v2", "docs/v2.md": "v2"}


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_page_leaves_when_the_folder_no_longer_lists_it(shell):
    for name in "usb/a.txt", "notes/b.txt", "notes/more/c.txt":
        shell.write(name, "咖啡")
    os.symlink("../usb/a.txt", "notes/a.txt")
    shell.index("notes")
    shutil.rmtree("usb")
    os.rename("notes/more", "more")
    os.symlink("../more", "notes/more")
    shell.index("notes")
    assert list(shell.held()) == ["notes/b.txt"]


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_what_earlier_releases_recorded_behind_a_link(shell):
    shell.write("v1/a.md", "新")
    shell.write("v1/a.csv", "body\n新")
    os.symlink("v1", "docs")
    with TantivyIndex.create("idx", sources.FIELDS) as index:
        index.add({"id": f"v1/{n}.md", "path": str(Path(f"v1/{n}.md").resolve())} for n in "ab")
        file = str(Path("v1/a.csv").resolve())
        index.add({"id": f"a.csv:{n}", "body": "新", "$hancut:file": file} for n in (1, 2))
    shell.index("docs", "docs/a.csv", "--row-ids")
    assert shell.held() == {"a.csv:1": "新", "v1/a.md": "新"}
    shell.write("v2/c.md", "更新")
    shell.write("v2/a.csv", "body\n更新")
    os.remove("docs")
    os.symlink("v2", "docs")
    shell.index("docs", "docs/a.csv", "--row-ids")
    assert shell.held() == {"a.csv:1": "更新", "v1/c.md": "更新"}


@pytest.mark.parametrize("bad", ["missing.csv", "bad.csv", "bad.txt"])
def test_a_run_that_fails_its_checks_changes_nothing(shell, bad):
    shell.write("notes/a.txt", "长江")
    shell.write("notes/b.txt", "黄河")
    shell.write("old.dic", "海风书屋\n大桥 0\n")
    shell.write("new.dic", "山间小筑\n")
    shell.write("bad.csv", "id,date\n1,明天\n")
    Path("bad.txt").write_bytes("台风".encode("gbk"))
    shell.index("notes", "-u", "old.dic")
    os.remove("notes/b.txt")
    before = shell.held(), TantivyIndex.open("idx").analyzer.fingerprint
    assert bad in shell.index("notes", bad, "--reindex", "-u", "new.dic", fails=True)
    assert (shell.held(), TantivyIndex.open("idx").analyzer.fingerprint) == before
    shell.index("--reindex", "-u", "new.dic")
    assert [entry[0] for entry in TantivyIndex.open("idx").analyzer.segmenter.entries] == [
        "山间小筑"
    ]


def test_documents_as_release_0_1_stored_them(shell):
    pages = {
        "notes/a.md": "# 桥\r\n\r\n**通车**",
        "notes/gone.txt": "咖啡",
        "notes/node_modules/b.md": "依赖",
    }
    with TantivyIndex.create("idx", ["title", "body"]) as index:
        for key, text in pages.items():
            index.add({"id": key, "title": "", "body": text, "path": str(Path(key).resolve())})
            shell.write(key, text)
        index.add({"id": f"a.csv:{n}", "body": text} for n, text in enumerate(["甲甲", "乙乙"], 1))
        index.add([{"id": "b.csv:1", "body": "丙丙"}, {"id": "7", "body": "丁丁"}])
    os.remove("notes/gone.txt")
    shell.write("a.csv", "body\n乙乙\n")
    shell.write("other/a.csv", "body\n戊戊\n")
    shell.index("notes", "a.csv", "other/a.csv", "--row-ids")
    assert not shell.notes
    assert shell.held() == {
        "notes/a.md": "桥\n通车",
        "a.csv:1": "乙乙",
        "b.csv:1": "丙丙",
        "other/a.csv:1": "戊戊",
        "7": "丁丁",
    }


def test_update_on_each_engine(engine, shell):
    index = engine.create([{"id": "mine", "body": "自己的"}], sources.FIELDS)
    shell.write("notes/a.md", "长江")
    shell.write("notes/b.md", "黄河")
    shell.write("a.csv", "id,body\n1,咖啡\n2,台风\n")
    assert sources.update(index, ["notes", Path("a.csv")]) == (4, 0, 0)
    os.remove("notes/b.md")
    shell.write("a.csv", "id,body\n1,咖啡\n")
    with pytest.raises(DocumentError, match="--id-field"):
        sources.update(index, ["notes", "a.csv"], id_field="key")
    assert sources.update(index, ["notes", "a.csv"], prune=True) == (0, 2, 2)
    assert list(index.ids()) == ["1", "mine", "notes/a.md"]
    assert index.get(1) == index.search("咖啡")[0].doc == {"id": "1", "body": "咖啡"}


@pytest.mark.parametrize("seed", range(3))
def test_the_index_holds_what_each_source_last_gave(shell, seed):
    rng, index = random.Random(seed), TantivyIndex.create(None, sources.FIELDS)
    folders = ["a/notes", "b/notes", "notes", "b/a/notes", "b/notes/notes"]
    files = [f"{folder}/{name}" for folder in folders for name in ("x.txt", "y.txt", "r.csv")]
    given = {}
    for step in range(40):
        for name in rng.sample(files, 3):
            rows = [f"{name} {step} {n}" for n in range(rng.randint(0, 3))]
            shell.write(name, "\n".join(["body", *rows]) if "csv" in name else f"{name} {step}")
        for name in rng.sample([name for name in files if "txt" in name], 1):
            Path(name).unlink(missing_ok=True)
        source = Path(rng.choice([*folders, *files[2::3]]))
        if source.is_file():
            given[source] = source.read_text("utf-8").splitlines()[1:] or given.get(source, [])
        elif any(source.rglob("*.txt")):
            given = {
                f: v for f, v in given.items() if f.suffix == ".csv" or source not in f.parents
            }
            given |= {file: [file.read_text("utf-8")] for file in source.rglob("*.txt")}
        else:
            continue
        with warnings.catch_warnings(action="ignore"):
            sources.update(index, source, row_ids=True)
        held = sorted(index.get(key)["body"] for key in index.ids())
        assert held == sorted(text for texts in given.values() for text in texts)
