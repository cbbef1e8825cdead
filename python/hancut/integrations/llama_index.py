"""A retriever for LlamaIndex, which `pip install "hancut[llama-index]"` installs."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from hancut._analysis.analyzer import Analyzer
from hancut._files import StrPath
from hancut.search import Field, SearchIndex

from ._chunks import Chunks, all_of, any_of, as_list, condition, field_name, negated, new_index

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

_SYNONYMS = {"contains": "==", "any": "in"}
_NEGATIONS = {"!=": "==", "nin": "in"}


class HighlightedNode(NodeWithScore):
    """A result, with the `(start, end)` of each match in the node's text.

    The spans are not in the node's metadata, which would reach the prompt and would keep
    `QueryFusionRetriever` from knowing the node when another retriever finds it too.
    """

    spans: list[tuple[int, int]]


class HancutRetriever(BaseRetriever):
    """Finds Chinese nodes by BM25, in a `TantivyIndex` or an `OpenSearchIndex`."""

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
        if "index" not in kwargs:
            kwargs["index"] = new_index(path, (node.metadata for node in nodes), fields, analyzer)
        elif path or fields or analyzer:
            raise TypeError("path, fields and analyzer are for a new index, not for a given one")
        retriever = cls(**kwargs)
        retriever.insert_nodes(nodes)
        return retriever

    def insert_nodes(self, nodes: Iterable[BaseNode]) -> None:
        """Add nodes, replacing those with the same ids. Their embeddings are not kept."""
        chunks, documents = Chunks(self.index), []
        for node in nodes:
            text = node.get_content(MetadataMode.NONE)
            record = node_to_metadata_dict(node.model_copy(update={"metadata": {}}), True)
            about = {"node": record, "ref_doc_id": node.ref_doc_id or node.node_id}
            documents.append(chunks.document(node.node_id, text, node.metadata) | about)
        chunks.add(documents)

    def delete_nodes(
        self, node_ids: Sequence[str] | None = None, filters: MetadataFilters | None = None
    ) -> None:
        """Delete the nodes with these ids, or those that match `filters`. Given both, both hold."""
        conditions = _conditions(filters) + ([] if node_ids is None else [{"id": list(node_ids)}])
        with self.index:
            self.index.delete(filter=conditions)

    def delete_ref_doc(self, ref_doc_id: str) -> None:
        """Delete the nodes that were cut from one document."""
        with self.index:
            self.index.delete(filter={"ref_doc_id": ref_doc_id})

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        chunks, results = Chunks(self.index), list[NodeWithScore]()
        where = _conditions(self.filters) or None
        for hit in self.index.search(query_bundle.query_str, self.similarity_top_k, filter=where):
            text, metadata, spans = chunks.read(hit)
            record = hit.doc.get("node")
            is_ours = isinstance(record, dict) and "_node_content" in record
            node = metadata_dict_to_node(hit.doc["node"]) if is_ours else TextNode(id_=str(hit.id))
            node.set_content(text)
            node.metadata = metadata
            results.append(HighlightedNode(node=node, score=hit.score, spans=spans))
        return results

    async def _aretrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return await asyncio.to_thread(self._retrieve, query_bundle)


def _conditions(where: MetadataFilters | MetadataFilter | None) -> list[dict[str, Any] | str]:
    """Filters as the index takes them. A list of values stays a list, of any length."""
    if where is None or (isinstance(where, MetadataFilters) and not where.filters):
        return []
    if isinstance(where, MetadataFilters) and where.condition in (None, "and"):
        return [condition for part in where.filters for condition in _conditions(part)]
    if isinstance(where, MetadataFilter) and where.operator in ("in", "any"):
        return [{field_name(where.key): as_list(where.value)}]
    return [_as_syntax(where)]


def _as_syntax(where: MetadataFilters | MetadataFilter) -> str:
    if isinstance(where, MetadataFilters):
        parts = [_as_syntax(part) for part in where.filters]
        if where.condition == "not":
            return negated(any_of(parts))
        return any_of(parts) if where.condition == "or" and parts else all_of(parts)
    key, operator, value = where.key, where.operator.value, where.value
    if operator in _NEGATIONS:
        return negated(condition(key, _NEGATIONS[operator], value))
    if operator == "all":
        return all_of(condition(key, "==", item) for item in as_list(value))
    if operator == "is_empty":
        return condition(key, "==", None)
    return condition(key, _SYNONYMS.get(operator, operator), value)
