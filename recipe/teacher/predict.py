"""Ask the teacher about each character of some lines."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from recipe.labelfile import UPOS
from recipe.script import simplified
from recipe.teacher.network import UNIT, Teacher, batches, unit_id
from recipe.teacher.quantize import quantized

# A row for each character: the chances that a word and that a fine word start there, then
# the indices of its part of speech and its entity label.
Opinions = NDArray[np.float16]
WORD, FINE, POS, ENTITY = range(4)

BATCH_POSITIONS = 768

# At most 160 characters, ending at the best available pause.
_WINDOW = re.compile(r".{1,160}$|.{20,159}[。！？；]|.{20,159}[，、,\s]|.{160}")


def load(checkpoint: Path) -> Teacher:
    """Load a fine-tuned teacher, ready to label."""
    teacher = Teacher()
    teacher.load_state_dict(torch.load(checkpoint))
    return quantized(teacher)


@torch.inference_mode()
def predict(teacher: Teacher, lines: Sequence[str]) -> Opinions:
    """Return the teacher's opinions on the characters of all the lines, end to end."""
    windows = list(_windows(lines))
    opinions = np.zeros((sum(map(len, lines)), 4), np.float16)
    for batch in batches([len(ids) for ids, _ in windows], BATCH_POSITIONS):
        rows = _opinions(teacher([windows[index][0] for index in batch]))
        for index, row in zip(batch, rows, strict=True):
            starts = windows[index][1]
            opinions[starts] = row[: len(starts)]
    # BERT never sees white space, which always stands alone.
    blank = np.array([character.isspace() for line in lines for character in line])
    opinions[blank | np.roll(blank, 1), :POS] = 1
    return opinions


def _windows(lines: Sequence[str]) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the ids of each window's units, and where they start in the joined lines."""
    offset = 0
    for line in lines:
        for window in _WINDOW.findall(simplified(line)):
            if units := list(UNIT.finditer(window)):
                yield [unit_id(u[0]) for u in units], [offset + u.start() for u in units]
            offset += len(window)


def _opinions(logits: dict[str, torch.Tensor]) -> NDArray[np.float32]:
    is_classifier = logits["classifier"].argmax(-1) == 1
    columns = (
        _start_chances(logits["word"]),
        _start_chances(logits["fine"]),
        logits["upos"].argmax(-1).masked_fill(is_classifier, UPOS.index("CLF")),
        logits["entity"].argmax(-1),
    )
    return torch.stack([column.float() for column in columns], -1).numpy()


def _start_chances(logits: torch.Tensor) -> torch.Tensor:
    """Average the views of the units on both sides of each gap."""
    begin, _, end, single = logits.softmax(-1).unbind(-1)
    chances = (begin + single + (end + single).roll(1, -1)) / 2
    chances[:, 0] = 1
    return chances
