"""The plugin's streams, made plainly from the public analyzer.

Run this file to store fixtures/lucene-tokens.properties again. If `hancut_phrase` changes in it,
the plugin's users must reindex, and the changelog must tell them.
"""

import itertools
from pathlib import Path

import hancut

FIXTURES = Path(__file__).parents[2] / "fixtures"
STORED = FIXTURES / "lucene-tokens.properties"
MARKS = {"punctuation", "symbol"}
HAN = {"han", "kana", "hangul"}
TEXTS = [
    "南京市有一座长江大桥。",
    "研究生在圖書館研究生命的起源",
    "他说：“北京。大学，很好！”",
    "ＧＰＵ服务器重５㎏，ﬁle和ß",
    "𠮷😀天气👨‍👩‍👧很好",
    "天气\ud83d很好\0明天\udc00下雨",
    "Wi-Fi 6E 和 iPhone15Pro 支持C++",
    "访问https://example.com/a?b=1或写信给help@example.org",
    "升级到v2.10.3，涨了3.5%",
    "ひらがなとカタカナ 한국어",
    "的",
    "……",
    "",
]


def streams(text, segmenter=None):
    """Each stream's tokens as (term, position, start, end), with UTF-16 offsets."""

    def analyze(analyzer):
        return analyzer.analyze(text, offsets="utf16")

    search = hancut.Analyzer(segmenter)
    chain = search.settings["analysis"]["analyzer"]["default"]
    units = analyze(hancut.Analyzer.from_settings(chain | {"tokenizer": "units", "filter": []}))
    words = analyze(hancut.Analyzer(segmenter, stop_words=False))
    longer = [word for word in words if word.position_length > 1]
    index, phrase, position = [], [], -1
    for before, unit in itertools.pairwise([None, *units]):
        if unit.type in MARKS:
            position += before is not None and before.type in HAN and before.end == unit.start
            continue
        position += 1
        phrase.append((unit.text, position, unit.start, unit.end))
        while longer and longer[0].position <= unit.position:
            word = longer.pop(0)
            index.append((word.text, position, word.start, word.end))
        index.append(phrase[-1])
    asked = [
        (word.text, n, word.start, word.end) for n, word in enumerate(analyze(search) or words)
    ]
    return {"hancut": index, "hancut_search": asked, "hancut_phrase": phrase}


def dump():
    segmenter = hancut.Segmenter(hancut.Model.load(FIXTURES / "model-v1.hancut"))
    lines = ["# Made by tests/plugin/reference_streams.py: term@position[start,end]"]
    for number, text in enumerate(TEXTS):
        shown = "".join(c if c.isprintable() else f"\\u{ord(c):04x}" for c in text)
        lines += ["", f"{number}.text={shown}"]
        for name, tokens in streams(text, segmenter).items():
            lines.append(f"{number}.{name}=" + " ".join("{}@{}[{},{}]".format(*t) for t in tokens))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    STORED.write_text(dump(), "utf-8")
