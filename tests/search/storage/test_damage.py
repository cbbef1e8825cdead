"""A damaged index gives an error or the right answers, whichever of its bytes is wrong."""

import random
from contextlib import suppress

import pytest

import hancut
from hancut.search import TantivyIndex

DOCUMENTS = [{"id": n, "body": f"第{n}座长江大桥 price 1234{n}", "n": n} for n in range(12)]


@pytest.fixture
def path(tmp_path):
    model = hancut.train(["长江 大桥"], method="hmm")
    analyzer = hancut.Analyzer(hancut.Segmenter(model), stop_words=False)
    with TantivyIndex.create(tmp_path, {"body": "text", "n": "integer"}, analyzer) as index:
        index.add(DOCUMENTS)
    with index:
        index.delete([3])
    return tmp_path


def answers(index):
    return (
        len(index),
        list(index.ids()),
        index.analyzer.fingerprint,
        [hit.doc for hit in index.query("*", 99, sort="-n")],
        [(hit.id, hit.score) for hit in index.query('+"长江大" +n:>4 第7座', 1)],
    )


def damaged(content, rng, count):
    yield from (b"", content[: len(content) // 2], bytes(len(content)))
    for _ in range(count):
        changed = bytearray(content)
        changed[rng.randrange(len(content))] ^= 1 << rng.randrange(8)
        yield changed


def test_random_damage_to_each_file(path):
    expected, rng, refused = answers(TantivyIndex.open(path)), random.Random(12), 0
    for file in sorted(file for file in path.rglob("*") if file.is_file() and file.stat().st_size):
        content = file.read_bytes()
        for changed in damaged(content, rng, 10):
            file.unlink()  # An index of the last round may still have it mapped.
            file.write_bytes(changed)
            try:
                assert answers(TantivyIndex.open(path)) == expected, file.name
            except hancut.SearchIndexError:
                refused += 1
        file.unlink()
        with suppress(hancut.SearchIndexError):
            assert answers(TantivyIndex.open(path)) == expected, file.name
        file.write_bytes(content)
    assert refused > 80


def test_each_digit_of_the_file_without_a_checksum(path):
    expected, file = answers(TantivyIndex.open(path)), path / "generation-1/meta.json"
    content = file.read_bytes()
    for at in (at for at, byte in enumerate(content) if chr(byte).isdigit()):
        for bit in 1, 2:
            file.write_bytes(content[:at] + bytes([content[at] ^ bit]) + content[at + 1 :])
            with suppress(hancut.SearchIndexError):
                assert answers(TantivyIndex.open(path)) == expected, content[at - 30 : at + 1]


def test_damage_after_opening_is_neither_returned_nor_written_into_new_files(tmp_path):
    with TantivyIndex.create(tmp_path, ["body"]) as index:
        # Each fills a block, so that none is in tantivy's cache with another.
        index.add({"id": n, "body": "price 12345", "filler": "x" * 20_000} for n in range(20))
    assert len(index) == 20
    store = max(tmp_path.rglob("*.store"), key=lambda file: file.stat().st_size)
    with store.open("r+b") as file:
        file.seek(store.read_bytes().index(b"1234"))
        file.write(b"9")
    with pytest.raises(hancut.SearchIndexError, match="a stored document is damaged"):
        index.query("*", 99)
    for write in index.reindex, lambda: index.add({"id": "new"}):
        with pytest.raises(hancut.SearchIndexError, match=rf"{store.name} is damaged.*backup"):
            write()
