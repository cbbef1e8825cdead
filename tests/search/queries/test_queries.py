"""What queries find and mark. Every test runs on both engines."""

import random
from datetime import UTC, date, datetime

import pytest

import hancut
from brute_force import expected_spans, phrase_spans, random_document, random_query, random_text
from hancut.search import Between, Field

FIELDS = {
    "title": Field("text", boost=2),
    "body": "text",
    "city": "keyword",
    "year": "integer",
    "km": "float",
    "opened": "date",
}
BRIDGES = [
    {
        "id": "nanjing",
        "title": "南京长江大桥",
        "body": "市长在通车典礼上讲话，长江大桥全长四千多米。",
        "city": "南京",
        "year": 1968,
        "km": 4.589,
        "opened": "1968-12-29T10:00:00",
    },
    {
        "id": "wuhan",
        "title": "武漢長江大橋",
        "body": "萬里長江第一橋，連接漢陽和武昌。",
        "city": ["武汉", "汉阳"],
        "year": 1957,
        "km": 1.67,
        "opened": date(1957, 10, 15),
    },
    {
        "id": "zhaozhou",
        "title": "赵州桥",
        "body": "隋朝的石拱桥，比欧洲早得多。",
        "city": "赵县",
        "year": 605,
        "opened": datetime(605, 1, 1, tzinfo=UTC),
    },
    {
        "id": "course",
        "title": "大学课程",
        "body": "12:30 讲 C++ 和 Programming，见 https://example.org/a",
    },
]


def ids(hits):
    return [hit.id for hit in hits]


def found(hits):
    return set(ids(hits))


def marked(hit, field):
    return [hit.doc[field][start:end] for start, end in hit.spans[field]]


def test_plain_text_finds_and_marks_words(engine):
    index = engine.create(BRIDGES, FIELDS)
    assert ids(index.search("长江大桥什么时候通车"))[0] == "nanjing"
    hits = {hit.id: hit for hit in index.search("长江大桥")}
    assert set(hits) == {"nanjing", "wuhan"}  # not the 大 of 大学, nor the 桥 of 赵州桥
    assert marked(hits["nanjing"], "body") == ["长江大桥"]
    assert marked(hits["wuhan"], "title") == ["長江大橋"]
    assert index.search("长江大桥", limit=1).total == 2
    assert found(index.search("拱")) == {"zhaozhou"}


def test_a_word_is_never_found_by_one_of_its_characters(engine):
    index = engine.create(BRIDGES, FIELDS)
    assert not index.search("石头")
    assert index.search("石头", limit=0).total == 0
    assert marked(index.search("石")[0], "body") == ["石"]
    assert found(index.search("的")) == {"zhaozhou"}
    assert not index.search("大桥", filter={"year": 605})
    assert not index.query("大桥 -长江")
    assert not index.search("大桥", offset=2)


def test_plain_text_has_no_syntax(engine):
    index = engine.create(BRIDGES, FIELDS)
    for text in ["", " ", "！？", "\0", "\ud83d", '"(*', "\\"]:
        hits = index.search(text)
        assert (list(hits), hits.total) == ([], 0)
    for text in ['-赵州桥"', "nosuch:(赵州桥", '{"match_all": {}} 赵州桥 AND', "赵州桥\udc00"]:
        assert ids(index.search(text))[0] == "zhaozhou"


def test_syntax(engine):
    index = engine.create(BRIDGES, FIELDS)
    for query, expected in {
        'title:"长江大桥" -武汉': "nanjing",
        "title：“长江大桥”\u3000－": "nanjing wuhan",
        "长江 AND NOT 南京": "wuhan",
        "NOT 桥": "course",
        "（武昌 OR 欧洲）AND 桥": "wuhan zhaozhou",
        "+桥 典礼": "nanjing wuhan zhaozhou",
        "欧洲 长江 AND 典礼": "nanjing zhaozhou",
        "body:(武昌 课程)": "wuhan",
        '"江第一"': "wuhan",
        '"汉阳 武昌"~1': "wuhan",
        '"武昌 汉阳"~9': "",
        '"ｃ＋＋"': "course",
        '"c#"': "",
        '"gram"': "",
        '"，"': "",
        "progr*": "course",
        '"和 prog"*': "course",
        "赵州*": "zhaozhou",
        "12:30": "course",
        "https://example.org/a": "course",
        "what's 欧洲": "zhaozhou",
        "'第一 桥'": "wuhan",
        "注意：欧洲": "zhaozhou",
        "*": "nanjing wuhan zhaozhou course",
        "km:*": "nanjing wuhan",
        "title:* -city:*": "course",
        "id:wuhan": "wuhan",
        "city:汉阳": "wuhan",
        "city:汉": "",
        "city:赵*": "zhaozhou",
        "city: IN [南京 赵县]": "nanjing zhaozhou",
        "id:[nanjing TO zhaozhou}": "nanjing wuhan",
        "year:[605 TO 1957]": "wuhan zhaozhou",
        "year:{605 TO *]": "nanjing wuhan",
        "year:<1957": "zhaozhou",
        "year:１９６８": "nanjing",
        "year:[2000 TO 1000]": "",
        "km:>=1.67": "nanjing wuhan",
        "km:1.67": "wuhan",
        "opened:1968-12-29": "nanjing",
        "opened:[1957 TO 1968-12-29]": "nanjing wuhan",
        "opened:>1957年10月": "nanjing",
        "opened:<1968-12-29T18:00:00+08:00": "wuhan zhaozhou",
    }.items():
        hits = index.query(query)
        assert found(hits) == set(expected.split()), query
        assert index.query(query, limit=0).total == len(hits), query


