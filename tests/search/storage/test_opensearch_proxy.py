"""A real server behind a proxy that delays, refuses, garbles, and asks for TLS and a password."""

import base64
import http.client
import json
import os
import shutil
import socket
import ssl
import subprocess
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from opensearchpy import OpenSearch

import hancut
from hancut.cli import main
from hancut.search import OpenSearchIndex, RejectedDocumentsError, TantivyIndex

JSON = "application/json"


class Request(BaseHTTPRequestHandler):
    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.is_bulk = "/_bulk" in self.path
        status, kind, content = self.server.intercept(self) or self.forward()
        with suppress(OSError):  # The client may have given up.
            self.send_response(status)
            self.send_header("content-type", kind)
            self.send_header("content-length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def forward(self):
        with closing(http.client.HTTPConnection(self.server.behind)) as connection:
            connection.request(self.command, self.path, self.body, {"content-type": JSON})
            response = connection.getresponse()
            return response.status, JSON, response.read()

    def log_message(self, *arguments):
        pass

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = answer


@pytest.fixture
def proxy(opensearch_url):
    """Starts a proxy whose `intercept` may answer in the server's place, and returns its URL."""
    servers = []

    def start(intercept, tls=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Request)
        server.intercept, server.behind = intercept, urlsplit(opensearch_url).netloc
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        servers.append(server)
        return f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def index(client, index_name):
    return OpenSearchIndex.create(client, index_name, ["body"], replicas=0)


@pytest.mark.parametrize("trouble", ["time-out", "504"])
def test_a_request_that_arrives_late_undoes_nothing(proxy, index, trouble):
    holding, late, given_up = [], [], threading.Event()

    def hold(request):
        if request.is_bulk and holding:
            holding.pop()
            late.append(request)
            if trouble == "time-out":
                given_up.wait(30)
            return 504, "text/html", b"<h1>Gateway Timeout</h1>"
        if request.is_bulk:
            given_up.set()

    writer = OpenSearchIndex.open(OpenSearch(proxy(hold), timeout=1), index.name)
    writer.add({"id": "back"})
    for write in (
        lambda: writer.add([{"id": "changed", "body": "旧的"}, {"id": "deleted"}]),
        lambda: writer.delete("back"),
    ):
        given_up.clear()
        holding.append(True)
        write()
    index.add([{"id": "changed", "body": "新的"}, {"id": "back"}])
    index.delete("deleted")
    assert [request.forward()[0] for request in late] == [200, 200]
    index.commit()
    assert list(index.ids()) == ["back", "changed"]
    assert index.get("changed")["body"] == "新的"


def test_a_writer_whose_clock_is_behind_loses_nothing(index, monkeypatch):
    index.add([{"id": 1, "body": "旧的"}, {"id": 2}, {"id": 3}])
    index.delete(3)
    monkeypatch.setattr("time.time_ns", lambda: 10**18)
    with index:
        index.add([{"id": 1, "body": "新的"}, {"id": 3}])
        index.delete(2)
    assert [hit.doc for hit in index.query("*", sort="id")] == [
        {"id": 1, "body": "新的"},
        {"id": 3},
    ]


def refusal(kind, reason):
    return 429, JSON, json.dumps({"error": {"type": kind, "reason": reason}}).encode()


@pytest.mark.parametrize(
    "answer",
    [
        (413, "text/html", b"<h1>Request Entity Too Large</h1>"),
        refusal(
            "rejected_execution_exception",
            "rejected execution of coordinating operation [coordinating_and_primary_bytes=0, "
            "coordinating_operation_bytes=90000, max_coordinating_and_primary_bytes=20000]",
        ),
        refusal(
            "circuit_breaking_exception",
            "[in_flight_requests] Data too large, data for [<http_request>] would be "
            "[180000/175.7kb], which is larger than the limit of [40000/39kb]",
        ),
    ],
)
def test_only_the_document_that_is_too_large_fails(proxy, index, answer):
    url = proxy(lambda request: answer if len(request.body) > 20_000 else None)
    writer = OpenSearchIndex.open(OpenSearch(url), index.name)
    documents = [{"id": n, "body": "长江大桥" * (2000 if n in (7, 510) else 1)} for n in range(520)]
    with pytest.raises(RejectedDocumentsError, match=f"status {answer[0]}") as raised:
        writer.add(documents)
    index.commit()
    assert (list(raised.value.reasons), len(index)) == (["7", "510"], 518)


def test_a_server_that_is_only_busy_rejects_nothing(proxy, index):
    answers = [
        refusal("circuit_breaking_exception", "larger than the limit of [500000000/476mb]")
    ] * 3
    url = proxy(lambda request: answers.pop() if request.is_bulk and answers else None)
    with OpenSearchIndex.open(OpenSearch(url), index.name) as writer:
        writer.add([{"id": 1}, {"id": 2}])
    assert (len(index), answers) == (2, [])


@pytest.mark.parametrize(
    "answer",
    [
        (200, "text/html", b"<form>Log in</form>"),
        (200, "text/plain", b"OK"),
        (200, JSON, b"{"),
        (200, JSON, b""),
        (200, JSON, b'{"status": "ok"}'),
    ],
)
def test_an_answer_from_something_else_is_a_clear_error(proxy, index, answer):
    broken = []
    client = OpenSearch(
        proxy(lambda request: answer if any(b in request.path for b in broken) else None)
    )
    handle = OpenSearchIndex.open(client, index.name)
    for path, work in [
        ("/_bulk", lambda: handle.add({"id": 1})),
        ("/_refresh", handle.commit),
        ("/", lambda: handle.search("长江")),
        ("/", lambda: OpenSearchIndex.open(client, index.name)),
        ("/", lambda: OpenSearchIndex.create(client, f"{index.name}-2", ["body"])),
    ]:
        broken.append(path)
        with pytest.raises(hancut.SearchIndexError, match="not OpenSearch's JSON"):
            work()


def test_an_alias_that_moves_during_a_write(proxy, client, index):
    alias, other = f"{index.name}.live", f"{index.name}.v2"
    analyzer = hancut.Analyzer(mapping={"番茄": "西红柿"})
    OpenSearchIndex.create(client, other, ["body", "title"], analyzer, replicas=0)
    client.indices.put_alias(index=index.name, name=alias)
    moves = [
        {"remove": {"index": index.name, "alias": alias}},
        {"add": {"index": other, "alias": alias}},
    ]

    def move(request):
        if request.is_bulk and moves:
            client.indices.update_aliases(body={"actions": moves})
            moves.clear()

    with OpenSearchIndex.open(OpenSearch(proxy(move)), alias) as handle:
        handle.add({"id": 1, "body": "番茄", "title": "菜谱"})
    assert [hit.id for hit in handle.query('+body:"西红柿" +title:"菜谱"')] == [1]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.jsonl").write_text('{"id": 1, "body": "长江大桥"}', encoding="utf-8")

    def run(*arguments, **environment):
        with monkeypatch.context() as patch:
            for name, value in environment.items():
                patch.setenv(f"OPENSEARCH_{name}", value)
            with suppress(SystemExit):
                main(arguments)
        shown = "".join(capsys.readouterr())
        assert "s3cret" not in shown + str(os.listdir())
        return shown

    return run


def test_tls_and_passwords(proxy, run, index_name):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl, to make a certificate")
    # On Windows, openssl often has no configuration file of its own.
    Path("req.cnf").write_text("[req]\ndistinguished_name = name\n[name]\n", "utf-8")
    options = "req -config req.cnf -x509 -newkey rsa:2048 -nodes -subj /CN=test"
    options += " -keyout key.pem -out ca.pem"
    command = ["openssl", *options.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("ca.pem", "key.pem")
    logins = []

    def guard(request):
        logins.append(base64.b64decode(request.headers.get("authorization", "")[6:]))
        if logins[-1] != "me:密码/s3cret:@".encode():
            return 401, "text/plain", b"Unauthorized: " + logins[-1]

    url = f"{proxy(guard, tls)}/{index_name}"
    login = {"USERNAME": "me", "PASSWORD": "密码/s3cret:@"}
    trusted = login | {"CA_CERTS": "ca.pem"}
    assert "no secure connection" in run("index", url, "a.jsonl", **login)
    other_name = url.replace("127.0.0.1", "localhost")
    assert "no secure connection" in run("index", other_name, "a.jsonl", **trusted)
    assert not logins
    assert "the index holds 1" in run("index", url, "a.jsonl", "--replicas", "0", **trusted)
    assert "[长江]大桥" in run("search", url, "长江", **trusted)
    for refused in trusted | {"PASSWORD": "wrong-s3cret"}, {"CA_CERTS": "ca.pem"}:
        assert "check the user name and password" in run("search", url, "长江", **refused)

    client = OpenSearch(url.rpartition("/")[0], http_auth=("me", "s3cret"), ca_certs="ca.pem")
    with pytest.raises(hancut.SearchIndexError, match="401") as raised:
        OpenSearchIndex.open(client, index_name)
    assert "s3cret" not in f"{raised.value} {raised.value.__cause__}"


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.mark.parametrize("scheme", ["", "//", "http://", "https:/", "HTTPS://"])
@pytest.mark.parametrize("password", ["s3cret", "a//s3cret", "/s3cret@ b", "12/s3cret"])
def test_a_password_in_an_address_goes_nowhere(run, scheme, password, closed_port):
    address = f"{scheme}admin:{password}@127.0.0.1:{closed_port}/news"
    for arguments in [
        ("index", address, "a.jsonl"),
        ("index", "notes", address),
        ("search", address, "长江"),
        ("search", "notes", "长江", f"--server={address}"),
    ]:
        assert "hancut" in run(*arguments)
    with pytest.raises(hancut.SearchIndexError, match="address, not a folder"):
        TantivyIndex.create(address, ["body"])
    assert os.listdir() == ["a.jsonl"]
