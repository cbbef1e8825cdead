import pickle
import random

import pytest

import hancut
from hancut import DictionaryError, Segmenter


@pytest.mark.parametrize("method", ["perceptron", "hmm", "fmm", "bmm", "bimm", "hybrid"])
@pytest.mark.parametrize(
    "word", ["市长江", "Nova Pad 7", "α-淀粉酶", "《三体》", "𠮷野家", "(^_^)", "江"]
)
def test_a_user_word_wins_whatever_it_holds(method, word):
    assert word in Segmenter(method=method, user_words=[word]).cut(f"在南京{word}大桥")


def test_either_script_width_or_case():
    assert "ＧＰＵ雲端運算" in Segmenter(user_words=["gpu云端运算"]).cut("用ＧＰＵ雲端運算")
    assert "gpu云端运算" in Segmenter(user_words=["ＧＰＵ雲端運算"]).cut("用gpu云端运算")


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("ram", "program"),
        ("Pad 7", "Pad 70"),
        ("Pad 7", "Pad 7.5"),
        ("don", "don't"),
        ("example", "https://example.com"),
        ("help", "help@example.org"),
        ("👨", "👨‍👩‍👧"),
        ("cafe", "cafe\u0301"),
    ],
)
def test_never_inside_a_word_number_address_or_grapheme(word, text):
    assert Segmenter(user_words=[word]).cut(text) == hancut.cut(text)


def test_a_user_word_comes_before_the_other_rules():
    assert Segmenter(user_words=["GPT"]).cut("GPT-4") == ["GPT", "-", "4"]


def test_overlaps_go_to_the_leftmost_then_the_longest():
    generator = random.Random(8)

    def draw(longest):
        return "".join(generator.choices("甲乙丙", k=generator.randint(1, longest)))

    for _ in range(300):
        words, text = [draw(generator.choice([4, 20])) for _ in range(6)], draw(40)
        text += words[0]
        segmenter = Segmenter()
        for word in words:
            segmenter = segmenter.with_words([word])
        tokens, at = segmenter.tokenize(text), 0
        while at < len(text):
            length = max((len(word) for word in words if text.startswith(word, at)), default=0)
            assert not length or (text[at : at + length], at, at + length) in tokens
            at += length or 1


def test_search_mode_keeps_displaced_words():
    segmenter = Segmenter(user_words=["和服"])
    assert segmenter.cut("产品和服务") == ["产品", "和服", "务"]
    assert {"和服", "服务"} <= set(segmenter.cut("产品和服务", "search"))


@pytest.mark.parametrize("method", ["perceptron", "fmm", "hybrid"])
def test_a_banned_word_is_in_no_mode(method):
    segmenter = Segmenter(method=method).without_words(["高速公路", "公路"])
    for mode in "precise", "search", "all":
        assert not {"高速公路", "公路"} & set(segmenter.cut("沿着高速公路走", mode))
    assert "高速" in segmenter.cut("沿着高速公路走")


def test_of_deeply_nested_words_the_longest_sixteen_count():
    segmenter = Segmenter(user_words=["哈" * length for length in range(1, 256)])
    assert list(map(len, segmenter.cut("哈" * 600))) == [255, 255, 90]
    for size, shortest in (16, 1), (40, 25):
        tokens = segmenter.tokenize("哈" * size, "search")
        lengths = [token.end for token in tokens if token.start == 0 and token.end >= shortest]
        assert lengths == list(range(size, shortest - 1, -1))
    assert len(segmenter.cut("哈" * 1000, "all")) < 20 * 1000


def test_hints_are_weighed():
    segmenter = Segmenter().with_hints(["山间小筑", "和服"])
    assert "山间小筑" not in hancut.cut("山间小筑今天开业")
    assert "山间小筑" in segmenter.cut("山间小筑今天开业")
    assert segmenter.cut("产品和服务") == ["产品", "和", "服务"]


def test_a_series_of_changes_agrees_with_a_dict():
    generator = random.Random(9)
    segmenter, expected = Segmenter(), {}
    for _ in range(1500):
        word = "".join(generator.choices("甲乙丙丁戊己", k=3))
        role = generator.choice(["forced", "hint", None])
        if role:
            change = segmenter.with_words if role == "forced" else segmenter.with_hints
            segmenter, expected[word] = change([word]), role
        else:
            segmenter = segmenter.without_words([word])
            if expected.pop(word, "banned") == "banned":
                expected[word] = "banned"
    assert sorted(entry[:2] for entry in segmenter.entries) == sorted(expected.items())


def test_pickles_hold_the_words_but_not_the_bundled_model():
    segmenter = Segmenter(method="hybrid", user_words={"小度": "nz"}).with_hints([("青岚", 9)])
    segmenter = segmenter.without_words(["大桥"])
    pickled = pickle.dumps(segmenter)
    restored = pickle.loads(pickled)
    assert len(pickled) < 1000
    assert (restored.method, restored.entries) == ("hybrid", segmenter.entries)
    assert restored.tag("小度") == [("小度", "nz")]


def test_bad_word_lists():
    with pytest.raises(TypeError, match="not one str"):
        Segmenter(user_words="小度")
    with pytest.raises(TypeError, match="int"):
        Segmenter(user_words=[7])
    with pytest.raises(DictionaryError, match="255"):
        Segmenter(user_words=["长" * 256])
