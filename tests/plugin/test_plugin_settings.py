"""The plugin's settings and its files."""

import json
import re
import shutil

import pytest

import hancut
from own_settings import NAME, OWN, analyzers, soon
from reference_streams import streams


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
    assert words | {"的"} <= set(own.terms("ask", text)) & set(own.terms("cut", text))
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
    expected = [token[0] for token in streams(text, segmenter)["hancut_words"]]
    own = index([], OWN, analyzers(model="model-v1.hancut"))
    assert own.terms("cut", text) == expected != own.terms("hancut_words", text)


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
        ({"user_dict": "remote:absent"}, "configuration has no hancut.remote.user_dict.absent"),
        ({"synonyms": ["电脑 => "]}, "needs an entry on each side"),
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
    assert own.find("match", NAME, operator="and") == [0]


def test_own_readings(node, index):
    (node.config / "readings.txt").write_text("乐事 yue shi\n", "utf-8")
    own = {
        "type": "hancut_pinyin_search",
        "readings_path": "readings.txt",
        "readings": ["都匀 dou yun"],
    }
    terms = index(analysis={"analyzer": {"own": own}}).terms("own", "樂事都匀")
    assert terms == ["yue", "shi", "dou", "yun"]
