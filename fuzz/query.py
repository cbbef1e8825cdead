"""Fuzzes the query syntax: python fuzz/query.py [CORPUS ...] -max_total_time=SECONDS

Any text is a query or a clear error. A query runs, its hits agree with its count, and they can be
highlighted.
"""

import random
import sys

import atheris

with atheris.instrument_imports(include=["hancut.search.query"]):
    from hancut import Analyzer, LimitError, QueryError
    from hancut.search import TantivyIndex

FIELDS = {"t": "text", "body": "text", "k": "keyword", "n": "integer", "f": "float", "d": "date"}
DOCUMENTS = [
    {"id": 1, "t": "南京市長江大橋", "body": ["1968年通车", "Wi-Fi 6"], "k": "南京", "n": 1968},
    {"id": 2, "t": "番茄炒蛋", "body": "a b c 的 的 的", "f": 1.5, "d": "2024-01-01T07:00+08:00"},
    {"id": 3},
]
PIECES = [
    *"+-*^~:\\\"'()[]{}<>=（）：“” \u3000\x1b",
    *(f" {name}:" for name in [*FIELDS, "id"]),
    *(" AND ", " OR ", " NOT ", " TO ", "IN [", "~30", "^0", "^1e6", "1e999", "nan", "9" * 20),
    *("长江", "大桥", "西红柿", "的", "wi", "1968", "2024-01-01", "9999-12-31", "0001-01"),
]

with TantivyIndex.create(None, FIELDS, Analyzer(synonyms=["番茄, 西红柿, love apple"])) as index:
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


def check(data: bytes) -> None:
    """Run one input, in which invalid UTF-8 becomes lone surrogates."""
    text = data.decode(errors="surrogateescape")
    try:
        hits = index.query(text)
    except (QueryError, LimitError) as error:
        if "\x1b" in str(error):
            raise AssertionError("a control character would reach the terminal") from error
        return
    assert len(hits) == index.query(text, 0).total
    for hit in hits:
        for value in (*hit.highlights("t"), *hit.highlights("body")):
            edges = [0, *(edge for span in value.spans for edge in span), len(value.text)]
            assert edges == sorted(edges)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check, custom_mutator=mutate)
    atheris.Fuzz()
