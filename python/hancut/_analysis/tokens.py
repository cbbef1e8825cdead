"""Finishes the token classes. Rust makes them, for speed; what is seldom called is shorter here."""

import operator

from hancut._native import Token, analysis

AnalyzedToken = analysis.AnalyzedToken

_NAMES = ("text", "start", "end", "position", "position_length", "type")
_fields = operator.attrgetter(*_NAMES)


def _describe(token: AnalyzedToken) -> str:
    named = (f"{name}={getattr(token, name)!r}" for name in _NAMES[1:])
    return f"AnalyzedToken({token.text!r}, {', '.join(named)})"


def _equals(token: AnalyzedToken, other: object) -> object:
    return _fields(token) == _fields(other) if type(other) is AnalyzedToken else NotImplemented


def _add(kind: type, **members: object) -> None:
    for name, member in members.items():
        setattr(kind, name, member)


_add(
    Token,
    __match_args__=_NAMES[:3],
    __reduce__=lambda token: (Token, tuple(token)),
    __repr__=lambda token: f"Token{tuple(token)!r}",
)
_add(
    AnalyzedToken,
    type=property(analysis.token_type),
    __eq__=_equals,
    __hash__=lambda token: hash(_fields(token)),
    __reduce__=lambda token: (AnalyzedToken, _fields(token)),
    __repr__=_describe,
)
