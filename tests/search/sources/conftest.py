from pathlib import Path

import pytest

from hancut.cli import main
from hancut.search import TantivyIndex


class Shell:
    """Writes files in a folder, and runs `hancut index` there."""

    def __init__(self, capsys):
        self._capsys = capsys
        self.notes = ""

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())

    def run(self, *arguments, fails=False):
        code = main(arguments)
        output, self.notes = self._capsys.readouterr()
        assert bool(code) == fails, self.notes
        return self.notes if fails else output

    def index(self, *arguments, fails=False):
        return self.run("index", "idx", *arguments, fails=fails)

    def held(self, key="body"):
        """One value of each document, by its id."""
        index = TantivyIndex.open("idx")
        return {name: index.get(name).get(key) for name in index.ids()}


@pytest.fixture
def shell(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Shell(capsys)
