"""Reads the query syntax into a tree.

The syntax is tantivy's. Its own parser is not used because that gives no place for most errors,
rejects U+3000 and apostrophes, and takes the colons of clock times and URLs for field names.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, NoReturn, TypeAlias

from hancut._errors import LimitError, QueryError
from hancut._terminal import printable
from hancut.search._fields import listed

MAX_DEPTH = 32

Occur: TypeAlias = Literal["should", "must", "must_not"]


@dataclass(slots=True)
class Term:
    """Bare or quoted text. `at` is its offset in the query."""

    at: int
    field: str | None
    text: str
    quoted: bool = False
    slop: int = 0
    prefix: bool = False
    suffix: bool = False

    @property
    def is_bare(self) -> bool:
        """Whether it is plain text, with neither quotes nor a `*`."""
        return not (self.quoted or self.prefix or self.suffix)


@dataclass(slots=True)
class Bounds:
    """A range, with `None` for an open end."""

    at: int
    field: str
    low: str | None
    high: str | None
    include_low: bool = True
    include_high: bool = True


@dataclass(slots=True)
class Star:
    """`*` for every document, or `field:*` for those with a value."""

    field: str | None


@dataclass(slots=True)
class Group:
    """Clauses in brackets or joined by AND, or one clause with a boost."""

    clauses: list[tuple[Occur, Tree]]
    boost: float = 1.0
    field: str | None = None
    """The field that is named before its brackets."""
    is_choice: bool = False
    """Whether its clauses were joined by OR, rather than set side by side."""


Tree: TypeAlias = Term | Bounds | Star | Group

_OPEN, _CLOSE, _COLON, _QUOTES = "(（", ")）", ":：", '"“”＂'
_BREAK = rf"\s{_OPEN}{_CLOSE}{_QUOTES}"
_END = rf"(?![^{_BREAK}^])"
_QUOTED = (
    r'"(?:\\.|[^"\\])*"'
    r"|[“”](?:\\.|[^“”\\])*[“”]"
    rf"|[{_QUOTES}](?:\\.|[^{_QUOTES}\\])*[{_QUOTES}]"
    rf"|'(?:\\.|[^'\\])*'(?![^{_BREAK}^~*\]}}])"
)
_BOUND = rf"(?:{_QUOTED}|[^{_BREAK}^\]}}]+)"

_BLANKS = re.compile(r"\s*")
_OPERATOR = re.compile(rf"(AND|OR){_END}")
# A full-width sign is also a dash in prose, so it counts only at the start of a term.
# A doubled sign is text, as in --force.
_SIGN = re.compile(rf"([+-])(?!\1)|(?<![^\s{_OPEN}])[＋－](?=[^\s{_CLOSE}＋－])")
_NOT = re.compile(rf"NOT{_END}\s*")
_FIELD = re.compile(rf"((?:\\.|[^{_BREAK}{_COLON}\\^])+)[{_COLON}]\s*")
_LIKE_A_FIELD = re.compile(rf"[A-Za-z_]\w*[{_COLON}](?![/:\\])", re.ASCII)
# Chinese before a colon is mostly prose, except before a comparison or a range, and in a filter.
_LIKE_A_RANGE = re.compile(rf"[^\W\d]\w*[{_COLON}]\s*(?:[<>]|[\[{{]\S+\s+TO\s)")
_LIKE_A_FILTER = re.compile(rf"[^\W\d]\w*(?<!\d)[{_COLON}](?![/:\\])")
_PHRASE = re.compile(rf"({_QUOTED})(?:~(\d*)|(\*))?", re.DOTALL)
_WORD = re.compile(rf"(?:\\.|[^{_BREAK}^])+", re.DOTALL)
_RANGE = re.compile(rf"([\[{{])\s*({_BOUND})\s+TO\s+({_BOUND})\s*([\]}}])")
_COMPARISON = re.compile(rf"([<>])(=?)\s*({_BOUND})?")
_SET = re.compile(r"IN\s*\[\s*")
_ELEMENT = re.compile(rf"({_BOUND})\s*")
_BOOST = re.compile(r"\^(\d{1,6}(?:\.\d+)?(?![\d.]))?")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


def parse(query: str, fields: Collection[str] | None, is_filter: bool, nests_or: bool) -> Group:
    """Parse `query`. With `fields` of `None`, any name that looks like a field is one.

    With `nests_or`, clauses that OR joins form a group. Without it, OR is the same as whitespace.
    """
    parser = _Parser(query, fields, is_filter, nests_or)
    group = parser.clauses(None, 0)
    if parser.at < len(query):
        fail(query, parser.at, "this bracket closes nothing")
    return group


def fail(query: str, at: int, problem: str) -> NoReturn:
    """Raise a `QueryError` that points at `query[at]`."""
    shown = printable(f"{query[max(0, at - 20) : at]}▶{query[at : at + 20]}")
    raise QueryError(f"{problem}, at character {at + 1} of the query: {shown}")


class _Parser:
    def __init__(
        self, query: str, fields: Collection[str] | None, is_filter: bool, nests_or: bool
    ) -> None:
        self.nests_or = nests_or
        self.query = query
        self.fields = fields
        self.field_shapes = _LIKE_A_FIELD, _LIKE_A_FILTER if is_filter else _LIKE_A_RANGE
        self.at = 0

    def clauses(self, field: str | None, depth: int) -> Group:
        """Clauses up to a closing bracket or the end. AND binds tightest, and then OR."""
        chains: list[list[tuple[Occur, Tree]]] = []
        after_or: set[int] = set()
        while not self._at_end():
            operator = self._take(_OPERATOR)
            if operator and (not chains or self._at_end() or _OPERATOR.match(self.query, self.at)):
                fail(self.query, operator.start(), f"{operator[1]} needs a term on each side")
            if not operator or operator[1] == "OR":
                chains.append([])
            if operator and operator[1] == "OR":
                after_or.add(len(chains) - 1)
            chains[-1].append(self._clause(field, depth))

        clauses: list[tuple[Occur, Tree]] = []
        for number, chain in enumerate(chains):
            is_beside_or = number in after_or or number + 1 in after_or
            clause = chain[0]
            if len(chain) > 1 or (is_beside_or and clause[0] == "must_not"):
                clause = "should", Group([("must" if o == "should" else o, t) for o, t in chain])
            if self.nests_or and is_beside_or:
                if number not in after_or:
                    choice = Group([], is_choice=True)
                    clauses.append(("should", choice))
                choice.clauses.append(clause)
            else:
                clauses.append(clause)
        return Group(clauses, field=field)

    def _clause(self, field: str | None, depth: int) -> tuple[Occur, Tree]:
        start = self.at
        if depth > MAX_DEPTH:
            raise LimitError(f"the query is nested more than {MAX_DEPTH} deep")
        if self._take(_NOT):
            if self._at_end() or _OPERATOR.match(self.query, self.at):
                fail(self.query, start, "NOT needs a term after it")
            inner, tree = self._clause(field, depth + 1)
            return "must_not", Group([(inner, tree)]) if inner == "must_not" else tree
        occur: Occur = "should"
        if sign := self._take(_SIGN):
            occur = "must" if sign[0] in "+＋" else "must_not"
            if self.query[self.at : self.at + 1].isspace() or self._at_end():
                fail(self.query, start, f"{self.query[start]} needs a term right after it")
        tree = self._operand(field, depth)
        if boost := self._take(_BOOST):
            if not boost[1]:
                fail(self.query, boost.start(), "^ needs a number under a million, as in 长江^2")
            tree = Group([("should", tree)], float(boost[1]))
        return occur, tree

    def _operand(self, field: str | None, depth: int) -> Tree:
        field = self._field() or field
        start = self.at
        if self._sees(_OPEN):
            self.at += 1
            group = self.clauses(field, depth + 1)
            if not self._sees(_CLOSE):
                fail(self.query, start, "this bracket is never closed")
            if not group.clauses:
                fail(self.query, start, "these brackets are empty")
            self.at += 1
            return group
        if field is not None and (values := self._values(field)):
            return values
        if phrase := self._take(_PHRASE):
            if phrase[2] == "" or len(phrase[2] or "") > 6:
                fail(self.query, phrase.end(1), '~ needs a small number, as in "长江 大桥"~2')
            return Term(
                start, field, _unquote(phrase[1]), True, int(phrase[2] or 0), bool(phrase[3])
            )
        if self._sees(_QUOTES):
            fail(self.query, start, "this quote is never closed")
        word = self._take(_WORD) or fail(self.query, start, "a term is missing")
        if word[0] == "*":
            return Star(field)
        prefix = word[0].endswith("*") and not word[0].endswith("\\*")
        suffix = word[0].startswith("*")
        text = _ESCAPE.sub(r"\1", word[0][suffix : -1 if prefix else None])
        return Term(start, field, text, prefix=prefix, suffix=suffix)

    def _field(self) -> str | None:
        found = _FIELD.match(self.query, self.at)
        if not found:
            return None
        name = _ESCAPE.sub(r"\1", found[1])
        if self.fields is None or name not in self.fields:
            if not any(shape.match(self.query, self.at) for shape in self.field_shapes):
                return None
            if self.fields is not None:
                known = listed(self.fields)
                problem = (
                    f"there is no field {name!r} (the fields are {known}; quote text with a colon)"
                )
                fail(self.query, self.at, problem)
        self.at = found.end()
        return name

    def _values(self, field: str) -> Tree | None:
        """A range, a comparison or a set, if one starts here."""
        start = self.at
        if found := self._take(_RANGE):
            low, high = (None if bound == "*" else _unquote(bound) for bound in found.group(2, 3))
            return Bounds(start, field, low, high, found[1] == "[", found[4] == "]")
        if self._sees("[{"):
            fail(self.query, start, "a range is written [1 TO 5], or {1 TO 5} without its ends")
        if found := self._take(_COMPARISON):
            bound = _unquote(found[3] or fail(self.query, start, f"{found[1]} needs a value"))
            if found[1] == ">":
                return Bounds(start, field, bound, None, include_low=bool(found[2]))
            return Bounds(start, field, None, bound, include_high=bool(found[2]))
        if self._take(_SET):
            members = Group([], is_choice=True)
            while found := self._take(_ELEMENT):
                members.clauses.append(
                    ("should", Term(found.start(), field, _unquote(found[1]), True))
                )
            if not self._sees("]"):
                fail(self.query, start, "this set is never closed")
            self.at += 1
            return members
        return None

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.query, self.at)
        if found:
            self.at = found.end()
        return found

    def _sees(self, characters: str) -> bool:
        return self.at < len(self.query) and self.query[self.at] in characters

    def _at_end(self) -> bool:
        """Skip blanks, and say whether the query or a group ends here."""
        self._take(_BLANKS)
        return self.at == len(self.query) or self._sees(_CLOSE)


def _unquote(text: str) -> str:
    quoted = len(text) > 1 and text[0] in f"{_QUOTES}'" and text[-1] in f"{_QUOTES}'"
    return _ESCAPE.sub(r"\1", text[1:-1] if quoted else text)
