"""The folder of a tantivy index.

`hancut.json` holds the format version and names the current generation: a subfolder with the
settings and tantivy's files. Reindexing builds the next generation and then replaces that one
small file, so a crash leaves either the old index or the new one.
"""

from __future__ import annotations

import json
import operator
import os
import shutil
from pathlib import Path
from typing import NamedTuple

from hancut._errors import HancutError, SearchIndexError
from hancut.search._settings import FORMAT_VERSION, Settings, check_version

_MANIFEST = "hancut.json"
_SETTINGS = "settings.zip"


class Reporting:
    """A block whose failures, of the disk or of tantivy with its `ValueError`, become ours."""

    def __init__(self, problem: str) -> None:
        self._problem = problem

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, OSError | ValueError) and not isinstance(error, HancutError):
            raise SearchIndexError(f"{self._problem}: {error}") from error


class Generation(NamedTuple):
    """One build of an index. The token tells it from an index that was once at the same path."""

    number: int
    token: str

    @classmethod
    def new(cls, number: int = 1) -> Generation:
        """A generation that is yet to be built."""
        return cls(number, os.urandom(8).hex())


class Folder:
    """Creates, finds and switches the generations of an index."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        self._manifest = os.fspath(self.path / _MANIFEST)

    def holds_index(self) -> bool:
        """Whether an index has been created here."""
        return os.path.isfile(self._manifest)

    def claim(self) -> None:
        """Make sure that the folder exists and is empty."""
        if self.holds_index():
            raise SearchIndexError(f"{self.path} already holds an index: open it, or remove it")
        if self.path.exists() and (not self.path.is_dir() or any(self.path.iterdir())):
            raise SearchIndexError(f"{self.path} exists, and a new index needs an empty folder")
        self.path.mkdir(parents=True, exist_ok=True)

    def current(self) -> Generation:
        """The generation in use."""
        try:
            with open(self._manifest, "rb", buffering=0) as file:
                manifest = json.loads(file.read().decode())
            check_version(manifest["format"], self.path)
            return Generation(operator.index(manifest["generation"]), manifest["token"])
        except (FileNotFoundError, NotADirectoryError):
            raise SearchIndexError(f"there is no hancut index at {self.path}") from None
        except (ValueError, KeyError, TypeError) as error:
            raise SearchIndexError(f"{self._manifest} is damaged: {error}") from None

    def subfolder(self, generation: Generation) -> Path:
        """Where a generation's files are."""
        return self.path / f"generation-{generation.number}"

    def settings(self, generation: Generation) -> Settings:
        """The settings of a generation."""
        return Settings.unpack((self.subfolder(generation) / _SETTINGS).read_bytes(), self.path)

    def begin(self, generation: Generation, settings: Settings) -> None:
        """Make the subfolder of a new generation. Of two who try at once, one fails."""
        self.subfolder(generation).mkdir()
        _write(self.subfolder(generation) / _SETTINGS, settings.pack())

    def switch(self, generation: Generation) -> None:
        """Make a finished generation the current one, atomically."""
        draft = self.subfolder(generation) / _MANIFEST
        number, token = generation
        manifest = {"format": FORMAT_VERSION, "generation": number, "token": token}
        _write(draft, f"{json.dumps(manifest)}\n".encode())
        _sync_folder(draft.parent)
        _sync_folder(self.path)
        draft.replace(self._manifest)
        _sync_folder(self.path)

    def remove_all_but_current(self) -> None:
        """Remove older and unfinished generations. The caller holds the write lock."""
        current = self.subfolder(self.current())
        for path in self.path.glob("generation-[0-9]*"):
            if path != current:
                # Windows keeps files that a reader has open; a later call removes them.
                shutil.rmtree(path, ignore_errors=True)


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
