"""A slower form of a phrase with a prefix or a suffix, which has no limit on its completions.

OpenSearch makes a clause of each completion, and refuses more than 1,024. This form finds the
documents that hold the units anywhere, and looks for the phrase in their stored terms.
"""

from __future__ import annotations

import re
from typing import Any

from .compiler import Json

_HOLDS_PHRASE = """
    def values = params._source[params.field];
    for (String terms : values) {
        if ((' ' + terms).contains(params.phrase)) return 1;
    }
    return 0;
"""


def without_completions(query: Any) -> Any:
    """The same request, with each such phrase in the slower form."""
    if isinstance(query, list):
        return list(map(without_completions, query))
    if not isinstance(query, dict):
        return query
    if any("span_multi" in span for span in query.get("span_near", {}).get("clauses", ())):
        return _scanned(query["span_near"])
    return {key: without_completions(value) for key, value in query.items()}


def _scanned(near: Json) -> Json:
    required, phrase = [], ""
    for span in near["clauses"]:
        term = span["span_multi"]["match"] if "span_multi" in span else {"term": span["span_term"]}
        required.append(term)
        ((kind, ((field, value),)),) = ((kind, body.items()) for kind, body in term.items())
        if kind == "wildcard":
            phrase = re.sub(r"\\(.)", r"\1", value["value"].removeprefix("*"))
        else:
            phrase += " " + (value if kind == "term" else value["value"])
    if kind != "prefix":
        phrase += " "
    script = {"source": _HOLDS_PHRASE, "params": {"field": field, "phrase": phrase}}
    holders = {
        "script_score": {"query": {"bool": {"filter": required}}, "script": script, "min_score": 1}
    }
    return {"constant_score": {"filter": holders, "boost": near["boost"]}}
