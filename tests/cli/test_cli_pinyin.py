"""`hancut pinyin`."""

import json


def test_syllables_are_delimited_and_other_text_stays_together(cli):
    assert (
        cli("pinyin", "-t", "重庆 iPhone 15银行！").stdout == "chong qing iPhone 15 yin hang ！\n"
    )


def test_tones_initials_and_json(cli):
    assert cli("pinyin", "--tones", "marks", "-t", "绿色").stdout == "lǜ sè\n"
    assert cli("pinyin", "--initials", "-d", "", "-t", "重庆银行").stdout == "cqyh\n"
    assert json.loads(cli("pinyin", "--json", "-t", "银行 A").stdout) == ["yin", "hang", " ", "A"]
