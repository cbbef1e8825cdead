"""Fit the weights by which `correct` judges a change, on made-up typos.

    python -m recipe.corrections DATA

Indexes of several kinds and sizes are made from raw/. Some queries come from an index's own texts,
with a typo. The others come from texts that it lacks, and should be left alone.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import optimize, special

import hancut
from hancut._native.pinyin import folded
from hancut.search import Field, TantivyIndex
from hancut.search._index import _documents
from hancut.search.suggestions import weights
from hancut.search.suggestions.correction import candidates

PROSE = "wikipedia", "kdconv", "oi-wiki", "howtocook", "ntrex", "medical-nmpa"
SIZES = 10, 300, 3_000, 15_000
QUERIES = {"titles": (500, 1_500), "paragraphs": (500, 1_000), "names": (2_000, 300)}
"""How many are misspelt and how many sound, for each index. Whoever looks up a whole name mostly
seeks one that is there, but a shop is often asked for what it does not sell."""
HELD_OUT = 1_500
SECOND_SLIP = 0.15
SLIPS = {"sound": 60, "word": 12, "wrong": 8, "other": 6, "swapped": 6, "missing": 4, "extra": 4}
"""How often each is made. Whoever types pinyin mostly picks a character or a word of the
same sound. An "other" word only starts alike, as 学校 and 学院 do."""
MISSED_TITLE = 6
"""To withhold the whole title that was meant is so many times worse than any other mistake."""
PENALTY = 0.1
"""On the squares of the weights."""


class Typist:
    """Makes typos, with each character and word as likely as it is in some texts."""

    def __init__(self, texts: list[str], chance: random.Random) -> None:
        self.chance = chance
        words = Counter(word for text in texts for word in hancut.cut(text) if len(word) == 2)
        self.characters = list("".join(texts))
        self.by_sound: dict[str, Counter[str]] = defaultdict(Counter)
        for item, count in (Counter(self.characters) + words).items():
            self.by_sound[self.sound(item)][item] = count
        self.by_start: dict[str, Counter[str]] = defaultdict(Counter)
        for word, count in words.items():
            self.by_start[word[0]][word] = count

    @staticmethod
    def sound(text: str) -> str:
        """Its syllables, as they are for whoever confuses zh with z and -ng with -n."""
        return re.sub(r"(?<=[zcs])h|(?<=n)g", "", " ".join(hancut.pinyin(text)))

    def misspell(self, text: str) -> str:
        """The text with a slip or two. None is made if nothing sounds like the place chosen."""
        (slip,) = self.chance.choices(list(SLIPS), list(SLIPS.values()))
        length = {"word": 2, "other": 2, "swapped": 2, "extra": 0}.get(slip, 1)
        at = self.chance.randint(0, len(text) - length)
        meant = text[at : at + length]
        typed = {"swapped": meant[::-1], "missing": ""}.get(
            slip, self.chance.choice(self.characters)
        )
        if slip in ("sound", "word", "other"):
            near = self.by_start[meant[0]] if slip == "other" else self.by_sound[self.sound(meant)]
            alike = {item: count**0.5 for item, count in near.items() if item != meant}
            typed = self.chance.choices(list(alike), list(alike.values()))[0] if alike else meant
        text = text[:at] + typed + text[at + length :]
        return self.misspell(text) if len(text) > 2 and self.chance.random() < SECOND_SLIP else text


def collections(data: Path, chance: random.Random) -> dict[str, tuple[list[str], list[str]]]:
    """For each kind of index: shuffled documents, and sound queries that were not made of them."""

    def lines(*names: str) -> list[str]:
        texts = ((data / "raw" / f"{name}.txt").read_text("utf-8") for name in names)
        return [line for text in texts for line in folded(text).splitlines()]

    def runs(texts: list[str], most: int) -> list[str]:
        found = (re.findall(rf"(?<!\w)[一-鿿]{{2,{most}}}(?!\w)", text) for text in texts)
        return sorted({run for own in found for run in own})

    prose, goods = lines(*PROSE), runs(lines("goods-shopify", "goods-trademark"), 8)
    names, paragraphs = runs(prose, 9), [line[:200] for line in prose if len(line) > 30]
    for texts in names, paragraphs, goods:
        chance.shuffle(texts)
    sold = goods[HELD_OUT:]
    titles = ["".join(chance.sample(sold, 5)) for _ in range(max(SIZES))]
    kinds = {"titles": (titles, goods[:HELD_OUT])}
    for kind, texts in ("names", names), ("paragraphs", paragraphs):
        others = [query_for(text, chance) for text in texts[:HELD_OUT]]
        kinds[kind] = texts[HELD_OUT:], others
    return kinds


def query_for(text: str, chance: random.Random) -> str:
    """A short text whole, or else a few of its words, mostly neighbours."""
    words = [word for word in hancut.cut(text) if re.fullmatch("[一-鿿]+", word)]
    if (len(text) < 10 and chance.random() < 0.7) or not words:
        return text
    start = chance.randrange(len(words))
    picked = words[start : start + chance.randint(1, 4)]
    return "".join(picked + chance.sample(words, chance.random() < 0.3))


def examples(data: Path) -> Iterator[tuple[dict[str, float], bool]]:
    """The evidence for each candidate that finds something, and whether it is what was meant."""
    chance = random.Random(0)
    kinds = collections(data, chance)
    typist = Typist(kinds["names"][0], chance)
    for kind, (texts, others) in kinds.items():
        typos, sound = QUERIES[kind]
        for number, size in enumerate(SIZES):
            own = texts[:size]
            with TantivyIndex.create(None, {"text": Field(pinyin=number % 2 == 0)}) as index:
                index.add({"id": at, "text": text} for at, text in enumerate(own))
            documents = _documents(index._reader(), None, None)
            meant = [query_for(text, chance) for text in chance.choices(own, k=typos)]
            pairs = [(typist.misspell(text), text) for text in meant if len(text) > 1]
            for typed, right in pairs + [(text, text) for text in others[:sound]]:
                for one in candidates(documents, typed):
                    if one.evidence and documents.count_as_written(one.text):
                        yield dict(one.evidence), one.text == right


def fit(labelled: list[tuple[dict[str, float], bool]]) -> dict[str, float]:
    """The weights of a logistic regression."""
    names = sorted({name for evidence, _ in labelled for name in evidence})
    matrix = np.array([[evidence.get(name, 0) for name in names] for evidence, _ in labelled])
    labels = np.array([is_right for _, is_right in labelled])
    importance = np.where(labels * matrix[:, names.index("all of a title")], MISSED_TITLE, 1)

    def loss(own: np.ndarray) -> tuple[float, np.ndarray]:
        odds = matrix @ own
        value = importance @ (np.logaddexp(0, odds) - labels * odds) + PENALTY / 2 * own @ own
        return value, matrix.T @ (importance * (special.expit(odds) - labels)) + PENALTY * own

    best = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, best.round(2).tolist(), strict=True))


def main() -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with raw/")
    labelled = list(examples(parser.parse_args().data))
    rows = "".join(f'    "{name}": {weight},\n' for name, weight in fit(labelled).items())
    title = '"""The log odds that a correction is right, as `recipe/corrections.py` fits them."""'
    Path(weights.__file__).write_text(f"{title}\n\nWEIGHTS = {{\n{rows}}}\n", "utf-8")
    print(f"{sum(right for _, right in labelled):,} of {len(labelled):,} candidates are right")


if __name__ == "__main__":
    main()
