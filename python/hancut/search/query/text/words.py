"""The words of a query's text, and the ways in which a document may hold each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from hancut._analysis.analyzer import Analyzer
from hancut._native import search as native
from hancut.search._fields import Part
from hancut.search.query.plan import Units

from .numerals import NUMERALS

Key: TypeAlias = tuple[Part, str]
"""A term, with the part of a text field that it is looked up in."""

_LONGEST_RUN = 8
_SHORTEST_PART = 3


class Unit(NamedTuple):
    """A unit of a query."""

    term: str
    is_mark: bool
    follows_blank: bool
    ends_known_pair: bool


class Token(NamedTuple):
    """A term, and the units that it covers."""

    term: str
    start: int
    end: int


@dataclass(slots=True)
class Word:
    """A word of a query. A document holds it by one of `terms` or `runs`, or by all its `parts`."""

    start: int
    end: int
    terms: list[Key] = field(default_factory=list)
    runs: list[Units] = field(default_factory=list)
    parts: list[Word] = field(default_factory=list)
    inner: list[Word] = field(default_factory=list)
    """The words inside it that are enough for a hit, where any word will do."""

    def add_run(self, run: Units) -> None:
        """Let it be found wherever these units stand together."""
        if len(run) == 1:
            self.terms.append(("units", run[0]))
        else:
            self.runs.append(run)


class Reading:
    """A text, analyzed as a document's would be. Folded text skips the character filters."""

    def __init__(self, analyzer: Analyzer, text: str, is_folded: bool = False) -> None:
        units, tokens, pairs, self.synonyms = native.query_terms(analyzer, text, is_folded)
        self.units = list(map(Unit._make, units))
        self.terms: Units = tuple(unit[0] for unit in units)
        self.pairs = list(map(Token._make, pairs))
        self._joined = {(start, end): term for term, start, end in pairs}
        words = [Token._make(t) for t in tokens if not all(u[1] for u in units[t[1] : t[2]])]
        self.tokens = self._with_stop_words(words) if words else self._as_typed()
        """Its words, and the words inside them."""
        self.outer: list[list[Token]] = []
        """Each word that is inside no other, followed by those inside it."""
        for token in self.tokens:
            if not self.outer or token.end > self.outer[-1][0].end:
                self.outer.append([])
            self.outer[-1].append(token)

    def words(self) -> list[Word]:
        """The words that are inside no other."""
        words = []
        for token, *inside in self.outer:
            word = self._word(token)
            word.terms += [("words", t.term) for t in inside if t[1:] == token[1:]]
            inside = [t for t in inside if t[1:] != token[1:]]
            word.inner = [self._word(t) for t in inside if self._stands_alone(t, token)]
            word.parts = self._chain(token) or [self._word(t) for t in _tiling(token, inside)]
            words.append(word)
        return words

    def fragments(self) -> dict[Units, list[Units]]:
        """Each word of one character, with the longer runs that it was typed in."""
        fragments: dict[Units, list[Units]] = {}
        for ((_, a, b), *_), ((_, c, d), *_) in pairwise(self.outer):
            if b == c and not self.units[b].follows_blank:
                for run in (self.terms[a:b], self.terms[b:d]):
                    if len(run) == len(run[0]) == 1:
                        fragments.setdefault(run, []).append(self.terms[a:d])
        return fragments

    def joined(self) -> Iterator[Token]:
        """The runs of letters that a document may write as one: `pro max` as `promax`."""
        return (pair for pair in self.pairs if pair.term.isascii() and pair.term.isalpha())

    def _word(self, token: Token) -> Word:
        run = self.terms[token.start : token.end]
        word = Word(token.start, token.end)
        word.add_run(run)
        if not native.is_han(token.term) or token.term != "".join(run):
            word.terms.append(("words", token.term))  # It may be a stem.
            if joined := run[0] if len(run) == 1 else self._joined.get(token[1:]):
                word.terms.append(("pairs", joined))
        return word

    def _stands_alone(self, token: Token, outer: Token) -> bool:
        """Whether a word inside another means something alone, unlike the g of 256g."""
        text = "".join(self.terms[token.start : token.end])
        if not text.isascii():
            return len(text) > 1
        is_quantity = outer.term.isascii() and outer.term[0].isdigit()
        return len(text) >= _SHORTEST_PART and not is_quantity

    def _chain(self, token: Token) -> list[Word]:
        """A long identifier as its overlapping pairs, so that its spacing does not matter."""
        pieces = [at for at in range(token.start, token.end) if not self.units[at].is_mark]
        links = [(first, last + 1) for first, last in pairwise(pieces)]
        if len(links) < 2 or not all(link in self._joined for link in links):
            return []
        return [Word(*link, [("pairs", self._joined[link])]) for link in links]

    def _with_stop_words(self, tokens: list[Token]) -> list[Token]:
        """Give a lone character back a stop word that is more likely part of a name.

        That is so if the two were typed on their own, or make a known word with 的, as 美的 does.
        """
        units = self.units
        covered = {at for _, start, end in tokens for at in range(start, end)}
        joints = {
            at
            for at, (before, unit) in enumerate(pairwise(units), 1)
            if not (before.is_mark or unit.is_mark or unit.follows_blank)
        }
        for number, (term, start, end) in enumerate(tokens):
            for joint, other in ((end, end), (start, start - 1)) if len(term) == 1 else ():
                if joint not in joints or other in covered:
                    continue
                name = "".join(self.terms[joint - 1 : joint + 1])
                is_alone = joint - 1 not in joints and joint + 1 not in joints
                is_known = units[joint].ends_known_pair and name.endswith("的")
                if native.is_han(name) and (is_alone or is_known):
                    tokens[number] = Token(name, joint - 1, joint + 1)
        return tokens

    def _as_typed(self) -> list[Token]:
        """For text of stop words alone: what stands between its whitespace and punctuation."""
        words: list[Token] = []
        for at, unit in enumerate(self.units):
            if unit.is_mark:
                continue
            joins = words and words[-1].end == at < words[-1].start + _LONGEST_RUN
            before, start, _ = words.pop() if joins and not unit.follows_blank else ("", at, at)
            words.append(Token(before + unit.term, start, at + 1))
        return words


def _tiling(word: Token, inside: list[Token]) -> list[Token]:
    """The most words that make up a compound end to end, or none if it is no compound."""
    if any({first, second} <= NUMERALS for first, second in pairwise(word.term)):
        return []  # 第二十三 is not 第二 and 十三.
    best: dict[int, list[Token]] = {word.start: []}
    for token in inside:
        if token.start in best and len(token.term) > 1 and native.is_han(token.term):
            tiles = [*best[token.start], token]
            best[token.end] = max(best.get(token.end, []), tiles, key=len)
    return best.get(word.end, [])
