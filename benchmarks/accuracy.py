"""Measures the bundled model beside its peers: `python benchmarks/accuracy.py DATA`.

DATA holds measure/, retrieval/csl and timing/news.txt. Needs the `bench` extra.
"""

import argparse
import itertools
import json
import logging
import re
import statistics
from pathlib import Path

import jieba
import jieba.analyse
import jieba_fast_dat
import opencc
import rjieba

import hancut
from datasets import gold_sets
from timing import each, race


def spans(words):
    return set(itertools.pairwise(itertools.accumulate(map(len, words), initial=0)))


def through_opencc(cut):
    """Cuts the Simplified form. Only the lengths of the words count here."""
    convert = opencc.OpenCC("t2s").convert
    return lambda text: cut(convert(text))


def systems():
    return {
        "hancut": hancut.cut,
        **{
            f"hancut {name}": hancut.Segmenter(method=name).cut
            for name in ("hybrid", "graph", "bimm", "hmm")
        },
        "rjieba": rjieba.cut,
        "rjieba after OpenCC": through_opencc(rjieba.cut),
        "jieba-fast-dat": jieba_fast_dat.lcut,
        "jieba": jieba.lcut,
    }


def score(cut, sentences):
    """Word F1, and crossings for each 1,000 gold words, without relying on `hancut.evaluate`."""
    right = predicted = gold = crossings = 0
    for words in sentences:
        truth, guess = spans(words), spans(cut("".join(words)))
        edges = {edge for span in truth for edge in span}
        right, predicted, gold = (
            right + len(truth & guess),
            predicted + len(guess),
            gold + len(truth),
        )
        for start, end in guess - truth:
            crossings += not {start, end} <= edges and not edges.isdisjoint(range(start + 1, end))
    return 200 * right / (predicted + gold), 1000 * crossings / gold


def words_table(sets, articles):
    """Prints F1 / crossings on each set, and returns each system's time and mean figures."""
    print("| System | " + " | ".join(sets) + " | Mean | ns a character |")
    print("|---" * (len(sets) + 3) + "|")
    points = {}
    for name, cut in systems().items():
        scores = [score(cut, sentences) for sentences in sets.values()]
        f1, crossings = map(statistics.mean, zip(*scores, strict=True))
        (time,) = race([each(cut)], articles, 3)
        cells = " | ".join(f"{f1:.1f} / {crossings:.1f}" for f1, crossings in scores)
        print(f"| {name} | {cells} | {f1:.2f} / {crossings:.2f} | {time:.0f} |", flush=True)
        points[name] = time, f1, crossings
    return points


def scripts_agree(sets):
    to_simplified = opencc.OpenCC("t2s").convert
    texts = [to_simplified("".join(words)) for sentences in sets.values() for words in sentences]
    for config in "s2tw", "s2hk":
        convert, differ = opencc.OpenCC(config).convert, 0
        for text in texts:
            one, other = (
                {token.end for token in hancut.tokenize(t)} for t in (text, convert(text))
            )
            differ += len(one ^ other)
        print(f"Same boundaries after {config}: {1 - differ / sum(len(t) - 1 for t in texts):.3%}")


def unknown_words(sets):
    """Recall on Han words that neither hancut's dictionary nor jieba's has, in either script."""
    jieba.initialize()
    dictionary, simplify = hancut.Segmenter(method="fmm"), opencc.OpenCC("t2s").convert

    def is_unknown(word):
        is_han = len(word) > 1 and all("一" <= c <= "鿿" for c in word)
        listed = jieba.dt.FREQ.get(word) or jieba.dt.FREQ.get(simplify(word))
        return is_han and not listed and dictionary.cut(word) != [word]

    found, total = {"hancut": 0, "jieba": 0}, 0
    for words in itertools.chain(*sets.values()):
        text = "".join(words)
        unknown = {(start, end) for start, end in spans(words) if is_unknown(text[start:end])}
        total += len(unknown)
        found["hancut"] += len(unknown & spans(hancut.cut(text)))
        found["jieba"] += len(unknown & spans(jieba.cut(text)))
    recalls = ", ".join(f"{name} {count / total:.1%}" for name, count in found.items())
    print(f"Recall on {total} words in no list: {recalls}")


def hints(sentences):
    hinted = hancut.Segmenter().with_hints({word for words in sentences for word in words})
    gain = score(hinted.cut, sentences)[0] - score(hancut.cut, sentences)[0]
    print(f"With its own gold words as hints, F1 on pku rises by {gain:.1f}")


def keywords(folder):
    """How many of the authors' keywords are among ten, and how many of their characters."""

    def read(name):
        rows = map(json.loads, (folder / f"{name}.jsonl").read_text("utf-8").splitlines())
        return {row["_id"]: row["text"] for row in rows}

    abstracts, queries = read("corpus"), read("queries")
    pairs = [line.split()[:2] for line in (folder / "qrels.tsv").read_text().splitlines()[1:]]
    extractors = {
        "hancut": hancut.keywords,
        "hancut, phrases": lambda text: hancut.keywords(text, phrases=True),
        "jieba": lambda text: jieba.analyse.extract_tags(text, 10, withWeight=True),
    }
    for name, extract in extractors.items():
        exact, covered = [], []
        for query, abstract in pairs:
            found = [word.lower() for word, _ in extract(abstracts[abstract])]
            for wanted in queries[query].lower().split():
                inside = [(wanted.find(word), len(word)) for word in found if word in wanted]
                exact.append(wanted in found)
                covered.append(len({at + i for at, n in inside for i in range(n)}) / len(wanted))
        exact, covered = statistics.mean(exact), statistics.mean(covered)
        print(f"Keywords, {name}: {exact:.1%} whole, {covered:.1%} of their characters")


