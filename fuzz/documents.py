"""Fuzzes the readers of files: python fuzz/documents.py [CORPUS ...] -max_total_time=SECONDS

Any bytes are documents, or an error that names the file. A page that was read can be indexed.
"""

import logging
import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["hancut.search.sources", "hancut.search._fields"]):
    from hancut import HancutError
    from hancut.search import sources
    from hancut.search._batches import check as check_document
    from hancut.search._fields import read_fields

FOLDER = tempfile.TemporaryDirectory()
PAGES = (".md", ".html")
TABLES = (".csv", ".tsv", ".jsonl")
FIELDS = read_fields(sources.FIELDS)


def check(data: bytes) -> None:
    """Read one input in every format."""
    for suffix in PAGES + TABLES:
        path = Path(FOLDER.name, f"input{suffix}")
        path.write_bytes(data)
        try:
            documents = list(sources.read(path, drafts=True, row_ids=len(data) % 2 == 0))
        except HancutError as error:
            if path.name not in str(error):
                raise AssertionError("the error does not name the file") from error
            continue
        if suffix in PAGES:
            (page,) = documents
            check_document(page, FIELDS, 0)
            for heading in page["headings"]:
                if not page["body"].startswith(heading["text"], heading["start"]):
                    raise AssertionError("a heading is not where it says")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable()
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
