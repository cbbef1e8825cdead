"""Times every interface beside its peers: `python benchmarks/speed.py DATA [PART ...]`.

DATA holds measure/, raw/ and timing/news.txt. Needs the `bench` extra and a quiet machine.
"""

import argparse
import functools
import logging
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import jieba
import jieba.analyse
import jieba_fast_dat
import opencc
import polars
import rjieba

import hancut
import hancut.jieba
from datasets import gold_sets
from timing import each, race

ROUNDS = 5
# The pure Python peers get this many characters of each input, or they would take minutes.
SAMPLE = 150_000


def read_inputs(data):
    articles = (data / "timing/news.txt").read_text("utf-8").splitlines()
    technical = "".join(
        (data / f"raw/{name}.txt").read_text("utf-8") for name in ("oi-wiki", "d2l")
    )
    gold = [sentence for sentences in gold_sets(data).values() for sentence in sentences]
    long_text = "\n".join([*articles, (data / "raw/wikipedia.txt").read_text("utf-8")])
    return {
        "sentences": ["".join(words) for words in gold],
        "articles": articles[::2],
        "one 10 MB text": [long_text.encode()[:10_000_000].decode(errors="ignore")],
        "Traditional": list(map(opencc.OpenCC("s2tw").convert, articles[1::2])),
        "with English": [
            line for line in technical.splitlines() if 4 * sum(map(str.isascii, line)) > len(line)
        ],
    }


def sample(texts):
    left = SAMPLE
    for text in texts:
        if left > 0:
            yield text[:left]
        left -= len(text)


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def ratio(ours, theirs):
    return f"{theirs / ours:.1f}x ({ours:.0f} ns)"


def calls(inputs):
    """How many times as fast as the peer, and hancut's time for a character."""
    analyzer = hancut.Analyzer()
    rjieba_join = lambda text: " ".join(rjieba.cut(text))  # noqa: E731
    rows = [
        ("`cut`", each(hancut.cut), "`rjieba.cut`", each(rjieba.cut)),
        ("`join`", each(hancut.join), '`" ".join(rjieba.cut())`', each(rjieba_join)),
        ("`tokenize`", each(hancut.tokenize), "`rjieba.tokenize`", each(rjieba.tokenize)),
        (
            "search mode",
            each(hancut.cut, "search"),
            "`rjieba.cut_for_search`",
            each(rjieba.cut_for_search),
        ),
        (
            "`Analyzer.analyze`, reading each token",
            each(lambda text: [(t.text, t.start, t.end) for t in analyzer.analyze(text)]),
            "`rjieba.tokenize` in search mode, likewise",
            each(lambda text: [(t[0], t[1], t[2]) for t in rjieba.tokenize(text, "search")]),
        ),
        ("`tag`", each(hancut.tag), "`rjieba.tag`", each(rjieba.tag)),
        *(
            (name, each(hancut.Segmenter(method=name).cut), "`rjieba.cut`", each(rjieba.cut))
            for name in ("hmm", "fmm", "bmm", "bimm", "hybrid")
        ),
        ("`cut`", each(hancut.cut), "`jieba_fast_dat.lcut`", each(jieba_fast_dat.lcut)),
    ]
    slow_rows = [
        ("`hancut.jieba.lcut`", each(hancut.jieba.lcut), "`jieba.lcut`", each(jieba.lcut)),
        (
            "`keywords`",
            each(hancut.keywords),
            "`jieba.analyse`",
            each(jieba.analyse.extract_tags, 10),
        ),
    ]
    print_row("Call", "Against", *inputs)
    print_row(*["---"] * (2 + len(inputs)))
    for name, ours, peer, theirs in rows:
        print_row(
            name, peer, *(ratio(*race([ours, theirs], texts, ROUNDS)) for texts in inputs.values())
        )
    for name, ours, peer, theirs in slow_rows:
        times = (
            (*race([ours], texts, ROUNDS), *race([theirs], [*sample(texts)], 3))
            for texts in inputs.values()
        )
        print_row(name, peer, *(ratio(*pair) for pair in times))


