"""Indexing rate, memory, size and latency at scale, beside an index of rjieba's words.

    python benchmarks/search_scale.py ../shared/data --documents 100000 --baseline OLD/bin/python

Documents are recombined from the sentences in raw/. Queries are 200 from each set in retrieval/.
Each index is built in a process of its own, so that its peak memory can be read (on Linux).
"""

from __future__ import annotations

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

import rjieba
import tantivy

from hancut.search import TantivyField, TantivyIndex
from search_peers import RetrievalSet, TermIndex, folder_size, print_row, recombined, rjieba_words

QUERIES_PER_SET = 200
CORPUS = "corpus.txt"
STOP_WORDS = frozenset("的了着是在于从把被为和与及或而但也就又则这那其之")
OURS, BASELINE = "TantivyIndex", "baseline"
WORDS, SAME_FIELDS = "rjieba's words", "rjieba and Python, same fields"


def lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8", newline="\n") as file:
        yield from (line[:-1] for line in file)


def write_corpus(raw: Path, count: int, corpus: Path) -> None:
    with corpus.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{text}\n" for text in recombined(raw, count))


def build_ours(texts: Iterable[str], folder: Path) -> None:
    with TantivyIndex.create(folder, ["text"]) as index:
        index.add({"id": number, "text": text} for number, text in enumerate(texts))


def build_words(texts: Iterable[str], folder: Path) -> None:
    TermIndex(folder, rjieba_words, positions=False, stored=True).add(texts)


@cache
def simplified_characters() -> dict[int, str]:
    """A table for `str.translate`, which is many times faster than calling OpenCC."""
    import opencc

    convert = opencc.OpenCC("t2s").convert
    return {code: convert(chr(code)) for code in range(0x3400, 0xA000)}


def build_same_fields(texts: Iterable[str], folder: Path) -> None:
    """Words, units, pairs, stored text and an id, from rjieba and Python."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
    TantivyField("text").add_to(builder)
    simplified = simplified_characters()
    units = re.compile(r"[a-z]+|\d+|\S").findall
    folder.mkdir()
    with tantivy.Index(builder.build(), str(folder)).writer() as writer:
        for number, text in enumerate(texts):
            folded = unicodedata.normalize("NFKC", text).lower().translate(simplified)
            document = tantivy.Document()
            document.add_text("id", str(number))
            # One cut gives both the words and the places where two of them meet.
            tokens = rjieba.tokenize(folded, "search")
            words = [word for word in tokens if word[0].isalnum() and word[0] not in STOP_WORDS]
            starts = {start for _, start, _ in words}
            pairs = [folded[end - 1 : end + 1] for _, _, end in words if end in starts]
            document.add_text("text_words", " ".join([word for word, _, _ in words]))
            document.add_text("text_pairs", " ".join(pairs))
            document.add_text("text_units", " ".join(units(folded)))
            document.add_bytes("text", text.encode())
            writer.add_document(document)


def timed_build(
    build: Callable[[Iterable[str], Path], None], texts: Iterable[str], folder: Path
) -> tuple[float, ...]:
    """Seconds, CPU seconds and peak megabytes."""
    with tempfile.TemporaryDirectory() as scratch:
        build(["长江大桥"], Path(scratch, "index"))
    start, cpu, peak = time.perf_counter(), time.process_time(), 0.0
    with ThreadPoolExecutor(1) as pool:
        building = pool.submit(build, texts, folder)
        while wait([building], timeout=0.1).not_done:
            peak = max(peak, own_megabytes())
        building.result()
    return time.perf_counter() - start, time.process_time() - cpu, peak


def own_megabytes() -> float:
    """Resident memory, without mapped files, whose pages the system takes back at will."""
    fields = Path("/proc/self/status").read_text().split()
    return int(fields[fields.index("RssAnon:") + 1]) * 1024 / 1e6


def searches(name: str, folder: Path) -> dict[str, Callable[[str], object]]:
    """Ways to get the top ten of an index, with highlights unless the label says otherwise."""
    if name != WORDS:
        ours = TantivyIndex.open(folder)
        return {name: lambda text: [hit.snippets("text", 1)[0].html() for hit in ours.search(text)]}
    words = TermIndex(folder, rjieba_words, positions=False, stored=True)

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

    return {name: search_words, f"{name}, no highlights": search_bare}


def print_latency(name: str, folder: Path, data: Path, clock: Callable[[], float]) -> None:
    sets = RetrievalSet.read_all(data / "retrieval", "odd")
    for label, search in searches(name, folder).items():
        search("长江大桥")
        by_set = []
        for queries in (data.queries for data in sets):
            by_set.append([])
            for text, _ in random.Random(0).sample(queries, min(QUERIES_PER_SET, len(queries))):
                start = clock()
                search(text)
                by_set[-1].append(1000 * (clock() - start))
        every = [ms for times in by_set for ms in times]
        print_row(label, [*map(median, by_set), median(every), quantiles(every, n=100)[98]], 2)


def print_build(name: str, folder: Path, count: int) -> None:
    build = {WORDS: build_words, SAME_FIELDS: build_same_fields}.get(name, build_ours)
    seconds, cpu, peak = timed_build(build, islice(lines(folder.with_name(CORPUS)), count), folder)
    print_row(name, [count, count / seconds, cpu, peak, folder_size(folder) / 1e6], 0)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("data", type=Path, help="holds raw/ and retrieval/")
    add("--documents", type=int, default=100_000, metavar="N")
    add("--baseline", metavar="PYTHON", help="an interpreter with another release of hancut")
    add("--keep", type=Path, metavar="FOLDER", help="keep and reuse the indexes here")
    add("--quick", action="store_true", help="give the slowest peer a tenth of the documents")
    add("--cpu", action="store_true", help="time searches by CPU time, for a busy machine")
    add("--step", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.step:
        step, name = options.step
        if step == "build":
            print_build(name, options.keep / name, options.documents)
        else:
            clock = time.process_time if options.cpu else time.perf_counter
            print_latency(name, options.keep / name, options.data, clock)
        return

    with tempfile.TemporaryDirectory() as temporary:
        scratch = options.keep or Path(temporary)
        scratch.mkdir(exist_ok=True)

        def run(step: str, name: str, *more: str) -> None:
            python = options.baseline if name == BASELINE else sys.executable
            subprocess.run(
                [python, *sys.argv, "--keep", scratch, "--step", step, name, *more], check=True
            )

        if not (scratch / CORPUS).exists():
            write_corpus(options.data / "raw", options.documents, scratch / CORPUS)
        names = [OURS, BASELINE, WORDS] if options.baseline else [OURS, WORDS]
        print_row("indexing", ["documents", "a second", "CPU s", "peak MB", "index MB"])
        for name in (name for name in [*names, SAME_FIELDS] if not (scratch / name).exists()):
            share = 10 if options.quick and name == SAME_FIELDS else 1
            run("build", name, f"--documents={options.documents // share}")
        print()
        sets = sorted(path.parent.name for path in options.data.glob("retrieval/*/qrels.tsv"))
        print_row("top 10, median ms", [*sets, "all", "99th pct"])
        for name in names:
            run("search", name)


if __name__ == "__main__":
    main()
