"""Bounds on what one query may cost."""

from __future__ import annotations

from collections import Counter

from hancut._errors import LimitError

from .phrases import MAX_FORMS, spacings
from .plan import Affix, AnyTerm, Node, Phrase, Range, Text, leaves

MAX_QUERY_LENGTH = 10_000
MAX_CLAUSES = 1_000  # OpenSearch refuses more than 1,024 by default.
MAX_WILDCARDS = 100


def check_text(text: object) -> str:
    """Refuse what is no query."""
    if not isinstance(text, str):
        raise TypeError(f"a query must be a str, not {type(text).__name__}")
    if len(text) > MAX_QUERY_LENGTH:
        raise LimitError(
            f"a query holds at most {MAX_QUERY_LENGTH:,} characters, not {len(text):,}"
        )
    return text


def room_for_texts(plan: Node, limit: int | None) -> int | None:
    """If a plan has too many clauses, how many its texts may have in each of their fields."""
    texts = [leaf for leaf in leaves(plan) if isinstance(leaf, Text)]
    fields = sum(len(_fields(text)) for text in texts)
    # Even an engine with no limit gets no more than the clauses of a few texts in each field.
    limit = limit or MAX_CLAUSES * max(len(set().union(*map(_fields, texts))), 1)
    if not fields or _clauses(plan) <= limit:
        return None
    return max(limit - _clauses(plan) + sum(map(_clauses, texts)), 0) // fields


def check_cost(plan: Node, limit: int | None) -> None:
    """Refuse a plan that an engine would refuse, or would take long over."""
    typed = [leaf for leaf in leaves(plan) if not isinstance(leaf, Text)]
    # A range of days is three clauses, for the engine's sake.
    counted = [leaf for leaf in typed if not (isinstance(leaf, Range) and leaf.part == "local")]
    if sum(map(_clauses, counted)) > MAX_CLAUSES or (limit and _clauses(plan) > limit):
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


def _fields(text: Text) -> set[str]:
    return {leaf.field for leaf in leaves(text.match) if isinstance(leaf, AnyTerm | Phrase)}


def _clauses(node: Node) -> int:
    count = 0
    for leaf in leaves(node):
        if isinstance(leaf, Text):
            count += _clauses(leaf.match) + len(leaf.scores)
        else:
            count += sum(map(len, leaf.runs)) if isinstance(leaf, Phrase) and leaf.slop else 1
    return count
