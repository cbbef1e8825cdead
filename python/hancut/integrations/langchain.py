"""A retriever for LangChain, which `pip install "hancut[langchain]"` installs."""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from hancut._analysis.analyzer import Analyzer
from hancut._errors import QueryError
from hancut._files import StrPath
from hancut.search import Field, SearchIndex

from ._chunks import Chunks, all_of, any_of, condition, field_name, negated, new_index

try:
    from langchain_core.callbacks import (
        AsyncCallbackManagerForRetrieverRun,
        CallbackManagerForRetrieverRun,
    )
    from langchain_core.documents import Document
    from langchain_core.retrievers import BaseRetriever
    from langchain_core.runnables import run_in_executor
except ModuleNotFoundError as error:
    error.add_note('This retriever needs LangChain: pip install "hancut[langchain]"')
    raise

__all__ = ["HancutRetriever"]

_OPERATORS = {"$eq": "==", "$in": "in", "$gt": ">", "$gte": ">=", "$lt": "<", "$lte": "<="}
_NEGATIONS = {"$ne": "==", "$nin": "in"}


class HancutRetriever(BaseRetriever):
    """Finds Chinese chunks by BM25, in a `TantivyIndex` or an `OpenSearchIndex`.

    The metadata of each result also has its `relevance_score`, and its `highlight_spans`: the
    `(start, end)` of each match in `page_content`.
    """

    index: SearchIndex
    k: int = 4
    """How many documents to return. `invoke` takes it too."""
    filter: dict[str, Any] | str | None = None
    """What every result must match, beside any `filter` given to `invoke`."""

    @classmethod
    def from_documents(
        cls,
        documents: Iterable[Document],
        *,
        ids: Sequence[str] | None = None,
        path: StrPath | None = None,
        fields: Mapping[str, str | Field] | None = None,
        analyzer: Analyzer | None = None,
        **kwargs: Any,
    ) -> Self:
        """A retriever over a new index, which can be filtered on the documents' metadata.

        Args:
            documents: The chunks to add.
            ids: Their ids, in place of their own.
            path: A new folder for the index. By default, it is in memory.
            fields: The kinds of keys of the metadata, such as those that only later chunks have.
            analyzer: As for `TantivyIndex.create`.
            kwargs: `k` and `filter`, or an `index` to add to in place of a new one.
        """
        documents = list(documents)
        if "index" not in kwargs:
            kwargs["index"] = new_index(path, (d.metadata for d in documents), fields, analyzer)
        elif path or fields or analyzer:
            raise TypeError("path, fields and analyzer are for a new index, not for a given one")
        retriever = cls(**kwargs)
        retriever.add_documents(documents, ids=ids)
        return retriever

    @classmethod
    def from_texts(
        cls, texts: Iterable[str], metadatas: Iterable[dict[str, Any]] | None = None, **kwargs: Any
    ) -> Self:
        """Like `from_documents`, for strings."""
        texts = list(texts)
        pairs = zip(texts, [{}] * len(texts) if metadatas is None else metadatas, strict=True)
        return cls.from_documents([Document(text, metadata=meta) for text, meta in pairs], **kwargs)

    def add_documents(
        self, documents: Iterable[Document], *, ids: Sequence[str] | None = None
    ) -> list[str]:
        """Add chunks, replacing those with the same ids, and return their ids."""
        documents, chunks = list(documents), Chunks(self.index)
        keys = [d.id or str(uuid.uuid4()) for d in documents] if ids is None else list(ids)
        if len(keys) != len(documents):
            raise ValueError(f"there are {len(documents)} documents and {len(keys)} ids")
        pairs = zip(keys, documents, strict=True)
        chunks.add([chunks.document(key, d.page_content, d.metadata) for key, d in pairs])
        return keys

    def delete(
        self, ids: Sequence[str] | None = None, *, filter: dict[str, Any] | str | None = None
    ) -> None:
        """Delete the chunks with these ids, or those that match a filter."""
        with self.index:
            self.index.delete(ids, filter=None if filter is None else _conditions(filter))

    def _get_relevant_documents(
        self,
        query: str,
        *,
        run_manager: CallbackManagerForRetrieverRun,
        k: int | None = None,
        filter: dict[str, Any] | str | None = None,
        verbose: bool = False,
    ) -> list[Document]:
        chunks, documents = Chunks(self.index), []
        conditions = [*_conditions(self.filter or {}), *_conditions(filter or {})] or None
        for hit in self.index.search(query, self.k if k is None else k, filter=conditions):
            text, metadata, spans = chunks.read(hit)
            metadata = metadata | {"relevance_score": hit.score, "highlight_spans": spans}
            documents.append(Document(text, id=str(hit.id), metadata=metadata))
        return documents

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **kwargs: Any
    ) -> list[Document]:
        return await run_in_executor(
            None, self._get_relevant_documents, query, run_manager=run_manager.get_sync(), **kwargs
        )


def _conditions(where: dict[str, Any] | str) -> list[dict[str, Any] | str]:
    """A filter as the index takes it. A list of values stays a list, which may be of any length."""
    if isinstance(where, str):
        return [where]
    conditions: list[dict[str, Any] | str] = []
    for key, wanted in where.items():
        if isinstance(wanted, dict) and list(wanted) == ["$in"]:
            wanted = wanted["$in"]
        if key == "$and":
            conditions += [condition for part in wanted for condition in _conditions(part)]
        elif key.startswith("$") or isinstance(wanted, dict):
            conditions.append(_as_syntax({key: wanted}))
        else:
            conditions.append({field_name(key): wanted})
    return conditions


def _as_syntax(where: dict[str, Any]) -> str:
    """A filter with the operators that LangChain's vector stores have in common."""
    parts = []
    for key, wanted in where.items():
        if key in ("$and", "$or"):
            parts.append((all_of if key == "$and" else any_of)(map(_as_syntax, wanted)))
        elif key == "$not":
            parts.append(negated(_as_syntax(wanted)))
        elif key.startswith("$"):
            raise QueryError(f"unknown operator {key!r}; conditions combine by $and, $or and $not")
        elif not isinstance(wanted, dict):
            parts.append(condition(key, "in" if isinstance(wanted, list) else "==", wanted))
        else:
            parts += [
                negated(condition(key, _NEGATIONS[operator], value))
                if operator in _NEGATIONS
                else condition(key, _OPERATORS.get(operator) or operator, value)
                for operator, value in wanted.items()
            ]
    return all_of(parts)
