"""Indexing rate, memory, size and latency at scale, beside an index of rjieba's words.

    python benchmarks/search_scale.py ../shared/data --documents 100000

Documents are recombined from the sentences in raw/. Queries are 200 from each set in retrieval/.
Each index is built in a process of its own, so that its peak memory can be read (on Linux).
"""

from __future__ import annotations

import argparse
import multiprocessing
import random
import re
import tempfile
import time
import unicodedata
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from functools import cache
from pathlib import Path
from statistics import median, quantiles

import opencc
import rjieba
import tantivy

from hancut.search import TantivyField, TantivyIndex
from search_peers import RetrievalSet, TermIndex, folder_size, print_row, recombined, rjieba_words

QUERIES_PER_SET = 200


def lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8", newline="\n") as file:
        yield from (line[:-1] for line in file)


def write_corpus(raw: Path, count: int, corpus: Path) -> None:
    with corpus.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{text}\n" for text in recombined(raw, count))


def build_ours(corpus: Path, folder: Path) -> None:
    with TantivyIndex.create(folder, ["text"]) as index:
        index.add({"id": number, "text": text} for number, text in enumerate(lines(corpus)))


def build_words(corpus: Path, folder: Path) -> None:
    TermIndex(folder, rjieba_words, positions=False, stored=True).add(lines(corpus))


@cache
def simplified_characters() -> dict[int, str]:
    """A table for `str.translate`, which is many times faster than calling OpenCC."""
    convert = opencc.OpenCC("t2s").convert
    return {code: convert(chr(code)) for code in range(0x3400, 0xA000)}


def build_same_fields(corpus: Path, folder: Path) -> None:
    """Words, units, stored text and an id, from rjieba and Python."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
    TantivyField("text").add_to(builder)
    simplified = simplified_characters()
    units = re.compile(r"[a-z]+|\d+|\S").findall
    folder.mkdir()
    with tantivy.Index(builder.build(), str(folder)).writer() as writer:
        for number, text in enumerate(lines(corpus)):
            folded = unicodedata.normalize("NFKC", text).lower().translate(simplified)
            document = tantivy.Document()
            document.add_text("id", str(number))
            document.add_text(
                "text_words", " ".join(filter(str.isalnum, rjieba.cut_for_search(folded)))
            )
            document.add_text("text_units", " ".join(units(folded)))
            document.add_bytes("text", text.encode())
            writer.add_document(document)


def timed_build(
    build: Callable[[Path, Path], None], corpus: Path, folder: Path
) -> tuple[float, ...]:
    """Seconds, CPU seconds and peak megabytes."""
    warm_up = folder.with_suffix(".txt")
    warm_up.write_text("长江大桥\n", encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        build(warm_up, Path(scratch, "index"))
    start, cpu, peak = time.perf_counter(), time.process_time(), 0.0
    with ThreadPoolExecutor(1) as pool:
        building = pool.submit(build, corpus, folder)
        while wait([building], timeout=0.1).not_done:
            peak = max(peak, own_megabytes())
        building.result()
    return time.perf_counter() - start, time.process_time() - cpu, peak


def own_megabytes() -> float:
    """Resident memory, without mapped files, whose pages the system takes back at will."""
    fields = Path("/proc/self/status").read_text().split()
    return int(fields[fields.index("RssAnon:") + 1]) * 1024 / 1e6


def latency(scratch: Path, sets: list[RetrievalSet]) -> None:
    ours = TantivyIndex.open(scratch / "build_ours")
    words = TermIndex(scratch / "build_words", rjieba_words, positions=False, stored=True)

    def search_ours(text: str) -> object:
        return [[s.html() for s in hit.snippets("text", 1)] for hit in ours.search(text)]

    def search_words(text: str) -> object:
        terms, searcher = set(rjieba_words(text)), words.index.searcher()
        stored = (searcher.doc(address)["text"][0].decode() for address in words.top(terms))
        return [
            [(start, end) for word, start, end in rjieba.tokenize(body, "search") if word in terms]
            for body in stored
        ]

    def search_bare(text: str) -> object:
        searcher = words.index.searcher()
        return [searcher.doc(address)["text"] for address in words.top(set(rjieba_words(text)))]

    searches = {
        "TantivyIndex": search_ours,
        "rjieba's words": search_words,
        "rjieba's words, no highlights": search_bare,
    }
    taken: dict[str, list[list[float]]] = {name: [[] for _ in sets] for name in searches}
    for number, data in enumerate(sets):
        for text, _ in random.Random(0).sample(
            data.queries, min(QUERIES_PER_SET, len(data.queries))
        ):
            for name, search in searches.items():
                start = time.perf_counter()
                search(text)
                taken[name][number].append(1000 * (time.perf_counter() - start))
    print_row("top 10, median ms", [*(data.name for data in sets), "all", "99th pct"])
    for name, by_set in taken.items():
        every = [ms for times in by_set for ms in times]
        print_row(name, [*map(median, by_set), median(every), quantiles(every, n=100)[98]], 2)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="holds raw/ and retrieval/")
    parser.add_argument("--documents", type=int, default=100_000, metavar="N")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep and reuse the indexes here"
    )
    parser.add_argument("--quick", action="store_true", help="leave out the slowest peer")
    options = parser.parse_args()
    builds = {
        "TantivyIndex": build_ours,
        "rjieba and Python, same fields": build_same_fields,
        "rjieba's words": build_words,
    }
    if options.quick:
        del builds["rjieba and Python, same fields"]
    spawn = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = options.keep or Path(temporary)
        scratch.mkdir(exist_ok=True)
        corpus = scratch / "corpus.txt"
        if not corpus.exists():
            with ProcessPoolExecutor(1, spawn) as pool:
                pool.submit(write_corpus, options.data / "raw", options.documents, corpus).result()
        print_row(f"{options.documents:,} documents", ["a second", "CPU s", "peak MB", "index MB"])
        for name, build in builds.items():
            folder = scratch / build.__name__
            if not folder.exists():
                with ProcessPoolExecutor(1, spawn) as pool:
                    seconds, cpu, peak = pool.submit(timed_build, build, corpus, folder).result()
                print_row(
                    name, [options.documents / seconds, cpu, peak, folder_size(folder) / 1e6], 0
                )
        print()
        latency(scratch, RetrievalSet.read_all(options.data / "retrieval", "odd"))


if __name__ == "__main__":
    main()
