"""Train a segmentation model, or a tagger, on a corpus.

examples:
  hancut train corpus.txt -o my.hancut
  hancut train corpus.txt --method hmm --order 2 -o hmm.hancut
  hancut train --words dict.txt --method bimm -o dict.hancut
  hancut train medical.txt --base bundled -o medical.hancut
  hancut train tagged.txt --method tagger -o my.tagger
  hancut train tagged.txt --method perceptron-tagger -o my.tagger
  hancut train corpus.txt --tagger my.tagger -o both.hancut
"""

import argparse
import errno
import os
import sys

from hancut._errors import SettingsError
from hancut._files import read_text
from hancut._models.model import Model
from hancut._models.tagger import Tagger
from hancut._terminal import printable
from hancut.training._train import train, train_tagger

from ._options import add_corpus, given, source

_SHARED = "format", "encoding", "threads", "order", "beam", "epochs", "margin", "seed"
_SMOOTHING = "smoothing", "transition_smoothing", "emission_smoothing"
_SEGMENTATION = "unseen", "min_count", "min_bigram_count"
_TAGGING = "threshold", "word_states", "any_tag"
# The `--method` of each kind of tagger, and its name in Python.
_TAGGERS = {"tagger": "hmm", "perceptron-tagger": "perceptron"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `hancut train`."""
    add_corpus(parser, "*")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="the model to write")
    parser.add_argument(
        "--method",
        help="perceptron (the default), hmm, fmm, bmm, bimm, graph or hybrid; "
        "for a tagger, tagger (an HMM) or perceptron-tagger",
    )
    parser.add_argument("--words", metavar="FILE", action="append", help="a word list")
    parser.add_argument("--base", metavar="FILE", help='a model to go on from, or "bundled"')
    parser.add_argument("--tagger", metavar="FILE", help="a tagger for the model to carry")
    parser.add_argument("--threads", metavar="N", type=int, help="default: all cores")
    parser.add_argument("--min-count", metavar="N", type=int, help="leave out rarer words")
    parser.add_argument("--min-bigram-count", metavar="N", type=int, help="and rarer word pairs")
    parser.add_argument(
        "--prune", metavar="N", type=int, help="drop perceptron weights up to N; 1 prunes a tagger"
    )

    group = parser.add_argument_group("perceptron")
    group.add_argument("--epochs", metavar="N", type=int, help="passes over the corpus")
    group.add_argument("--margin", metavar="N", type=int, help="by which the right tag must win")
    group.add_argument("--seed", metavar="N", type=int, help="for the order of the sentences")

    group = parser.add_argument_group("HMM and tagger")
    group.add_argument("--order", type=int, choices=[1, 2], help="default: 1, or 2 for a tagger")
    group.add_argument("--smoothing", metavar="X", type=float, help="added to every count")
    group.add_argument("--transition-smoothing", metavar="X", type=float)
    group.add_argument("--emission-smoothing", metavar="X", type=float)
    group.add_argument("--unseen", choices=["class", "uniform"], help="for unseen characters")
    group.add_argument("--beam", metavar="X", type=float, help="drop paths this far behind")
    group.add_argument("--threshold", metavar="N", type=int, help="rarer words count as unknown")
    group.add_argument("--word-states", metavar="N", type=int, help="words with their own states")
    group.add_argument(
        "--any-tag",
        action="store_true",
        default=None,
        help="known words may take new tags",
    )
    group.add_argument("--tag-map", metavar="FILE", help="lines of a tag and its replacement")


def run(options: argparse.Namespace) -> None:
    """Train, and write the model."""
    _check_output(options)
    trained = _tagger(options) if options.method in _TAGGERS else _model(options)
    trained.save(options.output)
    print(f"wrote {printable(options.output)}", file=sys.stderr)


def _check_output(options: argparse.Namespace) -> None:
    """Training is long, so a bad output is refused before it."""
    output = options.output
    if not os.path.isdir(folder := os.path.dirname(output) or "."):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), folder)
    if os.path.isdir(output):
        raise ValueError(f"{output} is a folder; give the model's file name")
    inputs = [*options.corpus, *(options.words or [])]
    if os.path.realpath(output) in map(os.path.realpath, inputs):
        raise ValueError(f"{output} is an input; give the model another name")


def _refuse(options: argparse.Namespace, *names: str) -> None:
    for name in given(options, *names):
        method = options.method or "perceptron"
        raise ValueError(f"--{name.replace('_', '-')} does not go with --method {method}")


def _model(options: argparse.Namespace) -> Model:
    _refuse(options, *_TAGGING, "tag_map")
    if not options.corpus and not options.words:
        raise ValueError("give a corpus, --words or both")
    tagger = options.tagger and Tagger.load(options.tagger)
    model = train(
        source(options.corpus, options.encoding) if options.corpus else None,
        options.method,
        word_lists=options.words or [],
        base=Model.bundled() if options.base == "bundled" else options.base,
        **given(options, *_SHARED, *_SMOOTHING, *_SEGMENTATION, "prune"),
    )
    return model.with_tagger(tagger) if tagger else model


def _tagger(options: argparse.Namespace) -> Tagger:
    _refuse(options, *_SEGMENTATION, "tagger")
    if not options.corpus or len(options.words or []) > 1:
        raise ValueError("a tagger needs a tagged corpus, and takes one --words at most")
    return train_tagger(
        source(options.corpus, options.encoding),
        method=_TAGGERS[options.method],
        words=options.words and options.words[0],
        base=Model.bundled().tagger if options.base == "bundled" else options.base,
        tag_map=options.tag_map and _read_tag_map(options.tag_map, options.encoding),
        **given(options, *_SHARED, *_SMOOTHING, *_TAGGING, "prune"),
    )


def _read_tag_map(path: str, encoding: str) -> dict[str, str]:
    rows = [line.split() for line in read_text(path, encoding, SettingsError).splitlines()]
    for number, row in enumerate(rows, 1):
        if len(row) not in (0, 2):
            raise SettingsError(f"{path}, line {number}: expected a tag and its replacement")
    return {row[0]: row[1] for row in rows if row}
