"""Turns a page of Markdown or HTML into a document."""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Callable
from typing import Any

from hancut.search._fields import interval

from .front_matter import Meta, split_front_matter
from .html import Heading, Rendered, read_html
from .markdown import render

_TAG_SEPARATOR = re.compile("[,，、;；]")
_SPACED_ZONE = re.compile(r" +(?=[-+]\d\d:?\d\d$)")  # As Jekyll writes it
_NOT_IN_SLUG = re.compile(r"[^\w\- ]")


def parse_markdown(text: str, name: str = "the page") -> dict[str, Any]:
    """The `title`, `body` and `headings` of Markdown, and what its front matter says.

    `name` is what warnings call the page.

    >>> page = parse_markdown("---\\ntags: [桥]\\n---\\n# 南京\\n[长江](https://example.org)**大桥**")
    >>> page["title"], page["body"], page["tags"]
    ('南京', '南京\\n长江大桥', ['桥'])
    """
    warn = _warner(name)
    meta, text = split_front_matter(_clean(text), warn)
    rendered = read_html(render(text), is_markdown=True)
    _add_anchors(rendered.headings)
    return _document(meta, rendered, warn)


def parse_html(text: str, name: str = "the page") -> dict[str, Any]:
    """The `title`, `body` and `headings` of HTML, without its scripts and navigation.

    >>> parse_html("<nav>首页</nav><h1 id=top>南京</h1><p>长江大桥")["headings"]
    [{'text': '南京', 'anchor': 'top', 'start': 0}]
    """
    warn = _warner(name)
    meta, text = split_front_matter(_clean(text), warn)
    return _document(meta, read_html(text), warn)


def is_draft(page: dict[str, Any]) -> bool:
    """Whether the front matter keeps a page off its site."""
    meta = {key.lower(): str(value).lower() for key, value in page.get("meta", {}).items()}
    return meta.get("draft") in ("true", "yes") or meta.get("published") in ("false", "no")


def _warner(name: str) -> Callable[[str], None]:
    return lambda problem: warnings.warn(f"{name}: {problem}", stacklevel=1)


def _clean(text: str) -> str:
    """The parsers take no lone surrogates."""
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return text.encode(errors="replace").decode()


def _add_anchors(headings: list[Heading]) -> None:
    """Give each heading without an anchor the one that GitHub would give it."""
    seen: Counter[str] = Counter()
    for heading in headings:
        if heading["anchor"] is None:
            slug = _NOT_IN_SLUG.sub("", heading["text"].lower()).replace(" ", "-")
            heading["anchor"] = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1


def _document(meta: Meta, rendered: Rendered, warn: Callable[[str], None]) -> dict[str, Any]:
    known = {key.lower(): value for key, value in meta.items()}
    titles = [_joined(known.get("title", "")), rendered.title, rendered.top_heading]
    document: dict[str, Any] = {"title": next(filter(None, titles), ""), "body": rendered.body}
    tags = known.get("tags") or known.get("tag") or []
    tags = _TAG_SEPARATOR.split(tags) if isinstance(tags, str) else tags
    if tags := [tag.strip() for tag in tags if tag.strip()]:
        document["tags"] = tags
    if date := _SPACED_ZONE.sub("", _joined(known.get("date", ""))):
        try:
            interval("date", date)
            document["date"] = date
        except ValueError as error:
            warn(f"the date is left out: {error}")
    return document | {"headings": rendered.headings} | ({"meta": meta} if meta else {})


def _joined(value: str | list[str]) -> str:
    return " ".join((value if isinstance(value, str) else ", ".join(value)).split())
