"""Prefixes and suffixes, as regular expressions over tantivy's terms."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from tantivy import Query, Schema, Searcher

from hancut.search.query.plan import Phrase

MOST_COMPLETIONS = 16_384
"""tantivy refuses a phrase whose patterns match more terms than this in a segment."""


def pattern(text: str, prefix: bool = False, suffix: bool = False) -> str:
    """The expression for a term that is `text`, or starts with it, or ends with it."""
    literal = "".join(f"\\x{{{ord(character):x}}}" for character in text)
    return "(?s:.*)" * suffix + literal + "(?s:.*)" * prefix


def open_phrase(schema: Schema, searcher: Searcher | None, name: str, phrase: Phrase) -> Query:
    """The query for a phrase with a prefix or a suffix."""
    ((*head, last),) = phrase.runs
    if not head:
        return Query.regex_query(schema, name, pattern(last, phrase.prefix, phrase.suffix))
    # phrase_prefix_query silently stops at the first 50 completions.
    before = [pattern(unit, suffix=phrase.suffix and not at) for at, unit in enumerate(head)]
    ends = [pattern(last, phrase.prefix)]
    if phrase.prefix and searcher is not None:
        terms = [term for term, _ in searcher.terms_with_prefix(name, last)]
        ends = list(_narrow_patterns(last, sorted(terms), MOST_COMPLETIONS - len(head)))
    forms = [Query.regex_phrase_query(schema, name, [*before, end]) for end in ends]
    return Query.disjunction_max_query(forms) if len(forms) > 1 else forms[0]


def _narrow_patterns(prefix: str, terms: list[str], most: int) -> Iterator[str]:
    """Patterns that together match the sorted `terms` with a prefix, each at most `most`."""
    if len(terms) <= most:
        yield pattern(prefix, prefix=True)
        return
    for longer, group in groupby(terms, key=lambda term: term[: len(prefix) + 1]):
        if longer == prefix:
            yield pattern(prefix)
        else:
            yield from _narrow_patterns(longer, list(group), most)
