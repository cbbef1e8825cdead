"""Turn the teacher's UPOS and entities into the tags of Peking University's tag set.

The teacher knows what a word does in its sentence. jieba's dictionary knows classes that
UPOS lacks, such as idioms, time words and verbs used as nouns. Each tag draws on both.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import takewhile

from recipe.corpus import Piece, Word, head_upos
from recipe.lexicon import Lexicon
from recipe.script import simplified
from recipe.sources import HAN
from recipe.tagging.closed_classes import (
    ALWAYS,
    COVERBS,
    LOCALIZERS,
    MEASURES,
    PARTICLES,
    PREPOSITIONS,
)

_NUMERAL = r"[\d〇○零一二两三四五六七八九十百千万亿]"
_NUMBER = re.compile(rf"第?{_NUMERAL}+([.,．·点/:]{_NUMERAL}+)*[%％多余]?|百分之.+")
_TIME = re.compile(
    rf"({_NUMERAL}+(年|年代|世纪|月份?|日|时|点钟?|点半))+|(星期|周|礼拜)[一二三四五六日天]"
)
_CLAUSE_ENDS = frozenset("，。！？；…,.!?;”」")
_DETERMINERS = frozenset("这這那哪每各该該此某本")


def _same(tags: str) -> dict[str, str]:
    return {tag: tag for tag in tags.split()}


# For each UPOS: its usual tag, and the dictionary tags that call for another.
_ADJECTIVAL = {"a": "a", "ad": "a", "an": "a", "b": "b", "z": "z"}
_PLACE_OR_TIME = {"t": "t", "f": "f", "s": "s"}
_BY_UPOS: dict[str, tuple[str, dict[str, str]]] = {
    "NOUN": ("n", _PLACE_OR_TIME | _same("r b j an")),
    "VERB": ("v", {"a": "a", "ad": "a", "an": "a", "z": "z"}),
    "ADJ": ("a", _ADJECTIVAL | _PLACE_OR_TIME | {"v": "v", "vn": "vn", "m": "m"}),
    "ADV": ("d", {"t": "t", "f": "f", "a": "ad", "ad": "ad", "c": "c", "r": "r"} | _same("z d")),
    "ADP": ("p", _PLACE_OR_TIME | {"c": "c", "v": "v", "d": "d", "n": "n", "u": "u"}),
    "PART": ("n", _ADJECTIVAL | {"v": "v", "f": "f", "y": "y", "e": "e", "u": "u"}),
    "X": ("n", {"y": "y", "e": "e", "o": "o"}),
    "AUX": ("v", {}),
    "CCONJ": ("c", {}),
    "CLF": ("q", {}),
    "DET": ("r", _PLACE_OR_TIME | _ADJECTIVAL | {"m": "m", "n": "n"}),
    "NUM": ("m", {"t": "t"}),
    "PRON": ("r", {}),
    "PUNCT": ("n", {}),
    "SYM": ("n", {}),
}

# A noun is a verb or adjective used as one (vn, an) if this share of its uses are of that
# class. The bar depends on its tag in the dictionary.
_SHARE = 0.3
_VERB_SHARES = {"vn": 0.005, "v": 0.12, "n": 0.45}
_MODIFIER_SHARE = 0.04
_ADJECTIVE_SHARES = {"a": 0.05, "ad": 0.05}

_fold = cache(simplified)


class TagMapper:
    """Tags the words of labelled sentences. `lines` show how each word is mostly used."""

    def __init__(self, lines: Iterable[list[Word]], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for pieces, count in Counter(word.pieces for line in lines for word in line).items():
            self._uses[_text(pieces)][head_upos(pieces)] += count
        self._tag = cache(self._tag_alone)

    def tag(self, words: list[Word]) -> list[str]:
        """Return a tag for each word of a sentence. Blank words get `x`."""
        tags: list[str] = []
        for index in range(len(words)):
            tags.append(self._in_context(words, index, tags[-1] if tags else ""))
        return tags

    def _in_context(self, words: list[Word], index: int, before: str) -> str:
        word = words[index]
        text, tag = _fold(word.text), self._tag(word.pieces)
        ends_clause = index + 1 == len(words) or words[index + 1].text in _CLAUSE_ENDS
        after = "" if ends_clause else self._tag(words[index + 1].pieces)
        counted = index > 0 and (before == "m" or words[index - 1].text in _DETERMINERS)
        match tag:
            case "n" | "r" | "m" if counted and text in MEASURES:
                return "q"
            case "n" if after in ("n", "vn") and self._is_often(text, "VERB", _MODIFIER_SHARE):
                return "vn" if len(text) > 1 else tag
            case "nz" if _is_whole_organisation(words, index):
                return "nt"
            case "m" if text == "多" and not counted:
                return "a"
            case "a" if after in ("n", "vn", "r", "ns", "nr") and _is_verb(word):
                return "v"
            case "v" if text == "在" and not ends_clause:
                return "p"
            case "v" if text in COVERBS and before != "v" and self._verb_follows(words, index):
                return "p"
            case "v" if text == "没有" and after == "v":
                return "d"
            case _ if text in ("来", "起") and before in ("t", "q") and ends_clause:
                return "f"
            case _ if text == "了" and ends_clause:
                return "y"
        return tag

    def _verb_follows(self, words: list[Word], index: int) -> bool:
        """Whether the clause has another verb, after this word's object."""
        rest = takewhile(lambda word: word.text not in _CLAUSE_ENDS, words[index + 2 :])
        return any(self._tag(word.pieces) == "v" for word in rest)

    def _tag_alone(self, pieces: tuple[Piece, ...]) -> str:
        text = _text(pieces)
        listed = self._lexicon.tag(text)
        return (
            _by_shape(text)
            or _as_function_word(text, pieces[0].upos)
            or _as_sound(text, listed)
            or _as_name(text, pieces, listed)
            or self._as_content_word(text, head_upos(pieces), listed)
        )

    def _as_content_word(self, text: str, upos: str, listed: str) -> str:
        if len(text) >= 4 and listed == "i":
            return "i"
        if len(text) == 4 and listed == "l" and upos != "NOUN":
            return "l"
        usual, exceptions = _BY_UPOS[upos]
        # The one tag that the dictionary gives a single character is too often its rarer use.
        if len(text) == 1 and upos == "NOUN":
            return usual
        if listed in exceptions:
            return exceptions[listed]
        if upos == "NOUN":
            if self._is_often(
                text, "ADJ", _ADJECTIVE_SHARES.get(listed, _SHARE), listed[:1] == "a"
            ):
                return "an"
            if self._is_often(text, "VERB", _VERB_SHARES.get(listed, _SHARE), listed[:1] == "v"):
                return "vn"
        if upos == "ADV" and self._is_often(text, "ADJ", _SHARE):
            return "ad"
        return usual

    def _is_often(self, text: str, upos: str, least: float, agrees: bool = False) -> bool:
        uses = self._uses[text]
        # The dictionary's agreement counts for part of a use, which decides for rare words.
        return uses[upos] + agrees * _SHARE >= least * (uses.total() + 1)


