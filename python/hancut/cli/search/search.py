"""Search an index and highlight the hits.

examples:
  hancut search notes.idx 长江大桥什么时候通车
  hancut search news.idx 'title:"长江大桥" -武汉' --filter 'date:>=2020' --sort=-date
  hancut search news.idx --json -- -武汉 长江
  hancut search https://localhost:9200/news 长江
"""

from __future__ import annotations

import argparse
import json
import sys
from typing import Any

from hancut._errors import QueryError
from hancut._terminal import printable, printable_json
from hancut.cli._common import use_colour
from hancut.search import Highlight, Hit

from ._location import Location

_SNIPPET_KEYS = ("text", "spans", "start", "end", "value")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    add = parser.add_argument
    add("index", metavar="INDEX", help="the index's folder, or an OpenSearch URL with its name")
    add("query", metavar="QUERY", nargs="+", help="words, a question, or query syntax")
    add("--plain", action="store_true", help="read no character of the query as syntax")
    add("-n", "--limit", metavar="N", type=int, default=10, help="the most hits (default: 10)")
    add("--offset", metavar="N", type=int, default=0, help="hits to skip")
    add("--field", metavar="NAME", action="append", help="a field to search (default: all)")
    add("--filter", metavar="QUERY", help="what hits must also match, without scoring")
    add("--sort", metavar="FIELD", help="sort by a field; --sort=-FIELD descends")
    add("--json", action="store_true", help="print a JSON object for each hit, one on a line")


def run(options: argparse.Namespace) -> None:
    """Print the hits, and on standard error their total."""
    index = Location(options.index).open()
    find = index.search if options.plain else index.query
    try:
        hits = find(
            " ".join(options.query),
            options.limit,
            offset=options.offset,
            fields=options.field,
            filter=options.filter,
            sort=options.sort,
        )
    except QueryError as error:
        if options.plain or "▶" not in str(error):
            raise
        raise QueryError(f"{error} (--plain searches without syntax)") from None
    for rank, hit in enumerate(hits, options.offset + 1):
        print(_as_json(hit, hits.total) if options.json else _as_text(hit, rank))
    sys.stdout.flush()
    if not options.json:
        print(f"{len(hits):,} of {hits.total:,} hits" if hits.total else "no hits", file=sys.stderr)
    if index.stale:
        print(
            "hancut: the model has changed; `hancut index INDEX --reindex` ranks better",
            file=sys.stderr,
        )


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


def _as_json(hit: Hit, total: int) -> str:
    snippets = {
        name: [{key: getattr(snippet, key) for key in _SNIPPET_KEYS} for snippet in found]
        for name, found in hit.summary().items()
    }
    heading = hit.heading
    record: dict[str, Any] = {"id": hit.id, "score": hit.score, "total": total, "spans": hit.spans}
    record |= {"snippets": snippets, "heading": heading and heading._asdict(), "doc": hit.doc}
    line = json.dumps(record, ensure_ascii=False, default=lambda date: date.isoformat())
    return printable_json(line)
