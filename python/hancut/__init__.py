"""hancut cuts Chinese text into words, with offsets, for search.

>>> import hancut
>>> hancut.cut("南京市长江大桥")
['南京市', '长江', '大桥']
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from ._analysis.segmenter import Segmenter, default_segmenter
from ._analysis.tokens import AnalyzedToken
from ._errors import (
    CorpusError,
    DictionaryError,
    DocumentError,
    HancutError,
    LimitError,
    ModelError,
    QueryError,
    SearchIndexError,
    SettingsError,
)
from ._models.model import Model
from ._models.tagger import Tagger
from ._native import Token, WordColumn, __version__
from ._native import Unforked as _Unforked

if TYPE_CHECKING:
    from ._analysis.analyzer import Analyzer, TokenStream
    from ._analysis.entities import Entity, entities, entities_batch
    from ._analysis.keywords import Idf, keywords
    from ._analysis.pinyin import pinyin
    from .search import highlight
    from .training import (
        discover,
        evaluate,
        explain,
        read_corpus,
        split_corpus,
        train,
        train_tagger,
        write_corpus,
    )

    cut = default_segmenter().cut
    join = default_segmenter().join
    tag = default_segmenter().tag
    tokenize = default_segmenter().tokenize

__all__ = [
    "AnalyzedToken",
    "Analyzer",
    "CorpusError",
    "DictionaryError",
    "DocumentError",
    "Entity",
    "HancutError",
    "Idf",
    "LimitError",
    "Model",
    "ModelError",
    "QueryError",
    "SearchIndexError",
    "Segmenter",
    "SettingsError",
    "Tagger",
    "Token",
    "TokenStream",
    "WordColumn",
    "__version__",
    "cut",
    "discover",
    "entities",
    "entities_batch",
    "evaluate",
    "explain",
    "highlight",
    "join",
    "keywords",
    "pinyin",
    "read_corpus",
    "split_corpus",
    "tag",
    "tokenize",
    "train",
    "train_tagger",
    "write_corpus",
]

# Imported on first use, so that a program that only cuts starts quickly.
_LAZY = {
    "Analyzer": "._analysis.analyzer",
    "Entity": "._analysis.entities",
    "Idf": "._analysis.keywords",
    "TokenStream": "._analysis.analyzer",
    "discover": ".training",
    "entities": "._analysis.entities",
    "entities_batch": "._analysis.entities",
    "evaluate": ".training",
    "explain": ".training",
    "highlight": ".search",
    "keywords": "._analysis.keywords",
    "pinyin": "._analysis.pinyin",
    "read_corpus": ".training",
    "split_corpus": ".training",
    "train": ".training",
    "train_tagger": ".training",
    "write_corpus": ".training",
}
# The default segmenter's own methods: a function around one would slow short texts by a tenth.
_METHODS = ("cut", "join", "tag", "tokenize")


def __getattr__(name: str) -> Any:
    if name not in _LAZY and name not in _METHODS:
        raise AttributeError(f"module 'hancut' has no attribute {name!r}")
    with _Unforked():
        lazy = _LAZY.get(name)
        home = importlib.import_module(lazy, __name__) if lazy else default_segmenter()
    value = globals()[name] = getattr(home, name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
