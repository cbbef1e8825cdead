"""Stock queries, highlighters and filters on the plugin's analyzers, in real servers."""

import random

import pytest

from reference_streams import TEXTS, streams

DOCUMENTS = [
    "南京市长江大桥于1968年通车。",
    "颱風過後機場恢復運作",
    "他在北京。大学的图书馆很大！",
    "北京大学的Wi-Fi密码",
    ["周末去爬山！！", "……", "雨伞别忘了。"],
]
HIGHLIGHTERS = ["unified", "plain", "fvh"]
VECTORS = {"term_vector": "with_positions_offsets"}
TWO = {"search_quote_analyzer": "hancut_search"}
ALONE = {"search_analyzer": "hancut", "search_quote_analyzer": "hancut"}


def test_the_server_gives_the_tokens_of_the_package(node):
    for text in filter(None, [*TEXTS, "".join(DOCUMENTS[:4]) * 50]):
        for name, expected in streams(text).items():
            for role in ("analyzer", "tokenizer"):
                tokens = node("POST", "_analyze", {role: name, "text": text})["tokens"]
                keys = "token", "position", "start_offset", "end_offset"
                assert [tuple(token[key] for key in keys) for token in tokens] == expected


@pytest.mark.parametrize("field", [{}, TWO, ALONE], ids=["three", "two", "hancut alone"])
def test_stock_queries(index, field):
    index = index(DOCUMENTS, field)
    assert index.hits({"match": {"text": "长江大桥什么时候通车？"}})[0]["_id"] == "0"
    assert index.find("match", "台风，机场", operator="and") == [1]
    assert index.find("match", "伞") == [4]
    assert index.find("match", "！") == []
    assert index.find("match_phrase", "北京大学") == [3]
    assert index.find("match_phrase", "北京。大学") == [2]
    assert index.find("match_phrase", "市長江") == [0]
    assert index.find("match_phrase", "wi fi") == [3]
    assert index.find("match_phrase", "雨伞别") == [4]
    assert index.find("match_phrase", "爬山雨伞", slop=20) == []
    assert index.find("match_phrase_prefix", "大桥于19") == [0]
    assert index.find("match_phrase_prefix", "北京大") == [3]
    for kind in ("best_fields", "cross_fields", "phrase", "phrase_prefix", "bool_prefix"):
        query = {"multi_match": {"query": "恢复运作", "fields": ["text"], "type": kind}}
        assert [hit["_id"] for hit in index.hits(query)] == ["1"]
    for text, found in {'北京 -"北京大学"': "2", "颱* AND 机场": "1", "W?": "3"}.items():
        query = {"query_string": {"query": text, "fields": ["text"], "default_operator": "and"}}
        assert [hit["_id"] for hit in index.hits(query)] == [found]


@pytest.mark.parametrize("field", [{}, TWO], ids=["three analyzers", "two"])
def test_phrases_find_exactly_the_documents_that_hold_them(index, field):
    rng = random.Random(0)
    words = ["中华人民共和国", "人民", "大会", "会议", "的", "南京市", "长江", "市长", "，", "。"]
    texts = ["".join(rng.choices(words, k=12)) for _ in range(100)]
    index = index(texts, field)
    for text in texts:
        part = text[rng.randrange(len(text)) :][: rng.randint(1, 8)]
        found = index.find("match_phrase", part)
        holding = [number for number, other in enumerate(texts) if part in other]
        if part.isalpha() and not (field and {"的", "和"} & set(part)):
            assert found == holding, part
        elif part.strip("，。"):
            assert set(found) >= set(holding), part


def test_a_document_that_holds_the_text_is_found(index):
    rng = random.Random(0)
    pieces = [
        *["博世", "电", "烤箱", "卫生纸", "巾", "的", "男", "第二十三条", "三天", "滑鼠", "軟體"],
        *["马克·吐温", "Mate", "60", "Pro", "2.5kg", "C++", "Wi-Fi", "T恤", " ", "，"],
    ]
    texts = [rng.choices(pieces, k=10) for _ in range(150)]
    texts = [[f" {piece} " if piece.isascii() else piece for piece in text] for text in texts]
    index = index(["".join(text) for text in texts], TWO)
    for number, text in enumerate(texts):
        part = "".join(text[rng.randrange(8) :][: rng.randint(1, 4)])
        if part.strip(" ，"):
            assert number in index.find("match", part, operator="and"), part
            assert number in index.find("match_phrase", part), part
            assert number in index.find("match_phrase", part, analyzer="hancut_phrase"), part


