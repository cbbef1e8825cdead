"""Threads and forked processes that share a tantivy index lose nothing without being told."""

import os
import random
import subprocess
import sys
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import pytest

import hancut
from hancut.search import TantivyIndex


@pytest.fixture
def index(tmp_path):
    return TantivyIndex.create(tmp_path / "index", ["body"])


def elsewhere(work, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work, *arguments).result()


def fail(index, *documents):
    with suppress(hancut.DocumentError), index:
        for document in documents:
            index.add(document)
        index.add({"id": "bad", "body": 5})


def test_a_failed_block_leaves_another_threads_block_alone(index):
    with index:
        index.add({"id": "good"})
        elsewhere(fail, index)
        elsewhere(index.rollback)
    assert list(index.ids()) == ["good"]


def test_each_block_is_all_or_nothing_among_many_threads(index):
    def work(number):
        rng = random.Random(number)
        with suppress(KeyError), index:
            for part in "ab":
                index.add({"id": f"{number}{part}"})
                time.sleep(rng.random() / 500)
            if rng.random() < 0.4:
                raise KeyError
            return [f"{number}a", f"{number}b"]
        return []

    with ThreadPoolExecutor(6) as pool:
        committed = [key for keys in pool.map(work, range(40)) for key in keys]
    assert 0 < len(committed) < 80
    assert list(index.ids()) == sorted(committed)


def test_a_block_owns_what_its_workers_add(index):
    def load(documents):
        with index, ThreadPoolExecutor(3) as pool:
            list(pool.map(index.add, documents))

    with pytest.raises(hancut.DocumentError):
        load([{"id": 1}, {"id": 2}, {}])
    load([{"id": 3}, {"id": 4}])
    assert list(index.ids()) == ["3", "4"]


@pytest.mark.parametrize("added_by", ["this thread", "a worker"])
def test_a_commit_says_so_if_changes_outside_a_block_were_discarded(index, added_by):
    add = (
        index.add if added_by == "this thread" else lambda document: elsewhere(index.add, document)
    )
    add({"id": "good"})
    elsewhere(fail, index, {"id": "half"})
    with pytest.raises(hancut.SearchIndexError, match="another thread"):
        index.commit()
    add({"id": "good"})
    index.commit()
    assert list(index.ids()) == ["good"]


def succeed(index):
    with index:
        index.add({"id": "inner"})


def add_and_commit(index):
    index.add({"id": "inner"})
    index.commit()


@pytest.mark.parametrize(
    "work", [succeed, add_and_commit, TantivyIndex.commit, TantivyIndex.reindex]
)
def test_a_thread_that_a_block_waits_for_gives_up_and_commits_nothing(index, monkeypatch, work):
    monkeypatch.setattr("hancut.search.tantivy.turns.PATIENCE", 0.05)
    with suppress(KeyError), index:
        index.add({"id": "half"})
        with pytest.raises(hancut.SearchIndexError, match="another thread's `with index:` block"):
            elsewhere(work, index)
        raise KeyError
    assert list(index.ids()) == []


@pytest.mark.parametrize("deleted_by", ["the block", "its worker"])
@pytest.mark.parametrize("work", [succeed, TantivyIndex.commit, TantivyIndex.reindex])
def test_a_failed_block_is_not_committed_by_another_thread(index, work, deleted_by):
    with index:
        index.add({"id": "old"})
    with ThreadPoolExecutor(1) as pool:
        with suppress(KeyError), index:
            index.delete("old") if deleted_by == "the block" else elsewhere(index.delete, "old")
            upkeep = pool.submit(work, index)
            assert wait([upkeep], 0.2).not_done
            raise KeyError
        # A worker's loss is reported to the next thread that commits.
        assert (upkeep.exception() is None) == (deleted_by == "the block")
    assert index.get("old") == {"id": "old"}


@pytest.mark.parametrize("work", [succeed, add_and_commit])
def test_a_block_that_only_holds_the_index_open_keeps_nobody_waiting(index, work):
    with index:
        elsewhere(work, index)
        assert list(index.ids()) == ["inner"]


def test_a_block_may_end_in_another_thread(index):
    started = threading.Thread(target=lambda: index.__enter__().add({"id": 0}))
    started.start()
    started.join()
    index.add({"id": 1})
    elsewhere(index.__exit__, None, None, None)
    assert len(index) == 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    ("parent", "ids"),
    [
        ("index.commit(); index.add({'id': 'b'}); index.commit()", ["a", "b", "child"]),
        ("index.rollback()", ["child"]),
        ("os.kill(os.getpid(), 9)", ["child"]),
    ],
)
def test_a_child_has_neither_its_parents_lock_nor_its_changes(index, tmp_path, parent, ids):
    code = f"""
        import os, sys, hancut.search
        index = hancut.search.TantivyIndex.open(sys.argv[1])
        index.add({{"id": "a"}})
        done, parent_alive = os.pipe()
        if os.fork() == 0:
            os.close(parent_alive)
            os.read(done, 1)
            with index:
                index.add({{"id": "child"}})
            sys.exit()
        {parent}
    """
    command = [sys.executable, "-W", "ignore", "-c", textwrap.dedent(code), tmp_path / "index"]
    assert not subprocess.run(command, capture_output=True, timeout=60).stderr
    assert list(index.ids()) == ids


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_can_write_whenever_it_was_forked(index, tmp_path):
    code = """
        import os, signal, sys, time, hancut.search
        index = hancut.search.TantivyIndex.open(sys.argv[1])
        for turn in range(20):
            index.add({"id": "parent"})
            time.sleep(turn / 10_000)  # While tantivy's threads create their files
            wait, go = os.pipe()
            if os.fork() == 0:
                signal.alarm(30)
                os.read(wait, 1)
                with index:
                    index.add({"id": turn})
                os._exit(0)
            index.rollback()
            os.write(go, b"1")
            assert os.wait()[1] == 0
    """
    command = [sys.executable, "-W", "ignore", "-c", textwrap.dedent(code), tmp_path / "index"]
    subprocess.run(command, check=True)
    assert len(index) == 20


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_that_is_forked_while_another_thread_makes_the_first_index():
    code = """
        import os, signal, threading, time, hancut.search
        def work():
            with hancut.search.TantivyIndex.create(None, ["body"]) as index:
                index.add({"id": 1, "body": "长江大桥"})
            assert index.search("大桥")
        threading.Thread(target=work).start()
        for _ in range(8):
            if os.fork() == 0:
                signal.alarm(60)
                work()
                os._exit(0)
            time.sleep(0.004)
        assert [os.wait()[1] for _ in range(8)] == [0] * 8
    """
    subprocess.run([sys.executable, "-W", "ignore", "-c", textwrap.dedent(code)], check=True)
