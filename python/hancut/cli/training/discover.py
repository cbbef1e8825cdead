"""Find words that the model lacks in raw text, and write them as a user dictionary.

examples:
  hancut discover news.txt --top 200 -o new-words.txt
  hancut discover news.txt --min-length 3 --scores
  hancut cut --hints new-words.txt news.txt
"""

import argparse
import json
import os
import sys

from hancut._files import write_lines
from hancut._models.model import Model
from hancut._terminal import table
from hancut.cli._common import add_dict_encoding, add_encoding
from hancut.cli._stream import file_blocks
from hancut.training._discover import NewWord, discover

from ._options import given

_LIMITS = "top", "min_count", "min_length", "max_length", "min_cohesion", "min_entropy"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `hancut discover`."""
    parser.add_argument("files", metavar="FILE", nargs="*", help="by default, standard input")
    parser.add_argument("-o", "--output", metavar="FILE", help="by default, standard output")
    known = parser.add_mutually_exclusive_group()
    known.add_argument("--model", metavar="FILE", help="its words are known (default: bundled)")
    known.add_argument("--known", metavar="FILE", help="the known words, instead of a model's")
    parser.add_argument("-u", "--user-dict", metavar="FILE", help="more words to leave out")
    parser.add_argument("--top", metavar="N", type=int, help="default: 1000")
    parser.add_argument("--min-count", metavar="N", type=int, help="default: 5")
    parser.add_argument("--min-length", metavar="N", type=int, help="default: 2")
    parser.add_argument("--max-length", metavar="N", type=int, help="default: 8, at most 16")
    parser.add_argument("--min-cohesion", metavar="X", type=float, help="in nats (default: 1.5)")
    parser.add_argument("--min-entropy", metavar="X", type=float, help="in nats (default: 0.8)")
    shape = parser.add_mutually_exclusive_group()
    shape.add_argument("--scores", action="store_true", help="a table of the statistics")
    shape.add_argument("--json", action="store_true", help="JSON Lines of the statistics")
    add_encoding(parser)
    add_dict_encoding(parser)


def run(options: argparse.Namespace) -> None:
    """Write each new word with its frequency, best first."""
    inputs = filter(None, [*options.files, options.known, options.user_dict, options.model])
    if options.output and os.path.realpath(options.output) in map(os.path.realpath, inputs):
        raise ValueError(f"{options.output} is an input; give the output another name")
    blocks = (
        block for name in options.files or "-" for block in file_blocks(name, options.encoding)
    )
    known = Model.load(options.model) if options.model else options.known
    found = discover(
        blocks,
        known=known,
        ignore=options.user_dict,
        encoding=options.dict_encoding,
        **given(options, *_LIMITS),
    )
    if options.scores:
        rows = [(*word[:2], *(f"{figure:.2f}" for figure in word[2:])) for word in found]
        lines = [table(NewWord._fields, rows) + "\n"]
    elif options.json:
        lines = [json.dumps(word._asdict(), ensure_ascii=False) + "\n" for word in found]
    else:
        lines = [f"{word.word} {word.frequency}\n" for word in found]
    if options.output:
        write_lines(lines, options.output)
    else:
        sys.stdout.writelines(lines)
