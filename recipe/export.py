"""Write the labelled text as plain corpora: `python -m recipe.export DATA OUT`.

OUT/corpus/NAME.txt has a sentence a line, with spaces between the words, and
OUT/tagged/NAME.txt has the same sentences as word/tag.
"""

import argparse
from pathlib import Path

from recipe.corpus import read_corpus, sentences
from recipe.sources import NAMES
from recipe.tags import TagMapper


def export(data: Path, out: Path) -> None:
    """Write both forms of every source of running text."""
    names = [name for name in NAMES if name != "entries"]
    corpora = {name: list(read_corpus(data, name)) for name in names}
    mapper = TagMapper(line for lines in corpora.values() for line in lines)
    for name, lines in corpora.items():
        plain, tagged = [], []
        for line in lines:
            for sentence in sentences([word for word in line if not word.text.isspace()]):
                pairs = zip(sentence, mapper.tag(sentence), strict=True)
                plain.append(" ".join(word.text for word in sentence) + "\n")
                tagged.append(" ".join(f"{word.text}/{tag}" for word, tag in pairs) + "\n")
        for folder, rows in (("corpus", plain), ("tagged", tagged)):
            (out / folder).mkdir(parents=True, exist_ok=True)
            (out / folder / f"{name}.txt").write_text("".join(rows), "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds raw/ and train/")
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    export(arguments.data, arguments.out)
