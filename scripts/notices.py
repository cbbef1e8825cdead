"""Writes THIRD-PARTY-NOTICES: the licence texts of the crates in the wheel and the plugins.

python scripts/notices.py            # after a change of dependencies
python scripts/notices.py --check    # fails if the file is out of date

Both fail if the wheel's licence expression leaves out a licence that one of its crates requires.
"""

import json
import re
import subprocess
import sys
import tomllib
from collections import defaultdict
from pathlib import Path

import cross

ROOT = Path(__file__).parent.parent
OUTPUT = ROOT / "THIRD-PARTY-NOTICES"
TARGETS = (*cross.TARGETS.values(), "x86_64-pc-windows-msvc")
FILE_NAMES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")
RULE = "=" * 100


def cargo(*arguments: str) -> str:
    """What cargo prints."""
    command = ["cargo", *arguments, "--locked", "--quiet"]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def linked_crates() -> list[dict]:
    """The metadata of our own crates, and of those that they are built with on any platform."""
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "--workspace", "--edges=normal", "--prefix=none", *targets)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    platforms = [f"--filter-platform={target}" for target in TARGETS]
    packages = json.loads(cargo("metadata", "--format-version=1", *platforms))["packages"]
    return [each for each in packages if (each["name"], f"v{each['version']}") in linked]


def check_expression(packages: list[dict]) -> None:
    """Of each choice of licences that a crate offers, the wheel's expression must name one."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    named = set(project["license"].split(" AND "))
    for package in packages:
        for choice in package["license"].split(" AND "):
            if named.isdisjoint(re.split(" OR |/", choice.strip("()"))):
                sys.exit(f"{package['name']} needs {choice}: add it to pyproject.toml's license")


def notices(packages: list[dict]) -> str:
    """Each crate with its licence, then each distinct text with the crates that carry it."""
    crates, carriers = set(), defaultdict(set)
    for package in packages:
        if package["source"]:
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
    packages = linked_crates()
    check_expression(packages)
    if sys.argv[1:] != ["--check"]:
        OUTPUT.write_text(notices(packages), "utf-8")
    elif OUTPUT.read_text("utf-8") != notices(packages):
        sys.exit(f"{OUTPUT.name} is out of date: run python scripts/notices.py")
