"""Marks a query's matches in text, and shows them as snippets, HTML or terminal colour."""

from __future__ import annotations

import html
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, TypeAlias

from hancut._analysis.analyzer import Analyzer
from hancut._errors import QueryError
from hancut._native import search as native
from hancut._pickles import public
from hancut._terminal import harmless

from ._fields import Field
from ._settings import default_analyzer
from .query.plan import Node, Phrase, Text, wanted_leaves
from .query.planner import Planner

Span: TypeAlias = tuple[int, int]


@public("hancut.search")
@dataclass(frozen=True, slots=True)
class Highlight:
    """A text, or a snippet of one, with the spans that match a query.

    >>> highlight("南京市长江大桥", "大桥").html()
    '南京市长江<mark>大桥</mark>'
    """

    text: str
    spans: list[Span]
    """Sorted, merged `(start, end)` offsets into `text`, in code points."""
    start: int = 0
    """Where a snippet starts in the text that it was taken from."""
    value: int = 0
    """Which value of a list it was taken from."""
    _analyzer: Analyzer | None = field(default=None, repr=False, compare=False)
    _end: int | None = field(default=None, repr=False, compare=False)
    """Set for a snippet, which is shorter than its source if markup was left out."""

    @property
    def end(self) -> int:
        """Where a snippet ends in the text that it was taken from."""
        return self.start + len(self.text) if self._end is None else self._end

    def snippets(self, count: int = 3, length: int = 80) -> list[Highlight]:
        """The best passages of at most `length` characters, best first.

        They end between sentences, or else between words. A text without spans gives its opening.
        If the analyzer strips HTML, they hold no markup.
        """
        if count < 0 or length < 1:
            raise ValueError(f"count must be 0 or more and length 1 or more, not {count}, {length}")
        analyzer = self._analyzer or default_analyzer()
        size = len(self.text)
        passages = native.snippets(
            analyzer, self.text, self.spans, min(count, size), min(length, size), self._end is None
        )
        return [
            Highlight(text, spans, self.start + start, self.value, self._analyzer, self.start + end)
            for text, (start, end), spans in passages
        ]

    def to_dict(self) -> dict[str, Any]:
        """Its attributes and its `html`, as JSON can hold them."""
        place = {"start": self.start, "end": self.end, "value": self.value}
        return {"text": self.text, "spans": self.spans, **place, "html": self.html()}

    def html(self, before: str = "<mark>", after: str = "</mark>") -> str:
        """The text, escaped for HTML, with `before` and `after` around each span."""
        return self._render(before, after, lambda text: html.escape(harmless(text)))

    def ansi(self, before: str = "\x1b[1;31m", after: str = "\x1b[0m") -> str:
        """The text for a terminal, with the spans in colour and its own controls made visible."""
        return self._render(before, after, harmless)

    def __setstate__(self, state: list[Any]) -> None:
        # The pickles of 0.1.0 end before `_end`.
        for name, value in zip_longest(self.__slots__, state):
            object.__setattr__(self, name, value)

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        style = "white-space:pre-wrap;overflow-wrap:anywhere"
        opening = f'<span lang="zh" class="tex2jax_ignore mathjax_ignore" style="{style}">'
        return f"{opening}{self.html()}</span>"

    def _render(self, before: str, after: str, escape: Callable[[str], str]) -> str:
        if escape(self.text) == self.text:
            escape = str
        pieces = []
        at = 0
        for start, end in self.spans:
            pieces += [escape(self.text[at:start]), before, escape(self.text[start:end]), after]
            at = end
        return "".join(pieces) + escape(self.text[at:])


@public("hancut.search")
def highlight(
    text: str, query: str, analyzer: Analyzer | None = None, *, syntax: bool = True
) -> Highlight:
    """Mark what `query` matches in `text`, with no index.

    The query is read as by `TantivyIndex.query`, with field names ignored. If it is malformed,
    or `syntax` is false, it is read as plain text.

    >>> highlight("市长走过长江大桥", "长江大桥").spans
    [(4, 8)]
    """
    analyzer = analyzer or default_analyzer()
    planner = Planner(analyzer, {"text": Field()}, lenient=True)
    try:
        plan = planner.query(query) if syntax else planner.plain(query)
    except QueryError:
        plan = planner.plain(query)
    return highlight_alone(analyzer, plan, "text", text)


def highlight_alone(analyzer: Analyzer, plan: Node, name: str, text: str) -> Highlight:
    """Highlight a text as if it were a value of the field `name`."""
    return Highlight(text, matcher(analyzer, plan, name).spans(text), _analyzer=analyzer)


def matcher(analyzer: Analyzer, plan: Node, name: str, pinyin: bool = False) -> native.Matcher:
    """Compile the part of a plan that marks text in the field `name`."""
    leaves = list(wanted_leaves(plan))
    texts = [leaf.reading for leaf in leaves if isinstance(leaf, Text) and name in leaf.fields]
    phrases = (leaf for leaf in leaves if isinstance(leaf, Phrase) and leaf.field == name)
    distinct = {(leaf.runs, leaf.slop, leaf.prefix, leaf.suffix) for leaf in phrases}
    return native.Matcher(analyzer, texts, list(distinct), pinyin)
