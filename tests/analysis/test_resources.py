"""Little memory and a full disk, each in a process of its own."""

import signal
import subprocess
import sys
from textwrap import dedent

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

PRELUDE = """
import resource, signal, sys
import hancut
from hancut.search import TantivyIndex

def megabytes(column):
    with open("/proc/self/statm") as file:
        return int(file.read().split()[column]) * resource.getpagesize() >> 20

def allow_megabytes(more):
    resource.setrlimit(resource.RLIMIT_AS, (megabytes(0) + more << 20,) * 2)
"""


def run(code, *arguments):
    command = [sys.executable, "-X", "utf8", "-c", PRELUDE + dedent(code), *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)


def test_input_past_a_limit_is_refused_in_little_memory():
    process = run("""
        huge = "a" * 100_000_001
        segmenter, analyzer = hancut.Segmenter(), hancut.Analyzer()
        index = TantivyIndex.create(None, ["body"])
        long = huge[:3_000_000]
        allow_megabytes(60)
        for call in [
            "segmenter.cut(huge)",
            "segmenter.tag(huge)",
            "segmenter.cut_batch([huge])",
            "hancut.keywords(huge)",
            "analyzer.analyze(huge)",
            "hancut.highlight(huge, 'a')",
            "index.add({'id': 1, 'body': huge})",
            "index.search(long)",
            "index.query('(' * 10_000)",
            "segmenter.nbest('长江', 10**30)",
            "segmenter.nbest(long, 1)",
            "hancut.explain(long)",
            "segmenter.with_words([long])",
            "hancut.train_tagger([('词', f't{n}')] for n in range(20_000))",
        ]:
            try:
                eval(call)
                print(call, "passed")
            except hancut.HancutError as error:
                assert any(word in str(error) for word in ("limit", "at most", "32 deep")), error
    """)
    assert (process.returncode, process.stdout) == (0, ""), process.stderr


def test_repetitive_queries_and_user_words_need_little_memory():
    process = run("""
        text = "哈" * 100_000
        segmenter = hancut.Segmenter(user_words=[text[:length] for length in range(1, 256)])
        allow_megabytes(100)
        assert segmenter.cut(text)[0] == text[:255]
        for query in " ".join(f'"{text[:n]}"' for n in range(1, 130)), '"' + "哈 " * 300 + '"~1':
            assert hancut.highlight(text, query).spans == [(0, len(text))]
    """)
    assert process.returncode == 0, process.stderr


@pytest.mark.parametrize("role", ["forced", "joined", "hint"])
def test_nested_user_words_keep_memory_in_proportion(role):
    process = run(
        """
        text = "哈" * 300_000
        entries = [(text[:length], sys.argv[1], 0, None) for length in range(1, 65)]
        analyzer = hancut.Analyzer(hancut.Segmenter.from_entries(entries))
        analyzer("哈哈")
        allow_megabytes(150)
        assert analyzer(text)
        """,
        role,
    )
    assert process.returncode == 0, process.stderr


def test_scratch_memory_is_given_back_after_a_long_text():
    process = run("""
        text = " " * 12_000_000
        calls = hancut.join, hancut.keywords, hancut.Analyzer(), lambda t: hancut.highlight(t, "桥")
        for call in calls:
            call("长江大桥")
            before = megabytes(1)
            call(text)
            assert megabytes(1) - before < 40, call
    """)
    assert process.returncode == 0, process.stderr


@pytest.mark.parametrize(
    ("made", "action"),
    [
        ("hancut.Model.bundled()", "SIG_IGN"),
        # By default, the signal for a file that grows too large kills in the middle of the write.
        ("hancut.Model.bundled()", "SIG_DFL"),
        ("hancut.Idf({str(n): n for n in range(9000)})", "SIG_IGN"),
    ],
)
def test_a_save_that_fails_or_is_killed_leaves_the_old_file(tmp_path, made, action):
    path = tmp_path / "saved"
    path.write_text("old", encoding="utf-8")
    process = run(
        f"""
        made = {made}
        signal.signal(signal.SIGXFSZ, signal.{action})
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
        made.save(sys.argv[1])
        """,
        path,
    )
    assert path.read_text(encoding="utf-8") == "old"
    if action == "SIG_DFL":
        assert process.returncode == -signal.SIGXFSZ
    else:
        assert "File too large" in process.stderr
        assert list(tmp_path.iterdir()) == [path]
