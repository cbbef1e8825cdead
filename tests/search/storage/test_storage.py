"""A tantivy index on disk: writers, crashes, full disks, moves and versions."""

import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import threading
import zipfile
from datetime import date

import pytest

import hancut
from hancut.search import TantivyIndex

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.fixture
def path(tmp_path):
    with TantivyIndex.create(tmp_path / "index", ["body"]) as index:
        index.add({"id": n, "body": f"山间小筑第{n}天开业"} for n in range(2000))
    return tmp_path / "index"


def child(path, code):
    """A process that runs `code` with `index` open."""
    opening = (
        "import sys, hancut, hancut.search\nindex = hancut.search.TantivyIndex.open(sys.argv[1])\n"
    )
    command = [sys.executable, "-c", opening + textwrap.dedent(code), str(path)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")


def assert_whole(path):
    with TantivyIndex.open(path) as index:
        assert len(index) == index.query('"小筑"').total == 2000
        index.reindex()
        index.add({"id": "new", "body": "之后"})
    assert len(index) == 2001
    assert len(list(path.glob("generation-*"))) == 1


def test_an_exception_discards_what_is_uncommitted(path):
    def fail():
        with TantivyIndex.open(path) as index:
            index.delete([1])
            index.add({"id": "x", "body": "半途"})
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    assert_whole(path)


def test_one_writer_at_a_time_and_readers_see_its_commit(path, monkeypatch):
    monkeypatch.setattr("hancut.search.tantivy.engine._LOCK_SECONDS", 0)
    first, second = TantivyIndex.open(path), TantivyIndex.open(path)
    first.add({"id": "a", "body": "熊猫"})
    for write in (lambda: second.add({"id": "b"}), lambda: second.delete([1]), second.reindex):
        with pytest.raises(hancut.SearchIndexError, match="another writer"):
            write()
    before = second.search("小筑", 1)
    assert not second.search("熊猫")
    first.delete([1])
    first.commit()
    assert [hit.id for hit in second.search("熊猫")] == ["a"]
    assert before.total == 2000
    second.add({"id": "a", "body": "竹子"})
    second.commit()
    assert (first.search("熊猫").total, first.search("竹子").total) == (0, 1)


def test_no_commit_passes_for_complete_after_an_interrupted_write(path, monkeypatch):
    index = TantivyIndex.open(path)
    index.add({"id": "lost"})
    with monkeypatch.context() as patch:
        patch.setattr("hancut.search.tantivy.engine.Writer.add", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            index.add({"id": 1})
    with pytest.raises(hancut.SearchIndexError, match="call rollback"):
        index.commit()
    assert_whole(path)


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot remove an index that is open")
def test_a_reader_follows_an_index_that_was_made_anew(path):
    reader = TantivyIndex.open(path)
    shutil.rmtree(path)
    with TantivyIndex.create(path, ["title"]) as index:
        index.add({"id": 1, "title": "长江"})
    assert reader.search("长江")[0].spans == {"title": [(0, 2)]}


def test_an_index_of_format_1_opens(fixtures, tmp_path):
    index = TantivyIndex.open(shutil.copytree(fixtures / "index-v1", tmp_path / "index"))
    for _ in ("as stored", "reindexed"):
        (hit,) = index.query('+"长江大" +"gpu" +city:武汉 +year:<1960 +km:1.67 +opened:1957-10')
        assert (hit.id, hit.doc["opened"]) == ("wuhan", date(1957, 10, 15))
        assert hit.spans == {"title": [(2, 5)], "body": [[], [(1, 4)]]}
        assert index.search("客栈")[0].spans["body"] == [(8, 10)]
        assert "山间小筑" in index.analyzer("山间小筑")
        assert list(index.ids()) == ["7", "wuhan"]
        index.reindex()


def test_create_leaves_other_files_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    for taken in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(hancut.SearchIndexError, match="needs an empty folder"):
            TantivyIndex.create(taken, ["body"])
    assert [file.read_text(encoding="utf-8") for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("fields", [[], {"a": "vector"}, {"id": "text"}, ["-a"], [""]])
def test_bad_fields_create_nothing(tmp_path, fields):
    with pytest.raises(hancut.SettingsError):
        TantivyIndex.create(tmp_path / "index", fields)
    assert not list(tmp_path.iterdir())


@posix
def test_committed_documents_survive_a_kill(path):
    code = """
        import os
        index.add({"id": 5, "body": "小筑已经提交"})
        index.commit()
        index.add({"id": n, "body": "没有提交"} for n in range(3000))
        os.kill(os.getpid(), 9)
    """
    with child(path, code) as process:
        assert process.wait() == -signal.SIGKILL
    assert TantivyIndex.open(path).get(5)["body"] == "小筑已经提交"
    assert_whole(path)


@posix
@pytest.mark.parametrize("step", [1, 2, 3, 4, 5])
def test_a_kill_at_each_step_of_reindexing_leaves_a_whole_index(path, step):
    code = f"""
        import itertools, os
        calls = itertools.count(1)
        os.fsync = lambda _: next(calls) == {step} and os.kill(os.getpid(), 9)
        index.reindex()
    """
    with child(path, code) as process:
        assert process.wait() == -signal.SIGKILL
    assert_whole(path)


@posix
@pytest.mark.parametrize("room", [100, 5000])
@pytest.mark.parametrize(
    "write",
    [
        "index.reindex()",
        "index.add({'id': n, 'body': str(n)} for n in range(3000))",
        # Fails while adding, before any commit.
        "index.add({'id': n, 'body': str(n)} for n in range(10**7))",
    ],
)
def test_a_full_disk_is_reported_and_leaves_the_index_whole(path, write, room):
    code = f"""
        import resource
        resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, resource.RLIM_INFINITY))
        try:
            {write}
            index.commit()
        except hancut.SearchIndexError as error:
            print(error)
            resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
            index.rollback()
            index.delete(["unknown"])
            index.commit()
    """
    with child(path, code) as process:
        assert "as it was at its last commit" in process.communicate()[0]
        assert process.returncode == 0
    assert_whole(path)


def test_searches_go_on_during_reindexing_and_take_up_the_new_analyzer(path):
    reader, writer = TantivyIndex.open(path), TantivyIndex.open(path)
    analyzer = hancut.Analyzer(synonyms=["民宿,小筑"])
    work = threading.Thread(target=lambda: [writer.reindex(analyzer) for _ in range(3)])
    work.start()
    while work.is_alive():
        assert reader.query('"小筑"').total == 2000
    assert reader.query('"民宿"').total == 2000
    reader.add({"id": "x", "body": "小筑"})
    reader.commit()
    assert len(writer) == 2001


def test_reindexing_can_wait_for_the_changes_that_follow_it(path):
    index, analyzer = TantivyIndex.open(path), hancut.Analyzer(synonyms=["民宿,小筑"])

    def update(document):
        with index:
            index.reindex(analyzer, commit=False)
            index.delete([1])
            index.add({"id": 2, "body": "换了"})
            assert not TantivyIndex.open(path).search("民宿")
            index.add(document)

    with pytest.raises(hancut.DocumentError):
        update({"body": "没有编号"})
    assert (len(index), index.query('"民宿"').total) == (2000, 0)
    assert [folder.name for folder in path.glob("generation-*")] == ["generation-1"]
    update({"id": "new", "body": "小筑"})
    for each in index, TantivyIndex.open(path):
        assert (len(each), each.query('"民宿"').total) == (2000, 1999)
    assert [folder.name for folder in path.glob("generation-*")] == ["generation-2"]


@posix
@pytest.mark.parametrize("step", [1, 2, 3, 4])
def test_a_kill_at_each_step_of_creation_blocks_nothing(tmp_path, step):
    code = f"""
        import itertools, os, sys, hancut.search
        calls = itertools.count(1)
        os.fsync = lambda _: next(calls) == {step} and os.kill(os.getpid(), 9)
        hancut.search.TantivyIndex.create(sys.argv[1], ["title"])
    """
    killed = subprocess.run([sys.executable, "-c", textwrap.dedent(code), tmp_path])
    assert killed.returncode == -signal.SIGKILL
    assert not TantivyIndex.exists(tmp_path)
    assert "body" in TantivyIndex.create(tmp_path, ["body"]).fields


def test_an_index_that_lost_its_manifest_is_not_taken_for_a_leftover(path):
    (path / "hancut.json").unlink()
    files = sorted(path.rglob("*"))
    with pytest.raises(hancut.SearchIndexError, match="needs an empty folder"):
        TantivyIndex.create(path, ["body"])
    assert sorted(path.rglob("*")) == files


def test_an_index_that_other_tables_folded_says_so(path):
    def rewrite(**changes):
        (archive,) = path.glob("*/settings.zip")
        settings = json.loads(zipfile.Path(archive, "settings.json").read_bytes())
        with zipfile.ZipFile(archive, "w") as rewritten:
            rewritten.writestr("settings.json", json.dumps(settings | changes))

    rewrite(release="0.0.1")
    assert not TantivyIndex.open(path).stale
    rewrite(folded_with="0123456789abcdef")
    with pytest.warns(UserWarning, match="other Unicode tables.*reindex"):
        index = TantivyIndex.open(path)
    assert index.stale
    with pytest.warns(UserWarning, match="other Unicode tables"):
        TantivyIndex.open(path).reindex()
    assert not index.stale


def test_a_writer_that_waits_for_the_lock_follows_a_reindexing(path, monkeypatch):
    first, second = TantivyIndex.open(path), TantivyIndex.open(path)
    first.reindex(commit=False)
    monkeypatch.setattr("hancut.search.tantivy.engine._LOCK_SECONDS", 60)
    monkeypatch.setattr("time.sleep", lambda _: first.commit())
    with second:
        second.add({"id": "new"})
    assert len(first) == 2001


def test_an_index_in_memory_reindexes_too():
    index = TantivyIndex.create(None, ["body"])
    index.add({"id": 1, "body": "小筑"})
    index.reindex(hancut.Analyzer(synonyms=["民宿,小筑"]))
    assert [hit.id for hit in index.search("民宿")] == [1]


def test_a_moved_index_brings_its_model_and_words(tmp_path):
    (tmp_path / "corpus.txt").write_text("山间 小筑 今天 开业\n" * 20, encoding="utf-8")
    (tmp_path / "words.txt").write_text("海风书屋\n", encoding="utf-8")
    model = hancut.train(tmp_path / "corpus.txt", method="hmm")
    analyzer = hancut.Analyzer(hancut.Segmenter(model, user_dict=tmp_path / "words.txt"))
    with TantivyIndex.create(tmp_path / "index", ["body"], analyzer) as index:
        index.add({"id": 1, "body": "海风书屋今天开业"})
    (tmp_path / "words.txt").unlink()
    moved = TantivyIndex.open(shutil.move(tmp_path / "index", tmp_path / "搬走了"))
    assert moved.analyzer.fingerprint == analyzer.fingerprint
    assert moved.analyzer.segmenter.model.fingerprint == model.fingerprint
    assert moved.search("海风书屋")[0].spans["body"] == [(0, 4)]


def test_an_index_from_another_bundled_model_finds_everything_and_can_be_refreshed(tmp_path):
    corpus = "南京 市长 江大 桥通 车\n" * 20 + "长江\n通车\n"
    (tmp_path / "corpus.txt").write_text(corpus, encoding="utf-8")
    older = hancut.Segmenter(hancut.train(tmp_path / "corpus.txt"))
    with TantivyIndex.create(tmp_path / "index", ["body"], hancut.Analyzer(older)) as index:
        index.add({"id": 1, "body": "南京市长江大桥通车"})
    # Without its model, the index is one that an older release cut with its bundled model.
    (archive,) = (tmp_path / "index").glob("*/settings.zip")
    settings = zipfile.Path(archive, "settings.json").read_bytes()
    with zipfile.ZipFile(archive, "w") as rewritten:
        rewritten.writestr("settings.json", settings)

    index = TantivyIndex.open(tmp_path / "index")
    (before,) = index.search("长江 通车")
    assert index.stale
    assert before.spans["body"] == [(3, 5), (7, 9)]
    index.reindex()
    assert not TantivyIndex.open(tmp_path / "index").stale
    assert index.search("长江 通车")[0].score > before.score


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("hancut.json", json.dumps({"format": 99}), "format 99.*upgrade hancut"),
        ("hancut.json", "[", "damaged"),
        ("generation-1/settings.zip", "PK", "damaged"),
        ("generation-1/meta.json", "{", "meta.json is damaged"),
    ],
)
def test_a_newer_or_damaged_index_is_refused(path, file, content, message):
    (path / file).write_text(content, encoding="utf-8")
    with pytest.raises(hancut.SearchIndexError, match=message):
        TantivyIndex.open(path)


def test_the_engines_are_imported_only_when_used():
    code = """
        import sys, hancut, hancut.search, hancut.search.sqlite
        hancut.highlight("长江", '"长江"')
        sys.exit(bool({"tantivy", "opensearchpy", "apsw"} & set(sys.modules)))
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(code)], check=True)


def test_short_texts_with_equal_scores_keep_their_order_on_any_machine(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 16)
    with TantivyIndex.create(None, ["body"]) as index:
        index.add({"id": number, "body": "山间小筑"} for number in range(3000))
    assert [hit.id for hit in index.search("小筑", 3000)] == list(range(3000))
    index.reindex()
    assert [hit.id for hit in index.search("小筑", 3000)] == list(range(3000))


def test_the_last_version_of_a_long_text_stays_whichever_thread_wrote_it(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 16)
    with TantivyIndex.create(None, ["body"]) as index:
        index.add({"id": n % 100, "body": "山间小筑" * 100, "version": n} for n in range(1000))
    assert sorted(hit.doc["version"] for hit in index.search("小筑", 1000)) == [*range(900, 1000)]
