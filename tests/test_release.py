"""The steps of a release that can be tried without publishing anything."""

import re
from pathlib import Path

import pytest
import release

ROOT = Path(__file__).parent.parent
REPOSITORY = "https://example.org/hancut"


def test_a_tag_must_agree_with_the_source(tmp_path, monkeypatch):
    monkeypatch.setattr(release, "ROOT", tmp_path)
    (tmp_path / "Cargo.toml").write_text('[workspace.package]\nversion = "1.2.3"', "utf-8")
    (tmp_path / "CHANGELOG.md").write_text("## 1.2.3", "utf-8")
    release.check_tag("v1.2.3")
    with pytest.raises(SystemExit, match=r"the tag is v1\.2\.4, but Cargo\.toml has 1\.2\.3"):
        release.check_tag("v1.2.4")
    (tmp_path / "CHANGELOG.md").write_text("## Unreleased", "utf-8")
    with pytest.raises(SystemExit, match="the changelog starts with Unreleased"):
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
