"""A search index in a folder or in memory."""

from __future__ import annotations

import os
import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import TracebackType
from typing import TYPE_CHECKING

from hancut._analysis.analyzer import Analyzer
from hancut._errors import SearchIndexError
from hancut._pickles import public
from hancut.search._documents import Document, checked_batches
from hancut.search._fields import FieldSpec, read_fields
from hancut.search._index import SearchIndex
from hancut.search._settings import Settings

from .folder import Folder, Generation, Reporting

if TYPE_CHECKING:
    from .engine import Engine, Writer
    from .snapshot import Snapshot

_WRITE_FAILED = "writing failed, and the index is as it was at its last commit"


@public("hancut.search")
class TantivyIndex(SearchIndex):
    """A Chinese search index on tantivy. Make one with `create` or `open`.

    Threads may share it. It is the index's one writer from its first change until `commit`.

    >>> with TantivyIndex.create(None, fields=["title", "body"]) as index:
    ...     index.add([{"id": "1", "title": "长江大桥", "body": "一九六八年通车"}])
    >>> index.search("长江大桥什么时候通车")[0].id
    '1'
    """

    def __init__(self, folder: Folder | None, engine: Engine) -> None:
        self._folder = folder
        self._engine = engine
        self._writer: Writer | None = None
        self._lock = threading.RLock()
        self._has_failed = False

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
        with Reporting(f"cannot create an index at {folder.path}"):
            folder.claim()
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
            engine = self._engine
            analyzed = engine.documents(batch)
            with self._writing() as writer:
                if writer.engine is not engine:  # It was reindexed meanwhile.
                    analyzed = writer.engine.documents(batch)
                writer.add(batch, analyzed)

    def commit(self) -> None:
        """Make the changes so far durable and visible to searches, and let others write."""
        with self._lock:
            if self._writer is not None or self._has_failed:
                with self._writing() as writer:
                    writer.commit()
                self._release()

    def rollback(self) -> None:
        """Discard the changes since the last commit, and let others write."""
        with self._lock:
            self._has_failed = False
            if self._writer is not None:
                self._writer.abandon()
                self._writer = None

    def reindex(self, analyzer: Analyzer | None = None) -> None:
        """Commit, then analyze every stored document again, with `analyzer` if one is given.

        Searches use the old index until the new one is complete, and a failure leaves it whole.
        The disk needs room for both.
        """
        with self._lock, Reporting(_WRITE_FAILED):
            self.commit()
            try:
                writer = _rebuild(self._folder, self._acquire().engine, analyzer)
            finally:
                self.rollback()
            self._engine, self._writer = writer.engine, writer
            self._release()

    def __len__(self) -> int:
        return len(self._reader())

    def __repr__(self) -> str:
        return f"<TantivyIndex {self._folder.path if self._folder else 'in memory'}>"

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if kind is None:
            self.commit()
        else:
            self.rollback()

    def _reader(self) -> Snapshot:
        if self._folder is None:
            return self._engine.snapshot()
        self._engine, snapshot = _follow(self._folder, self._engine)
        return snapshot

    def _delete(self, ids: list[str]) -> None:
        with self._writing() as writer:
            writer.delete(ids)

    @contextmanager
    def _writing(self) -> Iterator[Writer]:
        """The writer, for this thread alone."""
        with self._lock, Reporting(_WRITE_FAILED):
            if self._has_failed:
                raise SearchIndexError(
                    "a write failed or was interrupted, which discarded the changes since the "
                    "last commit: call rollback(), then make them again"
                )
            writer = self._writer or self._acquire()
            try:
                yield writer
            except BaseException:
                # It may have stopped halfway. No later commit may pass for a complete one.
                self.rollback()
                self._has_failed = True
                raise

    def _acquire(self) -> Writer:
        from .engine import Writer

        while True:
            self._reader()
            self._writer = writer = Writer(self._engine)
            # Another process may have finished reindexing just before the lock was free.
            if self._folder is None or self._folder.current() == writer.engine.generation:
                return writer
            self.rollback()

    def _release(self) -> None:
        writer, self._writer = self._writer, None
        if writer is not None:
            with suppress(ValueError):  # A merge that fails loses nothing, and is tried again.
                writer.finish()
            if self._folder is None:
                writer.engine.snapshot(reload=True)


def _begin(folder: Folder | None, generation: Generation, settings: Settings) -> Engine:
    from .engine import Engine

    if folder is None:
        return Engine(settings, None, generation, new=True)
    try:
        folder.begin(generation, settings)
        return Engine(settings, folder.subfolder(generation), generation, new=True)
    except FileExistsError:
        raise
    except BaseException:
        shutil.rmtree(folder.subfolder(generation), ignore_errors=True)
        raise


def _rebuild(folder: Folder | None, old: Engine, analyzer: Analyzer | None) -> Writer:
    """Build the generation after `old`, switch to it, and return its writer."""
    from .engine import Writer

    settings = Settings.new(old.settings.fields, analyzer or old.settings.analyzer)
    with ExitStack() as always, ExitStack() as on_failure:
        if folder is not None:
            folder.remove_all_but_current()
            always.callback(folder.remove_all_but_current)
        engine = _begin(folder, Generation.new(old.generation.number + 1), settings)
        writer = Writer(engine)
        on_failure.callback(writer.abandon)
        for batch in checked_batches(old.snapshot().documents(), settings.fields):
            writer.add(batch, engine.documents(batch))
        writer.commit()
        engine.snapshot(reload=True)
        if folder is not None:
            folder.switch(engine.generation)
        on_failure.pop_all()
    return writer


def _follow(folder: Folder, engine: Engine | None) -> tuple[Engine, Snapshot]:
    """The current generation and its last commit."""
    from .engine import Engine

    with Reporting(f"cannot read the index at {folder.path}"):
        while True:
            generation = folder.current()
            try:
                if engine is None or engine.generation != generation:
                    path = folder.subfolder(generation)
                    engine = Engine(folder.settings(generation), path, generation, new=False)
                return engine, engine.snapshot()
            except (OSError, ValueError):
                # Reindexing may have removed that generation a moment ago.
                if folder.current() == generation:
                    raise
