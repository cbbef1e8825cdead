"""Find the keywords of each file, or of each line.

examples:
  hancut keywords report.txt
  hancut keywords --top 5 --pos n,nz,vn --textrank report.txt
  hancut keywords --lines --json < articles.txt
"""

import argparse
import json

from hancut._analysis.keywords import Idf, keywords, read_stop_words
from hancut._terminal import printable, table
from hancut.cli._common import add_segmenter_options, make_segmenter
from hancut.cli._stream import add_input_options, each_line, file_blocks, read_blocks, transform


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `hancut keywords`."""
    add_input_options(parser)
    parser.add_argument("-k", "--top", metavar="N", type=int, default=10, help="default: 10")
    parser.add_argument("--textrank", action="store_true", help="instead of TF-IDF")
    parser.add_argument("--phrases", action="store_true", help="join words that recur together")
    parser.add_argument("--entities", action="store_true", default=None, help="keep names whole")
    parser.add_argument("--pos", metavar="TAGS", help="keep only these tags, such as n,nr,ns")
    parser.add_argument("--stop-words", metavar="FILE", help="leave these out too")
    parser.add_argument("--idf", metavar="FILE", help="a word and its IDF on each line")
    parser.add_argument("--lines", action="store_true", help="take each line as a text")
    parser.add_argument("--json", "--jsonl", action="store_true", help="JSON Lines")
    add_segmenter_options(parser)


def run(options: argparse.Namespace) -> None:
    """Print the keywords."""
    segmenter, encoding = make_segmenter(options), options.dict_encoding
    stop_words = read_stop_words(options.stop_words, encoding) if options.stop_words else None
    idf = Idf.load(options.idf, encoding) if options.idf else None

    def find(text: str) -> list[tuple[str, float]]:
        return keywords(
            text,
            options.top,
            method="textrank" if options.textrank else "tfidf",
            pos=options.pos.replace(",", " ").split() if options.pos else None,
            stop_words=stop_words,
            idf=idf,
            phrases=options.phrases,
            entities=options.entities,
            segmenter=segmenter,
        )

    def as_json(text: str, **more: str) -> str:
        found = [{"word": word, "weight": weight} for word, weight in find(text)]
        return json.dumps({**more, "keywords": found}, ensure_ascii=False)

    def as_line(text: str) -> str:
        return " ".join(word for word, _ in find(text))

    if options.lines:
        convert = each_line(as_json if options.json else as_line)
        return transform(read_blocks(options), convert, options.threads)
    several = options.files if len(options.files) > 1 and options.text is None else [None]
    for name in several:
        text = "".join(file_blocks(name, options.encoding) if name else read_blocks(options))
        if options.json:
            print(as_json(text, **({"file": name} if name else {})))
            continue
        if name:
            print(f"{printable(name)}:")
        print(
            table(["keyword", "weight"], [(word, f"{weight:.3f}") for word, weight in find(text)])
        )
    return None
