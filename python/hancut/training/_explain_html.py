"""Draws an explanation as SVG: a trellis of tags, or a graph of words."""

import html
import itertools
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from hancut._terminal import printable, width

from ._steps import TRELLIS_METHODS, Choice, Step, number

# In pixels.
_LINE_WIDTH = 900
_HALF_CHARACTER = 9
_ROW = 40
_NODE_HEIGHT = 28
_HEAD = 30
_GAP = 14
_SCORE_WIDTH = 44
# Unknown words can start anywhere, so only the close ones are drawn.
_CLOSE = 6.0
_MOST_TAGS = 5
_LONGEST_LABEL = 32

_STYLE = """<style>
.hancut{font:14px system-ui,sans-serif;color:#1c2733;background:#fff;padding:12px}
.hancut p{margin:0 0 10px;max-width:900px}.hancut .note{color:#55626f}
.hancut .word{font-size:18px;background:#e6eef8;border-radius:4px;padding:0 5px;margin:2px 0;
display:inline-block;overflow-wrap:anywhere}
.hancut .pictures{overflow-x:auto}.hancut svg{display:block;max-width:none;margin-bottom:14px}
.hancut text{text-anchor:middle;fill:#1c2733;font-size:13px}
.hancut .head{font-size:18px}.hancut .margin{fill:#55626f}
.hancut tspan{font-size:11px}
.hancut rect{fill:#f4f6f8;stroke:#c3ccd5}
.hancut .rival rect{fill:#fff3dc;stroke:#c77700}
.hancut .chosen rect{fill:#1a5fb4;stroke:#1a5fb4}.hancut .chosen text{fill:#fff}
.hancut .unknown rect{stroke-dasharray:4 3;stroke-width:2}
.hancut path{fill:none;stroke:#d5dce3}.hancut path.chosen{stroke:#1a5fb4;stroke-width:3}
</style>"""

# Left, top and right.
Box = tuple[float, float, float]


def page(method: str, words: list[str], steps: list[Step]) -> str:
    """A whole HTML document."""
    title = _text(" / ".join(words[:12]))
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width"><title>{title}</title></head>'
        f"<body>{figure(method, words, steps)}</body></html>\n"
    )


def figure(method: str, words: list[str], steps: list[Step]) -> str:
    """A fragment of HTML, whose styles touch nothing around it."""
    is_trellis = method in TRELLIS_METHODS
    cut = " ".join(f'<span class="word">{_text(word)}</span>' for word in words)
    note = f"Method: {method}. Blue is the chosen path and amber the closest rival. "
    if method in ("perceptron", "hmm"):
        note += "B, M and E are the beginning, middle and end of a word; S is a word by itself. "
    elif not is_trellis:
        note += "Dashes mark words that the dictionary lacks. "
    note += "Small numbers are scores; + is how far the next-best path falls behind."
    pictures = "".join(
        _trellis(line, method != "tagger") if is_trellis else _word_graph(line)
        for line in _lines(steps, is_trellis)
    )
    caption = f'<p lang="zh">{cut}</p><p class="note">{note}</p>'
    return f'<div class="hancut">{_STYLE}{caption}<div class="pictures">{pictures}</div></div>'


def _text(text: str) -> str:
    return html.escape(_visible(text))


def _visible(text: str) -> str:
    shown = printable(text).encode("utf-8", "backslashreplace").decode()
    return "␣" * len(shown) if shown.isspace() else shown


def _short(text: str) -> str:
    """A long address or number would stretch the picture, and the caption has it whole."""
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"


def _room(text: str) -> int:
    return max(62, width(_visible(_short(text))) * _HALF_CHARACTER) + _GAP


def _columns(step: Step) -> list[tuple[int, str]]:
    """A chosen word's start and text for each column: a wide character, or a run of others."""
    word = step.chosen
    edges = {edge for rival in step.rivals for edge in (rival.start, rival.end)}
    for at, character in enumerate(word.text, word.start):
        if character.isalpha() and width(character) == 2:
            edges |= {at, at + 1}
    starts = [word.start, *sorted(edge for edge in edges if word.start < edge < word.end)]
    return [
        (start, word.text[start - word.start : end - word.start])
        for start, end in itertools.pairwise([*starts, word.end])
    ]


def _graph_room(text: str) -> int:
    """A node may be one column wide, and it holds a score too."""
    return max(_room(""), _room(text) + _SCORE_WIDTH * (len(text) > 1))


def _lines(steps: list[Step], is_trellis: bool) -> Iterator[list[Step]]:
    line: list[Step] = []
    used = 0
    for step in steps:
        room = (
            _column_room(step)
            if is_trellis
            else sum(_graph_room(text) for _, text in _columns(step))
        )
        if line and used + room > _LINE_WIDTH:
            yield line
            line, used = [], 0
        line.append(step)
        used += room
    if line:
        yield line


