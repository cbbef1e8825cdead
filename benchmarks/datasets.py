"""Reads the data that the benchmarks run on."""

from pathlib import Path


def gold_sentences(path):
    """The sentences of a CoNLL-U or space-separated file, each a list of words."""
    text = Path(path).read_text("utf-8-sig")
    if Path(path).suffix == ".conllu":
        blocks = ([line.split("\t") for line in block.splitlines()] for block in text.split("\n\n"))
        lines = (" ".join(row[1] for row in rows if row and row[0].isdigit()) for rows in blocks)
    else:
        lines = text.splitlines()
    return [words for line in lines if (words := line.split())]


def gold_sets(data):
    """Each measuring set that is cut into words, by name."""
    paths = sorted(Path(data, "measure").iterdir())
    cut = (path for path in paths if path.suffix == ".conllu" or path.stem in ("msr", "pku"))
    return {path.stem: gold_sentences(path) for path in cut}
