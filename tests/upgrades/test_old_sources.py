"""An index that `hancut index` of an earlier release made goes on updating."""

import pytest

from hancut.search import sources


@pytest.mark.filterwarnings("error")
def test_an_index_of_the_command_follows_its_sources(released, restore, tmp_path):
    if released.name == "0.1.0":
        pytest.skip("tests/search/sources has the documents that 0.1.0 stored")
    index = restore("command")()
    files = {
        "site/install.md": "# 安装\n\n请先关闭电源。",
        "news.jsonl": '{"id": 2, "title": "台风减弱"}',
        "reviews.csv": "title,body\n好评,颜色好看\n",
    }
    (tmp_path / "site").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    # The sources are no longer where the index was made.
    sources.update(index, [tmp_path / "site", tmp_path / "news.jsonl"], prune=True)
    sources.update(index, tmp_path / "reviews.csv", row_ids=True, prune=True)
    assert list(index.ids()) == ["1", "2", "piped", "reviews.csv:1", "site/install.md"]
    found = [index.search(word)[0].id for word in ("电源", "减弱", "颜色")]
    assert found == ["site/install.md", 2, "reviews.csv:1"]
    assert sources.update(index, [tmp_path / "site", tmp_path / "news.jsonl"]) == (0, 2, 0)
