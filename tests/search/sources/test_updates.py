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
    assert shell.index("site") == "read 0 documents, skipped 4 unchanged; the index holds 4\n"


def test_an_unplugged_namesake_keeps_its_documents_until_pruned(shell):
    for disk, text in ("usb", "咖啡"), ("home", "台风"):
        shell.write(f"{disk}/notes/a.txt", text)
        shell.write(f"{disk}/notes/same.txt", "一样")
        shell.write(f"{disk}/data.csv", f"body\n一样\n{text}\n")
    shell.index("usb/notes", "usb/data.csv", "--row-ids")
    os.rename("usb", "unplugged")
    shell.index("home/notes", "home/data.csv", "--row-ids")
    assert shell.notes.count("--prune would remove 2 documents") == 2
    assert len(shell.held()) == 8
    shell.index("home/notes", "home/data.csv", "--row-ids", "--prune")
    assert list(shell.held().values()) == ["一样", "台风", "台风", "一样"]


def test_what_has_moved_unchanged_keeps_its_ids(shell):
    shell.write("old/notes/a.md", "# 桥")
    shell.write("old/data.csv", "body\n江\n")
    shell.index("old/notes", "old/data.csv", "--row-ids")
    os.rename("old", "new")
    shell.index("new/notes", "new/data.csv", "--row-ids")
    assert not shell.notes
    assert shell.held("path") == {
        "data.csv:1": None,
        "notes/a.md": str(Path("new/notes/a.md").resolve()),
    }


@pytest.mark.parametrize("options", [[], ["--row-ids"]])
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


def test_a_new_batch_under_an_old_name_removes_nothing(shell):
    for day in 1, 2, 2, 3:
        shell.write("today.csv", f"id,body\n{day}a,江\n{day}b,河\n")
        shell.index("today.csv")
    assert "--prune would remove the 2 documents" in shell.notes
    assert len(shell.held()) == 6
    shell.index("today.csv", "--prune")
    assert list(shell.held()) == ["3a", "3b"]


def test_pipes_do_not_replace_each_other(cli, shell):
    for rows in "咖啡\n台风", "大桥", "咖啡":
        done = cli("index", "idx", "-", "--format=csv", "--row-ids", stdin=f"body\n{rows}")
        assert done.returncode == 0, done.stderr
    assert shell.held() == {"stdin:1": "咖啡", "stdin-2:1": "大桥"}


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
def test_a_link_to_an_unplugged_disk_keeps_its_document(shell):
    shell.write("usb/a.txt", "咖啡")
    shell.write("notes/b.txt", "台风")
    os.symlink("../usb/a.txt", "notes/a.txt")
    shell.index("notes")
    shutil.rmtree("usb")
    shell.index("notes")
    assert len(shell.held()) == 2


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
        "moved/b.txt": "江\r\n",
    }
    with TantivyIndex.create("idx", ["title", "body"]) as index:
        for key, text in pages.items():
            path = Path("away" if "moved" in key else ".", key).resolve()
            index.add({"id": key, "title": "", "body": text, "path": str(path)})
            shell.write(key, text)
        index.add({"id": f"a.csv:{n}", "body": text} for n, text in enumerate(["甲甲", "乙乙"], 1))
        index.add([{"id": "b.csv:1", "body": "丙丙"}, {"id": "7", "body": "丁丁"}])
    os.remove("notes/gone.txt")
    shell.write("a.csv", "body,added\n乙乙,1\n")
    shell.write("other/b.csv", "body\n戊戊\n")
    shell.index("notes", "moved", "a.csv", "other/b.csv", "--row-ids")
    assert shell.held() == {
        "notes/a.md": "桥\n通车",
        "moved/b.txt": "江\r\n",
        "a.csv:1": "乙乙",
        "b.csv:1": "丙丙",
        "other/b.csv:1": "戊戊",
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
    assert sources.update(index, ["notes", "a.csv"]) == (0, 2, 2)
    assert list(index.ids()) == ["1", "mine", "notes/a.md"]
    assert index.get(1) == index.search("咖啡")[0].doc == {"id": "1", "body": "咖啡"}


def test_the_index_holds_what_each_source_last_gave(shell):
    rng, index = random.Random(0), TantivyIndex.create(None, sources.FIELDS)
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
            given[source] = source.read_text().splitlines()[1:]
        elif source.is_dir():
            given = {
                f: v for f, v in given.items() if f.suffix == ".csv" or source not in f.parents
            }
            given |= {file: [file.read_text()] for file in source.rglob("*.txt")}
        else:
            continue
        with warnings.catch_warnings(action="ignore"):
            sources.update(index, source, row_ids=True)
        held = sorted(index.get(key)["body"] for key in index.ids())
        assert held == sorted(text for texts in given.values() for text in texts)
