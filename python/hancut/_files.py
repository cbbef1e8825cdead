"""Reads the small text files that users keep by hand: dictionaries, stop words, synonyms."""

import os
from typing import TypeAlias

from ._errors import HancutError

StrPath: TypeAlias = str | os.PathLike[str]


def read_text(path: StrPath, encoding: str, error: type[HancutError]) -> str:
    """The file's text, without a byte-order mark and with every line ending as "\\n"."""
    try:
        with open(path, encoding=encoding) as file:
            return file.read().removeprefix("\ufeff")
    except UnicodeDecodeError as fault:
        line = fault.object.count(b"\n", 0, fault.start) + 1
        raise error(
            f"{os.fspath(path)}, line {line}: this is not {encoding} text; "
            'give the encoding of the file, such as "gb18030", "big5" or "utf-16"'
        ) from None
