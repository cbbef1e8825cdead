"""One tantivy index: its schema, its writer and its snapshots for searching."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tantivy
from tantivy import Query

from hancut._errors import SearchIndexError
from hancut.search._documents import Checked, load
from hancut.search._fields import value_field
from hancut.search._index import Page
from hancut.search._settings import Settings
from hancut.search.query.plan import Bool, Everything, Node, Text

from .compiler import Compiler, count
from .field import TantivyField
from .folder import Generation, Reporting
from .shortlist import rank

_SOURCE = "source"
_ID = value_field("id")
_WRITER_MEMORY = 128_000_000
_SEEN_BYTES = 1 << 24
_SCAN_STEP = 200_000
_searching = Reporting("tantivy could not run the search")


class Engine:
    """A generation of an index, in a folder or in memory."""

    def __init__(
        self, settings: Settings, path: Path | None, generation: Generation, *, new: bool
    ) -> None:
        self.settings = settings
        self.generation = generation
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
        # The writer gets no local name: a traceback would keep it, and with it the lock.
        seen, committed = self._seen, self._committed
        has_documents = committed.num_docs > 0
        for checked, document in zip(batch, documents, strict=True):
            # Each deletion stays in memory until the commit and is looked up in every segment.
            # So new ids skip it, by a Bloom filter whose errors only cost a needless deletion.
            code = hash(checked.id)
            slot, bit = (code >> 3) % _SEEN_BYTES, 1 << (code & 7)
            if seen[slot] & bit or (has_documents and committed.doc_freq(_ID, checked.id)):
                self._writer.delete_documents_by_term(_ID, checked.id)
            seen[slot] |= bit
            self._writer.add_document(document)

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
        self._compiler = Compiler(schema, settings.fields, searcher)

    def __len__(self) -> int:
        return self.searcher.num_docs

    def find(self, plan: Node, page: Page) -> Sequence[tuple[float | None, dict[str, Any]]]:
        """The score and document of each hit."""
        # tantivy reserves memory for the whole page, however few documents there are.
        limit = min(page.limit, len(self) - page.offset)
        if limit <= 0:
            return []
        if page.sort is None:
            return rank(self, plan, page.offset, page.offset + limit)
        found = self._search(
            _unranked(plan),
            limit=limit,
            offset=page.offset,
            order_by_field=value_field(page.sort),
            order=tantivy.Order.Desc if page.descending else tantivy.Order.Asc,
        )
        return [(None, self.document(address)) for _, address in found]

    def count(self, plan: Node) -> int:
        """How many documents match."""
        with _searching:
            return count(self.searcher, self._compiler.compile(_unranked(plan)))

    def ids(self, prefix: str) -> Iterator[str]:
        """The ids that start with `prefix`, in order."""
        terms = self.searcher.terms_with_prefix(_ID, prefix, filter_query=Query.all_query())
        return iter(sorted(term for term, documents in terms if documents))

    def documents(self) -> Iterator[dict[str, Any]]:
        """Every stored document."""
        for offset in range(0, len(self), _SCAN_STEP):
            for _, address in self._search(Everything(), limit=_SCAN_STEP, offset=offset):
                yield self.document(address)

    def top(self, plan: Node, limit: int) -> list[tuple[float, tantivy.DocAddress]]:
        """The score and address of the best matches."""
        return self._search(plan, limit=limit)

    def document(self, address: tantivy.DocAddress) -> dict[str, Any]:
        """The stored document at an address."""
        with _searching:
            source: Any = self.searcher.doc(address).get_first(_SOURCE)
            return load(source)

    def _search(self, plan: Node, **options: Any) -> list[tuple[Any, tantivy.DocAddress]]:
        with _searching:
            return self.searcher.search(self._compiler.compile(plan), count=False, **options).hits


def _unranked(plan: Node) -> Node:
    """A plan for the same documents, without the clauses that only score."""
    if isinstance(plan, Text):
        return Bool(should=plan.matching())
    if not isinstance(plan, Bool):
        return plan
    should = () if plan.must else tuple(map(_unranked, plan.should))
    return replace(plan, must=tuple(map(_unranked, plan.must)), should=should)
