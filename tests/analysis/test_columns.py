"""Arrow columns in and out, and one long text on several threads."""

import random
import subprocess
import sys

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import hancut
from random_text import random_texts

SEGMENTER = hancut.Segmenter(user_words=["山间小筑"])
TEXTS = [
    None if at % 7 == 3 else text.encode("utf-8", "replace").decode()
    for at, text in enumerate(["", "山间小筑的颱風 𠮷", *random_texts(3000, seed=21)])
]


def sliced(kind):
    return pa.array(["前", None, *TEXTS, "后"], kind)[2:-1]


COLUMNS = {
    "sliced": lambda: sliced(pa.string()),
    "large": lambda: sliced(pa.large_string()),
    "view": lambda: sliced(pa.string_view()),
    "chunked": lambda: pa.chunked_array([TEXTS[:5], [], TEXTS[5:]], pa.string()),
    "dictionary": lambda: sliced(pa.string()).dictionary_encode(),
    "polars": lambda: pl.Series(["前", *TEXTS])[1:],
    "categorical": lambda: pl.Series(TEXTS, dtype=pl.Categorical),
    "pandas": lambda: pd.Series(TEXTS, dtype="string"),
    "duckdb": lambda: duckdb.from_arrow(pa.table({"text": TEXTS})),
}


def each(function):
    return [None if text is None else function(text) for text in TEXTS]


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_column_has_the_words_of_cut(kind):
    words = pa.array(SEGMENTER.cut_column(COLUMNS[kind](), threads=3))
    words.validate(full=True)
    assert words.to_pylist() == each(SEGMENTER.cut)


def test_modes_and_terms():
    column, analyzer = pl.Series(TEXTS), hancut.Analyzer(stem=True)
    found = pl.Series(SEGMENTER.cut_column(column, mode="search"))
    assert found.to_list() == each(lambda text: SEGMENTER.cut(text, "search"))
    assert pa.chunked_array(analyzer.terms_column(column)).to_pylist() == each(analyzer.terms)


@pytest.mark.parametrize("rows", [[], [None, None]])
def test_a_column_without_values(rows):
    for column in pa.array(rows), pl.Series(rows), pd.Series(rows, dtype=float):
        assert pl.Series(SEGMENTER.cut_column(column)).to_list() == rows


@pytest.mark.parametrize(
    "column",
    [["台风"], "台风", pa.array([1]), pa.array([b"\xff"]), pa.table({"a": ["台"], "b": ["风"]})],
)
def test_what_is_not_a_string_column(column):
    with pytest.raises(TypeError, match="column must be"):
        SEGMENTER.cut_column(column)


@pytest.mark.parametrize("words", [[], ["大桥", "南京 市"], ["桥。南"]])
@pytest.mark.parametrize("mode", ["precise", "search", "all"])
def test_threads_share_a_long_text_without_changing_its_words(words, mode):
    rng = random.Random(mode)
    parts = [*random_texts(200, seed=22), *["南京市长江大桥", "。", "\r\n", "\n"] * 100]
    texts = ["短", "".join(rng.choices(parts, k=30_000)), "\n" * 50_000 + "台风", "a b\n" * 20_000]
    segmenter = hancut.Segmenter(user_words=words)
    assert segmenter.cut_batch(texts, 2, mode=mode) == [segmenter.cut(t, mode) for t in texts]
    assert segmenter.join_batch(texts, 2, mode=mode) == [
        segmenter.join(t, " ", mode) for t in texts
    ]
    for offsets in "char", "utf16":
        whole = [segmenter.tokenize(text, mode, offsets) for text in texts]
        assert segmenter.tokenize_batch(texts, 2, mode=mode, offsets=offsets) == whole


STREAMS = {
    "scanner": """
import time, pyarrow as pa, pyarrow.dataset as ds
batches = (time.sleep(0.1) or pa.record_batch({"text": ["咖啡的产地"]}) for _ in range(3))
stream = ds.Scanner.from_batches(batches, schema=pa.schema({"text": pa.string()})).to_reader()
""",
    "polars": """
import polars as pl
text = pl.col("text").map_elements(str.strip, return_dtype=pl.String)
stream = pl.LazyFrame({"text": ["咖啡的产地"] * 3}).select(text).collect_batches()
""",
}


@pytest.mark.parametrize("producer", STREAMS)
def test_a_stream_whose_threads_need_the_gil(producer):
    check = "import hancut; assert len(hancut.Segmenter().cut_column(stream)) == 3"
    subprocess.run([sys.executable, "-c", STREAMS[producer] + check], check=True, timeout=120)


@pytest.mark.parametrize("kind", ["", "large_", "_view"])
@pytest.mark.parametrize("bad", ["产地".encode()[:-1], b"\xed\xa0\x80", b"\xff" * 40])
def test_bytes_that_are_not_utf8_are_refused(kind, bad):
    binary, string = (
        getattr(pa, name + kind if kind == "_view" else kind + name)()
        for name in ("binary", "string")
    )
    column = pa.array([b"a", None, bad, b"b"], binary).view(string)
    for cut in SEGMENTER.cut_column, hancut.Analyzer().terms_column:
        with pytest.raises(ValueError, match="row 2 of the column is not UTF-8"):
            cut(column)
    assert pa.array(SEGMENTER.cut_column(column[3:])).to_pylist() == [["b"]]


@pytest.mark.parametrize("lists", [pa.list_, pa.large_list])
@pytest.mark.parametrize("strings", [pa.string(), pa.large_string()])
def test_the_type_that_is_asked_for(lists, strings):
    words = pa.array(SEGMENTER.cut_column(pa.array(["咖啡的产地", None])), type=lists(strings))
    assert (words.type, words.to_pylist()) == (lists(strings), [["咖啡", "的", "产地"], None])
