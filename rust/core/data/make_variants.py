"""Writes variants.txt, the table of the `variants` character filter.

    python make_variants.py /usr/share/unicode

The argument is the folder of Debian's unicode-data 15.0.0. OpenCC is as in make_simplified.py.
Each line holds a standard character, then every character that folds to it.
Indexes are stored in folded form, so a released table never changes.
"""

import bz2
import re
import sys
from collections import defaultdict
from pathlib import Path

from make_simplified import read_table

HERE = Path(__file__).parent
# What people type between the parts of a foreign name.
DOTS = "•‧∙⋅⸱・･"
# Forms of old type and of Korean fonts that the tables leave alone, each before its standard form.
EXTRA = "靑青 淸清 旣既 尙尚 屛屏 飮饮 顚颠 汚污 喩喻 楡榆 呑吞 渕渊 靣面 秊年 尓尔 﨑崎 𠮷吉"


def read_unihan(folder):
    fields = defaultdict(dict)
    for part in "Variants", "OtherMappings", "Readings":
        with bz2.open(folder / f"Unihan_{part}.txt.bz2", "rt", encoding="utf-8") as file:
            for code, field, value in re.findall(r"^U\+(\w+)\t(\w+)\t(.*)", file.read(), re.M):
                fields[field][chr(int(code, 16))] = value
    return fields


def read_radicals(folder):
    text = (folder / "EquivalentUnifiedIdeograph.txt").read_text("utf-8")
    for first, last, ideograph in re.findall(r"^(\w+)(?:\.\.(\w+))? *; (\w+)", text, re.M):
        for code in range(int(first, 16), int(last or first, 16) + 1):
            yield chr(code), chr(int(ideograph, 16))


def main(folder):
    unihan = read_unihan(folder)
    lines = (HERE / "simplified.txt").read_text("utf-8").splitlines()
    simplified = {character: line[0] for line in lines for character in line}

    def simplify(character):
        return simplified.get(character, character)

    def is_in(character, encoding):
        return bool(character.encode(encoding, "ignore"))

    # The mainland's table of standard characters, and the common part of Taiwan's Big5.
    common = [character for character, code in unihan["kBigFive"].items() if code <= "C67E"]
    standard = set(map(simplify, [*unihan["kTGH"], *common]))
    table = dict(EXTRA.split())

    def fold(variant, forms):
        targets = standard.intersection(map(simplify, forms))
        if simplify(variant) not in standard and len(targets) == 1:
            table.setdefault(simplify(variant), *targets)

    def variants_of(character, field):
        return [chr(int(code, 16)) for code in re.findall(r"U\+(\w+)", unihan[field][character])]

    # Either form may be the standard one: 研 for 硏, but 價 for 価.
    for new, old in read_table("JPShinjitaiCharacters").items():
        fold(new, old)
        for form in old:
            fold(form, [new])
    for field in "kZVariant", "kJinmeiyoKanji":
        for character in unihan[field]:
            fold(character, variants_of(character, field))
    # These relations are looser. They count for characters that no keyboard's set has, and only
    # where both sound alike.
    reading = unihan["kMandarin"].get
    for field in "kSemanticVariant", "kSpoofingVariant":
        for character in unihan[field]:
            if reading(character) and not any(is_in(character, e) for e in ("gb2312", "cp950")):
                forms = variants_of(character, field)
                fold(character, [form for form in forms if reading(form) == reading(character)])
    for radical, ideograph in read_radicals(folder):
        table[radical] = table.get(simplify(ideograph), simplify(ideograph))
    table.update(dict.fromkeys(DOTS, "·"))

    groups = defaultdict(str)
    for variant in sorted(table):
        assert table[variant] not in table, f"{variant} folds twice"
        groups[table[variant]] += variant
    text = "".join(f"{target}{variants}\n" for target, variants in sorted(groups.items()))
    (HERE / "variants.txt").write_text(text, "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
