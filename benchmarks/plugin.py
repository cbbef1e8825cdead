"""The plugin beside Lucene's `cjk` and smartcn, and IK. Run `scripts/build-plugins` first.

    python benchmarks/plugin.py DATA ranking hits completion indexing    # in OpenSearch
    python benchmarks/plugin.py DATA analysis    # JMH; further arguments go to it

IK is the build of com.github.magese on Maven Central.
"""

from __future__ import annotations

import argparse
import os
import random
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import mean, median
from typing import Any

import hancut
from hits import labelled_titles
from search_peers import RetrievalSet, print_row

sys.path.insert(0, str(Path(__file__).parent.parent / "scripts"))
import nodes

TARGET = nodes.ROOT / "java/benchmarks/target"
FIELDS = {
    "hancut": {
        "analyzer": "hancut",
        "search_analyzer": "hancut_search",
        "search_quote_analyzer": "hancut_phrase",
    },
    "two-analyzers": {"analyzer": "hancut", "search_analyzer": "hancut_search"},
    "cjk": {"analyzer": "cjk"},
    "smartcn": {"analyzer": "smartcn"},
    "ik": {"analyzer": "ik_max_word", "search_analyzer": "ik_smart"},
}
Query = Callable[[str], dict[str, Any]]


def match(kind: str = "match", **options: Any) -> Query:
    return lambda text: {kind: {"text": {"query": text} | options}}


def best(text: str) -> dict[str, Any]:
    return {"bool": {"should": [match()(text), match(analyzer="hancut_phrase")(text)]}}


RANKINGS = {
    "hancut, match": ("hancut", match()),
    "hancut, best query": ("hancut", best),
    "hancut as the only analyzer": ("hancut", match(analyzer="hancut")),
    "cjk": ("cjk", match()),
    "smartcn": ("smartcn", match()),
    "ik_max_word, by ik_smart": ("ik", match()),
    "ik_max_word for both": ("ik", match(analyzer="ik_max_word")),
}


def load(node: nodes.Node, index: str, texts: list[str], field: Any = None) -> float:
    """Make the index of that name anew, and return the seconds that its documents took."""
    node("DELETE", f"{index}?ignore_unavailable=true")
    settings = {"number_of_replicas": 0, "refresh_interval": -1}
    mappings: dict[str, Any] = {"properties": {"text": field or {"type": "text"} | FIELDS[index]}}
    mappings["_source"] = {"enabled": field is None}
    node("PUT", index, {"settings": settings, "mappings": mappings})
    start = time.perf_counter()
    node.add(index, ({"text": text} for text in texts))
    return time.perf_counter() - start


def search(node: nodes.Node, index: str, queries: Iterable[Any]) -> list[list[int]]:
    """The numbers of the ten best documents for each query."""
    common = {"_source": False, "track_total_hits": False}
    lines = [line for query in queries for line in ({}, {"query": query} | common)]
    answers = node("POST", f"{index}/_msearch", lines)["responses"]
    return [[int(hit["_id"]) for hit in answer["hits"]["hits"]] for answer in answers]


def phrases_found(node: nodes.Node, index: str, texts: list[str]) -> float:
    """Of 1,000 random runs of Han characters, the percentage found in all their documents."""
    rng = random.Random(0)
    runs = [run for text in texts for run in re.findall("[\u4e00-\u9fff]{8,}", text)]
    missed = []
    for run in rng.choices(runs, k=1000):
        length = rng.randint(1, 8)
        part = run[rng.randint(0, len(run) - length) :][:length]
        holding = {"ids": {"values": [str(n) for n, text in enumerate(texts) if part in text]}}
        missed.append({"bool": {"filter": holding, "must_not": match("match_phrase")(part)}})
    return 100 * mean(not hits for hits in search(node, index, missed))


def ranking(node: nodes.Node, sets: list[RetrievalSet], _: Path) -> None:
    scores, phrases = defaultdict(list), defaultdict(list)
    for data in sets:
        for index in FIELDS:
            load(node, index, data.texts)
            phrases[index].append(phrases_found(node, index, data.texts))
        texts = [text for text, _ in data.queries]
        for label, (index, query) in RANKINGS.items():
            found = dict(zip(texts, search(node, index, map(query, texts)), strict=True))
            scores[label].append(data.ndcg(found.__getitem__))
    for title, table in (("nDCG@10", scores), ("% of phrases found everywhere", phrases)):
        print()
        print_row(title, [*(data.name for data in sets), "mean"])
        for label, values in table.items():
            print_row(label, [*values, mean(values)], 2)


def own_title_missed(node: nodes.Node, index: str, queries: list[tuple[int, str]]) -> list[float]:
    """The percentage of queries that miss the document of their number, with `or` and `and`."""

    def missed(operator: str) -> float:
        ask = match(operator=operator)
        own = ({"bool": {"filter": {"ids": {"values": [n]}}, "must": ask(q)}} for n, q in queries)
        return 100 * mean(not found for found in search(node, index, own))

    return [missed("or"), missed("and")]


def stands_whole(query: str, text: str) -> bool:
    """Whether the text holds the query, and not inside a longer run of letters or digits."""
    start = "(?<![a-z0-9])" * query[0].isascii()
    end = "(?![a-z0-9])" * query[-1].isascii()
    return bool(re.search(start + re.escape(query) + end, text))


