"""Put folders of .txt and .md files, JSON Lines or CSV into a search index.

Run it again to update: a document replaces the one with its id, and a file that has left its
folder leaves the index. Every key that holds text is searched.

examples:
  hancut index notes.idx ~/notes
  hancut index news.idx news.jsonl --field date:date --field source:keyword
  hancut index shop.idx goods.csv --id-field 编号 --encoding gb18030
  hancut index notes.idx --reindex --user-dict words.txt
  hancut index https://localhost:9200/news news.jsonl
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from hancut._analysis.analyzer import Analyzer
from hancut._analysis.segmenter import Segmenter
from hancut._errors import DocumentError, SearchIndexError, SettingsError
from hancut._terminal import Progress, printable
from hancut.cli import _common
from hancut.search import Field, SearchIndex, TantivyIndex
from hancut.search._documents import check
from hancut.search._fields import KINDS, Kind, read_fields
from hancut.search.sources.leftovers import find_leftovers
from hancut.search.sources.source import FORMATS, Source

from ._location import Location

_USAGE = "hancut index INDEX SOURCE..."
_ANALYZER_OPTIONS = ("model", "method", "user_dict", "hints", "synonyms", "html")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    add = parser.add_argument
    add("index", metavar="INDEX", help="a folder for the index, or an OpenSearch URL with its name")
    add("sources", metavar="SOURCE", nargs="*", help="a folder or a file, or - for standard input")
    add("--format", choices=["jsonl", "csv"], help="of files whose names do not tell")
    _common.add_encoding(parser)
    ids = parser.add_mutually_exclusive_group()
    ids.add_argument(
        "--id-field", metavar="NAME", help="the key with the id (default: id, then _id)"
    )
    ids.add_argument("--row-ids", action="store_true", help="number the records, which have no ids")
    add("--reindex", action="store_true", help="analyze the stored documents again")
    add("--prune", action="store_true", help="remove missing files of any folder, as after a move")
    new = parser.add_argument_group("a new index").add_argument
    new(
        "--field",
        metavar="NAME:KIND",
        type=_field,
        action="append",
        default=[],
        help=f"make a key {', '.join(KINDS)}, or only stored",
    )
    new("--shards", metavar="N", type=int, default=1, help="on OpenSearch (default: 1)")
    new("--replicas", metavar="N", type=int, help="on OpenSearch")
    chain = parser.add_argument_group("analysis, for a new index or with --reindex").add_argument
    chain("--synonyms", metavar="FILE", type=Path, help="in Solr's format")
    chain("--html", action="store_true", help="the text is HTML: do not search its markup")
    _common.add_segmenter_options(parser)


def run(options: argparse.Namespace) -> None:
    """Check all the input, then index it and commit."""
    location = Location(options.index)
    if not (options.sources or options.reindex or options.prune):
        raise DocumentError(f"name the index and then the documents: {_USAGE}")
    index = location.open() if location.exists() or not options.sources else None
    if index is not None:
        _apply_options(index, options)
    elif os.path.isfile(options.index) or (
        os.path.isdir(options.index) and os.listdir(options.index)
    ):
        raise SearchIndexError(f"{options.index} is not an index, which comes first: {_USAGE}")
    with ExitStack() as stack, Progress() as progress:
        sources = [_source(name, options, stack) for name in options.sources]
        total, kinds = _survey(sources, dict(options.field), index, progress)
        has_files = options.prune or any(source.holds_files for source in sources)
        gone, lost = find_leftovers(index if has_files else None, sources)
        if options.prune:
            gone += lost
        elif lost:
            _note(f"--prune would remove {_count(len(lost))} with no file, such as {lost[0]}")
        if index is None:
            if not total:
                raise DocumentError("found no documents (of a folder, .txt and .md files are read)")
            fields = {name: Field(kind) for name, kind in kinds.items()}
            index = location.create(fields, _analyzer(options), options.shards, options.replicas)
        elif unknown := [
            n for n, kind in kinds.items() if kind == "text" and n not in index.fields
        ]:
            _note(f"the index has no field {', '.join(map(repr, unknown))}: stored, not searched")
        with index:
            index.delete(gone)
            index.add(_stream(sources, index.fields, total, progress))
    done = ["reindexed"] if options.reindex else []
    done += [f"read {_count(total)}"] if sources else []
    done += [f"removed {len(gone):,} out of date"] if gone or options.prune else []
    print(f"{', '.join(done)}; the index holds {len(index):,}")


def _count(documents: int) -> str:
    return "1 document" if documents == 1 else f"{documents:,} documents"


def _note(message: str) -> None:
    print(f"hancut: {printable(message)}", file=sys.stderr)


def _field(argument: str) -> tuple[str, str]:
    name, _, kind = argument.replace("：", ":").rpartition(":")
    if not name or kind not in (*KINDS, "stored"):
        raise argparse.ArgumentTypeError(f"write NAME:KIND, with one of {', '.join(KINDS)}, stored")
    return name, kind


def _analyzer(options: argparse.Namespace, base: Analyzer | None = None) -> Analyzer:
    """The analyzer that the options ask for. Each replaces only its own part of `base`."""
    segmenter = _common.make_segmenter(options)
    asked = Analyzer(segmenter, synonyms=options.synonyms, html_strip=options.html)
    if base is None:
        return asked
    old = base.segmenter
    replaced = {"forced": options.user_dict, "hint": options.hints}
    entries = [entry for entry in old.entries if not replaced.get(entry[1])] + segmenter.entries
    model = segmenter.model if options.model else old.model
    method = options.method or (None if options.model else old.method)
    chain, new = (a.settings["analysis"]["analyzer"]["default"] for a in (base, asked))
    if options.synonyms:
        kept = [step for step in chain["filter"] if not step["type"].startswith("synonym")]
        chain["filter"] = [*kept, new["filter"][-1]]
    if options.html and all(step["type"] != "html_strip" for step in chain["char_filter"]):
        chain["char_filter"].insert(0, new["char_filter"][0])
    return Analyzer.from_settings(chain, segmenter=Segmenter.from_entries(entries, model, method))


def _apply_options(index: SearchIndex, options: argparse.Namespace) -> None:
    """Reindex if asked, and refuse options that an existing index could only ignore."""
    for name, kind in options.field:
        if kind != (index.fields[name].kind if name in index.fields else "stored"):
            raise SettingsError(
                f"{name!r} is not {kind} in this index: make a new one to change it"
            )
    changes = any(vars(options)[name] for name in _ANALYZER_OPTIONS)
    analyzer = _analyzer(options, index.analyzer) if changes else None
    if analyzer is None or analyzer.fingerprint == index.analyzer.fingerprint:
        if options.reindex:
            index.reindex()
    elif not isinstance(index, TantivyIndex):
        raise SettingsError("this index has another analyzer: make a new one to change it")
    elif options.reindex:
        index.reindex(analyzer)
    else:
        raise SettingsError("this index has another analyzer: add --reindex to change it")


def _source(name: str, options: argparse.Namespace, stack: ExitStack) -> Source:
    path, form = Path(name), options.format
    if name != "-" and path.is_dir():
        form = "folder"
    elif name == "-" or (path.exists() and not path.is_file()):
        # The input is read twice, which a pipe does not allow.
        stream = sys.stdin.buffer if name == "-" else stack.enter_context(path.open("rb"))
        path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "input")
        with path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        name, form = "stdin" if name == "-" else name, form or "jsonl"
    else:
        path.stat()
        form = form or FORMATS.get(path.suffix.lower())
        if form is None:
            raise DocumentError(
                f"{name}: use a file that ends in {', '.join(FORMATS)}, or --format"
            )
    return Source(path, name, form, options.encoding, options.id_field, options.row_ids)


def _survey(
    sources: list[Source], declared: dict[str, str], index: SearchIndex | None, progress: Progress
) -> tuple[int, dict[str, Kind]]:
    """Count and check the documents, and find the kind of each key, wherever it first appears."""
    kinds = {name: kind for name, given in declared.items() for kind in KINDS if kind == given}
    known = read_fields(kinds or {"id": "keyword"}) if index is None else index.fields
    types: dict[str, dict[type, str]] = {}  # With the place where each is first seen
    total = 0
    for source in sources:
        unsearched = {"id", *source.id_names, *(["path"] if source.holds_files else [])}
        for place, document in source.documents():
            total += 1
            progress.show(f"checking {total:,} documents")
            try:
                check(_numbers_as_text(document, known), known, total)
            except DocumentError as error:
                raise DocumentError(f"{place}: {error}") from None
            for name, value in document.items():
                if name not in unsearched:
                    seen = types.setdefault(name, {})
                    for item in value if isinstance(value, list) else [value]:
                        seen.setdefault(_type(item), place)
    if total and (missing := [name for name in declared if name not in types and name != "path"]):
        raise SettingsError(f"no document has {missing[0]!r}; the keys are {', '.join(types)}")
    found = {name: _kind(name, seen) for name, seen in types.items() if name not in declared}
    return total, {name: kind for name, kind in found.items() if kind} | kinds


def _type(value: object) -> type:
    """A value's type, with `complex` for numbers that no number field can hold."""
    if isinstance(value, int | float) and not -(2**63) <= value < 2**63:
        return complex
    return type(value)


def _kind(name: str, seen: dict[type, str]) -> Kind | None:
    types = set(seen) - {type(None)}
    if str in types:
        if place := seen.get(dict) or seen.get(list):
            raise DocumentError(
                f"{place}: field {name!r} is nested here and text in {seen[str]}; "
                f"--field {name}:stored keeps it without searching it"
            )
        return "text"
    if types and types <= {int, float}:
        return "float" if float in types else "integer"
    return "keyword" if types == {bool} else None


def _numbers_as_text(document: dict[str, Any], fields: dict[str, Field]) -> dict[str, Any]:
    """Exports often write a title such as 1984 as a number."""
    for name, field in fields.items():
        if field.kind == "text" and name in document:
            document[name] = _as_text(document[name])
    return document


def _as_text(value: object) -> object:
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    return json.dumps(value) if isinstance(value, int | float) else value


def _stream(
    sources: list[Source], fields: dict[str, Field], total: int, progress: Progress
) -> Iterator[dict[str, Any]]:
    documents = (document for source in sources for _, document in source.documents())
    for number, document in enumerate(documents):
        progress.show(f"indexed {number:,} of {total:,} documents")
        yield _numbers_as_text(document, fields)
