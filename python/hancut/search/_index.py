"""What every index does in the same way, whatever its engine."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from types import TracebackType
from typing import Any, NamedTuple, Protocol, Self, TypeAlias

from hancut._analysis.analyzer import Analyzer
from hancut._errors import LimitError, QueryError
from hancut._pickles import public

from ._documents import Document, as_given, field_values, read_id
from ._fields import Field, Value, keyword, moment, named
from ._headings import WINDOW
from ._hits import Facets, Highlighter, Hit, Hits
from ._settings import Settings
from ._weights import Recency, Weight
from .query.limits import check_text, limit_clauses
from .query.plan import Bool, Everything, Node, OneOf, Phrase, Text, wanted_leaves
from .query.planner import Boosts, Filter, Match, Planner
from .query.text import Complete
from .suggestions.completion import suggest
from .suggestions.correction import correct
from .suggestions.documents import Documents, Source

MAX_FACET_VALUES = 10_000

Sort: TypeAlias = str | Sequence[str]
FacetSpec: TypeAlias = Iterable[str] | Mapping[str, int]


class SortKey(NamedTuple):
    """A field to sort by."""

    field: str
    descending: bool


BY_SCORE = SortKey("", True)
"""The key `"_score"`. No field has its name."""


@dataclass(frozen=True, slots=True)
class Page:
    """Which hits are wanted: by score, or by the keys in `sort`."""

    offset: int
    limit: int
    sort: tuple[SortKey, ...] = ()
    weight: Weight | None = None


class Reader(Source, Protocol):
    """An engine's view of the committed documents."""

    settings: Settings

    def find(self, plan: Node, page: Page) -> Sequence[tuple[float | None, dict[str, Any]]]:
        """The score and document of each hit. The page's limit is at least 1."""

    def facets(self, plan: Node, sizes: Mapping[str, int]) -> dict[str, list[tuple[Value, int]]]:
        """The commonest values of some fields among the matches, the lesser first in a tie."""

    def ids(self, prefix: str, plan: Node) -> Iterator[str]:
        """The ids of the matches that start with `prefix`, in order."""


