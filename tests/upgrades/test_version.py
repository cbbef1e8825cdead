import shutil
import subprocess

import pytest
from check_version import problems


@pytest.fixture
def project(tmp_path):
    def make(version, changelog, stored, java=None):
        (tmp_path / "Cargo.toml").write_text(
            f'[workspace.package]\nversion = "{version}"', encoding="utf-8"
        )
        (tmp_path / "CHANGELOG.md").write_text(
            "".join(f"## {name}\n" for name in changelog), encoding="utf-8"
        )
        for name in [*(f"fixtures/released/{name}" for name in stored), "java"]:
            (tmp_path / name).mkdir(parents=True)
        (tmp_path / "java/pom.xml").write_text(
            f"<version>{java or version}</version>", encoding="utf-8"
        )
        return tmp_path

    return make


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        (("0.2.0", ["0.2.0 (unreleased)", "0.1.0"], ["0.1.0"]), []),
        (("0.1.0", ["Unreleased", "0.1.0"], ["0.1.0"]), ["0.1.0 is released", "starts with"]),
        (("0.2.0", ["0.2.0", "0.1.0"], ["0.1.0", "0.2.0"]), ["0.2.0 is released"]),
        (("0.3.0", ["0.3.0", "0.2.0", "0.1.0"], ["0.1.0"]), ["0.2.0 has no fixtures"]),
        (("0.2.0", ["0.2.0"], [], "0.1.0"), ["java/pom.xml"]),
    ],
)
def test_a_version_is_used_once_and_everywhere(project, state, expected):
    for problem, words in zip(problems(project(*state)), expected, strict=True):
        assert words in problem


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_only_the_tagged_commit_has_the_version_of_a_tag(project):
    root = project("0.1.0", ["0.1.0"], [])
    commit = "-c user.name=test -c user.email=test@example.org commit --allow-empty -m change"
    for command in "init", commit, "tag v0.1.0":
        subprocess.run(["git", *command.split()], cwd=root, check=True)
    assert list(problems(root)) == []
    subprocess.run(["git", *commit.split()], cwd=root, check=True)
    assert [problem[:17] for problem in problems(root)] == ["0.1.0 is released"]