def _column_room(step: Step) -> int:
    labels = (f"{choice.label}1234" for choice in [step.chosen, *step.rivals])
    return max(map(_room, [step.chosen.text, *labels]))


def _trellis(steps: list[Step], is_bmes: bool) -> str:
    edges = [0, *itertools.accumulate(map(_column_room, steps))]
    boxes: dict[Choice, Box] = {}
    for step, (left, right) in zip(steps, itertools.pairwise(edges), strict=True):
        column = sorted([step.chosen, *step.rivals[: _MOST_TAGS - 1]], key=lambda c: -c.score)
        for rank, choice in enumerate(column):
            row = "BMES".index(choice.label) if is_bmes else rank
            boxes[choice] = left, _HEAD + row * _ROW, right
    heads = [
        (step.chosen.text, *span)
        for step, span in zip(steps, itertools.pairwise(edges), strict=True)
    ]
    return _svg(steps, boxes, heads, is_trellis=True, is_bmes=is_bmes)


def _word_graph(steps: list[Step]) -> str:
    starts, texts = zip(*(column for step in steps for column in _columns(step)), strict=True)
    edges = [0, *itertools.accumulate(map(_graph_room, texts))]
    rivals = {
        choice: None
        for step in steps
        for rank, choice in enumerate(step.rivals)
        if choice.label == "known" or rank == 0 or choice.loss < _CLOSE
    }
    boxes: dict[Choice, Box] = {}
    taken: set[tuple[int, int]] = set()
    for choice in [*(step.chosen for step in steps), *sorted(rivals, key=lambda c: c.loss)]:
        places = range(bisect_left(starts, choice.start), bisect_left(starts, choice.end))
        row = next(row for row in itertools.count() if all((row, at) not in taken for at in places))
        taken.update((row, at) for at in places)
        boxes[choice] = edges[places.start], _HEAD + row * _ROW, edges[places.stop]
    heads = [(text, *span) for text, span in zip(texts, itertools.pairwise(edges), strict=True)]
    return _svg(steps, boxes, heads, is_trellis=False, is_bmes=False)


def _svg(
    steps: list[Step],
    boxes: dict[Choice, Box],
    heads: list[tuple[str, int, int]],
    *,
    is_trellis: bool,
    is_bmes: bool,
) -> str:
    roles = {step.rivals[0]: "rival" for step in steps if step.rivals}
    roles |= {step.chosen: "chosen" for step in steps}
    parts = [_label(_text(_short(text)), "head", left, right, 20) for text, left, right in heads]
    starting = defaultdict(list)
    for choice in boxes:
        starting[choice.start].append(choice)
    links = [
        (roles.get(one) == roles.get(other) == "chosen", boxes[one], boxes[other])
        for one in boxes
        for other in starting[one.end]
        if not is_bmes or (one.label in "BM") == (other.label in "ME")
    ]
    for is_chosen, (_, top, at), (_, next_top, _) in sorted(links):
        leaves, enters = (edge + _NODE_HEIGHT / 2 for edge in (top, next_top))
        points = f"M{at - _GAP / 2} {leaves}L{at + _GAP / 2} {enters}"
        parts.append(f'<path class="{"chosen" if is_chosen else ""}" d="{points}"/>')
    for choice, box in boxes.items():
        classes = roles.get(choice, "") + " unknown" * (choice.label == "unknown")
        # A word that runs over the line's end shows only its part on this line.
        before, after = steps[0].chosen.start - choice.start, choice.end - steps[-1].chosen.end
        shown = choice.text[max(0, before) : len(choice.text) - max(0, after)]
        shown = "…" * (before > 0) + shown + "…" * (after > 0)
        parts.append(_node(choice, choice.label if is_trellis else shown, classes, box))
    bottom = max(top for _, top, _ in boxes.values()) + _ROW + 8
    for step in steps:
        if step.margin is not None:
            left, _, right = boxes[step.chosen]
            parts.append(_label(f"{step.margin:+.1f}", "margin", left, right, bottom))
    across = heads[-1][2]
    size = f'width="{across}" height="{bottom + 8}"'
    return f'<svg lang="zh" {size}>{"".join(parts)}</svg>'


def _label(markup: str, style: str, left: float, right: float, baseline: float) -> str:
    return f'<text class="{style}" x="{(left + right) / 2}" y="{baseline}">{markup}</text>'


def _node(choice: Choice, name: str, classes: str, box: Box) -> str:
    left, top, right = box
    tip = f"{choice.text} {choice.label}: score {choice.score:.2f}, {choice.loss:.2f} behind"
    size = f'width="{right - left - _GAP}" height="{_NODE_HEIGHT}"'
    shape = f'<rect x="{left + _GAP / 2}" y="{top}" {size} rx="6"/>'
    markup = f"{_text(_short(name))} <tspan>{number(choice.score)}</tspan>"
    label = _label(markup, "", left, right, top + 19)
    return f'<g class="{classes}"><title>{_text(tip)}</title>{shape}{label}</g>'
