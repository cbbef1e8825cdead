"""Bounds on what one query may cost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from hancut._errors import LimitError
from hancut.search._fields import Part

from .phrases import MAX_FORMS, spacings
from .plan import Affix, AnyTerm, Bool, Node, Phrase, Range, Text, any_of, leaves

MAX_QUERY_LENGTH = 10_000
MAX_CLAUSES = 1_000  # OpenSearch refuses more than 1,024 by default.
MAX_WILDCARDS = 100
_FEW_TERMS = 100
"""A text that scores by fewer terms is far from any cost that is worth counting."""


def check_text(text: object) -> str:
    """Refuse what is no query."""
    if not isinstance(text, str):
        raise TypeError(f"a query must be a str, not {type(text).__name__}")
    if len(text) > MAX_QUERY_LENGTH:
        raise LimitError(
            f"a query holds at most {MAX_QUERY_LENGTH:,} characters, not {len(text):,}"
        )
    return text


def limit_clauses(plan: Node, limit: int | None) -> None:
    """Cut a plan's texts down to an engine's limit, or refuse the plan. No word is lost.

    Texts first score by fewer terms. Then those of which any word will do ask for less of each.
    """
    if isinstance(plan, Text) and limit is None and len(plan.scores) < _FEW_TERMS:
        return
    texts = [leaf for leaf in leaves(plan) if isinstance(leaf, Text)]
    # Even an engine with no limit gets no more than the clauses of a few texts in each field.
    most = limit or MAX_CLAUSES * max((len(text.fields) for text in texts), default=1)
    if texts and (excess := count_clauses(plan) - most) > 0:
        scoring = sum(len(text.scores) for text in texts)
        for text in texts:
            if excess > scoring and text.reading[1]:
                text.match = _first_clauses(text.match)
        room = max(most - count_clauses(plan) + scoring, 0) // len(texts)
        for text in texts:
            # The longest terms are likely the rarest.
            text.scores = sorted(text.scores, key=lambda term: -len(term.term.encode()))[:room]
    _check_cost(plan, limit)


def _check_cost(plan: Node, limit: int | None) -> None:
    """Refuse a plan that an engine would refuse, or would take long over."""
    typed = [leaf for leaf in leaves(plan) if not isinstance(leaf, Text)]
    # A range of days is three clauses, for the engine's sake.
    counted = [leaf for leaf in typed if not (isinstance(leaf, Range) and leaf.part == "local")]
    if sum(map(count_clauses, counted)) > MAX_CLAUSES or (limit and count_clauses(plan) > limit):
        raise LimitError(
            f"the query needs more than {MAX_CLAUSES:,} clauses, one for each term in each "
            "field: search fewer fields, or pass long lists of values as a filter"
        )
    forms: Counter[str] = Counter()
    wildcards: Counter[str] = Counter()
    for leaf in typed:
        if isinstance(leaf, Phrase) and leaf.slop:
            forms[leaf.field] += spacings(len(leaf.runs), leaf.slop)
        elif (isinstance(leaf, Phrase) and (leaf.prefix or leaf.suffix)) or (
            isinstance(leaf, Affix) and leaf.suffix
        ):
            wildcards[leaf.field] += 1
    if max(forms.values(), default=0) > MAX_FORMS:
        raise LimitError(
            f"with their slop, the query's phrases have more than {MAX_FORMS} forms in all: "
            "use smaller slops or fewer such phrases"
        )
    if max(wildcards.values(), default=0) > MAX_WILDCARDS:
        raise LimitError(f"a query holds at most {MAX_WILDCARDS} terms with a *")


def _first_clauses(match: Node) -> Node:
    """What needs only the first clause of a word. Any number of terms is one clause."""

    def firsts(node: Node) -> Iterator[Node]:
        if not isinstance(node, Bool):
            yield node
        for child in node.must[:1] or node.should if isinstance(node, Bool) else ():
            yield from firsts(child)

    terms: dict[tuple[str, Part], list[str]] = {}
    prefixes: list[Node] = []
    for leaf in firsts(match):
        if isinstance(leaf, AnyTerm):
            terms.setdefault((leaf.field, leaf.part), []).extend(leaf.terms)
        elif isinstance(leaf, Phrase) and leaf.prefix:
            prefixes.append(leaf)
    return any_of([AnyTerm(*place, own) for place, own in terms.items()] + prefixes)


def count_clauses(node: Node) -> int:
    """How many clauses an engine makes of a plan."""
    count = 0
    for leaf in leaves(node):
        if isinstance(leaf, Text):
            count += count_clauses(leaf.match) + len(leaf.scores)
        else:
            count += sum(map(len, leaf.runs)) if isinstance(leaf, Phrase) and leaf.slop else 1
    return count
