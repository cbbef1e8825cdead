"""The analyzer: character filters, then a tokenizer, then token filters."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import Any, NamedTuple, Self

from hancut._errors import SettingsError
from hancut._files import StrPath, read_text
from hancut._models.model import bundled
from hancut._native import analysis
from hancut._pickles import public

from .segmenter import Segmenter, is_missing

Component = str | dict[str, object]
AnalyzedToken = analysis.AnalyzedToken


@public("hancut")
class TokenStream(NamedTuple):
    """The tokens of a text, and where the next value of the same field would start."""

    tokens: list[AnalyzedToken]
    final_offset: int
    final_position: int


@public("hancut")
class Analyzer(analysis.Analyzer):
    """Turns text into the terms to index, each with its offsets in the original.

    By default it folds width, case, script, variant characters and accents, gives words and the
    words inside them, and drops punctuation and stop words. It is immutable, and can be shared by
    threads and pickled.

    >>> [(t.text, t.start, t.end) for t in Analyzer().analyze("ＧＰＵ的價格")]
    [('gpu', 0, 3), ('价格', 4, 6)]
    >>> Analyzer(stem=True)("Running 测试")
    ['run', '测试']

    Args:
        segmenter: What cuts the words; by default, the bundled model.
        tokenizer: "search", "precise", "all" or "units".
        html_strip: Whether to remove markup and decode character references.
        mapping: Texts to replace before cutting, each with its replacement.
        stop_words: True for the bundled list, False for none, a list, or the path of a file.
        stem: Whether to stem English words.
        synonyms: Rules in Solr's format, or the path of a file of them.
        spellings: The kinds of other spelling that a search finds. By default all: "numerals",
            "identifiers", "regional" and "names".
        readings: The pinyin of your own words, as in `{"长虹": "chang hong"}`, or the path of a
            file with a word and its syllables on each line.
    """

    __slots__ = ("_segmenter",)
    _segmenter: Segmenter

    def __new__(
        cls,
        segmenter: Segmenter | None = None,
        *,
        tokenizer: str = "search",
        html_strip: bool = False,
        mapping: Mapping[str, str] | None = None,
        stop_words: bool | StrPath | Iterable[str] | None = True,
        stem: bool = False,
        synonyms: StrPath | Iterable[str] | None = None,
        spellings: Iterable[str] | None = None,
        readings: StrPath | Mapping[str, str] | None = None,
    ) -> Self:
        char_filters: list[Component] = ["html_strip"] if html_strip else []
        char_filters += ["icu_normalizer", "t2s", "variants", "asciifolding"]
        if mapping:
            rules = [f"{_escape(old)} => {_escape(new)}" for old, new in mapping.items()]
            char_filters.append({"type": "mapping", "mappings": rules})
        filters: list[Component] = ["punctuation"]
        if stop_words is True:
            filters.append("stop")
        elif stop_words is not False and stop_words is not None:
            filters.append(_list_filter("stop", "stopwords", stop_words))
        if stem:
            filters.append({"type": "stemmer", "language": "porter2"})
        if synonyms is not None:
            filters.append(_list_filter("synonym", "synonyms", synonyms))
        chain: dict[str, object] = {
            "char_filter": char_filters,
            "tokenizer": tokenizer,
            "filter": filters,
        }
        if spellings is not None:
            chain["spellings"] = [spellings] if isinstance(spellings, str) else list(spellings)
        if isinstance(readings, Mapping):
            chain["readings"] = [f"{word} {syllables}" for word, syllables in readings.items()]
        elif readings is not None:
            chain["readings_path"] = readings
        return cls.from_settings(chain, segmenter=segmenter)

    @classmethod
    def from_settings(
        cls,
        settings: Mapping[str, Any] | StrPath,
        name: str | None = None,
        segmenter: Segmenter | None = None,
        *,
        folder: StrPath | None = None,
    ) -> Self:
        """Build an analyzer from Elasticsearch's `analysis` settings.

        >>> chain = {"tokenizer": "ik_smart", "filter": ["lowercase", "punctuation"]}
        >>> Analyzer.from_settings({"analysis": {"analyzer": {"zh": chain}}}, "zh")("国产，GPU")
        ['国产', 'gpu']

        Args:
            settings: A mapping, JSON text, or the path of a JSON file.
            name: Which analyzer; needed if there are several and none is called "default".
            segmenter: What cuts the words; by default, the bundled model.
            folder: Where relative paths in the settings start; by default, the folder of the
                settings file, or else the working directory.

        Raises:
            SettingsError: A component or parameter is unknown, or a list cannot be read.
        """
        text, own_folder = _settings_json(settings)
        segmenter = Segmenter() if segmenter is None else segmenter
        if not isinstance(segmenter, Segmenter):
            raise TypeError(f"segmenter must be a Segmenter, not {type(segmenter).__name__}")
        tagger = segmenter.model.tagger or bundled().tagger
        analyzer = super().__new__(cls, text, name, Path(folder or own_folder), segmenter, tagger)
        analyzer._segmenter = segmenter
        return analyzer

    @property
    def segmenter(self) -> Segmenter:
        """What cuts the words."""
        return self._segmenter

    @property
    def settings(self) -> dict[str, Any]:
        """The chain, for `from_settings`. Lists are written out, so no file is needed."""
        settings: dict[str, Any] = json.loads(self._settings_json)
        return settings

    @property
    def fingerprint(self) -> str:
        """A digest of the settings, the model and the user words; if it changes, index again."""
        segmenter = self._segmenter
        parts = [self.settings, segmenter.model.fingerprint, segmenter.method, segmenter.entries]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

    def stream(self, text: str, offsets: str = "char") -> TokenStream:
        """Like `analyze`, with the final offset and position, which count dropped text too.

        >>> Analyzer().stream("爬山！！")[1:]
        (4, 4)
        """
        return TokenStream(*self._stream(text, offsets))

    def __call__(self, text: object) -> list[str]:
        """`terms`, for use in data tools. A missing value (None, NaN, pandas.NA) has no terms."""
        if not isinstance(text, str) and is_missing(text):
            return []
        return self.terms(text)  # type: ignore[arg-type]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_settings, (self._settings_json, None, self._segmenter)

    def __repr__(self) -> str:
        chain = self.settings["analysis"]["analyzer"]["default"]
        steps = [*chain["char_filter"], chain["tokenizer"], *chain["filter"]]
        return f"<hancut.Analyzer {' | '.join(step['type'] for step in steps)}>"


def _settings_json(settings: Mapping[str, Any] | StrPath) -> tuple[str, Path]:
    """The settings as JSON, and the folder in which their relative paths start."""
    if isinstance(settings, str) and settings.lstrip("\ufeff \t\r\n").startswith("{"):
        return settings, Path()
    try:
        if isinstance(settings, Mapping):
            return json.dumps(dict(settings), default=os.fspath), Path()
        return read_text(settings, error=SettingsError), Path(settings).parent
    except (OSError, TypeError, ValueError) as error:
        raise SettingsError(f"cannot read the settings: {error}") from error


def _list_filter(kind: str, parameter: str, source: StrPath | Iterable[str]) -> Component:
    if isinstance(source, Mapping):
        raise TypeError(f"{parameter} must be a list of strings or a path, not a mapping")
    if isinstance(source, str) and source in ("_chinese_", "_english_", "_none_"):
        return {"type": kind, parameter: source}
    if isinstance(source, str | os.PathLike):
        return {"type": kind, f"{parameter}_path": source}
    # A set has no order, and the fingerprint must not vary.
    return {"type": kind, parameter: sorted(source) if isinstance(source, Set) else list(source)}


def _escape(text: str) -> str:
    """One side of a mapping rule that stands for exactly `text`."""
    return "".join(f"\\u{ord(c):04x}" if c.isspace() or c in "\\=" else c for c in text)
