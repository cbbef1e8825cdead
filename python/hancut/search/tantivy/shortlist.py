"""Ranks bare text in a large tantivy index at about the cost of its words alone.

Units have long postings and phrases read positions, so scoring every match in full takes many
times as long. Words therefore choose a shortlist, which is scored in full from its stored text
and comes first. The shortlist is the same for every page, so pages never overlap.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from hancut._native import search as native
from hancut.search._documents import text_values
from hancut.search._fields import units_field, words_field
from hancut.search.query.plan import Bool, Node, Phrase, Text, Units, Word

if TYPE_CHECKING:
    from tantivy import DocAddress

LARGE = 10_000
"""Up to this many documents, every match is scored in full."""
SHORTLIST = 30
RARE_WORD = 10
"""A word in fewer documents is probably cut differently in others, so its phrase counts too."""
RARE_WORD_BOOST = 10


def rank(snapshot: Any, plan: Node, start: int, stop: int) -> list[tuple[float, dict[str, Any]]]:
    """The score and document of the hits from `start` up to `stop`."""
    outer = plan if isinstance(plan, Bool) else Bool(must=(plan,))
    text, *others = (*outer.must, *outer.should) or (None,)
    if others or outer.boost != 1 or not isinstance(text, Text) or len(snapshot) <= LARGE:
        return [(score, snapshot.document(at)) for score, at in snapshot.top(plan, stop)[start:]]

    def top(leaves: Sequence[Node], limit: int) -> list[tuple[float, DocAddress]]:
        only = replace(outer, must=(Bool(should=tuple(leaves)),), should=())
        return list(snapshot.top(only, limit))

    best = [] if text.loose else top(text.words + _rare_phrases(snapshot, text), SHORTLIST)
    if len(best) < SHORTLIST:
        best = top(text.matching(), SHORTLIST)
    documents = [snapshot.document(at) for _, at in best]
    scores = [score for score, _ in best]
    for field, phrases in _weights(snapshot, text).items():
        texts = [text_values(document.get(field)) for document in documents]
        added = native.rescore(snapshot.settings.analyzer, phrases, texts)
        scores = list(map(operator.add, scores, added))
    hits = sorted(zip(scores, documents, strict=True), key=lambda hit: -hit[0])
    if stop <= SHORTLIST or len(best) < SHORTLIST:
        return hits[start:stop]

    listed = {(at.segment_ord, at.doc) for _, at in best}
    later = top(text.matching(), stop + SHORTLIST)
    later = [(score, at) for score, at in later if (at.segment_ord, at.doc) not in listed]
    page = later[max(start - SHORTLIST, 0) : stop - SHORTLIST]
    return hits[start:] + [(min(score, hits[-1][0]), snapshot.document(at)) for score, at in page]


def _rare_phrases(snapshot: Any, text: Text) -> list[Phrase]:
    words = [leaf for leaf in text.words if isinstance(leaf, Word)]
    return [
        replace(phrase, boost=phrase.boost * RARE_WORD_BOOST)
        for word, phrase in zip(words, text.phrases, strict=True)
        if snapshot.searcher.doc_freq(words_field(word.field), word.term) < RARE_WORD
    ]


def _weights(snapshot: Any, text: Text) -> dict[str, list[tuple[Units, float]]]:
    """By field, each leaf that only scores, with its boost times its inverse document frequency."""
    size = len(snapshot)
    rarities: dict[tuple[str, str], float] = {}
    weights: dict[str, list[tuple[Units, float]]] = {}
    for leaf in text.scoring():
        field, (units,) = leaf.field, leaf.parts
        rarity = 0.0
        for unit in units:
            if (field, unit) not in rarities:
                # This counts deleted documents too, until their segment is merged.
                holders = min(snapshot.searcher.doc_freq(units_field(field), unit), size)
                rarities[field, unit] = math.log((size + 1) / (holders + 0.5))
            rarity += rarities[field, unit]
        weights.setdefault(field, []).append((units, leaf.boost * rarity))
    return weights
