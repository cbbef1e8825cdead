"""Keeps pickles readable when code moves: they name public paths."""

import importlib
import sys
from collections.abc import Callable
from types import ModuleType
from typing import TypeVar

T = TypeVar("T")

# The private paths that the pickles of 0.1.0 name, and where those names are now.
_MOVED = {
    "_analyzer": ("hancut", "Analyzer TokenStream"),
    "_corpus": ("hancut", "read_corpus split_corpus write_corpus"),
    "_discover": ("hancut.training", "NewWord discover"),
    "_evaluation": ("hancut.training", "Comparison CutScore TagScore evaluate"),
    "_explain": ("hancut.training", "Choice Explanation Step explain"),
    "_keywords": ("hancut", "Idf keywords"),
    "_model": ("hancut._models.model", "Model bundled"),
    "_segmenter": ("hancut", "Segmenter"),
    "_tagging": ("hancut", "Tagger"),
    "_training": ("hancut", "train train_tagger"),
    "search._opensearch_bulk": ("hancut.search", "RejectedDocumentsError"),
    "search._opensearch_index": ("hancut.search", "OpenSearchIndex"),
    "search._plan": (
        "hancut.search._old_hits",
        "AnyWord Bool Everything Exists OneOf Phrase Range StartsWith Text Word",
    ),
    "search._tantivy_field": ("hancut.search", "TantivyField"),
    "search._tantivy_index": ("hancut.search", "TantivyIndex"),
}


def public(module: str) -> Callable[[T], T]:
    """A decorator that names the module from which users import a class or function."""

    def rename(item: T) -> T:
        item.__module__ = module
        return item

    return rename


class _Moved(ModuleType):
    def __getattr__(self, name: str) -> object:
        home, names = _MOVED[self.__name__.removeprefix("hancut.")]
        if name not in names.split():
            raise AttributeError(name)
        return getattr(importlib.import_module(home), name)


sys.modules.update({f"hancut.{old}": _Moved(f"hancut.{old}") for old in _MOVED})
