"""A retriever for LangChain, which `pip install "hancut[langchain]"` installs."""

from __future__ import annotations

import re
import uuid
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self, TypeAlias

from hancut._analysis.analyzer import Analyzer
from hancut._errors import QueryError
from hancut._files import StrPath
from hancut.search import Between, Field, SearchIndex
from hancut.search.query.plan import Node

from ._chunks import Chunks, field_name, new_index
from ._filters import NO_CONDITION, Conditions, all_of, any_of, empty, negated

try:
    from langchain_core.callbacks import (
        AsyncCallbackManagerForRetrieverRun,
        CallbackManagerForRetrieverRun,
    )
    from langchain_core.documents import Document
    from langchain_core.indexing import DeleteResponse, DocumentIndex, UpsertResponse
    from langchain_core.runnables import run_in_executor
    from pydantic import ConfigDict
except ModuleNotFoundError as error:
    error.add_note('This retriever needs LangChain: pip install "hancut[langchain]"')
    raise

__all__ = ["HancutRetriever"]

Filter: TypeAlias = dict[str, Any] | str

_COMPARISONS = {"$gt": ">", "$gte": ">=", "$lt": "<", "$lte": "<="}
_HEADING = re.compile(r"title|header|heading|^h[1-6]$|标题", re.IGNORECASE)


class HancutRetriever(DocumentIndex):
    """Finds Chinese chunks by BM25, in a `TantivyIndex` or an `OpenSearchIndex`.

    The metadata of each result also has its `relevance_score`, and its `highlight_spans`: the
    `(start, end)` of each match in `page_content`.
    """

    model_config = ConfigDict(extra="forbid")  # A misnamed filter must not be ignored.

    index: SearchIndex
    k: int = 4
    """How many documents to return. `invoke` takes it too."""
    filter: Filter | None = None
    """What every chunk must match that this retriever finds, gets, adds, replaces or deletes."""
    searched_metadata: list[str] | None = None
    """The keys whose values are added as searchable text. By default, titles and headers."""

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
            kwargs: The attributes. With an `index`, the chunks are added to that one.
        """
        documents = list(documents)
        if is_new := "index" not in kwargs:
            kwargs["index"] = new_index(path, (d.metadata for d in documents), fields, analyzer)
        elif path or fields or analyzer:
            raise TypeError("path, fields and analyzer are for a new index, not for a given one")
        retriever = cls(**kwargs)
        retriever._add(Chunks(retriever.index) if is_new else retriever._chunks(), documents, ids)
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
        return self._add(self._chunks(), list(documents), ids)

    async def aadd_documents(
        self, documents: Iterable[Document], *, ids: Sequence[str] | None = None
    ) -> list[str]:
        """`add_documents`, in another thread."""
        return await run_in_executor(None, self.add_documents, documents, ids=ids)

    def upsert(self, items: Sequence[Document], /, **kwargs: Any) -> UpsertResponse:
        """`add_documents`, as LangChain's `index()` calls it."""
        return {"succeeded": self.add_documents(items, **kwargs), "failed": []}

    def delete(
        self, ids: Sequence[str] | None = None, *, filter: Filter | None = None, **kwargs: Any
    ) -> DeleteResponse:
        """Delete the chunks with these ids, or those that match a filter. Given both, both hold."""
        _refuse(kwargs)
        if ids is None and filter is None:
            raise ValueError("delete takes ids, a filter or both")
        gone = self._chunks().delete(ids, self._condition(filter))
        return {"succeeded": gone, "num_deleted": len(gone), "failed": [], "num_failed": 0}

    def get(self, ids: Sequence[str], /, **kwargs: Any) -> list[Document]:
        """The chunks that have these ids."""
        _refuse(kwargs)
        found = self._chunks().get(ids)
        return [Document(c.text, id=str(c.hit.id), metadata=c.metadata) for c in found]

    def _get_relevant_documents(
        self,
        query: str,
        *,
        run_manager: CallbackManagerForRetrieverRun,
        k: int | None = None,
        filter: Filter | None = None,
        verbose: bool = False,
    ) -> list[Document]:
        found = self._chunks().search(query, self.k if k is None else k, self._condition(filter))
        return [
            Document(
                text,
                id=str(hit.id),
                metadata=metadata | {"relevance_score": hit.score, "highlight_spans": spans},
            )
            for hit, text, metadata, spans in found
        ]

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **kwargs: Any
    ) -> list[Document]:
        return await run_in_executor(
            None, self._get_relevant_documents, query, run_manager=run_manager.get_sync(), **kwargs
        )

    def _chunks(self) -> Chunks:
        return Chunks(self.index, self._condition(self.filter))

    def _condition(self, where: Filter | None) -> Node:
        return NO_CONDITION if where in (None, {}, "") else _plan(Conditions(self.index), where)

    def _add(
        self, chunks: Chunks, documents: list[Document], ids: Sequence[str] | None
    ) -> list[str]:
        keys = [d.id or str(uuid.uuid4()) for d in documents] if ids is None else list(ids)
        if len(keys) != len(documents):
            raise ValueError(f"there are {len(documents)} documents and {len(keys)} ids")
        chunks.add(
            [
                chunks.document(key, d.page_content, d.metadata, self._searched(d.metadata))
                for key, d in zip(keys, documents, strict=True)
            ]
        )
        return keys

    def _searched(self, metadata: dict[str, Any]) -> list[str]:
        if self.searched_metadata is not None:
            return self.searched_metadata
        named = (key for key in metadata if _HEADING.search(str(key)))
        return [key for key in named if isinstance(metadata[key], str | list | tuple)]


