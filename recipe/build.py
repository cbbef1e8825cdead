"""Build the bundled model from the stored labels: `python -m recipe.build DATA`.

Needs hancut and `requirements.txt`, but not torch. The same labels give the same bytes.
"""

import argparse
import gc
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import hancut
from recipe.corpus import Word, finer_where_unsure, read_corpus, sentences
from recipe.names import NameMaker
from recipe.sources import HAN, NAMES
from recipe.tags import TagMapper
from recipe.wordlists import JiebaEntry, cedict_words, jieba_words, wordfreq_words

BUNDLED = Path(__file__).parent.parent / "python/hancut/data/default.hancut"

NAME_COPIES = 3
# Rarer entries of jieba's dictionary add a megabyte to the tagger and nothing to its accuracy.
MIN_TAGGED_FREQUENCY = 20

Row = tuple[str, int] | tuple[str, int, str]


def word_lists(data: Path, listed: dict[str, JiebaEntry]) -> list[list[Row]]:
    """jieba, CC-CEDICT and wordfreq; then their entries that the teacher keeps whole, and cuts."""
    counts = wordfreq_words()
    entries = [[word.text for word in line] for line in read_corpus(data, "entries")]
    lists: list[list[Row]] = [
        [(word, entry.frequency, entry.tag) for word, entry in listed.items()],
        [(word, counts.get(word, 1)) for word in dict(cedict_words())],
        list(counts.items()),
        [(words[0], 1) for words in entries if len(words) == 1],
        [("".join(words), 1) for words in entries if len(words) > 1],
    ]
    # Of the words that only wordfreq has, short or cut ones are mostly fragments, such as 国的.
    real = {word for word in counts if len(word) > 2} - {row[0] for row in lists[4]}
    real |= {row[0] for rows in lists[:2] for row in rows}
    return [[row for row in rows if row[0] in real and HAN.search(row[0])] for rows in lists]


def examples(labelled: list[list[Word]], names: NameMaker) -> Iterator[list[str]]:
    """The sentences to cut, each followed by its clauses with other names in them."""
    for sentence in labelled:
        # To the student a blank is like a sentence's end.
        for is_blank, words in groupby(sentence, key=lambda word: word.text.isspace()):
            if not is_blank:
                yield [word.text for word in words]
        yield from names.clauses(sentence, NAME_COPIES)


def build(data: Path) -> hancut.Model:
    """Train the perceptron, the other methods' tables and the tagger."""
    texts = (name for name in NAMES if name != "entries")
    lines = [finer_where_unsure(line) for name in texts for line in read_corpus(data, name)]
    labelled = [sentence for line in lines for sentence in sentences(line)]
    listed = jieba_words()
    model = hancut.train(
        examples(labelled, NameMaker(labelled, listed)),
        word_lists=word_lists(data, listed),
        margin=60,
        min_count=2,
        min_bigram_count=3,
        prune=2,
    )
    return model.with_tagger(build_tagger(lines, labelled, listed))


def build_tagger(
    lines: list[list[Word]], labelled: list[list[Word]], listed: dict[str, JiebaEntry]
) -> hancut.Tagger:
    """A first-order HMM: on these labels the second order is slower and no more accurate."""
    mapper = TagMapper(lines)
    visible = ([word for word in sentence if not word.text.isspace()] for sentence in labelled)
    tagged = [
        list(zip([w.text for w in words], mapper.tag(words), strict=True)) for words in visible
    ]
    used = {tag for sentence in tagged for _, tag in sentence}
    more = [
        (word, tag)
        for word, entry in listed.items()
        if entry.frequency >= MIN_TAGGED_FREQUENCY and (tag := entry.tag[:2]) in used
    ]
    return hancut.train_tagger(tagged, order=1, words=more, prune=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds raw/ and train/")
    parser.add_argument("--output", type=Path, default=BUNDLED)
    arguments = parser.parse_args()
    arguments.output.parent.mkdir(exist_ok=True)
    # The corpus is millions of tuples with no cycles, which the collector would keep visiting.
    gc.disable()
    build(arguments.data).save(arguments.output)
