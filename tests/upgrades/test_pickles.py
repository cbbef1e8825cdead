"""The pickles of earlier releases load and work, and new ones name only public paths."""

import io
import pickle
from datetime import date
from pathlib import Path

import pytest

import hancut
from hancut import search, training

FOLDER = Path(__file__).parents[2] / "fixtures/released/0.1.0/pickles"
NAMES = sorted(path.stem for path in FOLDER.iterdir())
ENTRIES = {("山间小筑", "forced"), ("汽车", "hint"), ("大桥", "banned")}

CHECKS = {
    "analyzer": lambda analyzer: analyzer("ＧＰＵ的價格") == ["gpu", "价格"],
    "between": lambda between: between == search.Between(1, date(2024, 1, 1)),
    "bundled-model": lambda model: model is hancut.Model.bundled(),
    "comparison": lambda both: both["a"].f1 == both["b"].f1 > 0 and str(both),
    "cut": lambda cut: cut("南京市长江大桥") == hancut.cut("南京市长江大桥"),
    "cut-score": lambda score: type(score) is training.CutScore and score.f1 > 0 and str(score),
    "errors": lambda errors: (
        {str(e) for e in errors if isinstance(e, hancut.HancutError)} == {"why"}
    ),
    "explanation": lambda why: why.words == ["我", "爱", "北京"] and str(why) and why.to_html(),
    "field": lambda field: field == search.Field("text", boost=2) and repr(field),
    "highlight": lambda marked: marked.snippets()[0].html() == "南京市长江<mark>大桥</mark>",
    "hits": lambda hits: (
        hits.total == 1 and hits[0].spans["title"] == [(2, 6)] and hits._repr_html_()
    ),
    "idf": lambda idf: hancut.keywords("猫粮促销", idf=idf) and idf["猫粮"] == 2,
    "jieba-lcut": lambda lcut: lcut("我爱北京") == ["我", "爱", "北京"],
    "jieba-pairs": lambda pairs: [tuple(pair) for pair in pairs][-1] == ("北京", "ns"),
    "jieba-posseg": lambda lcut: lcut("我爱北京")[-1].flag == "ns",
    "jieba-tagger": lambda tagger: tuple(tagger.lcut("山间小筑")[0]) == ("山间小筑", "nz"),
    "jieba-textrank": lambda ranker: "大桥" in ranker.textrank("长江大桥是南京的大桥"),
    "jieba-tfidf": lambda tfidf: "大桥" in tfidf.extract_tags("长江大桥是南京的大桥"),
    "jieba-tokenizer": lambda tokenizer: tokenizer.lcut("山间小筑") == ["山间小筑"],
    "model": lambda model: hancut.Segmenter(model).join("我爱北京") == "我 爱 北京",
    "names": lambda names: {hancut.train, search.TantivyIndex, search.Hit} < set(names),
    "new-words": lambda words: words[0].word == "蚌埠住",
    "own-analyzer": lambda analyzer: analyzer("<b>Running</b>的西红柿") == ["run", "番茄"],
    "own-segmenter": lambda cutter: cutter.method == "hybrid" and not cutter.model.is_bundled,
    "phrase-hit": lambda hit: hit.spans == {"title": [(2, 5)], "body": [[(9, 11)], []]},
    "rejected": lambda error: error.reasons == {"7": "too long"} and "too long" in str(error),
    "segmenter": lambda segmenter: {entry[:2] for entry in segmenter.entries} == ENTRIES,
    "stream": lambda stream: (stream.tokens[0].text, stream.final_offset) == ("长江", 5),
    "tag-score": lambda score: type(score) is training.TagScore and str(score),
    "tagger": lambda tagger: tagger.tag(["北京"]) == [("北京", "ns")],
    "tantivy-field": lambda field: field.highlight("長江大橋", "大桥").spans == [(2, 4)],
    "terms": lambda terms: terms("ＧＰＵ的價格") == ["gpu", "价格"],
    "tokens": lambda tokens: list(map(tuple, tokens)) == [("长江", 0, 2), ("大桥", 2, 4)],
}


class PublicOnly(pickle.Unpickler):
    def find_class(self, module, name):
        assert not module.startswith("hancut") or "._" not in f"{module}.{name}", (module, name)
        assert not module.startswith(("hancut.search.tantivy", "hancut.search.query")), module
        return super().find_class(module, name)


@pytest.mark.parametrize("name", NAMES)
def test_an_old_pickle_works(unpickle, name):
    assert CHECKS[name](unpickle(name))


@pytest.mark.parametrize("name", NAMES)
def test_a_new_pickle_names_only_public_paths(unpickle, name):
    assert CHECKS[name](PublicOnly(io.BytesIO(pickle.dumps(unpickle(name)))).load())


def test_a_copy_of_the_bundled_model_is_stored_whole(tmp_path):
    """So it stays that model when a later release bundles another."""
    bundled = hancut.Model.bundled()
    analyzer = hancut.Analyzer(hancut.Segmenter(hancut.Model.from_bytes(bundled.to_bytes())))
    search.TantivyIndex.create(tmp_path / "index", ["body"], analyzer)
    for stored in (
        pickle.loads(pickle.dumps(analyzer)),
        search.TantivyIndex.open(tmp_path / "index").analyzer,
    ):
        assert stored.segmenter.model is not bundled
        assert stored.segmenter.model.fingerprint == bundled.fingerprint
    assert pickle.loads(pickle.dumps(hancut.Analyzer())).segmenter.model is bundled
