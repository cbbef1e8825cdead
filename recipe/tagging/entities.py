"""The entity tagger's corpus: the teacher's names, and copies with other names in their places."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import hancut
from recipe.corpus import Word, head_upos
from recipe.lexicon import Lexicon
from recipe.synthetic.draw import Draw
from recipe.synthetic.names import NameMaker

TYPES = {"PER": "person", "LOC": "place", "ORG": "organization"}
# Words outside names keep a rough part of speech, which says where a name can start or end.
OUTSIDE = {"NOUN": "noun", "PROPN": "proper", "VERB": "verb", "AUX": "verb", "PUNCT": "mark"}
OUTSIDE |= {"ADP": "preposition", "CCONJ": "conjunction", "NUM": "number", "CLF": "number"}

# Most sentences have no name, and teach little.
NAMELESS_SHARE = 0.2
# How many copies a sentence gets for having a name of each kind.
COPIES = {"PER": 0.5, "LOC": 0.2, "ORG": 1.0}

# The corpus and the lists have few firms, so this share of the copies' organisations are made up.
FIRM_SHARE = 0.2
FIRM_ENDINGS = ("有限公司", "有限公司", "股份有限公司", "有限责任公司", "公司", "集团", "厂")
MIN_TRADE_FREQUENCY = 300

Tagged = list[tuple[str, str]]


class Chunk(NamedTuple):
    """A name of some kind, or a word of none."""

    kind: str
    words: list[Word]


def chunks(sentence: list[Word]) -> Iterator[Chunk]:
    """Group the words of each name. A word that ends outside a name is not in it."""
    found: list[Chunk] = []
    for word in sentence:
        first, kind = word.pieces[0], word.pieces[-1].entity[2:]
        # The teacher takes an address for one place, but each town in it is a place too.
        is_town = kind == "LOC" and first.upos == "PROPN"
        if found and first.entity == f"I-{kind}" and found[-1].kind == kind and not is_town:
            found[-1].words.append(word)
        else:
            found.append(Chunk(kind, [word]))
    for chunk in found:
        yield from [chunk] if _is_name(chunk) else (Chunk("", [word]) for word in chunk.words)


def _is_name(chunk: Chunk) -> bool:
    """The teacher also marks words that only point to a place or a body, such as 我国 and 本报."""
    first = chunk.words[0]
    points = first.text[0] in "我本该該此" and len(first.text) <= 2 and chunk.kind != "PER"
    return bool(chunk.kind) and not points


def entity_corpus(
    sentences: Sequence[list[Word]], lexicon: Lexicon, names: NameMaker, student: hancut.Segmenter
) -> Iterator[Tagged]:
    """Yield sentences without whitespace, with tags such as B-place, E-place and noun."""
    draw = Draw()
    listed = {"LOC": _listed(lexicon, "LOC", "ns"), "ORG": _listed(lexicon, "ORG", "nt")}

    trades = [
        word
        for word, (frequency, tag) in lexicon.public.jieba.items()
        if len(word) == 2 and tag in ("n", "vn") and frequency >= MIN_TRADE_FREQUENCY
    ]

    def firm() -> str:
        """A place, a brand, a trade and a form of business, as firms are named."""
        place = draw.pick(["", draw.pick(listed["LOC"])])
        trade = draw.pick(trades) + draw.pick(["", draw.pick(trades)])
        return place + names.given_name() + trade + draw.pick(FIRM_ENDINGS)

    def other_name(kind: str) -> list[str]:
        if kind == "PER":
            return [names.name()]
        is_firm = kind == "ORG" and draw.share() < FIRM_SHARE
        return student.cut(firm() if is_firm else draw.pick(listed[kind]))

    for sentence in sentences:
        parts = list(chunks(sentence))
        kinds = {part.kind for part in parts} - {""}
        if not kinds and draw.share() >= NAMELESS_SHARE:
            continue
        tagged = [_tagged(part) for part in parts]
        yield [pair for pairs in tagged for pair in pairs]
        if kinds and draw.share() < max(COPIES[kind] for kind in kinds):
            tagged = [
                _name(other_name(part.kind), part.kind) if part.kind else pairs
                for part, pairs in zip(parts, tagged, strict=True)
            ]
            yield [pair for pairs in tagged for pair in pairs]


def listed_tags(lexicon: Lexicon) -> Tagged:
    """Return a tag for each entry of one word. It is no name if jieba says otherwise."""
    tagged = []
    for text, cut in lexicon.entries.items():
        if len(cut) == 1 and lexicon.has(text):
            is_common = lexicon.tag(text)[:2] not in ("nr", "ns", "nt", "nz", "j", "")
            [chunk] = chunks(cut)
            tagged += _tagged(Chunk("", cut) if is_common else chunk)
    return tagged


def _listed(lexicon: Lexicon, kind: str, tag: str) -> list[str]:
    """Return jieba's words of this tag. Its tags are rough, so the teacher must not disagree."""
    tagged = (word for word, entry in lexicon.public.jieba.items() if entry.tag == tag)
    return [word for word in tagged if lexicon.kind(word) in (kind, None)]


def _tagged(chunk: Chunk) -> Tagged:
    if chunk.kind:
        return _name([word.text for word in chunk.words], chunk.kind)
    return [_outside(chunk.words[0])]


@cache
def _outside(word: Word) -> tuple[str, str]:
    return word.text, OUTSIDE.get(head_upos(word.pieces), "other")


def _name(words: list[str], kind: str) -> Tagged:
    places = "S" if len(words) == 1 else "B" + "I" * (len(words) - 2) + "E"
    return [(word, f"{place}-{TYPES[kind]}") for word, place in zip(words, places, strict=True)]