def tags(path):
    """Coarse tags on the last tenth of People's Daily, over the words cut as in the gold."""

    def coarse(tag):
        return tag[:2] if tag[:2] in ("nr", "ns") else tag[0].lower()

    def by_span(pairs):
        return dict(zip(sorted(spans(word for word, _ in pairs)), pairs, strict=True))

    lines = path.read_text("utf-8").splitlines()[17_535:]
    gold = [[token.rsplit("/", 1) for token in line.split()] for line in lines]
    for name, tag in ("hancut", hancut.tag), ("rjieba", rjieba.tag):
        compared = []
        for pairs in gold:
            truth, guess = by_span(pairs), by_span(tag("".join(word for word, _ in pairs)))
            both = truth.keys() & guess.keys()
            compared += ((coarse(truth[span][1]), coarse(guess[span][1])) for span in both)
        words = statistics.mean(true == given for true, given in compared if true != "w")
        # rjieba tags punctuation x.
        every = statistics.mean(pair[0] == pair[1] or pair == ("w", "x") for pair in compared)
        print(f"Coarse tags, {name}: {every:.1%}, and {words:.1%} without punctuation")


def labelled(path):
    """Each text of a file with a character and its BIO tag on each line, and its names."""
    for block in path.read_text("utf-8").strip("\n").split("\n\n"):
        characters, bio = zip(*((line[0], line[2:]) for line in block.split("\n")), strict=True)
        found = re.finditer("BI*", "".join(tag[0] for tag in bio))
        yield "".join(characters), [(*name.span(), bio[name.start()][2:]) for name in found]


def titles(path):
    """What each cut does to the Han names in product titles. The odd titles guided the recipe."""
    every = list(labelled(path))
    guides = {text for text, _ in every[::2]}
    parts = {"all": every, "unseen": [title for title in every if title[0] not in guides]}
    for (system, cut), (part, some) in itertools.product(systems().items(), parts.items()):
        crossed, whole = [], []
        for text, found in some:
            edges = {edge for span in spans(cut(text)) for edge in span}
            for start, end, _ in found:
                if re.fullmatch("[一-鿿]{2,}", text[start:end]):
                    is_cut, fits = (
                        not edges.isdisjoint(range(start + 1, end)),
                        {start, end} <= edges,
                    )
                    crossed.append(is_cut and not fits)
                    whole += [fits and not is_cut] if end - start <= 3 else []
        print(
            f"Titles, {system}, {part} ({len(some)}): {1000 * statistics.mean(crossed):.1f} of"
            f" 1,000 names crossed, {statistics.mean(whole):.1%} of short names whole"
        )


def names(path):
    """F1 over exact spans and types."""
    types = {"PER": "person", "LOC": "place", "ORG": "organization"}
    texts, listed = zip(*labelled(path), strict=True)
    gold = {(n, *name[:2], types[name[2]]) for n, found in enumerate(listed) for name in found}

    def by_tags(text):
        pairs, kinds = rjieba.tag(text), {"nr": "person", "ns": "place", "nt": "organization"}
        tagged = zip(sorted(spans(word for word, _ in pairs)), pairs, strict=True)
        return [(*span, kinds[tag]) for span, (_, tag) in tagged if tag in kinds]

    finders = {"hancut": lambda text: [n[1:] for n in hancut.entities(text)], "rjieba": by_tags}
    for system, find in finders.items():
        found = {(number, *name) for number, text in enumerate(texts) for name in find(text)}
        for wanted in [*types.values()], *([kind] for kind in types.values()):
            true, given = ({name for name in s if name[3] in wanted} for s in (gold, found))
            f1 = 200 * len(true & given) / (len(true) + len(given))
            print(f"Names, {system}, {', '.join(wanted)}: F1 {f1:.1f}")


def chart(points, path):
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "hancut", "font.size": 9})
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
    for at, label in enumerate(["Word F1 (higher is better)", "Crossings (lower is better)"]):
        for name, (time, *figures) in points.items():
            place = 1000 / time, figures[at]
            axes[at].plot(*place, "o", color="#c2410c" if "hancut" in name else "#64748b")
            shift, side = (6, "left") if name.startswith("rjieba") else (-6, "right")
            axes[at].annotate(name, place, (shift, -3), textcoords="offset points", ha=side)
        axes[at].set(xscale="log", xlabel="Million characters a second", title=label)
        axes[at].xaxis.set_major_formatter("{x:g}")
        axes[at].margins(0.15)
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peoples-daily", type=Path, help="199801.txt, to measure tags")
    parser.add_argument("--chart", type=Path, help="draw speed against accuracy in this file")
    arguments = parser.parse_args()
    jieba.setLogLevel(logging.ERROR)
    jieba_fast_dat.initialize()  # Otherwise it cuts with no dictionary.
    all_sets = gold_sets(arguments.data)
    news = (arguments.data / "timing/news.txt").read_text("utf-8").splitlines()
    all_points = words_table(all_sets, news[::4])
    scripts_agree(all_sets)
    unknown_words(all_sets)
    hints(all_sets["pku"])
    keywords(arguments.data / "retrieval/csl")
    titles(arguments.data / "measure/titles.bio")
    names(arguments.data / "measure/names.bio")
    if arguments.peoples_daily:
        tags(arguments.peoples_daily)
    if arguments.chart:
        defaults = {name: point for name, point in all_points.items() if "hancut " not in name}
        chart(defaults, arguments.chart)
