"""Mends the tags that would make a browser hide the rest of a page."""

from __future__ import annotations

import html
import re
from collections import Counter

from hancut._errors import LimitError

MAX_DEPTH = 10_000
"""The time to parse a page grows with the square of its depth."""

_MARKUP = re.compile(r"<!--|<!\[CDATA\[|<(/?)([a-z][\w:.-]*+)([^<>]*+)(>?)", re.IGNORECASE)
_RAW = re.compile("(?:no)?script|style|title|textarea|iframe|noembed|noframes|xmp")
_NEVER_NESTED = re.compile("[bh]r|img|input|link|meta|col|area|source|wbr|p|li|t[dhr]|d[dt]|option")
_ARGUMENT = re.compile(r"""(?:([\w-]++)[=:])?(?:"([^"]*+)"|'([^']*+)'|([^\s"'/][^\s"]*+))""")
_UNSEEN_KEY = re.compile("id|class(?:Name)?|style|src|href|link|url|to|lang|type|width|height")


def mend(source: str, is_markdown: bool) -> tuple[str, set[str]]:
    """The markup, and the tags that are left open in it.

    A final slash closes any element, as in XHTML and JSX. A script or comment without an end is
    text. In Markdown, so is a bare tag without an end, such as the last of `List<String>`.
    """
    ends = {found[1].lower(): found.start() for found in re.finditer(r"</([\w:.-]++)", source)}
    ends |= {"-->": source.rfind("-->"), "]]>": source.rfind("]]>")}
    depths: Counter[str] = Counter()
    pieces, at, depth = [], 0, 0
    while found := _MARKUP.search(source, at):
        pieces.append(source[at : found.start()])
        (slash, name, rest, closing), piece, at = found.groups(""), found[0], found.end()
        tag = name.lower() or ("-->" if piece == "<!--" else "]]>")
        has_end = ends.get(tag, -1) >= at
        if is_markdown and (tag == "template" or re.match("[A-Z][a-z]", name)):  # A component
            tag, piece = f"x-{tag}", f"<{slash}x-{tag}{rest}{closing}"
            if closing and (shown := arguments(rest)):
                piece += f"<br>{html.escape(shown)}<br>"
        if not name and has_end:
            text, at = source[at : (end := source.index(tag, at))], end + len(tag)
            piece = "" if tag == "-->" else html.escape(text)
        elif not name or tag == "plaintext":
            piece = html.escape(piece)
        elif _NEVER_NESTED.fullmatch(tag):
            pass
        elif slash:
            depths[tag], depth = max(depths[tag] - 1, 0), depth - bool(depths[tag])
        elif rest.endswith("/") and closing:
            piece += f"</{tag}>"
        elif _RAW.fullmatch(tag):
            # Prose may mention a tag before the page uses it.
            next_tag = re.compile(rf"<{'/?' if is_markdown else '/'}{tag}\b", re.IGNORECASE)
            after = next_tag.search(source, at) if has_end else None
            if after and after[0][1] == "/":
                piece, at = source[found.start() : after.start()], after.start()
            else:
                piece = html.escape(piece)
        elif not has_end and (tag == "template" or (is_markdown and not rest)):
            piece = html.escape(found[0])
        else:
            depths[tag] += 1
            if (depth := depth + 1) > MAX_DEPTH:
                raise LimitError(f"more than {MAX_DEPTH:,} elements are open at once")
        pieces.append(piece)
    return "".join(pieces) + source[at:], set(+depths)


def arguments(text: str) -> str:
    """The values of a component's or a template tag's arguments that a reader may be shown."""
    found = _ARGUMENT.findall(text)
    return " ".join("".join(value) for key, *value in found if not _UNSEEN_KEY.fullmatch(key))
