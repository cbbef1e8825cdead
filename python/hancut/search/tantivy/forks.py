"""Keeps a forked child from holding its parent's locks, or finishing its parent's writes."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from weakref import WeakSet


class ForkAware:
    """An object that has something to put right in the child of a fork."""

    def __init__(self) -> None:
        _living.add(self)

    def _after_fork(self) -> None:
        raise NotImplementedError


def let_go_of(locks: Iterable[Path]) -> None:
    """Close these files. A file lock lasts until every process that inherited it has done so."""
    with suppress(OSError), open(os.devnull, "rb") as nothing:
        held = [os.stat(lock) for lock in locks]
        for descriptor in map(int, os.listdir("/dev/fd")):
            with suppress(OSError):
                opened = os.fstat(descriptor)
                if any(os.path.samestat(opened, lock) for lock in held):
                    # tantivy still counts the number as its own, so it must not be reused.
                    os.dup2(nothing.fileno(), descriptor, inheritable=False)


def never_free(value: object) -> None:
    """Keep an object past the interpreter's exit: freeing it would wait for threads now gone."""
    import ctypes

    ctypes.pythonapi.Py_IncRef(ctypes.py_object(value))


def _in_child() -> None:
    for each in list(_living):
        each._after_fork()


_living: WeakSet[ForkAware] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_in_child)
