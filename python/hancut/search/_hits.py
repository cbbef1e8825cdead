"""Search results."""

from __future__ import annotations

import html
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Any, TypeAlias, overload

from hancut._analysis.analyzer import Analyzer
from hancut._errors import QueryError
from hancut._native import search as native
from hancut._pickles import public
from hancut._terminal import harmless

from ._documents import as_given, look_up, text_values
from ._fields import Field, Value
from ._headings import Heading, HeadingScorer, best_section
from ._highlight import Highlight, Span, matcher
from ._old_hits import old_highlights
from .query.plan import Node

Highlights: TypeAlias = dict[str, list[Highlight]]
Facets: TypeAlias = dict[str, list[tuple[Value | datetime, int]]]

_STYLE = "margin:.6em 0;overflow-wrap:anywhere"


class Highlighter:
    """Highlights the hits of one search, compiling each field's matcher when first needed."""

    def __init__(
        self, analyzer: Analyzer, fields: Mapping[str, Field], plan: Node, text: str
    ) -> None:
        self.headings = HeadingScorer(analyzer, text)
        self.names = [name for name, field in fields.items() if field.kind == "text"]
        self._analyzer = analyzer
        self._fields = fields
        self._plan = plan
        self._matchers: dict[str, native.Matcher] = {}

    def highlight(self, name: str, given: object) -> list[Highlight]:
        """One highlight for each value of a field."""
        if name not in self._matchers:
            self._matchers[name] = matcher(
                self._analyzer, self._plan, name, self._fields[name].pinyin
            )
        spans = self._matchers[name].spans
        return [
            Highlight(text, spans(text), 0, value, self._analyzer)
            for value, text in enumerate(text_values(given))
        ]


@public("hancut.search")
class Hit:
    """A document that matches a query.

    Attributes:
        id: The document's id, as it was given.
        score: Its relevance, or `None` when hits are sorted by a field.
        doc: The document, as it was given.
    """

    __slots__ = ("_heading", "_highlighter", "_highlights", "doc", "id", "score")

    def __init__(
        self,
        doc: dict[str, Any],
        score: float | None,
        highlighter: Highlighter | Highlights,
        heading: Heading | None = None,
    ) -> None:
        self.id: str | int = doc["id"]
        self.score = score
        self.doc = as_given(doc)
        # An unpickled hit has every highlight already, and its heading.
        self._heading = heading
        self._highlighter = None if isinstance(highlighter, dict) else highlighter
        self._highlights = highlighter if isinstance(highlighter, dict) else {}

    @property
    def _names(self) -> list[str]:
        return self._highlighter.names if self._highlighter else list(self._highlights)

    @property
    def spans(self) -> dict[str, Any]:
        """For each text field, the `(start, end)` of its matches in the original text.

        A field that holds a list has a list of spans for each of its values.
        """
        spans: dict[str, list[Span] | list[list[Span]]] = {}
        for name in self._names:
            values = [value.spans for value in self.highlights(name)]
            spans[name] = values if isinstance(look_up(self.doc, name), list) else values[0]
        return spans

    @property
    def heading(self) -> Heading | None:
        """In a page of Markdown or HTML, the heading of the section that answers best."""
        if not self.doc.get("headings") or "body" not in self._names:
            return None
        best = self.snippets("body", 1)
        scorer = self._highlighter.headings if self._highlighter else None
        return self._heading or (best_section(self.doc, best[0], scorer) if best else None)

    def highlights(self, field: str) -> list[Highlight]:
        """Each value of a text field, whole, with its spans."""
        if field not in self._highlights:
            if not self._highlighter or field not in self._names:
                raise QueryError(
                    f"{field!r} is not among the text fields: {', '.join(self._names)}"
                )
            self._highlights[field] = self._highlighter.highlight(field, look_up(self.doc, field))
        return self._highlights[field]

    def snippets(self, field: str, count: int = 3, length: int = 80) -> list[Highlight]:
        """The best passages of a text field, best first, or its opening if nothing matches."""
        values = self.highlights(field)
        if len(values) == 1:
            return values[0].snippets(count, length)
        marked = [value for value in values if value.spans] or values[:1]
        found = [snippet for value in marked for snippet in value.snippets(count, length)]
        return sorted(found, key=_marked_length, reverse=True)[:count]

    def summary(self, count: int = 2, length: int = 80) -> dict[str, list[Highlight]]:
        """The snippets of the fields that match, or else the opening of every text field."""
        names = self._names
        marked = [name for name in names if any(value.spans for value in self.highlights(name))]
        snippets = {name: self.snippets(name, count, length) for name in marked or names}
        return {name: found for name, found in snippets.items() if found}

    def to_dict(self) -> dict[str, Any]:
        """Its `id`, `score`, `spans`, `snippets`, `heading` and `doc`, as JSON can hold them.

        The snippets are those of `summary`, dates become ISO 8601 strings, and decimals floats.
        """
        snippets = {name: [s.to_dict() for s in found] for name, found in self.summary().items()}
        record = {"id": self.id, "score": self.score, "spans": self.spans, "snippets": snippets}
        return _plain(
            record | {"heading": (heading := self.heading) and heading._asdict(), "doc": self.doc}
        )

    def __reduce__(self) -> tuple[Any, ...]:
        highlights = {name: self.highlights(name) for name in self._names}
        return Hit, (self.doc, self.score, highlights, self.heading)

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        old = state[1]  # A pickle of 0.1.0
        highlights = old_highlights(old["doc"], vars(old["_highlighter"]))
        Hit.__init__(self, old["doc"], old["score"], highlights)

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, score={self.score and round(self.score, 3)})"

    def _repr_html_(self) -> str:
        score = "" if self.score is None else f" <small>{self.score:.2f}</small>"
        rows = "".join(
            f"<div><small>{_escape(name)}</small> {' … '.join(s.html() for s in snippets)}</div>"
            for name, snippets in self.summary().items()
        )
        # The classes keep a notebook from reading a document's dollar signs as formulas.
        opening = f'<div lang="zh" class="tex2jax_ignore mathjax_ignore" style="{_STYLE}">'
        return f"{opening}<b dir='auto'>{_escape(self.id)}</b>{score}{rows}</div>"


