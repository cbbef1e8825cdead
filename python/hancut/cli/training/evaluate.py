"""Score models, methods and taggers against a gold corpus, side by side.

examples:
  hancut evaluate gold.txt
  hancut evaluate gold.txt --model my.hancut --method all
  hancut evaluate gold.txt --model old.hancut --model new.hancut --json
  hancut evaluate gold.txt --hints terms.txt
  hancut evaluate tagged.txt --tagger my.tagger
"""

import argparse
import json

from hancut._analysis.segmenter import Segmenter
from hancut._models.model import Model
from hancut._models.tagger import Tagger
from hancut.cli._common import add_user_words, with_user_words
from hancut.training._evaluate import System, evaluate

from ._options import add_corpus, given, source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `hancut evaluate`."""
    add_corpus(parser)
    many = "; can be repeated"
    parser.add_argument("--model", metavar="FILE", action="append", help='or "bundled"' + many)
    parser.add_argument("--method", action="append", help='such as hmm,fmm, or "all"' + many)
    parser.add_argument("--tagger", metavar="FILE", action="append", help='or "bundled"' + many)
    add_user_words(parser)
    parser.add_argument("--top", metavar="N", type=int, help="mistakes to list (default: 10)")
    parser.add_argument("--threads", metavar="N", type=int, help="default: all cores")
    parser.add_argument("--json", action="store_true", help="one object of scores by name")


def run(options: argparse.Namespace) -> None:
    """Print the scores."""
    if model_file := next((name for name in options.corpus if name.endswith(".hancut")), None):
        raise ValueError(f"{model_file} is a model, not a corpus: give it with --model")
    systems: dict[str, System] = {}
    methods = [method for methods in options.method or [] for method in methods.split(",")]
    models = options.model or ([] if options.tagger and not methods else ["bundled"])
    for path in models:
        model = Model.bundled() if path == "bundled" else Model.load(path)
        for method in model.methods if "all" in methods else methods or [model.method]:
            name = f"{path} {method}" if len(models) > 1 else method
            systems[name] = with_user_words(Segmenter(model, method), options)
    for path in options.tagger or []:
        name = f"{path} tagger" if len(options.tagger) > 1 else "tagger"
        systems[name] = Segmenter().tagger if path == "bundled" else Tagger.load(path)
    gold = source(options.corpus, options.encoding)
    scores = evaluate(systems, gold, **given(options, "format", "encoding", "top", "threads"))
    print(json.dumps(scores.to_dict(), ensure_ascii=False) if options.json else scores)
