"""Compiles a query plan into OpenSearch's query DSL. A user's text only ever becomes a value."""

from __future__ import annotations

import re
from typing import Any, TypeAlias, assert_never

from hancut.search._fields import engine_field
from hancut.search.query.plan import (
    Affix,
    AnyTerm,
    Bool,
    Everything,
    Exists,
    Node,
    OneOf,
    Phrase,
    Range,
    Similar,
    Term,
    Text,
)

Json: TypeAlias = dict[str, Any]

_MAX_TERMS = 65_536  # The default of index.max_terms_count


def compile_plan(node: Node) -> Json:
    """The DSL query for a plan."""
    match node:
        case Term(field, part, term, boost):
            return {"term": {engine_field(field, part): {"value": term, "boost": boost}}}
        case Phrase():
            return _phrase(node)
        case Text(match, scores):
            return {
                "bool": {"filter": compile_plan(match), "should": list(map(compile_plan, scores))}
            }
        case Bool():
            return _bool(node)
        case AnyTerm(field, part, terms):
            return {"terms": {engine_field(field, part): terms, "boost": 0}}
        case Similar(field, term, edits, part):
            near = {"value": term, "fuzziness": edits, "rewrite": "constant_score", "boost": 0}
            return {"fuzzy": {engine_field(field, part): near}}
        case OneOf(field, values):
            slices = [values[at : at + _MAX_TERMS] for at in range(0, len(values) or 1, _MAX_TERMS)]
            return {"bool": {"should": [{"terms": {engine_field(field): part}} for part in slices]}}
        case Affix(field, text, prefix, suffix):
            return _open(engine_field(field), text, prefix, suffix)
        case Range(field, low, high, include_low, include_high, part):
            bounds = {"gte" if include_low else "gt": low, "lte" if include_high else "lt": high}
            given = {side: bound for side, bound in bounds.items() if bound is not None}
            return {"range": {engine_field(field, part): given}}
        case Exists(field, part):
            return {"exists": {"field": engine_field(field, part)}}
        case Everything():
            return {"match_all": {}}
        case _:
            assert_never(node)


def _bool(node: Bool) -> Json:
    if not node.must and not node.should:
        return {"match_none": {}}
    clauses: Json = {
        occur: [compile_plan(child) for child in children]
        for occur in ("must", "should", "must_not", "filter")
        if (children := getattr(node, occur))
    }
    if not node.must:
        clauses["minimum_should_match"] = node.minimum
    return {"bool": clauses | {"boost": node.boost}}


def _phrase(phrase: Phrase) -> Json:
    field, boost = engine_field(phrase.field, phrase.part), phrase.boost
    units = phrase.runs[0]
    if phrase.slop:
        # match_phrase's slop would let the units change places and come apart anywhere.
        runs = [_near([{"span_term": {field: unit}} for unit in run]) for run in phrase.runs]
        return _near(runs, slop=phrase.slop, boost=boost)
    if not phrase.prefix and not phrase.suffix:
        if len(units) == 1:
            return {"term": {field: {"value": units[0], "boost": boost}}}
        return {"match_phrase": {field: {"query": " ".join(units), "boost": boost}}}
    if len(units) == 1:
        return _open(field, units[0], phrase.prefix, phrase.suffix, boost)
    # match_phrase_prefix silently stops at the first 50 completions.
    spans: list[Json] = [{"span_term": {field: unit}} for unit in units]
    if phrase.suffix:
        spans[0] = {"span_multi": {"match": _open(field, units[0], False, True)}}
    if phrase.prefix:
        spans[-1] = {"span_multi": {"match": _open(field, units[-1], True, False)}}
    return _near(spans, boost=boost)


def _open(field: str, text: str, prefix: bool, suffix: bool, boost: float = 1) -> Json:
    """The terms that start with `text`, or end with it."""
    if not suffix:
        return {"prefix": {field: {"value": text, "boost": boost}}}
    pattern = "*" + re.sub(r"[*?\\]", r"\\\g<0>", text) + "*" * prefix
    return {"wildcard": {field: {"value": pattern, "boost": boost}}}


def _near(spans: list[Json], slop: int = 0, **options: float) -> Json:
    if len(spans) == 1:
        return spans[0]
    return {"span_near": {"clauses": spans, "slop": slop, "in_order": True, **options}}
