"""Readings, search by pinyin, corrections, suggestions, and what they cost at scale.

    python benchmarks/pinyin.py DATA speed ranking typos shop
    python benchmarks/pinyin.py DATA scale --titles 1000000

Weights are tuned on the even queries, and figures are given for the odd ones.
`python -m recipe.readings.build --folds` measures the accuracy of the readings.
"""

from __future__ import annotations

import argparse
import random
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from statistics import mean, median, quantiles

import pypinyin

import hancut
from hancut.search import Field, TantivyIndex
from search_peers import RetrievalSet, folder_size, print_row
from timing import each, race

SHORT = 4
COMMON_WORDS = 300
TYPED_TEXTS = 300


def index_of(texts: Iterable[str], pinyin: bool, path: Path | None = None) -> TantivyIndex:
    with TantivyIndex.create(path, {"text": Field("text", pinyin=pinyin)}) as index:
        index.add({"id": number, "text": text} for number, text in enumerate(texts))
    return index


def joined_pinyin(text: str) -> str:
    return "".join(pypinyin.lazy_pinyin(text))


def speed(options: argparse.Namespace) -> None:
    news = (options.data / "timing" / "news.txt").read_text("utf-8")[:200_000]
    print_row("ns a character", ["hancut", "pypinyin", "ratio"])
    for name, texts in ("articles", news.splitlines()), ("clauses", re.findall(r"\w+", news)):
        ours, theirs = race([each(hancut.pinyin), each(pypinyin.lazy_pinyin)], texts, rounds=3)
        print_row(name, [ours, theirs, theirs / ours], 0)


def ranking(options: argparse.Namespace) -> None:
    def ndcg(data: RetrievalSet, index: TantivyIndex, respell=str) -> float:
        return data.ndcg(lambda text: [int(hit.id) for hit in index.search(respell(text))])

    print_row("nDCG@10", ["pinyin off", "pinyin on", "in pinyin"])
    for data in RetrievalSet.read_all(options.data / "retrieval", options.half):
        plain, index = index_of(data.texts, False), index_of(data.texts, True)
        scores = [ndcg(data, plain), ndcg(data, index), ndcg(data, index, joined_pinyin)]
        print_row(data.name, scores, 2)


