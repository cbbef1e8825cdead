"""Gathers characters and words with their readings, and lays them out as the core's trie."""

import math
import re
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from hancut._native.pinyin import folded
from recipe.readings.sources import SYLLABLES, Entry, read_cedict, read_unihan
from recipe.wordlists import jieba_words

# Characters that are read otherwise as surnames, and are met as surnames in ordinary text.
SURNAMES = dict(
    zip(
        "曾单單仇区區解查朴盖蓋乐樂任华華纪紀缪繆翟覃宁寧燕葛曲柏卜牟",
        "zeng1 shan4 shan4 qiu2 ou1 ou1 xie4 zha1 piao2 ge3 ge3 yue4 yue4 ren2 hua4 hua4 ji3 ji3 "  # noqa: SIM905
        "miao4 miao4 zhai2 qin2 ning4 ning4 yan1 ge3 qu1 bai3 bu3 mou2".split(),
        strict=True,
    )
)
COMMON_SURNAMES = "王李张刘陈杨黄赵吴周徐孙朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭"

WORD = re.compile("[〇㐀-䶿一-鿿\U00020000-\U000323af]{2,8}")
PARTICLES = "的地得了着过"
"""jieba lists phrases that end in these as words."""
MIN_JIEBA_COUNT = 20
"""For a word that CC-CEDICT lacks."""
COMMON_SHARE = 0.03
"""Of a character's uses, for a reading that people may use in place of another."""
_IS_SURNAME, _IS_COMMON = 1 << 15, 1 << 14
_TAGS = ("", "nr", "ns", "nt", "nz", "vn", "ad", "uj", "ul", "uz", *"abcdfijlmnpqrstuvyz")


@dataclass
class Dictionary:
    """The nodes of the trie, by their text."""

    characters: dict[str, list[str]]
    """Each one's readings, the commonest first."""
    common: dict[str, set[str]]
    words: dict[str, list[tuple[str, ...]]]
    """Each one's readings, the usual one first. An unknown syllable is empty."""
    pairs: dict[str, tuple[str, ...]]
    """How two adjacent characters are read most often within words."""
    counts: Counter[str]
    tags: dict[str, str]
    use_in_names: dict[str, int]


def gather(unihan: Path) -> Dictionary:
    """Return the dictionary, given the file `Unihan_Readings.txt.bz2`."""
    entries = sorted(read_cedict(), key=lambda entry: -entry.senses)
    counts: Counter[str] = Counter()
    tags = {}
    for word, (count, tag) in sorted(jieba_words().items(), key=lambda item: item[1]):
        counts[folded(word)] += count
        tags[folded(word)] = tag

    words: dict[str, list[tuple[str, ...]]] = {}
    for entry in entries:
        for word in sorted(set(filter(WORD.fullmatch, map(folded, entry.spellings)))):
            if entry.readings not in words.setdefault(word, []):
                words[word].append(entry.readings)
    characters, common = _characters(read_unihan(unihan), entries, counts)
    pairs = _pair_readings(words)
    for word, count in counts.items():
        is_word = WORD.fullmatch(word) and word[-1] not in PARTICLES
        if is_word and count >= MIN_JIEBA_COUNT and word not in words:
            words[word] = [_guess(word, pairs)]
    words = {word: readings for word, readings in words.items() if word[0] in characters}
    pairs = {
        pair: readings
        for pair, readings in pairs.items()
        if all(character in characters for character in pair)
        and any(len(characters[character]) > 1 for character in pair)
    }
    return Dictionary(characters, common, words, pairs, counts, tags, _use_in_names(tags))


def _characters(
    unihan: dict[str, dict[str, dict[str, int]]], entries: list[Entry], counts: Counter[str]
) -> tuple[dict[str, list[str]], dict[str, set[str]]]:
    """Each character's readings in order, and those of them that are common."""
    listed: dict[str, dict[str, None]] = defaultdict(dict)
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for field in "kMandarin", "kTGHZ2013":
        for character, readings in unihan[field].items():
            listed[character] |= dict.fromkeys(readings)
    for entry in entries:
        for spelling in dict.fromkeys(entry.spellings):
            if len(spelling) == 1 and WORD.fullmatch(spelling * 2):
                listed[spelling][entry.readings[0]] = None
            for character, reading in zip(spelling, entry.readings, strict=True):
                uses[character][reading] += len(spelling) > 1 and counts[folded(spelling)] + 1
    # Search reads folded text, in which 干 may stand for 乾.
    for character, readings in sorted(listed.items()):
        if character in unihan["kTGHZ2013"]:
            listed[folded(character)] |= dict.fromkeys(readings)

    characters, common = {}, {}
    for character, readings in listed.items():
        readings |= dict.fromkeys(SURNAMES.get(character, "").split())
        shares: Counter[str] = Counter()
        for tally in uses[character], unihan["kHanyuPinlu"].get(character, {}):
            total = sum(tally.values()) + 10
            shares.update({reading: count / total for reading, count in tally.items()})
        shares.update(dict.fromkeys(list(unihan["kMandarin"].get(character, ()))[:1], 0.5))
        if ranked := sorted(readings, key=lambda reading: -shares[reading]):
            floor = COMMON_SHARE * shares.total()
            characters[character] = ranked
            common[character] = {
                r for r in ranked if shares[r] >= floor or r == SURNAMES.get(character)
            }
    return characters, common


