"""Clauses with made-up places in them, of which the hard ones are kept.

Titles teach the student to cut unknown characters apart. These show it that a name which ends in
河 or 镇 is one word however strange it is.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import hancut
from recipe.corpus import Word, clauses
from recipe.lexicon import Lexicon
from recipe.synthetic.draw import Draw
from recipe.synthetic.swaps import kind

# A character that ends this many listed places says what kind of place they are.
MIN_ENDING_PLACES = 40


def hard_places(
    sentences: Sequence[list[Word]], lexicon: Lexicon, student: hancut.Segmenter, rounds: int
) -> Iterator[list[str]]:
    """Put `rounds` new names in each place's stead, and yield where `student` breaks the name."""
    draw, tags = Draw(), {word: entry.tag for word, entry in lexicon.public.jieba.items()}
    places = [word for word, tag in tags.items() if tag == "ns" and len(word) == 3]
    counts = Counter(place[-1] for place in places)
    places = [place for place in places if counts[place[-1]] >= MIN_ENDING_PLACES]
    foreign = [word for word, tag in tags.items() if tag == "nrt" and len(word) > 2]

    def name() -> str:
        if not foreign or draw.share() < 0.4:
            stem = draw.pick(places)[0] + draw.pick(places)[1]
        else:
            stem = draw.pick(foreign)[: draw.pick([1, 2])] + draw.pick(foreign)[-2:]
        return stem + draw.pick(places)[-1]

    for clause in (clause for sentence in sentences if places for clause in clauses(sentence)):
        for at in (at for at, word in enumerate(clause) if kind(word) == "LOC"):
            words = [word.text for word in clause]
            for _ in range(rounds):
                words[at] = name()
                if words[at] not in student.cut("".join(words)):
                    yield words.copy()
