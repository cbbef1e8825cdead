"""HKCanCor, a corpus of spoken Cantonese. Its authors cut and tagged it, so it needs no teacher."""

import re
from collections.abc import Iterator

import pycantonese

from recipe.sources import HAN

# One conversation in this many is kept from training, for measuring.
HELD_OUT_EVERY = 10

_WIDE = {".": "。", ",": "，", "?": "？", "!": "！"}
# Its tags are Peking University's, with a mark for foreign words, subclasses and bound morphemes.
_TAG = re.compile(r"n[rstz]|vn|a[dn]|[abcdefijklmnopqrstuvyz]")


def read_cantonese(*, held_out: bool = False) -> Iterator[list[tuple[str, str]]]:
    """Yield each utterance as words with their tags: those for training, or the others."""
    for index, utterances in enumerate(pycantonese.hkcancor().utterances(by_file=True)):
        if (index % HELD_OUT_EVERY == 0) == held_out:
            for utterance in utterances:
                # A dash stands for a pause.
                tokens = [token for token in utterance.tokens or () if token.word != "-"]
                if tagged := [(_WIDE.get(t.word, t.word), _tag(t.word, t.pos)) for t in tokens]:
                    yield list(_with_whole_names(tagged))


def _tag(word: str, own: str | None) -> str:
    if not HAN.search(word):
        return "nx" if any(map(str.isalpha, word)) else "m" if word.isdigit() else "w"
    tag = _TAG.match((own or "").lower())
    return tag[0] if tag else "n"


def _with_whole_names(tagged: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Join a surname to its given name, as hancut's standard does."""
    surname = ""
    for (word, tag), (_, next_tag) in zip(tagged, [*tagged[1:], ("", "")], strict=True):
        if not surname and len(word) == 1 and tag == next_tag == "nr":
            surname = word
        else:
            yield surname + word, tag
            surname = ""
