"""Training segmentation models and taggers."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from hancut._analysis.segmenter import Words
from hancut._errors import DictionaryError
from hancut._files import StrPath, read_text
from hancut._models.hmm_tables import DEFAULT_SETTINGS, checked_settings
from hancut._models.model import Model
from hancut._models.tagger import DEFAULT_THRESHOLD, Tagger
from hancut._native import training
from hancut._pickles import public
from hancut._terminal import Progress

from ._corpus import Corpus, open_corpus

WordList: TypeAlias = StrPath | Words

_TAGGER_SETTINGS = DEFAULT_SETTINGS | {"order": 2, "emission_smoothing": 0.01, "beam": 5.0}
_MOST_THREADS = 256


@public("hancut.training")
def train(
    corpus: Corpus | None = None,
    method: str | None = None,
    *,
    words: WordList | None = None,
    word_lists: Iterable[WordList] = (),
    perceptron_corpus: Corpus | None = None,
    perceptron_lists: Iterable[WordList] = (),
    base: Model | StrPath | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    min_count: int = 1,
    min_bigram_count: int = 1,
    epochs: int | None = None,
    margin: int | None = None,
    prune: int = 0,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = True,
    **settings: Any,
) -> Model:
    """Train a segmentation model on a corpus (see `read_corpus`), a word list or both.

    `method` is "perceptron" (the default), "hmm", "fmm", "bmm", "bimm", "graph" or "hybrid".
    A perceptron model serves all of them. `words` is a dictionary file, or words or rows of
    (word, frequency, tag); `word_lists` are several of those. `base` is a model to go on from.
    Only the perceptron reads `perceptron_corpus` and `perceptron_lists`, which add nothing to the
    model's dictionary.

    Words and word pairs seen fewer than `min_count` and `min_bigram_count` times are left out.
    `epochs`, `margin`, `prune` and `seed` are the perceptron's. `settings` are the HMM's: `order`,
    `smoothing` or `transition_smoothing` and `emission_smoothing`, `unseen` and `beam`.

    >>> model = train(["我 爱 北京", "北京 欢迎 你"], method="hybrid")
    >>> hancut.Segmenter(model).cut("我爱北京")
    ['我', '爱', '北京']
    """
    lists = read_word_lists(words, word_lists, encoding)
    if corpus is None and not lists:
        raise TypeError("train needs a corpus, words or both")
    if base is not None and not isinstance(base, Model):
        base = Model.load(base)
    inherited = base.settings if base and "hmm" in base.methods else DEFAULT_SETTINGS
    options = {
        "method": method
        or (base.method if base else "perceptron" if corpus is not None else "hybrid"),
        "hmm": checked_settings(inherited, settings),
        "min_count": whole("min_count", min_count, 1),
        "min_bigram_count": whole("min_bigram_count", min_bigram_count, 1),
        **_learning(epochs, margin, seed),
        "prune": whole("prune", prune, 0, 127),
        "threads": thread_count(threads),
    }
    source, own_source = (
        None if given is None else open_corpus(given, format, encoding)
        for given in (corpus, perceptron_corpus)
    )
    own_lists = read_word_lists(None, perceptron_lists, encoding)
    with reporter("training", progress) as report:
        return Model(training.train(source, lists, own_source, own_lists, base, options, report))


@public("hancut.training")
def train_tagger(
    corpus: Corpus,
    order: int | None = None,
    *,
    method: str | None = None,
    threshold: int | None = None,
    any_tag: bool | None = None,
    tag_map: Mapping[str, str] | None = None,
    words: WordList | None = None,
    base: Tagger | StrPath | None = None,
    word_states: int = 64,
    prune: bool = False,
    epochs: int | None = None,
    margin: int | None = None,
    seed: int = 0,
    format: str | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    progress: bool = True,
    **settings: Any,
) -> Tagger:
    """Train a tagger on a tagged corpus, with up to 255 tags.

    `method` is "hmm", of `order` 1 or 2 (the default), or "perceptron", which is more accurate and
    slower to train. `epochs`, `margin` and `seed` are the perceptron's.

    Words seen fewer than `threshold` times (by default 3) count as unknown: their tags are guessed
    from their first and last characters, helped by their few sightings. Other words take only the
    tags that they were seen with, unless `any_tag` is set, which suits tags that mark entities.

    `tag_map` renames or merges tags. `words` gives tags to words that the corpus lacks, as a
    dictionary file, a dict or rows. `base` is a tagger to go on from. `prune` leaves out the
    unknown words whose tag would be guessed anyway. Up to `word_states` very common words get
    states of their own; 0 gives the textbook model. `settings` are the HMM's, as in `train`.

    >>> train_tagger(["我/r 爱/v 北京/ns"], tag_map={"ns": "n"}).tags
    ['n', 'r', 'v']
    """
    if base is not None and not isinstance(base, Tagger):
        base = Tagger.load(base)
    if method is None:
        method = base.method if base and order != 2 else "hmm"
    if method not in ("hmm", "perceptron"):
        raise ValueError(f'unknown method {method!r}; use "hmm" or "perceptron"')
    if order is not None or method == "perceptron":
        settings["order"] = 1 if order is None else order
    if any_tag is None:
        any_tag = bool(base and base.any_tag)
    if threshold is None:
        threshold = base.threshold if base else DEFAULT_THRESHOLD
    options = {
        "hmm": checked_settings(base.settings if base else _TAGGER_SETTINGS, settings),
        "threshold": whole("threshold", threshold, 0),
        "tag_map": (base.tag_map if base else {}) | dict(tag_map or {}),
        "any_tag": bool(any_tag),
        "perceptron": method == "perceptron",
        **_learning(epochs, margin, seed),
        "word_states": whole("word_states", word_states, 0),
        "prune": bool(prune),
        "threads": thread_count(threads),
    }
    source, lists = open_corpus(corpus, format, encoding), read_word_lists(words, (), encoding)
    with reporter("training", progress) as report:
        return Tagger(training.train_tagger(source, lists, base, options, report))


def _learning(epochs: int | None, margin: int | None, seed: int) -> dict[str, int | None]:
    return {
        "epochs": None if epochs is None else whole("epochs", epochs, 1, 1000),
        "margin": None if margin is None else whole("margin", margin, 0, 1000),
        "seed": whole("seed", seed, 0, 2**64 - 1),
    }


def read_word_lists(
    words: WordList | None, more: Iterable[WordList], encoding: str
) -> list[tuple[str, str] | tuple[Words]]:
    """Each list as the text and name of its file, or as its rows."""
    if isinstance(more, str | os.PathLike):
        raise TypeError("word_lists must be a list of word lists; pass one as words=")
    return [
        (read_text(listing, encoding, DictionaryError), os.fspath(listing))
        if isinstance(listing, str | os.PathLike)
        else (listing,)
        for listing in ([] if words is None else [words]) + list(more)
    ]


def whole(name: str, value: int, least: int, most: int = 2**32 - 1) -> int:
    """`value`, once it is known to be a whole number in this range."""
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    if not least <= value <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return value


def thread_count(threads: int | None) -> int:
    """The threads that were asked for, or one for each core."""
    return min(
        _MOST_THREADS, (os.cpu_count() or 1) if threads is None else whole("threads", threads, 1)
    )


@contextlib.contextmanager
def reporter(work: str, enabled: bool) -> Iterator[Callable[[bool, float], None]]:
    """A callback for Rust that shows, on a terminal, the bytes read or the share of work done."""
    with Progress(enabled) as line:
        yield lambda reading, amount: line.show(
            f"{work}: read {amount / 1e6:.0f} MB" if reading else f"{work}: {amount:.0%}"
        )
