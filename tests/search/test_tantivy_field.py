"""`TantivyField` in a schema of the user's own."""

import tantivy

from hancut.search import TantivyField

BODY = TantivyField("body")


def build(fill):
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("year", stored=True, indexed=True)
    builder.add_text_field("plain", stored=True, tokenizer_name="whitespace")
    BODY.add_to(builder)
    index = tantivy.Index(builder.build())
    with index.writer() as writer:
        for year, texts in [(1968, ["南京长江大桥", "通车的\ud83d那天"]), (1957, ["武漢長江大橋"])]:
            document = tantivy.Document()
            document.add_integer("year", year)
            for text in texts:
                fill(document, text)
            writer.add_document(document)
    index.reload()
    return index.schema, index.searcher()


def years(searcher, query):
    return sorted(searcher.doc(address)["year"][0] for _, address in searcher.search(query).hits)


def test_fill_query_and_highlight():
    schema, searcher = build(BODY.fill)
    for query, expected in {
        "长江大桥什么时候通车": [1957, 1968],
        'body:"江大" -武汉': [1968],
        '"大桥 通车"~50': [],
        "的": [1968],
        "汉口": [],
        "": [],
    }.items():
        assert years(searcher, BODY.query(schema, query)) == expected, query
    assert years(searcher, BODY.query(schema, "大桥 通车", searcher=searcher, match="all")) == [
        1968
    ]
    assert years(searcher, BODY.query(schema, "(-武汉", syntax=False)) == [1957]

    mine = tantivy.Query.term_query(schema, "year", 1968)
    ((_, address),) = searcher.search(BODY.query(schema, "大桥").and_must_match(mine)).hits
    first, second = BODY.texts(searcher.doc(address))
    assert second == "通车的\ud83d那天"
    assert BODY.highlight(first, "大桥").html() == "南京长江<mark>大桥</mark>"


def test_pre_tokenized_text():
    schema, searcher = build(
        lambda d, text: d.add_pre_tokenized_text("plain", BODY.pre_tokenize(text))
    )
    assert years(searcher, tantivy.Query.term_query(schema, "plain", "长江")) == [1957, 1968]
    tokens = BODY.pre_tokenize("😀，長江").tokens
    assert (tokens[-1].text, tokens[-1].char_offset_from, tokens[-1].char_offset_to) == (
        "长江",
        2,
        4,
    )
