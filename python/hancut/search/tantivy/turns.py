"""How threads share an index's one transaction.

tantivy can only commit or discard all pending changes. So `with` blocks take turns, and a failed
one discards only its own. A change made outside a block joins whatever is pending, since it may
be a block's worker that makes it. If another thread discards such a change, a commit says so.
"""

from __future__ import annotations

import threading
from threading import Thread, current_thread
from weakref import WeakSet

from hancut._errors import SearchIndexError

PATIENCE = 10.0
"""A block that has waited this many seconds joins the one before it, which may be awaiting it."""


class Turns:
    """Which threads have a part in the pending changes. Every method needs `lock`."""

    def __init__(self) -> None:
        self.lock = threading.Condition()
        self._blocks: list[Thread] = []
        self._owner: Thread | None = None
        self._writers: set[Thread] = set()
        self._untold: WeakSet[Thread] = WeakSet()
        self._discarder: Thread | None = None

    def enter(self) -> None:
        """Start a block. It takes its turn only when it writes or commits."""
        self._blocks.append(current_thread())

    def leave(self) -> None:
        """End a block, which some frameworks do in another thread than they started it in."""
        mine = current_thread() in self._blocks
        if self._blocks:
            self._blocks.remove(current_thread() if mine else self._blocks[0])

    def take(self) -> None:
        """In a block, wait until no other block has pending changes."""
        if current_thread() in self._blocks:
            while self._owner not in (None, current_thread()) and self.lock.wait(PATIENCE):
                pass
            self._owner = current_thread()

    def note_write(self) -> None:
        """Count this thread among the writers."""
        self._writers.add(current_thread())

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
