"""Writes simplified.txt, the script folding table, from OpenCC's dictionaries (opencc==1.4.2).

Each line holds a Simplified character, then every character that folds to it.
"""

import subprocess
import tempfile
from pathlib import Path

import opencc

OPENCC = Path(opencc.__file__).parent / "clib"
# Earlier tables win. Regional variants come first, so that 著 joins 着 and 裡 joins 裏.
TABLES = [
    "TWVariantsRev",
    "HKVariantsRev",
    "TSCharacters",
    "TSCharactersExt",
    "CJK_Compatibility_Ideographs",
]
# Everyday in Taiwan and Hong Kong, but left alone by OpenCC.
EXTRA = {"妳": "你", "牠": "它"}
# Common in both scripts; OpenCC's other readings of them are rare.
KEPT = set("像俱哩")


def read_rows(name):
    with tempfile.TemporaryDirectory() as folder:
        source, target = OPENCC / f"share/opencc/{name}.ocd2", Path(folder, "table.txt")
        arguments = ["-i", source, "-o", target, "-f", "ocd2", "-t", "text"]
        subprocess.run([OPENCC / "bin/opencc_dict", *arguments], check=True)
        rows = [line.split() for line in target.read_text("utf-8").splitlines()]
    return [(row[0], row[1:]) for row in rows if row]


def read_table(name):
    return {key: values for key, values in read_rows(name) if len(key) == 1}


def main():
    simplified = read_table("TSCharacters")
    targets = {values[0] for key, values in simplified.items() if values[0] != key}
    step = dict(EXTRA)
    for name in TABLES:
        for key, values in read_table(name).items():
            others = [value for value in values if value != key]
            if others and key not in targets and key not in KEPT:
                step.setdefault(key, others[0])
    groups = {}
    for key in sorted(step):
        seen = [key]
        while seen[-1] in step and step[seen[-1]] not in seen:
            seen.append(step[seen[-1]])
        assert seen[-1] not in step, f"a cycle: {seen}"
        groups.setdefault(seen[-1], []).append(key)
    lines = (target + "".join(keys) + "\n" for target, keys in sorted(groups.items()))
    Path(__file__).with_name("simplified.txt").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
