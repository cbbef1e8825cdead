"""`jieba.analyse`: keywords by TF-IDF and by TextRank."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from hancut import jieba
from hancut._analysis.entities import tag_with_names
from hancut._analysis.keywords import Idf, rank, read_stop_words
from hancut._files import StrPath

from . import _text
from .posseg import _flag, _organizations, pair


class KeywordExtractor:
    """What both methods share. Set `tokenizer` to use another than the default."""

    def __init__(self) -> None:
        self.tokenizer = jieba.dt
        self.stop_words: Collection[str] = set()
        self._idf: Idf | None = None

    def set_stop_words(self, stop_words_path: StrPath) -> None:
        """Leave out the words of this file too."""
        self.stop_words = {*self.stop_words, *read_stop_words(stop_words_path)}

    def _extract(
        self,
        method: str,
        sentence: str,
        top: int | None,
        with_weight: bool,
        allowed_flags: Collection[str] | None,
        with_flag: bool,
    ) -> list[Any]:
        segmenter, text = self.tokenizer.segmenter, _text(sentence)
        wanted = frozenset(allowed_flags or ())
        names = _organizations(segmenter, text) if wanted else []
        flags = [_flag(*word) for word in tag_with_names(segmenter, text, names)] if wanted else []
        allowed = [flag in wanted for flag in flags] if wanted else None
        stop_words = self.stop_words
        found = rank(segmenter, text, top or None, method, self._idf, stop_words, names, allowed)
        rows = [
            (pair(word, flags[at]) if with_flag and flags else word, weight)
            for word, weight, at in found
        ]
        return rows if with_weight else [word for word, _ in rows]


class TFIDF(KeywordExtractor):
    """Keywords by TF-IDF."""

    def __init__(self, idf_path: StrPath | None = None) -> None:
        super().__init__()
        if idf_path is not None:
            self.set_idf_path(idf_path)

    def set_idf_path(self, idf_path: StrPath) -> None:
        """Use the IDF table in this file."""
        self._idf = Idf.load(idf_path)

    def extract_tags(
        self,
        sentence: str,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Collection[str] | None = (),
        withFlag: bool = False,
    ) -> list[Any]:
        """The best words, or (word, weight). With `withFlag` and `allowPOS`, a word is a `pair`."""
        return self._extract("tfidf", sentence, topK, withWeight, allowPOS, withFlag)


class TextRank(KeywordExtractor):
    """Keywords by TextRank."""

    def textrank(
        self,
        sentence: str,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Collection[str] | None = ("ns", "n", "vn", "v"),
        withFlag: bool = False,
    ) -> list[Any]:
        """As `TFIDF.extract_tags`."""
        return self._extract("textrank", sentence, topK, withWeight, allowPOS, withFlag)

    extract_tags = textrank


default_tfidf = TFIDF()
default_textrank = TextRank()
extract_tags = tfidf = default_tfidf.extract_tags
set_idf_path = default_tfidf.set_idf_path
textrank = default_textrank.textrank


def set_stop_words(stop_words_path: StrPath) -> None:
    """Leave out the words of this file, in both methods."""
    for extractor in default_tfidf, default_textrank:
        extractor.set_stop_words(stop_words_path)
