"""Runs the examples of the README, the manual and the docstrings."""

import ast
import doctest
import importlib
import os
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
PAGES = [*READMES, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def lines(text):
    return [line.rstrip() for line in text.strip().splitlines()]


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


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "console")], ids=lambda page: page.name
)
def test_terminal_examples(page, folder, cli):
    session = "".join(blocks(page, "console"))
    commands = re.findall(r"^\$ hancut (.*)\n((?:[^$].*\n)*)", session, re.M)
    assert commands
    for command, shown in commands:
        done = cli(*shlex.split(command))
        assert done.returncode == 0, done.stderr
        printed = (done.stdout + done.stderr).replace(os.sep, "/")
        assert lines(printed) == lines(shown), command


def anchors(page):
    """Those that GitHub gives the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def docstrings():
    """Each with its module. doctest's own finder skips what has a public `__module__`."""
    package = Path(hancut.__file__).parent
    for path in package.rglob("*.py"):
        name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                yield name.removesuffix(".__init__"), ast.get_docstring(node) or ""
    for native in hancut.Segmenter.__base__, hancut.Analyzer.__base__:
        yield from (("hancut", member.__doc__ or "") for member in vars(native).values())


def test_docstring_examples(folder):
    runner = doctest.DocTestRunner(verbose=False)
    for module, text in docstrings():
        if ">>>" in text:
            names = {"hancut": hancut} | vars(importlib.import_module(module))
            runner.run(doctest.DocTestParser().get_doctest(text, names, module, None, 0))
    assert runner.tries > 30
    assert runner.failures == 0
