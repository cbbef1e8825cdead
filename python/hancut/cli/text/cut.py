"""Cut each line of the input into words.

examples:
  hancut cut -t 南京市长江大桥
  hancut cut news.txt > words.txt
  hancut cut -u words.txt --mode search -d / < news.txt
  hancut cut --encoding gb18030 --json old.txt
"""

import argparse
import json
import os
from collections.abc import Callable

from hancut._analysis.segmenter import Segmenter
from hancut.cli._common import add_segmenter_options, make_segmenter
from hancut.cli._stream import add_input_options, each_line, read_blocks, transform


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `hancut cut`."""
    add_input_options(parser)
    parser.add_argument("--mode", choices=["precise", "search", "all"], default="precise")
    parser.add_argument(
        "-a", "--cut-all", dest="mode", action="store_const", const="all", help="--mode all"
    )
    parser.add_argument(
        "-n", "--no-hmm", action="store_true", help="only dictionary words: --method graph"
    )
    parser.add_argument(
        "-p", "--pos", metavar="DELIM", nargs="?", const="_", help="add tags, after DELIM or _"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help=argparse.SUPPRESS)
    add_output_options(parser)
    add_segmenter_options(parser)


def add_output_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that `hancut tag` shares."""
    parser.add_argument(
        "-d",
        "--delimiter",
        metavar="DELIM",
        nargs="?",
        const=" ",
        default=" ",
        help="between words (default: a space)",
    )
    parser.add_argument(
        "--json", "--jsonl", action="store_true", help="JSON Lines, with character offsets"
    )


def run(options: argparse.Namespace) -> None:
    """Write a line of words for each line of input."""
    for name, default in ("delimiter", " "), ("pos", "_"):
        # In `hancut cut -p news.txt`, the parser gives the file to the option.
        value = getattr(options, name)
        if value and len(value) > 1 and not options.files and os.path.isfile(value):
            options.files = [value]
            setattr(options, name, default)
    if options.pos is not None and options.mode != "precise":
        raise ValueError("tags go with the precise mode only")
    if options.no_hmm:
        options.method = options.method or "graph"
    transform(read_blocks(options), converter(make_segmenter(options), options), options.threads)


def converter(segmenter: Segmenter, options: argparse.Namespace) -> Callable[[str], bytes]:
    """The function that turns a block of input into its output."""

    def tagged(line: str) -> str:
        words = (word + options.pos + tag for word, tag in segmenter.tag(line) if word.strip())
        return str(options.delimiter.join(words))

    def as_json(line: str) -> str:
        tokens = [
            {"text": text, "start": start, "end": end}
            for text, start, end in segmenter.tokenize(line, options.mode)
        ]
        if options.pos is not None:
            for token, (_, tag) in zip(tokens, segmenter.tag(line), strict=True):
                token["tag"] = tag
        return json.dumps({"tokens": tokens}, ensure_ascii=False)

    if options.json or options.pos is not None:
        return each_line(as_json if options.json else tagged)
    return lambda block: segmenter._join_lines(block, options.delimiter, options.mode)
