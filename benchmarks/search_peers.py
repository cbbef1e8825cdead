"""Plain tantivy indexes to compare `TantivyIndex` with, and the data and measures they share."""

from __future__ import annotations

import json
import math
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import rjieba
import tantivy

Terms = Callable[[str], list[str]]

_RUNS = re.compile(r"([\u3400-\u9fff]+)|[^\W_\u3400-\u9fff]+")
_HAS_LETTER = re.compile(r"[^\W_]").search


def rjieba_words(text: str) -> list[str]:
    """The search-mode words of rjieba, in lower case, without punctuation."""
    return [word for word in rjieba.cut_for_search(text.lower()) if _HAS_LETTER(word)]


def characters_and_bigrams(text: str) -> list[str]:
    """Each Han character, each pair of them, and each run of other letters and digits."""
    terms = []
    for run in _RUNS.finditer(text.lower()):
        terms += [*run[0], *map("".join, pairwise(run[0]))] if run[1] else [run[0]]
    return terms


class TermIndex:
    """One field of space-joined terms, searched by BM25 with the terms ORed."""

    def __init__(self, path: Path, terms: Terms, *, positions: bool, stored: bool = False) -> None:
        builder = tantivy.SchemaBuilder()
        builder.add_unsigned_field("number", fast=True)
        option = "position" if positions else "freq"
        builder.add_text_field("terms", tokenizer_name="whitespace", index_option=option)
        builder.add_bytes_field("text", stored=True)
        path.mkdir(exist_ok=True)
        self.schema = builder.build()
        self.index = tantivy.Index(self.schema, str(path))
        self.terms = terms
        self.stored = stored

    def add(self, texts: Iterable[str], threads: int = 0) -> None:
        """Index and commit `texts`, numbered from 0."""
        with self.index.writer(num_threads=threads) as writer:
            for number, text in enumerate(texts):
                document = tantivy.Document()
                document.add_unsigned("number", number)
                document.add_text("terms", " ".join(self.terms(text)))
                if self.stored:
                    document.add_bytes("text", text.encode())
                writer.add_document(document)
        self.index.reload()

    def top(self, terms: Iterable[str]) -> list[tantivy.DocAddress]:
        """The ten best documents for any of `terms`."""
        queries = (tantivy.Query.term_query(self.schema, "terms", term, "freq") for term in terms)
        query = tantivy.Query.boolean_query([(tantivy.Occur.Should, query) for query in queries])
        return [address for _, address in self.index.searcher().search(query, 10, count=False).hits]

    def ranking(self, text: str) -> list[int]:
        """The numbers of the ten best documents for `text`."""
        numbers = self.index.searcher().fast_field_values("number", self.top(self.terms(text)))
        return [int(number or 0) for number in numbers]


@dataclass(frozen=True)
class RetrievalSet:
    """Documents, and queries with the numbers of their relevant documents."""

    name: str
    texts: list[str]
    queries: list[tuple[str, set[int]]]

    @classmethod
    def read_all(cls, folder: Path, half: str) -> list[RetrievalSet]:
        """The BEIR-style sets under `folder`, with their "even", "odd" or "all" queries."""
        sets = [cls._read(path.parent, half) for path in sorted(folder.glob("*/qrels.tsv"))]
        if not sets:
            raise SystemExit(
                f"{folder} has no folders with corpus.jsonl, queries.jsonl and qrels.tsv"
            )
        return sets

    @classmethod
    def _read(cls, folder: Path, half: str) -> RetrievalSet:
        corpus, queries = (_records(folder / f"{name}.jsonl") for name in ("corpus", "queries"))
        numbers = {key: number for number, key in enumerate(corpus)}
        relevant: dict[str, set[int]] = {}
        for line in (folder / "qrels.tsv").read_text(encoding="utf-8").splitlines()[1:]:
            query, document, _ = line.split("\t")
            relevant.setdefault(query, set()).add(numbers[document])
        parities = {"even": [0], "odd": [1], "all": [0, 1]}[half]
        kept = [key for key in queries if int(key.lstrip("q")) % 2 in parities and key in relevant]
        return cls(
            folder.name, list(corpus.values()), [(queries[key], relevant[key]) for key in kept]
        )

    def ndcg(self, ranking: Callable[[str], Sequence[int]]) -> float:
        """Mean nDCG@10, from 0 to 100."""
        discounts = [1 / math.log2(rank + 2) for rank in range(10)]
        total = 0.0
        for text, relevant in self.queries:
            ranked = zip(ranking(text), discounts, strict=False)
            gain = sum(discount for number, discount in ranked if number in relevant)
            total += gain / sum(discounts[: len(relevant)])
        return 100 * total / len(self.queries)


def recombined(raw: Path, count: int) -> Iterator[str]:
    """Distinct documents of about 300 characters, from random sentences of the files in `raw`."""
    text = "".join(path.read_text(encoding="utf-8") for path in sorted(raw.glob("*.txt")))
    sentences = sorted(
        {s for s in re.findall(r"[^。！？\n]+[。！？]?", text) if 5 <= len(s) <= 120}
    )
    del text
    rng = random.Random(0)
    for _ in range(count):
        document = ""
        while len(document) < 280:
            document += rng.choice(sentences)
        yield document


def folder_size(path: Path) -> int:
    """The bytes in the files under `path`."""
    return sum(file.stat().st_size for file in path.rglob("*") if file.is_file())


def print_row(label: str, values: Iterable[float | str], digits: int = 1) -> None:
    """Print one row of a Markdown table."""
    cells = (value if isinstance(value, str) else f"{value:,.{digits}f}" for value in values)
    print(f"| {label:<34} | {' | '.join(f'{cell:>9}' for cell in cells)} |", flush=True)


def _records(path: Path) -> dict[str, str]:
    with path.open(encoding="utf-8") as file:
        return {record["_id"]: record["text"] for record in map(json.loads, file)}
