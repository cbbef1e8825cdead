"""One tantivy index: its schema, its writer and its snapshots for searching."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import tantivy
from tantivy import Occur, Query

from .._errors import SearchIndexError
from ._documents import Checked
from ._fields import value_field
from ._index import Page
from ._plan import Bool, Node, Text
from ._settings import Settings
from ._tantivy_field import TantivyField
from ._tantivy_query import Compiler, count, unscored

SHORTLIST = 100
"""How many of the best documents by words alone are scored in full."""

_SOURCE = "source"
_KEY = "key"
"""A hash of the id, which names a hit without reading its stored document."""
_ID = value_field("id")
_WRITER_MEMORY = 128_000_000
_SEEN_BYTES = 1 << 24


class Engine:
    """A generation of an index, in a folder or in memory."""

    def __init__(self, settings: Settings, path: Path | None, number: int, *, new: bool) -> None:
        self.settings = settings
        self.number = number
        self.text_fields = [
            TantivyField(name, settings.analyzer, stored=False)
            for name, field in settings.fields.items()
            if field.kind == "text"
        ]
        folder = None if path is None else str(path)
        if folder is None or new:
            self.index = tantivy.Index(self._schema(), folder)
        else:
            self.index = tantivy.Index.open(folder)
        # tantivy's own reloading lags a commit by up to half a second.
        self.index.config_reader("manual")
        self.schema = self.index.schema
        self._commit_file = None if path is None else str(path / "meta.json")
        self._latest: tuple[bytes, Snapshot] | None = None

    def snapshot(self, *, reload: bool = False) -> Snapshot:
        """The documents as of the last commit by anyone."""
        commit = b""
        if self._commit_file is not None:
            with open(self._commit_file, "rb", buffering=0) as file:
                commit = file.read()
        latest = self._latest
        if reload or latest is None or latest[0] != commit:
            self.index.reload()
            searcher = self.index.searcher()
            latest = self._latest = commit, Snapshot(self.settings, self.schema, searcher)
        return latest[1]

    def documents(self, batch: list[Checked]) -> list[tantivy.Document]:
        """Analyze a batch."""
        documents = []
        for checked in batch:
            document = tantivy.Document()
            document.add_bytes(_SOURCE, checked.source)
            document.add_integer(_KEY, zlib.crc32(checked.id.encode()))
            for name, values in checked.values.items():
                for value in values:
                    if isinstance(value, str):
                        document.add_text(value_field(name), value)
                    elif isinstance(value, int):
                        document.add_integer(value_field(name), value)
                    else:
                        document.add_float(value_field(name), value)
            documents.append(document)
        for field in self.text_fields:
            field.fill_batch(documents, [checked.texts.get(field.name, ()) for checked in batch])
        return documents

    def _schema(self) -> tantivy.Schema:
        builder = tantivy.SchemaBuilder()
        builder.add_bytes_field(_SOURCE, stored=True)
        builder.add_integer_field(_KEY, indexed=True, fast=True)
        for text in self.text_fields:
            text.add_to(builder)
        for name, field in self.settings.fields.items():
            name = value_field(name)
            if field.kind == "keyword":
                builder.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
            elif field.kind == "float":
                builder.add_float_field(name, indexed=True, fast=True)
            elif field.kind != "text":
                builder.add_integer_field(name, indexed=True, fast=True)
        return builder.build()


class Writer:
    """The changes up to one commit. It holds the write lock, and serves one thread at a time."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        try:
            self._writer = engine.index.writer(_WRITER_MEMORY)
        except ValueError as error:
            if "LockBusy" not in str(error):
                raise
            raise SearchIndexError(
                "another writer has uncommitted changes to this index, which takes one writer at "
                "a time: try again after it commits"
            ) from None
        self._committed = engine.snapshot().searcher
        self._seen = bytearray(_SEEN_BYTES)

    def add(self, batch: list[Checked], documents: list[tantivy.Document]) -> None:
        """Add documents, replacing those with the same ids."""
        seen, writer, committed = self._seen, self._writer, self._committed
        has_documents = committed.num_docs > 0
        for checked, document in zip(batch, documents, strict=True):
            # Each deletion stays in memory until the commit and is looked up in every segment.
            # So new ids skip it, by a Bloom filter whose errors only cost a needless deletion.
            code = hash(checked.id)
            slot, bit = (code >> 3) % _SEEN_BYTES, 1 << (code & 7)
            if seen[slot] & bit or (has_documents and committed.doc_freq(_ID, checked.id)):
                writer.delete_documents_by_term(_ID, checked.id)
            seen[slot] |= bit
            writer.add_document(document)

    def delete(self, ids: list[str]) -> None:
        """Delete documents."""
        for key in ids:
            self._writer.delete_documents_by_term(_ID, key)

    def commit(self) -> None:
        """Make the changes durable."""
        self._writer.commit()

    def finish(self) -> None:
        """Let merges end, and give up the lock."""
        self._writer.wait_merging_threads()

    def abandon(self) -> None:
        """Give up the lock and anything uncommitted, even if a traceback keeps this object."""
        del self._writer


