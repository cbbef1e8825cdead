"""Runs the examples of the README, the manual and the docstrings."""

import doctest
import importlib
import os
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hancut

ROOT = Path(__file__).parent.parent
READMES = sorted(ROOT.glob("README*.md"))
PAGES = [*READMES, *sorted(ROOT.glob("docs/*.md"))]
MODULES = [
    module.name
    for module in pkgutil.walk_packages(hancut.__path__, "hancut.")
    if not module.name.endswith(("__main__", "_native"))
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture
def folder(tmp_path, fixtures, monkeypatch):
    shutil.copytree(fixtures, tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples(page, folder):
    """A page is one program. A block's comments at column 0, if any, are what it prints."""
    examples = blocks(page, "python")
    # Not a file, which the workers of a pool would run again unless they are forked.
    program = "\nprint('\\f', end='')\n".join(examples)
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", program], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    for example, output in zip(examples, done.stdout.decode().split("\f"), strict=True):
        expected = [line[2:] for line in example.splitlines() if line.startswith("#")]
        if expected:
            assert [line.rstrip() for line in output.splitlines()] == expected


@pytest.mark.parametrize("page", READMES, ids=lambda page: page.name)
def test_terminal_examples(page, folder, cli):
    session = "".join(blocks(page, "console"))
    commands = re.findall(r"^\$ hancut (.*)\n((?:[^$].*\n)*)", session, re.M)
    assert commands
    for command, shown in commands:
        done = cli(*shlex.split(command))
        assert done.returncode == 0, done.stderr
        printed = (done.stdout + done.stderr).replace(os.sep, "/")
        assert set(shown.split()) <= set(printed.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def test_docstring_examples(folder):
    modules = map(importlib.import_module, ["hancut", "hancut._native", *MODULES])
    results = [doctest.testmod(module, extraglobs={"hancut": hancut}) for module in modules]
    assert sum(result.attempted for result in results) > 10
    assert sum(result.failed for result in results) == 0
