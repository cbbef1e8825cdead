"""Chinese full-text search in SQLite's FTS5, through apsw (`pip install "hancut[sqlite]"`).

>>> import apsw
>>> connection = apsw.Connection(":memory:")
>>> register(connection)
>>> _ = connection.execute("CREATE VIRTUAL TABLE news USING fts5(body, tokenize='hancut')")
>>> _ = connection.execute("INSERT INTO news VALUES ('南京市長江大橋')")
>>> connection.execute("SELECT highlight(news, 0, '[', ']') FROM news('长江大桥')").get
'南京市[長江大橋]'
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import chain
from typing import TYPE_CHECKING, Literal

from hancut._analysis.analyzer import Analyzer
from hancut._errors import QueryError, SettingsError
from hancut._native import search as native
from hancut.search._settings import default_analyzer
from hancut.search.query.limits import check_text

if TYPE_CHECKING:
    import apsw

__all__ = ["match_expression", "register"]

_TOKENIZE_QUERY = 0x0001  # FTS5_TOKENIZE_QUERY
_FOLDED = "\x01"
"""Starts a phrase that has passed the character filters, and that a second pass would change."""

_Tokenizer = Callable[[bytes, int, str | None], list[tuple[int, int, str]]]


def register(
    connection: apsw.Connection, analyzer: Analyzer | None = None, name: str = "hancut"
) -> None:
    """Make `tokenize='hancut'` available. Every connection that uses such a table needs this.

    The tokens are units, as the analyzer's character filters fold them. They do not depend on the
    model or on user words, so a table needs no rebuilding when those change.
    """
    chosen = analyzer or default_analyzer()

    def tokenize(utf8: bytes, reason: int, locale: str | None) -> list[tuple[int, int, str]]:
        is_query = bool(reason & _TOKENIZE_QUERY)
        is_folded = is_query and utf8.startswith(_FOLDED.encode())
        return native.byte_units(chosen, utf8, is_query, is_folded)

    def make(connection: apsw.Connection, arguments: list[str]) -> _Tokenizer:
        if arguments:
            raise SettingsError(f"the {name} tokenizer takes no arguments: register an analyzer")
        return tokenize

    connection.register_fts5_tokenizer(name, make)


def match_expression(
    text: str, analyzer: Analyzer | None = None, *, match: Literal["any", "all"] = "any"
) -> str:
    """An FTS5 query for any word of plain `text`, or for all of them, in any of their spellings.

    FTS5 reads unspaced Chinese as one phrase, so a question would find nothing by itself.
    Bind the result as the parameter of `MATCH`.

    >>> match_expression("长江的大桥")
    '"长 江" OR "大 桥"'
    """
    if match not in ("any", "all"):
        raise QueryError(f'in SQLite, match is "any" or "all", not {match!r:.60}')
    chosen = analyzer or default_analyzer()
    query = native.Query(chosen, check_text(text), "units")

    def way(clauses: list[native._Clause]) -> list[str]:
        """Its alternatives."""
        each = [[_quoted(chosen, units) for _, terms in own for units in terms] for own in clauses]
        return each[0] if len(each) == 1 else [_joined(" AND ", (_joined(" OR ", c) for c in each))]

    words = [[*chain(*map(way, ways))] for ways in query.required(match == "any", False)]
    if match == "all":
        return " AND ".join(_joined(" OR ", word) for word in words) or '""'
    # A row in which neighbouring words stand together matches once more, and so ranks higher.
    neighbours = [_quoted(chosen, units) for _, units, _ in query.scores]
    return " OR ".join(dict.fromkeys(chain(*words, neighbours))) or '""'


def _joined(operator: str, parts: Iterable[str]) -> str:
    first, *rest = dict.fromkeys(parts)
    return f"({operator.join([first, *rest])})" if rest else first


def _quoted(analyzer: Analyzer, units: str) -> str:
    if native.quoted(analyzer, units)[0] != units.split(" "):
        units = _FOLDED + units
    return '"{}"'.format(units.replace('"', '""'))
