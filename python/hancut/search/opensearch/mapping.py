"""How fields and documents are laid out in an OpenSearch index."""

from __future__ import annotations

from itertools import islice

from hancut._native import search as native
from hancut.search._documents import Checked
from hancut.search._fields import units_field, value_field, words_field
from hancut.search._settings import Settings

from .compiler import Json
from .reader import SOURCE, source_string

_TYPES = {"keyword": "keyword", "integer": "long", "float": "double", "date": "long"}


def make_mappings(settings: Settings) -> Json:
    """The mappings of a new index."""
    properties: Json = {SOURCE: {"type": "text", "index": False}}
    for name, field in settings.fields.items():
        if field.kind == "text":
            # Values of a list lie 100 positions apart by default, which is more than any slop.
            text = {"type": "text", "analyzer": "whitespace"}
            properties[words_field(name)] = text | {"index_options": "freqs"}
            properties[units_field(name)] = text
        else:
            properties[value_field(name)] = {"type": _TYPES[field.kind]}
    return {"dynamic": "strict", "properties": properties}


def make_bodies(settings: Settings, batch: list[Checked]) -> list[Json]:
    """Analyze a batch."""
    texts = [text for checked in batch for values in checked.texts.values() for text in values]
    analyzed = iter(native.index_terms(settings.analyzer, texts))
    bodies = []
    for checked in batch:
        body: Json = {SOURCE: source_string(checked.source)}
        for name, values in checked.values.items():
            body[value_field(name)] = values
        for name, strings in checked.texts.items():
            terms = list(islice(analyzed, len(strings)))
            body[words_field(name)] = [words for words, _ in terms if words]
            body[units_field(name)] = [units for _, units in terms if units]
        bodies.append(body)
    return bodies
