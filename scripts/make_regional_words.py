"""Writes the table of regional words from OpenCC's phrase dictionaries (opencc==1.4.2).

Each line holds a word of the mainland, then its names in Taiwan and Hong Kong, all folded as the
default analyzer folds a query.
"""

import re
import subprocess
import tempfile
from pathlib import Path

import opencc

import hancut

OPENCC = Path(opencc.__file__).parent / "clib"
TABLE = Path(__file__).parents[1] / "python/hancut/search/query/text/regional.txt"
UNITS = hancut.Analyzer.from_settings(
    {"char_filter": ["icu_normalizer", "t2s", "variants"], "tokenizer": "units"}
)


def rows(name):
    with tempfile.TemporaryDirectory() as folder:
        source, target = OPENCC / f"share/opencc/{name}.ocd2", Path(folder, "table.txt")
        arguments = ["-i", source, "-o", target, "-f", "ocd2", "-t", "text"]
        subprocess.run([OPENCC / "bin/opencc_dict", *arguments], check=True)
        for line in target.read_text("utf-8").splitlines():
            yield ["".join(UNITS(word)) for word in line.split()]


def main():
    pairs = set()
    for region in ("TW", "HK"):
        pairs |= {(word, other) for word, *others in rows(f"{region}Phrases") for other in others}
        pairs |= {
            (other, word) for word, *others in rows(f"{region}PhrasesRev") for other in others
        }
    table = {}
    for word, other in sorted(pairs):
        # A lone character is part of too many other words.
        if word != other and min(len(word), len(other)) > 1 and not re.search(r"\d", word + other):
            table.setdefault(word, []).append(other)
    lines = (" ".join([word, *others]) + "\n" for word, others in table.items())
    TABLE.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