class Snapshot:
    """The committed documents at one moment."""

    def __init__(
        self, settings: Settings, schema: tantivy.Schema, searcher: tantivy.Searcher
    ) -> None:
        self.settings = settings
        self.searcher = searcher
        self._schema = schema
        self._compiler = Compiler(schema, settings.fields, searcher)

    def find(self, plan: Node, page: Page) -> list[tuple[float | None, bytes]]:
        """The score and stored source of each hit."""
        # tantivy reserves memory for the whole page, however few documents there are.
        limit = min(page.limit, self.searcher.num_docs - page.offset)
        if limit <= 0:
            return []
        try:
            if page.sort is None:
                hits = self._ranked(plan, page.offset + limit)[page.offset :]
                return [(score, self._source(address)) for score, address in hits]
            found = self.searcher.search(
                self._compiler.compile(plan),
                limit,
                count=False,
                offset=page.offset,
                order_by_field=value_field(page.sort),
                order=tantivy.Order.Desc if page.descending else tantivy.Order.Asc,
            )
            return [(None, self._source(address)) for _, address in found.hits]
        except ValueError as error:
            raise SearchIndexError(f"tantivy could not run the search: {error}") from error

    def count(self, plan: Node) -> int:
        """How many documents match."""
        return count(self.searcher, self._compiler.compile(_unranked(plan)))

    def ids(self, prefix: str) -> Iterator[str]:
        """The ids that start with `prefix`, in order."""
        terms = self.searcher.terms_with_prefix(_ID, prefix, filter_query=Query.all_query())
        return iter(sorted(term for term, documents in terms if documents))

    def sources(self) -> Iterator[bytes]:
        """Every stored document."""
        # A slice of the keys at a time, so that the list of addresses stays short.
        step = 2**32 // (self.searcher.num_docs // 100_000 + 1)
        for low in range(0, 2**32, step):
            keys = Query.range_query(
                self._schema, _KEY, tantivy.FieldType.Integer, low, low + step - 1
            )
            for _, address in self._top(keys, max(count(self.searcher, keys), 1)):
                yield self._source(address)

    def _ranked(self, plan: Node, wanted: int) -> list[tuple[float, tantivy.DocAddress]]:
        """The best hits.

        Units have long postings and phrases read positions, so scoring every match in full costs
        many times what words alone do. Words therefore choose a shortlist, which is scored in full
        and comes first. It is the same for every page, so that pages never overlap.
        """
        compile = self._compiler.compile
        outer = plan if isinstance(plan, Bool) else Bool(must=(plan,))
        text, *others = (*outer.must, *outer.should) or (None,)
        if others or not isinstance(text, Text) or text.loose or outer.boost != 1:
            return self._top(compile(plan), wanted)
        by_words = replace(outer, must=(Bool(should=tuple(text.words)),), should=())
        best = self._top(compile(by_words), SHORTLIST)
        if len(best) < SHORTLIST:
            return self._top(compile(plan), wanted)

        keys: list[Any] = self.searcher.fast_field_values(_KEY, [address for _, address in best])
        shortlist = unscored(Query.term_set_query(self._schema, _KEY, keys))
        hits = self._top(self._compiler.rescore(shortlist, text), wanted)
        if wanted > len(hits):
            rest = Query.boolean_query([(Occur.Must, compile(plan)), (Occur.MustNot, shortlist)])
            floor = hits[-1][0]
            hits += [(min(score, floor), at) for score, at in self._top(rest, wanted - len(hits))]
        return hits

    def _top(self, query: Query, limit: int) -> list[tuple[float, tantivy.DocAddress]]:
        return self.searcher.search(query, limit, count=False).hits

    def _source(self, address: tantivy.DocAddress) -> bytes:
        source: Any = self.searcher.doc(address).get_first(_SOURCE)
        return bytes(source)


def _unranked(plan: Node) -> Node:
    """A plan for the same documents, without the clauses that only score."""
    if isinstance(plan, Text):
        return Bool(should=plan.matching())
    if not isinstance(plan, Bool):
        return plan
    should = () if plan.must else tuple(map(_unranked, plan.should))
    return replace(plan, must=tuple(map(_unranked, plan.must)), should=should)
