"""Which documents are hits: titles that their own names miss, and hits that lack the word.

python benchmarks/hits.py DATA titles words sounds
python benchmarks/hits.py DATA words --show 20    # and the worst queries
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import hancut
from hancut.search import Field, TantivyIndex

UNITS = hancut.Analyzer(tokenizer="units", stop_words=False)
NUMERALS = set("〇零一二两三四五六七八九十百千万")


def labelled_titles(data: Path) -> list[tuple[str, list[tuple[int, int, str]]]]:
    """Each title with the start, end and kind of its names."""
    rows = []
    for block in (data / "measure/titles.bio").read_text("utf-8").strip().split("\n\n"):
        lines = [line.rpartition(" ") for line in block.split("\n")]
        tags = "".join(tag[0] for *_, tag in lines)
        spans = [(*found.span(), lines[found.start()][2][2:]) for found in re.finditer("BI*", tags)]
        rows.append(("".join(character or " " for character, *_ in lines), spans))
    return rows


def index_of(texts: list[str], pinyin: bool = False) -> TantivyIndex:
    with TantivyIndex.create(None, {"text": Field("text", pinyin=pinyin)}) as index:
        index.add({"id": number, "text": text} for number, text in enumerate(texts))
    return index


@cache
def folded(text: str) -> str:
    return "".join(UNITS(text))


def commonest(texts: Iterable[str], length: str, count: int) -> list[str]:
    words = Counter(word for text in texts for word in hancut.cut(text))
    shape = re.compile(f"[\u4e00-\u9fff]{{{length}}}")
    wanted = (w for w, _ in words.most_common() if shape.fullmatch(w) and not NUMERALS & set(w))
    return list(wanted)[:count]


def report(label: str, faults: list[str], among: int, show: int) -> None:
    print(f"{label}: {len(faults):,} of {among:,} ({100 * len(faults) / among:.2f}%)")
    for fault in faults[:show]:
        print("   ", fault)


def titles(data: Path, show: int) -> None:
    """Each title's first brand and first product, alone and typed together."""
    rows = labelled_titles(data)
    index = index_of([text for text, _ in rows])
    kinds = {"brand": ["HPPX"], "product": ["HCCX"], "brand and product": ["HPPX", "HCCX"]}
    for label, wanted in kinds.items():
        missed, count = [], 0
        for number, (text, spans) in enumerate(rows):
            names = {kind: text[start:end] for start, end, kind in reversed(spans)}
            if names.keys() >= set(wanted):
                count += 1
                # People leave a space only between two Latin names.
                query = re.sub("(?<![!-~]) | (?![!-~])", "", " ".join(map(names.get, wanted)))
                if not index.search(query, match="all", filter={"id": number}):
                    missed.append(f"{query} {index.analyzer(query)} {text}")
        report(f"{label}, own title missed", missed, count, show)


def words(data: Path, show: int) -> None:
    """The commonest words of a documentation site, and the paragraphs found that lack them."""
    texts = (data / "raw/oi-wiki.txt").read_text("utf-8").splitlines()
    index = index_of(texts)

    def lacking(word: str, match: str) -> Iterator[str]:
        for hit in index.search(word, len(texts), match=match):
            if folded(word) not in folded(hit.doc["text"]):
                yield "/".join(hit.doc["text"][a:b] for a, b in hit.spans["text"][:3])

    for length, count, match in ("2", 1000, "any"), ("3,", 500, "all"), ("3,", 500, "any"):
        common = commonest(texts, length, count)
        found = {word: list(lacking(word, match)) for word in common}
        worst = sorted((w for w in common if found[w]), key=lambda word: -len(found[word]))
        count = sum(map(len, found.values()))
        label = f"{length} characters, {match}: {count:,} hits lack the word"
        report(label, [f"{w} {len(found[w])} {found[w][0]}" for w in worst], len(common), show)


def sounds(data: Path, show: int) -> None:
    """The commonest words of a shop's queries that some title holds, with and without pinyin."""
    texts = [text for text, _ in labelled_titles(data)]
    plain, spoken = index_of(texts), index_of(texts, pinyin=True)
    queries = (data / "measure/shop-queries.txt").read_text("utf-8").splitlines()
    totals = {
        w: (plain.search(w).total, spoken.search(w).total) for w in commonest(queries, "2,", 300)
    }
    gains = [f"{word} {a} -> {b}" for word, (a, b) in totals.items() if 0 < a < b]
    report("words that gain hits by their sound", gains, len(totals), show)


def main() -> None:
    parts = {part.__name__: part for part in (titles, words, sounds)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--show", type=int, default=0, metavar="N")
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options.data, options.show)


if __name__ == "__main__":
    main()
