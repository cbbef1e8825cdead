"""`hancut analyze`."""

import json

import pytest


def test_table_shows_each_term_beside_its_original(cli):
    assert cli("analyze", "ＧＰＵ的價格").stdout.splitlines() == [
        "term  original  start  end  position  length  type",
        "gpu   ＧＰＵ        0    3         0       1  letters",
        "价格  價格          4    6         2       2  han",
    ]


def test_json_is_elasticsearchs_with_gaps_between_values(cli):
    answer = json.loads(cli("analyze", "--json", "𩸽！！", "天气").stdout)
    assert answer == {
        "tokens": [
            {"token": "𩸽", "start_offset": 0, "end_offset": 2, "type": "han", "position": 0},
            {
                "token": "天气",
                "start_offset": 5,
                "end_offset": 7,
                "type": "han",
                "position": 103,
                "positionLength": 2,
            },
        ]
    }


@pytest.mark.parametrize(
    ("options", "terms"),
    [
        (["--html-strip"], ["cats"]),
        (["--html-strip", "--stem", "--no-stop-words"], ["the", "cat"]),
        (["--html-strip", "--stop-words", "stop.txt"], ["the"]),
        (["--html-strip", "--synonyms", "synonyms.txt"], ["猫"]),
        (["--analyzer", "ik_smart"], ["b", "cats", "b"]),
        (["--settings", "settings.json"], ["The", "cats"]),
    ],
)
def test_options_choose_the_chain_for_standard_input(cli, tmp_path, options, terms):
    files = {
        "stop.txt": "cats",
        "synonyms.txt": "cats => 猫",
        "settings.json": '{"char_filter": "html_strip", "tokenizer": "units"}',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    process = cli("analyze", "--json", *options, stdin="<b>The cats</b>\n", cwd=tmp_path)
    assert [token["token"] for token in json.loads(process.stdout)["tokens"]] == terms


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--analyzer", "standard"], "ik_max_word"),
        (["--settings", "missing.json"], "missing.json"),
        (["--analyzer", "ik_smart", "--stem"], "either"),
        (["--encoding", "big5"], "--encoding"),
    ],
)
def test_errors_are_one_line(cli, options, message):
    process = cli("analyze", *options, stdin="天气")
    assert (process.returncode, process.stdout) == (1, "")
    assert message in process.stderr
    assert process.stderr.count("\n") == 1
