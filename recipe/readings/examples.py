"""The examples that the model of readings learns from."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hancut._native.pinyin import folded
from recipe.gold import GoldWord, read_gsd
from recipe.readings.dictionary import SURNAMES, Dictionary, is_name

# Words of one character whose part of speech in GSD tells their reading.
BY_PART_OF_SPEECH = {
    "的": {"PART": "de5"},
    "得": {"VERB": "de2"},
    "地": {"NOUN": "di4"},
    "了": {"PART": "le5", "AUX": "le5"},
    "着": {"PART": "zhe5", "AUX": "zhe5"},
    "过": {"PART": "guo5", "AUX": "guo5", "VERB": "guo4"},
    "还": {"ADV": "hai2", "VERB": "huan2"},
    "都": {"ADV": "dou1", "NOUN": "du1"},
    "为": {"AUX": "wei2", "VERB": "wei2"},
    "只": {"ADV": "zhi3", "NOUN": "zhi1"},
    "种": {"NOUN": "zhong3", "VERB": "zhong4"},
    "更": {"ADV": "geng4"},
    "将": {"ADV": "jiang1", "ADP": "jiang1", "NOUN": "jiang4"},
    "曾": {"ADV": "ceng2"},
    "任": {"VERB": "ren4"},
    "区": {"NOUN": "qu1", "PART": "qu1"},
}
# Traditional characters that say how their Simplified form is read.
BY_TRADITIONAL_FORM = {"隻": "zhi1", "只": "zhi3", "幹": "gan4", "髮": "fa4", "發": "fa1"}
TITLES = "先生 女士 小姐 老师 医生 教授 经理 总 某 氏 同学 主任 师傅 太太 律师 博士 阿姨 局长"
DOUBLED = (0, "liao3"), (1, "le5")
NAMES_PER_SURNAME = 60
MAX_PER_READING = 150


class Example(NamedTuple):
    """The reading of the character at `at`."""

    text: str
    at: int
    reading: str
    weight: float = 1.0


def labelled(data: Path) -> list[Example]:
    """Return the sentences of CPP's development part, whose readings people labelled."""
    rows = (line.split("\t") for line in _lines(data / "train" / "readings.tsv"))
    return [Example(text, int(at), re.sub("^r5", "er5", reading)) for text, at, reading in rows]


def derived(data: Path, dictionary: Dictionary) -> list[Example]:
    """Return examples of what Wikipedia's sentences hardly show: everyday speech, and names."""
    sentences = list(read_gsd(data / "train" / "gsd-simplified.tsv"))
    return [
        *_phrases(),
        *_dictionary_words(dictionary),
        *_names(sentences, dictionary),
        *_thinned([*_by_part_of_speech(sentences), *_by_traditional_form(data)]),
        *_potential_complements(data, dictionary),
    ]


def _phrases() -> Iterator[Example]:
    for line in _lines(Path(__file__).with_name("phrases.txt")):
        if not line.startswith("#"):
            character, reading, *phrases = line.split()
            for phrase in phrases:
                yield Example(phrase, phrase.index(character), reading, 0.5)


def _dictionary_words(dictionary: Dictionary) -> Iterator[Example]:
    """A common word on its own has the dictionary's reading."""
    for word, (readings, *others) in sorted(dictionary.words.items()):
        if not others and all(readings) and dictionary.counts[word] >= 500:
            for at, reading in enumerate(readings):
                if reading in dictionary.characters.get(word[at], ()):
                    yield Example(word, at, reading, 0.05)


def _by_part_of_speech(sentences: list[list[GoldWord]]) -> Iterator[Example]:
    for sentence in sentences:
        text, at = "".join(word.text for word in sentence), 0
        for word in sentence:
            reading = BY_PART_OF_SPEECH.get(word.text, {}).get(word.upos or "")
            if reading and word.entity == "O":
                yield Example(text, at, reading, 0.1)
            at += len(word.text)


