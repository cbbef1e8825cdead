"""Renders Markdown as HTML, with the additions that static site generators have in common."""

from __future__ import annotations

import html
import re

import pyromark
from pyromark import Options

from .markup import arguments

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
)

# Code comes first, so that nothing is replaced inside it.
_ADDITIONS = re.compile(
    r"""
    ^(?P<lead>[ \t>]*+(?:[-*+][ ]++|\d+\.[ ]++)?)(?P<fence>`{3,}+(?!.*`)|~{3,}+)[ ]*+[!-Z^-z]*+
        (?P<caption>.*)(?P<block>(?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*+[ \t]*+$|\Z))
    | (?P<code> (?<!`)(?P<ticks>`{1,2}+)(?!`).+?(?P=ticks) )
    # Hugo, Jekyll and Hexo: a block of code, and any other tag
    | \{(?:\{[<%]|%-?)[ ]*+(?P<kind>highlight|code(?:block)?)\b(?P<about>[^{}]*+)\}\}?
        (?P<listing>(?:[^{]++|\{(?!\{?[<%-]++[ ]*+(?:/|end)?(?P=kind)\b))*+)
        \{\{?[<%-]++[ ]*+(?:/|end)(?P=kind)\b[^{}]*+\}\}?
    | (?P<address>\]\([ ]*+)? (?P<tag> \{\{[<%][^{}]*+\}\} | \{%[^{}]*+\} )
    # MkDocs: !!! note "Title", and tabs
    | ^(?P<indent>[ \t]*+)(?:(?:!!!|\?\?\?\+?)[ ]*+[A-Za-z-]++|===[ ]++(?="))(?P<note>.*)
    # VitePress, VuePress and Docusaurus: ::: tip Title
    | ^(?P<margin>[ \t]*+):{3,}+[ ]*+[A-Za-z-]*+(?P<box>.*)
    # MDX: imports and comments; a table of contents
    | ^import[ ][ !\#-&(-~]*+['"][^\n'"]++['"];?$ | \{/\*[^{}]*+\} | ^\[\[?(?i:toc)\]\]?$
    """,
    re.MULTILINE | re.VERBOSE,
)
_LEFT_OVER = re.compile(
    r"""
    (?P<kept> <(?P<tag>code|pre|script|style)\b(?s:.*?)(?:</(?P=tag)>|\Z)
            | <span[ ]class="math[^<]*+ )
    # {#anchor} after a heading, {: .class }, and {width=50%} after an image or a link
    | (?<!\$)\{:?[ ]*+(?:\.[\w-]++[ ]++)*+\#(?P<anchor>[\w.:-]++)[^{}<\n]*+\}(?=</h\d>)
    | \{:[ ]*+(?:[.\#]|\w++=)[^{}<\n]*+\} | (?<=>)\{[ ]*+(?:[.\#]|\w++=)[ -;=-z]*+\}
    # CommonMark leaves the stars of **注意：**这里 as they are, which its writer did not mean.
    | \*\*(?P<bold>[^\w\s*][^*\n]*+|[^*\n]++(?<=[^\w\s]))\*\*
    """,
    re.VERBOSE,
)
_TEMPLATE_TAG = re.compile(r"[{<%\s-]*+([\w/.-]*+)(.*[^}>%\s/-])?", re.DOTALL)


def render(markdown: str) -> str:
    """The HTML of a page without its front matter."""
    rendered = pyromark.html(_ADDITIONS.sub(_as_commonmark, markdown), options=_OPTIONS)
    return _LEFT_OVER.sub(_without_marks, rendered).replace("<?", "&lt;?")


def _as_commonmark(found: re.Match[str]) -> str:
    if found["fence"]:
        # A caption, such as a file's name, becomes the first line. Braces mark lines of code.
        caption = arguments(re.sub(r"\{[\d, -]*+\}", "", found["caption"]))
        line = caption and "\n" + re.sub("[^>\t]", " ", found["lead"]) + caption
        return f"{found['lead']}{found['fence']}{line}{found['block']}"
    if found["kind"]:
        text = f"{arguments(found['about'].rstrip('>%- '))}{found['listing']}"
        return f"<pre>{html.escape(text)}</pre>"
    if found["tag"]:
        parts = _TEMPLATE_TAG.match(found["tag"])
        return found["address"] or arguments((parts and parts[2]) or "")
    if found["note"] is not None:
        # A list item, whose indented body is then not taken for code.
        title = found["note"].strip().strip('"')
        return f"{found['indent']}-   {title or '<span></span>'}\n"
    if found["box"] is not None:
        return f"\n{found['margin']}{found['box'].strip().strip('[]')}\n"
    return found["code"] or ""


def _without_marks(found: re.Match[str]) -> str:
    anchor = found["anchor"] and f'<a id="{found["anchor"]}"></a>'
    return found["kept"] or found["bold"] or anchor or ""
