"""The folder of a tantivy index.

`hancut.json` holds the format version and names the current generation: a subfolder with the
settings and tantivy's files. Reindexing builds the next generation and then replaces that one
small file, so a crash leaves either the old index or the new one.
"""

from __future__ import annotations

import json
import operator
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

from hancut._errors import HancutError, SearchIndexError
from hancut.search._settings import FORMAT_VERSION, Settings, check_version

from .forks import ForkAware, let_go_of
from .windows import DELETED_ON_CLOSE, locked, patiently

_MANIFEST = "hancut.json"
SETTINGS = "settings.zip"
_FIRST = "generation-1"
_CLAIM = ".hancut-create.lock"
_WITHOUT_DOCUMENTS = re.compile(
    r"settings\.zip|(hancut|meta|\.managed)\.json|\.tantivy-\w+\.lock|\.tmp\w{6}"
)

_BLOCK_BYTES = 1 << 14


class Reporting:
    """A block whose failures, of the disk or of tantivy with its `ValueError`, become ours."""

    def __init__(self, problem: str) -> None:
        self._problem = problem

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        # Each Rust extension has a class of its own for panics, which cannot be imported.
        failed = isinstance(error, OSError | ValueError) or type(error).__name__ == "PanicException"
        if failed and not isinstance(error, HancutError):
            raise SearchIndexError(f"{self._problem}: {error}") from error


def read_small(path: str) -> bytes:
    """The content of a file that each search reads, in half the time that `open` takes."""
    file = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        content = b""
        while len(block := os.read(file, _BLOCK_BYTES)) == _BLOCK_BYTES:
            content += block
        return content + block
    finally:
        os.close(file)


class Generation(NamedTuple):
    """One build of an index. The token tells it from an index that was once at the same path."""

    number: int
    token: str

    @classmethod
    def new(cls, number: int = 1) -> Generation:
        """A generation that is yet to be built."""
        return cls(number, os.urandom(8).hex())


class Folder(ForkAware):
    """Creates, finds and switches the generations of an index."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        self._manifest = os.fspath(self.path / _MANIFEST)
        self._latest: tuple[bytes, Generation] | None = None
        if _is_address(os.fspath(path)):
            raise SearchIndexError(
                "that is a server's address, not a folder: use https://HOST:9200/INDEX in a "
                "command, or OpenSearchIndex in Python"
            )
        super().__init__()

    def holds_index(self) -> bool:
        """Whether an index has been created here."""
        return os.path.isfile(self._manifest)

    def is_taken(self) -> bool:
        """Whether anything is here but an index, or what an interrupted `create` leaves."""
        if self.holds_index() or not self.path.exists():
            return False
        if not self.path.is_dir():
            return True
        names = [name for name in os.listdir(self.path) if name != _CLAIM]
        if names == [_FIRST] and (self.path / _FIRST).is_dir():
            return not all(map(_WITHOUT_DOCUMENTS.fullmatch, os.listdir(self.path / _FIRST)))
        return bool(names)

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """A block in which the folder starts empty, and nobody else creates an index in it."""
        with suppress(FileExistsError):
            self.path.mkdir(parents=True)
        with _locked(self.path):
            if self.holds_index():
                raise SearchIndexError(f"{self.path} already holds an index: open it, or remove it")
            if self.is_taken():
                raise SearchIndexError(f"{self.path} exists, and a new index needs an empty folder")
            shutil.rmtree(self.path / _FIRST, ignore_errors=True)
            yield

    def current(self) -> Generation:
        """The generation in use."""
        try:
            content, latest = patiently(lambda: read_small(self._manifest)), self._latest
            if latest is None or latest[0] != content:
                manifest = json.loads(content.decode())
                check_version(manifest["format"], self.path)
                generation = Generation(operator.index(manifest["generation"]), manifest["token"])
                latest = self._latest = content, generation
            return latest[1]
        except (FileNotFoundError, NotADirectoryError):
            raise SearchIndexError(f"there is no hancut index at {self.path}") from None
        except (ValueError, KeyError, TypeError) as error:
            raise SearchIndexError(f"{self._manifest} is damaged: {error}") from None

    def subfolder(self, generation: Generation) -> Path:
        """Where a generation's files are."""
        return self.path / f"generation-{generation.number}"

    def settings(self, generation: Generation) -> Settings:
        """The settings of a generation."""
        return Settings.unpack((self.subfolder(generation) / SETTINGS).read_bytes(), self.path)

    def begin(self, generation: Generation, settings: Settings) -> None:
        """Make the subfolder of a new generation."""
        self.subfolder(generation).mkdir()
        _write(self.subfolder(generation) / SETTINGS, settings.pack())

    def switch(self, generation: Generation) -> None:
        """Make a finished generation the current one, atomically."""
        draft = self.subfolder(generation) / _MANIFEST
        number, token = generation
        manifest = {"format": FORMAT_VERSION, "generation": number, "token": token}
        _write(draft, f"{json.dumps(manifest)}\n".encode())
        _sync_folder(draft.parent)
        _sync_folder(self.path)
        patiently(lambda: draft.replace(self._manifest))
        _sync_folder(self.path)

    def remove_all_but_current(self) -> None:
        """Remove older and unfinished generations. The caller holds the write lock."""
        current = self.subfolder(self.current())
        for path in self.path.glob("generation-[0-9]*"):
            if path != current:
                # Windows keeps files that a reader has open; a later call removes them.
                shutil.rmtree(path, ignore_errors=True)

    def _after_fork(self) -> None:
        let_go_of(self.path.glob("generation-*/.tantivy-*.lock"))


def _is_address(path: str) -> bool:
    """Whether a path starts with a scheme, a host and port, or a login, and no such folder exists.

    Taking it for a folder would put a password in the folder's name and in messages.
    """
    if os.path.splitdrive(path)[0].endswith(":"):
        return False
    found = re.match(r"[A-Za-z]{2,}:/|[\w.-]+:\d+/|/*[^/:]+:.*@[^/]*", path.replace(os.sep, "/"))
    # Windows would look for a folder that starts with two slashes on the network.
    return found is not None and (found[0].startswith("//") or not os.path.exists(found[0]))


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Lock a folder. A killed process gives the lock up."""
    if sys.platform == "win32":
        with locked(folder / _CLAIM, 60, DELETED_ON_CLOSE) if folder.is_dir() else nullcontext():
            yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY | os.O_NONBLOCK)
    try:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_UN)  # For any forked child too
        os.close(descriptor)


def _write(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _sync_folder(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
