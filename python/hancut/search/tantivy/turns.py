"""How threads share an index's one transaction.

tantivy can only commit or discard all pending changes. So `with` blocks take turns, and no other
thread commits while a block has its turn. A change made outside a block joins whatever is pending,
since it may be a block's worker that makes it. If another thread discards it, a commit says so.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from threading import Thread, current_thread
from weakref import WeakSet

from hancut._errors import SearchIndexError

PATIENCE = 60.0
"""A block that writes nothing for this many seconds may be awaiting those who wait for it."""


class Turns:
    """Which threads have a part in the pending changes. Every method needs `lock`."""

    def __init__(self) -> None:
        self.lock = threading.Condition()
        self._blocks: list[Thread] = []
        self._owner: Thread | None = None
        self._owner_has_written = False
        self._writes = 0
        self._writers: set[Thread] = set()
        self._untold: WeakSet[Thread] = WeakSet()
        self._discarder: Thread | None = None

    def enter(self) -> None:
        """Start a block. It takes its turn only when it writes or commits."""
        self._blocks.append(current_thread())

    def inherit(self) -> None:
        """Take over a block to end it, as some frameworks do in another thread than its own."""
        if self._blocks and (me := current_thread()) not in self._blocks:
            starter = self._owner if self._owner in self._blocks else self._blocks[0]
            self._blocks[self._blocks.index(starter)] = me
            self._owner = me if self._owner is starter else self._owner

    def leave(self) -> None:
        """End a block."""
        if current_thread() in self._blocks:
            self._blocks.remove(current_thread())

    def take(self) -> None:
        """In a block, wait until no other block has pending changes."""
        if current_thread() in self._blocks:
            self._wait(lambda: self._owner in (None, current_thread()))
            self._owner, self._owner_has_written = current_thread(), True

    def wait_to_commit(self) -> None:
        """Wait until a commit would not cut another thread's block in two.

        A block that only holds the index open does not keep threads from committing their own.
        """
        self.take()
        me = current_thread()
        self._wait(
            lambda: (
                self._owner in (None, me) or (me in self._writers and not self._owner_has_written)
            )
        )

    def note_write(self) -> None:
        """Count this thread among the writers. It may be working for the oldest block."""
        self._writers.add(current_thread())
        self._writes += 1
        if self._owner is None and self._blocks:
            self._owner, self._owner_has_written = self._blocks[0], False

    def is_bystander(self) -> bool:
        """Whether the pending changes belong to another thread's block."""
        return self._owner not in (None, current_thread()) and current_thread() not in self._writers

    def report_loss(self) -> None:
        """Raise once in each thread whose changes another discarded.

        Those may have been workers that never commit, so the next to commit is told as well.
        """
        me = current_thread()
        if me in self._untold or self._discarder not in (None, me):
            self._untold.discard(me)
            self._discarder = None
            raise SearchIndexError(
                "another thread's rollback or failed write discarded changes that were waiting for "
                "this commit: make them again, each thread in a `with index:` block of its own"
            )

    def end(self, *, discarded: bool) -> None:
        """The pending changes were committed or discarded."""
        me = current_thread()
        self._untold.discard(me)
        if discarded and (others := self._writers - {me}):
            self._untold |= others
            self._discarder = me
        self._owner, self._writers = None, set()
        self.lock.notify_all()

    def _wait(self, is_free: Callable[[], bool]) -> None:
        progress = None
        while not is_free():
            if progress == self._writes:
                raise SearchIndexError(
                    f"another thread's `with index:` block has kept its changes pending for "
                    f"{PATIENCE:g} seconds without writing; if it waits for this thread, call "
                    "`add` here without a block or a commit"
                )
            progress = self._writes
            self.lock.wait_for(is_free, PATIENCE)
