"""The synonyms of `hancut_search`, and those of the server's filters after its tokenizer."""

import pytest

from own_settings import OWN, analyzers, soon

RULES = [
    "电脑, 计算机",
    "北大, 北京大学",
    "无线网 => Wi-Fi, 无线局域网",
    "我的世界, minecraft",
    "番茄, 西红柿",
    "C++, cpp",
]
TEXTS = [
    "電腦價格",
    "计算机价格",
    "北大食堂",
    "北京大学食堂",
    "wi-fi",
    "無線局域網",
    "我的世界",
    "番茄酱",
    "西红柿炒蛋",
    "C++教程",
    "C#和C语言",
    "电视机和脑力格斗的飞机票",
]
EXPECTED = {
    "电脑": [0, 1],
    "計算機的價格": [0, 1],
    "北大": [2, 3],
    "北京大学的食堂": [2, 3],
    "无线网": [4, 5],
    "Minecraft": [6],
    "cpp": [9],
}


def rules_in(node, source):
    (node.config / "synonyms.txt").write_text("\n".join(RULES), "utf-8")
    return {source: {"synonyms": RULES, "synonyms_path": "synonyms.txt"}[source]}


def after_the_tokenizer(**definition):
    chains = {"ask": {"filter": ["hancut_fold", "same"]}, "plain": {}}
    analyzer = {name: {"tokenizer": "hancut_search"} | chain for name, chain in chains.items()}
    return {"filter": {"same": definition}, "analyzer": analyzer}


@pytest.mark.parametrize("source", ["synonyms", "synonyms_path"])
@pytest.mark.parametrize("owner", ["analyzer", "server"])
def test_rules(node, index, needs, owner, source):
    if owner == "server":
        needs("analysis-common")
        analysis = after_the_tokenizer(type="synonym_graph", **rules_in(node, source))
    else:
        analysis = analyzers(**rules_in(node, source))
    own = index(TEXTS, {"search_analyzer": "ask"}, analysis)
    for operator in ("or", "and"):
        assert {text: own.find("match", text, operator=operator) for text in EXPECTED} == EXPECTED
    assert own.find("match", "番茄酱", operator="and") == [7]
    assert own.find("match", "北大价格", operator="and") == []


def test_phrases_without_an_analyzer_of_their_own(index):
    texts = ["南京的电脑价格很低", "南京的计算机价格很低", "电脑很低，南京的价格"]
    own = index(texts, OWN | {"search_quote_analyzer": "ask"}, analyzers(synonyms=RULES))
    for text in ("电脑价格", "南京的电脑", "南京的电脑价格很低"):
        assert own.find("match_phrase", text) == [0, 1], text
        assert own.find("match", text, operator="and") == [0, 1, 2], text


def test_own_rules_follow_their_file(node, index):
    rules = node.config / "changing.txt"
    rules.write_text("电脑, 计算机\n", "utf-8")
    own = index(TEXTS, OWN, analyzers(synonyms_path=rules.name))
    assert own.find("match", "电脑") == [0, 1]
    rules.write_text("电脑 => 番茄酱\n", "utf-8")
    soon(lambda: own.find("match", "电脑") == [0, 7])
    rules.write_text("电脑, 计算机\n北大 =>\n", "utf-8")
    soon(lambda: own.find("match", "电脑") == [0, 7] and "changing.txt, line 2" in node.logged())


@pytest.mark.parametrize("kind", ["synonym", "synonym_graph"])
def test_no_query_dissolves(index, needs, kind):
    needs("analysis-common")
    rules = ["电脑, 计算机", "北大 => 北京大学", "西红柿 => 番茄"]
    own = index(TEXTS, {"search_analyzer": "ask"}, after_the_tokenizer(type=kind, synonyms=rules))
    assert own.find("match", "电脑") == [0, 1]
    assert own.find("match", "北大") == [3]
    assert own.find("match", "西红柿") == [7]


def test_rules_change_no_other_analyzer(node, index, needs):
    needs("analysis-common")
    analysis = after_the_tokenizer(type="synonym_graph", **rules_in(node, "synonyms_path"))
    own = index(TEXTS, {"search_analyzer": "ask"}, analysis)
    (node.config / "synonyms.txt").write_text("价格, 食堂\n", "utf-8")
    for text in [*EXPECTED, *TEXTS]:
        assert own.terms("plain", text) == own.terms("hancut_search", text)
    assert {text: own.find("match", text) for text in EXPECTED} == EXPECTED
