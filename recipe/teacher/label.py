"""Label the sources: `python -m recipe.teacher.label DATA CHECKPOINT WORK`.

The teacher's opinions are kept in WORK a shard at a time, so a stopped run carries on where
it was. With `--pack-only`, the shards finished so far are stored and no more are made.
"""

import argparse
import hashlib
import multiprocessing
import random
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from recipe.labelfile import FOLDER, UPOS, Cut, Labels, write_labels
from recipe.sources import HAN, NAMES, Source, read_source
from recipe.teacher.predict import ENTITY, FINE, POS, WORD, load, predict

SHARD_CHARACTERS = 25_000

# Sources take turns, so that a run cut short has some of each. These get more or fewer turns.
PACE = {"wikipedia": 3, "common-voice": 2.5, "ntrex": 4, "gcdt": 4, "tatoeba": 1.5, "entries": 8}
PACE |= {"oi-wiki": 0.6, "d2l": 0.6, "crosswoz": 0.6, "taiwan-law": 0.5, "prc-law": 0.5}

# The share of a line's Han trigrams that must be new to its source. Repeats teach little.
MIN_NOVELTY = dict.fromkeys(NAMES, 0.3) | {"taiwan-law": 0.5, "prc-law": 0.5}
MIN_NOVELTY |= dict.fromkeys(("gcdt", "gsd", "entries", "ntrex", "tatoeba"), 0)

# A boundary is unsure if the teacher gives the other choice more than this chance.
MAX_DOUBT = 0.15


class Shard(NamedTuple):
    """Some lines of a source, where they start in it, and the file for their opinions."""

    lines: tuple[str, ...]
    offsets: tuple[int, ...]
    path: Path


def novel_lines(text: str, min_novelty: float) -> Iterator[tuple[str, int]]:
    """Yield the distinct Chinese lines that are worth labelling, with their offsets."""
    offsets: dict[str, int] = {}
    offset = 0
    for line in text.split("\n"):
        offsets.setdefault(line, offset)
        offset += len(line) + 1
    lines = [line for line in offsets if HAN.search(line)]
    random.Random(0).shuffle(lines)
    seen: set[str] = set()
    for line in lines:
        if min_novelty:
            trigrams = {run[i : i + 3] for run in HAN.findall(line) for i in range(len(run) - 2)}
            if len(trigrams - seen) <= min_novelty * len(trigrams):
                continue
            seen |= trigrams
        yield line, offsets[line]


def shards(name: str, source: Source, work: Path) -> Iterator[Shard]:
    """Divide a source's lines into shards, each named after its content."""
    chosen = list(novel_lines(source.text, MIN_NOVELTY[name]))
    count = sum(len(line) for line, _ in chosen) // SHARD_CHARACTERS + 1
    for first in range(count):
        lines, offsets = zip(*chosen[first::count], strict=True)
        digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]
        yield Shard(lines, offsets, work / f"{name}-{digest}.npy")


_load_once = cache(load)


def label(checkpoint: Path, shard: Shard) -> None:
    """Save the teacher's opinions on a shard, whole or not at all."""
    unfinished = shard.path.with_suffix(".part.npy")
    np.save(unfinished, predict(_load_once(checkpoint), shard.lines))
    unfinished.rename(shard.path)
    print(f"{shard.path.name}: {sum(map(len, shard.lines))} characters", flush=True)


def pack(source: Source, finished: list[Shard]) -> Labels:
    """Turn opinions into decisions. Where people have cut the text, their cut stands."""
    opinions = np.zeros((len(source.text), 4), np.float16)
    labelled = np.zeros(len(source.text), bool)
    for shard in finished:
        spans = zip(shard.lines, shard.offsets, strict=True)
        places = np.concatenate([np.arange(len(line)) + offset for line, offset in spans])
        opinions[places] = np.load(shard.path)
        labelled[places] = True
    if source.gold_flag:
        column = WORD if source.gold_flag == Cut.WORD else FINE
        opinions[:, column] = 0
        opinions[source.gold_starts, column] = 1
    word, fine = opinions[:, WORD], opinions[:, FINE]
    unsure = np.minimum(word, 1 - word) > MAX_DOUBT
    cuts = ((word > 0.5) * Cut.WORD | (fine > 0.5) * Cut.FINE | unsure * Cut.UNSURE) * labelled
    pieces = opinions[cuts & (Cut.WORD | Cut.FINE) != 0]
    tags = pieces[:, ENTITY] * len(UPOS) + pieces[:, POS]
    return Labels(cuts.astype(np.uint8).tobytes(), tags.astype(np.uint8).tobytes())


def main() -> None:
    """Label what is still unlabelled, then store the labels."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds raw/ and train/")
    parser.add_argument("checkpoint", type=Path, help="made by recipe.teacher.finetune")
    parser.add_argument("work", type=Path, help="a folder for this checkpoint's shards")
    parser.add_argument("--pack-only", action="store_true")
    arguments = parser.parse_args()
    arguments.work.mkdir(exist_ok=True)
    FOLDER.mkdir(exist_ok=True)
    sources = {name: read_source(arguments.data, name) for name in NAMES}
    plan = {name: list(shards(name, sources[name], arguments.work)) for name in NAMES}
    if not arguments.pack_only:
        turns = sorted(
            (index / PACE.get(name, 1), shard)
            for name in NAMES
            for index, shard in enumerate(plan[name])
        )
        pending = [shard for _, shard in turns if not shard.path.exists()]
        # Processes, unlike torch's threads, do not wait for each other on a busy machine.
        with multiprocessing.Pool(initializer=torch.set_num_threads, initargs=(1,)) as pool:
            pool.map(partial(label, arguments.checkpoint), pending, chunksize=1)
    for name, source in sources.items():
        finished = [shard for shard in plan[name] if shard.path.exists()]
        write_labels(FOLDER / f"{name}.xz", source.text, pack(source, finished))


if __name__ == "__main__":
    main()
