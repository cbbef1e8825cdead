"""Indexing and searching at several sizes, beside two indexes made by hand with tantivy-py.

    python benchmarks/search_scale.py DATA --sizes 3000 100000 1000000 --texts titles articles

One peer holds rjieba's search-mode words, and the other characters and bigrams. All store the text,
and a search loads ten documents. Titles are halves of those in measure/titles.bio, joined at
random, with the queries of measure/shop-queries.txt. Articles are about 300 characters of sentences
from raw/, with the queries of retrieval/. The shop is the titles with pinyin, sales, a brand and a
date. Each index is built in a process of its own, so that its peak memory can be read (on Linux).
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import random
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import redirect_stdout
from datetime import date, timedelta
from io import StringIO
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

from hancut import cli
from hancut.search import Field, Recency, TantivyIndex, sqlite
from search_peers import (
    RetrievalSet,
    TermIndex,
    characters_and_bigrams,
    folder_size,
    print_row,
    recombined,
    rjieba_words,
)

Search = Callable[[str], object]

OURS, WORDS, BIGRAMS, SHOP = "TantivyIndex", "words", "bigrams", "shop"
PEERS = {WORDS: rjieba_words, BIGRAMS: characters_and_bigrams}
SLOW_UP_TO = 100_000
"""Larger sizes leave out the bigram index, the command, the retriever and SQLite."""
TODAY = date(2025, 1, 1)


def titles(data: Path, count: int) -> Iterator[str]:
    """Each half ends where a labelled name does."""
    starts, ends = [], []
    for block in (data / "measure/titles.bio").read_text(encoding="utf-8").strip().split("\n\n"):
        rows = [(line[0], line.split()[-1]) for line in block.splitlines()]
        text = "".join(character for character, _ in rows)
        cuts = [at for at, (_, tag) in enumerate(rows) if not tag.startswith("I")] or [0]
        middle = min(cuts, key=lambda at: abs(at - len(text) / 2))
        starts.append(text[:middle])
        ends.append(text[middle:])
    rng = random.Random(0)
    return (rng.choice(starts) + rng.choice(ends) for _ in range(count))


def queries(data: Path, kind: str, count: int) -> list[str]:
    if kind == "titles":
        every = list(lines(data / "measure/shop-queries.txt"))
    else:
        sets = RetrievalSet.read_all(data / "retrieval", "odd")
        every = [text for each in sets for text, _ in each.queries[:count]]
    return random.Random(0).sample(every, count)


def lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8", newline="\n") as file:
        yield from (line[:-1] for line in file)


def build_ours(texts: Iterable[str], folder: Path) -> None:
    with TantivyIndex.create(folder, ["text"]) as index:
        index.add({"id": number, "text": text} for number, text in enumerate(texts))


def build_shop(texts: Iterable[str], folder: Path) -> None:
    fields = {"text": Field(pinyin=True), "sales": "integer", "brand": "keyword", "day": "date"}
    rng = random.Random(0)
    with TantivyIndex.create(folder, fields) as index:
        index.add(
            {
                "id": number,
                "text": text,
                "sales": int(rng.paretovariate(0.6)) - 1,
                "brand": text[:2],
                "day": TODAY - timedelta(days=rng.randrange(1000)),
            }
            for number, text in enumerate(texts)
        )


def build_by_command(texts: Iterable[str], folder: Path) -> None:
    folder.mkdir()
    with (rows := folder / "rows.jsonl").open("w", encoding="utf-8") as file:
        for number, text in enumerate(texts):
            print(json.dumps({"id": number, "text": text}), file=file)
    with redirect_stdout(StringIO()):
        cli.main(["index", str(folder / "index"), str(rows)])
    rows.unlink()


def build_retriever(texts: Iterable[str], folder: Path) -> None:
    from hancut.integrations.langchain import HancutRetriever

    HancutRetriever.from_texts(texts, path=folder)


def build_table(texts: Iterable[str], folder: Path) -> None:
    folder.mkdir()
    with database(folder) as connection:
        connection.execute("CREATE VIRTUAL TABLE t USING fts5(text, tokenize='hancut')")
        connection.executemany("INSERT INTO t VALUES (?)", zip(texts))


def database(folder: Path):
    import apsw

    sqlite.register(connection := apsw.Connection(str(folder / "t.sqlite")))
    return connection


def peer(name: str, folder: Path) -> TermIndex:
    return TermIndex(folder, PEERS[name], positions=False, stored=True)


BUILDERS: dict[str, Callable[[Iterable[str], Path], None]] = {
    WORDS: lambda texts, folder: peer(WORDS, folder).add(texts),
    OURS: build_ours,
    SHOP: build_shop,
    BIGRAMS: lambda texts, folder: peer(BIGRAMS, folder).add(texts),
    "hancut index": build_by_command,
    "HancutRetriever": build_retriever,
    "SQLite": build_table,
}


def timed_build(name: str, corpus: Path, count: int, folder: Path) -> tuple[float, ...]:
    """Seconds, CPU seconds and peak megabytes. A small index is the best of several."""
    runs = []
    for size in [10, *[count] * (5 if count <= 10_000 else 1)]:  # The first warms up.
        shutil.rmtree(folder, ignore_errors=True)
        start, cpu, peak = time.perf_counter(), time.process_time(), 0.0
        with ThreadPoolExecutor(1) as pool:
            building = pool.submit(BUILDERS[name], islice(lines(corpus), size), folder)
            while wait([building], timeout=0.1).not_done:
                peak = max(peak, own_megabytes())
            building.result()
        seconds = time.perf_counter() - start, time.process_time() - cpu
        runs.append((*seconds, max(peak, own_megabytes())))
    return min(runs[1:])


def own_megabytes() -> float:
    """Resident memory, without mapped files, whose pages the system takes back at will."""
    fields = Path("/proc/self/status").read_text(encoding="utf-8").split()
    return int(fields[fields.index("RssAnon:") + 1]) * 1024 / 1e6


def searches(name: str, folder: Path) -> dict[str, Search]:
    """The ways to search an index."""
    if name in PEERS:
        theirs = peer(name, folder)
        load = theirs.index.searcher().doc
        return {name: lambda text: [load(at)["text"] for at in theirs.top(set(theirs.terms(text)))]}
    if name == "SQLite":
        ask, sql = database(folder).execute, "SELECT text FROM t(?) ORDER BY rank LIMIT 10"
        return {name: lambda text: list(ask(sql, [sqlite.match_expression(text)]))}
    if name == "hancut index":
        return {}
    index = TantivyIndex.open(folder)
    if name == "HancutRetriever":
        from hancut.integrations.langchain import HancutRetriever

        return {name: HancutRetriever(index=index, k=10).invoke}
    if name == OURS:
        return {
            name: index.search,
            "  with snippets": lambda text: [hit.snippets("text", 1) for hit in index.search(text)],
        }
    fresh = Recency("day", now=TODAY)
    return {
        name: index.search,
        "  all words": lambda text: index.search(text, match="all"),
        "  sorted": lambda text: index.search(text, sort="-sales"),
        "  by score, then sales": lambda text: index.search(text, sort=["_score", "-sales"]),
        "  faceted": lambda text: index.search(text, facets={"brand": 10}),
        "  weighted by sales": lambda text: index.search(text, weight_by="sales"),
        "  weighted by date": lambda text: index.search(text, weight_by=fresh),
        "  suggest": lambda text: index.suggest(text[:-1]),
        "  correct": index.correct,
    }


def latencies(search: Search, texts: list[str], clock: Callable[[], float]) -> list[float]:
    """The milliseconds of each search. No query is asked twice."""
    search("长江大桥")
    times = []
    for text in texts:
        start = clock()
        search(text)
        times.append(1000 * (clock() - start))
    return times


def measure(options: argparse.Namespace, kind: str, size: int, corpus: Path) -> None:
    names = [name for name in BUILDERS if name in options.only or not options.only]
    if size > SLOW_UP_TO and not options.only:
        names = [WORDS, OURS, SHOP]
    if kind != "titles":
        names = [name for name in names if name in (WORDS, OURS, BIGRAMS, *options.only)]
    folders = {name: corpus.with_name(f"{kind}-{size}-{name}") for name in names}
    print()
    print_row(f"indexing {size:,} {kind}", ["a second", "x words", "CPU s", "peak MB", "index MB"])
    speeds = {}
    for name in (name for name in names if not folders[name].exists()):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            seconds, cpu, peak = pool.submit(
                timed_build, name, corpus, size, folders[name]
            ).result()
        speeds[name] = speed = size / (cpu if options.cpu else seconds)
        ratio = speed / speeds.get(WORDS, float("nan"))
        print_row(name, [f"{speed:,.0f}", ratio, cpu, peak, folder_size(folders[name]) / 1e6], 2)

    asked = queries(options.data, kind, options.queries)
    clock = time.process_time if options.cpu else time.perf_counter
    times = {
        label: latencies(search, asked, clock)
        for name in names
        for label, search in searches(name, folders[name]).items()
    }
    print_row("ten hits, ms", ["median", "99th pct", "x words", "x bigrams"])
    for label, each in times.items():
        ratios = [median(each) / median(times[p]) if p in times else "" for p in PEERS]
        print_row(label, [median(each), quantiles(each, n=100)[98], *ratios], 2)
    for folder in () if options.keep else folders.values():
        shutil.rmtree(folder)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add, kinds = parser.add_argument, ["titles", "articles"]
    add("data", type=Path, help="holds measure/, raw/ and retrieval/")
    add("--sizes", type=int, nargs="+", default=[3_000, 100_000, 1_000_000], metavar="N")
    add("--texts", nargs="+", choices=kinds, default=kinds)
    add("--only", nargs="+", choices=BUILDERS, default=[], help="the indexes to measure")
    add("--queries", type=int, default=400, metavar="N")
    add("--keep", type=Path, metavar="FOLDER", help="keep and reuse the indexes here")
    add("--cpu", action="store_true", help="go by CPU time, for a busy machine")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch, most = options.keep or Path(temporary), max(options.sizes)
        scratch.mkdir(exist_ok=True)
        for kind in options.texts:
            data = options.data
            texts = titles(data, most) if kind == "titles" else recombined(data / "raw", most)
            with (corpus := scratch / "corpus.txt").open(
                "w", encoding="utf-8", newline="\n"
            ) as file:
                file.writelines(f"{text}\n" for text in texts)
            for size in options.sizes:
                measure(options, kind, size, corpus)


if __name__ == "__main__":
    main()
