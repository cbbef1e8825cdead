"""Writes THIRD-PARTY-NOTICES: the licence texts of the crates in the wheel and the plugins.

python scripts/notices.py            # after a change of dependencies
python scripts/notices.py --check    # fails if the file is out of date
"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent
OUTPUT = ROOT / "THIRD-PARTY-NOTICES"
TARGETS = (
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
)
FILE_NAMES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")
RULE = "=" * 100


def cargo(*arguments: str) -> str:
    """What cargo prints."""
    command = ["cargo", *arguments, "--locked", "--quiet"]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def notices() -> str:
    """Each crate with its licence, then each distinct text with the crates that carry it."""
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "--workspace", "--edges=normal", "--prefix=none", *targets)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    platforms = [f"--filter-platform={target}" for target in TARGETS]
    packages = json.loads(cargo("metadata", "--format-version=1", *platforms))["packages"]
    crates, carriers = set(), defaultdict(set)
    for package in packages:
        if package["source"] and (package["name"], f"v{package['version']}") in linked:
            crates.add(f"{package['name']}: {package['license']}")
            for path in Path(package["manifest_path"]).parent.iterdir():
                if path.is_file() and path.name.upper().startswith(FILE_NAMES):
                    lines = path.read_text("utf-8").strip().splitlines()
                    carriers["\n".join(map(str.strip, lines))].add(package["name"])
    texts = sorted((", ".join(sorted(names)), text) for text, names in carriers.items())
    opening = "hancut is built with these Rust crates. NOTICE credits its data.\n"
    parts = [opening, *sorted(crates), *(f"\n{RULE}\n{names}\n\n{text}" for names, text in texts)]
    return "\n".join(parts) + "\n"


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        OUTPUT.write_text(notices(), "utf-8")
    elif OUTPUT.read_text("utf-8") != notices():
        sys.exit(f"{OUTPUT.name} is out of date: run python scripts/notices.py")
