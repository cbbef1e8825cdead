import json
import os
import subprocess
import sys

import pytest

import hancut
from hancut.cli import COMMANDS
from random_text import random_texts

HANCUT = [sys.executable, "-m", "hancut"]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(cli, command):
    assert f"  hancut {command} " in cli(command, "--help").stdout.partition("examples:")[2]


def test_lines_keep_their_order_across_blocks_and_files(cli, tmp_path):
    texts = (text.encode("utf-8", "replace").decode() for text in random_texts(20_000, seed=12))
    lines = ["首行", *(text.replace("\r", "").replace("\n", "") for text in texts), "末行"]
    path = tmp_path / "input.txt"
    path.write_text("\r\n".join(lines), "utf-8-sig", newline="")
    result = cli("cut", path, "-", "--threads", 3, stdin="长江大桥")
    assert result.stdout.split("\n") == [*map(hancut.join, lines), "长江 大桥", ""]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["-d", "/"], "长江/大桥"),
        (["-d"], "长江 大桥"),
        (["-p"], "长江_ns 大桥_n"),
        (["-p", "/", "-d", "|"], "长江/ns|大桥/n"),
        (["-n"], hancut.Segmenter(method="graph").join("长江大桥")),
        (["-a"], hancut.join("长江大桥", mode="all")),
    ],
)
def test_jiebas_flags(cli, arguments, expected):
    assert cli("cut", *arguments, stdin="长江大桥\n").stdout == expected + "\n"


def test_a_file_after_a_flag_is_not_its_delimiter(cli, tmp_path):
    (tmp_path / "input.txt").write_text("长江\n", "utf-8")
    assert cli("cut", "-p", tmp_path / "input.txt").stdout == "长江_ns\n"


def test_user_dictionary_and_json(cli, tmp_path):
    (tmp_path / "words.txt").write_text("江大桥 nr\n", "utf-8")
    result = cli("cut", "-u", tmp_path / "words.txt", "--json", "-p", "-t", "江大桥")
    token = {"text": "江大桥", "start": 0, "end": 3, "tag": "nr"}
    assert json.loads(result.stdout) == {"tokens": [token]}


@pytest.mark.parametrize("command", ["cut", "evaluate", "discover"])
def test_a_dictionary_has_an_encoding_of_its_own(cli, tmp_path, command):
    (tmp_path / "text.txt").write_text("山间小筑 开业\n", "gb18030")
    (tmp_path / "words.txt").write_text("山间小筑\n", "gb18030")
    arguments = command, "text.txt", "-u", "words.txt", "--encoding", "gb18030"
    assert "--dict-encoding gb18030" in cli(*arguments, cwd=tmp_path).stderr
    process = cli(*arguments, "--dict-encoding", "gb18030", cwd=tmp_path)
    assert process.returncode == 0
    assert {"cut": "山间小筑 开业", "evaluate": "100.00%", "discover": ""}[
        command
    ] in process.stdout


def test_encodings_and_locale(cli, tmp_path):
    path = tmp_path / "old.txt"
    path.write_bytes(b"ok\n" + "长江大桥".encode("gb18030"))
    locale = {**os.environ, "LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    assert cli("cut", "--encoding", "gb18030", path, env=locale).stdout == "ok\n长江 大桥\n"
    strict = {**locale, "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert cli("cut", "-t", "长江大桥", env=strict).stdout == "长江 大桥\n"
    result = cli("cut", path)
    assert result.returncode == 1
    assert result.stderr.startswith(f"hancut: {path}, line 2: this is not UTF-8 text; ")
    assert result.stderr.endswith("--encoding gb18030\n")


@pytest.mark.parametrize("arguments", [["missing.txt"], ["--method", "crf"], ["--model", __file__]])
def test_errors_are_one_line(cli, arguments):
    result = cli("cut", *arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)


def test_each_line_is_answered_before_the_input_ends():
    with subprocess.Popen(
        [*HANCUT, "cut"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        process.stdin.write("长江大桥\n".encode())
        process.stdin.flush()
        assert process.stdout.readline().decode() == "长江 大桥\n"


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "long.txt").write_text("长江大桥\n" * 500_000, "utf-8")
    command = [*HANCUT, "cut", tmp_path / "long.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_control_characters_stay_text_on_a_terminal():
    terminal, child = os.openpty()
    subprocess.run([*HANCUT, "cut", "-t", "好\x1b[2J"], stdout=child, check=True)
    assert os.read(terminal, 1000).decode().startswith("好 \\x1b")


def test_keywords(cli):
    text = "咖啡很香，咖啡提神\n台风登陆，台风减弱\n"
    assert cli("keywords", "--lines", "-k", 1, stdin=text).stdout == "咖啡\n台风\n"
    found = json.loads(cli("keywords", "--json", stdin=text).stdout)["keywords"]
    assert [(row["word"], row["weight"]) for row in found] == hancut.keywords(text)
    assert cli("keywords", "-t", "咖啡").stdout.split()[:3] == ["keyword", "weight", "咖啡"]


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["cut", "我爱北京"], "use -t"),
        (["cut", "-厦门"], "put -- before"),
        (["evaluate", "my.hancut", "gold.txt"], "--model"),
        (["train", "raw.txt", "-o", "my.hancut"], "pass --format words"),
    ],
)
def test_a_newcomers_mistake_gets_its_remedy(cli, tmp_path, monkeypatch, arguments, remedy):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "raw.txt").write_text("这一行文字的词与词之间完全没有空格。", "utf-8")
    result = cli(*arguments)
    assert result.returncode != 0
    assert remedy in result.stderr
