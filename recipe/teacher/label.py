"""Label the sources: `python -m recipe.teacher.label DATA CHECKPOINT WORK`.

WORK holds the plan that `recipe.teacher.plan` made. The teacher's opinions are kept there a shard
at a time, so a stopped run carries on where it was. With `--pack-only`, the shards finished so far
are stored and no more are made.
"""

import argparse
import json
import multiprocessing
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from recipe.labelfile import FOLDER, UPOS, Cut, Labels, labels_so_far, write_labels
from recipe.sources import Source, read_source
from recipe.teacher.predict import ENTITY, FINE, POS, WORD, load, predict

# A boundary is unsure if the teacher gives the other choice more than this chance.
MAX_DOUBT = 0.15
STARTS_PIECE = Cut.WORD | Cut.FINE


class Shard(NamedTuple):
    """Some passages of a source, by their start and end, and the file for their opinions."""

    source: str
    spans: list[tuple[int, int]]
    path: Path


_load_once = cache(load)
_read_once = cache(read_source)


def label(data: Path, checkpoint: Path, shard: Shard) -> None:
    """Save the teacher's opinions on a shard, whole or not at all."""
    text = _read_once(data, shard.source).text
    passages = [text[start:end] for start, end in shard.spans]
    unfinished = shard.path.with_suffix(".part.npy")
    np.save(unfinished, predict(_load_once(checkpoint), passages))
    unfinished.rename(shard.path)
    print(f"{shard.path.name}: {sum(map(len, passages))} characters", flush=True)


def pack(source: Source, stored: Labels, finished: list[Shard]) -> Labels:
    """Add the opinions to the `stored` labels. Where people have cut the text, their cut stands."""
    opinions = np.zeros((len(source.text), 4), np.float16)
    labelled = np.zeros(len(source.text), bool)
    for shard in finished:
        places = np.concatenate([np.arange(*span) for span in shard.spans])
        opinions[places] = np.load(shard.path)
        labelled[places] = True
    if source.gold_flag:
        column = WORD if source.gold_flag == Cut.WORD else FINE
        opinions[:, column] = 0
        opinions[source.gold_starts, column] = 1
    word, fine = opinions[:, WORD], opinions[:, FINE]
    unsure = np.minimum(word, 1 - word) > MAX_DOUBT
    new_cuts = (word > 0.5) * Cut.WORD | (fine > 0.5) * Cut.FINE | unsure * Cut.UNSURE
    new_tags = opinions[:, ENTITY] * len(UPOS) + opinions[:, POS]

    cuts, tags = np.frombuffer(stored.cuts, np.uint8).copy(), np.zeros(len(source.text), np.uint8)
    tags[cuts & STARTS_PIECE != 0] = np.frombuffer(stored.tags, np.uint8)
    cuts[labelled], tags[labelled] = new_cuts[labelled], new_tags[labelled]
    return Labels(cuts.tobytes(), tags[cuts & STARTS_PIECE != 0].tobytes())


def main() -> None:
    """Label what is still unlabelled, then store the labels."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds raw/ and train/")
    parser.add_argument("checkpoint", type=Path, help="made by recipe.teacher.finetune")
    parser.add_argument("work", type=Path, help="made by recipe.teacher.plan")
    parser.add_argument("--processes", type=int, help="default: one for each core")
    parser.add_argument("--pack-only", action="store_true")
    arguments = parser.parse_args()
    plan = json.loads((arguments.work / "plan.json").read_text(encoding="utf-8"))
    shards = [
        Shard(name, spans, arguments.work / f"{turn}-{name}.npy")
        for turn, (name, spans) in enumerate(plan)
    ]
    if not arguments.pack_only:
        pending = [shard for shard in shards if not shard.path.exists()]
        # Processes, unlike torch's threads, do not wait for each other on a busy machine.
        with multiprocessing.Pool(arguments.processes, torch.set_num_threads, (1,)) as pool:
            pool.map(partial(label, arguments.data, arguments.checkpoint), pending, chunksize=1)
    for name in {shard.source for shard in shards}:
        source = read_source(arguments.data, name)
        finished = [shard for shard in shards if shard.source == name and shard.path.exists()]
        labels = pack(source, labels_so_far(name, source.text), finished)
        write_labels(FOLDER / f"{name}.xz", source.text, labels)


if __name__ == "__main__":
    main()