def read_typos(options: argparse.Namespace) -> tuple[list[str], list[list[str]]]:
    """All the meant queries, and one half of the rows, each as typed and as meant."""
    lines = (options.data / "measure" / "typos.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    half = {"even": rows[::2], "odd": rows[1::2], "all": rows}[options.half]
    return list({meant: None for _, meant in rows}), half


def typos(options: argparse.Namespace) -> None:
    def first_hit(index: TantivyIndex, text: str) -> str | None:
        return next((hit.doc["text"] for hit in index.search(text, 1)), None)

    documents, rows = read_typos(options)
    misspelt = [(typed, meant) for typed, meant in rows if typed != meant]
    sets = RetrievalSet.read_all(options.data / "retrieval", options.half)
    for pinyin in True, False:
        index = index_of(documents, pinyin)
        fixed = [(typed, index.correct(typed) or typed, meant) for typed, meant in misspelt]
        short = [row for row in fixed if len(row[0]) <= SHORT]
        shares = {
            "short: first hit as typed": mean(first_hit(index, a) == c for a, _, c in short),
            "short: first hit corrected": mean(first_hit(index, b) == c for _, b, c in short),
            "all: corrected as meant": mean(b == c for _, b, c in fixed),
            "meant: left alone": mean(index.correct(meant) is None for _, meant in rows),
        }
        for data in sets:
            index = index_of(data.texts, pinyin)
            alone = mean(index.correct(text) is None for text, _ in data.queries)
            shares[f"{data.name}: left alone"] = alone
        print(f"%, with pinyin={pinyin}")
        for name, share in shares.items():
            print_row(name, [100 * share], 1)


def labelled_titles(data: Path) -> list[tuple[str, list[str]]]:
    """Each product title, with the tag of each character."""
    blocks = (data / "measure" / "titles.bio").read_text("utf-8").strip().split("\n\n")
    rows = ([(line[0], line.split()[-1]) for line in block.splitlines()] for block in blocks)
    return [("".join(c for c, _ in own), [tag for _, tag in own]) for own in rows]


def ends_inside_name(suggestion: str, labelled: list[tuple[str, list[str]]]) -> bool:
    """Whether a labelled brand or product goes on from it, in most places that have it."""
    after = [
        tags[found.end()] if found.end() < len(text) else "O"
        for text, tags in labelled
        if suggestion in text
        for found in re.finditer(re.escape(suggestion), text)
    ]
    return 2 * sum(tag in ("I-HPPX", "I-HCCX") for tag in after) > len(after)


def shop(options: argparse.Namespace) -> None:
    labelled = labelled_titles(options.data)
    lines = (options.data / "measure" / "shop-queries.txt").read_text("utf-8").splitlines()
    queries = {"even": lines[::2], "odd": lines[1::2], "all": lines}[options.half]
    index = index_of((text for text, _ in labelled), False)
    found = {text for text in queries if index.search(text, 1, match="all")}
    corrected = {text: meant for text in queries if (meant := index.correct(text))}
    unfinished = [text[:-1] for text in found if len(text) > 1]
    words = Counter(word for text in lines for word in hancut.cut(text) if len(word) > 1)
    offered = [one for word, _ in words.most_common(COMMON_WORDS) for one in index.suggest(word)]
    shares = {
        "corrected": len(corrected) / len(queries),
        "  though they have a hit": mean(text in found for text in corrected),
        "  to what has a hit": mean(bool(index.search(t, match="all")) for t in corrected.values()),
        "completed before the last key": mean(
            any(len(one) > len(text) for one in index.suggest(text)) for text in unfinished
        ),
        "suggestions that cut a name": mean(ends_inside_name(one, labelled) for one in offered),
    }
    print("%")
    for name, share in shares.items():
        print_row(name, [100 * share], 1)


def titles(data: Path, count: int) -> list[str]:
    """Each is two or three clauses of raw/, or pieces of real page titles, picked at random."""
    pages = next(s for s in RetrievalSet.read_all(data / "retrieval", "all") if s.name == "qbqtc")
    prose = (path.read_text("utf-8") for path in sorted((data / "raw").glob("*.txt")))
    pools = [re.findall(r"(?<!\w)\w{3,12}(?!\w)", "\n".join(t)) for t in (prose, pages.texts)]
    pools, rng = [list(dict.fromkeys(pool)) for pool in pools], random.Random(0)
    sizes = (rng.randint(2, 3) for _ in range(count))
    return [" ".join(rng.choice(rng.choice(pools)) for _ in range(size)) for size in sizes]


def keystrokes(texts: list[str]) -> dict[str, list[str]]:
    """What a box holds while someone types the start of a title, in each way."""
    rng = random.Random(0)
    starts = [text.split()[0][:6] for text in rng.sample(texts, TYPED_TEXTS)]
    words = re.findall("[A-Za-z]{3,}", " ".join(rng.sample(texts, min(len(texts), 50_000))))
    ways = {
        "Han": starts,
        "pinyin": list(map(joined_pinyin, starts)),
        "initials": ["".join(item[0] for item in hancut.pinyin(start)) for start in starts],
        "Latin": rng.choices(words, k=TYPED_TEXTS),
    }
    return {way: [t[: rng.randint(1, len(t))] for t in typed] for way, typed in ways.items()}


def scale(options: argparse.Namespace) -> None:
    texts = titles(options.data, options.titles)
    with tempfile.TemporaryDirectory() as scratch:
        print_row(f"{len(texts):,} titles", ["seconds", "MB"])
        for pinyin in False, True:
            path, start = Path(scratch, str(pinyin)), time.perf_counter()
            index = index_of(texts, pinyin, path)
            print_row(f"pinyin={pinyin}", [time.perf_counter() - start, folder_size(path) / 1e6], 1)
        latencies(index, texts, [typed for typed, _ in read_typos(options)[1]])


def latencies(index: TantivyIndex, texts: list[str], queries: list[str]) -> None:
    ways = keystrokes(texts)
    slips = [word[0] + word[2] + word[1] + word[3:] for word in ways["Latin"] if len(word) > 3]
    jobs = {
        "correct, Han": (index.correct, queries[:1000]),
        "correct, Latin": (index.correct, slips),
    }
    for way, typed in ways.items():
        jobs[f"suggest, {way}"] = index.suggest, typed
        jobs[f"prefix, {way}"] = lambda text: index.search(text, prefix=True), typed
    print_row("ms", ["median", "99th"])
    for name, (call, typed) in sorted(jobs.items()):
        times = []
        for text in typed:
            start = time.perf_counter()
            call(text)
            times.append(1000 * (time.perf_counter() - start))
        print_row(name, [median(times), quantiles(times, n=100)[-1]], 1)


def main() -> None:
    parts = {part.__name__: part for part in (speed, ranking, typos, shop, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--half", choices=["even", "odd", "all"], default="odd")
    parser.add_argument("--titles", type=int, default=1_000_000)
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)
        print()


if __name__ == "__main__":
    main()
