"""The plugin's settings, its files, and what it does to a node."""

import json
import random
import re
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import hancut
from reference_streams import streams

OWN = {"analyzer": "write", "search_analyzer": "ask"}
NAME = "蓝瘦香菇"


def analyzers(**settings):
    write, ask = ({"type": kind} | settings for kind in ("hancut", "hancut_search"))
    return {"analyzer": {"write": write, "ask": ask}}


def soon(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_words_and_stop_words(node, index):
    (node.config / "ik").mkdir()
    (node.config / "ik/ext.dic").write_bytes(f"\ufeff{NAME}\r\n\r\n 海风书屋 \r\n".encode())
    (node.config / "ik/more.dic").write_text("山间小筑", "utf-16")
    (node.config / "ik/stop.dic").write_bytes("\ufeff請問\r\n".encode())
    settings = {
        "user_dict": ["ik/ext.dic", "ik/more.dic"],
        "user_words": ["Nova Pad 7"],
        "stopwords": ["哪里"],
        "stopwords_path": "ik/stop.dic",
    }
    own = index([], OWN, analyzers(**settings))
    text = f"请问海风书屋的{NAME}和山間小築的NOVA PAD 7在哪里"
    words = {"海风书屋", NAME, "山间小筑", "nova pad 7"}
    assert words | {"请问", "哪里"} <= set(own.terms("write", text))
    assert words | {"的"} <= set(own.terms("ask", text))
    assert not {"请问", "哪里"} & set(own.terms("ask", text))
    assert own.terms("ask", "请问") == []
    assert not words & set(own.terms("hancut_search", text))
    assert "的" in index([], OWN, analyzers(stopwords=[])).terms("ask", text)
    added = index([], OWN, analyzers(stopwords_path="ik/stop.dic"))
    assert not {"的", "请问"} & set(added.terms("ask", text))


def test_own_model(node, index, fixtures):
    shutil.copy(fixtures / "model-v1.hancut", node.config)
    segmenter = hancut.Segmenter(hancut.Model.load(fixtures / "model-v1.hancut"))
    text = "中华人民共和国的研究生"
    expected = [token[0] for token in streams(text, segmenter)["hancut"]]
    own = index([], OWN, analyzers(model="model-v1.hancut"))
    assert own.terms("write", text) == expected != own.terms("hancut", text)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"use_smart": True}, "unknown setting `use_smart`, expected one of: `model`"),
        ({"user_dict": "absent.dic"}, "absent.dic: No such file"),
        ({"user_dict": "gbk.dic"}, "gbk.dic, line 2: this is not UTF-8"),
        ({"stopwords_path": "gbk.dic"}, "UTF-8"),
        ({"model": "gbk.dic"}, "gbk.dic: "),
        ({"user_dict": "../output.log"}, "outside the config folder"),
        ({"user_dict": __file__}, "outside the config folder"),
        ({"user_dict": "https://example.invalid/words.dic"}, "outside the config folder"),
        ({"user_words": ["长" * 300]}, "the limit is 255"),
        ({"stopwords": "_klingon_"}, "unknown stop list"),
    ],
)
@pytest.mark.parametrize("role", ["analyzer", "tokenizer"])
def test_a_bad_setting_fails_the_creation(node, index, role, settings, message):
    (node.config / "gbk.dic").write_bytes("ok\n山间小筑".encode("gbk"))
    with pytest.raises(Exception, match=re.escape(message)) as refusal:
        index(analysis={role: {"mine": {"type": "hancut"} | settings}})
    status, body = refusal.value.args
    assert status == 400
    assert json.loads(body)["error"]["reason"].startswith("[mine] ")


def test_a_changed_dictionary_takes_effect(node, index):
    words = node.config / "changing.dic"
    words.write_text("山间小筑\n", "utf-8")
    own = index([f"今天真是{NAME}啊"], OWN, analyzers(user_dict=words.name))
    assert NAME not in own.terms("ask", NAME)

    words.write_text(f"{NAME}\n", "utf-8")
    soon(lambda: NAME in own.terms("ask", NAME))
    assert NAME in own.terms("write", NAME)
    assert "山间小筑" not in own.terms("ask", "山间小筑")
    assert own.find("match", NAME) == own.find("match_phrase", NAME) == [0]
    assert own.find("match", NAME, operator="and") == []
    node.add(own.name, [{"text": f"今天真是{NAME}啊"}])
    assert own.find("match", NAME, operator="and") == [0]

    words.write_bytes("海风书屋".encode("gbk"))
    soon(lambda: NAME in own.terms("ask", NAME) and "changing.dic" in node.log.read_text())
    with pytest.raises(Exception, match="not UTF-8"):
        index([], OWN, analyzers(user_dict=words.name))
    words.write_text("海风书屋\n", "utf-8")
    soon(lambda: "海风书屋" in own.terms("ask", "海风书屋"))


@pytest.mark.usefixtures("opensearch_only")
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_thousand_indexes_leave_no_memory_behind(node):
    rng = random.Random(0)
    words = ("".join(chr(rng.randint(0x4E00, 0x9FA5)) for _ in range(40)) for _ in range(3000))
    (node.config / "large.dic").write_text("\n".join(words), "utf-8")

    def megabytes():
        status = Path(f"/proc/{node.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024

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
            used.append(megabytes())
    assert used[-1] - used[2] < 300


@pytest.mark.usefixtures("opensearch_only")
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
