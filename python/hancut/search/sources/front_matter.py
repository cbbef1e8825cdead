"""Reads the YAML or TOML that opens a page of a static site."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable
from typing import Any, TypeAlias

import yaml

Meta: TypeAlias = dict[str, str | list[str]]

_MAX_LENGTH = 100_000
_KEY = r"""["']?([^\s:：="'#\-][^:：="'\n]*)["']?"""
# Between rules of ---, text without a key is the page's own.
_OPENING = re.compile(
    rf"\s*(---|\+\+\+)[^\S\n]*\n(?=(?:[^\S\n]*(?:#.*)?\n)*+(?:\1|[^\S\n]*(?:\[|{_KEY}[:：=])))"
)
_CLOSING = re.compile(r"^(?:---|\+\+\+|\.\.\.)[^\S\n]*$", re.MULTILINE)
# Hexo needs no opening rule. Without a title and a second key, it could be a heading's underline.
_UNOPENED = re.compile(r"(?=(?:.+\n)*?title:)(?=\w++:.*\n(?:(?:\w++:|[ \t]|- ).*\n)++---)")
_PROSE = re.compile(r"^[^\s#-][^:：=\n]*$", re.MULTILINE)
_ENTRY = re.compile(rf"^{_KEY}[:：=](.*(?:\n[\s-].*)*)", re.MULTILINE)


def split_front_matter(text: str, warn: Callable[[str], None]) -> tuple[Meta, str]:
    """The keys that hold a value or a list of values, all as text, and the rest of the page."""
    if not (opening := _OPENING.match(text) or _UNOPENED.match(text)):
        return {}, text
    rule = opening[0].strip() or "---"
    if not (closing := _CLOSING.search(text, opening.end(), _MAX_LENGTH)):
        warn(f"the front matter has no closing {rule}, so it is read as text")
        return {}, text
    block = "\n".join(map(str.rstrip, text[opening.end() : closing.start()].split("\n")))
    rest = text[closing.end() :]
    entries = _parse(block, is_toml=rule == "+++")
    if entries is None:
        warn("the front matter is malformed, so each of its keys is read on its own")
        entries = {key.strip(): _value(value) for key, value in _ENTRY.findall(block)}
        rest = "\n\n".join([*_PROSE.findall(block), rest])
    meta: Meta = {}
    if isinstance(taxonomies := entries.get("taxonomies"), dict):  # Zola's tags
        entries = taxonomies | entries
    for key, value in entries.items():
        if isinstance(value, list):
            meta[key] = [str(item) for item in value if not isinstance(item, list | dict)]
        elif not isinstance(value, dict) and value not in ("", "~", "null"):
            meta[key] = str(value).lower() if isinstance(value, bool) else str(value)
    return meta, rest


def _parse(block: str, is_toml: bool = False) -> dict[str, Any] | None:
    try:
        # The base loader makes only strings, so that a title such as 1.10 stays as written.
        entries = tomllib.loads(block) if is_toml else yaml.load(block, yaml.BaseLoader) or {}
    except (ValueError, yaml.YAMLError, RecursionError):
        return None
    return entries if isinstance(entries, dict) else None


def _value(text: str) -> object:
    """What follows one key: YAML if it is, or else its first line."""
    entry = _parse(f"key: {text.expandtabs(2)}") or {}
    return entry.get("key", text.partition("\n")[0].strip().strip("\"'[]"))
