"""Convert a corpus to another format, or split it for training and testing.

examples:
  hancut corpus corpus.txt --to bmes > characters.txt
  hancut corpus treebank.conllu -o tagged.txt
  hancut corpus corpus.txt --split train.txt test.txt --test 0.1 --seed 7
"""

import argparse
import os
import sys

from hancut._files import write_lines
from hancut._terminal import printable
from hancut.training._corpus import corpus_lines, read_corpus, split_corpus

from ._options import add_corpus, given, source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `hancut corpus`."""
    add_corpus(parser)
    parser.add_argument(
        "--to", choices=["words", "bmes", "tagged"], help="default: keep any parts of speech"
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("-o", "--output", metavar="FILE", help="by default, standard output")
    output.add_argument("--split", metavar=("TRAIN", "TEST"), nargs=2, help="write these two files")
    parser.add_argument("--test", metavar="SHARE", type=float, help="for TEST (default: 0.1)")
    parser.add_argument("--seed", metavar="N", type=int, help="for the split (default: 0)")


def run(options: argparse.Namespace) -> None:
    """Write the corpus."""
    corpus, reading = source(options.corpus, options.encoding), given(options, "format", "encoding")
    splitting = given(options, "test", "seed")
    outputs = list(map(os.path.realpath, options.split or filter(None, [options.output])))
    if len(set(outputs) - set(map(os.path.realpath, options.corpus))) < len(outputs):
        raise ValueError("each output needs a name of its own, unlike any input's")
    if options.split:
        parts = split_corpus(corpus, **splitting, **reading)
        for path, part in zip(options.split, parts, strict=True):
            write_lines(corpus_lines(part, options.to), path)
        return
    if splitting:
        raise ValueError("--test and --seed go with --split")
    lines = corpus_lines(read_corpus(corpus, **reading), options.to)
    if options.output:
        write_lines(lines, options.output)
    else:
        shown = (printable(line[:-1]) + "\n" for line in lines)
        sys.stdout.writelines(shown if sys.stdout.isatty() else lines)
