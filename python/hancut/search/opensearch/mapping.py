"""How fields and documents are laid out in an OpenSearch index."""

from __future__ import annotations

from collections.abc import Iterable

from hancut.search._batches import Batch
from hancut.search._fields import Part, engine_field
from hancut.search._parts import POSITIONAL, parts_of, text_terms
from hancut.search._settings import FORMAT_VERSION, Settings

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


def make_bodies(settings: Settings, batch: Batch) -> list[Json]:
    """Analyze a batch."""
    bodies: list[Json] = [{SOURCE: source_string(source)} for source in batch.sources]

    def fill(name: str, part: Part, rows: list[int], values: Iterable[object]) -> None:
        if part in parts_of(settings.fields[name], settings.format):  # An older one has fewer.
            for row, value in zip(rows, values, strict=True):
                if value or part in ("value", "local"):
                    bodies[row].setdefault(engine_field(name, part), []).append(value)

    for name, part, column in batch.values():
        fill(name, part, *column)
    for name, field in settings.fields.items():
        if field.kind == "text":
            rows, texts = batch.columns[name]
            analyzed = text_terms(settings.analyzer, field, texts)
            for at, part in enumerate(parts_of(field, FORMAT_VERSION)):
                fill(name, part, rows, (terms[at] for terms in analyzed))
    return bodies
