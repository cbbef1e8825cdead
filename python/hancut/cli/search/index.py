"""Put folders of Markdown, HTML and text files, or JSON Lines, CSV and TSV, into a search index.

Run it again to update. A folder, or a file of numbered rows, replaces what it gave before. Rows
with ids of their own, and all that is piped, only add and replace. All text is searched.

examples:
  hancut index site.idx docs --exclude internal --field meta.author:keyword
  hancut index news.idx news.jsonl --field date:date --field source:keyword
  hancut index shop.idx goods.csv --id-field 编号 --encoding gb18030
  hancut index notes.idx --reindex --user-dict words.txt
  hancut index https://localhost:9200/news news.jsonl
"""

from __future__ import annotations

import argparse
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from hancut._analysis.analyzer import Analyzer
from hancut._analysis.segmenter import Segmenter
from hancut._errors import DocumentError, SearchIndexError, SettingsError
from hancut._terminal import Progress, printable
from hancut.cli import _common
from hancut.search import Field, SearchIndex, TantivyIndex
from hancut.search._documents import SOURCE_FILE, look_up
from hancut.search._fields import KINDS, Kind, read_fields
from hancut.search.sources import update
from hancut.search.sources.changes import Destination, Report, counted
from hancut.search.sources.source import PAGE_PARSERS, ReadOptions

from ._location import Location
from ._survey import Survey

_USAGE = "hancut index INDEX SOURCE..."
_NAMES_OF_PAGES = ("filename", "headings.text")  # An index of an earlier release does without.
_ANALYZER_OPTIONS = ("model", "method", "user_dict", "hints", "synonyms", "html")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    add = parser.add_argument
    add("index", metavar="INDEX", help="a folder for the index, or an OpenSearch URL with its name")
    add("sources", metavar="SOURCE", nargs="*", help="a folder or a file, or - for standard input")
    _common.add_encoding(parser)
    add("--reindex", action="store_true", help="analyze the stored documents again")
    add("--prune", action="store_true", help="remove what the notes say has left its source")
    pages = parser.add_argument_group("pages").add_argument
    pages("--exclude", metavar="PATTERN", action="append", help="leave out, as in .gitignore")
    pages("--drafts", action="store_true", help="index drafts too")
    rows = parser.add_argument_group("files of rows")
    rows.add_argument("--format", choices=["jsonl", "csv", "tsv"], help="if the name does not tell")
    ids = rows.add_mutually_exclusive_group().add_argument
    ids("--id-field", metavar="NAME", help="the key with the id (default: id, then _id)")
    ids("--row-ids", action="store_true", help="number the records, which have no ids")
    table = parser.add_argument_group("CSV and TSV that can be read in two ways").add_argument
    table("--delimiter", metavar="CHAR", help="one character, tab, or none for a single column")
    table("--header-line", metavar="N", type=int, help="the line with the names of the columns")
    table("--quotes", action=argparse.BooleanOptionalAction, help="whether quotes enclose cells")
    new = parser.add_argument_group("a new index").add_argument
    new(
        "--field",
        metavar="NAME:KIND",
        type=_field,
        action="append",
        default=[],
        help=f"make a key {', '.join(KINDS)}, or only stored",
    )
    new("--pinyin", action="store_true", help="also find text by its pinyin and its initials")
    new("--shards", metavar="N", type=int, default=1, help="on OpenSearch (default: 1)")
    new("--replicas", metavar="N", type=int, help="on OpenSearch")
    chain = parser.add_argument_group("analysis, for a new index or with --reindex").add_argument
    chain("--synonyms", metavar="FILE", type=Path, help="in Solr's format")
    chain("--html", action="store_true", help="the text is HTML: do not search its markup")
    _common.add_segmenter_options(parser)


def run(options: argparse.Namespace) -> None:
    """Check all the input, and only then change the index."""
    if not (options.sources or options.reindex or options.prune):
        raise DocumentError(f"name the index and then the documents: {_USAGE}")
    reading = cast(ReadOptions, {name: vars(options)[name] for name in ReadOptions.__annotations__})
    with Progress() as progress, warnings.catch_warnings(action="default"):
        warnings.showwarning = lambda message, *_, **__: _note(str(message))
        destination = _Destination(options, progress)
        report = update(destination, options.sources, prune=options.prune, **reading)
    print(f"{_summary(report, options)}; the index holds {len(destination.index or ()):,}")


