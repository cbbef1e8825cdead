"""One Chinese text field in a tantivy schema."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any

from hancut._analysis.analyzer import Analyzer
from hancut._pickles import public
from hancut.search._documents import text_values
from hancut.search._fields import Field, Part, engine_field
from hancut.search._highlight import Highlight, highlight_alone
from hancut.search._parts import POSITIONAL, parts_of, text_terms
from hancut.search._settings import FORMAT_VERSION, default_analyzer
from hancut.search.query.phrases import MAX_SLOP
from hancut.search.query.plan import AnyTerm, Bool, Node, Term
from hancut.search.query.planner import Match, Planner

if TYPE_CHECKING:
    import tantivy

    from .compiler import Compiler

_SURROGATE = re.compile("[\ud800-\udfff]")
_SCHEMA_FORMAT = 2
"""tantivy opens a folder only with the schema that made it, so a field keeps these parts."""
_MARK = "#"
"""All that `pairs` now holds. A document without it has the terms of an earlier release."""


@public("hancut.search")
class TantivyField:
    """A Chinese text field for a tantivy schema of your own.

    It adds `NAME_words`, `NAME_units` and `NAME_pairs` for searching and, if `stored`, `NAME` with
    the original text as UTF-8 bytes. Use the same analyzer to index and to search.

    >>> import tantivy
    >>> body, builder = TantivyField("body"), tantivy.SchemaBuilder()
    >>> body.add_to(builder)
    >>> index, document = tantivy.Index(builder.build()), tantivy.Document()
    >>> body.fill(document, "南京市长江大桥")
    >>> with index.writer() as writer:
    ...     _ = writer.add_document(document)
    >>> index.reload()
    >>> len(index.searcher().search(body.query(index.schema, '"长江大"')).hits)
    1
    """

    def __init__(self, name: str, analyzer: Analyzer | None = None, *, stored: bool = True) -> None:
        self.name = name
        self.analyzer = analyzer or default_analyzer()
        self.stored = stored

    def add_to(self, builder: tantivy.SchemaBuilder) -> None:
        """Add this field's parts to a schema."""
        add_text_parts(builder, self.name, parts_of(Field(), _SCHEMA_FORMAT))
        if self.stored:
            builder.add_bytes_field(self.name, stored=True)

    def fill(self, document: tantivy.Document, text: str | Sequence[str]) -> None:
        """Add a value, or a list of values, to a document."""
        self.fill_batch([document], [text])

    def fill_batch(
        self, documents: Sequence[tantivy.Document], texts: Sequence[str | Sequence[str]]
    ) -> None:
        """Fill each document with its text. Other threads run during the analysis."""
        values = list(map(text_values, texts))
        owners = [document for document, own in zip(documents, values, strict=True) for _ in own]
        flat = [text for own in values for text in own]
        fill_text_parts(self.analyzer, self.name, Field(), owners, flat)
        for document in documents:
            document.add_text(self._pairs, _MARK)
        for document, text in zip(owners, flat, strict=True) if self.stored else ():
            document.add_bytes(self.name, text.encode(errors="surrogatepass"))

    def texts(self, document: tantivy.Document) -> list[str]:
        """The original values of a document that a searcher returned."""
        return [value.decode(errors="surrogatepass") for value in document.get_all(self.name)]

    def query(
        self,
        schema: tantivy.Schema,
        query: str,
        *,
        syntax: bool = True,
        searcher: tantivy.Searcher | None = None,
        match: Match = "any",
    ) -> tantivy.Query:
        """Compile query syntax, or without `syntax` plain text, for this field.

        `match` is that of `TantivyIndex.search`. Give the `searcher`: the query is then quicker,
        synonyms are sure to rank below the typed word, and a prefix has no limit on completions.
        """
        from .compiler import Compiler

        compiler = Compiler(schema, {self.name: Field()}, searcher)
        target = None if searcher is None else compiler
        plan = self._plan(query, syntax, match=match, target=target)
        if searcher is None or not self._is_all_marked(compiler, searcher):
            marked = (AnyTerm(self.name, "pairs", [_MARK]),)
            earlier = self._plan(query, syntax, match=match, target=target, layout="earlier")
            plan = Bool(should=(Bool((plan,), filter=marked), Bool((earlier,), must_not=marked)))
        return compiler.compile(plan)

    def highlight(self, text: str, query: str, *, syntax: bool = True) -> Highlight:
        """Mark what `query` matches in one value of this field."""
        return highlight_alone(self.analyzer, self._plan(query, syntax), self.name, text)

    def pre_tokenize(self, text: str) -> tantivy.PreTokenizedString:
        """The analyzer's tokens, for `Document.add_pre_tokenized_text` on a plain text field.

        That suits term queries. `fill` is faster, and also serves phrases.
        """
        import tantivy

        text = _SURROGATE.sub("\ufffd", text)
        tokens = self.analyzer.analyze(text)
        return tantivy.PreTokenizedString(
            text, [tantivy.Token(t.text, t.position, t.start, t.end) for t in tokens]
        )

    def _is_all_marked(self, compiler: Compiler, searcher: tantivy.Searcher) -> bool:
        size, (marked,) = compiler.frequencies([Term(self.name, "pairs", _MARK)])
        # That count includes deleted documents.
        return 0 < size <= marked and len(searcher.terms_with_prefix(self._pairs, "", limit=2)) == 1

    @property
    def _pairs(self) -> str:
        return engine_field(self.name, "pairs")

    def _plan(self, query: str, syntax: bool, **options: Any) -> Node:
        planner = Planner(self.analyzer, {self.name: Field()}, **options)
        return planner.query(query) if syntax else planner.plain(query)


def add_text_parts(builder: tantivy.SchemaBuilder, name: str, parts: Sequence[Part]) -> None:
    """Add the parts of a text field to a schema."""
    for part in parts:
        option = "position" if part in POSITIONAL else "freq"
        builder.add_text_field(
            engine_field(name, part), tokenizer_name="whitespace", index_option=option
        )


def fill_text_parts(
    analyzer: Analyzer,
    name: str,
    field: Field,
    documents: Sequence[tantivy.Document],
    texts: Sequence[str],
) -> None:
    """Add each text to the document in its place. tantivy ignores parts that a schema lacks."""
    if not documents:
        return
    add, parts = type(documents[0]).add_text, parts_of(field, FORMAT_VERSION)
    analyzed = text_terms(analyzer, field, texts)
    for part, column in zip(parts, zip(*analyzed, strict=True), strict=True):
        target = engine_field(name, part)
        if part not in POSITIONAL:
            add_each(add, documents, target, column)
            continue
        for document, terms in zip(documents, column, strict=True):
            if document.get_first(target) is not None:
                # Each value moves the position on by one, so no slop reaches across these.
                add_each(add, [document] * MAX_SLOP, target, repeat(""))
            add(document, target, terms)


def add_each(
    add: Callable[[tantivy.Document, str, Any], None],
    documents: Iterable[tantivy.Document],
    name: str,
    values: Iterable[object],
) -> None:
    """Add each value to the document in its place, with no Python code in between."""
    deque(map(add, documents, repeat(name), values), maxlen=0)
