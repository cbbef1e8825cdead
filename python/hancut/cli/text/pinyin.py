"""Write each line of the input in pinyin, with every character read in its context.

examples:
  hancut pinyin -t 重庆银行
  hancut pinyin --tones marks names.txt > readings.txt
  hancut pinyin --initials -d '' -t 重庆银行
"""

import argparse
import json
from itertools import groupby

from hancut._analysis.pinyin import pinyin
from hancut.cli._stream import add_input_options, each_line, read_blocks, transform


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `hancut pinyin`."""
    add_input_options(parser)
    style = parser.add_mutually_exclusive_group()
    style.add_argument("--tones", choices=["none", "numbers", "marks"], default="none")
    style.add_argument("--initials", action="store_true", help="only each syllable's first letter")
    parser.add_argument("-d", "--delimiter", default=" ", help="between syllables (default: space)")
    parser.add_argument(
        "--json", action="store_true", help="a list with an item for each character"
    )


def run(options: argparse.Namespace) -> None:
    """Write a line of syllables for each line of input."""

    def convert(line: str) -> str:
        items = pinyin(line, options.tones)
        if options.initials:
            items = [item[0] for item in items]
        if options.json:
            return json.dumps(items, ensure_ascii=False)
        pieces = []
        for is_read, run in groupby(zip(items, line, strict=True), lambda pair: pair[0] != pair[1]):
            read = [item for item, _ in run]
            pieces += read if is_read else "".join(read).split()
        return str(options.delimiter.join(pieces))

    transform(read_blocks(options), each_line(convert), options.threads)
