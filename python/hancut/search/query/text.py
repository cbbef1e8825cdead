"""Plans text without operators, from the clauses and the scoring terms that the core gives."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

from hancut._analysis.analyzer import Analyzer
from hancut._native import search as native
from hancut.search._fields import Field, Part

from .limits import count_clauses
from .plan import AnyTerm, Bool, Node, Phrase, Term, Text, all_of, any_of

Layout: TypeAlias = Literal["terms", "earlier"]
"""What an index holds: today's terms, or those of index formats 1 and 2."""
Complete: TypeAlias = Callable[[Node, str], list[str]]
"""Gives the commonest units with some start in the best documents that a plan finds."""

_TELLING_TERMS = 20


class Target(Protocol):
    """What a plan needs to know of the index that it is made for."""

    max_clauses: int | None

    def frequencies(self, terms: Sequence[Term]) -> tuple[int, list[int]]:
        """The number of documents, and how many of them hold each term."""

    def count(self, plan: Node) -> int:
        """How many documents match."""


@dataclass(slots=True)
class TextPlanner:
    """Plans texts for the fields in `boosts`. A fallback is judged within the `filters`."""

    analyzer: Analyzer
    fields: Mapping[str, Field]
    boosts: Mapping[str, float]
    layout: Layout = "terms"
    target: Target | None = None
    filters: tuple[Node, ...] = ()

    def plan(self, text: str, share: float = 0, complete: Complete | None = None) -> Text:
        """Plan a text of whose words a document must hold `share`, and at least one.

        With `complete`, the text may be unfinished.
        """
        query = self.query(text, self._completions(text, complete) if complete else None)
        is_any, is_loose = not share, query.has_fallback and self._needs_fallback(query)
        match = self.holding(query.required(is_any, is_loose), share)
        return Text(match, self.scores(query), list(self.boosts), (query, is_any, is_loose))

    def query(self, text: str, completions: list[str] | None = None) -> native.Query:
        """The core's reading of a text. With `completions`, its last unit may go on."""
        pinyin = any(self.fields[name].pinyin for name in self.boosts)
        frequencies = self._frequencies if self.target else None
        return native.Query(self.analyzer, text, self.layout, pinyin, completions, frequencies)

    def holding(self, words: native._Words, share: float = 1) -> Node:
        """What matches a `share` of some words."""
        held = [any_of([all_of(list(map(self._clause, way))) for way in ways]) for ways in words]
        needed = max(math.ceil(round(share * len(held), 6)), 1)
        return all_of(held) if needed == len(held) else Bool(should=tuple(held), minimum=needed)

    def scores(self, query: native.Query) -> list[Term]:
        """The terms that rank, in each field."""
        scores, boosts = query.scores, self.boosts
        places = {own: self._places(own) for own in {own for own, _, _ in scores}}
        return [
            Term(name, part, term, weight * boosts[name])
            for own, term, weight in scores
            for name, part in places[own]
        ]

    def _clause(self, clause: native._Clause) -> Node:
        nodes: list[Node] = []
        for own, terms in clause:
            for name, part in self._places(own):
                if own == "prefix" or " " in terms[0]:
                    run = tuple(terms[0].split(" "))
                    nodes.append(Phrase(name, (run,), prefix=own == "prefix", part=part))
                else:
                    nodes.append(AnyTerm(name, part, terms))
        return any_of(nodes)

    def _places(self, part: native._Part) -> list[tuple[str, Part]]:
        """Where the core's terms of some part are looked up."""
        if part == "sounds" or part == "initials":
            return [(name, part) for name in self.boosts if self.fields[name].pinyin]
        if part == "words" and self.layout == "earlier":
            return [(name, own) for name in self.boosts for own in (part, "pairs")]
        return [(name, "units" if part == "prefix" else part) for name in self.boosts]

    def _frequencies(self, terms: list[tuple[native._Part, str]]) -> tuple[int, list[int]]:
        """Each term counts as in the field where it is commonest."""
        assert self.target is not None
        each = [[Term(*place, term) for place in self._places(part)] for part, term in terms]
        size, counts = self.target.frequencies([term for own in each for term in own])
        rest = iter(counts)
        return size, [max([next(rest) for _ in own], default=0) for own in each]

    def _needs_fallback(self, query: native.Query) -> bool:
        if self.target is None:
            return False
        written = Bool(must=(self.holding(query.written()),), filter=self.filters)
        # No document holds every word of a text that is too long to be asked for.
        limit = self.target.max_clauses
        return bool(limit and count_clauses(written) > limit) or not self.target.count(written)

    def _completions(self, text: str, complete: Complete) -> list[str]:
        """Only those in documents that hold the other words can change the first hits."""
        query = native.Query(self.analyzer, text, self.layout)
        if (last := query.last_unit) is None:
            return []
        others = [term for term in self.scores(query) if term.term != last][:_TELLING_TERMS]
        return complete(Bool((self._clause([("prefix", [last])]),), tuple(others)), last)
