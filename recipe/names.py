"""Swap made-up names into sentences, so that the student learns names that no list has."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from recipe.corpus import Word
from recipe.sources import HAN
from recipe.wordlists import JiebaEntry

CHINESE_SHARE = 0.7
TWO_CHARACTER_SHARE = 0.15
# How often a given name's character comes from the dictionary rather than from the corpus.
LISTED_SHARE = 0.7


def is_person(word: Word) -> bool:
    """Whether the teacher took this word for a person's name in Han characters."""
    is_entity = all(piece.entity.endswith("PER") for piece in word.pieces)
    return is_entity and len(word.text) > 1 and HAN.fullmatch(word.text) is not None


class NameMaker:
    """Makes Chinese and transliterated names from parts of those in the corpus and dictionary."""

    def __init__(self, sentences: Sequence[list[Word]], listed: dict[str, JiebaEntry]) -> None:
        people = [word for sentence in sentences for word in sentence if is_person(word)]
        # The finer standard cuts a Chinese name after its surname.
        shapes = {word.text: [len(piece.text) for piece in word.pieces] for word in people}
        chinese = [name for name, shape in shapes.items() if shape == [1, 2]]
        surnames = {c for c, count in Counter(name[0] for name in chinese).items() if count > 1}
        self._seen = [name for name in chinese if name[0] in surnames]
        self._listed = [
            name
            for name, entry in listed.items()
            if entry.tag in ("nr", "nrfg") and len(name) == 3 and name[0] in surnames
        ]
        foreign = [name for name in shapes if name[0] not in surnames]
        foreign += [name for name, entry in listed.items() if entry.tag == "nrt"]
        self._foreign = [name for name in foreign if len(name) > 2]
        self._random = random.Random(0)

    def clauses(self, sentence: list[Word], copies: int) -> Iterator[list[str]]:
        """Yield copies of each clause that names a person, with another name in each."""
        words = [word.text for word in sentence]
        marks = [-1, *(at for at, word in enumerate(words) if not word.isalnum()), len(words)]
        for at in (at for at, word in enumerate(sentence) if is_person(word)):
            start, end = max(m for m in marks if m < at) + 1, min(m for m in marks if m > at) + 1
            for _ in range(copies):
                yield [*words[start:at], self._name(), *words[at + 1 : end]]

    def _name(self) -> str:
        if self._random.random() >= CHINESE_SHARE:
            head, tail = self._pick(self._foreign), self._pick(self._foreign)
            return self._pick([head[:1], head[:2]]) + self._pick([tail[-2:], tail[-3:]])
        middle = "" if self._random.random() < TWO_CHARACTER_SHARE else self._full_name()[1]
        return self._pick(self._seen)[0] + middle + self._full_name()[2]

    def _full_name(self) -> str:
        return self._pick(self._listed if self._random.random() < LISTED_SHARE else self._seen)

    def _pick(self, choices: list[str]) -> str:
        # Only `random()` is promised to give the same numbers in every version of Python.
        return choices[int(self._random.random() * len(choices))]
