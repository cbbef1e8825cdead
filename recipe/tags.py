"""Turn the teacher's UPOS and entities into the tags of Peking University's tag set.

The teacher knows what a word does in its sentence. jieba's dictionary knows classes that
UPOS lacks, such as idioms, time words and verbs used as nouns. Each tag draws on both.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from recipe.closed_classes import ALWAYS, LOCALIZERS, MEASURES, PARTICLES, PREPOSITIONS
from recipe.corpus import Piece, Word
from recipe.script import simplified
from recipe.sources import HAN
from recipe.wordlists import jieba_words

_NUMERAL = r"[\d〇○零一二两三四五六七八九十百千万亿]"
_NUMBER = re.compile(rf"第?{_NUMERAL}+([.,．·点/:]{_NUMERAL}+)*[%％多余]?|百分之.+")
_TIME = re.compile(
    rf"({_NUMERAL}+(年|年代|世纪|月份?|日|时|点钟?|点半))+|(星期|周|礼拜)[一二三四五六日天]"
)
_CLAUSE_ENDS = frozenset("，。！？；…,.!?;”」")
_DETERMINERS = frozenset("这這那哪每各该該此某本")

# For each UPOS: its usual tag, and the dictionary tags that call for another.
_ADJECTIVAL = {"a": "a", "ad": "a", "an": "a", "b": "b", "z": "z"}
_PLACE_OR_TIME = {"t": "t", "f": "f", "s": "s"}
_BY_UPOS: dict[str, tuple[str, dict[str, str]]] = {
    "NOUN": ("n", _PLACE_OR_TIME | {"r": "r"}),
    "VERB": ("v", {"a": "a", "ad": "a", "an": "a", "z": "z"}),
    "ADJ": ("a", _ADJECTIVAL | _PLACE_OR_TIME | {"v": "v", "vn": "vn", "m": "m"}),
    "ADV": ("d", {"t": "t", "f": "f", "a": "ad", "ad": "ad", "c": "c", "r": "r", "z": "z"}),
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
# class. The bar is lower where the dictionary agrees.
_SHARE = 0.3
_SHARE_IF_LISTED = 0.05

_fold = cache(simplified)


class TagMapper:
    """Tags the words of labelled sentences. `lines` show how each word is mostly used."""

    def __init__(self, lines: Iterable[list[Word]]) -> None:
        self._listed = {word: entry.tag for word, entry in jieba_words().items()}
        self._uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for pieces, count in Counter(word.pieces for line in lines for word in line).items():
            self._uses[_text(pieces)][_head_upos(pieces)] += count
        self._tag = cache(self._tag_alone)

    def tag(self, words: list[Word]) -> list[str]:
        """Return a tag for each word of a sentence. Blank words get `x`."""
        tags: list[str] = []
        for index, word in enumerate(words):
            text, tag = _fold(word.text), self._tag(word.pieces)
            ends_clause = index + 1 == len(words) or words[index + 1].text in _CLAUSE_ENDS
            counted = index > 0 and (tags[-1] == "m" or words[index - 1].text in _DETERMINERS)
            if text == "了" and ends_clause:
                tag = "y"
            elif text == "在" and tag == "v" and not ends_clause:
                tag = "p"
            elif counted and tag in ("n", "r", "m") and text in MEASURES:
                tag = "q"
            tags.append(tag)
        return tags

    def _tag_alone(self, pieces: tuple[Piece, ...]) -> str:
        text = _text(pieces)
        listed = self._listed.get(text, "")
        return (
            _by_shape(text)
            or _as_function_word(text, pieces[0].upos)
            or _as_name(text, pieces, listed)
            or self._as_content_word(text, _head_upos(pieces), listed)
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
            if self._is_often(text, "ADJ", listed.startswith("a")):
                return "an"
            if self._is_often(text, "VERB", listed.startswith("v")):
                return "vn"
        if upos == "ADV" and self._is_often(text, "ADJ", False):
            return "ad"
        return usual

    def _is_often(self, text: str, upos: str, is_listed: bool) -> bool:
        uses = self._uses[text]
        # The dictionary counts as one more use, which decides for rare words.
        share = (uses[upos] + is_listed) / (uses.total() + 1)
        return share >= (_SHARE_IF_LISTED if is_listed else _SHARE)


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
    if text in ALWAYS:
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


def _as_name(text: str, pieces: tuple[Piece, ...], listed: str) -> str | None:
    if all(piece.upos != "PROPN" for piece in pieces):
        return None
    last = pieces[-1]
    kind = last.entity[2:]
    if kind == "PER":
        return "nr"
    if len(text) == 1 or (listed == "j" and len(text) <= 3):
        return "j"
    if kind == "LOC" or listed == "ns":
        return "ns"
    if kind == "ORG":
        return "nt" if len(pieces) > 1 or listed == "nt" else "nz"
    if listed == "t":
        return "t"
    return "nz" if last.upos == "PROPN" or last.text in "语語文族" else "n"


def _head_upos(pieces: tuple[Piece, ...]) -> str:
    """Return the UPOS of a word from those of its pieces."""
    first, last = pieces[0], pieces[-1]
    if len(pieces) == 1:
        return last.upos
    if last.text in "了着著过過得" and first.upos == "VERB":
        return "VERB"
    if last.upos == "PART":
        return "VERB" if last.text == "化" else "NOUN"
    if last.upos in ("CLF", "NUM") and first.upos in ("NUM", "DET", "PRON"):
        return first.upos
    if last.upos in ("ADP", "AUX") or (first.upos == "VERB" and last.upos != "NOUN"):
        return first.upos
    return last.upos