def _refuse(kwargs: dict[str, Any]) -> None:
    if kwargs:
        raise TypeError(f"unexpected keyword arguments: {', '.join(kwargs)}")


def _plan(conditions: Conditions, where: object) -> Node:
    """A filter with the operators that LangChain's vector stores have in common."""
    if isinstance(where, str):
        return conditions.native(where)
    if not isinstance(where, Mapping):
        raise TypeError(f"a filter is a dict or a str, not {type(where).__name__}")
    if not where:
        raise empty(where)
    return all_of(_entry(conditions, key, wanted) for key, wanted in where.items())


def _entry(conditions: Conditions, key: str, wanted: Any) -> Node:
    if key == "$not":
        return negated(_plan(conditions, wanted))
    if key in ("$and", "$or"):
        if not isinstance(wanted, list | tuple) or not wanted:
            raise QueryError(f"{key} takes a list of one or more filters, not {wanted!r:.60}")
        return (all_of if key == "$and" else any_of)(_plan(conditions, part) for part in wanted)
    if str(key).startswith("$"):
        raise QueryError(f"unknown operator {key!r}; conditions combine by $and, $or and $not")
    if isinstance(wanted, Between):
        ends = {"$gte": wanted.low, "$lte": wanted.high}
        wanted = {operator: end for operator, end in ends.items() if end is not None}
    operators = wanted if isinstance(wanted, Mapping) else {"$eq": wanted}
    if not operators:
        raise empty({key: wanted})
    return all_of(_operator(conditions, field_name(key), *item) for item in operators.items())


def _operator(conditions: Conditions, name: str, operator: str, value: object) -> Node:
    if operator in _COMPARISONS:
        return conditions.compare(name, _COMPARISONS[operator], value)
    if operator not in ("$eq", "$in", "$ne", "$nin"):
        raise QueryError(f"the filter on {name!r} has the unknown operator {operator!r}")
    if value is None and operator in ("$in", "$nin"):
        raise empty({name: {operator: value}})
    equal = conditions.missing(name) if value is None else conditions.one_of(name, value)
    return negated(equal) if operator in ("$ne", "$nin") else equal
