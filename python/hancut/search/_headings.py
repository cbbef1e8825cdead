"""Finds the section of a page in which a snippet stands."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from typing import Any, NamedTuple

from hancut._pickles import public

from ._highlight import Highlight


@public("hancut.search")
class Heading(NamedTuple):
    """A heading of a page."""

    text: str
    anchor: str | None
    """What follows the `#` in a link to it, if there can be one."""
    start: int
    """Its offset in the page's body."""


def heading_above(snippet: Highlight, stored: Any) -> Heading | None:
    """The heading of the section that holds most of a snippet's matches."""
    try:
        headings = [Heading(**heading) for heading in stored]
        starts = [heading.start for heading in headings]
        marked: Counter[int] = Counter()
        for start, end in snippet.spans:
            marked[bisect_right(starts, snippet.start + start)] += end - start
    except TypeError:  # The document has a key of its own by this name.
        return None
    section = max(marked, key=marked.__getitem__, default=0)
    return headings[section - 1] if section else None