@pytest.mark.parametrize("highlighter", HIGHLIGHTERS)
def test_highlights_mark_the_original(index, highlighter):
    index = index([*DOCUMENTS, "𠮷😀ﬁle存在ＧＰＵ伺服器……重５㎏"], VECTORS)

    def marked(kind, text, **options):
        return index.marked({kind: {"text": {"query": text} | options}}, highlighter)

    assert marked("match", "台风的机场") == ["[颱風]過後[機場]恢復運作"]
    assert marked("match", "长江大桥") == ["南京市[长江大桥]于1968年通车。"]
    assert marked("match_phrase", "市长江") == ["南京[市长江]大桥于1968年通车。"]
    assert marked("match", "后机") == ["颱風過[後機]場恢復運作"]
    assert marked("match", "雨伞") == ["[雨伞]别忘了。"]
    assert marked("match", "gpu file kg") == ["𠮷😀[ﬁle]存在[ＧＰＵ]伺服器……重５[㎏]"]
    # The fast vector highlighter counts a gap as slop.
    slop = int(highlighter == "fvh")
    right = ["他[在北京]。[大学]的图书馆很大！"]
    if highlighter == "unified":  # On some servers it marks a phrase as a whole.
        right.append("他[在北京。大学]的图书馆很大！")
    [across] = marked("match_phrase", "在北京。大学", slop=slop)
    assert across in right


@pytest.mark.parametrize("highlighter", HIGHLIGHTERS)
def test_html_strip(index, needs, highlighter):
    needs("analysis-common")
    analysis = {"analyzer": {"html": {"char_filter": ["html_strip"], "tokenizer": "hancut"}}}
    page = '<p class="note">咖啡&amp;<b>牛奶</b>半價。</p>'
    index = index([page], {"analyzer": "html"} | VECTORS, analysis)
    assert index.find("match", "note") == []
    assert index.find("match_phrase", "牛奶半价") == [0]
    expected = '<p class="note">[咖啡]&amp;<b>牛奶</b>[半價]。</p>'
    assert index.marked({"match": {"text": "咖啡 半价"}}, highlighter) == [expected]


def test_stop_filter(index):
    analysis = {
        "filter": {"dull": {"type": "stop", "stopwords": ["请问", "大学"]}},
        "analyzer": {
            "write": {"tokenizer": "hancut", "filter": ["dull"]},
            "ask": {"tokenizer": "hancut_search", "filter": ["dull"]},
        },
    }
    index = index(DOCUMENTS, {"analyzer": "write", "search_analyzer": "ask"}, analysis)
    assert index.find("match", "请问机场", operator="and") == [1]
    assert index.find("match", "大学") == []
    assert index.find("match_phrase", "北京大学") == [3]


def test_a_long_value(index):
    filler = "颱風過後機場恢復運作，" * 20_000
    index = index([filler + "南京市长江大桥" + filler])
    assert index.find("match_phrase", "运作，南京市长江大桥台风") == [0]


@pytest.mark.parametrize("highlighter", ["unified", "plain"])
def test_pinyin(index, highlighter):
    pinyin = {
        "type": "text",
        "analyzer": "hancut_pinyin",
        "search_analyzer": "hancut_pinyin_search",
    }
    texts = ["𠮷在重慶銀行上班", "西安市的绿地", "先后下年", "小米Pro手机", "好方案", "王小明的T恤"]
    index = index(texts, {"fields": {"pinyin": pinyin}})

    def marked(text, kind="match_phrase"):
        return sorted(index.marked({kind: {"text.pinyin": text}}, highlighter, "text.pinyin"))

    bank = ["𠮷在[重慶銀行]上班"]
    for text in ["chongqingyinhang", "Chong Qing yin hang", "cqyh", "重庆yinhang", "虫庆银行"]:
        assert marked(text) == bank, text
    assert marked("zhongqingyinhang") == bank
    assert marked("chongqingyinh", "match_phrase_prefix") == bank
    assert marked("xi'an") == ["[西安]市的绿地"]
    assert marked("xian") == ["[先]后下年", "[西安]市的绿地"]
    assert marked("xianshi") == ["[西安市]的绿地"]
    assert marked("lvdi") == ["西安市的[绿地]"]
    assert marked("lüdi") == marked("ludi") == ["西安市的[绿地]"]
    assert marked("wangxm") == marked("wxm") == ["[王小明]的T恤"]
    assert marked("txu") == ["王小明的[T恤]"]
    assert marked("chqyh") == bank
    assert marked("fangan") == ["好[方案]"]
    assert marked("xiaomi pro") == ["[小米Pro]手机"]
    assert marked("yinhangchongqing") == []
    assert marked("xian" * 30) == marked("xian " * 30) == []
