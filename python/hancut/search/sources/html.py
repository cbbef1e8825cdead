"""Finds the text that a reader sees in HTML, and where its headings stand."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, TypedDict
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .markup import mend

_PERMALINKS = ".headerlink, .header-anchor, .hash-link"
_UNSEEN = """
    script, style, title, noscript, template, iframe, desc, rp, annotation, .sr-only,
    .visually-hidden, .linenos, .lineno, .line-numbers-wrapper, td.gutter, .footnote-reference,
    .footnote-definition-label
"""
# A tab or a folded answer is hidden only until it is clicked.
_HIDDEN = """:is([hidden], [style*='display:none'], [style*='display: none']
    ):not([role], [aria-labelledby], [hidden=until-found])"""
_FRAME = """
    nav, header, footer, [role=navigation], [role=search], [role=banner], [role=contentinfo],
    .navheader, .navfooter
"""
_NAVIGATION_NAME = re.compile(r"(?:\b|_)toc|nav|menu|sidebar|breadcrumb|pagina|banner|footer", re.I)
_SENTENCE_END = re.compile(r"[。！？；]|[a-z][.!?](?!\S)")
_LABEL_LENGTH = 20
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {
    *_HEADINGS,
    *"""address article aside blockquote br caption dd details div dl dt fieldset figcaption figure
    footer form header hr legend li main nav ol p pre section summary table tr ul""".split(),  # noqa: SIM905
}
_SEPARATORS = dict.fromkeys(_BLOCKS, "\n") | dict.fromkeys(["td", "th", "option", "text"], " ")
_WIDE = "[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]"
_WRAPPED = re.compile(rf"(?<={_WIDE})[ \t]*+\n\s*+(?={_WIDE})")
_WHITESPACE = re.compile(r"[ \t\n\f]+")


class Heading(TypedDict):
    """A heading, and the offset in the body at which its section starts."""

    text: str
    anchor: str | None
    start: int


class Rendered(NamedTuple):
    """What a browser shows of a page."""

    title: str
    body: str
    headings: list[Heading]
    top_heading: str = ""


def read_html(source: str, *, is_markdown: bool = False) -> Rendered:
    """The text of a page without its navigation. What Markdown gives has none."""
    source, unclosed = mend(source, is_markdown)
    tree = LexborHTMLParser(f"<body>{source}" if is_markdown else source, scripting=True)
    title = tree.css_first("title:not(svg *)")
    name, root = _one_line(title.text()) if title else "", tree.body
    if root is None:  # A frameset
        return Rendered(name, "", [])
    controls = (node.attrs["aria-controls"] or "" for node in root.css("[aria-controls]"))
    panels = {panel for ids in controls for panel in ids.split()}
    left_out = [node for node in root.css(_HIDDEN) if node.id not in panels]
    left_out += [node for node in root.css(_PERMALINKS) if not re.search(r"\w", node.text())]
    left_out += [] if is_markdown else _navigation(root)
    # An element that is never closed holds the rest of the page.
    left_out = [node for node in left_out if node.tag == "div" or node.tag not in unclosed]
    hidden = {node.mem_id for node in left_out + root.css(_UNSEEN)} - {root.mem_id}
    return Rendered(name, *_text(root, hidden))


def _navigation(root: LexborNode) -> Iterator[LexborNode]:
    """What stands around the content or is named like a menu, if it is only links and labels."""
    own = root.css(":is(main, article, section, blockquote, figure) :is(header, footer)")
    frame = {node.mem_id: node for node in root.css(_FRAME)}
    for node in own:
        frame.pop(node.mem_id, None)
    if len(contents := root.css("main, [role=main]")) == 1:
        node = contents[0]
        while node.mem_id != root.mem_id and node.parent:
            frame |= {other.mem_id: other for other in node.parent.iter()}
            del frame[node.mem_id]
            node = node.parent
    yield from (node for node in frame.values() if _is_links(node, or_label=True))
    for node in root.css("aside, :is(div, ul, ol, table, td):is([class], [id])"):
        names = f"{node.id} {node.attrs.get('class')}"
        if (node.tag == "aside" or _NAVIGATION_NAME.search(names)) and _is_links(node):
            yield node


def _is_links(node: LexborNode, or_label: bool = False) -> bool:
    """Whether a node is links with at most a label, and has none of the page's prose."""
    links = [link.text(strip=True) for link in node.css("a[href]")]
    text, linked = node.text(separator=" ", strip=True), " ".join(links)
    has_prose = len(_SENTENCE_END.findall(text)) > len(_SENTENCE_END.findall(linked))
    is_short = len("".join(text.split())) < 2 * len(linked) + _LABEL_LENGTH
    is_label = or_label and not node.css_first(", ".join(_HEADINGS))
    return (bool(links) or is_label) and is_short and not (has_prose or node.css_first("h1, pre"))


