"""hancut cuts Chinese text into words, with offsets, for search.

>>> import hancut
>>> hancut.cut("南京市长江大桥")
['南京市', '长江', '大桥']
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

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
from ._model import Model
from ._native import Token, __version__
from ._segmenter import Segmenter, default_segmenter

if TYPE_CHECKING:
    from ._analyzer import Analyzer
    from ._corpus import read_corpus, split_corpus, write_corpus
    from ._discover import discover
    from ._evaluation import evaluate
    from ._explain import explain
    from ._keywords import Idf, keywords
    from ._tagging import Tagger
    from ._training import train, train_tagger
    from .search import highlight

    cut = default_segmenter().cut
    join = default_segmenter().join
    tag = default_segmenter().tag
    tokenize = default_segmenter().tokenize

__all__ = [
    "Analyzer",
    "CorpusError",
    "DictionaryError",
    "DocumentError",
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
    "__version__",
    "cut",
    "discover",
    "evaluate",
    "explain",
    "highlight",
    "join",
    "keywords",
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
    "Analyzer": "._analyzer",
    "Idf": "._keywords",
    "Tagger": "._tagging",
    "discover": "._discover",
    "evaluate": "._evaluation",
    "explain": "._explain",
    "highlight": ".search",
    "keywords": "._keywords",
    "read_corpus": "._corpus",
    "split_corpus": "._corpus",
    "train": "._training",
    "train_tagger": "._training",
    "write_corpus": "._corpus",
}
# The default segmenter's own methods: a function around one would slow short texts by a tenth.
_METHODS = ("cut", "join", "tag", "tokenize")


def __getattr__(name: str) -> Any:
    if name not in _LAZY and name not in _METHODS:
        raise AttributeError(f"module 'hancut' has no attribute {name!r}")
    home = importlib.import_module(_LAZY[name], __name__) if name in _LAZY else default_segmenter()
    value = globals()[name] = getattr(home, name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
