"""Ranking quality and index size, beside other ways to index Chinese.

    python benchmarks/retrieval.py DATA/retrieval
    python scripts/opensearch.py run -- python benchmarks/retrieval.py DATA/retrieval

With HANCUT_OPENSEARCH_URL set, it also measures `OpenSearchIndex` and OpenSearch's `cjk` analyzer.
"""

from __future__ import annotations

import argparse
import os
import random
import re
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import mean

import tantivy

from hancut.search import OpenSearchIndex, SearchIndex, TantivyField, TantivyIndex
from search_peers import (
    RetrievalSet,
    TermIndex,
    characters_and_bigrams,
    folder_size,
    print_row,
    rjieba_words,
)

PEERS = {"rjieba search mode": rjieba_words, "characters and bigrams": characters_and_bigrams}


def filled(index: SearchIndex, data: RetrievalSet) -> SearchIndex:
    with index:
        index.add({"id": number, "text": text} for number, text in enumerate(data.texts))
    return index


def ndcg(index: SearchIndex, data: RetrievalSet) -> float:
    return data.ndcg(lambda text: [int(hit.id) for hit in index.search(text)])


def size_without_text(data: RetrievalSet, folder: Path) -> int:
    field, builder = TantivyField("text", stored=False), tantivy.SchemaBuilder()
    field.add_to(builder)
    builder.add_unsigned_field("number", fast=True)
    folder.mkdir()
    with tantivy.Index(builder.build(), str(folder)).writer(num_threads=1) as writer:
        for number, text in enumerate(data.texts):
            document = tantivy.Document()
            document.add_unsigned("number", number)
            field.fill(document, text)
            writer.add_document(document)
    return folder_size(folder)


def on_tantivy(sets: list[RetrievalSet]) -> None:
    scores, sizes = defaultdict(list), defaultdict(list)
    for data in sets:
        with tempfile.TemporaryDirectory() as scratch:
            index = filled(TantivyIndex.create(Path(scratch, "index"), ["text"]), data)
            scores["TantivyIndex"].append(ndcg(index, data))
            sizes["TantivyField"].append(size_without_text(data, Path(scratch, "field")) / 1000)
            for name, terms in PEERS.items():
                peer = TermIndex(Path(scratch, name), terms, positions=terms is not rjieba_words)
                peer.add(data.texts, threads=1)
                scores[name].append(data.ndcg(peer.ranking))
                sizes[name].append(folder_size(Path(scratch, name)) / 1000)
    names = [data.name for data in sets]
    print_row("nDCG@10", [*names, "mean"])
    for name, values in scores.items():
        print_row(name, [*values, mean(values)], 2)
    print()
    print_row("kB without stored text", [*names, "sum"])
    for name, values in sizes.items():
        values.append(sum(values))
        print_row(name, values, 0)
    pairs = zip(sizes["TantivyField"], sizes["characters and bigrams"], strict=True)
    print_row("% of characters and bigrams", [100 * ours / theirs for ours, theirs in pairs], 0)


def quoted_runs(data: RetrievalSet) -> None:
    """Check that quoted runs of Han characters find, and mark, each of their occurrences."""
    index, rng = filled(TantivyIndex.create(None, ["text"]), data), random.Random(0)
    runs = [run for text in data.texts for run in re.findall("[\u4e00-\u9fff]{8,}", text)]
    occurrences = marked = 0
    for run in rng.choices(runs, k=1000):
        length = rng.randint(1, 8)
        part = run[rng.randint(0, len(run) - length) :][:length]
        spans = {hit.id: hit.spans["text"] for hit in index.query(f'"{part}"', len(data.texts))}
        for number, text in enumerate(data.texts):
            for found in re.finditer(f"(?={part})", text) if part in text else ():
                at = found.start()
                occurrences += 1
                marked += any(a <= at and at + length <= b for a, b in spans.get(number, ()))
    print(f"\n1,000 quoted runs of {data.name}: {marked:,} of {occurrences:,} occurrences marked")


def on_opensearch(sets: list[RetrievalSet], url: str) -> None:
    from opensearchpy import OpenSearch, helpers

    client = OpenSearch(url, timeout=120)
    scores, seconds = defaultdict(list), defaultdict(list)

    @contextmanager
    def scratch_index() -> Iterator[str]:
        name = f"hancut-benchmark-{uuid.uuid4().hex}"
        try:
            yield name
        finally:
            client.indices.delete(index=name, ignore_unavailable=True)

    def load_ours(name: str, data: RetrievalSet) -> SearchIndex:
        return filled(OpenSearchIndex.create(client, name, ["text"], replicas=0), data)

    def load_cjk(name: str, data: RetrievalSet) -> None:
        mappings = {"properties": {"text": {"type": "text", "analyzer": "cjk"}}}
        body = {"settings": {"number_of_replicas": 0}, "mappings": mappings}
        client.indices.create(index=name, body=body)
        actions = ({"_id": str(number), "text": text} for number, text in enumerate(data.texts))
        helpers.bulk(client, actions, index=name)
        client.indices.refresh(index=name)

    def rank_cjk(name: str, text: str) -> list[int]:
        body = {"query": {"match": {"text": text}}, "_source": False}
        return [int(hit["_id"]) for hit in client.search(index=name, body=body)["hits"]["hits"]]

    for data in sets:  # Warms up the JVM
        for load in (load_ours, load_cjk):
            with scratch_index() as name:
                load(name, data)
    for data in sets:
        for label, load in (("OpenSearchIndex", load_ours), ("cjk analyzer", load_cjk)):
            with scratch_index() as name:
                start = time.perf_counter()
                index = load(name, data)
                seconds[label].append(time.perf_counter() - start)
                score = data.ndcg(partial(rank_cjk, name)) if index is None else ndcg(index, data)
                scores[label].append(score)
    print()
    print_row("nDCG@10 on OpenSearch", [*(data.name for data in sets), "mean"])
    for label, values in scores.items():
        print_row(label, [*values, mean(values)], 2)
    counts = [len(data.texts) for data in sets]
    for label, values in seconds.items():
        rates = [count / taken for count, taken in zip(counts, values, strict=True)]
        print_row(f"{label}, documents/s", [*rates, sum(counts) / sum(values)], 0)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="holds one folder for each set, in BEIR's layout")
    parser.add_argument("--queries", choices=["even", "odd", "all"], default="odd")
    options = parser.parse_args()
    sets = RetrievalSet.read_all(options.folder, options.queries)
    on_tantivy(sets)
    if url := os.environ.get("HANCUT_OPENSEARCH_URL"):
        on_opensearch(sets, url)
    else:
        quoted_runs(sets[0])


if __name__ == "__main__":
    main()
