"""The default chain finds a character however a PDF, an old font or a keyboard wrote it."""

import unicodedata

import pytest

from hancut import Analyzer, Segmenter
from hancut.search import TantivyIndex

UNITS = Analyzer.from_settings(
    {**Analyzer().settings["analysis"]["analyzer"]["default"], "tokenizer": "units", "filter": []}
)


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("长江", "\u2ed3江"),
        ("人民", "\u2f08\u2ea0"),
        ("青年", "\u2fad年"),
        ("西门", "\u2ec4\u2ed4"),
        ("研究", "硏究"),
        ("价值", "價値"),
        ("清真", "淸眞"),
        ("俱乐部", "倶楽部"),
        ("吉野家", "𠮷野家"),
        ("玛丽·居里", "玛丽\u30fb居里"),
        ("玛丽·居里", "瑪麗\u2027居里"),
        ("玛丽·居里", "玛丽\uff65居里"),
        ("cafe", "Café"),
        ("cafe", "Cafe\u0301"),
        ("nguyen", "Nguyễn"),
        ("lodz", "Łódź"),
        ("encyclopaedia", "Encyclopædia"),
        ("istanbul", "İstanbul"),
    ],
)
def test_either_form_finds_and_highlights_the_other(usual, other):
    assert Analyzer()(other) == Analyzer()(usual)
    with TantivyIndex.create(None, ["body"]) as index:
        index.add({"id": text, "body": f"见{text}。"} for text in (usual, other))
    for text in usual, other:
        assert {hit.id for hit in index.query(f'"{text}"')} == {usual, other}
    tokens = UNITS.analyze(f"见{other}。")[1:-1]
    assert (tokens[0].start, tokens[-1].end) == (1, 1 + len(other))


def test_standard_characters_are_not_variants():
    codes = (bytes([row, cell]) for row in range(0xB0, 0xD8) for cell in range(0xA1, 0xFF))
    common = b"".join(codes).decode("gb18030")
    chain = Analyzer.from_settings({"char_filter": ["variants"], "tokenizer": "units"})
    assert "".join(chain(common)) == common


def test_every_radical_of_a_pdf_is_a_character():
    for code in range(0x2F00, 0x2FD6):
        [unit] = UNITS(chr(code))
        assert unicodedata.name(unit).startswith("CJK UNIFIED")


def test_folding_twice_changes_nothing():
    units = UNITS(" ".join(map(chr, [*range(0xC0, 0x250), *range(0x2E80, 0xA000)])))
    assert UNITS(" ".join(units)) == units


def test_other_alphabets_keep_their_letters():
    assert UNITS("йод ά × が") == ["йод", "ά", "×", "が"]


def test_lists_are_folded_like_the_text():
    analyzer = Analyzer(Segmenter(user_words=["硏値坊"]), tokenizer="precise", stop_words=["café"])
    assert analyzer("研值坊cafe") == ["研值坊"]


def test_asciifolding_can_keep_the_original():
    fold = {"type": "asciifolding", "preserve_original": True}
    analyzer = Analyzer.from_settings({"tokenizer": "precise", "filter": [fold]})
    tokens = [(token.text, token.position) for token in analyzer.analyze("Æsir 咖啡 ok")]
    assert tokens == [("AEsir", 0), ("Æsir", 0), ("咖啡", 1), ("ok", 3)]
