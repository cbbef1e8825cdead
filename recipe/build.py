"""Build the bundled models from the stored labels: `python -m recipe.build DATA`.

Needs hancut and `requirements.txt`, but not torch. The same labels give the same bytes.
"""

import argparse
import gc
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import hancut
from recipe.cantonese import read_cantonese
from recipe.corpus import Word, finer_where_unsure, read_corpus, runs_between_whitespace, sentences
from recipe.goods import Goods, read_goods
from recipe.lexicon import Lexicon
from recipe.sources import NAMES
from recipe.synthetic.names import NameMaker
from recipe.synthetic.places import hard_places
from recipe.synthetic.swaps import Swapper
from recipe.synthetic.titles import TitleMaker
from recipe.tagging.entities import entity_corpus, listed_tags
from recipe.tagging.tags import TagMapper
from recipe.wordlists import public_lists

BUNDLED = Path(__file__).parent.parent / "rust/data"

NAME_COPIES = 3
SWAP_ROUNDS = 5
PLACE_ROUNDS = 2
# More titles cross fewer names of goods, and more words of prose.
TITLE_ATTEMPTS_FOR_A_SENTENCE = 1.5
FIRM_SIGHTINGS = 10
# Rarer entries of jieba's dictionary add a megabyte to the tagger and nothing to its accuracy.
MIN_TAGGED_FREQUENCY = 20


class Material(NamedTuple):
    """All that the models learn from."""

    sentences: list[list[Word]]
    cantonese: list[list[tuple[str, str]]]
    lexicon: Lexicon
    goods: Goods


def read_material(data: Path) -> Material:
    """Join the stored labels to the texts in `data`."""
    lexicon = Lexicon(public_lists(), read_corpus(data, "entries"))
    lines = (line for name in NAMES if name != "entries" for line in read_corpus(data, name))
    lines = (lexicon.with_firms(lexicon.mended(finer_where_unsure(line))) for line in lines)
    labelled = [sentence for line in lines for sentence in sentences(line)]
    return Material(labelled, list(read_cantonese()), lexicon, read_goods(data))


def examples(material: Material, names: NameMaker) -> Iterator[list[str]]:
    """Yield the sentences to cut, each followed by its clauses with other names in them."""
    for sentence in material.sentences:
        yield from ([word.text for word in run] for run in runs_between_whitespace(sentence))
        yield from names.copies(sentence, NAME_COPIES)
    yield from ([word for word, _ in utterance] for utterance in material.cantonese)


def build_segmenter(material: Material, names: NameMaker) -> hancut.Model:
    """Train a first student, and then the real one with the made-up text that trips the first."""
    corpus = list(examples(material, names))
    train = partial(
        hancut.train,
        word_lists=material.lexicon.word_lists(),
        perceptron_lists=material.goods.word_lists(),
        min_count=2,
    )
    first = hancut.Segmenter(train(corpus, epochs=3, min_bigram_count=100))
    corpus += Swapper(material.sentences, material.lexicon).hard_clauses(first, SWAP_ROUNDS)
    attempts = int(TITLE_ATTEMPTS_FOR_A_SENTENCE * len(material.sentences))
    made_up = [
        *TitleMaker(material.goods, first).hard_titles(attempts),
        *hard_places(material.sentences, material.lexicon, first, PLACE_ROUNDS),
    ]
    return train(
        corpus, perceptron_corpus=made_up, epochs=20, margin=150, min_bigram_count=12, prune=3
    )


def build_tagger(material: Material) -> hancut.Tagger:
    """Train a first-order HMM. A perceptron is a little more accurate, and half again as slow."""
    lexicon = material.lexicon
    mapper = TagMapper(material.sentences, lexicon)
    tagged = [
        list(zip([word.text for word in words], mapper.tag(words), strict=True))
        for words in _without_whitespace(material.sentences)
    ]
    listed = [
        (word, tag)
        for word, entry in lexicon.public.jieba.items()
        if entry.frequency >= MIN_TAGGED_FREQUENCY and (tag := lexicon.tag(word)[:2])
    ]
    corpus = chain(tagged, material.cantonese, _firm_sentences(lexicon, "nt"))
    return hancut.train_tagger(corpus, order=1, word_states=128, words=listed, prune=True)


def build_entity_tagger(material: Material, names: NameMaker, model: hancut.Model) -> hancut.Tagger:
    """Train the tagger of `hancut.entities`."""
    visible = list(_without_whitespace(material.sentences))
    corpus = entity_corpus(visible, material.lexicon, names, hancut.Segmenter(model))
    corpus = chain(corpus, _firm_sentences(material.lexicon, "S-organization"))
    listed = listed_tags(material.lexicon)
    return hancut.train_tagger(
        corpus, method="perceptron", any_tag=True, epochs=5, margin=100, words=listed, prune=True
    )


def _firm_sentences(lexicon: Lexicon, tag: str) -> list[list[tuple[str, str]]]:
    """Show each known firm often enough that its tag is not guessed from its sound."""
    return [[(firm, tag)] for firm in lexicon.firms()] * FIRM_SIGHTINGS


def _without_whitespace(labelled: list[list[Word]]) -> Iterator[list[Word]]:
    return ([word for word in sentence if not word.text.isspace()] for sentence in labelled)


def build(material: Material, folder: Path) -> None:
    """Write the model, which carries the tagger, and the entity tagger."""
    names = NameMaker(material.sentences, material.lexicon)
    model = build_segmenter(material, names).with_tagger(build_tagger(material))
    model.save(folder / "default.hancut")
    (folder / "entities").mkdir(exist_ok=True)
    build_entity_tagger(material, names, model).save(folder / "entities/entities.hancut")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds raw/ and train/")
    parser.add_argument("--output", type=Path, default=BUNDLED, help="a folder for the two files")
    arguments = parser.parse_args()
    arguments.output.mkdir(exist_ok=True)
    # The corpus is millions of tuples with no cycles, which the collector would keep visiting.
    gc.disable()
    build(read_material(arguments.data), arguments.output)
