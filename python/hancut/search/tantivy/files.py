"""tantivy's own files: checking them for damage, and reading them without the right to write."""

from __future__ import annotations

import json
import os
import shutil
import struct
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path

from .folder import SETTINGS, read_small
from .windows import IS_WINDOWS, Copies, locked

_COMMIT = "meta.json"
_PARTS = ("fast", "fieldnorm", "idx", "pos", "store", "term")
_BLOCK_BYTES = 1 << 20
_FOOTER_BYTES = 4096
_SHARING_SECONDS = 5.0


class DamageError(ValueError):
    """A file is not as it was written."""

    def __init__(self, name: object) -> None:
        super().__init__(f"{name} is damaged: restore the index from a backup, or build it again")


class Commit:
    """What one `meta.json` lists: each segment's size, deleted documents included, and files."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.sizes: list[int] = []
        self.files: list[str] = []
        try:
            for segment in json.loads(content)["segments"]:
                name, deletes = segment["segment_id"].replace("-", ""), segment["deletes"]
                self.sizes.append(segment["max_doc"])
                self.files += [f"{name}.{part}" for part in _PARTS]
                if deletes is not None:
                    if not 0 < deletes["num_deleted_docs"] <= segment["max_doc"]:
                        raise ValueError
                    self.files.append(f"{name}.{deletes['opstamp']}.del")
        except (AttributeError, KeyError, TypeError, ValueError):
            raise DamageError(_COMMIT) from None


class Files:
    """The files of one generation."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._commit = os.fspath(path / _COMMIT)
        self._verified: dict[str, tuple[int, int]] = {}

    def last_commit(self) -> bytes:
        """The content of `meta.json`."""
        while True:
            try:
                return read_small(self._commit)
            except PermissionError:
                # Another user's writer may be about to call `share`.
                if not 0 <= time.time() - os.stat(self._commit).st_mtime < _SHARING_SECONDS:
                    raise PermissionError(
                        f"only its owner may read {self._commit}: ask them to run chmod a+r on it"
                    ) from None
                time.sleep(0.01)

    def share(self) -> None:
        """Give the files that tantivy writes as private the same permissions as the others."""
        for name in _COMMIT, ".managed.json":
            with suppress(OSError):  # Some file systems have no permissions.
                shutil.copymode(self.path / SETTINGS, self.path / name)

    def verify(self, commit: Commit) -> None:
        """Compare each new or changed file with its checksum, which tantivy never looks at."""
        verified = {}
        for name in commit.files:
            status = os.stat(self.path / name)
            verified[name] = status.st_size, status.st_mtime_ns
            if self._verified.get(name) != verified[name] and not _is_whole(self.path / name):
                raise DamageError(name)
        self._verified = verified

    def opening(self) -> AbstractContextManager[None]:
        """A block in which tantivy may open the folder. On Windows that would fail any writer."""
        return locked(self.path / ".tantivy-writer.lock", 0.1) if IS_WINDOWS else nullcontext()

    @contextmanager
    def linked(self, commit: Commit) -> Iterator[str]:
        """A temporary folder with a commit's files, where tantivy may put its lock."""
        with (self._copies.of if IS_WINDOWS else self._links)(commit.files) as folder:
            (folder / _COMMIT).write_bytes(commit.content)
            yield str(folder)

    @cached_property
    def _copies(self) -> Copies:
        return Copies(self.path)

    @contextmanager
    def _links(self, names: list[str]) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="hancut-") as folder:
            for name in names:
                Path(folder, name).symlink_to(self.path / name)
            yield Path(folder)
            # A thread of tantivy's loads a new index once more, and may put its lock back now.
            shutil.rmtree(folder, ignore_errors=True)


def _is_whole(path: Path) -> bool:
    """A file ends with a JSON footer that has its CRC-32, the footer's length and a constant."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - _FOOTER_BYTES, 0))
        tail = file.read()
        try:
            (length,) = struct.unpack("<I", tail[-8:-4])
            expected = json.loads(tail[-8 - length : -8])["crc"]
        except (struct.error, KeyError, TypeError, ValueError):
            return False
        file.seek(0)
        checksum, end = 0, size - 8 - length
        for start in range(0, end, _BLOCK_BYTES):
            checksum = zlib.crc32(file.read(min(_BLOCK_BYTES, end - start)), checksum)
    return bool(checksum == expected)
