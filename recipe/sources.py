"""The texts that the teacher labels, each a paragraph a line."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from recipe.gold import GoldWord, read_conllu, read_gcdt, read_gsd
from recipe.labelfile import Cut
from recipe.wordlists import public_lists

# Each of these has a part that is labelled but never trained on, for measuring.
WITH_HELD_OUT = (
    *("medical-nmpa", "medical-tw-exams", "medical-tico19", "science-physwiki", "wikipedia-more"),
    *("gov-reports-national", "gov-reports-provincial", "finance-notices"),
    *("fiction-public-domain", "fiction-scp", "taiwan-md", "taiwan-speech"),
)
# `gcdt` and `gsd` come from `train/`, `entries` from the word lists, the others from `raw/`.
NAMES = (
    *("gcdt", "ntrex", "gsd", "tatoeba", "common-voice", "wikipedia", "kdconv", "howtocook"),
    *("debian-handbook", "d2l", "oi-wiki", "crosswoz", "entries", "taiwan-law", "prc-law"),
    *WITH_HELD_OUT,
)
HAN = re.compile("[〇㐀-䶿一-鿿\U00020000-\U000323af]+")

MIN_JIEBA_COUNT = 10
MIN_WORDFREQ_COUNT = 200

# The held-out part is a few evenly spaced blocks, since neighbouring lines share their words.
HELD_OUT_BLOCKS = 8
HELD_OUT_BLOCK_CHARACTERS = 3000

# A sentence, or enough clauses of a long one for the teacher to follow them.
_PASSAGE = re.compile(r".{10,30}?[。！？；][”」』]?|.{20,}?[，。！？；][”」』]?|.+")


class Source(NamedTuple):
    """A text and, if people have cut it, the `Cut` flag that they decided and where."""

    text: str
    gold_flag: int = 0
    gold_starts: tuple[int, ...] = ()


def read_source(data: Path, name: str) -> Source:
    """Return one of `NAMES`, given the folder that holds `raw/` and `train/`."""
    train = data / "train"
    if name == "gcdt":
        paths = sorted(train.glob("gcdt-*.txt"))
        return _joined((sentence for path in paths for sentence in read_gcdt(path)), Cut.WORD)
    if name == "gsd":
        development = read_conllu(train / "gsd-simplified-dev.conllu")
        return _joined([*read_gsd(train / "gsd-simplified.tsv"), *development], Cut.FINE)
    if name == "entries":
        return Source("".join(f"{word}\n" for word in _common_entries()))
    return Source((data / "raw" / f"{name}.txt").read_bytes().decode())


def lines(text: str) -> Iterator[slice]:
    """Yield the place of each line that is not empty."""
    return (slice(*line.span()) for line in re.finditer(".+", text))


def passages(text: str, line: slice) -> Iterator[slice]:
    """Divide a line into the parts that are labelled whole or not at all."""
    return (slice(*part.span()) for part in _PASSAGE.finditer(text, line.start, line.stop))


def is_held_out(name: str, text: str, line: slice) -> bool:
    """Whether this line of a source is kept from training."""
    spacing = len(text) // HELD_OUT_BLOCKS + 1
    return name in WITH_HELD_OUT and line.start % spacing < HELD_OUT_BLOCK_CHARACTERS


def _joined(sentences: Iterable[list[GoldWord]], flag: int) -> Source:
    """Write sentences as people do, with spaces only between Latin words or numbers."""
    characters: list[str] = []
    starts = []
    for sentence in sentences:
        for word in sentence:
            if characters and re.fullmatch("[A-Za-z0-9]{2}", characters[-1] + word.text[0]):
                starts.append(len(characters))
                characters += " "
            starts.append(len(characters))
            characters += word.text
        characters += "\n"
    return Source("".join(characters), flag, tuple(starts))


def _common_entries() -> list[str]:
    jieba, cedict, counts = public_lists()
    words = set(cedict)
    words |= {word for word, entry in jieba.items() if entry.frequency >= MIN_JIEBA_COUNT}
    words |= {word for word, count in counts.items() if count >= MIN_WORDFREQ_COUNT}
    return sorted(word for word in words if 2 <= len(word) <= 8 and HAN.fullmatch(word))