def _by_traditional_form(data: Path) -> Iterator[Example]:
    for line in _lines(data / "raw" / "taiwan-md.txt"):
        for found in re.finditer("|".join(BY_TRADITIONAL_FORM), line):
            start = max(found.start() - 10, 0)
            text = folded(line[start : found.end() + 10])
            yield Example(text, found.start() - start, BY_TRADITIONAL_FORM[found[0]], 0.1)


def _potential_complements(data: Path, dictionary: Dictionary) -> Iterator[Example]:
    """了 is liǎo in 吃不了 and 吃得了吗, and a second 了 after any liǎo is the particle."""
    lines = (line for path in sorted((data / "raw").glob("*.txt")) for line in _lines(path))
    prose = folded("\n".join(line for line in lines if "不了" in line))
    found = list(re.finditer(r"(\w{1,6})不了(?![解了])(\w{0,4})", prose))
    chance = random.Random(0)
    for match in chance.sample(found, MAX_PER_READING):
        before, after = match.groups()
        at = len(before) + 1
        yield Example(match[0], at, "liao3", 0.05)
        doubled = f"{before}不了了{chance.choice(['', '', '，', '吗', '吧', '啊', '怎么办'])}"
        yield from (Example(doubled, at + n, reading, 0.05) for n, reading in DOUBLED)
        if before[-1] + "得" not in dictionary.words:
            yield Example(f"{before}得了吗", at, "liao3", 0.05)
            yield Example(f"{before}得了吗", at - 1, "de5", 0.05)
        yield Example(f"{before}了{after}", at - 1, "le5", 0.05)
        if after:  # With no verb before it, 得 is the verb: 得了病.
            subject = chance.choice(["", "", "他", "我", "，"])
            yield Example(f"{subject}得了{after}", len(subject) + 1, "le5", 0.05)
    for word, (readings, *_) in sorted(dictionary.words.items()):
        if readings[-1] == "liao3" and word.count("了") == 1:
            yield from (Example(f"{word}了", len(word) - 1 + n, r, 0.05) for n, r in DOUBLED)


def _thinned(examples: list[Example]) -> Iterator[Example]:
    seen: Counter[str] = Counter()
    for example in random.Random(0).sample(examples, len(examples)):
        seen[key := example.text[example.at] + example.reading] += 1
        if seen[key] <= MAX_PER_READING:
            yield example


def _names(sentences: list[list[GoldWord]], dictionary: Dictionary) -> Iterator[Example]:
    """Made-up names, alone and where real ones stood; and the same characters outside names."""
    chance = random.Random(0)
    given = sorted(word[1:] for word, tag in dictionary.tags.items() if is_name(word, tag))
    places = []
    for sentence in sentences:
        text, at = "".join(word.text for word in sentence), 0
        for word, after in zip(sentence, [*sentence[1:], sentence[0]], strict=True):
            end = at + len(word.text)
            if word.entity == "B-PER" and len(word.text) == 1 and after.entity == "I-PER":
                places.append((text[:at], text[end + len(after.text) :]))
            usual = dictionary.characters.get(word.text[0], [""])[0]
            if word.entity == "O" and SURNAMES.get(word.text[0], usual) != usual:
                readings = dictionary.words.get(word.text, [(usual,)])[0]
                yield Example(text, at, readings[0] or usual, 0.1)
            at = end
    for surname, reading in SURNAMES.items():
        if folded(surname) == surname:
            names = [
                name[: chance.choice((1, 2, 2))] for name in chance.sample(given, NAMES_PER_SURNAME)
            ]
            for name in [*names, *TITLES.split()]:
                before, after = chance.choice([("", ""), chance.choice(places)])
                if surname + name[0] not in dictionary.words:
                    yield Example(before + surname + name + after, len(before), reading, 0.1)
            for before, after in ("姓", ""), ("他姓", "，"), ("我姓", "名"), ("姓", "的"):
                yield Example(before + surname + after, len(before), reading, 0.2)


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8").splitlines()
