"""Puts the matches of a plan in the order of their scores."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate, islice
from typing import Any, NamedTuple, Protocol

from tantivy import DocAddress, Query, Searcher

from hancut.search._documents import read_id
from hancut.search._fields import Value
from hancut.search._settings import Settings
from hancut.search.query.plan import Bool, Node, OneOf, Phrase, Text

from .compiler import Compiler, unscored

_CANDIDATES, _CHECKED_AT_ONCE = 30, 10
_MOST_AT_ONCE = 1_500_000
"""Up to this product of documents and scoring terms, one search of every match is the quickest."""


class Found(NamedTuple):
    """A match, with its score or the value that it was sorted by."""

    key: Any
    address: DocAddress

    @property
    def place(self) -> tuple[int, int]:
        """The address, in a form that can be hashed."""
        return self.address.segment_ord, self.address.doc


class Source(Protocol):
    """The committed documents of an index."""

    settings: Settings
    compiler: Compiler
    searcher: Searcher

    def top(self, query: Query, limit: int, **options: Any) -> list[Found]:
        """The first matches."""

    def document(self, address: DocAddress) -> dict[str, Any]:
        """The stored document at an address."""


def by_score(source: Source, plan: Node, start: int, stop: int) -> list[tuple[float, Any]]:
    """The score and document of the hits from `start` up to `stop`.

    tantivy-py scores every match, and is quickest at a plain union of terms. So in a large index
    those are searched first: such of their best documents as the plan matches are its best too.
    """
    text, searcher = _only_text(plan), source.searcher
    if text is None or searcher.num_docs * len(text.scores) <= _MOST_AT_ONCE:
        best = searcher.search(source.compiler.compile(plan), stop, False).hits
        return [(score, source.document(address)) for score, address in best[start:]]
    loaded: dict[tuple[int, int], dict[str, Any]] = {}

    def load(found: Found) -> dict[str, Any]:
        if found.place not in loaded:
            loaded[found.place] = source.document(found.address)
        return loaded[found.place]

    hits = list(islice(_best_of_terms(source, plan, text, load), stop))
    if len(hits) < stop:
        # Sums differ in their last digit from one query to another, which could reorder a tie.
        # Every page is therefore cut from this same sequence.
        places = {found.place for found in hits}
        rest = source.top(source.compiler.compile(plan), stop + len(hits))
        hits += [found for found in rest if found.place not in places][: stop - len(hits)]
    scores = list(accumulate((found.key for found in hits), min))
    return list(zip(scores[start:], map(load, hits[start:]), strict=True))


def _best_of_terms(
    source: Source, plan: Node, text: Text, load: Callable[[Found], dict[str, Any]]
) -> Iterator[Found]:
    best = source.top(source.compiler.scores(text), _CANDIDATES)
    for start in range(0, len(best), _CHECKED_AT_ONCE):
        candidates = best[start : start + _CHECKED_AT_ONCE]
        matching = _matching(source, plan, [read_id(load(it)["id"], "an id") for it in candidates])
        yield from (found for found in candidates if found.place in matching)
        if 3 * len(matching) < len(candidates):
            return


def _only_text(plan: Node) -> Text | None:
    """The text that gives a plan all of its score, if there is one."""
    if isinstance(plan, Bool) and plan.boost == 1 and len(plan.must + plan.should) == 1:
        return _only_text((plan.must + plan.should)[0])
    return plan if isinstance(plan, Text) else None


def _matching(source: Source, plan: Node, ids: list[Value]) -> set[tuple[int, int]]:
    """Those of some documents that a plan matches."""
    among = OneOf("id", ids)
    # On its own, a phrase would look through the whole index for its next match.
    check = Bool(must=(among, unranked(plan, lambda phrase: Bool(must=(among, phrase)))))
    query = unscored(source.compiler.compile(check))
    return {found.place for found in source.top(query, len(ids))}


def unranked(plan: Node, change: Callable[[Phrase], Node] | None = None) -> Node:
    """A plan for the same documents that scores nothing. It may `change` the phrases of texts."""
    if isinstance(plan, Text):
        return _changed(plan.match, change) if change else plan.match
    if not isinstance(plan, Bool):
        return plan
    must = tuple(unranked(child, change) for child in plan.must)
    return replace(
        plan, must=must, should=() if must else tuple(unranked(c, change) for c in plan.should)
    )


def _changed(node: Node, change: Callable[[Phrase], Node]) -> Node:
    if isinstance(node, Bool):
        must, should = (
            tuple(_changed(n, change) for n in side) for side in (node.must, node.should)
        )
        return Bool(must, should, minimum=node.minimum)
    return change(node) if isinstance(node, Phrase) else node
