"""Fine-tune the teacher: `python -m recipe.teacher.finetune DATA CHECKPOINT`."""

import argparse
import random
from pathlib import Path
from typing import NamedTuple

import torch
from transformers import get_linear_schedule_with_warmup

from recipe.gold import GoldWord, read_conllu, read_gcdt, read_gsd
from recipe.teacher.network import HEADS, UNIT, Teacher, batches, pad, unit_id

# How often GCDT is read in each epoch: it is half the size of GSD and sets the standard.
GCDT_REPEATS = (1, 2)
BATCH_POSITIONS = 768
FROZEN_LAYERS = 3
ENCODER_RATE = 8e-5
HEAD_RATE = 1e-3
UNLABELLED = -100


class Example(NamedTuple):
    """A sentence's unit ids and, for each head, a label for each unit."""

    ids: list[int]
    targets: dict[str, list[int]]


def example(sentence: list[GoldWord], standard: str) -> Example:
    """Spread word labels over units. `standard` names the head that learns the cut."""
    result = Example([], {head: [] for head in HEADS})
    for word in sentence:
        units = UNIT.findall(word.text)
        places = "S" if len(units) == 1 else "B" + "M" * (len(units) - 2) + "E"
        labels = {"upos": word.upos, "entity": word.entity}
        if word.is_classifier is not None:
            labels["classifier"] = "yes" if word.is_classifier else "no"
        for unit, place in zip(units, places, strict=True):
            labels[standard] = place
            result.ids.append(unit_id(unit))
            for head, targets in result.targets.items():
                label = labels.get(head)
                targets.append(HEADS[head].index(label) if label else UNLABELLED)
            labels["entity"] = word.entity and word.entity.replace("B-", "I-")
    return result


def schedule(train: Path) -> list[list[Example]]:
    """Return every batch of every epoch, in order."""
    gcdt = [
        example(sentence, "word")
        for path in sorted(train.glob("gcdt-*.txt"))
        for sentence in read_gcdt(path)
    ]
    gsd = [
        example(sentence, "fine")
        for sentence in (
            *read_gsd(train / "gsd-simplified.tsv"),
            *read_conllu(train / "gsd-simplified-dev.conllu"),
        )
    ]
    steps = []
    for repeats in GCDT_REPEATS:
        epoch: list[list[Example]] = []
        for repeat in range(repeats):
            examples = gcdt + gsd[repeat::repeats]
            random.shuffle(examples)
            groups = list(batches([len(e.ids) for e in examples], BATCH_POSITIONS))
            random.shuffle(groups)
            epoch += ([examples[index] for index in group] for group in groups)
        steps += epoch
    return steps


def loss(teacher: Teacher, batch: list[Example]) -> torch.Tensor:
    """Sum the heads' cross-entropies, so that every label weighs the same."""
    with torch.autocast("cpu", torch.bfloat16):
        logits = teacher([e.ids for e in batch])
    losses = [
        torch.nn.functional.cross_entropy(
            logits[head].flatten(0, 1),
            pad([e.targets[head] for e in batch], UNLABELLED).flatten(),
            ignore_index=UNLABELLED,
            reduction="sum",
        )
        * (2 if head == "word" else 1)
        for head in HEADS
    ]
    return torch.stack(losses).sum() / BATCH_POSITIONS


def finetune(train: Path) -> Teacher:
    """Train a teacher on the corpora in `train`."""
    random.seed(0)
    torch.manual_seed(0)
    steps = schedule(train)
    teacher = Teacher().train()
    for frozen in (teacher.bert.embeddings, teacher.bert.encoder.layer[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    optimizer = torch.optim.AdamW(
        [
            {"params": teacher.bert.parameters(), "lr": ENCODER_RATE},
            {"params": teacher.heads.parameters(), "lr": HEAD_RATE},
        ],
        fused=True,
    )
    rates = get_linear_schedule_with_warmup(optimizer, len(steps) // 20, len(steps))
    for step, batch in enumerate(steps):
        value = loss(teacher, batch)
        value.backward()
        optimizer.step()
        optimizer.zero_grad()
        rates.step()
        if step % 20 == 0:
            print(f"step {step} of {len(steps)}: loss {value.item():.3f}", flush=True)
    return teacher


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds train/")
    parser.add_argument("checkpoint", type=Path, help="where to save the weights")
    arguments = parser.parse_args()
    torch.save(finetune(arguments.data / "train").state_dict(), arguments.checkpoint)