@public("hancut.search")
class SearchIndex(ABC):
    """The methods that `TantivyIndex` and `OpenSearchIndex` share.

    Leaving a `with` block commits, unless by an exception.
    """

    @abstractmethod
    def add(self, documents: Document | Iterable[Document]) -> None:
        """Add dicts that each have an `id`, replacing any document with the same id."""

    def delete(
        self, ids: str | int | Iterable[str | int] | None = None, *, filter: Filter | None = None
    ) -> None:
        """Delete the documents with these `ids`, or those that pass a `filter` as in `search`.

        Unknown ids are ignored. A filter also reaches documents that are not yet committed.
        """
        if (ids is None) == (filter is None):
            raise TypeError("delete takes either ids or a filter")
        if isinstance(ids, bytes | bytearray | memoryview):
            raise TypeError(f"ids are strings or integers, not {type(ids).__name__}")
        if ids is not None:
            listed = ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
            return self._delete([read_id(key, "an id to delete") for key in listed])
        if not isinstance(plan := self._plan_filter(filter), Bool):
            raise QueryError('the filter has no condition; to delete every document, use "*"')
        return self._delete_matches(plan)

    def get(self, id: str | int) -> dict[str, Any] | None:
        """The committed document with this id, or `None`."""
        found = self._reader().find(OneOf("id", [read_id(id, "the id")]), Page(0, 1))
        return as_given(found[0][1]) if found else None

    def ids(self, prefix: str = "", *, filter: Filter | None = None) -> Iterator[str]:
        """The committed ids that start with `prefix` and pass `filter`, as sorted strings."""
        return self._reader().ids(keyword(prefix), self._plan_filter(filter))

    def search(
        self,
        text: str = "",
        limit: int = 10,
        *,
        offset: int = 0,
        fields: Boosts | None = None,
        filter: Filter | None = None,
        sort: Sort | None = None,
        match: Match | None = None,
        facets: FacetSpec | None = None,
        prefix: bool = False,
        weight_by: str | Recency | None = None,
    ) -> Hits:
        """Search for plain text, as typed into a search box. No character is syntax.

        Args:
            text: Words or a question. Blank text finds nothing, or all that passes `filter`.
            limit: The most hits to return.
            offset: How many hits to skip, for paging.
            fields: The text fields to search, or a dict of their boosts. By default, all.
            filter: A dict from field to a value, a list of values or `Between`; or query syntax;
                or a list of such filters. Every condition must hold.
            sort: A field to sort by in place of relevance: `"date"`, or `"-date"` to descend.
                In a list of them, the later ones break ties. `"_score"` stands for relevance.
            match: How many of the words a hit must hold: `"any"`, `"all"` or a share such as 0.75.
                By default any, but all when hits are sorted by a field first.
            facets: The fields whose values `Hits.facets` should count, or a dict from each to the
                most values to return.
            prefix: Whether the last word may be unfinished, for a box that searches on each key.
            weight_by: A number field such as sales, a date field or a `Recency`. Higher and later
                values lift a hit's score, by at most half.
        """
        page = limit, offset, sort, weight_by
        return self._run(Planner.plain, text, page, fields, filter, match, facets, prefix)

    def query(
        self,
        query: str,
        limit: int = 10,
        *,
        offset: int = 0,
        fields: Boosts | None = None,
        filter: Filter | None = None,
        sort: Sort | None = None,
        match: Match | None = None,
        facets: FacetSpec | None = None,
        weight_by: str | Recency | None = None,
    ) -> Hits:
        """Search with query syntax, such as `title:"长江大桥" -武汉 year:[1960 TO 1970]`.

        The other arguments are those of `search`. A malformed query raises `QueryError`.
        """
        page = limit, offset, sort, weight_by
        return self._run(Planner.query, query, page, fields, filter, match, facets)

    def suggest(
        self,
        text: str,
        limit: int = 10,
        *,
        fields: Iterable[str] | None = None,
        filter: Filter | None = None,
    ) -> list[str]:
        """Completions of `text` as the documents spell them, the commonest first.

        `fields` and `filter` say where they may come from, as in `search`.
        """
        if operator.index(limit) < 0:
            raise QueryError(f"limit must be 0 or more, not {limit}")
        return suggest(_documents(self._reader(), fields, filter), check_text(text), limit)

    def correct(
        self, text: str, *, fields: Iterable[str] | None = None, filter: Filter | None = None
    ) -> str | None:
        """What a misspelt `text` probably means, going by the documents; `None` if it seems right.

        `fields` and `filter` say which of their texts count, as in `search`.
        """
        return correct(_documents(self._reader(), fields, filter), check_text(text))

    @property
    def fields(self) -> dict[str, Field]:
        """The index's fields, with `id`."""
        return dict(self._reader().settings.fields)

    @property
    def analyzer(self) -> Analyzer:
        """The analyzer that the index was made with."""
        return self._reader().settings.analyzer

    @property
    def stale(self) -> bool:
        """Whether the model, the folding or the index format has changed, so `reindex` would help.

        A stale index finds everything, but ranks a little worse.
        """
        return self._reader().settings.stale

    @abstractmethod
    def commit(self) -> None:
        """Make the changes so far durable and visible to searches."""

    @abstractmethod
    def reindex(self) -> None:
        """Commit, then analyze every stored document again."""

    @abstractmethod
    def __len__(self) -> int:
        """The number of committed documents."""

    def __bool__(self) -> bool:
        return True

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if kind is None:
            self.commit()

    @abstractmethod
    def _reader(self) -> Reader: ...

    @abstractmethod
    def _delete(self, ids: list[str]) -> None: ...

    def _delete_matches(self, plan: Node) -> None:
        self._delete(list(self._reader().ids("", plan)))

    def _plan_filter(self, where: Filter | None) -> Node:
        reader = self._reader()
        conditions = Planner(reader.settings.analyzer, reader.settings.fields).filters(where or ())
        plan = Bool(must=(Everything(),), filter=conditions) if conditions else Everything()
        limit_clauses(plan, reader.max_clauses)
        return plan

    def _run(
        self,
        read: Callable[[Planner, str, Filter | None], Node],
        text: str,
        page: tuple[int, int, Sort | None, str | Recency | None],
        fields: Boosts | None,
        where: Filter | None,
        match: Match | None,
        facets: FacetSpec | None,
        prefix: bool = False,
    ) -> Hits:
        reader = self._reader()
        settings = reader.settings
        wanted = _read_page(settings.fields, *page)
        if match is None:
            # Without a ranking, nothing would keep a hit on one word from coming first.
            match = "any" if wanted.sort[:1] in ((), (BY_SCORE,)) else "all"
        complete = _documents(reader, fields, where).units_starting if prefix else None
        planner = planner_for(reader, fields, match, complete)
        sizes = _read_facets(planner, facets or ())
        plan = read(planner, text, where)
        highlighter = Highlighter(settings.analyzer, settings.fields, plan, text)
        has_pages = "body" in planner.boosts and "folder" in settings.fields
        is_ranked = text and wanted.limit and wanted.sort[:1] in ((), (BY_SCORE,))
        if has_pages and is_ranked and wanted.offset < WINDOW:
            stop = wanted.offset + wanted.limit
            found = _find(reader, plan, replace(wanted, offset=0, limit=max(stop, WINDOW)))
            found = highlighter.headings.rank(found)[wanted.offset : stop]
        else:
            found = _find(reader, plan, wanted) if wanted.limit else []
        hits = [Hit(document, score, highlighter) for score, document in found]
        counted = _count_values(reader, plan, sizes) if sizes else {}
        if len(hits) < wanted.limit and (hits or not wanted.offset):
            return Hits(hits, wanted.offset + len(hits), counted)
        return Hits(hits, lambda: reader.count(plan), counted)


