"""Reads and writes users' text files: dictionaries, stop words, IDF tables, corpora."""

import os
from collections.abc import Iterable
from typing import TypeAlias

from ._errors import HancutError

StrPath: TypeAlias = str | os.PathLike[str]


def read_text(path: StrPath, encoding: str, error: type[HancutError]) -> str:
    """The file's text, without byte-order marks and with every line ending as "\\n"."""
    try:
        with open(path, encoding=encoding) as file:
            # Files that were joined have marks in the middle too.
            return file.read().replace("\ufeff", "")
    except UnicodeDecodeError as fault:
        line = fault.object.count(b"\n", 0, fault.start) + 1
        raise error(
            f"{os.fspath(path)}, line {line}: this is not {encoding} text; "
            'give the encoding of the file, such as "gb18030", "big5" or "utf-16"'
        ) from None


def write_lines(lines: Iterable[str], path: StrPath) -> None:
    """Write UTF-8 lines. The file is replaced only once all of them are written."""
    import tempfile  # Slow to import, and `import hancut` needs this module.

    target = os.path.realpath(path)
    parent = os.path.dirname(target)
    if (os.path.exists(path) and not os.path.isfile(path)) or not os.path.isdir(parent):
        # A pipe or a device cannot be replaced, and a missing folder fails under its own name.
        with open(path, "w", encoding="utf-8") as stream:
            return stream.writelines(lines)
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        draft = os.path.join(folder, "new")
        with open(draft, "w", encoding="utf-8", errors="backslashreplace") as file:
            file.writelines(lines)
        os.replace(draft, target)
