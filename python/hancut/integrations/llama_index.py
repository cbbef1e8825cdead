"""A retriever for LlamaIndex, which `pip install "hancut[llama-index]"` installs."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from hancut._analysis.analyzer import Analyzer
from hancut._errors import QueryError
from hancut._files import StrPath
from hancut.search import Field, SearchIndex
from hancut.search.query.plan import Node

from ._chunks import STRINGS, Chunks, field_name, new_index
from ._filters import NO_CONDITION, Conditions, all_of, any_of, empty, negated
from ._metadata import as_list

try:
    from llama_index.core.constants import DEFAULT_SIMILARITY_TOP_K
    from llama_index.core.retrievers import BaseRetriever
    from llama_index.core.schema import BaseNode, MetadataMode, NodeWithScore, QueryBundle, TextNode
    from llama_index.core.storage.docstore import BaseDocumentStore
    from llama_index.core.vector_stores import MetadataFilter, MetadataFilters
    from llama_index.core.vector_stores.utils import metadata_dict_to_node, node_to_metadata_dict
except ModuleNotFoundError as error:
    error.add_note('This retriever needs LlamaIndex: pip install "hancut[llama-index]"')
    raise

__all__ = ["HancutRetriever", "HighlightedNode"]

_SOURCE_KEYS = ("ref_doc_id", "doc_id", "document_id")
"""LlamaIndex's stores give each of these the id of a node's source document."""


class HighlightedNode(NodeWithScore):
    """A result, with the `(start, end)` of each match in the node's text.

    The spans are not in the node's metadata, which would reach the prompt and would keep
    `QueryFusionRetriever` from knowing the node when another retriever finds it too.
    """

    spans: list[tuple[int, int]]


class HancutRetriever(BaseRetriever):
    """Finds Chinese nodes by BM25, in a `TantivyIndex` or an `OpenSearchIndex`.

    Every node that it finds, adds, replaces or deletes must match its `filters`.
    """

    def __init__(
        self,
        index: SearchIndex,
        similarity_top_k: int = DEFAULT_SIMILARITY_TOP_K,
        filters: MetadataFilters | None = None,
        **kwargs: Any,
    ) -> None:
        if not isinstance(index, SearchIndex):
            raise TypeError(
                "index must be a TantivyIndex or an OpenSearchIndex; for the nodes of one of "
                "LlamaIndex's, use from_defaults(docstore=index.docstore)"
            )
        super().__init__(**kwargs)
        self.index = index
        self.similarity_top_k = similarity_top_k
        self.filters = filters

    @classmethod
    def from_defaults(
        cls,
        nodes: Iterable[BaseNode] = (),
        *,
        docstore: BaseDocumentStore | None = None,
        path: StrPath | None = None,
        fields: Mapping[str, str | Field] | None = None,
        analyzer: Analyzer | None = None,
        **kwargs: Any,
    ) -> Self:
        """A retriever over a new index, which can be filtered on the nodes' metadata.

        Args:
            nodes: The nodes to add.
            docstore: A store whose nodes are added too.
            path: A new folder for the index. By default, it is in memory.
            fields: The kinds of keys of the metadata, such as those that only later nodes have.
            analyzer: As for `TantivyIndex.create`.
            kwargs: `similarity_top_k` and `filters`, or an `index` to add to in place of a new one.
        """
        nodes = [*nodes, *(docstore.docs.values() if docstore is not None else ())]
        if is_new := "index" not in kwargs:
            kwargs["index"] = new_index(path, (node.metadata for node in nodes), fields, analyzer)
        elif path or fields or analyzer:
            raise TypeError("path, fields and analyzer are for a new index, not for a given one")
        retriever = cls(**kwargs)
        _insert(Chunks(retriever.index) if is_new else retriever._chunks(), nodes)
        return retriever

    def insert_nodes(self, nodes: Iterable[BaseNode]) -> None:
        """Add nodes, replacing those with the same ids. Their embeddings are not kept."""
        _insert(self._chunks(), nodes)

    def delete_nodes(
        self, node_ids: Sequence[str] | None = None, filters: MetadataFilters | None = None
    ) -> None:
        """Delete the nodes with these ids, or those that match `filters`. Given both, both hold."""
        self._chunks().delete(node_ids, self._condition(filters))

    def delete_ref_doc(self, ref_doc_id: str) -> None:
        """Delete the nodes that were cut from one document."""
        self._chunks().delete(None, Conditions(self.index).one_of("ref_doc_id", [ref_doc_id]))

    async def ainsert_nodes(self, nodes: Iterable[BaseNode]) -> None:
        """`insert_nodes`, in another thread."""
        await asyncio.to_thread(self.insert_nodes, nodes)

    async def adelete_nodes(
        self, node_ids: Sequence[str] | None = None, filters: MetadataFilters | None = None
    ) -> None:
        """`delete_nodes`, in another thread."""
        await asyncio.to_thread(self.delete_nodes, node_ids, filters)

    async def adelete_ref_doc(self, ref_doc_id: str) -> None:
        """`delete_ref_doc`, in another thread."""
        await asyncio.to_thread(self.delete_ref_doc, ref_doc_id)

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        results = list[NodeWithScore]()
        found = self._chunks().search(query_bundle.query_str, self.similarity_top_k)
        for hit, text, metadata, spans in found:
            record = hit.doc.get("node")
            is_ours = isinstance(record, dict) and "_node_content" in record
            node = metadata_dict_to_node(hit.doc["node"]) if is_ours else TextNode(id_=str(hit.id))
            node.set_content(text)
            node.metadata = metadata
            results.append(HighlightedNode(node=node, score=hit.score, spans=spans))
        return results

    async def _aretrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return await asyncio.to_thread(self._retrieve, query_bundle)

    def _chunks(self) -> Chunks:
        return Chunks(self.index, self._condition(self.filters))

    def _condition(self, where: MetadataFilters | None) -> Node:
        if where is None or (isinstance(where, MetadataFilters) and not where.filters):
            return NO_CONDITION
        return _plan(Conditions(self.index), where)


def _insert(chunks: Chunks, nodes: Iterable[BaseNode]) -> None:
    documents = []
    for node in nodes:
        text = node.get_content(MetadataMode.NONE)
        embedded = [key for key in node.metadata if key not in node.excluded_embed_metadata_keys]
        record = node_to_metadata_dict(node.model_copy(update={"metadata": {}}), True)
        about = {"node": record, "ref_doc_id": node.ref_doc_id or node.node_id}
        documents.append(chunks.document(node.node_id, text, node.metadata, embedded) | about)
    chunks.add(documents)


def _plan(conditions: Conditions, where: object) -> Node:
    if isinstance(where, MetadataFilter):
        return _operator(conditions, where.key, where.operator.value, where.value)
    if not isinstance(where, MetadataFilters):
        raise TypeError(f"filters must be MetadataFilters, not {type(where).__name__}")
    if not where.filters:
        raise empty(where)
    parts = [_plan(conditions, part) for part in where.filters]
    if where.condition == "not":
        return negated(any_of(parts))
    return any_of(parts) if where.condition == "or" else all_of(parts)


def _operator(conditions: Conditions, key: str, operator: str, value: object) -> Node:
    name = "ref_doc_id" if key in _SOURCE_KEYS else field_name(key)
    if operator == "is_empty":
        blank = [""] if conditions.kind(name) == "keyword" else []
        return any_of([conditions.missing(name), conditions.one_of(name, blank)])
    if value is None:
        raise QueryError(f"the filter on {key!r} has no value; is_empty finds nodes without one")
    match operator:
        case "contains" if conditions.kind(name) == "keyword" and conditions.has(STRINGS):
            inside = all_of([conditions.one_of(STRINGS, key), conditions.holds(name, str(value))])
            return any_of([conditions.one_of(name, value), inside])
        case "==" | "in" | "any" | "contains":
            return conditions.one_of(name, value)
        case "!=" | "nin":
            return negated(conditions.one_of(name, value))
        case "all":
            return all_of(conditions.one_of(name, item) for item in as_list(value))
        case ">" | ">=" | "<" | "<=":
            return conditions.compare(name, operator, value)
        case "text_match":
            return conditions.holds(name, value)
    raise QueryError(f"the filter on {key!r} has the operator {operator!r}, which is not supported")