def test_negated_clauses_and_filters_mark_nothing(engine):
    index = engine.create(BRIDGES, FIELDS)
    (hit,) = index.query("+典礼 -(市长 AND 欧洲)", filter="title:南京")
    assert hit.spans == {"title": [], "body": [(5, 7)]}


def test_boosts_change_the_order(engine):
    documents = [
        {"id": "t", "title": "熊猫", "body": "竹子"},
        {"id": "b", "title": "竹子", "body": "熊猫"},
    ]
    index = engine.create(documents, {"title": Field(boost=3), "body": "text"})
    assert ids(index.search("熊猫")) == ["t", "b"]
    assert ids(index.search("熊猫", fields={"title": 1, "body": 3})) == ["b", "t"]
    assert ids(index.search("熊猫", fields=["body"])) == ["b"]
    assert ids(index.query("title:熊猫 body:熊猫^10")) == ["b", "t"]
    assert [hit.score for hit in index.query("熊猫 竹子")] == [
        hit.score for hit in index.search("熊猫 竹子")
    ]


def test_filters_and_sorting(engine):
    index = engine.create(BRIDGES, FIELDS)
    for where, expected in [
        ({"city": "南京"}, "nanjing"),
        ({"city": ["汉阳", "赵县"], "year": Between(1000)}, "wuhan"),
        ({"city": []}, ""),
        ({"km": None}, "zhaozhou"),
        ({"opened": Between(date(1957, 10, 15), date(1968, 12, 29))}, "nanjing wuhan"),
        ({"title": "长江大"}, "nanjing wuhan"),
        ("-year:1968", "wuhan zhaozhou"),
    ]:
        assert found(index.search("桥", filter=where)) == set(expected.split()), where
    assert ids(index.search(filter={"year": 605})) == ["zhaozhou"]
    assert ids(index.query("*", sort="opened")) == ["zhaozhou", "wuhan", "nanjing", "course"]
    assert ids(index.query("*", sort="-year")) == ["nanjing", "wuhan", "zhaozhou", "course"]
    assert ids(index.query("*", sort="-id", limit=2, offset=1)) == ["wuhan", "nanjing"]
    assert ids(index.search("桥", sort="-km")) == ["nanjing", "wuhan", "zhaozhou"]
    assert ids(index.search("桥", sort="city")) == ["nanjing", "wuhan", "zhaozhou"]


def test_lists_sort_by_their_least_value(engine):
    documents = [{"id": 1, "n": [9, 1], "k": ["z", "a"]}, {"id": 2, "n": 5, "k": "m"}]
    index = engine.create(documents, {"n": "integer", "k": "keyword"})
    assert [ids(index.query("*", sort=key)) for key in ("n", "k", "-n", "-k")] == [[1, 2]] * 2 + [
        [2, 1]
    ] * 2


def test_pages_cover_every_match_once(engine):
    rng = random.Random(1)
    pieces = ["长江", "大桥", "市长江先生", "黄河", "大学", "，", "通车"]
    documents = [
        {"id": n, "body": "".join(rng.choices(pieces, k=rng.randint(1, 6)))} for n in range(400)
    ]
    expected = {d["id"] for d in documents if "长江" in d["body"] or "大桥" in d["body"]}
    index = engine.create(documents)
    whole = index.search("长江大桥", limit=10**9)
    pages = [hit for at in range(0, 400, 30) for hit in index.search("长江大桥", 30, offset=at)]
    assert ids(pages) == ids(whole)
    assert sorted(ids(whole)) == sorted(expected)
    assert index.search("长江大桥").total == len(expected) > 200
    assert "长江大桥" in whole[0].doc["body"]
    scores = [hit.score for hit in whole]
    assert scores == sorted(scores, reverse=True)
    odd = index.search("长江大桥", 400, filter={"id": list(range(1, 400, 2))})
    assert found(odd) == {number for number in expected if number % 2}


