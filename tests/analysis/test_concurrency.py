import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import hancut
from random_text import random_texts

SEGMENTER = hancut.Segmenter(user_words=["市长"])
TEXTS = [*random_texts(3000, seed=10), "南京市长江大桥。" * 5000]


@pytest.mark.parametrize("threads", [None, 1, 3])
@pytest.mark.parametrize("name", ["cut", "tokenize", "join", "tag"])
def test_batches_give_the_serial_result(name, threads):
    batch = getattr(SEGMENTER, f"{name}_batch")
    assert batch(iter(TEXTS), threads) == [getattr(SEGMENTER, name)(text) for text in TEXTS]
    assert batch([]) == []


def test_batches_take_the_same_options():
    expected = [SEGMENTER.tokenize(text, "search", "utf16") for text in TEXTS]
    assert SEGMENTER.tokenize_batch(TEXTS, mode="search", offsets="utf16") == expected
    expected = [SEGMENTER.join(text, "/", "all") for text in TEXTS]
    assert SEGMENTER.join_batch(TEXTS, sep="/", mode="all") == expected


def test_bad_batches():
    with pytest.raises(TypeError, match=r"texts\[1\].*NoneType"):
        SEGMENTER.cut_batch(["好", None])
    with pytest.raises(TypeError, match="not one str"):
        SEGMENTER.cut_batch("好")
    with pytest.raises(ValueError, match="threads"):
        SEGMENTER.cut_batch(["好"], threads=0)


def test_eight_threads_on_one_segmenter():
    def work(_):
        return [SEGMENTER.tokenize(text) for text in TEXTS], SEGMENTER.cut_batch(TEXTS)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(8))) == [work(0)] * 8


@pytest.mark.parametrize("start", multiprocessing.get_all_start_methods())
def test_worker_processes_after_a_batch(start):
    expected = SEGMENTER.cut_batch(TEXTS, threads=2)
    with multiprocessing.get_context(start).Pool(2) as pool:
        assert pool.map_async(SEGMENTER.cut_batch, [TEXTS] * 2).get(120) == [expected] * 2


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_stops_a_long_batch():
    # Uninterrupted, this batch of two trillion characters would take hours.
    script = """
import hancut, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
texts = [" " * 2_000_000] * 1_000_000
segmenter = hancut.Segmenter()
threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
segmenter.join_batch(texts, threads=2)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert result.returncode == -signal.SIGINT
    assert b"KeyboardInterrupt" in result.stderr


FORKS = """
import os, signal, threading, time, hancut
threading.Thread(target=(work := lambda: {work}), daemon=True).start()
children = []
for _ in range(6):
    if not (child := os.fork()):
        signal.alarm(60)
        work()
        os._exit(0)
    children.append(child)
    time.sleep(0.004)
print([os.waitpid(child, 0)[1] for child in children], flush=True)
os._exit(0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    "work",
    [
        'hancut.Analyzer().terms_batch(["南京市长江大桥"] * 3000)',
        'hancut.pinyin("重庆银行" * 6000)',
        'hancut.keywords("南京市长江大桥。" * 3000)',
        'hancut.tag("南京市长江大桥。" * 3000)',
        'hancut.highlight("南京市长江大桥", "大桥")',
    ],
)
def test_a_child_that_is_forked_during_another_threads_first_call(work):
    command = [sys.executable, "-W", "ignore", "-c", FORKS.format(work=work)]
    assert subprocess.check_output(command).strip() == b"[0, 0, 0, 0, 0, 0]"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_that_is_forked_during_a_slow_first_call():
    script = """
import os, signal, sys, threading, time, hancut
reading = threading.Event()
def slow_disk(event, _):
    if event == "open" and not reading.is_set():
        reading.set()
        time.sleep(6)
sys.addaudithook(slow_disk)
threading.Thread(target=(work := lambda: hancut.Analyzer())).start()
reading.wait()
if not os.fork():
    signal.alarm(30)
    work()
    os._exit(0)
assert os.wait()[1] == 0
"""
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], check=True)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_that_is_forked_while_another_thread_finds_the_tagger():
    script = """
import os, signal, threading, hancut
finding, forked = threading.Event(), threading.Event()
class Slow(hancut.Segmenter):
    @property
    def tagger(self):
        if not finding.is_set():
            finding.set()
            forked.wait()
        return super().tagger
segmenter = Slow()
threading.Thread(target=segmenter.tag, args=["大桥"]).start()
finding.wait()
if not os.fork():
    signal.alarm(30)
    segmenter.tag("大桥")
    os._exit(0)
forked.set()
assert os.wait()[1] == 0
"""
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], check=True)