@public("hancut.search")
class Hits(Sequence[Hit]):
    """One page of hits, in order.

    Attributes:
        facets: For each field that was asked for, its values among all the matches, each with the
            number of documents that have it. The commonest come first.
    """

    def __init__(self, hits: Iterable[Hit], count: Callable[[], int] | int, facets: Facets) -> None:
        self.facets = facets
        self._hits = list(hits)
        self._total: Callable[[], int] | int = count

    @property
    def total(self) -> int:
        """How many documents match in all, counted when first asked."""
        total = self._total
        if callable(total):
            total = self._total = total()
        return total

    def to_dict(self) -> dict[str, Any]:
        """The `total`, the `hits` and the `facets`, as JSON can hold them."""
        hits = [hit.to_dict() for hit in self]
        return {"total": self.total, "hits": hits} | _plain({"facets": self.facets})

    def to_json(self) -> str:
        """`to_dict` as a JSON object."""
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Hits, (self._hits, self.total, self.facets)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, facets={})  # A pickle of 0.1.0

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> list[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | list[Hit]:
        return self._hits[index]

    def __len__(self) -> int:
        return len(self._hits)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hits | list) and self._hits == list(other)

    def __repr__(self) -> str:
        return f"Hits({self._hits!r}, total={self.total})"

    def _repr_html_(self) -> str:
        hits = "".join(hit._repr_html_() for hit in self._hits)
        return f"<div><small>{len(self):,} of {self.total:,} hits</small>{hits}</div>"


def _plain(record: dict[str, Any]) -> dict[str, Any]:
    """With lists for tuples, strings for dates, and null for the NaN that JSON lacks."""
    text = json.dumps(record, default=lambda v: v.isoformat() if isinstance(v, date) else float(v))
    plain: dict[str, Any] = json.loads(text, parse_constant=lambda _: None)
    return plain


def _marked_length(snippet: Highlight) -> int:
    return sum(map(len, {snippet.text[start:end] for start, end in snippet.spans}))


def _escape(value: object) -> str:
    return html.escape(harmless(str(value)))
