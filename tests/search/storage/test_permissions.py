"""An index that cannot be written to can be searched."""

import os
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest

from hancut.search import TantivyIndex

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs permissions")

# Root may write anywhere, so it gives up its rights, once it has imported what it needs.
READER = """
    import os, sys, hancut.search
    with hancut.search.TantivyIndex.create(None, ["body"]) as warm:
        warm.add({"id": 1, "body": "台风"})
    warm.search("台风")
    import encodings.cp437
    if os.geteuid() == 0:
        os.setgroups([]), os.setgid(65534), os.setuid(65534)
    for line in sys.stdin:
        try:
            print(eval(line), flush=True)
        except hancut.SearchIndexError as error:
            print(error, flush=True)
"""


@pytest.fixture
def path():
    umask = os.umask(0o022)
    with tempfile.TemporaryDirectory() as folder:  # Others cannot enter pytest's own.
        os.chmod(folder, 0o755)
        with TantivyIndex.create(Path(folder, "index"), ["body"]) as index:
            index.add([{"id": 1, "body": "台风"}, {"id": 2, "body": "台风过后"}])
        yield Path(folder, "index")
    os.umask(umask)


@pytest.fixture
def ask(path):
    """Evaluates an expression in a process without root's rights."""
    command = [sys.executable, "-X", "utf8", "-c", textwrap.dedent(READER), path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as reader:

        def ask(expression):
            print(expression, file=reader.stdin, flush=True)
            return reader.stdout.readline().strip()

        yield ask


OPEN = "(index := hancut.search.TantivyIndex.open(sys.argv[1]))"
FOUND = '[hit.id for hit in index.search("台风", sort="id")]'


def test_a_read_only_index(path, ask):
    for file in [*path.rglob("*"), path]:
        file.chmod(0o555 if file.is_dir() else 0o444)
    assert "TantivyIndex" in ask(OPEN)
    assert ask(FOUND) == "[1, 2]"
    for write in "index.add({'id': 3})", "index.reindex()":
        assert "Permission denied" in ask(write)
    assert ask(FOUND) == "[1, 2]"


def test_another_users_index_is_followed_as_it_changes(path, ask):
    if os.geteuid():
        pytest.skip("needs root, to run as another user")
    assert "TantivyIndex" in ask(OPEN)
    index = TantivyIndex.open(path)
    for number in range(3, 15):  # Enough commits for a merge
        with index:
            index.delete(number - 1)
            index.add([{"id": number, "body": "台风"}, {"id": -number}])
        assert ask(FOUND) == f"[1, {number}]"
    index.reindex()
    assert ask(FOUND) == "[1, 14]"

    (commit,) = path.glob("*/meta.json")  # As 0.1.0 left it
    commit.chmod(0o600)
    os.utime(commit, (0, 0))
    assert "chmod a+r" in ask(OPEN)


def test_a_private_index_stays_private(tmp_path):
    umask = os.umask(0o077)
    with TantivyIndex.create(tmp_path, ["body"]) as index:
        index.add({"id": 1})
    os.umask(umask)
    assert not any(file.stat().st_mode & 0o077 for file in tmp_path.rglob("*"))
