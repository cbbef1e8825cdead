"""How fields and documents are laid out in a tantivy index."""

from __future__ import annotations

import zlib
from codecs import utf_16_le_decode, utf_16_le_encode
from collections.abc import Callable
from typing import Any

import tantivy
from tantivy import Document

from hancut.search._batches import Batch
from hancut.search._fields import engine_field
from hancut.search._parts import parts_of
from hancut.search._settings import Settings

from .field import add_each, add_text_parts, fill_text_parts

SOURCE = "source"
ID = engine_field("id")

_ADDERS: dict[str, Callable[[Document, str, Any], None]] = {
    "keyword": Document.add_text,
    "integer": Document.add_integer,
    "float": Document.add_float,
    "date": Document.add_integer,
}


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


def packed(source: bytes) -> bytes:
    """A document's JSON in UTF-16 where that is shorter, as it is for Chinese."""
    try:
        wide = utf_16_le_encode(source.decode())[0]
    except UnicodeDecodeError:  # Two lone surrogates would come back as one character.
        return source
    return wide if len(wide) < len(source) else source


def unpacked(stored: bytes) -> str:
    """The JSON of a stored document, which starts with a brace."""
    return stored.decode(errors="surrogatepass") if stored[1] else utf_16_le_decode(stored)[0]


def make_documents(settings: Settings, batch: Batch) -> list[Document]:
    """Analyze a batch."""
    documents = [Document() for _ in batch.ids]
    sources = list(map(packed, batch.sources)) if settings.format > 2 else batch.sources
    add_each(Document.add_bytes, documents, SOURCE, sources)
    add_each(Document.add_bytes, documents, SOURCE, map(checksum, sources))
    # tantivy ignores a part that an older schema lacks.
    for name, part, (rows, values) in batch.values():
        add = _ADDERS[settings.fields[name].kind]
        add_each(add, map(documents.__getitem__, rows), engine_field(name, part), values)
    for name, field in settings.fields.items():
        if field.kind == "text":
            rows, texts = batch.columns[name]
            fill_text_parts(settings.analyzer, name, field, [documents[row] for row in rows], texts)
    return documents
