"""BERT with one linear head for each kind of label, and the units that it reads."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

import torch
from transformers import AutoTokenizer, BertModel

from recipe.labelfile import ENTITIES, UPOS

BASE = "google-bert/bert-base-chinese"
HEADS: dict[str, Sequence[str]] = {
    "word": "BMES",
    "fine": "BMES",
    "upos": UPOS[: UPOS.index("CLF")],
    "entity": ENTITIES,
    "classifier": ["no", "yes"],
}

# A unit is what one BERT position stands for. No word boundary falls inside one.
UNIT = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏＡ-Ｚａ-ｚ]+|\d+|\S")

# BERT's vocabulary lacks these marks, so each is given its nearest relative.
_MARKS = str.maketrans("“”‘’—–…", "「」『』--⋯")
_TOKENIZER = AutoTokenizer.from_pretrained(BASE)


class Teacher(torch.nn.Module):
    """Scores every label of every head at each unit."""

    def __init__(self) -> None:
        super().__init__()
        # Dropping attention weights would rule out the fused attention kernel.
        self.bert = BertModel.from_pretrained(
            BASE, add_pooling_layer=False, attention_probs_dropout_prob=0.0
        )
        width = self.bert.config.hidden_size
        self.heads = torch.nn.ModuleDict(
            {name: torch.nn.Linear(width, len(labels)) for name, labels in HEADS.items()}
        )

    def forward(self, batch: Sequence[list[int]]) -> dict[str, torch.Tensor]:
        """Return each head's logits as (sentence, unit, label), padded to the longest."""
        first, last = _TOKENIZER.cls_token_id, _TOKENIZER.sep_token_id
        ids = pad([[first, *units, last] for units in batch], 0)
        states = self.bert(ids, attention_mask=ids != 0).last_hidden_state[:, 1:-1]
        return {name: head(states).float() for name, head in self.heads.items()}


@cache
def unit_id(unit: str) -> int:
    """Return the id of the unit's first word piece."""
    if unit.isalnum():
        unit = unicodedata.normalize("NFKC", unit).lower()
    ids = _TOKENIZER.encode(unit.translate(_MARKS), add_special_tokens=False)
    return int(ids[0] if ids else _TOKENIZER.unk_token_id)


def pad(rows: Sequence[list[int]], filler: int) -> torch.Tensor:
    """Stack rows of different lengths."""
    width = max(map(len, rows))
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows])


def batches(lengths: Sequence[int], positions: int) -> Iterator[list[int]]:
    """Group indices of like length, so that little of a batch is padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * (lengths[index] + 2) > positions:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
