"""Show the tokens that an analyzer makes of a text.

Several texts are taken as the values of one field. With none, standard input is the text.

examples:
  hancut analyze "ＧＰＵ的價格"
  hancut analyze --html-strip --synonyms synonyms.txt < page.html
  hancut analyze --settings index.json --analyzer title --json 高速公路
"""

import argparse
import json
import sys
from collections.abc import Iterator

from hancut._analysis.analyzer import AnalyzedToken, Analyzer
from hancut._files import utf8_pieces
from hancut._terminal import table
from hancut.cli._common import add_encoding, add_segmenter_options, make_segmenter

CHAIN_OPTIONS = ("tokenizer", "html_strip", "stop_words", "stem", "synonyms")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `hancut analyze`."""
    parser.add_argument("texts", metavar="TEXT", nargs="*")
    parser.add_argument(
        "--json", action="store_true", help="print as Elasticsearch's _analyze, in UTF-16 offsets"
    )
    add_encoding(parser)
    chain = parser.add_argument_group(
        "changes to the default chain", argument_default=argparse.SUPPRESS
    )
    chain.add_argument("--tokenizer", choices=["search", "precise", "all", "units"])
    chain.add_argument("--html-strip", action="store_true", help="remove markup")
    chain.add_argument("--stop-words", metavar="FILE", help="instead of the bundled list")
    chain.add_argument("--no-stop-words", dest="stop_words", action="store_false", help="keep them")
    chain.add_argument("--stem", action="store_true", help="stem English words")
    chain.add_argument("--synonyms", metavar="FILE", help="in Solr's format")
    settings = parser.add_argument_group("or a chain from settings")
    settings.add_argument("--settings", metavar="FILE", help="Elasticsearch's settings, as JSON")
    settings.add_argument(
        "--analyzer", metavar="NAME", help="one of theirs, or ik_smart, ik_max_word"
    )
    add_segmenter_options(parser)


def run(options: argparse.Namespace) -> None:
    """Print the tokens."""
    analyzer = _make_analyzer(options)
    texts = options.texts or [_standard_input(options.encoding)]
    if options.json:
        tokens = [_as_elasticsearch(token) for token in _field_tokens(analyzer, texts, "utf16")]
        print(json.dumps({"tokens": tokens}, ensure_ascii=False, indent=2))
    else:
        whole = (" " * _gaps(analyzer)[0]).join(texts)
        rows = [
            (t.text, whole[t.start : t.end], t.start, t.end, t.position, t.position_length, t.type)
            for t in _field_tokens(analyzer, texts, "char")
        ]
        print(table(["term", "original", "start", "end", "position", "length", "type"], rows))


def _make_analyzer(options: argparse.Namespace) -> Analyzer:
    changes = {name: getattr(options, name) for name in CHAIN_OPTIONS if name in options}
    if options.settings is None and options.analyzer is None:
        return Analyzer(make_segmenter(options), **changes)
    if changes:
        raise ValueError("give either --settings and --analyzer, or changes to the default chain")
    return Analyzer.from_settings(options.settings or {}, options.analyzer, make_segmenter(options))


def _standard_input(encoding: str) -> str:
    """Unlike `file_blocks`, this keeps line endings as they are, since the offsets count them."""
    return b"".join(utf8_pieces(sys.stdin.buffer, "standard input", encoding)).decode()


def _gaps(analyzer: Analyzer) -> tuple[int, int]:
    """What Elasticsearch leaves between the values of a field, in offsets and in positions."""
    chain = analyzer.settings["analysis"]["analyzer"]["default"]
    return chain.get("offset_gap", 1), chain.get("position_increment_gap", 100)


def _field_tokens(analyzer: Analyzer, values: list[str], offsets: str) -> Iterator[AnalyzedToken]:
    offset = position = 0
    offset_gap, position_gap = _gaps(analyzer)
    for value in values:
        stream = analyzer.stream(value, offsets)
        for token in stream.tokens:
            place = offset + token.start, offset + token.end, position + token.position
            yield AnalyzedToken(token.text, *place, token.position_length, token.type)
        offset += stream.final_offset + offset_gap
        position += stream.final_position + position_gap


def _as_elasticsearch(token: AnalyzedToken) -> dict[str, object]:
    fields: dict[str, object] = {
        "token": token.text,
        "start_offset": token.start,
        "end_offset": token.end,
        "type": token.type,
        "position": token.position,
    }
    if token.position_length > 1:
        fields["positionLength"] = token.position_length
    return fields