def planner_for(
    reader: Reader, fields: Boosts | None, match: Match = "any", complete: Complete | None = None
) -> Planner:
    """Plans a search of the reader's documents, with the settings of their index."""
    settings = reader.settings
    return Planner(
        settings.analyzer,
        settings.fields,
        fields,
        match=match,
        target=reader,
        layout=settings.layout,
        complete=complete,
    )


def _documents(reader: Reader, fields: Boosts | None, where: Filter | None) -> Documents:
    planner = planner_for(reader, fields)
    return Documents(
        planner.texts(dict.fromkeys(planner.boosts, 1), planner.filters(where or ())),
        reader,
        lambda plan, limit: [document for _, document in reader.find(plan, Page(0, limit))],
    )


def _find(reader: Reader, plan: Node, page: Page) -> Sequence[tuple[float | None, dict[str, Any]]]:
    """The hits of a page. Where all are equally relevant, as in a listing, fields alone decide."""
    if not page.weight and BY_SCORE not in page.sort:
        return reader.find(plan, page)
    leaves = list(wanted_leaves(plan))
    if len(leaves) != 1 or isinstance(leaves[0], Text | Phrase):
        return reader.find(plan, page)
    weight = page.weight
    instead = (SortKey(weight.field, True),) if weight else ()
    keys = (new for k in page.sort or (BY_SCORE,) for new in (instead if k == BY_SCORE else (k,)))
    found = reader.find(plan, replace(page, sort=tuple(keys), weight=None))

    def score(document: dict[str, Any]) -> float:
        if weight is None:
            return 1.0
        values = field_values(document, weight.field, reader.settings.fields[weight.field].kind)
        return weight.factor(float(values[0]) if values else None)

    return [(score(document), document) for _, document in found]


def _read_page(
    fields: Mapping[str, Field],
    limit: int,
    offset: int,
    sort: Sort | None,
    weight_by: str | Recency | None,
) -> Page:
    limit, offset = operator.index(limit), operator.index(offset)
    if limit < 0 or offset < 0:
        raise QueryError(f"limit and offset must be 0 or more, not {limit} and {offset}")
    keys: dict[str, SortKey] = {}
    for key in [sort] if isinstance(sort, str) else sort or ():
        if not isinstance(key, str):
            raise TypeError(f'a key of sort is a str such as "-price", not {type(key).__name__}')
        name = key.removeprefix("-")
        if name == "_score" and name not in fields:
            if name != key:
                raise QueryError('"_score" takes no sign: the best hits always come first')
            keys.setdefault(name, BY_SCORE)
        elif named(fields, name).kind == "text":
            raise QueryError(
                f"cannot sort by the text field {name!r}; make it a number, date or keyword"
            )
        keys.setdefault(name, SortKey(name, descending=name != key))
    order = tuple(keys.values())
    if weight_by is not None and order and BY_SCORE not in order:
        raise QueryError('weight_by changes scores, which this order ignores: add "_score" to sort')
    weight = None if weight_by is None else Weight.read(weight_by, fields)
    return Page(offset, limit, () if order == (BY_SCORE,) else order, weight)


def _read_facets(planner: Planner, facets: FacetSpec) -> dict[str, int]:
    """How many values to fetch of each field. One past the limit shows that there are more."""
    sizes = {}
    for name in [facets] if isinstance(facets, str) else facets:
        if planner.field(name).kind == "text":
            raise QueryError(
                f"cannot count values of the text field {name!r}; a keyword field would do"
            )
        sizes[name] = MAX_FACET_VALUES + 1
        if isinstance(facets, Mapping):
            sizes[name] = operator.index(facets[name])
            if not 1 <= sizes[name] <= MAX_FACET_VALUES:
                raise QueryError(f"a facet has 1 to {MAX_FACET_VALUES:,} values, not {sizes[name]}")
    return sizes


def _count_values(reader: Reader, plan: Node, sizes: Mapping[str, int]) -> Facets:
    facets: Facets = {}
    for name, counts in reader.facets(plan, sizes).items():
        if len(counts) > MAX_FACET_VALUES:
            raise LimitError(
                f"the matches have more than {MAX_FACET_VALUES:,} values of {name!r}: ask for the "
                f"commonest, as in facets={{{name!r}: 100}}"
            )
        is_date = reader.settings.fields[name].kind == "date"
        facets[name] = [(moment(int(v)) if is_date else v, count) for v, count in counts]
    return facets
