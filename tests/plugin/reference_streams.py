"""The plugin's streams of phrases and of words, made plainly from the public analyzer.

Run this file to store fixtures/lucene-tokens.properties again. If `hancut_phrase` changes in it,
the plugin's users must reindex, and the changelog must tell them.
"""

import itertools
import re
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

    chain = hancut.Analyzer(segmenter).settings["analysis"]["analyzer"]["default"]
    units = analyze(hancut.Analyzer.from_settings(chain | {"tokenizer": "units", "filter": []}))
    words = analyze(hancut.Analyzer(segmenter, tokenizer="precise", stop_words=False))
    signed = {word.start: word for word in words if re.fullmatch(r"[a-z]+(\+\+|#)", word.text)}
    phrase, position = [], -1
    for before, unit in itertools.pairwise([None, *units]):
        if unit.type in MARKS:
            position += before is not None and before.type in HAN and before.end == unit.start
            continue
        position += 1
        term = signed.get(unit.start, unit)
        phrase.append((term.text, position, term.start, term.end))
    cut = [(word.text, n, word.start, word.end) for n, word in enumerate(words)]
    return {"hancut_phrase": phrase, "hancut_words": cut}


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
