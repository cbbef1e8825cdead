"""Score models on the text that was held out from training: `python -m recipe.measure DATA`."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import hancut
from recipe.cantonese import read_cantonese
from recipe.corpus import read_corpus, runs_between_whitespace
from recipe.sources import WITH_HELD_OUT


def held_out_sets(data: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Yield each source's held-out text, as the teacher cut it. HKCanCor's cut is its own."""
    for name in WITH_HELD_OUT:
        lines = read_corpus(data, name, held_out=True)
        runs = (run for line in lines for run in runs_between_whitespace(line))
        yield name, [[word.text for word in run] for run in runs]
    yield "hkcancor", [[word for word, _ in tagged] for tagged in read_cantonese(held_out=True)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds raw/")
    parser.add_argument("models", nargs="*", type=Path, help="more models, besides the bundled one")
    arguments = parser.parse_args()
    models = [hancut.Model.bundled(), *map(hancut.Model.load, arguments.models)]
    for name, gold in held_out_sets(arguments.data):
        scores = hancut.evaluate(models, gold).values()
        cells = (f"{score.f1 * 100:.1f} / {score.crossings:.2f}" for score in scores)
        print(name, f"{sum(map(len, gold))} words", *cells, sep=" | ")
