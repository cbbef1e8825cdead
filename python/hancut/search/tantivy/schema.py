"""How fields and documents are laid out in a tantivy index."""

from __future__ import annotations

import tantivy

from hancut.search._documents import Checked
from hancut.search._fields import value_field
from hancut.search._settings import Settings

from .field import TantivyField

SOURCE = "source"
ID = value_field("id")


def make_schema(settings: Settings) -> tantivy.Schema:
    """The schema of a new index."""
    builder = tantivy.SchemaBuilder()
    builder.add_bytes_field(SOURCE, stored=True)
    for text in _text_fields(settings):
        text.add_to(builder)
    for name, field in settings.fields.items():
        name = value_field(name)
        if field.kind == "keyword":
            builder.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
        elif field.kind == "float":
            builder.add_float_field(name, indexed=True, fast=True)
        elif field.kind != "text":
            builder.add_integer_field(name, indexed=True, fast=True)
    return builder.build()


def make_documents(settings: Settings, batch: list[Checked]) -> list[tantivy.Document]:
    """Analyze a batch."""
    documents = []
    for checked in batch:
        document = tantivy.Document()
        document.add_bytes(SOURCE, checked.source)
        for name, values in checked.values.items():
            for value in values:
                if isinstance(value, str):
                    document.add_text(value_field(name), value)
                elif isinstance(value, int):
                    document.add_integer(value_field(name), value)
                else:
                    document.add_float(value_field(name), value)
        documents.append(document)
    for field in _text_fields(settings):
        field.fill_batch(documents, [checked.texts.get(field.name, ()) for checked in batch])
    return documents


def _text_fields(settings: Settings) -> list[TantivyField]:
    return [
        TantivyField(name, settings.analyzer, stored=False)
        for name, field in settings.fields.items()
        if field.kind == "text"
    ]
