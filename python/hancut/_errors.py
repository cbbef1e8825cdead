"""The errors that hancut raises."""


class HancutError(Exception):
    """The base of all errors about models, corpora, dictionaries, settings, queries and indexes."""


class ModelError(HancutError):
    """A model is damaged, too new, or lacks what was asked of it."""


class CorpusError(HancutError):
    """A corpus is empty or malformed."""


class DictionaryError(HancutError):
    """A user word or a dictionary file is malformed."""


class SettingsError(HancutError):
    """Analyzer settings are malformed."""


class QueryError(HancutError):
    """A query is malformed."""


class SearchIndexError(HancutError):
    """An index cannot be created, opened, written or searched."""


class DocumentError(HancutError):
    """A document cannot be indexed."""


class LimitError(HancutError, ValueError):
    """Input is past a stated limit."""
