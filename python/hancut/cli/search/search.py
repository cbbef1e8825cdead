"""Search an index and highlight the hits.

examples:
  hancut search notes.idx 长江大桥什么时候通车
  hancut search news.idx 'title:"长江大桥" -武汉' --filter 'date:>=2020' --sort -date
  hancut search shop.idx 红色连衣裙 --match all --sort -sales,price --facet brand
  hancut search shop.idx 蓝牙耳机 --weight-by sales
  hancut search news.idx 台风 --weight-by date --half-life 7
  hancut search news.idx 长江 -武汉 --json
  hancut search https://localhost:9200/news 长江
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Collection, Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from hancut._errors import QueryError
from hancut._terminal import printable, printable_json
from hancut.cli._common import use_colour
from hancut.search import Highlight, Hit, Hits, Recency

from ._location import Location

_NEGATED = re.compile(r"-(?!-|$|h$|n=?\d*$)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    add = parser.add_argument
    add("index", metavar="INDEX", help="the index's folder, or an OpenSearch URL with its name")
    add("query", metavar="QUERY", nargs="+", help="words, a question, query syntax, or '*' for all")
    add("--plain", action="store_true", help="read no character of the query as syntax")
    add("--prefix", action="store_true", help="like --plain, and the last word may be unfinished")
    add("-n", "--limit", metavar="N", type=int, default=10, help="the most hits (default: 10)")
    add("--offset", metavar="N", type=int, default=0, help="hits to skip")
    add("--field", metavar="NAME", action="append", help="a field to search (default: all)")
    add(
        "--match",
        metavar="any|all|SHARE",
        type=_read_match,
        help="how many of the words a hit must hold (default: any, but all when sorted by a field)",
    )
    add("--filter", metavar="QUERY", action="append", help="conditions that hits must all meet")
    add(
        "--sort",
        metavar="FIELD",
        action="append",
        help="sort by a field, or descend by -FIELD, or by _score; further ones break ties",
    )
    add("--weight-by", metavar="FIELD", help="lift hits with a higher number or a later date")
    add("--half-life", metavar="DAYS", type=_read_days, help="for a date (default: 30)")
    add("--facet", metavar="FIELD", action="append", help="count a field's values in all matches")
    add("--json", action="store_true", help="print a JSON object for each hit, one on a line")


def prepare(arguments: Sequence[str]) -> list[str]:
    """Keep `-house` from being read as `-h`: a leading space makes it a value for argparse."""
    return [f" {word}" if _NEGATED.match(word) else word for word in arguments]


def run(options: argparse.Namespace) -> None:
    """Print the hits, and on standard error their total and what a misspelling may mean."""
    index = Location(options.index.removeprefix(" ")).open()
    text = " ".join(word.removeprefix(" ") for word in options.query)
    keys = [key.strip() for key in options.sort or ()]
    settings = {
        "offset": options.offset,
        "fields": options.field,
        "filter": options.filter,
        "sort": [one for key in keys for one in _split_keys(key, index.fields)],
        "match": options.match,
        "facets": options.facet,
        "weight_by": options.weight_by,
    }
    if options.half_life is not None:
        if options.weight_by is None:
            raise QueryError("--half-life needs --weight-by with a date field")
        settings["weight_by"] = Recency(options.weight_by, options.half_life)
    plain = partial(index.search, prefix=options.prefix)
    try:
        read = plain if options.plain or options.prefix else index.query
        hits = read(text, options.limit, **settings)
    except QueryError as error:
        # If an option is at fault, this raises the error again.
        hits = plain(text, options.limit, **settings)
        print(f"hancut: searched as plain text, since {printable(str(error))}", file=sys.stderr)
    for rank, hit in enumerate(hits, options.offset + 1):
        print(_as_json(hit.to_dict(), hits) if options.json else _as_text(hit, rank))
    if hits.facets and options.json:
        print(_as_json({"facets": Hits([], 0, hits.facets).to_dict()["facets"]}, hits))
    for name, counts in () if options.json else hits.facets.items():
        print(printable(f"{name}: {', '.join(f'{value} ({n:,})' for value, n in counts)}"))
    sys.stdout.flush()
    if not options.json:
        print(f"{len(hits):,} of {hits.total:,} hits" if hits.total else "no hits", file=sys.stderr)
        if meant := index.correct(text, fields=options.field, filter=options.filter):
            print(f"did you mean: {printable(meant)}", file=sys.stderr)
    if index.stale:
        print(
            "hancut: the index is stale; `hancut index INDEX --reindex` gives better hits",
            file=sys.stderr,
        )


def _read_match(text: str) -> str | float:
    if text in ("any", "all"):
        return text
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError("use any, all, or a share such as 0.75") from None


def _read_days(text: str) -> timedelta:
    try:
        return timedelta(days=float(text))
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError("use a number of days, such as 7 or 0.5") from None


def _split_keys(keys: str, fields: Collection[str]) -> list[str]:
    return [keys] if keys.removeprefix("-") in fields else keys.split(",")


def _as_text(hit: Hit, rank: int) -> str:
    score = "" if hit.score is None else f"  ({hit.score:.2f})"
    lines = [f"{rank}. {printable(str(hit.id))}{score}"]
    # A heading that opens the page tells nothing new.
    if (heading := hit.heading) and heading.start:
        anchor = f"  #{heading.anchor}" if heading.anchor else ""
        lines.append(f"   under: {printable(heading.text + anchor)}")
    for name, snippets in hit.summary().items():
        lines += [f"   {printable(name)}: {_one_line(snippet)}" for snippet in snippets]
    return "\n".join(lines)


def _one_line(snippet: Highlight) -> str:
    shown = snippet.ansi() if use_colour() else snippet.ansi("[", "]")
    return " ".join(shown.split())


def _as_json(record: dict[str, Any], hits: Hits) -> str:
    return printable_json(json.dumps(record | {"total": hits.total}, ensure_ascii=False))
