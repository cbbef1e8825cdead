"""Indexes and tables that earlier releases made open whole, and everything in them is found."""

import json
import runpy
import shutil
import warnings
import zipfile
from pathlib import Path

import apsw
import pytest
import tantivy

import hancut
from hancut.search import TantivyField, TantivyIndex, sqlite

MADE = runpy.run_path(Path(__file__).parents[2] / "fixtures/released/make.py")
DOCUMENTS, TEXTS = MADE["DOCUMENTS"], MADE["TEXTS"]
VARIANTS = "notes/異體字.txt"
QUERIES = {
    '+title:"长江大" +"gpu" +city:汉阳 +year:<1960 +km:1.67 +opened:1957-10': ["wuhan"],
    "opened:2024-03-01": [7],
    "opened:[2023 TO 2024]": [7, VARIANTS],
    "year:<0": ["phone"],
    "city:南*": [7],
    '"上层 火车"~9': ["wuhan"],
    '"火车 用"~9': [],
    "256g*": ["phone"],
    '"旧的" OR "删掉"': [],
}


def passages(text):
    """Pieces of a text, as someone might copy them into a search box."""
    text = text.removeprefix("<p>").partition("Running")[0]
    return [text, *filter(None, text.replace("。", "，").split("，"))]


def assert_finds_everything(index):
    assert [index.get(document["id"]) for document in DOCUMENTS] == DOCUMENTS
    assert list(index.ids()) == sorted(str(document["id"]) for document in DOCUMENTS)
    assert {name: index.fields[name].kind for name in ("km", "opened")} == {
        "km": "float",
        "opened": "date",
    }
    assert index.fields["title"].boost == 2
    for query, ids in QUERIES.items():
        assert [hit.id for hit in index.query(query, sort="id")] == ids, query
    assert [hit.id for hit in index.query("year:*", sort="-year")] == [7, "wuhan", "phone"]
    assert [hit.id for hit in index.query("opened:*", sort="opened")] == ["wuhan", VARIANTS, 7]
    for document in DOCUMENTS[:-1]:
        body = document["body"]
        for text in [document["title"], *([body] if isinstance(body, str) else body)]:
            for passage in passages(text):
                # Which hit comes first depends on the bundled model, which changes.
                for hits in index.query(f'"{passage}"'), index.search(passage):
                    (hit,) = (hit for hit in hits if hit.id == document["id"])
                    assert any(s.spans for found in hit.summary().values() for s in found), passage
    assert index.query('"长江大"')[0].spans["title"] == [(2, 5)]
    assert index.search("长江大桥什么时候通车")[0].id == "wuhan"


@pytest.mark.parametrize("kind", ["default", "own"])
def test_an_index_opens_takes_changes_and_reindexes(released, restore, kind):
    reopen = restore(kind)
    assert_finds_everything(reopen())
    with reopen() as index:
        index.add([DOCUMENTS[2], {"id": "new", "title": "黄河铁桥", "opened": "1909-08-19"}])
    assert [hit.id for hit in index.search("铁桥", filter={"opened": "1909"})] == ["new"]
    with index:
        index.delete("new")
    assert_finds_everything(index)
    assert index.stale
    index.reindex()
    assert [hit.id for hit in index.query("opened:2024-01-01")] == [VARIANTS]  # It needs format 2.
    assert not reopen().stale
    assert_finds_everything(reopen())


@pytest.mark.parametrize("restore", ["opensearch"], indirect=True)
def test_a_document_that_is_added_during_reindexing_gets_the_new_layout(restore, monkeypatch):
    reopen = restore("default")
    reindexer, writer = reopen(), reopen()
    put_mapping = reindexer.client.indices.put_mapping

    def add_first(*, index, body):
        if "_meta" in body:
            writer.add({"id": "during", "opened": "2030-01-01T07:00:00+08:00"})
        return put_mapping(index=index, body=body)

    monkeypatch.setattr(reindexer.client.indices, "put_mapping", add_first)
    reindexer.reindex()
    with writer:
        writer.add({"id": "after", "opened": "2030-01-01T07:00:00+08:00"})
    assert list(writer.ids(filter="opened:2030")) == ["after", "during"]


