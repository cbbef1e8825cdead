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
    # kramdown and MkDocs: {: .class }; MDX: comments and imports; a table of contents
    | \{:[^{}\n]*+\} | (?<=\))\{[^{}\n]*+\} | \{/\*[^{}]*+\}
    | ^import[ ][^\n'"]*+['"][^\n'"]++['"];?$ | ^\[\[?(?i:toc)\]\]?$
    # CommonMark leaves the stars of **注意：**这里 as they are, which its writer did not mean.
    | \*\*(?P<bold>(?=[^\s*])[^*`\n]*[^\s*`\x00-\x7f])\*\*
    """,
    re.MULTILINE | re.VERBOSE,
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
    return rendered


def _as_commonmark(found: re.Match[str]) -> str:
    if found["note"] is not None:
        # A list item, whose indented body is then not taken for code.
        title = found["note"].strip().strip('"')
        return f"{found['indent']}-   {title or '<span></span>'}\n"
    if found["box"] is not None:
        return f"\n{found['margin']}{found['box'].strip().strip('[]')}\n"
    if found["shortcode"]:
        return " ".join(_SHOWN_ARGUMENT.findall(found["shortcode"]))
    return found["code"] or found["bold"] or ""
