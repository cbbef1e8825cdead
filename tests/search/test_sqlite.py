"""The FTS5 tokenizer, in a real SQLite."""

import random

import pytest

import hancut
from brute_force import merged, phrase_spans, random_text
from hancut.search import sqlite

apsw = pytest.importorskip("apsw")


def table(texts, analyzer=None):
    connection = apsw.Connection(":memory:")
    sqlite.register(connection, analyzer)
    connection.execute("CREATE VIRTUAL TABLE docs USING fts5(body, tokenize='hancut')")
    connection.executemany("INSERT INTO docs(rowid, body) VALUES (?, ?)", enumerate(texts))
    return connection


def highlights(connection, query):
    select = "SELECT rowid, highlight(docs, 0, '[', ']') FROM docs WHERE docs MATCH ? ORDER BY rank"
    return dict(connection.execute(select, [query]))


def test_match_and_highlight_on_the_original_text():
    connection = table(
        ["𠮷😀南京市長江大橋，用ＧＰＵ和C++", "武汉长江二桥！program", "㍿之后的ﬁle", None]
    )
    assert highlights(connection, "长江大桥") == {0: "𠮷😀南京市[長江大橋]，用ＧＰＵ和C++"}
    assert highlights(connection, 'gpu AND "c++"') == {0: "𠮷😀南京市長江大橋，用[ＧＰＵ]和[C++]"}
    assert highlights(connection, "长江 NOT 南京 OR prog*") == {1: "武汉[长江]二桥！[program]"}
    assert highlights(connection, "NEAR(武汉 桥, 3)") == {1: "[武汉]长江二[桥]！program"}
    assert highlights(connection, "会社 file") == {2: "[㍿]之后的[ﬁle]"}
    assert highlights(connection, '"！"') == highlights(connection, "gram") == {}
    snippet = "SELECT snippet(docs, 0, '[', ']', '…', 4) FROM docs('大桥')"
    assert connection.execute(snippet).get == "…江[大橋]，…"
    connection.execute("DELETE FROM docs WHERE rowid = 0")
    connection.execute("INSERT INTO docs(docs) VALUES ('integrity-check')")
    assert list(highlights(connection, "长江")) == [1]


def test_plain_text_becomes_a_safe_expression():
    analyzer = hancut.Analyzer(html_strip=True, synonyms=["番茄,西红柿"])
    connection = table(["<p>长江<b>大桥</b>通车</p>", "长江很长", "西红柿的做法"], analyzer)
    for text, expected in {
        "长江大桥什么时候通车？": [0, 1],
        '番茄" OR body:* (': [2],
        "的": [2],
        "p": [],
        "！": [],
        "": [],
    }.items():
        assert list(highlights(connection, sqlite.match_expression(text, analyzer))) == expected


def test_bytes_that_are_not_utf8_keep_their_offsets():
    connection = table([b"\xff\xe9" + "长江".encode()])
    select = "SELECT CAST(highlight(docs, 0, '[', ']') AS BLOB) FROM docs('长江')"
    assert connection.execute(select).get == b"\xff\xe9" + "[长江]".encode()


def test_random_quoted_runs_are_all_found_and_marked():
    rng = random.Random(7)
    texts = [random_text(rng, 0, 30) for _ in range(60)]
    connection = table(texts)
    for _ in range(300):
        run = random_text(rng, 1, 4)
        expected = {
            n: merged(spans) for n, text in enumerate(texts) if (spans := phrase_spans(text, run))
        }
        found = highlights(connection, f'"{run}"')
        assert set(found) == set(expected), run
        for number, spans in expected.items():
            text = texts[number]
            for start, end in reversed(spans):
                text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
            assert found[number] == text


def test_character_filters_run_once_on_a_query():
    analyzer = hancut.Analyzer(mapping={"node": "nodejs"}, html_strip=True, synonyms=["节点,node"])
    connection = table(["学习 node", "a &amp;lt; b"], analyzer)
    for text in ("node", "节点"):
        expression = sqlite.match_expression(text, analyzer)
        assert highlights(connection, expression) == {0: "学习 [node]"}
    assert list(highlights(connection, "node")) == [0]


def test_a_long_text_keeps_every_word_and_spelling():
    text = " ".join(f"{n}kg{n}x" for n in range(1000, 1700)) + " 咖啡 软件"
    assert set(highlights(table(["咖啡", "軟體"]), sqlite.match_expression(text))) == {0, 1}
