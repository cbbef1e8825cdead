"""Corrects a text to what the documents hold: "did you mean"."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from hancut._native import sounds as native
from hancut.search.query.plan import Bool, Node, Similar, Term, any_of

from .documents import Documents
from .odds import changes

MAX_LENGTH = 100
"""A longer text is not corrected."""

_SAMPLE = 20
_RUN = re.compile(r"\w+")
_LETTER = "A-Za-zÀ-ÖØ-öø-ɏＡ-Ｚａ-ｚ"
_LATIN_WORD = re.compile(rf"(?<![{_LETTER}\d])[{_LETTER}]{{3,}}(?![{_LETTER}\d:])")
"""Letters beside a digit are a model number, and those before a colon may name a field."""
_SHORT_WORD = 3
"""In a word of this length, letters may only be swapped or missing."""
_LONG_WORD = 6
"""From this length on, a Latin word may have two slips, if its first letter is right."""
_COMMON_COUNT = 50_000
"""A term in more documents than this takes long to rank by, and tells little."""
_FEWEST_TERMS = 3


def correct(documents: Documents, text: str) -> str | None:
    """The text with its misspellings corrected, or `None` if it seems to have none."""
    if len(text) > MAX_LENGTH:
        return None
    corrected = _LATIN_WORD.sub(lambda word: _latin(documents, word[0]), text)
    corrected = _RUN.sub(lambda run: _han(documents, run[0]), corrected)
    return None if corrected == text else corrected


def _latin(documents: Documents, word: str) -> str:
    """A word that finds nothing becomes the commonest of the nearest words."""
    analyzer, plan = documents.analyzer, documents.holding_all(word)
    if not analyzer.terms(word) or documents.count(plan):
        return word
    folded = "".join(documents.units(word))
    for edits in range(1, 3 if len(folded) >= _LONG_WORD else 2):
        near = any_of([Similar(name, folded, edits) for name in documents.fields])
        texts = [text for document in documents.sample(near, _SAMPLE) for text, _ in document]
        similar = native.similar_units(analyzer, folded, edits, texts)
        found = Counter(item for item in similar if _is_slip(folded, item[0], edits))
        if found:
            # Typing fast swaps letters more often than it changes one.
            swapped = {term for term, _ in found if sorted(term) == sorted(folded)}
            terms = sorted(swapped or {term for term, _ in found})
            best = max(terms, key=lambda term: documents.count(documents.holding((term,))))
            return next(spelling for (term, spelling), _ in found.most_common() if term == best)
    return word


def _is_slip(typed: str, meant: str, edits: int) -> bool:
    """Too many words are near a very short one, or two changes from any."""
    if len(typed) == _SHORT_WORD:
        return set(typed) <= set(meant)
    return edits == 1 or typed[0] == meant[0]


def _han(documents: Documents, text: str) -> str:
    """Make each likely change whose place the index does not have as it was typed."""
    if sum(not unit.isascii() for unit in documents.units(text)) < 2 or _is_held(documents, text):
        return text
    size, plan = _resembling(documents, text)
    texts = [text for document in documents.sample(plan, _SAMPLE) for text, _ in document]
    found = changes(text, texts, native.alignments(documents.analyzer, text, texts), size)
    for change in sorted(found, reverse=True):
        if change.is_likely and not _is_held(documents, change.context):
            text = text[: change.start] + change.meant + text[change.end :]
    return text


def _is_held(documents: Documents, text: str) -> bool:
    return documents.count(documents.holding(documents.units(text))) > 0


def _resembling(documents: Documents, text: str) -> tuple[int, Node]:
    """The number of documents, and what ranks them by the characters and sounds that they share."""
    units = documents.units(text)
    joined = [a + b for pair in pairwise(units) for a, b in (pair, pair[::-1])]
    terms = [Term(name, "units", unit) for name in documents.fields for unit in set(units)]
    terms += [Term(name, "words", term) for name in documents.fields for term in set(joined)]
    scores = documents.texts.scores(documents.texts.query(text))
    terms += [Term(t.field, t.part, t.term) for t in scores if t.part in ("sounds", "pairs")]
    size, counts = documents.frequencies(terms := terms[:900])
    rarest = sorted((count, at) for at, count in enumerate(counts) if count)
    kept = max(sum(count <= _COMMON_COUNT for count, _ in rarest), _FEWEST_TERMS)
    return size, Bool(should=tuple(terms[at] for _, at in rarest[:kept]))