def test_phrases_stay_within_one_value(engine):
    index = engine.create([{"id": 1, "body": ["周末去爬山", "", "雨伞别忘了"]}])
    assert not index.query('"爬山雨伞"')
    assert not index.query('"爬山 雨伞"~50')
    (hit,) = index.query("爬山 AND 雨伞")
    assert hit.spans == {"title": [], "body": [[(3, 5)], [], [(0, 2)]]}
    assert [(s.value, s.html()) for s in hit.snippets("body")] == [
        (0, "周末去<mark>爬山</mark>"),
        (2, "<mark>雨伞</mark>别忘了"),
    ]


def test_a_prefix_has_no_cap_on_its_completions(engine):
    words = [f"x{a}{b}" for a in "abcdefghijkl" for b in "abcdefghijkl"]
    index = engine.create([{"id": word, "body": f"型号{word}"} for word in words])
    assert index.query('"型号x"*').total == index.query("x*").total == len(words)


def test_synonyms_and_stems(engine):
    analyzer = hancut.Analyzer(synonyms=["笔记本电脑,手提电脑", "西红柿 => 番茄"], stem=True)
    texts = ["这台笔记本电脑很轻", "手提电脑很重", "番茄炒蛋", "西红柿", "She was running"]
    engine.create([{"id": n, "body": text} for n, text in enumerate(texts)], analyzer=analyzer)
    index = engine.open()
    assert ids(index.search("手提电脑")) == [1, 0]
    (hit,) = index.query('"手提电脑很轻"')
    assert marked(hit, "body") == ["笔记本电脑很轻"]
    assert ids(index.query('"这台 手提电脑 轻"~1')) == [0]
    assert found(index.search("西红柿")) == {2, 3}
    assert found(index.search("番茄")) == {2}
    assert marked(index.search("runs")[0], "body") == ["running"]
    assert not index.query('"runs"')


def test_a_long_text_still_matches_by_each_word(engine):
    rng = random.Random(2)
    filler = " ".join("".join(rng.choices("abcdefgh", k=6)) for _ in range(1400))
    index = engine.create(BRIDGES, FIELDS)
    for find in (index.search, index.query):
        (hit,) = find(f"{filler} 欧洲")
        assert marked(hit, "body") == ["欧洲"]
    assert found(
        index.query(" OR ".join(f'"{word}"' for word in ["欧洲", *filler.split()[:490]]))
    ) == {"zhaozhou"}
    assert index.search("桥", filter={"year": list(range(70_000))}).total == 3


def test_queries_at_the_limits_work(engine):
    rng = random.Random(9)
    long = "".join(chr(rng.randrange(0x4E00, 0x5E00)) for _ in range(9_990))
    index = engine.create([{"id": 1, "body": f"长江大桥 a {long}"}], ["body"])
    required = " ".join(f"+{long[at : at + 3]}" for at in range(1_000))
    nested = "(a^2 +" * 31 + "a" + ")^1.1" * 31
    for query in [long, f'"{long}"', required, nested, '"长 桥"~50']:
        assert index.query(query).total == 1


def test_random_queries_agree_with_brute_force(engine):
    rng = random.Random(3)
    documents = [random_document(rng, number) for number in range(40)]
    index = engine.create(documents)
    selective = 0
    for _ in range(150):
        query = random_query(rng)
        expected = {d["id"]: expected_spans(query, d) for d in documents if query.matches(d)}
        assert {hit.id: hit.spans for hit in index.query(str(query), 99)} == expected, str(query)
        assert index.query(str(query), 0).total == len(expected), str(query)
        selective += 0 < len(expected) < len(documents)
    assert selective > 60


def test_random_plain_text_finds_each_document_with_one_of_its_words(engine):
    rng = random.Random(4)
    documents = [{"id": n, "body": random_text(rng, 0, 12)} for n in range(250)]
    index = engine.create(documents)
    for _ in range(40):
        text = "".join(rng.choices("长江大桥市", k=rng.randint(1, 5)))
        words = [token.text for token in index.analyzer.analyze(text)]
        if len(text) == 2 and any(phrase_spans(d["body"], text) for d in documents):
            words = [text]  # Typed alone, they are one word however they are cut.
        expected = {d["id"] for d in documents if any(phrase_spans(d["body"], w) for w in words)}
        if expected:
            hits = index.search(text, 250)
            assert found(hits) == expected, text
            assert all(hit.spans["body"] for hit in hits)


def test_bad_arguments_name_the_cause(engine):
    index = engine.create(BRIDGES, FIELDS)
    for options, message in [
        ({"sort": "body"}, "cannot sort by the text field"),
        ({"sort": "-size"}, "no field 'size'"),
        ({"fields": ["year"]}, "not a text field"),
        ({"filter": {"year": "soon"}}, "'year': expected a 64-bit integer"),
        ({"limit": -1}, "0 or more"),
    ]:
        with pytest.raises(hancut.QueryError, match=message):
            index.search("桥", **options)
    with pytest.raises(TypeError, match="bytes"):
        index.search(b"bridge")
