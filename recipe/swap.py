"""Copy sentences with other names in them, so that a student learns names by their context.

Raw text repeats a few famous names, which a student simply memorises. Fresh combinations of
surnames and given names are in no word list, as most names that users meet are not.
"""

import random
from collections.abc import Iterator, Sequence

from recipe.sources import HAN

Tagged = Sequence[tuple[str, str]]

# A first character is taken for a surname if it begins this many different Chinese names.
MIN_BEARERS = 5


def swap_names(sentences: Sequence[Tagged], seed: int = 0) -> Iterator[list[tuple[str, str]]]:
    """Yield one altered copy of each sentence of (word, tag) pairs that has a name in it."""
    chance = random.Random(seed)
    pools = {
        tag: sorted({word for s in sentences for word, t in s if t == tag and _is_name(word)})
        for tag in ("nr", "ns")
    }
    bearers: dict[str, list[str]] = {}
    for name in pools["nr"]:
        if len(name) == 3:
            bearers.setdefault(name[0], []).append(name)
    full_names = [name for names in bearers.values() if len(names) >= MIN_BEARERS for name in names]

    def other(word: str, tag: str) -> str:
        if tag not in pools or not _is_name(word):
            return word
        if tag == "nr" and full_names and chance.random() < 0.6:
            return "".join(chance.choice(full_names)[place] for place in range(3))
        return chance.choice(pools[tag])

    for sentence in sentences:
        copy = [(other(word, tag), tag) for word, tag in sentence]
        if copy != list(sentence):
            yield copy


def _is_name(word: str) -> bool:
    return len(word) > 1 and HAN.fullmatch(word) is not None
