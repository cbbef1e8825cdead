"""How often a heading leads to its own page and anchor, and what that does to other queries.

apt-get download debian-handbook && dpkg -x debian-handbook*.deb handbook
python benchmarks/headings.py handbook/usr/share/doc/debian-handbook/html/zh-CN

A model wrote the questions of handbook-questions.tsv, and named the page that answers each.
"""

import argparse
import random
import re
from collections import Counter
from pathlib import Path
from statistics import mean

from hancut.search import TantivyIndex, sources

NUMBERING = re.compile(r"^(?:第\s*\d+\s*章|(?:[A-Z]\.|\d+\.)+)\s*")
QUESTIONS = Path(__file__).with_name("handbook-questions.tsv")


def headings(pages, pattern):
    """Each heading that occurs once, without `pattern`, with its page and anchor."""
    found = [
        (re.sub(pattern, "", heading["text"]), page["id"], heading["anchor"])
        for page in pages
        for heading in page["headings"]
    ]
    counts = Counter(text for text, _, _ in found)
    return [query for query in found if counts[query[0]] == 1]


def passages(pages, analyzer):
    """From each section, up to five words of one Chinese sentence, as a reader recalls them."""
    rng = random.Random(0)
    for page in pages:
        ends = [heading["start"] for heading in page["headings"][1:]] + [None]
        for heading, end in zip(page["headings"], ends, strict=False):
            text = page["body"][heading["start"] + len(heading["text"]) : end]
            if sentences := re.findall("[一-鿿，]{20,}", text):
                words = [w for w in analyzer.segmenter.cut(rng.choice(sentences)) if len(w) > 1]
                yield " ".join(rng.sample(words, min(len(words), 5))), page["id"], heading["anchor"]


def questions(folder):
    for line in QUESTIONS.read_text(encoding="utf-8").splitlines():
        question, page = line.split("\t")
        yield question, f"{folder.name}/{page}.html", None


def measure(index, queries):
    """The mean reciprocal rank of the page, how often it is first, and with the right anchor."""
    scores = []
    for text, page, anchor in queries:
        hits = index.search(text)
        rank = next((rank for rank, hit in enumerate(hits, 1) if hit.id == page), 0)
        heading = hits[0].heading if rank == 1 else None
        scores.append((rank and 1 / rank, rank == 1, bool(heading and heading.anchor == anchor)))
    return [100 * mean(column) for column in zip(*scores, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the handbook's pages, or any other site's")
    folder = parser.parse_args().folder
    pages = list(sources.read(folder))
    ids = {page["id"] for page in pages}
    print(f"{'':47}{'Queries':>8}{'MRR@10':>8}{'Page':>8}{'Anchor':>8}")
    for label, fields in ("ranked", sources.FIELDS), ("not ranked", ["title", "body", "filename"]):
        with TantivyIndex.create(None, fields) as index:
            index.add(pages)
        sets = {
            "Headings as they stand": headings(pages, "^"),
            "Headings without numbers": headings(pages, NUMBERING),
            "Words of a sentence": list(passages(pages, index.analyzer)),
            "Questions": [query for query in questions(folder) if query[1] in ids],
        }
        for name, queries in sets.items():
            if queries:
                figures = measure(index, queries)[: 2 if name == "Questions" else 3]
                cells = "".join(f"{figure:8.1f}" for figure in figures)
                print(f"{name + ', headings ' + label:47}{len(queries):8}{cells}")


if __name__ == "__main__":
    main()
