"""Cut each line of the input into words, and give each word its part of speech.

examples:
  hancut tag -t 我爱北京天安门
  hancut tag news.txt > tagged.txt
  hancut tag --tagger my.tagger --json news.txt
  hancut tag --segmented words.txt
"""

import argparse
import json

from hancut._analysis.segmenter import Segmenter
from hancut._models.tagger import Tagger
from hancut.cli._common import add_segmenter_options, make_segmenter
from hancut.cli._stream import add_input_options, each_line, read_blocks, transform

from .cut import add_output_options, converter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `hancut tag`."""
    add_input_options(parser)
    parser.add_argument("--tagger", metavar="FILE", help="a tagger of your own")
    parser.add_argument("--segmented", action="store_true", help="the input is cut at its spaces")
    parser.add_argument("-p", "--pos", metavar="DELIM", default="/", help="before each tag")
    parser.set_defaults(mode="precise")
    add_output_options(parser)
    add_segmenter_options(parser)


def run(options: argparse.Namespace) -> None:
    """Write a line of word/tag for each line of input."""
    segmenter = make_segmenter(options)
    if options.tagger:
        model = segmenter.model.with_tagger(Tagger.load(options.tagger))
        segmenter = Segmenter.from_entries(segmenter.entries, model, segmenter.method)

    def tag_words(line: str) -> str:
        pairs, tokens, end = segmenter.tagger.tag(line.split()), [], 0
        if not options.json:
            return str(options.delimiter.join(map(options.pos.join, pairs)))
        for word, tag in pairs:
            start = line.index(word, end)
            end = start + len(word)
            tokens.append({"text": word, "start": start, "end": end, "tag": tag})
        return json.dumps({"tokens": tokens}, ensure_ascii=False)

    convert = each_line(tag_words) if options.segmented else converter(segmenter, options)
    transform(read_blocks(options), convert, options.threads)
