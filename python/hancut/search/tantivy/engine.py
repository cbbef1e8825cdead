"""One tantivy index: its writer, and the snapshot of its last commit."""

from __future__ import annotations

import mmap
import os
import time
from pathlib import Path

import tantivy

from hancut._errors import SearchIndexError
from hancut.search._batches import Batch
from hancut.search._settings import Settings
from hancut.search.query.plan import Node

from .files import Commit, DamageError, Files
from .folder import Generation
from .forks import ForkAware, never_free
from .schema import ID, make_documents, make_schema
from .snapshot import Snapshot
from .windows import patiently

_WRITER_MEMORY = 256_000_000
_MOST_THREADS = 4
_SMALL_BATCH_BYTES = 50_000
_SEEN_BYTES = 1 << 22
_LOCK_SECONDS = 1.0
"""A process that has just been started holds its parent's locks for a moment."""


class Engine(ForkAware):
    """A generation of an index, in a folder or in memory."""

    def __init__(
        self, settings: Settings, path: Path | None, generation: Generation, *, new: bool
    ) -> None:
        self.settings = settings
        self.generation = generation
        self.schema = make_schema(settings)
        self.files = None if path is None else Files(path)
        self._index: tantivy.Index | None = None
        self._latest: tuple[bytes, Snapshot] | None = None
        super().__init__()
        if new:
            self._index = _manual(tantivy.Index(self.schema, None if path is None else str(path)))
            self.share()

    @property
    def index(self) -> tantivy.Index:
        """tantivy's handle, which needs the right to write to the folder."""
        if (index := self._index) is None:
            assert self.files is not None
            with self.files.opening():
                index = self._index = _manual(tantivy.Index.open(str(self.files.path)))
        return index

    def writer(self, first: Batch | None = None) -> Writer:
        """Take the write lock, to add the `first` batch and others like it.

        One thread keeps up with the analysis of few or short texts. More would each write a
        segment, which slows searches and leaves the order of equal scores to chance.
        """
        is_small = first is not None and sum(map(len, first.sources)) < _SMALL_BATCH_BYTES
        return Writer(self, 1 if is_small else min(os.cpu_count() or 1, _MOST_THREADS))

    def snapshot(self, *, reload: bool = False) -> Snapshot:
        """The documents as of the last commit by anyone."""
        content = b"" if self.files is None else self.files.last_commit()
        latest = self._latest
        if reload or latest is None or latest[0] != content:
            if self.files is None:
                self.index.reload()
                searcher = self.index.searcher()
            else:
                content, searcher = self._load(self.files, content)
            latest = self._latest = content, Snapshot(self.settings, self.schema, searcher)
        return latest[1]

    def share(self) -> None:
        """Let whoever may read the folder read its last commit."""
        if self.files is not None:
            self.files.share()

    def documents(self, batch: Batch) -> list[tantivy.Document]:
        """Analyze a batch."""
        return make_documents(self.settings, batch)

    def release(self) -> None:
        """Close the files, which Windows cannot remove until then. A search opens them again."""
        if self.files is not None:
            self._latest = None
            self._index = None

    def _after_fork(self) -> None:
        # One of the parent's threads may have held a mutex inside the handle, so open another.
        if self.files is not None:
            self._index = None

    def _load(self, files: Files, content: bytes) -> tuple[bytes, tantivy.Searcher]:
        """The last commit, verified. A writer may replace it, and remove its files, meanwhile."""
        while True:
            commit = Commit(content)
            try:
                searcher = self._open(files, commit)
            except (OSError, ValueError):
                if (content := files.last_commit()) == commit.content:
                    raise
            else:
                if (content := files.last_commit()) == commit.content:
                    return content, searcher

    def _open(self, files: Files, commit: Commit) -> tantivy.Searcher:
        files.verify(commit)
        try:
            index = self.index
            index.reload()
        except (OSError, ValueError):  # Even to read, tantivy writes a lock file.
            with files.linked(commit) as folder:
                index = _manual(tantivy.Index.open(folder))
        searcher = index.searcher()
        # This one file has no checksum, so it is compared with what it describes.
        if index.schema != self.schema or not _has_sizes(searcher, commit.sizes):
            raise DamageError("meta.json")
        return searcher


