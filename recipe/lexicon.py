"""The student's word lists: the public ones, less their fragments, with the teacher's opinions."""

import re
from collections.abc import Iterable
from functools import cache

from recipe.corpus import Piece, Word
from recipe.script import simplified
from recipe.sources import HAN
from recipe.wordlists import PublicLists

Row = tuple[str, int] | tuple[str, int, str]

# An entry this rare may be only the start or end of a word that is this many times commoner.
MAX_FRAGMENT_FREQUENCY = 10
MIN_WHOLE_RATIO = 3
NAME_TAGS = {"PER": "nr", "LOC": "ns", "ORG": "nt"}

_SOUND = re.compile(r"(?P<imitation>\(onom\b)|\(?interj")
_FIRM = re.compile(r"\b(company|corporation|manufacturer|brand)\b", re.IGNORECASE)
_fold = cache(simplified)


class Lexicon:
    """What is known of words apart from the corpus. `entries` are the teacher's cuts of them."""

    def __init__(self, public: PublicLists, entries: Iterable[list[Word]]) -> None:
        self.public = public
        self._fragments = _fragments(public)
        self.entries = {"".join(w.text for w in cut): cut for cut in map(self.mended, entries)}
        # Many firms are named after persons, so the teacher's opinion of the entry must agree.
        described = (word for word, meaning in public.cedict.items() if _FIRM.search(meaning))
        self._firms = {word for word in described if self.kind(word) == "ORG"}

    def mended(self, line: list[Word]) -> list[Word]:
        """Join a fragment to its neighbour where CC-CEDICT has the two as a word: 十二指肠."""
        words = line[:1]
        for word in line[1:]:
            last = words[-1]
            parts = _fold(last.text), _fold(word.text)
            if not self._fragments.isdisjoint(parts) and "".join(parts) in self.public.cedict:
                words[-1] = Word(last.text + word.text, last.pieces + word.pieces, ())
            else:
                words.append(word)
        return words

    def with_firms(self, line: list[Word]) -> list[Word]:
        """Relabel the known firms that the teacher, going by their sound, took for other names."""
        return [
            Word(word.text, (Piece(word.text, "PROPN", "B-ORG"),), ())
            if word.pieces[0].entity in ("B-PER", "B-LOC") and _fold(word.text) in self._firms
            else word
            for word in line
        ]

    def firms(self) -> list[str]:
        """Return the known firms whose name is one word."""
        return sorted(word for word in self._firms if len(self.entries[word]) == 1)

    def has(self, word: str) -> bool:
        """Whether a list has this word, and it seems to be a whole one."""
        if word in self.public.jieba or word in self.public.cedict:
            return word not in self._fragments
        # Of the words that only wordfreq has, short or cut ones are mostly fragments, such as 国的.
        return word in self.public.counts and len(word) > 2 and len(self.entries.get(word, ())) < 2

    def kind(self, word: str) -> str | None:
        """Return the kind of name that the teacher saw in an entry: "" if none, None if unasked."""
        cut = self.entries.get(word)
        return None if cut is None else cut[-1].pieces[-1].entity[2:]

    def tag(self, word: str) -> str:
        """Return the part of speech that the lists give a word, or "" if they give none."""
        if len(word) > 1 and (sound := _SOUND.match(self.public.cedict.get(word, ""))):
            return "o" if sound["imitation"] else "e"
        listed = self.public.jieba[word].tag if word in self.public.jieba else ""
        # jieba takes many a rare word for a person.
        if listed.startswith("nr") and (kind := self.kind(word)) not in ("PER", None):
            return NAME_TAGS.get(kind or "", "nz")
        return listed

    def word_lists(self) -> list[list[Row]]:
        """The three public lists; then their entries that the teacher keeps whole, and cuts."""
        jieba, cedict, counts = self.public
        lists: list[list[Row]] = [
            [(word, entry.frequency, self.tag(word)) for word, entry in jieba.items()],
            [(word, counts.get(word, 1)) for word in cedict],
            list(counts.items()),
            [(word, 1) for word, cut in self.entries.items() if len(cut) == 1],
            [(word, 1) for word, cut in self.entries.items() if len(cut) > 1],
        ]
        return [[row for row in rows if self.has(row[0]) and HAN.search(row[0])] for rows in lists]


def _fragments(public: PublicLists) -> set[str]:
    """Return jieba's entries that are left over from cutting longer words wrongly, such as 指肠."""
    rare = {
        word: entry.frequency
        for word, entry in public.jieba.items()
        if entry.frequency <= MAX_FRAGMENT_FREQUENCY and word not in public.cedict
    }
    return {
        part
        for word, entry in public.jieba.items()
        for part in (word[:2], word[-2:])
        if len(word) in (3, 4) and part in rare and rare[part] * MIN_WHOLE_RATIO <= entry.frequency
    }
