"""An index's fields and analyzer, and the form in which they are stored with it."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass
from functools import cache

from hancut._analysis.analyzer import Analyzer
from hancut._analysis.segmenter import Segmenter
from hancut._errors import HancutError, SearchIndexError
from hancut._models.model import Model

from ._fields import Field

FORMAT_VERSION = 1

_SETTINGS = "settings.json"
_MODEL = "model.hancut"


@cache
def default_analyzer() -> Analyzer:
    """The analyzer of those who name none."""
    return Analyzer()


def check_version(version: object, index: object) -> None:
    """Refuse an index in a format that this release does not know."""
    if version not in range(1, FORMAT_VERSION + 1):
        raise SearchIndexError(
            f"{index} has index format {version!r}, and this hancut reads formats up to "
            f"{FORMAT_VERSION}: upgrade hancut"
        )


@dataclass(frozen=True, slots=True)
class Settings:
    """All that is needed to open an index."""

    fields: dict[str, Field]
    analyzer: Analyzer
    indexed_with: str
    """The fingerprint of the model that cut the documents."""
    format: int = FORMAT_VERSION
    """The layout of the documents. An index keeps it, for writing too, until it is reindexed."""

    @classmethod
    def new(cls, fields: dict[str, Field], analyzer: Analyzer | None) -> Settings:
        """Settings for documents that are about to be indexed."""
        if not isinstance(analyzer, Analyzer | None):
            raise TypeError(f"analyzer must be an Analyzer, not {type(analyzer).__name__}")
        analyzer = analyzer or default_analyzer()
        return cls(fields, analyzer, analyzer.segmenter.model.fingerprint)

    @property
    def stale(self) -> bool:
        """Whether the documents were cut by another model than queries are."""
        return self.indexed_with != self.analyzer.segmenter.model.fingerprint

    def pack(self) -> bytes:
        """A ZIP archive of the settings as JSON, with the model unless it is the bundled one."""
        segmenter = self.analyzer.segmenter
        settings = {
            "format": self.format,
            "fields": {name: asdict(field) for name, field in self.fields.items()},
            "analyzer": self.analyzer.settings,
            "method": segmenter.method,
            "user_words": segmenter.entries,
            "indexed_with": self.indexed_with,
        }
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_SETTINGS, json.dumps(settings))
            if segmenter.model is not Model.bundled():  # A copy must outlast an upgrade.
                archive.writestr(_MODEL, segmenter.model.to_bytes())
        return packed.getvalue()

    @classmethod
    def unpack(cls, packed: bytes, index: object) -> Settings:
        """The settings that `pack` stored with `index`."""
        try:
            with zipfile.ZipFile(io.BytesIO(packed)) as archive:
                settings = json.loads(archive.read(_SETTINGS))
                own_model = _MODEL in archive.namelist()
                model = Model.from_bytes(archive.read(_MODEL)) if own_model else None
            segmenter = Segmenter.from_entries(settings["user_words"], model, settings["method"])
            return cls(
                {name: Field(**field) for name, field in settings["fields"].items()},
                Analyzer.from_settings(settings["analyzer"], segmenter=segmenter),
                settings["indexed_with"],
                settings.get("format", 1),
            )
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            HancutError,
            KeyError,
            RuntimeError,
            TypeError,
            ValueError,
        ) as error:
            raise SearchIndexError(f"the settings of {index} are damaged: {error}") from error
