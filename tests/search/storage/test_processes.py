"""Processes that share a tantivy index. Windows refuses to replace a file that another has open."""

import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import hancut
from hancut.search import TantivyIndex

OPENING = """
import os, sys, hancut
from hancut.search import TantivyIndex
path = sys.argv[1]
index = TantivyIndex.open(path)
"""


@pytest.fixture
def path(tmp_path):
    with TantivyIndex.create(tmp_path / "索引", ["body"]) as index:
        index.add({"id": n, "body": f"台风第{n}号"} for n in range(20))
    return tmp_path / "索引"


def start(path, code, **options):
    command = [sys.executable, "-c", OPENING + textwrap.dedent(code), path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen(command, **pipes, **options)


@contextmanager
def repeating(path, step):
    """A block during which another process does `step` again and again, without failing."""
    stop = path.with_name("stop")
    loop = f"print(flush=True)\nwhile not os.path.exists({str(stop)!r}):\n"
    with start(path, loop + textwrap.indent(step, " ")) as process:
        process.stdout.readline()
        try:
            yield
        finally:
            stop.touch()
    assert process.returncode == 0


@pytest.mark.parametrize("reader", ["index", "TantivyIndex.open(path)"])
def test_commits_and_reindexing_succeed_while_another_process_searches(path, reader):
    index = TantivyIndex.open(path)
    with repeating(path, f"assert {reader}.search('台风').total == 20"):
        for number in range(20):
            with index:
                index.add([{"id": number % 20, "body": "台风过后"}, {"id": f"other {number}"}])
            if number % 10 == 0:
                index.reindex()
    index.reindex()
    assert (len(index), index.query("过后").total) == (40, 20)
    assert [folder.name for folder in path.glob("generation-*")] == ["generation-4"]


def test_the_lock_holds_until_the_writer_is_killed(path):
    index = TantivyIndex.open(path)
    with start(path, "index.add({'id': 'lost'}); print(flush=True); input()") as process:
        process.stdout.readline()
        for other in index, TantivyIndex.open(path):
            assert other.search("台风").total == 20
            with pytest.raises(hancut.SearchIndexError, match="another writer"):
                other.add({"id": "refused"})
        process.kill()
    with index:
        index.add({"id": "kept"})
    assert set(index.ids()) == {*map(str, range(20)), "kept"}


def test_of_those_who_create_at_once_one_succeeds(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        tries = {name: pool.submit(TantivyIndex.create, tmp_path / "i", [name]) for name in "abcd"}
    (winner,) = (name for name, tried in tries.items() if not tried.exception())
    assert set(TantivyIndex.open(tmp_path / "i").fields) == {winner, "id"}


def test_an_index_that_cannot_be_locked_is_searched_and_leaves_no_copy(path, tmp_path):
    for lock in path.glob("*/.tantivy-*.lock"):
        lock.unlink()
        lock.mkdir()  # Not even an administrator can open this for writing.
    code = """
        if sys.platform == "win32":
            os.symlink = None  # Few users there may make links.
        print(TantivyIndex.open(path).search("台风").total)
    """
    (scratch := tmp_path / "scratch").mkdir()
    with start(path, code, env=os.environ | {"TMPDIR": str(scratch)}) as process:
        assert process.stdout.read() == "20\n"
    assert [file for file in scratch.rglob("*") if file.is_file()] == []
