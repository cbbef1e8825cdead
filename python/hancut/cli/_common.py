"""Options and terminal output that the subcommands share."""

import argparse
import os
import sys
from typing import TextIO

from hancut._analysis.segmenter import Segmenter
from hancut._files import encoding_label
from hancut._native import Decoder


def _encoding(name: str) -> str:
    try:
        Decoder(encoding_label(name))
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return name


def add_encoding(parser: argparse.ArgumentParser) -> None:
    """Add `--encoding`."""
    parser.add_argument(
        "--encoding",
        type=_encoding,
        default="utf-8",
        help="of the input, such as gb18030 or big5 (default: utf-8)",
    )


def add_segmenter_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that `make_segmenter` reads."""
    group = parser.add_argument_group("segmenter")
    group.add_argument("--model", metavar="FILE", help="a model of your own")
    group.add_argument("--method", help="perceptron, hmm, fmm, bmm, bimm, graph or hybrid")
    add_user_words(group)


def add_user_words(group: argparse._ActionsContainer) -> None:
    """Add the options that `with_user_words` reads."""
    group.add_argument("-u", "--user-dict", metavar="FILE", action="append", help="your words")
    group.add_argument("--force", action="store_true", help="let them break the model's words too")
    group.add_argument("--hints", metavar="FILE", action="append", help="words to favour")
    add_dict_encoding(group)


def add_dict_encoding(options: argparse._ActionsContainer) -> None:
    """Add `--dict-encoding`."""
    options.add_argument(
        "--dict-encoding",
        metavar="NAME",
        type=_encoding,
        default="utf-8",
        help="of the user's dictionaries (default: utf-8)",
    )


def make_segmenter(options: argparse.Namespace) -> Segmenter:
    """The segmenter that the options ask for."""
    return with_user_words(Segmenter(options.model, options.method), options)


def with_user_words(segmenter: Segmenter, options: argparse.Namespace) -> Segmenter:
    """`segmenter` with the dictionaries that the options name."""
    encoding = options.dict_encoding
    segmenter = segmenter.with_dictionary(options.hints or [], hints=True, encoding=encoding)
    return segmenter.with_dictionary(
        options.user_dict or [], force=options.force, encoding=encoding
    )


def use_colour(stream: TextIO | None = None) -> bool:
    """Whether `stream`, by default standard output, is a terminal that wants colour."""
    is_terminal = (stream or sys.stdout).isatty()
    return is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
