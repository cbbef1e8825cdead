"""Lists from the URLs in the node's configuration."""

import json
import re

import pytest

from list_server import ListServer
from own_settings import NAME, OWN, analyzers, soon

REMOTE = {
    "user_dict": "remote:words",
    "stopwords_path": "remote:dull",
    "synonyms_path": "remote:same",
}


@pytest.fixture
def own(index, lists):
    lists.reset()
    own = index(["计算机", "笔电"], OWN, analyzers(**REMOTE))
    soon(lambda: own.knows("山间小筑") and own.find("match", "请问电脑", operator="and") == [0])
    return own


def wait_for_polls(lists, method, path, count=2):
    before = lists.count(method, path)
    soon(lambda: lists.count(method, path) >= before + count)


def test_each_kind_of_list_follows_its_url(own, lists):
    lists.serve("/words", f"\ufeff{NAME}\r\n")
    lists.serve("/dull", "麻烦\n".encode("gbk"), Content_Type="text/plain; charset=GBK")
    lists.serve("/moved", "电脑, 笔电\n", ETag=None)
    lists.serve("/same", "", status=302, Location="/moved")
    soon(lambda: own.knows(NAME) and own.find("match", "麻烦，电脑", operator="and") == [1])
    assert not own.knows("山间小筑")


def test_only_a_new_version_is_fetched(own, lists):
    lists.serve("/words", NAME, ETag=None, Last_Modified="1")
    soon(lambda: own.knows(NAME))
    fetched = lists.count("GET", "/words")
    wait_for_polls(lists, "HEAD", "/words")
    assert lists.count("GET", "/words") == fetched
    headers = next(sent for _, path, sent in reversed(lists.requests) if path == "/words")
    assert headers["If-Modified-Since"] == "1"
    assert headers["Authorization"] == "Basic c2hvcDpodW50ZXIy"
    lists.serve("/words", "海风书屋", ETag=None, Last_Modified="2")
    soon(lambda: own.knows("海风书屋"))


def test_a_faulty_reply_changes_nothing(node, own, lists):
    with ListServer() as elsewhere:
        faults = [
            ("the reply is empty", {"body": "\r\n"}),
            ("is a page", {"body": f"\n<!DOCTYPE html>\n<p>\n{NAME}\n</p>"}),
            ("or JSON", {"body": '{"code": 500}'}),
            ("status 404", {"body": NAME, "status": 404}),
            ("MalformedInput", {"body": NAME.encode("gbk")}),
            ("the limit is 255", {"body": "长" * 300}),
            ("32 MiB", {"body": b"word\n" * 7_000_000}),
            ("cut short|Premature EOF", {"body": NAME, "Content_Length": 100}),
            ("another host", {"body": "", "status": 302, "Location": f"{elsewhere.url}/words"}),
        ]
        for message, reply in faults:
            logged = len(node.logged())
            lists.serve("/words", **reply)
            soon(lambda: re.search(message, node.logged()[logged:]))  # noqa: B023
            assert own.knows("山间小筑"), message
        assert elsewhere.requests == []
    [kept] = node.state.glob("data/hancut/remote/user_dict.words")
    assert kept.read_text("utf-8") == "山间小筑\n"
    assert "hunter2" not in node.logged() + json.dumps(node("GET", "_nodes/settings"))


def test_a_certificate_is_verified(node, index, lists):
    with pytest.raises(Exception, match="has never been fetched"):
        index([], OWN, analyzers(user_dict="remote:untrusted"))
    assert "user_dict.untrusted is unchanged: javax.net.ssl.SSLHandshakeException" in node.logged()
    assert lists.untrusted.requests == []
