"""What the retrievers share: how a chunk is kept in an index, and which chunks are theirs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from hancut._analysis.analyzer import Analyzer
from hancut._errors import DocumentError, QueryError, SettingsError
from hancut._files import StrPath
from hancut.search import Field, Hit, SearchIndex, TantivyIndex
from hancut.search._documents import look_up, read_id
from hancut.search.query.plan import Bool, Node, OneOf

from ._filters import NO_CONDITION, all_of, negated
from ._metadata import as_list, exact, kinds_of, nearest, plain

STRINGS = "$hancut:strings"
"""The keys of a chunk's metadata that hold a string, as opposed to a list of them."""

_HAS_CONTEXT = "$hancut:context"
"""Set if the last value of the text is searched metadata. BM25 so takes the two as one text."""
_OWN_KEYS = ("id", "text", "metadata", "node", "ref_doc_id", STRINGS, _HAS_CONTEXT)


class Chunk(NamedTuple):
    """A chunk that was found."""

    hit: Hit
    text: str
    metadata: dict[str, Any]
    spans: list[tuple[int, int]]


def new_index(
    path: StrPath | None,
    metadata: Iterable[Mapping[str, Any]],
    fields: Mapping[str, str | Field] | None,
    analyzer: Analyzer | None,
) -> TantivyIndex:
    """An index with a field for the text, and for each key of the metadata that can have one."""
    kinds = {**kinds_of(metadata), **(fields or {})}
    own = {"text": "text", "ref_doc_id": "keyword", STRINGS: "keyword"}
    return TantivyIndex.create(path, own | {field_name(k): v for k, v in kinds.items()}, analyzer)


def field_name(key: str) -> str:
    """The field of a key of the metadata, which is its namesake unless the chunk needs that."""
    return f"metadata.{key}" if key in _OWN_KEYS else key


class Chunks:
    """The documents of an index that pass a retriever's own filter, seen as texts with metadata.

    No method reads, replaces, adds or deletes any other. The index may be one of `hancut index`.
    """

    def __init__(self, index: SearchIndex, scope: Node = NO_CONDITION) -> None:
        self._index = index
        self._scope = scope
        self._fields = fields = index.fields
        self._indexed_keys = {*fields, *(name.partition(".")[0] for name in fields)}
        self._texts = [name for name, field in fields.items() if field.kind == "text"]
        self._floats = [name for name, field in fields.items() if field.kind == "float"]
        if not self._texts:
            raise SettingsError('a retriever needs an index with a text field, such as "text"')
        self._text = next(name for name in ("text", "body", *self._texts) if name in self._texts)

    def document(
        self, key: str, text: str, metadata: Mapping[str, Any], searched: Iterable[str]
    ) -> dict[str, Any]:
        """The document of a chunk. The values of the `searched` keys are found like its text."""
        metadata = plain(metadata)
        document = {
            name: value
            for name, value in metadata.items()
            if name in self._indexed_keys and name not in _OWN_KEYS
        }
        if STRINGS in self._fields:
            document[STRINGS] = [
                name
                for name, value in metadata.items()
                if isinstance(value, str) and field_name(name) in self._fields
            ]
        document |= {"id": plain(key), self._text: text, "metadata": metadata}
        unsearched = (name for name in searched if field_name(name) not in self._texts)
        values = [value for name in unsearched for value in as_list(metadata.get(name))]
        if context := "\n".join(str(value) for value in values if value is not None):
            document |= {self._text: [text, context], _HAS_CONTEXT: True}
        self._check_numbers(document)
        return document

    def add(self, documents: list[dict[str, Any]]) -> None:
        """Add or replace all the documents or none, and commit."""
        if self._scope == NO_CONDITION:
            # Nothing is read first, so the writer can wait for the documents to choose its threads.
            self._index.commit()
            with self._index:
                return self._index.add(documents)
        with TantivyIndex.create(None, self._fields, self._index.analyzer) as trial:
            trial.add(documents)
        for key in trial.ids(filter=Bool(must=(negated(self._scope),))):
            raise DocumentError(f"the chunk {key!r} does not pass the retriever's own filter")
        with self._changing():
            for hit in self._among([d["id"] for d in documents], negated(self._scope)):
                raise DocumentError(
                    f"the id {hit.id!r} belongs to a chunk outside the retriever's own filter"
                )
            self._index.add(documents)

    def delete(self, ids: object, condition: Node) -> list[str]:
        """Delete the chunks that meet a condition and have any `ids` given. Returns their ids."""
        if ids is None and condition == NO_CONDITION:
            raise QueryError("the filter has no condition, and would delete every chunk")
        plan = all_of([self._scope, condition])
        with self._changing():
            if ids is None:
                found = list(self._index.ids(filter=Bool(must=(plan,))))
            else:
                found = [str(hit.id) for hit in self._among(ids, plan)]
            self._index.delete(found)
        return found

    def get(self, ids: object) -> list[Chunk]:
        """The chunks that have these ids, in that order."""
        return list(map(self._read, self._among(ids, self._scope)))

    def search(self, text: str, limit: int, condition: Node = NO_CONDITION) -> list[Chunk]:
        """The best chunks for a question."""
        plan = all_of([self._scope, condition])
        where = None if plan == NO_CONDITION or not text.strip() else Bool(must=(plan,))
        return list(map(self._read, self._index.search(text, limit, filter=where)))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """A block in which what is read is current, and on tantivy stays so."""
        self._index.commit()
        with self._index:
            self._index.delete([])  # Becomes the writer.
            yield

    def _among(self, ids: object, condition: Node) -> list[Hit]:
        listed = ids if isinstance(ids, Iterable) and not isinstance(ids, str | bytes) else [ids]
        keys = list(dict.fromkeys(read_id(plain(key), "an id") for key in listed))
        where = Bool(must=(OneOf("id", list(keys)), condition))
        hits = {read_id(h.id, "an id"): h for h in self._index.search("", len(keys), filter=where)}
        return [hits[key] for key in keys if key in hits]

    def _check_numbers(self, document: dict[str, Any]) -> None:
        for name in self._floats:
            for value in (exact("float", given) for given in as_list(look_up(document, name))):
                if isinstance(value, int) and nearest("float", value) != value:
                    raise DocumentError(
                        f"chunk {document['id']!r}: the float field {name!r} would round {value}; "
                        f'make an index with fields={{{name!r}: "integer"}}'
                    )

    def _read(self, hit: Hit) -> Chunk:
        text, spans = "", list[tuple[int, int]]()
        values = hit.highlights(self._text)
        for number, value in enumerate(values[:-1] if _HAS_CONTEXT in hit.doc else values):
            text += "\n" if number else ""
            spans += [(len(text) + start, len(text) + end) for start, end in value.spans]
            text += value.text
        metadata = hit.doc.get("metadata")
        if not isinstance(metadata, dict):
            left_out = ("id", self._text, "headings", "checksum")
            metadata = {key: value for key, value in hit.doc.items() if key not in left_out}
        return Chunk(hit, text, metadata, spans)