def _text(root: LexborNode, hidden: set[int]) -> tuple[str, list[Heading], str]:
    """The text, with a line for each block. It is a loop, since pages can nest very deeply."""
    lines: list[str] = []
    pieces: list[str] = []
    ruby: list[str] = []
    headings: list[Heading] = []
    length, preformatted, heading_line, top_heading = 0, 0, 0, ""
    stack = [(root, False), (root, True)]
    while stack:
        node, is_opening = stack.pop()
        if node.is_text_node:
            pieces.append(node.text_content or "")
            continue
        if not node.is_element_node or node.mem_id in hidden:
            continue
        tag = node.tag or ""
        separator = _SEPARATORS.get(tag, "")
        if tag == "rt" and not node.css_first(", ".join(_BLOCKS)):
            ruby.append(node.text())  # It follows the line, so that it parts no word.
            continue
        if (separator == "\n" and (tag == "pre" or not preformatted)) or node is root:
            text = "".join(pieces)
            line = text.strip("\n").rstrip() if preformatted else _one_line(text)
            for shown in filter(None, [line, _one_line(" ".join(ruby))]):
                lines.append(shown)
                length += len(shown) + 1
            pieces, ruby = [], []
        elif separator and is_opening:
            pieces.append(separator)
        if tag == "pre":
            preformatted += 1 if is_opening else -1
        if is_opening:
            if tag in _HEADINGS:
                headings.append({"text": "", "anchor": _anchor(node), "start": length})
                heading_line = len(lines)
            if node is not root:
                stack.append((node, False))
            stack += [(child, True) for child in node.iter(include_text=True)][::-1]
        elif tag in _HEADINGS and len(lines) > heading_line:
            headings[-1]["text"] = lines[heading_line]
            top_heading = top_heading or (lines[heading_line] if tag == "h1" else "")
    return "\n".join(lines), [heading for heading in headings if heading["text"]], top_heading


def _one_line(text: str) -> str:
    """Whitespace as a browser shows it: a line that wraps inside Chinese text leaves no gap."""
    return _WHITESPACE.sub(" ", _WRAPPED.sub("", text) if "\n" in text else text).strip()


def _anchor(heading: LexborNode) -> str | None:
    """The heading's id or permalink, or an anchor in it, just before it, or on its section."""
    if heading.id:
        return heading.id
    if permalink := heading.css_first(f":is({_PERMALINKS})[href*='#']"):
        return unquote((permalink.attrs["href"] or "").partition("#")[2]) or None
    nodes = heading.css("[id], a[name]")
    before = heading.prev
    while before is not None and not before.text(strip=True) and before.tag not in _BLOCKS:
        nodes += [before] if before.tag in ("a", "span") else []
        before = before.prev
    if before is None and heading.parent and heading.parent.tag in ("section", "div"):
        nodes.append(heading.parent)
    return next((name for node in nodes if (name := node.id or node.attrs.get("name"))), None)
