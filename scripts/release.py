"""The steps of a release, which .github/workflows/release.yml runs. None publishes anything.

check-tag TAG                  the tag agrees with the version in the source
crates                         package the crates as crates.io would take them
link-readme REPOSITORY TAG     rewrite README.md's links for PyPI
try-wheel [ARGUMENT ...]       install this Python's wheel from target/wheels, and run pytest
plugins                        pack target/jni into a zip for each server's release, in dist/
"""

import json
import re
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path

import check_version
import cross

ROOT = Path(__file__).resolve().parent.parent
MAX_CRATE_BYTES = 10 << 20
SERVERS = {
    "elasticsearch": ["7.10.2", "7.17.28", "8.11.4", "8.19.21", "9.1.5"],
    "opensearch": ["2.19.1", "3.0.0", "3.5.0"],
}


def check_tag(tag: str) -> None:
    """Refuse a tag of another version than the source's, and a version that was released."""
    cargo = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))
    if tag != f"v{(version := cargo['workspace']['package']['version'])}":
        sys.exit(f"the tag is {tag}, but Cargo.toml has {version}")
    if problems := "\n".join(check_version.problems(ROOT)):
        sys.exit(problems)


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


def try_wheel(arguments: list[str]) -> None:
    """Run the tests on the wheel that is for this Python and this machine."""
    pip = [sys.executable, "-m", "pip", "install", "--quiet"]
    ours = ["--no-index", "--no-deps", "--force-reinstall", "--find-links=target/wheels", "hancut"]
    subprocess.run([*pip, *ours], cwd=ROOT, check=True)
    subprocess.run([*pip, "hancut[test]"], cwd=ROOT, check=True)
    subprocess.run([sys.executable, "-m", "pytest", "--quiet", *arguments], cwd=ROOT, check=True)


def plugins() -> None:
    """Build the zips and the jar, which must hold the library of every platform."""
    if missing := [name for name in cross.TARGETS if not any(ROOT.glob(f"target/jni/{name}/*"))]:
        sys.exit(f"first run python scripts/cross.py libraries {' '.join(missing)}")
    command = [ROOT / "scripts/build-plugins", "--no-library"]
    for server, versions in SERVERS.items():
        command += [word for version in versions for word in (f"--{server}", version)]
    subprocess.run(command, check=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["check-tag", tag]:
            check_tag(tag)
        case ["crates"]:
            crates()
        case ["link-readme", repository, tag]:
            link_readme(repository, tag)
        case ["try-wheel", *arguments]:
            try_wheel(arguments)
        case ["plugins"]:
            plugins()
        case _:
            sys.exit(__doc__)