def test_an_index_keeps_its_model_words_and_lists(restore, unpickle):
    index = restore("own")()
    for _ in ("as stored", "reindexed"):
        segmenter = index.analyzer.segmenter
        assert segmenter.model.to_bytes() == unpickle("model").to_bytes()
        assert segmenter.entries == unpickle("segmenter").entries
        assert "山间小筑" in index.analyzer("山间小筑")
        for text, marked in {
            "客栈": "民宿",
            "西红柿": "番茄",
            "runs": "Running",
            "cpp": "C++",
        }.items():
            (hit,) = index.search(text)
            assert [hit.doc["body"][start:end] for start, end in hit.spans["body"]] == [marked]
        assert not index.query('"amp"')
        index.reindex()


@pytest.mark.parametrize("restore", ["opensearch"], indirect=True)
def test_settings_that_are_stored_beside_an_index_are_found(restore):
    index = restore("large")()
    assert len(index.analyzer.segmenter.entries) == 4500
    assert_finds_everything(index)


@pytest.fixture
def since_0_2(released):
    if released.name == "0.1.0":
        pytest.skip("0.1.0 could not store this")


@pytest.mark.usefixtures("since_0_2")
def test_pinyin_and_other_spellings_find_what_they_found(released, restore):
    found = json.loads((released / "shop-answers.json").read_text(encoding="utf-8"))
    index = restore("shop")()
    assert MADE["shop_answers"](index) == found
    MADE["fill_shop"](index)
    assert MADE["shop_answers"](index) == found
    index.reindex()
    assert MADE["shop_answers"](index) == found
    assert [index.get(document["id"]) for document in MADE["SHOP"]] == MADE["SHOP"]


def test_an_old_index_suggests_and_corrects(restore):
    index = restore("default")()
    assert index.suggest("武汉长江大", fields=["title"]) == ["武漢長江大橋"]
    assert index.suggest("武汉 火") == ["武汉 火车"]
    assert index.correct("武汉大侨") == "武汉大橋"
    assert index.correct("武汉大桥") is None


@pytest.mark.usefixtures("since_0_2")
def test_an_old_index_suggests_by_pinyin_and_other_spellings(restore):
    index = restore("shop")()
    typed = "bingx", "wcdm", "typec", "博世烤", "马克吐"
    assert [index.suggest(text)[0] for text in typed] == [
        *["冰箱", "五常大米", "Type-C", "博世烤箱", "马克·吐温"]
    ]
    assert index.correct("博世电考箱") == "博世电烤箱"


@pytest.mark.usefixtures("since_0_2")
def test_an_index_of_the_command_keeps_its_pages_and_rows(restore):
    index = restore("command")()
    for _ in ("as stored", "reindexed"):
        queries = "大桥", "台风", "管道", "发货", "尺码", "退款", "备份"
        assert [hit.id for query in queries for hit in index.search(query)] == [
            *[1, 2, "piped", "reviews.csv:1", "reviews.csv:2"],
            *["site/guide/faq.html", "site/install.md"],
        ]
        assert index.search("如何退款")[0].heading == ("如何退款", "refund", 0)
        assert list(index.ids(filter={"tags": "入门", "date": "2024"})) == ["site/install.md"]
        assert index.get(1) == {"id": 1, "title": "大桥通车"}
        index.reindex()


@pytest.mark.usefixtures("since_0_2")
def test_the_folding_of_an_old_index_is_checked(released, tmp_path):
    """Release 0.2.0 stamped its indexes 0.1.0."""
    path = shutil.copytree(released / "tantivy-default", tmp_path / "index")
    with warnings.catch_warnings(action="error"):
        TantivyIndex.open(path)
    (packed,) = path.glob("*/settings.zip")
    with zipfile.ZipFile(packed) as archive:
        settings = json.loads(archive.read("settings.json"))
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("settings.json", json.dumps(settings | {"folded_with": "other tables"}))
    with pytest.warns(UserWarning, match="other Unicode tables"):
        assert TantivyIndex.open(path).stale


@pytest.mark.usefixtures("since_0_2")
def test_the_plugins_phrases_stand_where_an_old_index_has_them(released, fixtures):
    """The plugin's own tests check that today's file holds the tokens that it gives."""

    def stream(folder, name):
        lines = (folder / "lucene-tokens.properties").read_text(encoding="utf-8").splitlines()
        stored = dict(line.split("=", 1) for line in lines if line[:1].isdigit())
        texts = {key.removesuffix("text"): text for key, text in stored.items() if "text" in key}
        return {text: stored[number + name].split() for number, text in texts.items()}

    asked, stored = stream(fixtures, "hancut_phrase"), stream(released, "hancut")
    assert len(stored) > 10
    for text, indexed in stored.items():
        assert set(asked[text]) <= set(indexed)
        assert bool(asked[text]) == bool(indexed)


