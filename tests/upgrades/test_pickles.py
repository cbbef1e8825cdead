"""The pickles of earlier releases load and work, and new ones name only public paths."""

import io
import pickle
from datetime import date
from pathlib import Path

import pytest

import hancut
from hancut import search, training

PICKLES = sorted((Path(__file__).parents[2] / "fixtures/released").glob("*/pickles/*"))
ENTRIES = {("山间小筑", "forced"), ("汽车", "hint"), ("大桥", "banned")}

CHECKS = {
    "analyzer": lambda analyzer: analyzer("ＧＰＵ的價格") == ["gpu", "价格"],
    "between": lambda between: between == search.Between(1, date(2024, 1, 1)),
    "bundled-model": lambda model: model is hancut.Model.bundled(),
    "comparison": lambda both: both["a"].f1 == both["b"].f1 > 0 and str(both),
    "cut": lambda cut: cut("南京市长江大桥") == hancut.cut("南京市长江大桥"),
    "cut-score": lambda score: type(score) is training.CutScore and score.f1 > 0 and str(score),
    "entities": lambda names: [(name.text, name.start) for name in names] == [("北京", 2)],
    "errors": lambda errors: (
        {str(e) for e in errors if isinstance(e, hancut.HancutError)} == {"why"}
    ),
    "explanation": lambda why: why.words == ["我", "爱", "北京"] and str(why) and why.to_html(),
    "field": lambda field: field == search.Field("text", boost=2) and repr(field),
    "heading": lambda heading: (heading.text, heading.anchor) == ("如何退款", "refund"),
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
    "page-hit": lambda hit: hit.heading.anchor == "refund" and hit.spans["body"] == [(2, 4)],
    "perceptron-tagger": lambda tagger: tagger.tag(["北京"]) == [("北京", "ns")],
    "phrase-hit": lambda hit: hit.spans == {"title": [(2, 5)], "body": [[(9, 11)], []]},
    "pinyin-field": lambda field: field == search.Field("text", pinyin=True),
    "pinyin-hits": lambda hits: (
        hits.facets == {"brand": [("美的", 1)]} and hits[0].spans == {"title": [(2, 4)]}
    ),
    "report": lambda report: (report.read, report.unchanged, report.removed) == (4, 1, 2),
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


@pytest.mark.parametrize("path", PICKLES, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_an_old_pickle_works_and_pickles_again_by_public_paths(path):
    old = pickle.loads(path.read_bytes())
    assert CHECKS[path.stem](old)
    assert CHECKS[path.stem](PublicOnly(io.BytesIO(pickle.dumps(old))).load())


def test_hits_pickle_as_plain_data():
    with search.TantivyIndex.create(None, {"title": search.Field(pinyin=True)}) as index:
        index.add({"id": 1, "title": "南京长江大桥"})
    hits = index.query('daqiao "南京" -武汉')
    assert PublicOnly(io.BytesIO(pickle.dumps(hits))).load().to_dict() == hits.to_dict()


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
