"""Find the names of persons, places and organisations in each line of the input.

examples:
  hancut entities -t 周小川曾任中国人民银行行长
  hancut entities --type organization news.txt
  hancut entities --json news.txt
"""

import argparse
import json

from hancut._analysis.entities import TAGS, entities
from hancut._models.tagger import Tagger
from hancut.cli._common import add_segmenter_options, make_segmenter
from hancut.cli._stream import add_input_options, each_line, read_blocks, transform


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `hancut entities`."""
    add_input_options(parser)
    parser.add_argument("--type", action="append", help="keep only this type; can be repeated")
    parser.add_argument("--tagger", metavar="FILE", help="an entity tagger of your own")
    parser.add_argument("--json", "--jsonl", action="store_true", help="JSON Lines, with offsets")
    add_segmenter_options(parser)


def run(options: argparse.Namespace) -> None:
    """Write a line for each line of input: its names as name/type, with tabs between them."""
    segmenter = make_segmenter(options)
    tagger = Tagger.load(options.tagger) if options.tagger else None
    types = {*TAGS, *(tag.partition("-")[2] for tag in (tagger.tags if tagger else ()))} - {""}
    wanted = set(options.type or ())
    if unknown := sorted(wanted - types):
        raise ValueError(f"unknown type {unknown[0]!r}; use {', '.join(sorted(types))}")

    def convert(line: str) -> str:
        found = entities(line, segmenter=segmenter, tagger=tagger)
        found = [name for name in found if not wanted or name.type in wanted]
        if options.json:
            return json.dumps({"entities": [name._asdict() for name in found]}, ensure_ascii=False)
        return "\t".join(f"{name.text}/{name.type}" for name in found)

    transform(read_blocks(options), each_line(convert), options.threads)
