"""A search index in a folder or in memory."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import TracebackType
from typing import TYPE_CHECKING, Self

from hancut._analysis.analyzer import Analyzer
from hancut._errors import QueryError, SearchIndexError
from hancut._native import Unforked
from hancut._pickles import public
from hancut.search._batches import Batch, checked_batches
from hancut.search._documents import Document
from hancut.search._fields import Field, FieldSpec, read_fields
from hancut.search._index import SearchIndex
from hancut.search._settings import Settings
from hancut.search.query.plan import Node, Phrase, Range, leaves

from .folder import Folder, Generation, Reporting
from .forks import ForkAware
from .turns import Turns

if TYPE_CHECKING:
    from .engine import Engine, Writer
    from .snapshot import Snapshot

_WRITE_FAILED = "writing failed, and the index is as it was at its last commit"


@public("hancut.search")
class TantivyIndex(SearchIndex, ForkAware):
    """A Chinese search index on tantivy. Make one with `create` or `open`.

    It is the index's one writer from its first change until `commit`. Threads may share it: their
    `with` blocks take turns, so that each is committed or discarded whole.

    >>> with TantivyIndex.create(None, fields=["title", "body"]) as index:
    ...     index.add([{"id": "1", "title": "长江大桥", "body": "一九六八年通车"}])
    >>> index.search("长江大桥什么时候通车")[0].id
    '1'
    """

    _turns: Turns
    _writer: Writer | None
    _replaced: Writer | None
    """During reindexing, the writer that keeps the old generation locked."""
    _has_failed: bool

    def __init__(self, folder: Folder | None, engine: Engine) -> None:
        self._folder = folder
        self._engine = engine
        self._start_afresh()
        super().__init__()

    @classmethod
    def create(
        cls,
        path: str | os.PathLike[str] | None,
        fields: FieldSpec,
        analyzer: Analyzer | None = None,
    ) -> TantivyIndex:
        """Create an index. Nothing is ever overwritten.

        Args:
            path: A new or empty folder, or `None` for an index in memory.
            fields: The names of text fields, or a dict from name to `"text"`, `"keyword"`,
                `"integer"`, `"float"`, `"date"` or a `Field`. Other keys are only stored.
            analyzer: It is stored with the index, with its user words and any model of your own.
        """
        settings = Settings.new(read_fields(fields), analyzer)
        if path is None:
            return cls(None, _begin(None, Generation.new(), settings))
        folder = Folder(path)
        with Reporting(f"cannot create an index at {folder.path}"), folder.claimed():
            engine = _begin(folder, Generation.new(), settings)
            folder.switch(engine.generation)
        return cls(folder, engine)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> TantivyIndex:
        """Open an index, with the fields and analyzer that are stored in it."""
        folder = Folder(path)
        return cls(folder, _follow(folder, None)[0])

    @staticmethod
    def exists(path: str | os.PathLike[str]) -> bool:
        """Whether there is an index at `path`."""
        return Folder(path).holds_index()

    def add(self, documents: Document | Iterable[Document]) -> None:
        """Add dicts that each have an `id`, replacing any document with the same id.

        A bad document raises `DocumentError`. Then nothing of a list is added. Any other iterable
        is streamed, so some documents before the bad one may be waiting for `commit` or `rollback`.
        """
        for batch in checked_batches(documents, self._engine.settings.fields):
            engine = pending.engine if (pending := self._writer) else self._engine
            analyzed = engine.documents(batch)
            with self._writing(batch) as writer:
                if writer.engine is not engine:  # It was reindexed meanwhile.
                    analyzed = writer.engine.documents(batch)
                writer.add(batch, analyzed)

    def commit(self) -> None:
        """Make the changes so far durable and visible to searches, and let others write."""
        with self._turns.lock:
            self._turns.wait_to_commit()
            self._turns.report_loss()
            if self._writer is not None or self._has_failed:
                with self._writing() as writer:
                    writer.commit()
                    if self._replaced is not None:
                        self._switch(writer.engine)
                self._writer = None
                with suppress(ValueError):  # A merge that fails loses nothing, and is tried again.
                    writer.finish()
                if self._folder is None:
                    writer.engine.snapshot(reload=True)
            self._turns.end(discarded=False)

    def rollback(self) -> None:
        """Discard the changes since the last commit, and let others write.

        Changes that belong to another thread's `with` block are left to it.
        """
        with self._turns.lock:
            if self._turns.is_bystander():
                return
            self._has_failed = False
            self._turns.end(discarded=True)
            writer, self._writer = self._writer, None
            if writer is not None:
                writer.abandon()
            replaced, self._replaced = self._replaced, None
            if replaced is not None:
                try:
                    self._tidy()
                finally:
                    replaced.abandon()

    def reindex(self, analyzer: Analyzer | None = None, *, commit: bool = True) -> None:
        """Commit, then analyze every stored document again, with `analyzer` if one is given.

        Searches use the old index until the new one is complete, and a failure leaves it whole.
        The disk needs room for both. With `commit=False`, the new index takes further changes,
        and replaces the old one at the next `commit`.
        """
        with self._turns.lock:
            self.commit()
            try:
                with self._writing() as old:
                    self._replaced, self._writer = old, None
                    self._rebuild(old.engine, analyzer)
                if commit:
                    self.commit()
            except BaseException:
                self.rollback()
                raise

    def __len__(self) -> int:
        return len(self._reader())

    def __repr__(self) -> str:
        return f"<TantivyIndex {self._folder.path if self._folder else 'in memory'}>"

    def __enter__(self) -> Self:
        with self._turns.lock:
            self._turns.enter()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        with self._turns.lock:
            self._turns.inherit()
            try:
                if kind is None:
                    self.commit()
            finally:
                self.rollback()
                self._turns.leave()

    def _start_afresh(self) -> None:
        self._turns = Turns()
        self._writer = self._replaced = None
        self._has_failed = False

    _after_fork = _start_afresh  # The pending changes are the parent's.

    def _reader(self) -> Snapshot:
        if self._folder is None:
            return self._engine.snapshot()
        self._engine, snapshot = _follow(self._folder, self._engine)
        return snapshot

    def _delete(self, ids: list[str]) -> None:
        with self._writing() as writer:
            writer.delete(ids)

    def _delete_matches(self, plan: Node) -> None:
        with self._turns.lock:
            self._turns.take()
            if self._writer and self._writer.has_added and _lists_terms(plan, self.fields):
                raise QueryError(
                    "a range of keywords, or a * in a text field, sees only committed documents: "
                    "commit before deleting by this filter"
                )
            self._reader().count(plan)  # A filter that cannot run must not fail the transaction.
            with self._writing() as writer:
                writer.delete_matches(plan)

    @contextmanager
    def _writing(self, batch: Batch | None = None) -> Iterator[Writer]:
        """The writer, for this thread alone."""
        with self._turns.lock, Reporting(_WRITE_FAILED):
            self._turns.take()
            if self._has_failed:
                raise SearchIndexError(
                    "a write failed or was interrupted, which discarded the changes since the "
                    "last commit: call rollback(), then make them again"
                )
            writer = self._writer or self._acquire(batch)
            self._turns.note_write()
            try:
                yield writer
            except BaseException:
                # It may have stopped halfway. No later commit may pass for a complete one.
                self.rollback()
                self._has_failed = True
                self._turns.take()  # Only a block's own rollback may clear its failure.
                raise

    def _acquire(self, batch: Batch | None) -> Writer:
        def is_current(engine: Engine) -> bool:
            return self._folder is None or self._folder.current() == engine.generation

        # Another process may finish reindexing, and remove the generation, before the lock is free.
        while True:
            self._reader()
            engine = self._engine
            try:
                self._writer = writer = engine.writer(batch)
            except (OSError, ValueError):
                if is_current(engine):
                    raise
                continue
            if is_current(engine):
                self._tidy()
                return writer
            self._writer = None
            writer.abandon()

    def _rebuild(self, old: Engine, analyzer: Analyzer | None) -> None:
        """Start the generation after `old`, and give its writer every document."""
        settings = Settings.new(old.settings.fields, analyzer or old.settings.analyzer)
        engine = _begin(self._folder, Generation.new(old.generation.number + 1), settings)
        for batch in checked_batches(old.snapshot().documents(), settings.fields):
            self._writer = self._writer or engine.writer(batch)
            self._writer.add(batch, engine.documents(batch))
        self._writer = self._writer or engine.writer()

    def _switch(self, engine: Engine) -> None:
        engine.snapshot(reload=True)
        if self._folder is not None:
            self._folder.switch(engine.generation)
        self._engine = engine
        replaced, self._replaced = self._replaced, None
        if replaced is not None:
            replaced.abandon()  # The new generation's lock keeps other writers out now.
        self._tidy()

    def _tidy(self) -> None:
        """With the write lock, remove the generations that were replaced or never finished."""
        if self._folder is not None:
            self._folder.remove_all_but_current()


def _lists_terms(plan: Node, fields: dict[str, Field]) -> bool:
    """Whether a plan is compiled into a list of the terms that the index has."""
    return any(
        (isinstance(leaf, Range) and fields[leaf.field].kind == "keyword")
        or (isinstance(leaf, Phrase) and (leaf.prefix or leaf.suffix))
        for leaf in leaves(plan)
    )


def _engine_class() -> type[Engine]:
    """tantivy is imported on first use, since highlighting and the other engines do without it."""
    with Unforked():
        from .engine import Engine
    return Engine


def _begin(folder: Folder | None, generation: Generation, settings: Settings) -> Engine:
    if folder is None:
        return _engine_class()(settings, None, generation, new=True)
    try:
        folder.begin(generation, settings)
        return _engine_class()(settings, folder.subfolder(generation), generation, new=True)
    except BaseException:
        shutil.rmtree(folder.subfolder(generation), ignore_errors=True)
        raise


def _follow(folder: Folder, engine: Engine | None) -> tuple[Engine, Snapshot]:
    """The current generation and its last commit."""
    with Reporting(f"cannot read the index at {folder.path}"):
        while True:
            generation = folder.current()
            try:
                if engine is None or engine.generation != generation:
                    path = folder.subfolder(generation)
                    engine = _engine_class()(
                        folder.settings(generation), path, generation, new=False
                    )
                return engine, engine.snapshot()
            except (OSError, ValueError):
                # Reindexing may have removed that generation a moment ago.
                if folder.current() == generation:
                    raise
