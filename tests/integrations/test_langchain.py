"""`HancutRetriever` for LangChain."""

import asyncio
import operator
import random
from datetime import date
from pathlib import Path
from uuid import UUID

import pytest
from langchain_classic.retrievers import EnsembleRetriever
from langchain_core.documents import Document
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.indexing import InMemoryRecordManager
from langchain_core.indexing import index as update
from langchain_core.runnables import ConfigurableField
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_tests.integration_tests import RetrieversIntegrationTests, indexer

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


class TestAsAnIndex(indexer.DocumentIndexerTestSuite):
    @pytest.fixture
    def index(self):
        return HancutRetriever.from_documents([])


class TestAsAnAsynchronousIndex(indexer.AsyncDocumentIndexTestSuite):
    @pytest.fixture
    def index(self):
        return HancutRetriever.from_documents([])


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
        ({"city": {"$nin": []}}, "hz nj wh"),
        ({"$or": [{"year": Between(1960)}, "city:杭州"]}, "hz nj"),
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


@pytest.mark.parametrize(
    "where",
    [
        *[{key: {"$ne": "甲"}} for key in ("tenant", "tenant-id", "file name", "doc.kind", "id")],
        *[{"city": {"$like": "南"}}, {"$nor": []}, {"city": {"$gt": 5}}, {"year": {"$gt": None}}],
        *[{"city": {}}, {"$or": [{}]}, {"$or": []}, {"$and": []}, {"$not": {}}, {"$or": [" "]}],
        *[{"year": Between()}, {"city": {"$nin": None}}, {"year": {"$ne": float("nan")}}],
    ],
    ids=str,
)
def test_a_filter_that_cannot_be_applied_is_an_error(bridges, where):
    with pytest.raises(QueryError):
        bridges.invoke("大桥", filter=where)
    with pytest.raises(QueryError):
        bridges.delete(filter=where)


@pytest.mark.parametrize("where", [{}, "", {"city": {"$nin": []}}, {"$not": {"city": []}}], ids=str)
def test_a_filter_that_rules_nothing_out_deletes_nothing(bridges, where):
    for own in None, {"city": "南京"}:
        with pytest.raises(QueryError, match="no condition"):
            HancutRetriever(index=bridges.index, filter=own).delete(filter=where)
    assert len(bridges.index) == 3


def test_a_misnamed_argument_is_an_error(bridges):
    for option in {"filters": {"city": "南京"}}, {"search_kwargs": {"filter": {"city": "南京"}}}:
        with pytest.raises(ValueError, match="Extra inputs"):
            HancutRetriever.from_documents(CHUNKS, **option)
        for method, given in (
            (bridges.invoke, "桥"),
            (bridges.delete, ["nj"]),
            (bridges.get, ["nj"]),
        ):
            with pytest.raises(TypeError, match="keyword"):
                method(given, **option)


def test_a_tenant_reaches_only_its_own_chunks(index):
    HancutRetriever(index=index).add_documents(CHUNKS)
    tenant = HancutRetriever(index=index, filter={"city": "南京"})
    own = Document("新桥", id="new", metadata={"city": "南京", "year": 1957})
    assert ids(tenant.get(["nj", "wh"])) == ["nj"]
    with pytest.raises(DocumentError, match="'wh' belongs to a chunk outside"):
        tenant.add_documents([own, own], ids=["new", "wh"])
    with pytest.raises(DocumentError, match="'hz' does not pass"):
        tenant.add_documents([own, CHUNKS[2]])
    assert list(index.ids()) == ["hz", "nj", "wh"]
    asyncio.run(tenant.aadd_documents([own]))
    assert tenant.delete(filter={"year": 1957})["succeeded"] == ["new"]
    assert asyncio.run(tenant.adelete(["nj", "wh"]))["succeeded"] == ["nj"]
    assert tenant.delete(filter="*")["succeeded"] == []
    assert HancutRetriever(index=index).get(["wh", "hz"]) == CHUNKS[1:]


