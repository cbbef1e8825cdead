"""Options that the subcommands which read corpora share."""

import argparse
from pathlib import Path
from typing import Any

from hancut.cli._common import add_encoding
from hancut.cli._stream import file_blocks
from hancut.training._corpus import Corpus

_FORMATS = "words", "bmes", "tagged", "bmes-columns", "tagged-columns", "conllu", "conllu-xpos"


def add_corpus(parser: argparse.ArgumentParser, nargs: str = "+") -> None:
    """Add the files of a corpus, `--format` and `--encoding`."""
    parser.add_argument("corpus", metavar="CORPUS", nargs=nargs, help="files; - is standard input")
    parser.add_argument("--format", choices=_FORMATS, help="default: told from the text")
    add_encoding(parser)


def source(files: list[str], encoding: str) -> Corpus:
    """The files as paths or, for "-", the text of standard input."""
    return file_blocks("-", encoding) if files == ["-"] else list(map(Path, files))


def given(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that the user gave, so that the library's defaults fill the rest."""
    return {name: value for name in names if (value := getattr(options, name)) is not None}
