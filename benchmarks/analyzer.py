"""Times the default analyzer against rjieba's search mode, which folds and filters nothing.

python benchmarks/analyzer.py ../shared/data
"""

import argparse
import re
import time
from pathlib import Path

import rjieba

import hancut
from timing import each, race

CHARACTERS = 1_000_000


def inputs(data):
    def lines(name):
        return Path(data, name).read_text("utf-8")[:CHARACTERS].splitlines()

    articles = lines("timing/news.txt")
    return {
        "sentences": re.findall(r"[^。！？\n]+[。！？]?", "\n".join(articles)),
        "articles": articles,
        "one long text": ["\n".join(articles)],
        "Traditional": lines("raw/taiwan-law.txt"),
        "with English": lines("raw/debian-handbook.txt"),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder of data sets")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    analyzer = hancut.Analyzer()
    # Our tokens make their fields on demand, so the second race reads them.
    jobs = [
        each(rjieba.tokenize, "search"),
        each(analyzer.analyze),
        each(lambda text: [(t[0], t[1], t[2]) for t in rjieba.tokenize(text, "search")]),
        each(lambda text: [(t.text, t.start, t.end) for t in analyzer.analyze(text)]),
    ]
    print("CPU time in ns a character\n")
    print("| Input | rjieba | `analyze` | Ratio | Ratio, reading text and offsets |")
    print("|---|---|---|---|---|")
    for name, texts in inputs(options.data).items():
        peer, own, peer_read, own_read = race(jobs, texts, options.rounds, time.process_time)
        print(
            f"| {name} | {peer:.0f} | {own:.0f} | {peer / own:.1f}x | {peer_read / own_read:.1f}x |"
        )


if __name__ == "__main__":
    main()
