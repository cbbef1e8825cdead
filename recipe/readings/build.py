"""Build the file of readings, or measure its accuracy by cross-validation.

python -m recipe.readings.build DATA UNIHAN [--folds 10]
"""

import argparse
from array import array
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import optimize, sparse

from hancut._native import pinyin as native
from recipe.readings import dictionary, examples
from recipe.readings.examples import Example

OUTPUT = Path(__file__).parents[2] / "rust" / "core" / "data" / "readings.hancut"
PENALTY = 0.03
"""On the squares of the weights."""
STEPS_PER_UNIT = 16
"""Weights are rounded to these steps, and the many that become 0 are left out."""


def pack(tables: dict[str, bytes], weights: dict[int, int]) -> bytes:
    """Return the file of a dictionary's sections and a model's weights."""
    features = sorted(weights)
    values = array("h", [weights[feature] for feature in features])
    model = {"features": array("I", features).tobytes(), "weights": values.tobytes()}
    return native.pack(tables | model)


def train(tables: dict[str, bytes], training: Sequence[Example]) -> dict[int, int]:
    """Return the weights of a logistic regression over each example's candidate readings."""
    untrained = native.Readings(pack(tables, {}))
    rows: list[list[int]] = []
    firsts, rights, importance = [], [], []
    for text, at, reading, weight in training:
        candidates = dict(untrained.features(text, at))
        if reading in candidates and len(candidates) > 1:
            firsts.append(len(rows))
            rights.append(len(rows) + list(candidates).index(reading))
            importance.append(weight)
            rows += candidates.values()
    features, columns = np.unique(np.concatenate(rows), return_inverse=True)
    starts = np.cumsum([0, *map(len, rows)])
    matrix = sparse.csr_array((np.ones(len(columns)), columns, starts))
    sizes = np.diff([*firsts, len(rows)])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        totals = np.logaddexp.reduceat(scores, firsts)
        errors = np.exp(scores - np.repeat(totals, sizes))
        errors[rights] -= 1
        value = importance @ (totals - scores[rights]) + PENALTY / 2 * weights @ weights
        return value, matrix.T @ (errors * np.repeat(importance, sizes)) + PENALTY * weights

    start = np.zeros(len(features))
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x
    steps = np.rint(best * STEPS_PER_UNIT).astype(int)
    return {int(key): int(step) for key, step in zip(features, steps, strict=True) if step}


def mistakes(
    tables: dict[str, bytes], labelled: list[Example], derived: list[Example], folds: int
) -> list[tuple[Example, str]]:
    """Return the labelled examples that are misread by a model which has not seen their fold."""
    wrong = []
    for fold in range(folds):
        rest = [example for at, example in enumerate(labelled) if at % folds != fold]
        readings = native.Readings(pack(tables, train(tables, rest + derived)))
        read = [(one, readings.read(one.text)[one.at]) for one in labelled[fold::folds]]
        wrong += [(one, reading) for one, reading in read if reading != one.reading]
    return wrong


def main() -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with train/ and raw/")
    parser.add_argument("unihan", type=Path, help="Unihan_Readings.txt.bz2, of Unicode 15.0")
    parser.add_argument("--folds", type=int, help="cross-validate, and write nothing")
    options = parser.parse_args()
    gathered = dictionary.gather(options.unihan)
    tables = dictionary.sections(gathered)
    labelled, derived = examples.labelled(options.data), examples.derived(options.data, gathered)
    if options.folds:
        wrong = mistakes(tables, labelled, derived, options.folds)
        print(f"{1 - len(wrong) / len(labelled):.2%} of {len(labelled):,} readings are right")
    else:
        OUTPUT.write_bytes(pack(tables, train(tables, labelled + derived)))


if __name__ == "__main__":
    main()
