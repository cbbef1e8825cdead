"""The steps of a release that are not builds. .github/workflows/release.yml runs them.

python scripts/release.py check-tag v1.2.3    # the tag agrees with the versions in the source
python scripts/release.py crates              # packages the crates as crates.io would take them
python scripts/release.py link-readme URL v1.2.3    # rewrites README.md's links for PyPI
"""

import json
import re
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
MAX_CRATE_BYTES = 10 << 20


def check_tag(tag: str) -> None:
    """Refuse a tag that the crates, the plugins or the changelog disagree with."""
    cargo = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))
    newest = re.search(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.M)
    versions = {
        "Cargo.toml": cargo["workspace"]["package"]["version"],
        "java/pom.xml": ElementTree.parse(ROOT / "java/pom.xml").findtext("{*}version"),
        "CHANGELOG.md": newest and newest[1],
    }
    if others := [f"{file} has {found}" for file, found in versions.items() if tag != f"v{found}"]:
        sys.exit(f"the tag is {tag}, but {' and '.join(others)}")


def crates() -> None:
    """Package and compile each crate that is published, and check its size and licence files."""
    command = ["cargo", "metadata", "--no-deps", "--format-version=1"]
    metadata = json.loads(subprocess.check_output(command, cwd=ROOT))
    published = [package for package in metadata["packages"] if package["publish"] != []]
    names = [f"--package={package['name']}" for package in published]
    subprocess.run(["cargo", "package", "--quiet", "--locked", *names], cwd=ROOT, check=True)
    for package in published:
        name = f"{package['name']}-{package['version']}"
        crate = Path(metadata["target_directory"], "package", f"{name}.crate")
        if (size := crate.stat().st_size) > MAX_CRATE_BYTES:
            sys.exit(f"{name} has {size:,} bytes, and crates.io takes {MAX_CRATE_BYTES:,}")
        with tarfile.open(crate) as archive:
            files = archive.getnames()
        for needed in ["LICENSE"] if package["license"] == "MIT" else ["LICENSE", "NOTICE"]:
            if f"{name}/{needed}" not in files:
                sys.exit(f"{name} lacks {needed}: link to it from the crate's folder")
        print(f"{name}: {size:,} bytes")


def with_absolute_links(page: str, repository: str, tag: str) -> str:
    """A page of the root folder, with its relative links and images pointing into GitHub."""

    def absolute(link: re.Match[str]) -> str:
        opening, path = link.groups()
        return f"{opening}{repository}/{'raw' if opening[0] == '!' else 'blob'}/{tag}/{path}"

    return re.sub(r"(!?\[[^][]*\]\()(?!\w+:|#)([^)\s]+)", absolute, page)


def link_readme(repository: str, tag: str) -> None:
    """PyPI shows the README alone, so a link to another file must be absolute."""
    readme = ROOT / "README.md"
    readme.write_text(with_absolute_links(readme.read_text("utf-8"), repository, tag), "utf-8")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["check-tag", tag]:
            check_tag(tag)
        case ["crates"]:
            crates()
        case ["link-readme", repository, tag]:
            link_readme(repository, tag)
        case _:
            sys.exit(__doc__)
