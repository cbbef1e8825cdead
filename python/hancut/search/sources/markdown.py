"""Renders Markdown as HTML, with the additions that static site generators have in common."""

from __future__ import annotations

import html
import re

import pyromark
from pyromark import Options

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
)

# Code comes first, so that nothing is replaced inside it.
_ADDITIONS = re.compile(
    r"""
    (?P<code> ^[ \t>]*+(?:[-*+][ ]++|\d+\.[ ]++)?(?P<fence>`{3,}+(?!.*`)|~{3,}+)
              (?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*+[ \t]*+$|\Z)
            | (?<!`)(?P<ticks>`{1,2}+)(?!`).+?(?P=ticks) )
    # MkDocs: !!! note "Title", and tabs
    | ^(?P<indent>[ \t]*+)(?:(?:!!!|\?\?\?\+?)[ ]*+[A-Za-z][\w -]*+|===[ ]++(?="))(?P<note>.*)
    # VitePress, VuePress and Docusaurus: ::: tip Title
    | ^(?P<margin>[ \t]*+):{3,}+[ ]*+[A-Za-z-]*+(?P<box>.*)
    # Hugo, Jekyll and Hexo
    | (?P<shortcode> \{\{[<%][^{}]*+\}\} | \{%[^{}]*+\} )
    # MDX: imports and comments; a table of contents
    | ^import[ ][^\n'"]*+['"][^\n'"]++['"];?$ | \{/\*[^{}]*+\} | ^\[\[?(?i:toc)\]\]?$
    """,
    re.MULTILINE | re.VERBOSE,
)
_LEFT_OVER = re.compile(
    r"""
    (?P<kept> <(?P<tag>code|pre|script|style)\b(?s:.*?)(?:</(?P=tag)>|\Z)
            | <span[ ]class="math[^<]*+ )
    # kramdown and MkDocs: {: .class }, and {width=50%} after an image or a link
    | \{:[^{}\n]*+\} | (?<=>)\{[ ]*+(?:[.\#]|\w++=)[^{}<\n]*+\}
    # CommonMark leaves the stars of **注意：**这里 as they are, which its writer did not mean.
    | \*\*(?P<bold>[^\w\s*][^*\n]*+|[^*\n]++(?<=[^\w\s]))\*\*
    """,
    re.VERBOSE,
)
_SHOWN_ARGUMENT = re.compile(r'\b(?:text|title|caption)="([^"]*)"')
# A tag of these that prose only mentions would hide the rest of the page.
_HIDING_TAGS = ("script", "style", "title", "textarea", "template", "iframe", "select", "button")


def render(markdown: str) -> str:
    """The HTML of a page without its front matter."""
    rendered = pyromark.html(_ADDITIONS.sub(_as_commonmark, markdown), options=_OPTIONS)
    for tag in _HIDING_TAGS:
        if f"</{tag}" not in rendered:
            rendered = re.sub(rf"<{tag}\b", lambda found: html.escape(found[0]), rendered)
    return _LEFT_OVER.sub(lambda found: found["kept"] or found["bold"] or "", rendered)


def _as_commonmark(found: re.Match[str]) -> str:
    if found["note"] is not None:
        # A list item, whose indented body is then not taken for code.
        title = found["note"].strip().strip('"')
        return f"{found['indent']}-   {title or '<span></span>'}\n"
    if found["box"] is not None:
        return f"\n{found['margin']}{found['box'].strip().strip('[]')}\n"
    if found["shortcode"]:
        return " ".join(_SHOWN_ARGUMENT.findall(found["shortcode"]))
    return found["code"] or ""
