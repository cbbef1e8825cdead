"""Time and memory at one size and at ten times that: `python benchmarks/growth.py DATA [NAME ...]`.

Each run is a process of its own, under a cap on memory. It needs Linux and the `bench` extra.
Where growth is linear, the last two columns stay near 10 and do not depend on `--size`.
"""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import polars

import hancut
from hancut.search import Field, TantivyIndex, sources

MEMORY_CAP = 6 << 30
SOUNDS = {"filter": [{"type": "pinyin", "keep_joined_full_pinyin": True}, "edge_ngram"]}


def analyze_sounds(text):
    hancut.Analyzer.from_settings({"tokenizer": "search"} | SOUNDS).terms(text)


def search_as_typed(text):
    with TantivyIndex.create(None, {"text": Field("text", pinyin=True)}) as index:
        index.add({"id": 1, "text": text})
    for query in "中国", "zhongguo", "xian":
        for hit in index.search(query, prefix=True):
            hit.snippets("text")
        index.suggest(query)
        index.correct(query)


def cut_with_nested_words(text):
    hancut.Segmenter(user_words=["哈" * length for length in range(2, 256)]).join(text)


def read_as(ending):
    def read(text):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, f"input.{ending}")).write_text(text, "utf-8")
            for _ in sources.read(path, row_ids=True):
                pass

    return read


# Each job, with the texts that are repeated to make its inputs. None stands for the news.
JOBS = {
    "pinyin": (hancut.pinyin, [None, "长"]),
    "entities": (hancut.entities, [None, "中国人民银行"]),
    "column": (lambda text: hancut.Segmenter().cut_column(polars.Series([text])), [None]),
    "pinyin filter": (analyze_sounds, [None, "xian"]),
    "pinyin index": (search_as_typed, [None, "西安", "aB1-"]),
    "nested words": (cut_with_nested_words, ["哈"]),
    "ligatures": (lambda text: hancut.Analyzer().terms(text), ["\ufdfa"]),
    "markdown": (read_as("md"), [None, "# 标题\n正文 `a` **注意：**\n", "[`{{<**", "> - "]),
    "html": (read_as("html"), ["<h2>标题</h2><p>正文", "<div>", "<b><p>字"]),
    "csv": (read_as("csv"), ['题,"正\n续",3\n', '"字,']),
}


def kilobytes(key):
    return int(Path("/proc/self/status").read_text().split(f"{key}:")[1].split()[0])


def measure(name, piece, size):
    """CPU seconds, the megabytes by which the peak rose, and the name of a refusal."""
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    job, text, refusal = JOBS[name][0], (piece * (size // len(piece) + 1))[:size], ""
    hancut.entities("预热")
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before, start = kilobytes("VmRSS"), time.process_time()
    try:
        job(text)
    except hancut.HancutError as error:
        refusal = type(error).__name__
    return time.process_time() - start, (kilobytes("VmHWM") - before) / 1024, refusal


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", metavar="NAME", nargs="*", help=", ".join(JOBS))
    parser.add_argument("--size", type=int, default=500_000, help="of the smaller input")
    options = parser.parse_args()
    news = (options.data / "timing/news.txt").read_text("utf-8")
    print("job | input | seconds | MB | refused | x time | x memory")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name in options.names or JOBS:
            for piece in JOBS[name][1]:
                small, large = (
                    pool.submit(measure, name, piece or news, options.size * factor).result()
                    for factor in (1, 10)
                )
                print(
                    f"{name} | {piece or 'news'!r} | "
                    f"{large[0]:.2f} | {large[1]:.0f} | {large[2]} | "
                    f"{large[0] / small[0]:.0f} | {large[1] / max(small[1], 1):.0f}",
                    flush=True,
                )
