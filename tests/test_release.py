"""The steps of a release that can be tried without publishing anything."""

import re
from pathlib import Path

import pytest
import release

ROOT = Path(__file__).parent.parent
REPOSITORY = "https://example.org/hancut"


@pytest.fixture
def source(tmp_path, monkeypatch):
    files = {
        "Cargo.toml": '[workspace.package]\nversion = "1.2.3"',
        "java/pom.xml": '<project xmlns="pom"><version>1.2.3</version></project>',
        "CHANGELOG.md": "# Changelog\n\n## 1.2.3\n\n## 1.2.2\n",
    }
    (tmp_path / "java").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.setattr(release, "ROOT", tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", ["Cargo.toml", "java/pom.xml", "CHANGELOG.md"])
def test_a_tag_must_agree_with_each_version(source, name):
    release.check_tag("v1.2.3")
    file = source / name
    file.write_text(file.read_text("utf-8").replace("1.2.3", "1.3.0"), "utf-8")
    with pytest.raises(SystemExit, match=rf"^the tag is v1\.2\.3, but {name} has 1\.3\.0$"):
        release.check_tag("v1.2.3")


def test_links_and_images_point_into_the_tag():
    page = "[a](docs/a.md#b) ![c](c.svg) [d](https://example.com/d) [e](#e) hits[0].snippets(x)"
    assert release.with_absolute_links(page, REPOSITORY, "v1") == (
        f"[a]({REPOSITORY}/blob/v1/docs/a.md#b) ![c]({REPOSITORY}/raw/v1/c.svg) "
        "[d](https://example.com/d) [e](#e) hits[0].snippets(x)"
    )


def test_the_readme_keeps_no_relative_link():
    page = release.with_absolute_links((ROOT / "README.md").read_text("utf-8"), REPOSITORY, "v1")
    assert {target.split(":")[0] for target in re.findall(r"\]\(([^#)][^)]*)", page)} == {"https"}
