"""Measures what dictionaries do to the cut: `python benchmarks/dictionaries.py DATA`.

DATA holds measure/pku.txt. Further arguments are more dictionaries, such as IK's.
Needs the `bench` extra, for jieba's dictionary.
"""

import argparse
import itertools
import random
import tempfile
from pathlib import Path

import jieba

import hancut

NAMES = 3000


def with_dictionary(words, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "words.txt")
        path.write_text("\n".join(words), "utf-8")
        return hancut.Segmenter().with_dictionary(path, **options)


def planted(names, sentences, generator):
    """The share of `names` that are whole when each is put between two words of a sentence."""
    segmenter, whole = with_dictionary(names), 0
    for name in names:
        words = generator.choice(sentences)
        at = generator.randint(0, len(words))
        before, after = "".join(words[:at]), "".join(words[at:])
        token = name, len(before), len(before + name)
        whole += token in segmenter.tokenize(before + name + after)
    return whole / len(names)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("dictionaries", nargs="*", type=Path)
    arguments = parser.parse_args()
    gold = list(hancut.read_corpus(arguments.data / "measure/pku.txt"))
    lines = Path(jieba.__file__).with_name("dict.txt").read_text("utf-8").splitlines()
    rows = sorted((line.split() for line in lines), key=lambda row: -int(row[1]))
    words = [row[0] for row in rows]
    characters = [word for word in words if len(word) == 1]

    print("| Dictionary | F1 | Crossings | Entries whole alone |\n|---|---|---|---|")
    lists = {"jieba's words": words, "5,000 characters": characters[:5000]}
    ways = {"": {}, ", as hints": {"hints": True}, ", forced": {"force": True}}
    cases = [("None", [], {})]
    cases += [(a + b, lists[a], ways[b]) for a, b in itertools.product(lists, ways)]
    cases += [
        (path.name, path.read_text("utf-8-sig").split(), {}) for path in arguments.dictionaries
    ]
    for name, entries, options in cases:
        segmenter = with_dictionary(entries, **options)
        score = hancut.evaluate(segmenter, gold)
        whole = sum(len(cut) == 1 for cut in segmenter.cut_batch(entries)) / max(len(entries), 1)
        print(f"| {name} | {100 * score.f1:.2f} | {score.crossings:.2f} | {whole:.1%} |")

    print("\n| Invented names of | Whole in a sentence |\n|---|---|")
    generator = random.Random(1)
    for common, length in itertools.product([500, 3500], [2, 3, 4]):
        drawn = ("".join(generator.choices(characters[:common], k=length)) for _ in range(NAMES))
        share = planted(sorted(set(drawn).difference(words)), gold, generator)
        print(f"| {length} of the {common} commonest characters | {share:.1%} |")


if __name__ == "__main__":
    main()
