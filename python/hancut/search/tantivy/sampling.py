"""Picks matches from all over an index. tantivy has no random score to sort them by."""

from __future__ import annotations

import random
from bisect import bisect
from functools import cached_property
from typing import Any

from tantivy import DocAddress, Occur, Query, Searcher

from hancut.search._documents import load, read_id
from hancut.search.query.plan import Node, OneOf

from .compiler import Compiler, unscored
from .schema import SOURCE, unpacked

_MOST_LISTED = 30_000
"""More matches than this take long to list."""
_PANEL = 4_000
_LEAST_IN_PANEL = 100
_RUN = 8
"""The panel takes so many neighbours at a time, which are stored in one block."""


class Sampler:
    """Lists the matches and picks among them. If they are many, it lists those in a fixed panel."""

    def __init__(self, searcher: Searcher, compiler: Compiler) -> None:
        self._searcher, self._compiler = searcher, compiler

    def sample(self, plan: Node, size: int) -> tuple[int, list[DocAddress]]:
        """The number of matches, and at most `size` of them, shuffled."""
        searcher, query = self._searcher, unscored(self._compiler.compile(plan))
        found: Any = searcher.search(query, max(size, 1), count=True)  # The stub lacks `count`.
        total: int = found.count
        if total > max(_MOST_LISTED, searcher.num_docs * _LEAST_IN_PANEL // _PANEL):
            in_panel = Query.boolean_query([(Occur.Must, self._panel), (Occur.Must, query)])
            found = searcher.search(in_panel, _PANEL, count=False)
        elif total > size:
            found = searcher.search(query, total, count=False)
        hits = found.hits
        return total, [
            address for _, address in random.Random(0).sample(hits, min(size, len(hits)))
        ]

    @cached_property
    def _panel(self) -> Query:
        """What finds some documents at even steps through each segment."""
        searcher, ids = self._searcher, []
        step = max(searcher.num_docs * _RUN // _PANEL, _RUN)
        for segment in range(searcher.num_segments):
            length = self._length(segment)
            for start in range(0, length, step):
                for at in range(start, min(start + _RUN, length)):
                    source = searcher.doc(DocAddress(segment, at)).get_all(SOURCE)[0]
                    ids.append(read_id(load(unpacked(source))["id"], "an id"))
        return self._compiler.compile(OneOf("id", list(ids)))

    def _length(self, segment: int) -> int:
        """A segment's documents, deleted or not. tantivy-py tells only whether one exists."""

        def is_past_end(at: int) -> bool:
            try:
                self._searcher.doc(DocAddress(segment, at))
            except ValueError:
                return True
            return False

        return bisect(range(2**31), False, key=is_past_end)
