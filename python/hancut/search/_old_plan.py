"""Reads the query plan that a hit pickled by 0.1.0 holds in place of its highlights."""

from __future__ import annotations

from typing import Any

from .query import plan


class OldNode:
    """Stands for each class of that plan. Its attributes tell which."""


def __getattr__(name: str) -> type[OldNode]:
    if not name[:1].isupper():
        raise AttributeError(name)
    return OldNode


def migrate(old: OldNode) -> plan.Node:
    """A plan that highlights the same text."""
    node: dict[str, Any] = vars(old)
    match node:
        case {"must": must, "should": should}:
            return plan.Bool(should=tuple(map(migrate, must + should)))
        case {"words": words, "phrases": phrases, "units": units, "fragments": fragments}:
            leaves = units if node["loose"] else words + phrases
            return plan.Text(plan.Bool(should=tuple(map(migrate, leaves))), [], fragments)
        case {"parts": ((unit,),), "prefix": False}:
            return plan.AnyTerm(node["field"], "units", [unit])
        case {"parts": runs, "slop": slop, "prefix": prefix}:
            return plan.Phrase(node["field"], runs, slop=slop, prefix=prefix)
        case {"term": _} | {"terms": _}:
            return plan.AnyTerm(node["field"], "words", node.get("terms") or [node["term"]])
    return plan.NOTHING
