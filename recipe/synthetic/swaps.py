"""Clauses with other words of the same kinds in them, of which the hard ones are kept.

The corpus shows few of the ways in which two neighbours can spell a third word, as 去 and 世博园
spell 去世. Swapping words makes any number of such meetings, in about their natural proportions.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate

import hancut
from recipe.corpus import Word, clauses, head_upos
from recipe.lexicon import Lexicon
from recipe.sources import HAN
from recipe.synthetic.draw import Draw, Weighted

SWAPPED_SHARE = 0.5
# What a count in each list is worth in sightings, and what being listed is.
JIEBA_SIGHTINGS = 1 / 40
WORDFREQ_SIGHTINGS = 1 / 700
LISTED_SIGHTINGS = 0.2


@cache
def kind(word: Word) -> str | None:
    """Return the class of words that could stand in this one's place, if it is a content word."""
    if len(word.text) < 2 or not HAN.fullmatch(word.text):
        return None
    upos = head_upos(word.pieces)
    if "PROPN" in (upos, word.pieces[0].upos):
        return word.pieces[-1].entity[2:] or None
    return upos if upos in ("NOUN", "VERB", "ADJ", "ADV") else None


class Swapper:
    """Makes clauses after those of `sentences`, from their words and those of the lists."""

    def __init__(self, sentences: Sequence[list[Word]], lexicon: Lexicon) -> None:
        self._draw = draw = Draw()
        pools = _pools(sentences, lexicon)
        # A power of 3/4 favours the rare words, which the corpus shows least.
        pickers: dict[str | None, Callable[[], str]] = {
            name: Weighted({w: math.sqrt(n * math.sqrt(n)) for w, n in pool.items()}, draw).pick
            for name, pool in pools.items()
        }
        patterns = dict.fromkeys(
            tuple((word.text, pickers.get(kind(word))) for word in clause)
            for sentence in sentences
            for clause in clauses(sentence)
        )
        self._patterns = [pattern for pattern in patterns if any(pick for _, pick in pattern)]

    def hard_clauses(self, student: hancut.Segmenter, rounds: int) -> Iterator[list[str]]:
        """Swap words in each clause `rounds` times, and yield what `student` cuts across a word."""
        share = self._draw.share
        for pattern in self._patterns * rounds:
            words = [pick() if pick and share() < SWAPPED_SHARE else text for text, pick in pattern]
            cut = student.cut("".join(words))
            if cut != words and _cross(words, cut):
                yield words


def _pools(sentences: Sequence[list[Word]], lexicon: Lexicon) -> dict[str, dict[str, float]]:
    """Return how often each word of each kind was seen, or would be in a corpus of its field."""
    pools: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    seen: Counter[str] = Counter()
    for word, count in Counter(word for sentence in sentences for word in sentence).items():
        seen[word.text] += count
        if name := kind(word):
            pools[name][word.text] += count
    jieba, _, counts = lexicon.public
    for text, cut in lexicon.entries.items():
        if len(cut) == 1 and seen[text] < 2 and (name := kind(cut[0])) and lexicon.has(text):
            in_jieba = jieba[text].frequency * JIEBA_SIGHTINGS if text in jieba else 0
            pools[name][text] += (
                LISTED_SIGHTINGS + in_jieba + counts.get(text, 0) * WORDFREQ_SIGHTINGS
            )
    return pools


def _cross(one: list[str], other: list[str]) -> bool:
    """Whether a boundary has moved by a character or two, rather than come or gone."""
    ends, other_ends = (set(accumulate(map(len, cut))) for cut in (one, other))
    return any(abs(a - b) < 3 for a in ends - other_ends for b in other_ends - ends)
