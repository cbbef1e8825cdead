"""Every kind of file is decoded in one way, and files that are written keep their mode."""

import os

import pytest

import hancut
from hancut import Analyzer, DictionaryError, Segmenter


@pytest.mark.parametrize("saved_as", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("named", ["utf-8", "gb18030"])
def test_a_byte_order_mark_wins(cli, tmp_path, saved_as, named):
    path = tmp_path / "words.txt"
    path.write_text("山间小筑\n", saved_as)
    assert Segmenter(user_dict=path, encoding=named).entries[0][0] == "山间小筑"
    assert cli("cut", "--encoding", named, path, "-u", path).stdout == "山间小筑\n"
    assert "山间小筑" not in Analyzer(Segmenter(user_dict=path), stop_words=path)("山间小筑")


@pytest.mark.parametrize(
    ("saved", "named", "word"),
    [
        ("宏碁恒生".encode("cp950"), "big5", "宏碁恒生"),
        ("宏碁恒生".encode("cp950"), "ms950", "宏碁恒生"),
        (b"\x80" + "区".encode("gbk"), "gb18030", "€区"),
        ("𠮷野家".encode("gb18030"), "GB2312", "𠮷野家"),
    ],
)
def test_encodings_mean_what_windows_saves(tmp_path, saved, named, word):
    (path := tmp_path / "words.txt").write_bytes(saved)
    assert Segmenter(user_dict=path, encoding=named).entries[0][0] == word


def test_a_fault_far_into_a_file_names_its_line(tmp_path):
    (path := tmp_path / "words.txt").write_bytes("山间\r\n".encode() * 100_000 + b"\xe5\xb1")
    with pytest.raises(DictionaryError, match=r"words\.txt, line 100001: this is not UTF-8"):
        Segmenter(user_dict=path)


def test_an_unknown_encoding_is_named(tmp_path):
    (path := tmp_path / "words.txt").touch()
    with pytest.raises(ValueError, match='unknown encoding "rot-13"'):
        Segmenter(user_dict=path, encoding="rot13")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_that_is_replaced_keeps_its_mode(tmp_path, mode):
    corpus = [["山间", "小筑"], ["今天", "开业"]]
    for save in hancut.train(corpus).save, lambda path: hancut.write_corpus(corpus, path):
        (path := tmp_path / "out").write_bytes(b"")
        path.chmod(mode)
        save(path)
        assert path.stat().st_size
        assert path.stat().st_mode & 0o777 == mode
