"""The errors that hancut raises."""

from hancut._pickles import public


@public("hancut")
class HancutError(Exception):
    """The base of all errors about models, corpora, dictionaries, settings, queries and indexes."""


@public("hancut")
class ModelError(HancutError):
    """A model is damaged, too new, or lacks what was asked of it."""


@public("hancut")
class CorpusError(HancutError):
    """A corpus is empty or malformed."""


@public("hancut")
class DictionaryError(HancutError):
    """A user word or a dictionary file is malformed."""


@public("hancut")
class SettingsError(HancutError):
    """Analyzer settings are malformed."""


@public("hancut")
class QueryError(HancutError):
    """A query is malformed."""


@public("hancut")
class SearchIndexError(HancutError):
    """An index cannot be created, opened, written or searched."""


@public("hancut")
class DocumentError(HancutError, ValueError):
    """A document cannot be indexed."""


@public("hancut")
class LimitError(HancutError, ValueError):
    """Input is past a stated limit."""
