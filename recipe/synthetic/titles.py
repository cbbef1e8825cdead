"""Product titles and short queries, of which the hard ones are kept.

Prose has few strings of bare nouns, and there two unknown characters are mostly one word. In a
title they are mostly the end of one name and the start of the next: 马丁靴 and 女, not 靴女.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import accumulate, pairwise

import hancut
from recipe.goods import Goods
from recipe.synthetic.draw import Draw, Weighted

# Sex, season, size and the like, which stand alone in titles. A taxonomy spells them out: 女式.
LONE_MODIFIERS = "女女女女男男男童春夏秋冬新大小长短厚薄"
# A character that ends this many names of three characters makes words with what precedes it.
MIN_SUFFIX_NAMES = 30
BRAND_SHARE = 0.2
# Without a limit, the few characters of 涤纶 and 滤芯 would be in every title.
MAX_AFFINITY = 4


class TitleMaker:
    """Strings goods, their attributes and invented brands together. `student` cuts each alone."""

    def __init__(self, goods: Goods, student: hancut.Segmenter) -> None:
        self._draw = draw = Draw()
        self._student, self._cut = student, cache(student.cut)
        entries = {**goods.phrases, **goods.words}

        def picker(counts: Mapping[str, float]) -> Callable[[], str]:
            """Favour what is typical of goods, and so leave the characters of prose alone."""
            weights = {
                w: n * min(goods.affinity(w), MAX_AFFINITY) ** 1.5 for w, n in counts.items()
            }
            return Weighted(weights, draw).pick

        counts = {
            word: (frequency + 0.5) ** 0.6
            for word, (frequency, tag) in entries.items()
            if len(word) > 1 and tag != "NR"
        }
        pair = picker({word: count for word, count in counts.items() if len(word) == 2})
        heads = Counter(name[-1] for name in goods.names)
        head = picker({character: count**0.75 for character, count in heads.items()})
        modifier = Weighted(Counter(name[0] for name in goods.names if len(name) <= 3), draw).pick

        def compound() -> list[str]:
            first, last = pair(), head()
            return self._cut(first + last) if self._may_join(first, last) else [first, last]

        word = picker(counts)
        self._pieces: Weighted[Callable[[], list[str]]] = Weighted(
            {
                lambda: self._cut(word()): 16,
                lambda: self._cut(pair()): 6,
                lambda: self._cut(draw.pick(goods.names)): 4,
                compound: 6,
                lambda: self._cut(modifier() + head()): 0.5,
                lambda: [modifier()]: 3,
                lambda: [draw.pick(LONE_MODIFIERS)]: 1.5,
            },
            draw,
        )
        self._brands = [
            word
            for word, (frequency, tag) in entries.items()
            if tag == "NR" and frequency and len(word) == 3
        ]
        endings = Counter(name[-1] for name in goods.names if len(name) == 3)
        self._suffixes = {c for c, count in endings.items() if count >= MIN_SUFFIX_NAMES}
        self._listed = {*entries, *goods.names}

    def hard_titles(self, attempts: int) -> Iterator[list[str]]:
        """Make titles, and yield those in which the student joins the ends of two pieces."""
        for _ in range(attempts):
            pieces = [self._pieces.pick()() for _ in range(self._draw.pick([2, 3, 4, 5]))]
            if self._draw.share() < BRAND_SHARE:
                pieces.insert(0, [self._brand()])
            texts = list(map("".join, pieces))
            ends = set(accumulate(map(len, self._student.cut("".join(texts)))))
            if not ends.issuperset(accumulate(map(len, texts))) and not any(
                self._may_join(left[-1], right[0]) for left, right in pairwise(pieces)
            ):
                yield [word for piece in pieces for word in piece]

    def _brand(self) -> str:
        """The start of one name and the middle of another, whose end would often be 村 or 镇."""
        first, second = self._draw.pick(self._brands), self._draw.pick(self._brands)
        return first[: self._draw.pick([1, 2])] + second[1]

    def _may_join(self, left: str, right: str) -> bool:
        """Whether two words that met by chance could as well be one."""
        return left + right in self._listed or (len(left) > 1 and right in self._suffixes)
