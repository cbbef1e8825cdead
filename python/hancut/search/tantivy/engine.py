"""One tantivy index: its writer, and the snapshot of its last commit."""

from __future__ import annotations

from pathlib import Path

import tantivy

from hancut._errors import SearchIndexError
from hancut.search._documents import Checked
from hancut.search._settings import Settings

from .folder import Generation
from .schema import ID, make_documents, make_schema
from .snapshot import Snapshot

_WRITER_MEMORY = 128_000_000
_SEEN_BYTES = 1 << 24


class Engine:
    """A generation of an index, in a folder or in memory."""

    def __init__(
        self, settings: Settings, path: Path | None, generation: Generation, *, new: bool
    ) -> None:
        self.settings = settings
        self.generation = generation
        folder = None if path is None else str(path)
        if folder is None or new:
            self.index = tantivy.Index(make_schema(settings), folder)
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
        return make_documents(self.settings, batch)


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
            if seen[slot] & bit or (has_documents and committed.doc_freq(ID, checked.id)):
                self._writer.delete_documents_by_term(ID, checked.id)
            seen[slot] |= bit
            self._writer.add_document(document)

    def delete(self, ids: list[str]) -> None:
        """Delete documents."""
        for key in ids:
            self._writer.delete_documents_by_term(ID, key)

    def commit(self) -> None:
        """Make the changes durable."""
        self._writer.commit()

    def finish(self) -> None:
        """Let merges end, and give up the lock."""
        self._writer.wait_merging_threads()

    def abandon(self) -> None:
        """Give up the lock and anything uncommitted, even if a traceback keeps this object."""
        del self._writer