def _is_verb(word: Word) -> bool:
    return head_upos(word.pieces) == "VERB"


def _is_whole_organisation(words: list[Word], index: int) -> bool:
    goes_on = any(word.pieces[0].entity == "I-ORG" for word in words[index + 1 : index + 2])
    return words[index].pieces[0].entity == "B-ORG" and not goes_on


def _text(pieces: tuple[Piece, ...]) -> str:
    written = "".join(piece.text for piece in pieces)
    return "着" if written == "著" else _fold(written)


def _by_shape(text: str) -> str | None:
    if text.isspace():
        return "x"
    if _TIME.fullmatch(text):
        return "t"
    if _NUMBER.fullmatch(text):
        return "m"
    if HAN.search(text):
        return None
    if any(map(str.isalpha, text)):
        return "nx"
    return "m" if any(map(str.isnumeric, text)) else "w"


def _as_function_word(text: str, upos: str) -> str | None:
    if upos == "PROPN" and len(text) == 1:
        return None
    if text == "将" and upos in ("ADP", "VERB"):
        return "p"
    if text in ALWAYS and not (upos == "CLF" and text in MEASURES):
        return ALWAYS[text]
    if text in PARTICLES and upos != "VERB" and (text, upos) not in (("地", "NOUN"), ("得", "AUX")):
        return "u"
    if text in LOCALIZERS and upos != "VERB":
        return "f"
    if text in PREPOSITIONS and upos == "ADP":
        return "p"
    if text in ("至", "到") and upos == "CCONJ":
        return "p"
    return None


def _as_sound(text: str, listed: str) -> str | None:
    """The teacher's corpus has no interjections or imitations of sounds, so the lists decide."""
    return listed if listed in ("e", "o") and len(text) > 1 else None


def _as_name(text: str, pieces: tuple[Piece, ...], listed: str) -> str | None:
    if all(piece.upos != "PROPN" for piece in pieces):
        return None
    last = pieces[-1]
    kind = last.entity[2:]
    if kind == "PER":
        return "nr"
    if len(text) == 1 or (listed == "j" and len(text) <= 3):
        return "j"
    if listed == "n" and kind != "ORG":
        return "n"
    if kind == "LOC" or listed == "ns":
        return "ns"
    if kind == "ORG":
        return "nt" if len(pieces) > 1 or listed == "nt" else "nz"
    if listed == "t":
        return "t"
    return "nz" if last.upos == "PROPN" or last.text in "语語文族" else "n"
