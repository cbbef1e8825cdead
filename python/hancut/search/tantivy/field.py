"""One Chinese text field in a tantivy schema."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hancut._analysis.analyzer import Analyzer
from hancut._native import search as native
from hancut._pickles import public
from hancut.search._documents import text_values
from hancut.search._fields import Field, units_field, words_field
from hancut.search._highlight import Highlight, highlight_alone
from hancut.search._settings import default_analyzer
from hancut.search.query.clauses import MAX_SLOP
from hancut.search.query.plan import Node, loosen
from hancut.search.query.planner import Planner

if TYPE_CHECKING:
    import tantivy

_SURROGATE = re.compile("[\ud800-\udfff]")


@public("hancut.search")
class TantivyField:
    """A Chinese text field for a tantivy schema of your own.

    It adds `NAME_words` for ranking, `NAME_units` for phrases and, if `stored`, `NAME` with the
    original text as UTF-8 bytes. Use the same analyzer for indexing and for searching.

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
        self._words = words_field(name)
        self._units = units_field(name)

    def add_to(self, builder: tantivy.SchemaBuilder) -> None:
        """Add this field's parts to a schema."""
        builder.add_text_field(self._words, tokenizer_name="whitespace", index_option="freq")
        builder.add_text_field(self._units, tokenizer_name="whitespace", index_option="position")
        if self.stored:
            builder.add_bytes_field(self.name, stored=True)

    def fill(self, document: tantivy.Document, text: str | Sequence[str]) -> None:
        """Add a value, or a list of values, to a document."""
        self.fill_batch([document], [text])

    def fill_batch(
        self, documents: Sequence[tantivy.Document], texts: Sequence[str | Sequence[str]]
    ) -> None:
        """Fill each document with its text. Other threads run during the analysis."""
        values = [
            (document, value)
            for document, text in zip(documents, texts, strict=True)
            for value in text_values(text)
        ]
        analyzed = native.index_terms(self.analyzer, [value for _, value in values])
        for (document, value), (words, units) in zip(values, analyzed, strict=True):
            if document.get_first(self._units) is not None:
                # Each value moves the position on by one, so no slop reaches across these.
                for _ in range(MAX_SLOP):
                    document.add_text(self._units, "")
            document.add_text(self._words, words)
            document.add_text(self._units, units)
            if self.stored:
                document.add_bytes(self.name, value.encode(errors="surrogatepass"))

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
    ) -> tantivy.Query:
        """Compile query syntax, or without `syntax` plain text, for this field.

        Given a `searcher`, a query whose words match nothing falls back on their characters.
        """
        from .compiler import Compiler, count

        plan = self._plan(query, syntax)
        compiler = Compiler(schema, {self.name: Field()})
        if searcher is not None:
            loosen(plan, lambda node: count(searcher, compiler.compile(node)))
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

    def _plan(self, query: str, syntax: bool) -> Node:
        planner = Planner(self.analyzer, {self.name: Field()})
        return planner.query(query) if syntax else planner.plain(query)
