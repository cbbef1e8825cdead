"""What every index does in the same way, whatever its engine."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from types import TracebackType
from typing import Any, Protocol, Self

from hancut._analysis.analyzer import Analyzer
from hancut._errors import QueryError

from ._documents import Document, as_given, read_id
from ._fields import Field, keyword
from ._hits import Highlighter, Hit, Hits
from ._settings import Settings
from .query.plan import Node, OneOf, loosen
from .query.planner import Boosts, Filter, Planner


@dataclass(frozen=True, slots=True)
class Page:
    """Which hits are wanted: by score, or by the field `sort`."""

    offset: int
    limit: int
    sort: str | None = None
    descending: bool = False


class Reader(Protocol):
    """An engine's view of the committed documents."""

    settings: Settings

    def find(self, plan: Node, page: Page) -> Sequence[tuple[float | None, dict[str, Any]]]:
        """The score and document of each hit. The page's limit is at least 1."""

    def count(self, plan: Node) -> int:
        """How many documents match."""

    def ids(self, prefix: str) -> Iterator[str]:
        """The ids that start with `prefix`, in order."""


class SearchIndex(ABC):
    """The methods that `TantivyIndex` and `OpenSearchIndex` share.

    Leaving a `with` block commits, unless by an exception.
    """

    @abstractmethod
    def add(self, documents: Document | Iterable[Document]) -> None:
        """Add dicts that each have an `id`, replacing any document with the same id."""

    def delete(self, ids: str | int | Iterable[str | int]) -> None:
        """Delete the documents with these ids. Unknown ids are ignored."""
        listed = [ids] if isinstance(ids, str | int) else ids
        self._delete([read_id(key, "an id to delete") for key in listed])

    def get(self, id: str | int) -> dict[str, Any] | None:
        """The committed document with this id, or `None`."""
        found = self._reader().find(OneOf("id", [read_id(id, "the id")]), Page(0, 1))
        return as_given(found[0][1]) if found else None

    def ids(self, prefix: str = "") -> Iterator[str]:
        """The committed ids that start with `prefix`, as sorted strings."""
        return self._reader().ids(keyword(prefix))

    def search(
        self,
        text: str = "",
        limit: int = 10,
        *,
        offset: int = 0,
        fields: Boosts | None = None,
        filter: Filter | None = None,
        sort: str | None = None,
    ) -> Hits:
        """Search for plain text, as typed into a search box. No character is syntax.

        Args:
            text: Words or a question. Blank text finds nothing, or all that passes `filter`.
            limit: The most hits to return.
            offset: How many hits to skip, for paging.
            fields: The text fields to search, or a dict of their boosts. By default, all.
            filter: A dict from field to a value, a list of values or `Between`; or query syntax.
            sort: A field to sort by in place of relevance: `"date"`, or `"-date"` to descend.
        """
        return self._run(Planner.plain, text, limit, offset, fields, filter, sort)

    def query(
        self,
        query: str,
        limit: int = 10,
        *,
        offset: int = 0,
        fields: Boosts | None = None,
        filter: Filter | None = None,
        sort: str | None = None,
    ) -> Hits:
        """Search with query syntax, such as `title:"长江大桥" -武汉 year:[1960 TO 1970]`.

        The other arguments are those of `search`. A malformed query raises `QueryError`.
        """
        return self._run(Planner.query, query, limit, offset, fields, filter, sort)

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
        """Whether the bundled model has changed since indexing, so that `reindex` would help.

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

    def _run(
        self,
        read: Callable[[Planner, str, Filter | None], Node],
        text: str,
        limit: int,
        offset: int,
        fields: Boosts | None,
        where: Filter | None,
        sort: str | None,
    ) -> Hits:
        reader = self._reader()
        settings = reader.settings
        planner = Planner(settings.analyzer, settings.fields, fields)
        page = _read_page(planner, limit, offset, sort)
        plan = read(planner, text, where)
        found = reader.find(plan, page) if page.limit else []
        if not found and loosen(plan, reader.count) and page.limit:
            found = reader.find(plan, page)
        highlighter = Highlighter(settings.analyzer, settings.fields, plan)
        hits = [Hit(document, score, highlighter) for score, document in found]
        if len(hits) < page.limit and (hits or not page.offset):
            return Hits(hits, lambda: page.offset + len(hits))
        return Hits(hits, lambda: reader.count(plan))


def _read_page(planner: Planner, limit: int, offset: int, sort: str | None) -> Page:
    limit, offset = operator.index(limit), operator.index(offset)
    if limit < 0 or offset < 0:
        raise QueryError(f"limit and offset must be 0 or more, not {limit} and {offset}")
    if sort is None:
        return Page(offset, limit)
    name = sort.removeprefix("-")
    if planner.field(name).kind == "text":
        raise QueryError(f"cannot sort by the text field {name!r}; a keyword field would do")
    return Page(offset, limit, name, descending=name != sort)
