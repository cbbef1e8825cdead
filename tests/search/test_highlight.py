"""The highlighter on its own, and how hits are shown."""

import random
import re
from itertools import pairwise, product

import pytest

import hancut
from hancut.search import TantivyIndex


def marked(text, query, **options):
    return [text[start:end] for start, end in hancut.highlight(text, query, **options).spans]


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("市长走过长江大桥", "长江大桥", ["长江大桥"]),
        ("每箱12瓶，还剩3箱", "3箱", ["3箱"]),
        ("每箱12瓶，还剩3箱", "3 箱", ["箱", "3箱"]),
        ("每箱12瓶", "3箱", []),
        ("巧克力和亚克力", "巧克力", ["巧克力"]),
        ("红色的裙，还有红色裙", "红色裙", ["红色", "红色裙"]),
        ("市长来了", "长江大桥", []),
        ("長江的ＧＰＵ", "gpu 长江", ["長江", "ＧＰＵ"]),
        ("长江和武汉", "title:长江 -武汉 year:[1 TO 2]", ["长江"]),
        ("长江，大桥和长江大桥", '"长江大桥"', ["长江大桥"]),
        ("长江二号大桥", '"长江 大桥"~2', ["长江", "大桥"]),
        ("长江和武汉", '("长江 -武汉', ["长江", "武汉"]),
        ("a program in RAM", '"ram"', ["RAM"]),
        ("哈哈哈，哈", '"哈哈"', ["哈哈哈"]),
        ("长江！", "！", []),
        ("", "长江", []),
        ("长江", "", []),
    ],
)
def test_what_is_marked(text, query, expected):
    assert marked(text, query) == expected


def test_syntax_can_be_turned_off():
    assert marked("长江和武汉", "长江 -武汉", syntax=False) == ["长江", "武汉"]


def test_markup_and_controls_stay_text():
    found = hancut.highlight('<b x="1">长江&</b>\x1b[2J\x9b\u202e\ud83d\r\n', "长江 b")
    tail = "␛[2J\ufffd\ufffd\ufffd\n"
    assert found.html() == (
        f"&lt;<mark>b</mark> x=&quot;1&quot;&gt;<mark>长江</mark>&amp;&lt;/<mark>b</mark>&gt;{tail}"
    )
    assert found.ansi("{", "}") == f'<{{b}} x="1">{{长江}}&</{{b}}>{tail}'
    assert hancut.highlight("长江水", "长江").ansi() == "\x1b[1;31m长江\x1b[0m水"


def test_hits_show_escaped_highlights_in_a_notebook():
    with TantivyIndex.create(None, ["<f>"]) as index:
        index.add({"id": "<script>", "<f>": "<img src=x onerror=alert(1)>长江"})
    page = index.search("长江")._repr_html_()
    assert "<mark>长江</mark>" in page
    assert "1 of 1 hits" in page
    assert set(re.findall(r"<(\w+)", page)) == {"div", "small", "b", "mark"}


def test_snippets_are_whole_sentences_with_the_best_first():
    filler = "这一句说的是别的事情，和问题没有什么关系。"
    text = f"他住在长江边。{filler}她说：“长江上的大桥通车了！”{filler}"
    found = hancut.highlight(text, "长江 大桥 通车")
    best, second = found.snippets(length=24)
    assert (best.text, best.spans) == ("她说：“长江上的大桥通车了！”", [(4, 6), (8, 12)])
    assert (second.text, second.start) == ("他住在长江边。", 0)
    assert found.snippets(1, 24) == [best]
    assert [s.text for s in hancut.highlight(text, "熊猫").snippets(length=10)] == [
        "他住在长江边。"
    ]


def test_a_long_sentence_is_cut_between_words():
    text = "我们学习 programming languages 和历史知识" * 5 + "熊猫" + "喜欢 international 音乐" * 5
    boundaries = {token.start for token in hancut.tokenize(text)}
    for length in range(6, 60):
        (snippet,) = hancut.highlight(text, "熊猫").snippets(length=length)
        assert "熊猫" in snippet.text
        assert {snippet.start, snippet.end} <= boundaries


def test_snippets_of_random_text_keep_their_promises():
    rng = random.Random(5)
    pieces = ["长江", "大桥", "。", "”", "\n", " ", "今天", "abc", "😀", "\ud83d", "的", ". "]
    for _ in range(1500):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 40)))
        found = hancut.highlight(text, '"长江" "大桥"')
        count, length = rng.randint(1, 4), rng.randint(1, 30)
        snippets = found.snippets(count, length)
        assert bool(found.spans) <= len(snippets) <= count
        for snippet in snippets:
            start, end = snippet.start, snippet.end
            assert snippet.text == text[start:end]
            assert 0 < len(snippet.text) <= length
            inside = [(a, b) for a, b in found.spans if a < end and start < b]
            assert snippet.spans == [
                (max(a, start) - start, min(b, end) - start) for a, b in inside
            ]
            assert bool(inside) == bool(found.spans)
        in_order = sorted(snippets, key=lambda snippet: snippet.start)
        assert all(a.end <= b.start for a, b in pairwise(in_order))


def test_phrases_that_overlap_themselves():
    rng = random.Random(9)
    for _ in range(2000):
        text = "".join(rng.choices("甲乙", k=30))
        lengths = rng.choices(range(1, 7), k=rng.randint(1, 3))
        parts = ["".join(rng.choices("甲乙", k=length)) for length in lengths]
        slop = rng.randint(1, 3)
        expected = set()
        for places in product(*([i for i in range(30) if text.startswith(p, i)] for p in parts)):
            runs = [range(at, at + len(part)) for at, part in zip(places, parts, strict=True)]
            gaps = [after.start - before.stop for before, after in pairwise(runs)]
            if min(gaps, default=0) >= 0 and sum(gaps) <= slop:
                expected.update(*runs)
        spans = hancut.highlight(text, f'"{" ".join(parts)}"~{slop}').spans
        assert {at for span in spans for at in range(*span)} == expected, (text, parts, slop)


def test_a_long_repetitive_text():
    found = hancut.highlight("的" * 2_000_000, '"' + "的" * 9_000 + '"')
    assert found.spans == [(0, 2_000_000)]
    assert found.snippets()[0].spans == [(0, 80)]
    assert hancut.highlight(found.text, "的" * 9_000).spans == [(0, 2_000_000)]


def test_a_snippet_of_html_shows_its_text():
    page = (
        '<p class="note">咖啡&amp;<b>牛</b>奶 &lt;i&gt;</p>\n\n  <script>牛奶</script><p>半价</p>'
    )
    found = hancut.highlight(page, "牛奶", hancut.Analyzer(html_strip=True))
    assert [page[start:end] for start, end in found.spans] == ["牛</b>奶"]
    (snippet,) = found.snippets()
    assert snippet.html() == "咖啡&amp;<mark>牛奶</mark> &lt;i&gt;\n半价"
    assert page[snippet.start : snippet.end] == page[16:-4]
    assert snippet.snippets()[0].text == snippet.text