class _Destination(Destination):
    """The index, which is created or reindexed only when all the input has been checked."""

    def __init__(self, options: argparse.Namespace, progress: Progress) -> None:
        self._options, self._progress = options, progress
        self._location = location = Location(options.index)
        index = location.open() if location.exists() or not options.sources else None
        if index is None and location.is_taken():
            raise SearchIndexError(f"{options.index} is not an index, which comes first: {_USAGE}")
        self._analyzer = _analyzer(options) if index is None else _changed_analyzer(index, options)
        self._declared = {n: cast(Kind, kind) for n, kind in options.field if kind != "stored"}
        self._survey, self._is_empty = Survey(), True
        self._unseen = [name for name, _ in options.field]
        declared = read_fields({"id": "keyword", **self._declared})
        super().__init__(index, declared if index is None else index.fields)

    def show(self, progress: str) -> None:
        self._progress.show(progress)

    def see(self, place: str, document: dict[str, Any], id_names: Sequence[str] | None) -> None:
        if id_names is None:
            self._survey.add_page(place)
        else:
            self._survey.add_row(place, document, id_names)
        self._is_empty = False
        self._unseen = [n for n in self._unseen if look_up(document, n) in (None, [])]

    @contextmanager
    def writing(self) -> Iterator[SearchIndex]:
        options = self._options
        kinds = self._survey.kinds([name for name, _ in options.field])
        texts = [name for name in kinds if kinds[name] == "text" and name not in _NAMES_OF_PAGES]
        if self.index is None:
            self._check_found()
            fields = {
                name: Field(kind, pinyin=options.pinyin and kind == "text")
                for name, kind in (kinds | self._declared).items()
            } | {SOURCE_FILE: Field("keyword")}
            layout = options.shards, options.replicas
            self.index = self._location.create(fields, self._analyzer, *layout)
        elif unknown := [name for name in texts if name not in self.fields]:
            _note(f"the index has no field {', '.join(map(repr, unknown))}: stored, not searched")
        with self.index as index:
            if options.reindex and isinstance(index, TantivyIndex):
                index.reindex(self._analyzer, commit=False)
            elif options.reindex:
                index.reindex()
            yield index

    def _check_found(self) -> None:
        """Refuse to create an index without documents, or with a field that is mistyped."""
        if self._is_empty:
            endings = ", ".join(PAGE_PARSERS)
            raise DocumentError(f"found no documents (pages end in {endings}, and are not drafts)")
        keys = self._survey.keys
        if missing := [name for name in self._unseen if name not in keys]:
            raise SettingsError(f"no document has {missing[0]!r}; the keys are {', '.join(keys)}")


def _summary(report: Report, options: argparse.Namespace) -> str:
    done = ["reindexed"] if options.reindex else []
    done += [f"read {counted(report.read)}"] if options.sources else []
    done += [f"skipped {report.unchanged:,} unchanged"] if report.unchanged else []
    done += [f"removed {report.removed:,} out of date"] if report.removed or options.prune else []
    return ", ".join(done)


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
    # Every entry but a hint is from a user dictionary, the bans of release 0.1 among them.
    entries = [
        entry
        for entry in old.entries
        if not (options.hints if entry[1] == "hint" else options.user_dict)
    ] + segmenter.entries
    model = segmenter.model if options.model else old.model
    method = options.method or (None if options.model else old.method)
    chain, new = (a.settings["analysis"]["analyzer"]["default"] for a in (base, asked))
    if options.synonyms:
        kept = [step for step in chain["filter"] if not step["type"].startswith("synonym")]
        chain["filter"] = [*kept, new["filter"][-1]]
    if options.html and all(step["type"] != "html_strip" for step in chain["char_filter"]):
        chain["char_filter"].insert(0, new["char_filter"][0])
    return Analyzer.from_settings(chain, segmenter=Segmenter.from_entries(entries, model, method))


def _changed_analyzer(index: SearchIndex, options: argparse.Namespace) -> Analyzer:
    """The analyzer to reindex with. Options that the index could only ignore are refused."""
    for name, kind in options.field:
        if kind != (index.fields[name].kind if name in index.fields else "stored"):
            raise SettingsError(
                f"{name!r} is not {kind} in this index: make a new one to change it"
            )
    if options.pinyin and not any(field.pinyin for field in index.fields.values()):
        raise SettingsError("this index has no pinyin: make a new one with --pinyin")
    if not any(vars(options)[name] for name in _ANALYZER_OPTIONS):
        return index.analyzer
    analyzer = _analyzer(options, index.analyzer)
    if analyzer.fingerprint != index.analyzer.fingerprint:
        if not isinstance(index, TantivyIndex):
            raise SettingsError("this index has another analyzer: make a new one to change it")
        if not options.reindex:
            raise SettingsError("this index has another analyzer: add --reindex to change it")
    return analyzer
