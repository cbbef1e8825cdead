"""Ranks bare text in a large tantivy index at about the cost of its words alone.

Units have long postings and phrases read positions, so scoring every match in full takes many
times as long. Words therefore choose a shortlist, which is scored in full from its stored text
and comes first. The shortlist is the same for every page, so pages never overlap.
"""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from .._native import search as native
from ._documents import text_values
from ._fields import units_field
from ._plan import Bool, Node, Text, Units

if TYPE_CHECKING:
    from ._tantivy_engine import Snapshot

LARGE = 10_000
"""Up to this many documents, every match is scored in full."""
SHORTLIST = 30


def rank(
    snapshot: Snapshot, plan: Node, start: int, stop: int
) -> list[tuple[float, dict[str, Any]]]:
    """The score and document of the hits from `start` up to `stop`."""
    outer = plan if isinstance(plan, Bool) else Bool(must=(plan,))
    text, *others = (*outer.must, *outer.should) or (None,)
    if others or outer.boost != 1 or not isinstance(text, Text) or len(snapshot) <= LARGE:
        return [(score, snapshot.document(at)) for score, at in snapshot.top(plan, stop)[start:]]

    def by(leaves: tuple[Node, ...]) -> Bool:
        return replace(outer, must=(Bool(should=leaves),), should=())

    best = [] if text.loose else snapshot.top(by(tuple(text.words)), SHORTLIST)
    if len(best) < SHORTLIST:
        best = snapshot.top(by(text.matching()), SHORTLIST)
    documents = [snapshot.document(at) for _, at in best]
    scores = [score for score, _ in best]
    for added in _rescore(snapshot, text, documents) if best else ():
        scores = [score + more for score, more in zip(scores, added, strict=True)]
    hits = sorted(zip(scores, documents, strict=True), key=lambda hit: -hit[0])
    if stop <= SHORTLIST or len(best) < SHORTLIST:
        return hits[start:stop]

    listed = {(at.segment_ord, at.doc) for _, at in best}
    later = snapshot.top(by(text.matching()), stop + SHORTLIST)
    later = [(score, at) for score, at in later if (at.segment_ord, at.doc) not in listed]
    page = later[max(start - SHORTLIST, 0) : stop - SHORTLIST]
    return hits[start:] + [(min(score, hits[-1][0]), snapshot.document(at)) for score, at in page]


def _rescore(snapshot: Snapshot, text: Text, documents: list[dict[str, Any]]) -> list[list[float]]:
    """For each field, what the leaves that only score add to each document."""
    size = len(snapshot)

    @cache
    def rarity(field: str, unit: str) -> float:
        holders = min(snapshot.searcher.doc_freq(units_field(field), unit), size)
        return math.log(1 + (size - holders + 0.5) / (holders + 0.5))

    weights: dict[str, list[tuple[Units, float]]] = {}
    for leaf in text.scoring():
        (units,) = leaf.parts
        weight = leaf.boost * sum([rarity(leaf.field, unit) for unit in units])
        weights.setdefault(leaf.field, []).append((units, weight))
    analyzer = snapshot.settings.analyzer
    return [
        native.rescore(analyzer, phrases, [text_values(d.get(field)) for d in documents])
        for field, phrases in weights.items()
    ]
