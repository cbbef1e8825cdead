"""What the plugin does to a node, and what faults do to the plugin."""

import os
import random
import re
import shutil
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from own_settings import NAME, OWN, analyzers, soon


def megabytes(node):
    status = Path(f"/proc/{node.process.pid}/status").read_text("utf-8")
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024


def write_random_words(path, count):
    rng = random.Random(0)
    words = ("".join(chr(rng.randint(0x4E00, 0x9FA5)) for _ in range(40)) for _ in range(count))
    path.write_text("\n".join(words), "utf-8")


@pytest.mark.parametrize("fault", ["faulty", "missing"])
def test_the_last_good_words_serve_everything(node, index, fault):
    words = node.config / f"{fault}.dic"
    words.write_text(f"{NAME}\n", "utf-8")
    own = index([], OWN, analyzers(user_dict=words.name))
    if fault == "faulty":
        words.write_bytes("海风书屋".encode("gbk"))
    else:
        words.unlink()
    soon(lambda: own.knows(NAME) and words.name in node.logged())

    node.add(own.name, [{"text": NAME, "new_key": 1}])
    node("PUT", f"{own.name}/_mapping", {"properties": {"price": {"type": "long"}}})
    node("PUT", f"{own.name}/_settings", {"refresh_interval": "5s"})
    node("POST", f"{own.name}/_close")
    node("PUT", f"{own.name}/_settings", {"analysis": analyzers(user_words=["山间小筑"])})
    node("POST", f"{own.name}/_open")
    assert own.knows(NAME)
    assert own.find("match", NAME) == [0]

    words.write_text("海风书屋\n", "utf-8")
    soon(lambda: own.knows("海风书屋"))


def test_changes_that_keep_the_size_and_the_time(node, index):
    words = node.config / "quiet.dic"
    words.write_text("山间小筑\n", "utf-8")
    own = index([], OWN, analyzers(user_dict=words.name))
    before = words.stat()
    words.write_text(f"{NAME}\n", "utf-8")
    os.utime(words, ns=(before.st_atime_ns, before.st_mtime_ns))
    soon(lambda: own.knows(NAME))

    unreadable = words.with_suffix(".new")
    unreadable.write_text("海风书屋\n", "utf-8")
    unreadable.chmod(0)
    unreadable.replace(words)
    soon(lambda: own.knows(NAME) and "quiet.dic: Permission denied" in node.logged())
    words.chmod(0o644)
    soon(lambda: own.knows("海风书屋"))


@pytest.mark.usefixtures("one_release")
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_analyze_requests_leave_no_memory_behind(node):
    write_random_words(node.config / "larger.dic", 20_000)
    used = []
    for number in range(30):
        tokenizer = {"type": "hancut", "user_dict": "larger.dic", "user_words": [f"词{number}"]}
        node("POST", "_analyze", {"tokenizer": tokenizer, "text": "长江大桥"})
        used.append(megabytes(node))
    # Each dictionary takes over 10 MB.
    assert used[-1] - used[4] < 100


@pytest.mark.usefixtures("one_release")
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_thousand_indexes_leave_no_memory_behind(node):
    write_random_words(node.config / "large.dic", 3000)

    def create(number):
        # Its own word keeps each index from sharing the dictionary, which takes over 1 MB.
        tokenizer = {"type": "hancut", "user_dict": "large.dic", "user_words": [f"词{number}"]}
        settings = {"number_of_replicas": 0, "analysis": {"tokenizer": {"own": tokenizer}}}
        node("PUT", f"many-{number}?timeout=10m&master_timeout=10m", {"settings": settings})

    used = []
    with ThreadPoolExecutor(50) as pool:
        for start in range(0, 1000, 50):
            list(pool.map(create, range(start, start + 50)))
            node("DELETE", "many-*")
            used.append(megabytes(node))
    assert used[-1] - used[2] < 300


@pytest.mark.usefixtures("one_release")
def test_two_nodes(server, node, index):
    with server.node() as second:
        for each in (node, second):
            (each.config / "both.dic").write_text("山间小筑\n", "utf-8")
        texts = [f"第{number}家山間小築的{NAME}" for number in range(20)]
        own = index(
            texts, OWN, analyzers(user_dict="both.dic"), number_of_shards=2, number_of_replicas=1
        )
        node("GET", f"_cluster/health/{own.name}?wait_for_status=green&timeout=5m")
        node("POST", f"{own.name}/_refresh")

        def found(asked, term):
            path = f"{own.name}/_search?preference=_only_local&size=0"
            return asked("POST", path, {"query": {"term": {"text": term}}})["hits"]["total"][
                "value"
            ]

        assert [found(each, "山间小筑") for each in (node, second)] == [20, 20]
        for each in (node, second):
            (each.config / "both.dic").write_text(f"{NAME}\n", "utf-8")

        def is_reindexed():
            second("POST", f"{own.name}/_update_by_query?refresh")
            return [found(each, NAME) for each in (node, second)] == [20, 20]

        soon(is_reindexed)
        assert [found(each, "山间小筑") for each in (node, second)] == [0, 0]


def test_a_restart_without_the_lists(node, index, lists):
    lists.reset()
    words = node.config / "gone.dic"
    words.write_text(f"{NAME}\n", "utf-8")
    own = index([], OWN, analyzers(user_dict=[words.name, "remote:words"]))
    soon(lambda: own.knows("山间小筑"))
    node.stop()
    words.unlink()
    lists.replies.clear()
    node.start()
    node("GET", f"_cluster/health/{own.name}?wait_for_status=green&timeout=5m")
    assert own.knows(NAME)
    assert own.knows("山间小筑")


@pytest.fixture
def break_library(server, node, tmp_path):
    [jar] = server.home.glob("plugins/analysis-hancut/hancut-lucene-*.jar")
    sound = shutil.copy(jar, tmp_path)

    def restart():
        node.stop()
        with zipfile.ZipFile(sound) as source, zipfile.ZipFile(jar, "w") as broken:
            for name in source.namelist():
                broken.writestr(name, b"" if "hancut_java" in name else source.read(name))
        node.start()

    yield restart
    node.stop()
    shutil.copy(sound, jar)


def test_a_library_that_cannot_load_harms_no_other_index(node, break_library, index):
    plain = dict.fromkeys(["analyzer", "search_analyzer", "search_quote_analyzer"], "standard")
    old = index(["old text"], plain)
    break_library()
    node("GET", f"_cluster/health/{old.name}?wait_for_status=green&timeout=5m")
    assert old.find("match", "text") == index(["new text"], plain).find("match", "text") == [0]
    with pytest.raises(Exception, match="hancut cannot load its library"):
        index().terms("hancut", "长江")
    assert old.find("match", "old") == [0]
