"""The rule for plain text on random texts and cuts: a slow reference, and the guarantee."""

import math
import random
import re

import pytest

import hancut
from hancut import jieba
from random_text import PIECES

CHARACTERS = "长江大桥市电烤箱博世"
FIELDS = ("title", "body")
UNITS = hancut.Analyzer(tokenizer="units").settings["analysis"]["analyzer"]["default"]
UNITS = hancut.Analyzer.from_settings(UNITS | {"filter": []})


def random_words(rng, characters):
    return ["".join(rng.choices(characters, k=rng.randint(2, 5))) for _ in range(25)]


def holds_word(values, query, start, end, is_known):
    """The reference. Whitespace does not part a document's characters, but a comma does."""
    values = [value.replace(" ", "") for value in values]

    def holds(first, length):
        part = query[max(first, 0) : first + length]
        return len(part) == length and part.isalpha() and any(part in value for value in values)

    if end - start == 1 or (is_known and end - start == 3):
        return holds(start, end - start)
    if is_known:
        return all(holds(at, 2) for at in range(start, end - 1))
    return all(holds(at - 1, 2) or holds(at, 2) for at in range(start, end))


def query_words(analyzer, query, own):
    """Each distinct word as its pieces, of which it has several if it was typed alone."""

    def is_known(word):
        return word in own or bool(jieba.get_FREQ(word))

    words = {}
    for run in re.finditer("[^ ，]+", query):
        tokens = [t for t in analyzer.analyze(query) if run.start() <= t.start < run.end()]
        pieces = [(t.start, t.end, is_known(t.text)) for t in tokens]
        leaves_one = len(tokens) > 1 and min(len(t.text) for t in tokens) == 1
        if leaves_one and (len(run[0]) == 2 or is_known(run[0])):
            words.setdefault(run[0], pieces)
            continue
        for token, piece in zip(tokens, pieces, strict=True):
            # The same guess beside other characters is another word.
            around = query[max(token.start - 1, 0) : token.end + 1].strip(" ，")
            words.setdefault(
                token.text if piece[2] and token.text[1:] else (token.text, around), [piece]
            )
    return list(words.values())


def ways(pieces):
    return [[(pieces[0][0], pieces[-1][1], True)], pieces] if pieces[1:] else [pieces]


def holds(document, query, pieces):
    return all(holds_word([document["title"], *document["body"]], query, *p) for p in pieces)


@pytest.mark.parametrize("method", ["perceptron", "hmm"])
def test_every_match_agrees_with_brute_force(engine, method):
    rng = random.Random(method)
    own = random_words(rng, CHARACTERS)
    segmenter = hancut.Segmenter(method=method, user_words=own)
    analyzer = hancut.Analyzer(segmenter, tokenizer="precise", stop_words=False, spellings=[])

    def text(longest):
        return "".join(rng.choices([*CHARACTERS * 3, *own, *" ，" * 3], k=rng.randint(1, longest)))

    documents = [{"id": n, "title": text(5), "body": [text(12), text(12)]} for n in range(150)]
    index = engine.create(documents, FIELDS, analyzer)
    selective = guessed = 0
    for query in (text(4) for _ in range(80)):
        words = query_words(analyzer, query, own)
        guessed += any(not is_known for word in words for *_, is_known in word)
        counts = [  # As written, and with the fallback
            {
                d["id"]: sum(any(holds(d, query, way) for way in ways(word)[:n]) for word in words)
                for d in documents
            }
            for n in (1, 2)
        ]
        held = counts[len(words) not in counts[0].values()]
        for match, share in ("any", 0), (0.5, 0.5), ("all", 1):
            needed = max(math.ceil(share * len(words)), 1)
            expected = {number for number, count in held.items() if count >= needed}
            hits = index.search(query, 200, match=match)
            assert {hit.id for hit in hits} == expected, (query, match)
            assert index.search(query, 0, match=match).total == len(expected), (query, match)
            selective += 0 < len(expected) < len(documents)
    assert selective > 150
    assert guessed > 10


NUMBERS = [
    *"一二两三十百千万亿零第个天起分条升元",
    "1",
    "5",
    "23",
    "500",
    "0",
    ".",
    ",",
    "，",
    "kg",
    "gb",
]
NAMES = [*"滑鼠軟體資料統美的达芬奇·是在", "the", "Pro", "getOrder", "-", "+", "#", "%", " "]


@pytest.mark.parametrize(
    ("pieces", "options"),
    [
        (NUMBERS + NAMES, {}),
        (NUMBERS + NAMES, {"tokenizer": "all", "stem": True, "spellings": ["numerals"]}),
        (PIECES, {}),
        (PIECES + NUMBERS, {"tokenizer": "units", "stop_words": False}),
    ],
)
def test_a_document_that_holds_the_typed_text_is_a_hit(engine, pieces, options):
    rng = random.Random(len(pieces) + len(options))
    texts = ["".join(rng.choices(pieces, k=10)) for _ in range(120)]
    own = random_words(rng, [piece for piece in pieces if piece.isalpha()])
    analyzer = hancut.Analyzer(hancut.Segmenter(user_words=own), **options)
    index = engine.create([{"id": n, "body": t} for n, t in enumerate(texts)], ["body"], analyzer)
    numeral = "[\\d〇零一二两三四五六七八九十百千万亿]"
    numbers = re.compile(f"{numeral}(?:[.,，]?{numeral})+")
    tried = 0
    for number, text in enumerate(texts * 3):
        number, units = number % len(texts), UNITS.analyze(text)
        first = rng.randrange(len(units) or 1)
        run = units[first : first + rng.randint(1, 6)]
        if not any(unit.type not in ("punctuation", "symbol") for unit in run):
            continue
        start, end = run[0].start, run[-1].end
        longer = (
            m for m in numbers.finditer(text) for at in (start, end) if m.start() < at < m.end()
        )
        if next(longer, None) is None and UNITS(text[start:end]) == [unit.text for unit in run]:
            hits = index.search(text[start:end], match="all", filter={"id": number})
            assert [bool(hit.spans["body"]) for hit in hits] == [True], (text[start:end], text)
            tried += 1
    assert tried > 200
