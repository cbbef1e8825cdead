"""Fails if the version in Cargo.toml has been released already, or is not used everywhere.

An index skips the check of its folding under the version that made it, so two releases must never
share a number. A release is a later section of the changelog, a folder in fixtures/released, or a
tag on another commit. A clone without tags has the first two.
"""

import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path


def problems(root: Path) -> Iterator[str]:
    """What is wrong with the version of the project at `root`."""

    def read(path: Path | str) -> str:
        return (root / path).read_text(encoding="utf-8")

    version = tomllib.loads(read("Cargo.toml"))["workspace"]["package"]["version"]
    newest, *earlier = re.findall(r"^## (\S+)", read("CHANGELOG.md"), re.MULTILINE)
    stored = {path.name for path in root.glob("fixtures/released/[0-9]*")}
    tags = _other_tags(root) if shutil.which("git") else []
    if version in {*earlier, *stored, *(tag.removeprefix("v") for tag in tags)}:
        yield f"{version} is released: give Cargo.toml and the changelog the next version"
    if newest != version:
        yield f"the changelog starts with {newest}, and Cargo.toml has {version}"
    for missing in sorted({name for name in earlier if name[0].isdigit()} - stored):
        yield f"{missing} has no fixtures: run fixtures/released/make.py under that release"
    for pom in sorted([*root.glob("java/pom.xml"), *root.glob("java/*/pom.xml")]):
        if re.findall("<version>(.*?)</version>", read(pom))[0] != version:
            yield f"{pom.relative_to(root).as_posix()} does not have the version {version}"


def _other_tags(root: Path) -> list[str]:
    listing = ["git", "tag", "--list", "v*", "--no-contains", "HEAD"]
    return subprocess.run(listing, cwd=root, capture_output=True, encoding="utf-8").stdout.split()


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(__file__).parent.parent)) or None)
