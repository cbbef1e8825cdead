"""Ranking quality in a large index: every retrieval set together, among other documents.

    python benchmarks/search_among.py DATA --baseline OLD/bin/python

The other documents are recombined from the sentences in raw/. The baseline is an interpreter with
another release of hancut, rjieba and tantivy, which runs this same script.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

from hancut.search import TantivyIndex
from search_peers import RetrievalSet, print_row, recombined


def build(folder: Path, sets: list[RetrievalSet], raw: Path, count: int) -> None:
    with TantivyIndex.create(folder, ["text"]) as index:
        others = enumerate(recombined(raw, count))
        index.add({"id": f"other/{number}", "text": text} for number, text in others)
        for data in sets:
            own = enumerate(data.texts)
            index.add({"id": f"{data.name}/{number}", "text": text} for number, text in own)


def ndcg(index: TantivyIndex, data: RetrievalSet) -> float:
    def ranking(text: str) -> list[int]:
        ids = (str(hit.id).split("/") for hit in index.search(text))
        return [int(number) if name == data.name else -1 for name, number in ids]

    return data.ndcg(ranking)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="holds raw/ and retrieval/")
    parser.add_argument("--documents", type=int, default=300_000, metavar="N")
    parser.add_argument("--queries", choices=["even", "odd", "all"], default="odd")
    parser.add_argument("--baseline", metavar="PYTHON", help="also measure this interpreter's")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep and reuse indexes here")
    parser.add_argument("--label", default="TantivyIndex", help=argparse.SUPPRESS)
    options = parser.parse_args()
    sets = RetrievalSet.read_all(options.data / "retrieval", options.queries)
    if options.label != "baseline":
        print_row(f"nDCG@10 among {options.documents:,}", [*(data.name for data in sets), "mean"])
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(options.keep or temporary, options.label)
        if not folder.exists():
            build(folder, sets, options.data / "raw", options.documents)
        scores = [ndcg(TantivyIndex.open(folder), data) for data in sets]
    print_row(options.label, [*scores, mean(scores)], 2)
    if options.baseline:
        again = [*sys.argv, "--baseline=", "--label=baseline"]
        subprocess.run([options.baseline, *again], check=True)


if __name__ == "__main__":
    main()
