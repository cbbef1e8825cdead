"""Fuzzes all that takes a query: python fuzz/query.py [CORPUS ...] -max_total_time=SECONDS

Any text is a query or a clear error. A query runs, its hits agree with its count, and they can be
highlighted. What `suggest` and `correct` offer has a hit.
"""

import random
import sys
from collections.abc import Callable

import atheris

with atheris.instrument_imports(include=["hancut.search"]):
    from hancut import Analyzer, LimitError, QueryError
    from hancut.search import Field, Hits, TantivyIndex

FIELDS = {"t": Field(pinyin=True), "body": "text", "k": "keyword"}
FIELDS |= {"n": "integer", "f": "float", "d": "date"}
DOCUMENTS = [
    {"id": 1, "t": "南京市長江大橋", "body": ["1968年通车", "Wi-Fi 6"], "k": "南京", "n": 1968},
    {"id": 2, "t": "番茄炒蛋", "body": "a b c 的 的 的", "f": 1.5, "d": "2024-01-01T07:00+08:00"},
    {"id": 3, "t": "重庆银行 Redmi Note12 第二十三条", "body": "达·芬奇的滑鼠2.5kg Type-C"},
    {"id": 4},
]
PIECES = [
    *"+-*^~:\\\"'()[]{}<>=（）：“” \u3000\x1b",
    *(f" {name}:" for name in [*FIELDS, "id"]),
    *(" AND ", " OR ", " NOT ", " TO ", "IN [", "~30", "^0", "^1e6", "1e999", "nan", "9" * 20),
    *("长江", "大桥", "西红柿", "的", "wi", "1968", "2024-01-01", "9999-12-31", "0001-01"),
    *("chang", "jiang", "xi'an", "cqyh", "zhong", "q", "常江", "大江桥", "银", "redni", "note"),
    *("第23", "条", "鼠标", "达芬", "2.5", "typec", "两", "<b>", "&amp;"),
]
SETTINGS = {
    "char_filter": [
        "html_strip",
        "icu_normalizer",
        "t2s",
        {"type": "mapping", "mappings": ["常江大桥 => 桥", "q => 重庆"]},
    ],
    "tokenizer": "search",
    "filter": [
        "punctuation",
        {"type": "synonym", "synonyms": ["番茄, 西红柿, love apple"]},
        "stop",
    ],
}

with TantivyIndex.create(None, FIELDS, Analyzer.from_settings(SETTINGS)) as index:
    index.add(DOCUMENTS)


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Changes of single bytes seldom make an operator or a Chinese word, so most put one in."""
    rng = random.Random(seed)
    if rng.random() < 0.3:
        return atheris.Mutate(data, max_size)
    text = data.decode(errors="surrogateescape")
    start = rng.randint(0, len(text))
    changed = text[:start] + rng.choice(PIECES) + text[start + rng.choice([0, 0, 1, 4, 99]) :]
    return changed.encode(errors="surrogateescape")[:max_size]


def found(search: Callable[..., Hits], text: str, **options: object) -> set[object]:
    """The ids of hits that agree with the engine's count, and can be highlighted."""
    hits = search(text, **options)
    assert len(hits) == search(text, 0, **options).total
    for hit in hits:
        for value in (*hit.highlights("t"), *hit.highlights("body")):
            edges = [0, *(edge for span in value.spans for edge in span), len(value.text)]
            assert edges == sorted(edges)
    return {hit.id for hit in hits}


def as_syntax(text: str) -> None:
    found(index.query, text)


def as_typed(text: str) -> None:
    assert found(index.search, text, match="all") <= found(index.search, text, match="any")
    found(index.search, text, prefix=True)
    for offer in filter(None, [*index.suggest(text), index.correct(text)]):
        assert index.search(offer, match="all"), offer


def check(data: bytes) -> None:
    """Run one input, in which invalid UTF-8 becomes lone surrogates."""
    for use in as_syntax, as_typed:
        try:
            use(data.decode(errors="surrogateescape"))
        except (QueryError, LimitError) as error:
            if "\x1b" in str(error):
                raise AssertionError("a control character would reach the terminal") from error


if __name__ == "__main__":
    atheris.Setup(sys.argv, check, custom_mutator=mutate)
    atheris.Fuzz()
