"""Corrects a text to what the documents hold: "did you mean"."""

from __future__ import annotations

import math
from collections.abc import Mapping
from operator import attrgetter
from typing import NamedTuple

from hancut._native import sounds as native
from hancut.search.query.plan import Bool, Everything, Node, Similar, Term, any_of

from .documents import MAX_LENGTH, Documents
from .weights import WEIGHTS

_SAMPLE = 50
_MOST_CHECKED = 5
_MOST_TERMS = 500
_COMMON_COUNT = 50_000
"""A term in more documents than this takes long to rank by, and tells little."""
_FEWEST_TERMS = 3
_NEARER = 100
"""Puts the documents with a Latin word one slip away before those with two."""


class Candidate(NamedTuple):
    """A text that may have been meant."""

    text: str
    distance: int
    """How far its Latin words are from those typed."""
    evidence: Mapping[str, float]
    """For and against its other changes. It has none if there are none."""

    @property
    def odds(self) -> float:
        """The log odds that those changes are right."""
        return sum(WEIGHTS[name] * value for name, value in self.evidence.items())


def correct(documents: Documents, text: str) -> str | None:
    """The likeliest text that finds something as it is written, if `text` finds nothing."""
    by_odds = sorted(candidates(documents, text), key=attrgetter("odds"))
    distinct = {one.text: one for one in by_odds if one.odds >= 0}.values()
    likely = sorted(distinct, key=lambda one: (one.distance, -one.odds, one.text))
    found = [
        (one.distance, -one.odds - math.log(count), one.text)
        for one in likely[:_MOST_CHECKED]
        if (count := documents.count_as_written(one.text))
    ]
    return min(found)[2] if found else None


def candidates(documents: Documents, text: str) -> list[Candidate]:
    """What the documents that resemble a text make of it, unless one holds all of its words."""
    analyzer = documents.texts.analyzer
    if len(text) > MAX_LENGTH or documents.finds(text) or documents.finds_in_pieces(text):
        return []
    words = dict(native.correctable(analyzer, text))
    unknown = {w: slips for w, slips in words.items() if not documents.finds(w, is_loose=True)}
    size, plan = _resembling(documents, text, unknown)
    # A hit may hold its words in several fields. The full stop keeps them from running together.
    texts = ["。".join(text for text, _ in own) for own in documents.best(plan, _SAMPLE)]
    found: list[Candidate] = []
    query = documents.texts.query(text)
    for meant, distance, pairs in native.corrections(analyzer, text, query, list(unknown), texts):
        evidence: dict[str, float] = {"log of the documents": math.log(size)} if pairs else {}
        for name, value in pairs:
            evidence[name] = evidence.get(name, 0) + value
        if (candidate := Candidate(meant, distance, evidence)) not in found:
            found.append(candidate)
    return found


def _resembling(documents: Documents, text: str, unknown: dict[str, int]) -> tuple[int, Node]:
    """The number of documents, and what ranks them by the terms that they share with a text."""
    texts = documents.texts

    def similar(word: str, slips: int) -> Node:
        return any_of([Similar(name, word, slips) for name in texts.boosts])

    # The reversed text has the bigrams of any two characters that were swapped.
    scores = (term for own in (text, text[::-1]) for term in texts.scores(texts.query(own)))
    distinct = dict.fromkeys((term.field, term.part, term.term) for term in scores)
    terms = [Term(*key) for key in distinct][:_MOST_TERMS]
    size, counts = documents.source.frequencies(terms)
    rarest = sorted((count, at) for at, count in enumerate(counts) if count)
    kept = max(sum(count <= _COMMON_COUNT for count, _ in rarest), _FEWEST_TERMS)
    should: list[Node] = [terms[at] for _, at in rarest[:kept]]
    should += [Bool((Everything(),), filter=(similar(word, 1),), boost=_NEARER) for word in unknown]
    return size, Bool(tuple(similar(*item) for item in unknown.items()), tuple(should))
