"""Compiles a query plan into OpenSearch's query DSL. A user's text only ever becomes a value."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias, assert_never

from hancut.search._fields import Field, units_field, value_field, words_field
from hancut.search.query.plan import (
    AnyWord,
    Bool,
    Everything,
    Exists,
    Node,
    OneOf,
    Phrase,
    Range,
    StartsWith,
    Text,
    Word,
)

Json: TypeAlias = dict[str, Any]

_MAX_TERMS = 65_536  # The default of index.max_terms_count


def compile_plan(node: Node, fields: Mapping[str, Field]) -> Json:
    """The DSL query for a plan."""
    match node:
        case Word(field, term, boost):
            return {"term": {words_field(field): {"value": term, "boost": boost}}}
        case Phrase():
            return _phrase(node)
        case Text():
            return compile_plan(node.expand(), fields)
        case Bool():
            return _bool(node, fields)
        case AnyWord(field, terms):
            return {"terms": {words_field(field): terms, "boost": 0}}
        case OneOf(field, values):
            slices = [values[at : at + _MAX_TERMS] for at in range(0, len(values) or 1, _MAX_TERMS)]
            return {"bool": {"should": [{"terms": {value_field(field): part}} for part in slices]}}
        case StartsWith(field, start):
            return {"prefix": {value_field(field): {"value": start}}}
        case Range(field, low, high, include_low, include_high):
            bounds = {"gte" if include_low else "gt": low, "lte" if include_high else "lt": high}
            given = {side: bound for side, bound in bounds.items() if bound is not None}
            return {"range": {value_field(field): given}}
        case Exists(field):
            part = units_field if fields[field].kind == "text" else value_field
            return {"exists": {"field": part(field)}}
        case Everything():
            return {"match_all": {}}
        case _:
            assert_never(node)


def _bool(node: Bool, fields: Mapping[str, Field]) -> Json:
    if not node.must and not node.should:
        return {"match_none": {}}
    clauses: Json = {
        occur: [compile_plan(child, fields) for child in children]
        for occur in ("must", "should", "must_not", "filter")
        if (children := getattr(node, occur))
    }
    if not node.must:
        clauses["minimum_should_match"] = 1
    return {"bool": clauses | {"boost": node.boost}}


def _phrase(phrase: Phrase) -> Json:
    field, boost = units_field(phrase.field), phrase.boost
    units = phrase.parts[0]
    if phrase.slop:
        # match_phrase's slop would let the units change places and come apart anywhere.
        parts = [_near([{"span_term": {field: unit}} for unit in part]) for part in phrase.parts]
        return _near(parts, slop=phrase.slop, boost=boost)
    if phrase.prefix:
        last = {"prefix": {field: {"value": units[-1], "boost": boost}}}
        if len(units) == 1:
            return last
        # match_phrase_prefix silently stops at the first 50 completions.
        spans: list[Json] = [{"span_term": {field: unit}} for unit in units[:-1]]
        spans.append({"span_multi": {"match": {"prefix": {field: units[-1]}}}})
        return _near(spans, boost=boost)
    if len(units) == 1:
        return {"term": {field: {"value": units[0], "boost": boost}}}
    return {"match_phrase": {field: {"query": " ".join(units), "boost": boost}}}


def _near(spans: list[Json], slop: int = 0, **options: float) -> Json:
    if len(spans) == 1:
        return spans[0]
    return {"span_near": {"clauses": spans, "slop": slop, "in_order": True, **options}}
