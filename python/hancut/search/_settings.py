"""An index's fields and analyzer, and the form in which they are stored with it."""

from __future__ import annotations

import hashlib
import io
import json
import warnings
import zipfile
import zlib
from dataclasses import asdict, dataclass
from functools import cache

from hancut._analysis.analyzer import Analyzer
from hancut._analysis.segmenter import Segmenter
from hancut._errors import HancutError, SearchIndexError
from hancut._models.model import Model
from hancut._native import __version__

from ._fields import Field
from .query.text import Layout

FORMAT_VERSION = 3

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
    folded_with: str | None = None
    """The `folding` that made the documents' terms, if it is not the one that queries get."""

    @classmethod
    def new(cls, fields: dict[str, Field], analyzer: Analyzer | None) -> Settings:
        """Settings for documents that are about to be indexed."""
        if not isinstance(analyzer, Analyzer | None):
            raise TypeError(f"analyzer must be an Analyzer, not {type(analyzer).__name__}")
        analyzer = analyzer or default_analyzer()
        return cls(fields, analyzer, analyzer.segmenter.model.fingerprint)

    @property
    def stale(self) -> bool:
        """Whether the documents were cut, folded or laid out otherwise than they would be now."""
        same_model = self.indexed_with == self.analyzer.segmenter.model.fingerprint
        return not same_model or self.folded_with is not None or self.format < FORMAT_VERSION

    @property
    def layout(self) -> Layout:
        """What a query can ask of the documents."""
        return "terms" if self.format == FORMAT_VERSION else "earlier"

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
            "folded_with": self.folded_with or folding(self.analyzer),
            "release": __version__,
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
                parts = {name: archive.read(name) for name in archive.namelist()}
            settings = json.loads(parts[_SETTINGS])
            model = Model.from_bytes(parts[_MODEL]) if _MODEL in parts else None
            segmenter = Segmenter.from_entries(settings["user_words"], model, settings["method"])
            analyzer = Analyzer.from_settings(settings["analyzer"], segmenter=segmenter)
            fields = {name: Field(**field) for name, field in settings["fields"].items()}
            indexed_with = settings["indexed_with"]
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            HancutError,
            KeyError,
            OSError,
            RuntimeError,
            TypeError,
            ValueError,
        ) as error:
            raise SearchIndexError(f"the settings of {index} are damaged: {error}") from error
        # Format 1 has no record. Its chains are pinned by the tests instead.
        folded_with = settings.get("folded_with")
        if (
            not folded_with
            or settings["release"] == __version__
            or folded_with == folding(analyzer)
        ):
            folded_with = None
        else:
            warnings.warn(
                f"{index} was made with other Unicode tables, so that a few characters may not be "
                "found: reindex it",
                stacklevel=2,
            )
        return cls(fields, analyzer, indexed_with, settings.get("format", 1), folded_with)


def folding(analyzer: Analyzer) -> str:
    """A digest of what the analyzer's built-in tables make of each character."""
    steps = analyzer.settings["analysis"]["analyzer"]["default"]["char_filter"]
    return _folding(json.dumps([step for step in steps if step["type"] != "mapping"]))


@cache
def _folding(char_filters: str) -> str:
    units = Analyzer.from_settings({"char_filter": json.loads(char_filters), "tokenizer": "units"})
    # The planes of Han characters too, but no emoji: Unicode adds some every year.
    characters = " ".join(
        map(chr, [*range(0xD800), *range(0xE000, 0x10000), *range(0x20000, 0x31400)])
    )
    return hashlib.sha256(" ".join(units(characters)).encode()).hexdigest()[:16]