def typed_together(names: Iterable[str]) -> str:
    """With a space only between two Latin names."""
    return re.sub("(?<![a-z0-9]) | (?![a-z0-9])", "", " ".join(names))


def hits(node: nodes.Node, sets: list[RetrievalSet], data: Path) -> None:
    """Each title's first brand and product, and the web queries that stand whole in a title."""
    rows = labelled_titles(data)
    titles = [text for text, _ in rows]
    names = [{kind: text[a:b] for a, b, kind in reversed(spans)} for text, spans in rows]
    kinds = {"brand": ["HPPX"], "product": ["HCCX"], "brand and product": ["HPPX", "HCCX"]}
    [web] = (each for each in sets if each.name == "qbqtc")
    whole = [(n, q) for q, found in web.queries for n in found if stands_whole(q, web.texts[n])]
    print_row("% that miss their title", ["or", "and"])
    for index in ("hancut", "ik"):
        load(node, index, titles)
        for label, wanted in kinds.items():
            queries = [
                (number, typed_together(own[kind] for kind in wanted))
                for number, own in enumerate(names)
                if own.keys() >= set(wanted)
            ]
            print_row(f"{index}, {label}", own_title_missed(node, index, queries), 2)
        load(node, index, web.texts)
        print_row(f"{index}, {len(whole)} of qbqtc", own_title_missed(node, index, whole), 2)


def completion(node: nodes.Node, _: list[RetrievalSet], data: Path) -> None:
    """Whether each title is suggested for its first six characters, their pinyin and initials."""
    titles = [text for text, _ in labelled_titles(data)]
    own = {"analyzer": "hancut_completion", "search_analyzer": "hancut_completion_search"}
    sizes = []
    for field in ({"analyzer": "keyword"}, own):
        load(node, "completion", titles, {"type": "completion"} | field)
        sizes.append(merged_size(node, "completion"))
    print_row("completion, size x keyword", [sizes[1] / sizes[0]], 2)

    def start(title: str, letters: int) -> str:
        sounds = zip(title[:6], hancut.pinyin(title), strict=False)
        return "".join(sound[:letters] if letters else c for c, sound in sounds)

    for label, letters in {"characters": 0, "pinyin": 6, "initials": 1}.items():
        field = {"field": "text", "size": 500}
        asked = ({"s": {"prefix": start(title, letters), "completion": field}} for title in titles)
        lines = [line for one in asked for line in ({}, {"suggest": one, "_source": False})]
        answers = node("POST", "completion/_msearch", lines)["responses"]
        options = (answer["suggest"]["s"][0]["options"] for answer in answers)
        found = (any(it["_id"] == str(n) for it in each) for n, each in enumerate(options))
        print_row(f"% suggested by {label}", [100 * mean(found)], 2)


def merged_size(node: nodes.Node, index: str) -> int:
    """The bytes of an index, once it has one segment."""
    for step in ("_forcemerge?max_num_segments=1", "_flush", "_refresh"):
        node("POST", f"{index}/{step}")
    return int(node("GET", f"{index}/_stats/store")["_all"]["total"]["store"]["size_in_bytes"])


def indexing(node: nodes.Node, sets: list[RetrievalSet], _: Path) -> None:
    texts = [text for data in sets for text in data.texts]
    indexes = [index for index in FIELDS if index != "two-analyzers"]
    rounds = [{index: load(node, index, texts) for index in indexes} for _ in range(5)]
    print_row(f"{len(texts):,} documents", ["seconds", "x cjk", "MB"])
    # The first two rounds warm up the JVM.
    seconds = {index: median(times[index] for times in rounds[2:]) for index in indexes}
    for index, taken in seconds.items():
        size = merged_size(node, index)
        print_row(index, [taken, taken / seconds["cjk"], size / 1e6], 2)


def analysis(text: Path, arguments: list[str]) -> None:
    java = Path(
        subprocess.check_output([nodes.MAVEN, "--java-home"], text=True).strip(), "bin/java"
    )
    classes = f"{TARGET / 'classes'}{os.pathsep}{(TARGET / 'classpath').read_text()}"
    jmh = [java, "-cp", classes, "org.openjdk.jmh.Main", "-p", f"file={text}", *arguments]
    subprocess.run(jmh, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    in_node = {measure.__name__: measure for measure in (ranking, hits, completion, indexing)}
    parser.add_argument("data", type=Path, help="holds retrieval/, measure/ and timing/")
    parser.add_argument("measures", nargs="+", choices=[*in_node, "analysis"])
    parser.add_argument("--queries", choices=["even", "odd", "all"], default="odd")
    options, for_jmh = parser.parse_known_args()
    build = ["-q", "-Pbenchmarks", "-pl", "benchmarks", "-am", "-Dmaven.test.skip", "package"]
    subprocess.run([nodes.MAVEN, *build], check=True)
    if "analysis" in options.measures:
        analysis(options.data.absolute() / "timing/news.txt", for_jmh)
    if not in_node.keys() & options.measures:
        return
    sets = RetrievalSet.read_all(options.data / "retrieval", options.queries)
    with nodes.server("opensearch-3.5.0") as server:
        server.install(TARGET / "peers.zip")
        with server.node(java_options=["-Xms1g", "-Xmx1g"]) as node:
            for name in filter(in_node.__contains__, options.measures):
                in_node[name](node, sets, options.data)


if __name__ == "__main__":
    main()