class Writer(ForkAware):
    """The changes up to one commit. It holds the write lock, and serves one thread at a time."""

    def __init__(self, engine: Engine, threads: int) -> None:
        super().__init__()
        self.engine = engine
        self.has_added = False
        self._seen = mmap.mmap(-1, _SEEN_BYTES)  # Only the pages that are used cost anything.
        self._writer = _lock(engine, threads)
        try:
            # Verified again, because a merge would give damaged data a new checksum.
            self._committed = engine.snapshot(reload=True).searcher
        except BaseException:
            self.abandon()
            raise

    def add(self, batch: Batch, documents: list[tantivy.Document]) -> None:
        """Add documents, replacing those with the same ids."""
        # The writer gets no local name: a traceback would keep it, and with it the lock.
        seen, committed = self._seen, self._committed
        self.has_added = True
        has_documents = committed.num_docs > 0
        for key, document in zip(batch.ids, documents, strict=True):
            # Each deletion stays in memory until the commit and is looked up in every segment.
            # So new ids skip it, by a Bloom filter whose errors only cost a needless deletion.
            code = hash(key)
            slot, bit = (code >> 3) % _SEEN_BYTES, 1 << (code & 7)
            if seen[slot] & bit or (has_documents and committed.doc_freq(ID, key)):
                self._writer.delete_documents_by_term(ID, key)
            seen[slot] |= bit
            self._writer.add_document(document)

    def delete(self, ids: list[str]) -> None:
        """Delete documents."""
        for key in ids:
            self._writer.delete_documents_by_term(ID, key)

    def delete_matches(self, plan: Node) -> None:
        """Delete the documents that match, committed or not."""
        self._writer.delete_documents_by_query(self.engine.snapshot().compiler.compile(plan))

    def commit(self) -> None:
        """Make the changes durable."""
        patiently(lambda: self._writer.commit())  # A traceback would keep a bound method.
        self.engine.share()

    def finish(self) -> None:
        """Let merges end, and give up the lock."""
        try:
            self._writer.wait_merging_threads()
        finally:
            self.engine.share()

    def abandon(self) -> None:
        """Give up the lock and anything uncommitted, even if a traceback keeps this object."""
        del self._writer
        vars(self).pop("_committed", None)
        self.engine.share()
        self.engine.release()

    def _after_fork(self) -> None:
        never_free(vars(self).get("_writer"))


def _manual(index: tantivy.Index) -> tantivy.Index:
    """tantivy's own reloading lags a commit by up to half a second."""
    index.config_reader("manual")
    return index


def _lock(engine: Engine, threads: int) -> tantivy.IndexWriter:
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            return engine.index.writer(_WRITER_MEMORY, threads)
        except (BlockingIOError, ValueError) as error:
            if isinstance(error, ValueError) and "LockBusy" not in str(error):
                raise
        if time.monotonic() > deadline:
            raise SearchIndexError(
                "another writer has uncommitted changes to this index, which takes one writer at "
                "a time: try again after it commits"
            )
        time.sleep(0.01)


def _has_sizes(searcher: tantivy.Searcher, sizes: list[int]) -> bool:
    """Whether each segment stores as many documents as it is said to."""

    def stores(segment: int, number: int) -> bool:
        try:
            searcher.doc(tantivy.DocAddress(segment, number))
        except (ValueError, OverflowError):
            return False
        return True

    return searcher.num_segments == len(sizes) and all(
        stores(segment, size - 1) and not stores(segment, size)
        for segment, size in enumerate(sizes)
    )
