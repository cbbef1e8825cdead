"""The documents that suggestions are drawn from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hancut._analysis.analyzer import Analyzer
from hancut._native import sounds as native
from hancut._native.search import quoted
from hancut.search._documents import look_up, text_values
from hancut.search._fields import Field
from hancut.search.query.plan import AnyTerm, Bool, Node, Phrase, Term, Units, any_of, leaves
from hancut.search.query.text import TextPlanner

_SAMPLE = 50
_MOST_UNITS = 20
_MOST_CHARACTERS = 300_000
"""Once a sample has so many, its other documents are not read."""


@dataclass(frozen=True, slots=True)
class Documents:
    """Some text fields of an index's committed documents, whatever the engine."""

    texts: TextPlanner
    find: Callable[[Node, int], list[dict[str, Any]]]
    """Gives the best few documents that a plan finds."""
    count: Callable[[Node], int]
    frequencies: Callable[[Sequence[Term]], tuple[int, list[int]]]

    @property
    def analyzer(self) -> Analyzer:
        """That of the index."""
        return self.texts.analyzer

    @property
    def fields(self) -> dict[str, Field]:
        """The fields that count."""
        return {name: self.texts.fields[name] for name in self.texts.boosts}

    def units(self, text: str) -> Units:
        """The folded units of a text. Punctuation alone has none."""
        return tuple(quoted(self.analyzer, text, False)[0])

    def holding_all(self, text: str, is_open: bool = False) -> Node:
        """What finds every word of a text in any way, even a loose one."""
        query = self.texts.query(text, [] if is_open else None)
        return self.texts.holding(query.required(False, True))

    @property
    def with_pinyin(self) -> dict[str, float]:
        """The fields that have pinyin, each with a boost of 1."""
        return {name: 1 for name, field in self.fields.items() if field.pinyin}

    def sample(self, plan: Node, size: int) -> list[list[tuple[str, bool]]]:
        """For each of the best documents, its texts, with whether their fields have pinyin."""
        sample, room = [], _MOST_CHARACTERS
        for document in self.find(plan, size):
            fields = self.fields.items() if room > 0 else ()
            texts = [
                (t, f.pinyin) for name, f in fields for t in text_values(look_up(document, name))
            ]
            room -= sum(len(text) for text, _ in texts)
            sample.append(texts)
        return sample

    def estimate(self, plan: Node) -> tuple[int, int]:
        """The number of documents, and about how many the engine would go through for a plan."""
        terms = [term for leaf in leaves(plan) for term in _terms(leaf)]
        size, counts = self.frequencies(terms)
        remaining = iter(counts)

        def visits(node: Node) -> int:
            if isinstance(node, Bool):
                must, should = ([*map(visits, side)] for side in (node.must, node.should))
                return min(must) if must else sum(should)
            own = [next(remaining) for _ in _terms(node)]
            return sum(own) if isinstance(node, AnyTerm) else min(own, default=0)

        return size, visits(plan)

    def holding(self, units: Units, prefix: bool = False) -> Node:
        """What finds these units side by side."""
        return any_of([Phrase(name, (units,), prefix=prefix) for name in self.fields])

    def units_starting(self, plan: Node, start: str) -> list[str]:
        """The commonest units with this start, in the best documents that a plan finds."""
        texts = [text for document in self.sample(plan, _SAMPLE) for text, _ in document]
        units = Counter(native.units_starting(self.analyzer, start, texts))
        return [unit for unit, _ in units.most_common(_MOST_UNITS)]


def _terms(leaf: Node) -> list[Term]:
    if isinstance(leaf, AnyTerm):
        return [Term(leaf.field, leaf.part, term) for term in leaf.terms]
    if isinstance(leaf, Phrase):
        whole = leaf.runs[0][: -1 if leaf.prefix else None]
        return [Term(leaf.field, leaf.part, term) for term in whole]
    return []
