"""The entity tagger's corpus: the teacher's names, and copies with other names in their places."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import hancut
from recipe.corpus import Word, head_upos
from recipe.lexicon import Lexicon
from recipe.script import simplified
from recipe.synthetic.draw import Draw, Weighted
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
# The share of those that have their place in brackets: 星河科技（深圳）有限公司.
BRACKETED_SHARE = 0.35
# A kind of organisation names none by itself. This share of the copies' organisations become one.
BARE_SHARE = 0.06
KINDS = (
    *FIRM_ENDINGS,
    *("集团公司", "总公司", "分公司", "子公司", "企业", "工厂", "银行", "酒店", "大酒店", "饭店"),
    *("宾馆", "餐厅", "医院", "大学", "学院", "学校", "研究所", "研究院", "协会", "委员会", "中心"),
)

_BRACKETED_FIRM = re.compile(r"\w+[(（]\w{2,6}[)）]\w*(公司|集团|厂)")
_fold = cache(simplified)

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
    for chunk in _with_bracketed_firms(found):
        yield from [chunk] if _is_name(chunk) else (Chunk("", [word]) for word in chunk.words)


def _with_bracketed_firms(found: list[Chunk]) -> list[Chunk]:
    """The teacher ends a firm's name at a bracket. Join what it took for several names."""
    joined: list[Chunk] = []
    for chunk in found:
        joined.append(chunk)
        for start in range(-4, -min(len(joined), 8) - 1, -1) if chunk.kind == "ORG" else ():
            words = [word for part in joined[start:] for word in part.words]
            if joined[start].kind and _BRACKETED_FIRM.fullmatch(_text(words)):
                joined[start:] = [Chunk("ORG", words)]
                break
    return joined


def _text(words: list[Word]) -> str:
    return _fold("".join(word.text for word in words))


def _is_name(chunk: Chunk) -> bool:
    """The teacher also marks words that only point to a place or a body, such as 我国 and 本报."""
    first = chunk.words[0]
    points = first.text[0] in "我本该該此" and len(first.text) <= 2 and chunk.kind != "PER"
    return bool(chunk.kind) and not points and _text(chunk.words) not in KINDS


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

    seats = Weighted({word: lexicon.public.jieba[word].frequency for word in listed["LOC"]}, draw)
    known_firms = lexicon.firms()
    common_words = [
        word
        for word, (_, tag) in lexicon.public.jieba.items()
        if len(word) == 2 and tag in ("n", "ns", "nz")
    ]

    def firm() -> str:
        """A place, a brand, a trade and a form of business, as firms are named."""
        brand, ending = names.given_name(), draw.pick(FIRM_ENDINGS)
        trade = [draw.pick(trades), draw.pick(["", draw.pick(trades)])]
        if draw.share() >= BRACKETED_SHARE:
            return draw.pick(["", draw.pick(listed["LOC"])]) + brand + "".join(trade) + ending
        opening, closing = draw.pick(["（）", "()"])
        seat = "集团" if draw.share() < 0.1 else seats.pick()
        trade = draw.pick([trade, trade, trade, []])
        trade.insert(draw.pick([0, 2, 2]), opening + seat + closing)
        # Brands are also common words and places, and only what follows shows that they are firms.
        brand = draw.pick(draw.pick([[brand], [brand], known_firms or [brand], common_words]))
        return brand + "".join(trade) + ending

    def other_name(kind: str) -> Tagged:
        if kind == "PER":
            return _name([names.name()], kind)
        share = draw.share() if kind == "ORG" else 1
        if share < BARE_SHARE:
            return [(word, "noun") for word in student.cut(draw.pick(KINDS))]
        is_firm = share < BARE_SHARE + FIRM_SHARE
        return _name(student.cut(firm() if is_firm else draw.pick(listed[kind])), kind)

    for sentence in sentences:
        parts = list(chunks(sentence))
        kinds = {part.kind for part in parts} - {""}
        if not kinds and draw.share() >= NAMELESS_SHARE:
            continue
        tagged = [_tagged(part) for part in parts]
        yield [pair for pairs in tagged for pair in pairs]
        if kinds and draw.share() < max(COPIES[kind] for kind in kinds):
            tagged = [
                other_name(part.kind) if part.kind else pairs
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
