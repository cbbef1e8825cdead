"""Lucene's rules for token streams, over random text and random chains."""

import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from hancut import Analyzer, Segmenter

WORDS = [
    *["高速公路", "服务区", "中华人民共和国", "颱風", "計程車", "的", "和服", "务", "𠮷", "〇"],
    *["the", "Running", "open source", "C++", "3.14%", "12:30", "v1.2", "a@b.cn", "αβ", "don't"],
    *[
        "https://example.com/a?b=1",
        "ＧＰＵ",
        "ﬁ",
        "İ",
        "ß",
        "㍿",
        "ﷺ",
        "…",
        "½",
        "ｶﾞ",
        "한글",
        "ไทย",
    ],
]
PIECES = [
    *WORDS,
    *["fangan", "xian"],
    *["<b>", "</b>", "<p class='", "'>", "<!--", "-->", "<script>", "</script>", "&amp;", "&#x4e"],
    *[" ", " ", "\r\n", "\u3000", "\x00", "，", "-", "\u0301", "\u200d", "\u200b", "\ufe0f", "´"],
    *["👨‍👩‍👧", "🇨🇳", "1️⃣", "\ud83d", "\udc00", "\u0600", "\u1100", "\u1161", "x" * 250],
]
SEEDS = range(150)


def random_text(rng):
    def piece():
        if rng.random() < 0.8:
            return rng.choice(PIECES)
        return chr(rng.randrange(rng.choice([0x80, 0x3400, 0x10000, 0x110000])))

    return "".join(piece() for _ in range(rng.randrange(30)))


def random_chain(rng):
    def entry():
        return "".join(rng.sample(WORDS, rng.choice([1, 1, 2])))

    def synonym_rule():
        return f"{entry()}, {entry()}{rng.choice([',', '=>'])}{entry()}"

    rules = [f"{old} => {rng.choice(['', entry()])}" for old in rng.sample(WORDS[:12], 3)]
    char_filters = [
        "html_strip",
        "t2s",
        "variants",
        "asciifolding",
        {"type": "icu_normalizer", "name": rng.choice(["nfc", "nfkc", "nfkc_cf", "nfkc_cf"])},
        {"type": "mapping", "mappings": rules},
    ]

    def synonyms(expand):
        # Lenient, because a mapping may delete a whole entry.
        rules = [synonym_rule() for _ in range(6)]
        return {"type": "synonym", "synonyms": rules, "expand": expand, "lenient": True}

    filters = [
        *["lowercase", "stop", "punctuation", "snowball", "porter_stem"],
        {"type": "length", "min": rng.randrange(3), "max": rng.randrange(3, 9)},
        {"type": "part_of_speech", "drop": ["n*"]},
        {"type": "edge_ngram", "max_gram": 3},
        synonyms(expand=True),
        synonyms(expand=False),
    ]
    return {
        "char_filter": rng.sample(char_filters, rng.randrange(5)),
        "tokenizer": rng.choice(["precise", "search", "all", "units"]),
        "filter": rng.sample(filters, rng.randrange(6)),
    }


def random_case(seed):
    rng = random.Random(seed)
    segmenter = Segmenter(user_words=[rng.choice(WORDS) + rng.choice(WORDS) for _ in range(3)])
    return random_chain(rng), segmenter, [random_text(rng) for _ in range(40)]


def place(token):
    return token.start, token.end, token.position, token.position_length


@pytest.mark.parametrize("seed", SEEDS)
def test_offsets_and_positions_form_a_graph(seed):
    chain, segmenter, texts = random_case(seed)
    if seed % 2:
        # It makes tokens inside words, which the other filters never do.
        pinyin = {
            "type": "pinyin",
            "keep_original": True,
            "keep_none_chinese_together": seed % 3 > 0,
        }
        chain["filter"].insert(seed % 5, pinyin)
    analyzer = Analyzer.from_settings(chain, segmenter=segmenter)
    for text in texts:
        tokens, final_offset, final_position = analyzer.stream(text)
        assert final_offset == len(text)
        for earlier, later in pairwise(tokens):
            assert earlier.start <= later.start
            assert earlier.position <= later.position
        starts, ends = {}, {}
        for token in tokens:
            arrival = token.position + token.position_length
            assert token.text
            assert 0 <= token.start < token.end <= len(text)
            assert token.position < arrival <= final_position
            assert starts.setdefault(token.position, token.start) == token.start
            assert ends.setdefault(arrival, token.end) == token.end


@pytest.mark.parametrize("seed", SEEDS)
def test_filters_leave_gaps_and_move_nothing(seed):
    chain, segmenter, texts = random_case(seed)
    analyzer = Analyzer.from_settings(chain, segmenter=segmenter)
    unfiltered = Analyzer.from_settings({**chain, "filter": []}, segmenter=segmenter)
    for text in texts:
        before, after = unfiltered.stream(text), analyzer.stream(text)
        assert after.final_position == before.final_position
        places = {place(token) for token in before.tokens}
        assert {place(token) for token in after.tokens if token.type != "synonym"} <= places


@pytest.mark.parametrize("seed", SEEDS[:30])
def test_results_are_the_same_on_reuse_across_threads_and_from_settings(seed):
    chain, segmenter, texts = random_case(seed)
    analyzer = Analyzer.from_settings(chain, segmenter=segmenter)
    expected = [analyzer.analyze(text) for text in texts]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(analyzer.analyze, texts[::-1])) == expected[::-1]
    rebuilt = Analyzer.from_settings(analyzer.settings, segmenter=segmenter)
    assert rebuilt.analyze_batch(texts, threads=2) == expected


@pytest.mark.parametrize("tokenizer", ["precise", "units"])
def test_tokenizers_cover_every_position_and_all_visible_text(tokenizer):
    def visible(text):
        return [c for c in text if not c.isspace() and unicodedata.category(c) not in ("Cc", "Cf")]

    rng = random.Random(0)
    analyzer = Analyzer.from_settings({"tokenizer": tokenizer})
    for text in (random_text(rng) for _ in range(2000)):
        tokens, _, final_position = analyzer.stream(text)
        arrivals = [token.position + token.position_length for token in tokens]
        assert [0, *arrivals] == [*(token.position for token in tokens), final_position]
        assert all(text[t.start : t.end] == t.text and len(t.text) <= 255 for t in tokens)
        assert visible("".join(token.text for token in tokens)) == visible(text)


def test_each_folded_term_is_found_again_in_the_text_that_it_points_at():
    rng = random.Random(1)
    analyzer = Analyzer.from_settings(
        {"char_filter": ["icu_normalizer", "t2s"], "tokenizer": "units"}
    )
    for text in (random_text(rng) for _ in range(1000)):
        for token in analyzer.analyze(text):
            source = "".join(analyzer(text[token.start : token.end]))
            assert token.text.replace("\u200d", "") in source.replace("\u200d", ""), ascii(text)


@pytest.mark.parametrize(
    "piece",
    ["\u0301", "<", "<a ", '<a x="<a" ', "<!--", "<![CDATA[", "<script>", "<?x", "&#", "&a", "的"],
)
def test_endless_input_ends(piece):
    """A quadratic scan would need hours here."""
    text = "x" + piece * (400_000 // len(piece))
    analyzer = Analyzer(html_strip=True, synonyms=["的" * 20 + "了,a"])
    assert analyzer.stream(text).final_offset == len(text)
