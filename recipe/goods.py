"""The vocabulary of shops and of the web: names of goods, and cutword's two lists."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from recipe.lexicon import Row
from recipe.script import simplified
from recipe.sources import HAN
from recipe.wordlists import Entry, cutword_words

SOURCES = ("goods-shopify", "goods-trademark")
# Longer names are descriptions, and longer entries are phrases.
MAX_NAME_LENGTH = 6
MAX_ENTRY_LENGTH = 4
# Added to each character's share of the names and of all text, so that rare ones seem neutral.
SMOOTHING = 2e-5


class Goods:
    """Names of goods, and modern words with their counts. `phrases` is the rougher list."""

    def __init__(
        self, names: Sequence[str], words: Mapping[str, Entry], phrases: Mapping[str, Entry]
    ) -> None:
        self.names, self.words, self.phrases = names, words, phrases
        in_names = Counter("".join(names))
        in_text: Counter[str] = Counter()
        for word, entry in words.items():
            for character in word:
                in_text[character] += entry.frequency
        names_total, text_total = in_names.total(), in_text.total()
        self._ratios = {
            character: (in_names[character] / names_total + SMOOTHING)
            / (in_text[character] / text_total + SMOOTHING)
            for character in in_names | in_text
        }

    def affinity(self, word: str) -> float:
        """How many times likelier a word's characters are in the names than in text, on average."""
        return math.pow(math.prod(self._ratios.get(c, 1) for c in word), 1 / len(word))

    def word_lists(self) -> list[list[Row]]:
        """The three lists, less the entries that are not worth their bytes."""
        return [
            [
                (word, *entry)
                for word, entry in self.words.items()
                if len(word) < 4 or entry.frequency
            ],
            [
                (word, *entry)
                for word, entry in self.phrases.items()
                if self._earns_place(word, entry)
            ],
            [(name, 1) for name in self.names if len(name) <= MAX_ENTRY_LENGTH],
        ]

    def _earns_place(self, word: str, entry: Entry) -> bool:
        worth = (entry.frequency + 0.5) * self.affinity(word) ** 2
        return worth >= {2: 0, 3: 0.5, 4: 30}.get(len(word), math.inf)


def read_goods(data: Path) -> Goods:
    """Read the names from `raw/` in `data`, and the lists from their package."""
    text = "\n".join((data / "raw" / f"{name}.txt").read_text("utf-8") for name in SOURCES)
    names = {simplified(run) for run in HAN.findall(text) if 2 <= len(run) <= MAX_NAME_LENGTH}
    words, phrases = (
        {
            word: entry
            for word, entry in cutword_words(name).items()
            if len(word) <= MAX_ENTRY_LENGTH and HAN.fullmatch(word) and simplified(word) == word
        }
        for name in ("dict", "unionwords")
    )
    return Goods(sorted(names), words, phrases)
