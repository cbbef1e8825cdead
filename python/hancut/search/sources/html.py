"""Finds the text that a reader sees in HTML, and where its headings stand."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypedDict
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hancut._errors import LimitError

_PERMALINKS = ".headerlink, .header-anchor, .hash-link"
_UNSEEN = f"""
    script, style, title, noscript, template, iframe, svg, canvas, audio, video, button, select,
    textarea, rt, rp, annotation, [hidden]:not([role=tabpanel]), [aria-hidden=true],
    [style*='display:none'], [style*='display: none'], .sr-only, .visually-hidden,
    {_PERMALINKS}, .linenos, .lineno, .line-numbers-wrapper, td.gutter,
    .footnote-reference, .footnote-definition-label
"""
_NAVIGATION = """
    nav, [role=navigation], [role=search], [role=banner], [role=contentinfo], .navheader, .navfooter
"""
_CONTENT = "main, [role=main]"
_AROUND_CONTENT = ("header", "footer", "aside")
_NAVIGATION_NAME = re.compile(r"(?:\b|_)toc|nav|menu|sidebar|breadcrumb|pagina|banner|footer", re.I)
_SENTENCE_END = re.compile("[。！？；]")
_LABEL_LENGTH = 20
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {
    *_HEADINGS,
    *"""address article aside blockquote br caption dd details div dl dt fieldset figcaption figure
    footer form header hr legend li main nav ol p pre section summary table tr ul""".split(),  # noqa: SIM905
}
_SEPARATORS = dict.fromkeys(_BLOCKS, "\n") | {"td": " ", "th": " "}
_TAG = re.compile(r"<(\\?/)?([a-z][\w:-]*+)([^<>]*+)", re.IGNORECASE)
# If one of these is left open, the text after it is hidden with it.
_HIDING = re.compile(
    "(?:no)?script|style|title|template|iframe|svg|button|select|textarea|nav|header|footer|aside"
    "|h[1-6]"
)
_NEVER_NESTED = re.compile("[bh]r|img|input|link|meta|col|area|source|wbr|p|li|t[dhr]|d[dt]|option")
_NEED_END_TAGS = {*_BLOCKS, "script", "title", "iframe", "textarea"}
MAX_DEPTH = 10_000
"""The time to parse a page grows with the square of its depth."""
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


def read_html(source: str, warn: Callable[[str], None], *, is_whole: bool = True) -> Rendered:
    """The text of a page without its navigation, or of content that is not a whole page."""
    unclosed = _unclosed_tags(source)
    tree = LexborHTMLParser(source, scripting=True)
    title = tree.css_first("head > title")
    unclosed = [tag for tag in unclosed if tree.css_first(tag)]
    if unclosed:
        warn(f"a <{unclosed[0]}> is never closed, so the text after it may be misread")
    if source.rfind("<!--") > source.rfind("-->"):
        warn("a comment is never closed, so the text after it is not read")
    name = _one_line(title.text()) if title and "title" not in unclosed else ""
    root = tree.body
    if root is None:  # A frameset
        return Rendered(name, "", [])
    contents = root.css(_CONTENT) if is_whole else []
    root = contents[0] if len(contents) == 1 else root
    hidden = {node.mem_id for node in root.css(_UNSEEN)}
    if is_whole:
        hidden |= {node.mem_id for node in _navigation(root) if node.tag not in unclosed}
    body, headings = _text(root, hidden - {root.mem_id})
    return Rendered(name, body, headings)


def _unclosed_tags(source: str) -> list[str]:
    """The tags that are opened more often than closed. A page that nests too deeply is refused."""
    depths: Counter[str] = Counter()
    depth = 0
    for slash, name, rest in _TAG.findall(source):
        tag = name.lower()
        # Only in SVG and its like does a final slash close an element, such as <path/>.
        if not _NEVER_NESTED.fullmatch(tag) and (not rest.endswith("/") or tag in _NEED_END_TAGS):
            step = -min(depths[tag], 1) if slash else 1
            depths[tag] += step
            if (depth := depth + step) > MAX_DEPTH:
                raise LimitError(f"more than {MAX_DEPTH:,} elements are open at once")
    return [tag for tag, count in depths.items() if count and _HIDING.fullmatch(tag)]


def _navigation(root: LexborNode) -> Iterator[LexborNode]:
    """What says that it is navigation, and what is named like it and consists of links."""
    yield from root.css(_NAVIGATION)
    own = {node.mem_id for node in root.css(":is(main, article, section) :is(header, aside)")}
    for node in root.css("header, footer, aside, :is(div, ul, ol, table, td):is([class], [id])"):
        if node.tag in _AROUND_CONTENT:
            if node.mem_id not in own and not node.css_first("h1"):
                yield node
        elif _NAVIGATION_NAME.search(f"{node.id} {node.attrs.get('class')}") and _is_links(node):
            yield node


def _is_links(node: LexborNode) -> bool:
    """Whether a node is links with at most a label, and not a wrapper around the page's prose."""
    links = [link.text(strip=True) for link in node.css("a[href]")]
    text, linked = node.text(strip=True), "".join(links)
    has_prose = len(_SENTENCE_END.findall(text)) > len(_SENTENCE_END.findall(linked))
    is_short = len(text) - len(linked) < len(linked) + _LABEL_LENGTH
    return bool(links) and is_short and not has_prose and not node.css_first("h1, pre")


def _text(root: LexborNode, hidden: set[int]) -> tuple[str, list[Heading]]:
    """The text, with a line for each block. It is a loop, since pages can nest very deeply."""
    lines: list[str] = []
    length = 0
    pieces: list[str] = []
    headings: list[Heading] = []
    heading_lines: list[int] = []
    preformatted = 0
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
        if (separator == "\n" and (tag == "pre" or not preformatted)) or node is root:
            text = "".join(pieces)
            if line := text.strip("\n").rstrip() if preformatted else _one_line(text):
                lines.append(line)
                length += len(line) + 1
            pieces.clear()
        elif separator and is_opening:
            pieces.append(separator)
        if tag == "pre":
            preformatted += 1 if is_opening else -1
        if is_opening:
            if tag in _HEADINGS:
                headings.append({"text": "", "anchor": _anchor(node), "start": length})
                heading_lines.append(len(lines))
            if node is not root:
                stack.append((node, False))
            stack += [(child, True) for child in node.iter(include_text=True)][::-1]
        elif tag in _HEADINGS and len(lines) > heading_lines[-1]:
            headings[-1]["text"] = lines[heading_lines[-1]]
    return "\n".join(lines), [heading for heading in headings if heading["text"]]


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
