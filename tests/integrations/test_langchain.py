"""`HancutRetriever` for LangChain."""

import asyncio
from datetime import date

import pytest
from langchain_classic.retrievers import EnsembleRetriever
from langchain_core.documents import Document
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_tests.integration_tests import RetrieversIntegrationTests

from hancut import DocumentError, QueryError
from hancut.integrations.langchain import HancutRetriever
from hancut.search import Between, TantivyIndex, sources

CHUNKS = [
    Document(
        "南京长江大桥通车", id="nj", metadata={"city": "南京", "year": 1968, "tags": ["a", "b"]}
    ),
    Document("武漢長江大橋", id="wh", metadata={"city": "武汉", "year": 1957, "open": True}),
    Document("杭州湾跨海大桥", id="hz", metadata={"city": "杭州", "day": date(2008, 5, 1)}),
]


def ids(documents):
    return sorted(document.id for document in documents)


@pytest.fixture(scope="module")
def bridges():
    return HancutRetriever.from_documents(CHUNKS)


class TestStandard(RetrieversIntegrationTests):
    retriever_constructor = HancutRetriever
    retriever_query_example = "大桥"

    @property
    def retriever_constructor_params(self):
        return {"index": HancutRetriever.from_documents(CHUNKS).index}


def test_chunks_are_added_replaced_and_deleted(index):
    retriever = HancutRetriever(index=index)
    assert retriever.add_documents(CHUNKS) == ["nj", "wh", "hz"]
    (found,) = retriever.invoke("武汉")
    assert found.metadata.pop("relevance_score") == index.search("武汉")[0].score
    assert found.metadata.pop("highlight_spans") == [(0, 2)]
    assert found == CHUNKS[1]
    assert ids(retriever.invoke("大桥", filter={"year": {"$gt": 1960}})) == ["nj"]

    retriever.add_documents([Document("黄河")], ids=["nj"])
    (new,) = retriever.add_documents([Document("黄河大桥")])
    retriever.delete(["hz"])
    retriever.delete(filter={"city": "武汉"})
    assert ids(retriever.invoke("大桥")) == [new]
    with pytest.raises(DocumentError, match="year"):
        retriever.add_documents([CHUNKS[2], Document("大桥", metadata={"year": "去年"})])
    for nothing in {}, {"filter": {}}, {"filter": {"$and": []}}:
        with pytest.raises((TypeError, QueryError)):
            retriever.delete(**nothing)
    retriever.delete([])
    assert len(index) == 2


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"city": "南京", "year": 1957}, ""),
        ({"city": ["南京", "杭州"]}, "hz nj"),
        ({"city": {"$in": [*map(str, range(20_000)), "武汉"]}}, "wh"),
        ({"city": {"$in": []}}, ""),
        ({"city": {"$nin": ["南京", "杭州"]}}, "wh"),
        ({"year": {"$ne": 1968}}, "hz wh"),
        ({"year": {"$gte": 1957, "$lt": 1968}}, "wh"),
        ({"year": {"$gt": -1}}, "nj wh"),
        ({"year": Between(1960)}, "nj"),
        ({"year": None}, "hz"),
        ({"tags": "b"}, "nj"),
        ({"open": {"$eq": True}}, "wh"),
        ({"day": {"$gt": date(2008, 1, 1)}}, "hz"),
        ({"$or": [{"city": "杭州"}, {"$and": [{"year": 1957}, {"open": True}]}]}, "hz wh"),
        ({"$not": {"$or": [{"city": "杭州"}, {"year": {"$ne": 1957}}]}}, "wh"),
        ({"$or": []}, ""),
        ("year:<1960", "wh"),
    ],
)
def test_filters(bridges, where, expected):
    assert ids(bridges.invoke("大桥", filter=where)) == expected.split()


def test_no_key_or_value_of_a_filter_is_syntax():
    values = ['a" OR city:*', "*", "a\\", "a b\n(c)", "“a”", "", "a"]
    key = "my key:(1)"
    retriever = HancutRetriever.from_texts(["桥"] * 7, [{key: value} for value in values], k=9)
    for value in values:
        for where in {key: {"$eq": value}}, {"$or": [{key: [value]}]}:
            assert [d.metadata[key] for d in retriever.invoke("桥", filter=where)] == [value]


def test_a_filter_that_cannot_be_applied_is_an_error(bridges):
    for where in {"tenant": "a"}, {"city": {"$like": "南"}}, {"$nor": []}:
        with pytest.raises(QueryError):
            bridges.invoke("大桥", filter=where)


def test_the_retrievers_own_filter_always_holds(bridges):
    retriever = HancutRetriever(index=bridges.index, filter={"city": ["南京", "武汉"]})
    found = asyncio.run(retriever.ainvoke("大桥", k=3, filter={"city": ["武汉", "杭州"]}))
    assert ids(found) == ["wh"]


def test_any_metadata_comes_back_and_may_share_a_name_with_the_chunk(tmp_path):
    metadata = {"id": "m", "text": "别的", "long": "长" * 40_000, "box": {"x": [1]}, "-": None}
    HancutRetriever.from_texts(["大桥", "大桥"], [metadata, {}], path=tmp_path / "index")
    retriever = HancutRetriever(index=TantivyIndex.open(tmp_path / "index"))
    (found,) = retriever.invoke("大桥", filter={"id": "m", "text": "别的"})
    assert (found.page_content, found.metadata.items() >= metadata.items()) == ("大桥", True)


def test_an_index_of_pages(fixtures):
    index = TantivyIndex.create(None, sources.FIELDS)
    sources.update(index, fixtures / "site")
    (found,) = HancutRetriever(index=index).invoke("硬盘", filter={"tags": "入门"})
    ((start, end),) = found.metadata["highlight_spans"]
    assert (found.metadata["title"], found.page_content[start:end]) == ("安装指南", "硬盘")


def test_fusion_with_a_vector_retriever(bridges):
    vectors = InMemoryVectorStore.from_documents(CHUNKS, DeterministicFakeEmbedding(size=8))
    hybrid = EnsembleRetriever(retrievers=[bridges, vectors.as_retriever()])
    for query, best in ("武汉", "wh"), ("杭州", "hz"):
        found = hybrid.invoke(query)
        assert (found[0].id, len(found)) == (best, 3)


def test_a_blank_question_finds_nothing(bridges):
    assert bridges.invoke(" ") == bridges.invoke("", filter={}) == []
