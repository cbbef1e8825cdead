"""`HancutRetriever` for LlamaIndex."""

import asyncio
import random

import pytest
from llama_index.core import Document, MockEmbedding, VectorStoreIndex
from llama_index.core.llms import MockLLM
from llama_index.core.retrievers import QueryFusionRetriever
from llama_index.core.schema import IndexNode, NodeRelationship, RelatedNodeInfo, TextNode
from llama_index.core.vector_stores import MetadataFilter, MetadataFilters
from llama_index.core.vector_stores.utils import build_metadata_filter_fn, node_to_metadata_dict

from hancut import DocumentError, QueryError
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


def test_filters_mean_what_they_mean_to_llama_index():
    rng, words, numbers = random.Random(1), ["", "a", "ab", "b", "南京", "南京市"], [-1, 2, 2.5, 10]

    def node(number):
        tags = rng.sample(words[1:], rng.randrange(3))
        metadata = {"s": rng.choice(words), "n": rng.choice(numbers), "tags": tags}
        source = {NodeRelationship.SOURCE: RelatedNodeInfo(node_id=rng.choice(words[1:]))}
        metadata = dict(rng.sample(list(metadata.items()), 2))
        return TextNode(id_=str(number), text="桥", metadata=metadata, relationships=source)

    def condition():
        source = rng.choice(["ref_doc_id", "doc_id", "document_id"])
        key, values, of_one, of_many = rng.choice(
            [
                ("s", words, "== != > <= contains text_match is_empty", "in nin"),
                ("n", numbers, "== != > >= < <= is_empty", "in nin"),
                ("tags", words, "contains is_empty", "any all"),
                (source, words, "== !=", "in nin"),
            ]
        )
        if rng.random() < 0.7:
            return where(key, rng.choice(of_one.split()), rng.choice(values))
        many = [float(v) if key == "n" else v for v in rng.sample(values, rng.randint(1, 2))]
        return where(key, rng.choice(of_many.split()), many)

    nodes = {str(number): node(number) for number in range(20)}
    stored = {key: node_to_metadata_dict(each) for key, each in nodes.items()}
    index = HancutRetriever.from_defaults(nodes.values()).index
    for _ in range(200):
        filters = group(rng.choice(["and", "or", "not"]), condition(), condition())
        expected = sorted(filter(build_metadata_filter_fn(stored.get, filters), nodes))
        assert ids(HancutRetriever(index, 20, filters).retrieve("桥")) == expected, filters


@pytest.mark.parametrize(
    "part",
    [
        where("city", "text_match_insensitive", "南"),
        where("tenant", "!=", "a"),
        where("city", "!="),
        group("and"),
    ],
)
def test_a_filter_that_cannot_be_applied_is_an_error(bridges, part):
    with pytest.raises(QueryError):
        HancutRetriever(bridges.index, 5, group("or", part)).retrieve("大桥")
    with pytest.raises(QueryError):
        bridges.delete_nodes(filters=group("or", part))


def test_a_misnamed_or_mistyped_filter_is_an_error(bridges):
    with pytest.raises(TypeError, match="filter"):
        HancutRetriever(bridges.index, filter=group("and", where("city", "==", "南京")))
    with pytest.raises(TypeError, match="MetadataFilters"):
        HancutRetriever(bridges.index, filters={"city": "南京"}).retrieve("大桥")


async def test_a_tenant_reaches_only_its_own_nodes(index):
    await HancutRetriever(index).ainsert_nodes(NODES)
    tenant = HancutRetriever(index, filters=group("and", where("city", "==", "南京")))
    with pytest.raises(DocumentError, match="outside"):
        tenant.insert_nodes([TextNode(id_="wh", text="桥", metadata={"city": "南京"})])
    await tenant.adelete_ref_doc("book")
    await tenant.adelete_nodes(["hz"])
    await tenant.adelete_nodes(filters=group("and", where("year", ">", 1900)))
    assert list(index.ids()) == ["hz", "wh"]


def test_the_metadata_that_is_embedded_is_searched(index):
    metadata = {"title": "差旅报销制度", "file_name": "财务.pdf"}
    node = TextNode(
        text="每天三百元。", metadata=metadata, excluded_embed_metadata_keys=["file_name"]
    )
    retriever = HancutRetriever.from_defaults([node], index=index)
    assert [(found.node, found.spans) for found in retriever.retrieve("报销")] == [(node, [])]
    assert retriever.retrieve("财务") == retriever.retrieve("title") == []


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