@pytest.mark.parametrize(
    "values",
    [
        [2, 10, "", -3, 2.5],
        [9 * 10**17, 12 * 10**17, 2**53, 2**53 + 1, 2**63 - 1, -(2**63), 0],
        [0.1, 2.0**53, 2.0**60, 1e300, 7],
    ],
)
def test_numbers_compare_as_python_compares_them(values):
    retriever = HancutRetriever.from_texts(["桥"] * len(values), [{"n": n} for n in values], k=9)
    numbers, rng = [n for n in values if n != ""], random.Random(1)
    for _ in range(200):
        bound = rng.choice([*numbers, 2**60, 2**64, -1e30]) + rng.choice([0, 0, 1, -1, 0.5])
        name = rng.choice(["eq", "gt", "ge", "lt", "le"])
        where = {"n": {"$" + {"ge": "gte", "le": "lte"}.get(name, name): bound}}
        found = sorted(d.metadata["n"] for d in retriever.invoke("桥", filter=where))
        assert found == sorted(n for n in numbers if getattr(operator, name)(n, bound)), where


def test_a_large_id_is_never_rounded():
    large = 1234567890123456789
    for first, later in (large, large + 1), (2**64 - 1, 2**64 - 2):
        retriever = HancutRetriever.from_texts(["桥"], [{"user": first}])
        (key,) = retriever.add_documents([Document("桥", metadata={"user": later})])
        assert ids(retriever.invoke("桥", filter={"user": later})) == [key]
    retriever = HancutRetriever.from_texts(["桥"], [{"user": 0}])
    for later in large, str(large), [1, large]:
        with pytest.raises(DocumentError, match=r"would round .* fields="):
            retriever.add_documents([Document("桥", metadata={"user": later})])


@pytest.mark.parametrize("key", ["title", "h1", "Header 2", "section_heading", "一级标题"])
def test_titles_and_headers_are_searched(index, key):
    chunk = Document("须在七天内申请。", id="a", metadata={key: "退货政策", "city": "南京"})
    retriever = HancutRetriever.from_documents([chunk], index=index)
    (found,) = retriever.invoke("退货申请")
    assert (found.page_content, found.metadata["highlight_spans"]) == (chunk.page_content, [(5, 7)])
    assert [len(retriever.invoke(text)) for text in ("退货", "南京")] == [1, 0]
    retriever = HancutRetriever.from_documents([chunk], index=index, searched_metadata=["city"])
    assert [len(retriever.invoke(text)) for text in ("退货", "南京")] == [0, 1]


def test_a_title_that_is_searched_is_still_filtered_whole():
    retriever = HancutRetriever.from_texts(["桥"] * 2, [{"title": "退货"}, {"title": "退货政策"}])
    assert retriever.delete(filter={"title": "退货"})["num_deleted"] == 1


def test_uuids_and_paths_become_strings():
    given = {"user": UUID(int=7), "source": Path("手册.pdf"), "seen": [{"by": UUID(int=8)}]}
    retriever = HancutRetriever.from_texts(["桥", "桥"], [given, {}])
    (found,) = retriever.invoke("桥", filter={"user": UUID(int=7), "source": [Path("手册.pdf")]})
    assert found.metadata["source"] == "手册.pdf"
    assert found.metadata["seen"] == [{"by": str(UUID(int=8))}]


def test_langchains_index_keeps_it_up_to_date(index):
    retriever, records = HancutRetriever(index=index), InMemoryRecordManager("chunks")
    later = [CHUNKS[1], Document("跨海大桥", metadata={"city": "杭州"})]
    for chunks, changes in (CHUNKS[:2], (2, 0, 0)), (later, (1, 1, 1)):
        done = update(chunks, records, retriever, cleanup="full", key_encoder="sha256")
        assert (done["num_added"], done["num_skipped"], done["num_deleted"]) == changes
    assert sorted(d.metadata["city"] for d in retriever.invoke("大桥")) == ["杭州", "武汉"]


def test_a_configured_filter_passes_through_an_ensemble(bridges):
    configurable = bridges.configurable_fields(filter=ConfigurableField(id="where"))
    hybrid = EnsembleRetriever(retrievers=[configurable])
    assert ids(hybrid.invoke("大桥", {"configurable": {"where": {"city": "武汉"}}})) == ["wh"]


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