@pytest.fixture
def old_chain(released):
    return hancut.Analyzer.from_settings(released / "analyzer.json")


@pytest.mark.parametrize("step", ["keep the chain", "rebuild"])
def test_an_sqlite_table(released, tmp_path, old_chain, step):
    database = apsw.Connection(str(shutil.copy(released / "notes.sqlite", tmp_path)))
    analyzer = old_chain if step == "keep the chain" else None
    sqlite.register(database, analyzer)
    if step == "rebuild":
        database.execute("INSERT INTO notes(notes) VALUES ('rebuild')")
    database.execute("INSERT INTO notes(notes) VALUES ('integrity-check')")
    for text in TEXTS:
        for passage in passages(text):
            for query in f'"{passage}"', sqlite.match_expression(passage, analyzer):
                assert (text,) in list(database.execute("SELECT body FROM notes(?)", [query]))


@pytest.mark.parametrize("step", ["keep the chain", "keep the pickle", "rebuild"])
def test_a_tantivy_schema_of_ones_own(released, tmp_path, old_chain, unpickle, step):
    own = tantivy.Index.open(str(shutil.copytree(released / "own-schema", tmp_path / "own")))
    body = {
        "keep the chain": TantivyField("body", old_chain),
        "keep the pickle": unpickle("tantivy-field"),
        "rebuild": TantivyField("body"),
    }[step]
    searcher = own.searcher()
    with own.writer(num_threads=1) as writer:
        if step == "rebuild":
            writer.delete_all_documents()
            for _, address in searcher.search(tantivy.Query.all_query(), searcher.num_docs).hits:
                stored = searcher.doc(address)
                document = tantivy.Document(number=stored.get_first("number"))
                body.fill(document, body.texts(stored))
                writer.add_document(document)
        document = tantivy.Document(number=len(TEXTS))
        body.fill(document, "黄河铁桥")
        writer.add_document(document)
    own.reload()
    searcher = own.searcher()
    for number, text in enumerate([*TEXTS, "黄河铁桥"]):
        for passage in passages(text):
            for query in f'"{passage}"', passage:
                compiled = body.query(own.schema, query, syntax=query != passage)
                found = [searcher.doc(address) for _, address in searcher.search(compiled).hits]
                pairs = [(each.get_first("number"), body.texts(each)) for each in found]
                assert (number, [text]) in pairs


@pytest.mark.usefixtures("since_0_2")
def test_the_indexes_of_the_retrievers(released, tmp_path):
    from llama_index.core.vector_stores import MetadataFilter, MetadataFilters

    from hancut.integrations import langchain, llama_index

    def index(name):
        return TantivyIndex.open(shutil.copytree(released / f"tantivy-{name}", tmp_path / name))

    text, metadata = MADE["CHUNKS"]["b"]
    chunks = langchain.HancutRetriever(index=index("langchain"))
    for where in {"page": {"$gt": 5}}, {"user": 2**60 + 2}, {"id": "y"}:
        (found,) = chunks.invoke("大桥", filter=where)
        assert (found.page_content, found.metadata.items() >= metadata.items()) == (text, True)
    chunks.add_documents([found])
    assert [found.id for found in chunks.invoke("桥梁")] == ["b"]

    filters = MetadataFilters(filters=[MetadataFilter(key="doc_id", value="doc-b")])
    nodes = llama_index.HancutRetriever(index("llama-index"), filters=filters)
    assert [(n.text, n.metadata) for n in nodes.retrieve("大桥")] == [(text, metadata)]


def test_a_schema_that_is_built_again_still_fits_its_folder(fixtures, tmp_path):
    body, builder = TantivyField("body"), tantivy.SchemaBuilder()
    builder.add_integer_field("number", stored=True)
    body.add_to(builder)
    folder = shutil.copytree(fixtures / "released/0.2.0/own-schema", tmp_path / "own")
    own = tantivy.Index(builder.build(), str(folder))
    with own.writer(num_threads=1) as writer:
        for text in "大米 2.5kg", "大米 5kg":
            body.fill(document := tantivy.Document(), text)
            writer.add_document(document)
    own.reload()
    searcher = own.searcher()
    for given in searcher, None:
        for text, expected in ("5kg", "大米 5kg"), (TEXTS[0], TEXTS[0]):
            query = body.query(own.schema, text, syntax=False, searcher=given, match="all")
            found = [body.texts(searcher.doc(at)) for _, at in searcher.search(query).hits]
            assert found == [[expected]]
