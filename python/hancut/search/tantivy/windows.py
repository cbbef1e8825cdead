"""What processes on Windows need to share an index, since an open file cannot be replaced there.

`hancut.json` and `meta.json` are open for a moment of each search, so replacing them is tried
again. tantivy cannot repeat a write of `.managed.json`, so that is read only between writers.
"""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

IS_WINDOWS = sys.platform == "win32"
DELETED_ON_CLOSE = getattr(os, "O_TEMPORARY", 0)

# How tantivy fails to replace `meta.json`. Failures that lose documents begin otherwise.
_REFUSED = "An IO error occurred", ("(os error 5)'", "(os error 32)'")

T = TypeVar("T")


def patiently(step: Callable[[], T], seconds: float = 5.0) -> T:
    """Do a step, and try it again for a while if Windows refuses it a file."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return step()
        except (PermissionError, ValueError) as error:
            if not (IS_WINDOWS and _is_refusal(error) and time.monotonic() < deadline):
                raise
        time.sleep(0.005)


def _is_refusal(error: Exception) -> bool:
    start, ends = _REFUSED
    text = str(error)
    return isinstance(error, PermissionError) or (text.startswith(start) and text.endswith(ends))


@contextmanager
def locked(path: Path, seconds: float, flags: int = 0) -> Iterator[None]:
    """Hold the lock on a file, or raise `BlockingIOError` if another keeps it for that long."""
    descriptor = patiently(lambda: os.open(path, os.O_RDWR | os.O_CREAT | flags), min(seconds, 1))
    with open(descriptor, "rb", buffering=0):
        try:
            patiently(lambda: _set_lock(descriptor, held=True), seconds)
        except PermissionError:
            raise BlockingIOError(f"another process has locked {path}") from None
        try:
            yield
        finally:
            _set_lock(descriptor, held=False)


def _set_lock(descriptor: int, *, held: bool) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK if held else msvcrt.LK_UNLCK, 1)


class Copies:
    """Stands in for links, which few users may make. Even a killed process leaves no copy."""

    def __init__(self, source: Path) -> None:
        self._source = source
        self._folder = Path(tempfile.mkdtemp(prefix="hancut-"))
        self._files: dict[str, BinaryIO] = {}
        self._lock = threading.Lock()
        weakref.finalize(self, _remove, self._folder, self._files)

    @contextmanager
    def of(self, names: list[str]) -> Iterator[Path]:
        """A folder with these files. Those that were asked for last time are not copied again."""
        with self._lock:
            for name in self._files.keys() - set(names):
                self._files.pop(name).close()
            for name in names - self._files.keys():
                self._files[name] = self._copy(name)
            yield self._folder

    def _copy(self, name: str) -> BinaryIO:
        with (self._source / name).open("rb") as original:
            copy = open(self._folder / name, "xb", opener=_temporary)  # noqa: SIM115
            try:
                shutil.copyfileobj(original, copy)
                copy.flush()
            except BaseException:
                with suppress(OSError):
                    copy.close()
                raise
        return copy


def _temporary(path: str, flags: int) -> int:
    return os.open(path, flags | DELETED_ON_CLOSE)


def _remove(folder: Path, files: dict[str, BinaryIO]) -> None:
    for file in files.values():
        file.close()
    shutil.rmtree(folder, ignore_errors=True)
