"""Choose what the teacher labels, and in which order: `python -m recipe.teacher.plan DATA WORK`.

The teacher is slow, so its time goes to the passages that the installed model has most to learn
from: where its second-best cut comes close, where the word lists disagree, and where it meets
unknown words or the names of organisations.
"""

import argparse
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path

import hancut
from recipe.labelfile import labels_so_far
from recipe.sources import HAN, NAMES, is_held_out, lines, passages, read_source

SHARD_CHARACTERS = 20_000
# Their words were cut by people, or they are the word lists' entries, so all of them is wanted.
LABELLED_WHOLE = ("gcdt", "gsd", "entries")

RIVALS = 3
# A rival cut that is this far behind the best counts for 1/e of a tie.
CLOSE_SCORE = 30
# What each kind of doubt is worth beside a tie between two cuts that cross.
FINER_OR_COARSER = 0.25
LISTS_DISAGREE = 0.5
UNKNOWN_WORD = 0.2
ORGANISATION = 0.2

_ORGANISATION = re.compile(
    r"\w\w(公司|集[团團]|[银銀]行|大[学學]|[学學医醫]院|研究[所院]|[委协協][员員]?[会會]|[总總]局|[党黨])"
)

Doubts = dict[str, float]


def doubts(passage: str, student: hancut.Segmenter, lists: hancut.Segmenter) -> Doubts:
    """Return the stretches of a passage that the student may have cut wrongly, with weights."""
    (best, top), *rivals = student.nbest(passage, 1 + RIVALS)
    found = {name[0]: ORGANISATION for name in _ORGANISATION.finditer(passage)}
    listed = lists.cut(passage)
    for stretch, crosses in _differences(best, listed):
        if crosses:
            found[stretch] = LISTS_DISAGREE
        elif stretch in best:
            found[stretch] = UNKNOWN_WORD
    for rival, score in rivals:
        for stretch, crosses in _differences(best, rival):
            weight = math.exp((score - top) / CLOSE_SCORE) * (1 if crosses else FINER_OR_COARSER)
            found[stretch] = max(weight, found.get(stretch, 0))
    return {stretch: weight for stretch, weight in found.items() if HAN.fullmatch(stretch)}


def _differences(one: list[str], other: list[str]) -> Iterator[tuple[str, bool]]:
    """Yield each stretch that two cuts differ in, and whether both of them cut it."""
    text = "".join(one)
    ends, other_ends = (set(accumulate(map(len, cut), initial=0)) for cut in (one, other))
    only_one, only_other = ends - other_ends, other_ends - ends
    for start, end in pairwise(sorted(ends & other_ends)):
        if end - start > 1:
            inside = range(start + 1, end)
            cut_by = (not only_one.isdisjoint(inside)) + (not only_other.isdisjoint(inside))
            if cut_by:
                yield text[start:end], cut_by == 2


def ranked(text: str, places: list[slice], asked: Counter[str]) -> list[tuple[float, slice]]:
    """Give each passage its worth for each character, best first.

    A doubt is worth less each time that it has been `asked` in a better passage.
    """
    student, lists = hancut.Segmenter(), hancut.Segmenter(method="graph")
    distinct = {text[place]: place for place in places if HAN.search(text[place])}
    doubted = [(doubts(passage, student, lists), place) for passage, place in distinct.items()]

    def worth(item: tuple[Doubts, slice]) -> float:
        found, place = item
        total = sum(weight / (1 + asked[stretch]) for stretch, weight in found.items())
        # A short passage gives the teacher too little context.
        return total / (place.stop - place.start + 8)

    result = []
    for item in sorted(doubted, key=worth, reverse=True):
        result.append((worth(item), item[1]))
        asked.update(item[0].keys())
    return sorted(result, key=lambda item: -item[0])


def shards(valued: list[tuple[float, slice]]) -> Iterator[tuple[float, list[tuple[int, int]]]]:
    """Group places into shards, each with the worth of its first."""
    shard: list[tuple[int, int]] = []
    size, first = 0, 0.0
    for index, (worth, place) in enumerate(valued, 1):
        first = first if shard else worth
        shard.append((place.start, place.stop))
        size += place.stop - place.start
        if size >= SHARD_CHARACTERS or index == len(valued):
            yield first, shard
            shard, size = [], 0


def plan(data: Path, names: list[str]) -> list[tuple[str, list[tuple[int, int]]]]:
    """Return the shards that these sources still lack, in the order of labelling."""
    turns = []
    asked: Counter[str] = Counter()
    for name in names:
        text = read_source(data, name).text
        cuts = labels_so_far(name, text).cuts
        whole, optional = [], []
        for line in lines(text):
            if name not in LABELLED_WHOLE and not is_held_out(name, text, line):
                optional += (part for part in passages(text, line) if not any(cuts[part]))
            elif not any(cuts[line]):
                whole.append((math.inf, line))
        for valued in whole, ranked(text, optional, asked):
            turns += ((worth, name, shard) for worth, shard in shards(valued))
    return [(name, shard) for _, name, shard in sorted(turns, key=lambda turn: -turn[0])]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds raw/ and train/")
    parser.add_argument("work", type=Path, help="a new folder for the plan and the teacher's work")
    parser.add_argument("--sources", nargs="+", choices=NAMES, default=NAMES, metavar="NAME")
    arguments = parser.parse_args()
    arguments.work.mkdir()
    (arguments.work / "plan.json").write_text(
        json.dumps(plan(arguments.data, arguments.sources)), encoding="utf-8"
    )