def _pair_readings(words: dict[str, list[tuple[str, ...]]]) -> dict[str, tuple[str, ...]]:
    tallies: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for word, (readings, *_) in words.items():
        for at in range(len(word) - 1):
            tallies[word[at : at + 2]][readings[at : at + 2]] += 1
    return {pair: tally.most_common(1)[0][0] for pair, tally in tallies.items()}


def _guess(word: str, pairs: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    """The readings of a word's characters on which the pairs around them agree."""
    votes: list[set[str]] = [set() for _ in word]
    for at in range(len(word) - 1):
        for place, reading in enumerate(pairs.get(word[at : at + 2], ()), at):
            votes[place].add(reading)
    return tuple(vote.pop() if len(vote) == 1 else "" for vote in votes)


def is_name(word: str, tag: str) -> bool:
    """Whether a word of jieba's dictionary is surely a Chinese person's full name."""
    return tag.startswith("nr") and len(word) == 3 and word[0] in COMMON_SURNAMES


def _use_in_names(tags: dict[str, str]) -> dict[str, int]:
    """From 0 to 5, how much of a character's use is in given names."""
    everywhere = Counter(character for word in tags for character in word)
    given = Counter(c for word, tag in tags.items() if is_name(word, tag) for c in word[1:])
    shares = {character: count / (everywhere[character] + 10) for character, count in given.items()}
    return {
        c: sum(share > step for step in (0.01, 0.03, 0.08, 0.16, 0.3))
        for c, share in shares.items()
    }


def sections(dictionary: Dictionary) -> dict[str, bytes]:
    """Return the arrays that `rust/core/src/pinyin/dictionary.rs` reads."""
    prefixes = {word[:end] for word in dictionary.words for end in range(2, len(word) + 1)}
    nodes = sorted(
        {"", *dictionary.characters, *dictionary.pairs, *prefixes},
        key=lambda node: (len(node), node),
    )
    children = Counter(node[:-1] for node in nodes[1:])
    readings = [_stored_readings(dictionary, node) for node in nodes]
    total = dictionary.counts.total()

    def cost(node: str) -> int:
        is_word = len(node) < 2 or node in dictionary.words
        return is_word * round(2 * math.log(total / (dictionary.counts[node] + 3)))

    def tag(node: str) -> int:
        name = dictionary.tags.get(node, "") if cost(node) else ""
        return next(_TAGS.index(known) for known in (name[:2], name[:1], "") if known in _TAGS)

    def traits(node: str) -> int:
        return dictionary.use_in_names.get(node, len(dictionary.words.get(node, ())) > 1)

    arrays = {
        "labels": array("I", [0, *(ord(node[-1]) for node in nodes[1:])]),
        "child_counts": array("H", [children[node] for node in nodes]),
        "reading_counts": array("H", map(len, readings)),
        "readings": array("H", [reading for stored in readings for reading in stored]),
        "costs": array("B", map(cost, nodes)),
        "tags": array("B", map(tag, nodes)),
        "traits": array("B", map(traits, nodes)),
    }
    return {name: items.tobytes() for name, items in arrays.items()}


def _stored_readings(dictionary: Dictionary, node: str) -> list[int]:
    if len(node) == 1:
        return [
            _number(reading)
            | _IS_SURNAME * (reading == SURNAMES.get(node))
            | _IS_COMMON * (reading in dictionary.common[node])
            for reading in dictionary.characters[node]
        ]
    readings = dictionary.words.get(node, [dictionary.pairs.get(node, ())])[0]
    # A character's only reading need not be repeated in its words.
    stored = [
        0 if not reading or dictionary.characters.get(character) == [reading] else _number(reading)
        for character, reading in zip(node, readings, strict=False)
    ]
    return stored if any(stored) else []


def _number(reading: str) -> int:
    return SYLLABLES[reading[:-1]] << 3 | int(reading[-1])
