"""`HancutRetriever` for LlamaIndex."""

import asyncio

import pytest
from llama_index.core import Document, MockEmbedding, VectorStoreIndex
from llama_index.core.llms import MockLLM
from llama_index.core.retrievers import QueryFusionRetriever
from llama_index.core.schema import IndexNode, NodeRelationship, RelatedNodeInfo, TextNode
from llama_index.core.vector_stores import MetadataFilter, MetadataFilters

from hancut import QueryError
from hancut.integrations.llama_index import HancutRetriever

BOOK = {NodeRelationship.SOURCE: RelatedNodeInfo(node_id="book")}
NODES = [
    TextNode(
        id_="nj", text="南京长江大桥", metadata={"year": 1968, "city": "南京", "tags": ["a", "b"]}
    ),
    TextNode(
        id_="wh",
        text="武漢長江大橋",
        metadata={"year": 1957, "city": "武汉", "tags": ["a"]},
        excluded_llm_metadata_keys=["year"],
        relationships=BOOK,
    ),
    TextNode(id_="hz", text="杭州湾跨海大桥", metadata={"city": "杭州"}),
]


def ids(results):
    return sorted(result.node_id for result in results)


def where(key, operator, value=None):
    return MetadataFilter(key=key, operator=operator, value=value)


def group(condition, *filters):
    return MetadataFilters(filters=list(filters), condition=condition)


@pytest.fixture(scope="module")
def bridges():
    return HancutRetriever.from_defaults(NODES, similarity_top_k=5)


def test_nodes_are_added_replaced_and_deleted(index):
    retriever = HancutRetriever(index, similarity_top_k=5)
    retriever.insert_nodes(NODES)
    (found,) = asyncio.run(retriever.aretrieve("武汉"))
    assert (found.node, found.spans) == (NODES[1], [(0, 2)])
    assert found.score == index.search("武汉")[0].score

    retriever.insert_nodes([TextNode(id_="nj", text="黄河", metadata={"city": "济南"})])
    retriever.delete_ref_doc("book")
    assert ids(retriever.retrieve("大桥")) == ["hz"]
    with pytest.raises(QueryError):
        retriever.delete_nodes()
    retriever.delete_nodes([])
    retriever.delete_nodes(["nj", "hz"], group("and", where("city", "==", "杭州")))
    assert list(index.ids()) == ["nj"]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (group("and"), "hz nj wh"),
        (group("and", where("year", ">=", 1957), where("city", "!=", "南京")), "wh"),
        (group("or", where("year", ">", 1957), where("year", "is_empty")), "hz nj"),
        (group("not", where("year", "<=", 1957), where("city", "in", ["杭州"])), "nj"),
        (group("and", where("city", "nin", ["南京"]), where("tags", "any", ["a", "c"])), "wh"),
        (group("or", group("and", where("tags", "all", ["a", "b"]))), "nj"),
        (group("and", where("tags", "contains", "a")), "nj wh"),
    ],
)
def test_filters(bridges, filters, expected):
    assert ids(HancutRetriever(bridges.index, 5, filters).retrieve("大桥")) == expected.split()


def test_an_operator_that_is_not_supported(bridges):
    retriever = HancutRetriever(bridges.index, 5, group("and", where("city", "text_match", "南")))
    with pytest.raises(QueryError, match="text_match"):
        retriever.retrieve("大桥")


def test_other_kinds_of_node(bridges):
    nodes = [Document(id_="d", text="黄河"), IndexNode(text="各地的大桥", index_id="more")]
    retriever = HancutRetriever.from_defaults(nodes, object_map={"more": bridges})
    assert [(found.node_id, found.text) for found in retriever.retrieve("黄河")] == [("d", "黄河")]
    assert ids(retriever.retrieve("大桥")) == ["hz", "nj", "wh"]


@pytest.mark.parametrize("mode", ["reciprocal_rerank", "relative_score"])
def test_fusion_knows_a_node_that_both_retrievers_find(mode):
    vectors = VectorStoreIndex(NODES, embed_model=MockEmbedding(embed_dim=8))
    keywords = HancutRetriever.from_defaults(docstore=vectors.docstore)
    both = [keywords, vectors.as_retriever(similarity_top_k=3)]
    hybrid = QueryFusionRetriever(both, MockLLM(), mode=mode, similarity_top_k=9, num_queries=1)
    for query, best in ("武汉", "wh"), ("杭州", "hz"):
        found = hybrid.retrieve(query)
        assert (found[0].node_id, len(found)) == (best, 3)


def test_a_blank_question_finds_nothing(bridges):
    assert bridges.retrieve(" ") == []
