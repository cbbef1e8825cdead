"""Show the scores behind a cut or behind its tags, and how close the next-best choices came.

examples:
  hancut explain 南京市长江大桥
  hancut explain --method hybrid --nbest 3 结婚的和尚未结婚的
  hancut explain --html trellis.html 南京市长江大桥
  hancut explain --tags 他会开车去开会
"""

import argparse
import json

from hancut._files import write_lines
from hancut._models.tagger import Tagger
from hancut._terminal import printable, table
from hancut.cli._common import add_segmenter_options, make_segmenter
from hancut.cli._stream import file_blocks
from hancut.training._explain import explain
from hancut.training._steps import number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `hancut explain`."""
    parser.add_argument("text", metavar="TEXT", nargs="*", help="by default, standard input")
    parser.add_argument("--tags", action="store_true", help="explain the tags, not the cut")
    parser.add_argument("--tagger", metavar="FILE", help="explain the tags of this tagger")
    parser.add_argument("--nbest", metavar="N", type=int, help="list the N best cuts too")
    parser.add_argument("--html", metavar="FILE", help="draw the trellis or word graph there too")
    parser.add_argument("--json", action="store_true", help="print every choice and its scores")
    add_segmenter_options(parser)


def run(options: argparse.Namespace) -> None:
    """Print the explanation."""
    text = " ".join(options.text) if options.text else "".join(file_blocks("-", "utf-8")).strip()
    segmenter = make_segmenter(options)
    if options.tags or options.tagger:
        tagger = Tagger.load(options.tagger) if options.tagger else segmenter.tagger
        explanation = explain(segmenter.cut(text), tagger)
    else:
        explanation = explain(text, segmenter)
    cuts = [] if options.nbest is None else segmenter.nbest(text, options.nbest)
    if options.html:
        write_lines([explanation.to_html()], options.html)
    if options.json:
        print(
            json.dumps(
                explanation.to_dict() | ({"nbest": cuts} if cuts else {}), ensure_ascii=False
            )
        )
        return
    print(printable(" / ".join(explanation.words)), explanation, sep="\n\n")
    if cuts:
        rows = [(number(score), " / ".join(words)) for words, score in cuts]
        print("\n" + table(["score", "cut"], rows))
