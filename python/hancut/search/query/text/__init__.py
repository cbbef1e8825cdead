"""Plans text without operators: which documents it finds, and the terms that rank them."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import accumulate

from hancut._analysis.analyzer import Analyzer
from hancut.search._fields import Part
from hancut.search.query.plan import (
    AnyTerm,
    Bool,
    Node,
    Phrase,
    Text,
    Units,
    all_of,
    any_of,
    leaves,
)

from .ranking import Frequencies, scores, spelling_scores
from .spellings import Spelling, spellings
from .typing import Complete, typed_ways
from .words import Key, Reading, Word

ROOM = 500
"""The most clauses that a text spends on one field, except to require its words."""


def plan_text(
    analyzer: Analyzer,
    text: str,
    boosts: Mapping[str, float],
    share: float = 0,
    room: int = ROOM,
    frequencies: Frequencies | None = None,
    pinyin: Collection[str] = (),
    complete: Complete | None = None,
) -> Text:
    """Plan a text of whose words a document must hold `share`, and at least one.

    Where the `room` for clauses in a field runs out, the score has fewer terms. No word is lost.
    The fields in `pinyin` are also searched by sound. With `complete`, the text may be unfinished.
    """
    reading = Reading(analyzer, text)
    others = spellings(reading)
    words = respelt_words(reading, others)
    distinct = list({reading.terms[word.start : word.end]: word for word in words}.values())
    needed = math.ceil(round(share * len(distinct), 6))
    ways = typed_ways(text, reading, boosts, room // 4, frequencies, pinyin, complete)
    if not share or not distinct:
        match = _held(list(with_inner(words)), boosts, room // 3)
        # The parts of a compound are among its inner words, but those of an identifier are not.
        chains = [word for word in distinct if word.parts and not word.parts[0].runs]
        spent = accumulate(len(word.parts) for word in chains)
        found = [
            _held_apart(word, boosts)
            for word, n in zip(chains, spent, strict=True)
            if n <= room // 8
        ]
        match = any_of([match, *found, *(node for way in ways for node in way.for_any(distinct))])
    else:
        held = [
            any_of([_held_whole(word, boosts), *(n for way in ways for n in way.for_word(word))])
            for word in distinct
        ]
        match = all_of(held) if needed == len(held) else Bool(should=tuple(held), minimum=needed)

    room -= math.ceil(sum(1 for _ in leaves(match)) / max(len(boosts), 1))
    typed = [term for way in ways for term in way.scores()]
    room -= math.ceil(len(typed) / max(len(boosts), 1))
    terms = []
    if others and room > 0:
        terms = spelling_scores(analyzer, reading, others[: room // 4 + 1], boosts, frequencies)
        terms = sorted(terms, key=lambda term: term.part != "words")[: room // 2 * len(boosts)]
        room -= math.ceil(len(terms) / max(len(boosts), 1))
    return Text(match, scores(reading, boosts, max(room, 0)) + terms + typed, reading.fragments())


def respelt_words(reading: Reading, others: list[Spelling]) -> list[Word]:
    """The words of a text, each with the other spellings that it is part of."""
    words, terms = reading.words(), reading.terms
    ends = [word.end for word in words]

    def touching(start: int, end: int) -> Iterator[Word]:
        for at in range(bisect_right(ends, start), len(words)):
            if words[at].start >= end:
                return
            family = words[at], *words[at].parts, *words[at].inner
            yield from (word for word in family if word.start < end and start < word.end)

    for start, end, units in others:
        for word in touching(start, end):
            word.add_run(terms[word.start : start] + units + terms[end : word.end])
    for term, start, end in reading.joined():
        for word in touching(start, end):
            if start <= word.start and word.end <= end:
                word.terms.append(("units", term))
    for term, start, end in reading.pairs:
        if reading.units[end - 1].is_mark:  # So that the + of B+树 is highlighted
            for word in touching(start, end):
                if (word.start, word.end) == (start, end - 1):
                    word.terms.append(("pairs", term))
    return words


def with_inner(words: list[Word]) -> Iterator[Word]:
    """The words of which any one is enough for a hit."""
    for word in words:
        yield word
        yield from word.inner


def _held_whole(word: Word, fields: Iterable[str]) -> Node:
    whole = _held([word], fields, len(word.runs))
    return any_of([whole, _held_apart(word, fields)]) if word.parts else whole


def _held_apart(word: Word, fields: Iterable[str]) -> Node:
    return all_of([_held_whole(part, fields) for part in word.parts])


def _held(words: list[Word], fields: Iterable[str], most_phrases: int) -> Node:
    """What matches a document that holds one of `words` in one of `fields`."""
    keys: list[Key] = [key for word in words for key in word.terms]
    runs: list[Units] = list({run: None for word in words for run in word.runs})
    if len(runs) > most_phrases:
        # Any number of terms is one clause. A short run is nearly always a word or a pair.
        runs.sort(key=len, reverse=True)
        for run in runs[most_phrases:]:
            keys += [("words", "".join(run)), ("pairs", "".join(run))]
        del runs[most_phrases:]
    terms: dict[Part, list[str]] = {}
    for part, term in dict.fromkeys(keys):
        terms.setdefault(part, []).append(term)
    found: list[Node] = [AnyTerm(field, *item) for field in fields for item in terms.items()]
    return any_of(found + [Phrase(field, (run,)) for field in fields for run in runs])
