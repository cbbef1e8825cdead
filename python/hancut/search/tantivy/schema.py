"""How fields and documents are laid out in a tantivy index."""

from __future__ import annotations

import zlib

import tantivy

from hancut.search._documents import Checked
from hancut.search._fields import engine_field
from hancut.search._parts import parts_of
from hancut.search._settings import Settings

from .field import add_text_parts, fill_text_parts

SOURCE = "source"
ID = engine_field("id")


def make_schema(settings: Settings) -> tantivy.Schema:
    """The schema of a new index."""
    builder = tantivy.SchemaBuilder()
    builder.add_bytes_field(SOURCE, stored=True)
    for name, field in settings.fields.items():
        parts = parts_of(field, settings.format)
        if field.kind == "text":
            add_text_parts(builder, name, parts)
            continue
        for part in (engine_field(name, part) for part in parts):
            if field.kind == "keyword":
                builder.add_text_field(part, fast=True, tokenizer_name="raw", index_option="basic")
            elif field.kind == "float":
                builder.add_float_field(part, indexed=True, fast=True)
            else:
                builder.add_integer_field(part, indexed=True, fast=True)
    return builder.build()


def checksum(source: bytes) -> bytes:
    """What is stored after a document, to notice damage that is done while an index is open."""
    return zlib.crc32(source).to_bytes(4)


def make_documents(settings: Settings, batch: list[Checked]) -> list[tantivy.Document]:
    """Analyze a batch."""
    documents = []
    for checked in batch:
        document = tantivy.Document()
        document.add_bytes(SOURCE, checked.source)
        document.add_bytes(SOURCE, checksum(checked.source))
        for name, values in checked.values.items():
            for value in values:
                if isinstance(value, str):
                    document.add_text(engine_field(name), value)
                elif isinstance(value, int):
                    document.add_integer(engine_field(name), value)
                else:
                    document.add_float(engine_field(name), value)
        for name, values in checked.local_times.items():
            for value in values:  # tantivy ignores a field that an older schema lacks.
                document.add_integer(engine_field(name, "local"), int(value))
        documents.append(document)
    for name, field in settings.fields.items():
        if field.kind == "text":
            texts = [checked.texts.get(name, []) for checked in batch]
            fill_text_parts(settings.analyzer, name, field, documents, texts)
    return documents
