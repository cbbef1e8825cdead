"""How fields and documents are laid out in an OpenSearch index."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice

from hancut.search._documents import Checked
from hancut.search._fields import Value, engine_field
from hancut.search._parts import POSITIONAL, parts_of, text_terms
from hancut.search._settings import Settings

from .compiler import Json
from .reader import SOURCE, source_string

_TYPES = {
    "text": "text",
    "keyword": "keyword",
    "integer": "long",
    "float": "double",
    "date": "long",
}


def make_mappings(settings: Settings) -> Json:
    """The mappings of a new index."""
    properties: Json = {SOURCE: {"type": "text", "index": False}}
    for name, field in settings.fields.items():
        for part in parts_of(field, settings.format):
            mapping = {"type": _TYPES[field.kind]}
            if field.kind == "text":
                # Values of a list lie 100 positions apart by default, which is more than any slop.
                mapping["analyzer"] = "whitespace"
                mapping |= {} if part in POSITIONAL else {"index_options": "freqs"}
            properties[engine_field(name, part)] = mapping
    return {"dynamic": "strict", "properties": properties}


def make_bodies(settings: Settings, batch: list[Checked]) -> list[Json]:
    """Analyze a batch."""
    bodies: list[Json] = [{SOURCE: source_string(checked.source)} for checked in batch]
    for name, field in settings.fields.items():
        parts = parts_of(field, settings.format)
        if field.kind == "text":
            texts = [text for checked in batch for text in checked.texts.get(name, ())]
            analyzed = iter(text_terms(settings.analyzer, field, texts))
        for checked, body in zip(batch, bodies, strict=True):
            columns: Iterable[Sequence[Value]] = (
                checked.values.get(name, ()),
                checked.local_times.get(name, ()),
            )
            if field.kind == "text":
                values = islice(analyzed, len(checked.texts.get(name, ())))
                columns = (list(filter(None, column)) for column in zip(*values, strict=True))
            filled = zip(parts, columns, strict=False)  # An older format has fewer parts.
            body |= {engine_field(name, part): column for part, column in filled if column}
    return bodies
