"""Reads the hits that 0.1.0 pickled, which hold a query plan in place of their highlights.

It needs only the public analyzer, so that today's plans and matcher are free to change.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hancut._analysis.analyzer import Analyzer

from ._documents import text_values
from ._highlight import Highlight, Span

Leaf = dict[str, Any]


class OldNode:
    """Stands for each class of that plan. Its attributes tell which."""


def __getattr__(name: str) -> type[OldNode]:
    if not name[:1].isupper():
        raise AttributeError(name)
    return OldNode


def old_highlights(document: Mapping[str, Any], old: dict[str, Any]) -> dict[str, list[Highlight]]:
    """The highlights of each text field, from the attributes of a pickled highlighter."""
    analyzer, leaves = old["_analyzer"], list(_leaves(old["_plan"]))
    return {
        name: [
            Highlight(text, _spans(analyzer, leaves, name, text), 0, number, analyzer)
            for number, text in enumerate(text_values(document.get(name)))
        ]
        for name in old["names"]
    }


def _leaves(old: OldNode) -> Iterator[Leaf]:
    """The words and phrases that are marked."""
    node = vars(old)
    if "must" in node:
        for child in node["must"] + node["should"]:
            yield from _leaves(child)
    elif "fragments" in node:
        for leaf in node["units"] if node["loose"] else node["words"] + node["phrases"]:
            yield vars(leaf) | {"fragments": node["fragments"]}
    else:
        yield node


def _spans(analyzer: Analyzer, leaves: list[Leaf], name: str, text: str) -> list[Span]:
    chain = analyzer.settings["analysis"]["analyzer"]["default"]
    units = Analyzer.from_settings(chain | {"tokenizer": "units", "filter": []}).analyze(text)
    terms, words = [unit.text for unit in units], analyzer.analyze(text)
    spans = []
    for leaf in (leaf for leaf in leaves if leaf.get("field") == name):
        runs = leaf.get("parts", [(leaf.get("term"),)])
        # A lone character gives way to the longer run that it was typed in.
        if not any(_phrase(terms, [run]) for run in leaf.get("fragments", {}).get(runs[0], ())):
            marked = _phrase(terms, runs, leaf.get("slop", 0), leaf.get("prefix", False))
            spans += [(units[at - (at - 1 in marked)].start, units[at].end) for at in marked]
            wanted = leaf.get("terms", [leaf.get("term")])
            spans += [(word.start, word.end) for word in words if word.text in wanted]
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


def _phrase(
    terms: list[str], runs: Sequence[Sequence[str]], slop: int = 0, prefix: bool = False
) -> set[int]:
    """The positions of the units that take part in a match."""
    # The units of the matches so far, by where they end and how much slop they have left.
    matches = {(at, slop): set[int]() for at in range(len(terms))}
    for *whole, last in runs:
        before, matches = matches, {}
        for (at, spare), taken in before.items():
            for start in range(at, min(at + spare + 1, len(terms) - len(whole))):
                end = start + len(whole)
                if (
                    terms[start:end] == whole
                    and terms[end][: len(last) if prefix else None] == last
                ):
                    found = matches.setdefault((end + 1, spare - (start - at)), set())
                    found.update(taken, range(start, end + 1))
    return set().union(*matches.values())