def batches(inputs):
    """The calls that use both cores."""
    segmenter = hancut.Segmenter()
    for name in "cut_batch", "join_batch":
        jobs = [functools.partial(getattr(segmenter, name), threads=count) for count in (2, 1)]
        cells = (ratio(*race(jobs, texts, 2 * ROUNDS)) for texts in inputs.values())
        print_row(f"`{name}` on two threads", "One thread", *cells)

    def column_race(texts):
        column, words = polars.Series(texts), polars.List(polars.String)
        jobs = [
            lambda _: polars.Series(segmenter.cut_column(column)),
            lambda _: polars.Series([rjieba.cut(text) for text in column.to_list()], dtype=words),
        ]
        return ratio(*race(jobs, texts, ROUNDS))

    print_row("`cut_column`, Polars to Polars", "`rjieba.cut`", *map(column_race, inputs.values()))


def queries(inputs):
    generator = random.Random(0)
    texts = []
    for article in generator.choices(inputs["articles"], k=200_000):
        start = generator.randrange(len(article) - 10)
        texts.append(article[start : start + generator.randint(2, 10)])
    print(
        "`cut` on 2 to 10 characters:",
        ratio(*race([each(hancut.cut), each(rjieba.cut)], texts, ROUNDS)),
    )


def user_words(inputs):
    generator = random.Random(0)
    han = [chr(code) for code in range(0x4E00, 0x9FA6)]
    words = ["".join(generator.choices(han, k=generator.randint(2, 6))) for _ in range(500_000)]
    peer = rjieba.Jieba()
    ours, theirs = race(
        [lambda words: hancut.Segmenter(user_words=words), each(peer.add_word, 1, None)], words, 1
    )
    print(f"500,000 user words load {theirs / ours:.1f}x as fast as through rjieba's add_word")
    # Real nouns, so that some of them do occur in the text.
    jieba.initialize()
    real = generator.sample(
        sorted(w for w, count in jieba.dt.FREQ.items() if count and len(w) > 1), 10_000
    )
    jobs = [each(hancut.Segmenter(user_words=words).cut) for words in ([], real)]
    plain, loaded = race(jobs, inputs["articles"], 2 * ROUNDS)
    print(f"With 10,000 user words, cut takes {loaded / plain - 1:.0%} longer")
    tokenizer, start = hancut.jieba.Tokenizer(), time.perf_counter()
    for word in words[:100_000]:
        tokenizer.add_word(word)
        tokenizer.lcut(word)
    print(f"100,000 turns of add_word and lcut: {time.perf_counter() - start:.2f} s")


def run_python(*arguments):
    """Seconds that a fresh interpreter takes, and what it prints on standard error."""
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
    )
    return time.perf_counter() - start, done.stderr


def command_line(inputs):
    loop = (
        "import rjieba, sys\n"
        "for line in open(sys.argv[1], encoding='utf-8'):\n"
        "    sys.stdout.write(' '.join(rjieba.cut(line)))"
    )
    for name, texts in inputs.items():
        block = ("\n".join(texts) + "\n").encode()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "input.txt")
            path.write_bytes(block * -(-100_000_000 // len(block)))
            ours = min(run_python("-m", "hancut", "cut", path)[0] for _ in range(3))
            theirs = run_python("-c", loop, path)[0]
        print(f"`hancut cut`, 100 MB of {name}: {theirs / ours:.1f}x rjieba ({ours:.2f} s)")


def start_up(_):
    peak = "open('/proc/self/status').read().split('VmHWM:')[1].split()[0]"
    report = f"import sys; print({peak}, file=sys.stderr)"

    def measure(code):
        runs = [run_python("-c", f"{code}\n{report}") for _ in range(9)]
        return statistics.median(seconds for seconds, _ in runs), int(runs[0][1].split()[-1])

    bare_seconds, bare_memory = measure("")
    for name in "hancut", "rjieba", "jieba_fast_dat", "jieba":
        ready = f"{name}.initialize()" if name == "jieba_fast_dat" else ""
        seconds, memory = measure(f"import {name}\n{ready}\nlist({name}.cut('南京市长江大桥'))")
        more = f"{1000 * (seconds - bare_seconds):.0f} ms, {(memory - bare_memory) / 1024:.0f} MB"
        print(f"Import and first cut of {name}, beyond a bare interpreter: {more}")


if __name__ == "__main__":
    every_part = calls, batches, queries, user_words, command_line, start_up
    parts = {part.__name__: part for part in every_part}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", metavar="PART", nargs="*", help=", ".join(parts))
    arguments = parser.parse_args()
    jieba.setLogLevel(logging.ERROR)
    jieba_fast_dat.initialize()  # Otherwise it cuts with no dictionary.
    all_inputs = read_inputs(arguments.data)
    for part_name in arguments.parts or parts:
        parts[part_name](all_inputs)
        print()
