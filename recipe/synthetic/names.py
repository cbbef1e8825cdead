"""Swap made-up names into sentences, so that the student learns names that no list has."""

from collections import Counter
from collections.abc import Iterator, Sequence

from recipe.corpus import Word, clauses
from recipe.lexicon import Lexicon
from recipe.sources import HAN
from recipe.synthetic.draw import Draw

CHINESE_SHARE = 0.7
SHORT_GIVEN_NAME_SHARE = 0.15
COMPOUND_SHARE = 0.06
# How often a given name's character comes from the dictionary rather than from the corpus.
LISTED_SHARE = 0.7
COMPOUND_SURNAMES = (
    *("欧阳", "司马", "上官", "诸葛", "司徒", "夏侯", "皇甫", "尉迟"),
    *("公孙", "慕容", "令狐", "宇文", "长孙", "端木", "南宫", "独孤"),
    *("轩辕", "申屠", "钟离", "闻人", "呼延", "赫连", "澹台", "司空"),
)


def is_person(word: Word) -> bool:
    """Whether the teacher took this word for a person's name in Han characters."""
    is_entity = all(piece.entity.endswith("PER") for piece in word.pieces)
    return is_entity and len(word.text) > 1 and HAN.fullmatch(word.text) is not None


class NameMaker:
    """Makes Chinese and transliterated names from parts of those in the corpus and dictionary."""

    def __init__(self, sentences: Sequence[list[Word]], lexicon: Lexicon) -> None:
        listed = {word: lexicon.tag(word) for word in lexicon.public.jieba}
        people = [word for sentence in sentences for word in sentence if is_person(word)]
        # The finer standard cuts a Chinese name after its surname.
        shapes = {word.text: [len(piece.text) for piece in word.pieces] for word in people}
        chinese = [name for name, shape in shapes.items() if shape == [1, 2]]
        surnames = {c for c, count in Counter(name[0] for name in chinese).items() if count > 1}
        self._seen = [name for name in chinese if name[0] in surnames]
        self._listed = [
            name
            for name, tag in listed.items()
            if tag in ("nr", "nrfg") and len(name) == 3 and name[0] in surnames
        ]
        foreign = [name for name in shapes if name[0] not in surnames]
        foreign += [name for name, tag in listed.items() if tag == "nrt"]
        self._foreign = [name for name in foreign if len(name) > 2]
        self._draw = Draw()

    def copies(self, sentence: list[Word], count: int) -> Iterator[list[str]]:
        """Yield copies of each clause that names a person, with another name in each."""
        for clause in clauses(sentence):
            for at in (at for at, word in enumerate(clause) if is_person(word)):
                words = [word.text for word in clause]
                for _ in range(count):
                    yield [*words[:at], self.name(), *words[at + 1 :]]

    def name(self) -> str:
        """Return a new name."""
        share, pick = self._draw.share, self._draw.pick
        if share() >= CHINESE_SHARE:
            head, tail = pick(self._foreign), pick(self._foreign)
            return pick([head[:1], head[:2]]) + pick([tail[-2:], tail[-3:]])
        if share() < COMPOUND_SHARE:
            return pick(COMPOUND_SURNAMES) + self._full_name()[pick([1, 1, 2]) :]
        middle = "" if share() < SHORT_GIVEN_NAME_SHARE else self._full_name()[1]
        return pick(self._seen)[0] + middle + self._full_name()[2]

    def given_name(self) -> str:
        """Return two characters that could be a given name, or a brand."""
        return self._full_name()[1] + self._full_name()[2]

    def _full_name(self) -> str:
        return self._draw.pick(self._listed if self._draw.share() < LISTED_SHARE else self._seen)
