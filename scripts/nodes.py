"""Throwaway OpenSearch and Elasticsearch nodes with the built plugin, for tests and benchmarks.

OpenSearch comes from `opensearch.py`, and Elasticsearch is its makers' `integ-test-zip` from Maven
Central. The nodes listen on loopback only, and have no authentication.
"""

from __future__ import annotations

import json
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import opensearch

ROOT = Path(__file__).parent.parent
MAVEN = ROOT / "scripts/maven"
OPENSEARCH_MODULES = {"analysis-common", "lang-painless", "reindex", "transport-netty4"}
QUICK_START = ("-XX:TieredStopAtLevel=1",)
START_SECONDS = 600


class RefusedError(Exception):
    """An answer with an error status. The arguments are the status and the body."""


@dataclass
class Node:
    """A running node."""

    url: str
    config: Path
    log: Path
    process: subprocess.Popen[bytes]

    def __call__(self, method: str, path: str, body: Any = None) -> Any:
        """Send a request. A list is sent as lines of JSON."""
        lines = body if isinstance(body, list) else [body] * (body is not None)
        data = "".join(f"{json.dumps(line)}\n" for line in lines).encode() or None
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"{self.url}/{path}", data, headers, method=method)
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(request, timeout=START_SECONDS) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as error:
            raise RefusedError(error.code, error.read().decode()) from None

    def add(self, index: str, documents: Iterable[dict[str, Any]]) -> None:
        """Index the documents, numbered from 0, and make them searchable."""
        lines = [
            line
            for number, document in enumerate(documents)
            for line in ({"index": {"_id": str(number)}}, document)
        ]
        for start in range(0, len(lines), 2000):
            answer = self("POST", f"{index}/_bulk", lines[start : start + 2000])
            if answer["errors"]:
                results = (item["index"] for item in answer["items"])
                raise RefusedError(400, next(result for result in results if "error" in result))
        self("POST", f"{index}/_refresh")


class Server:
    """An installation with plugins, from which the nodes of one cluster start."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.folder = folder
        self.home = folder / "home"
        self.transport_ports: list[int] = []
        java_home = subprocess.check_output([MAVEN, "--java-home"], text=True).strip()
        self.prefix = {"opensearch": "OPENSEARCH", "elasticsearch": "ES"}[name]
        self.environment = {"PATH": os.defpath, f"{self.prefix}_JAVA_HOME": java_home}

    def install(self, plugin: Path) -> None:
        """Install a plugin with the server's own command."""
        command = [self.home / f"bin/{self.name}-plugin", "install", "--batch", plugin.as_uri()]
        subprocess.run(command, env=self.environment, check=True, stdout=subprocess.DEVNULL)

    @contextmanager
    def node(self, java_options: Sequence[str] = QUICK_START) -> Iterator[Node]:
        """Run a node. The first one leads the cluster, and later ones join it."""
        state = Path(tempfile.mkdtemp(dir=self.folder))
        config = shutil.copytree(self.home / "config", state / "config")
        # The stock options write logs into the installation.
        stock = (config / "jvm.options").read_text().splitlines()
        options = [line for line in stock if "logs/" not in line and "gc.log" not in line]
        options += ["-Xms512m", "-Xmx512m", *java_options]
        (config / "jvm.options").write_text("\n".join(options))
        http_port = _free_port()
        self.transport_ports.append(_free_port())
        is_first = len(self.transport_ports) == 1
        settings = {
            "node.name": "first" if is_first else state.name,
            "network.host": "127.0.0.1",
            "http.port": http_port,
            "transport.port": self.transport_ports[-1],
            "discovery.seed_hosts": f"127.0.0.1:{self.transport_ports[0]}",
            "cluster.initial_master_nodes": "first",
            "path.data": state / "data",
            "path.logs": state / "logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        if not is_first:
            settings["node.roles"] = "data"
        if self.name == "elasticsearch":
            settings["xpack.security.enabled"] = "false"
        (state / "tmp").mkdir()
        paths = {f"{self.prefix}_PATH_CONF": str(config), f"{self.prefix}_TMPDIR": f"{state}/tmp"}
        account = _hand_over(self.folder)
        with (state / "output.log").open("w") as log:
            process = subprocess.Popen(
                [self.home / "bin" / self.name, *(f"-E{k}={v}" for k, v in settings.items())],
                cwd=state,
                env=self.environment | paths,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **account,
            )
        try:
            node = Node(f"http://127.0.0.1:{http_port}", config, state / "output.log", process)
            _wait_for(node)
            yield node
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def built_plugin(name: str) -> Path | None:
    """The zip that `scripts/build-plugins` left for this server, if it has run."""
    return next(ROOT.glob(f"dist/hancut-{name}-*.zip"), None)


@contextmanager
def server(name: str) -> Iterator[Server]:
    """A fresh installation of "opensearch" or "elasticsearch" with the built plugin."""
    plugin = built_plugin(name)
    if plugin is None:
        raise SystemExit("run scripts/build-plugins first")
    with tempfile.TemporaryDirectory(prefix="hancut-nodes-") as folder:
        installation = Server(name, Path(folder))
        if name == "opensearch":
            _copy_opensearch(installation.home)
        else:
            _fetch_elasticsearch(plugin.stem.partition("-for-")[2], installation.home)
        installation.install(plugin)
        yield installation


def _copy_opensearch(home: Path) -> None:
    def unused(folder: str, names: list[str]) -> set[str]:
        return set(names) - OPENSEARCH_MODULES if Path(folder).name == "modules" else set()

    opensearch.install()
    shutil.copytree(opensearch.SERVER, home, ignore=unused)


def _fetch_elasticsearch(version: str, home: Path) -> None:
    artifact = f"org.elasticsearch.distribution.integ-test-zip:elasticsearch:{version}:zip"
    copy = ["dependency:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={home.parent}"]
    subprocess.run([MAVEN, "--quiet", "--non-recursive", *copy], check=True)
    with zipfile.ZipFile(home.with_name(f"elasticsearch-{version}.zip")) as archive:
        archive.extractall(home.parent)
    home.with_name(f"elasticsearch-{version}").rename(home)
    for command in home.glob("bin/*"):
        command.chmod(0o755)


def _hand_over(folder: Path) -> dict[str, Any]:
    """The servers refuse to run as root, so root runs them as `nobody`."""
    if os.getuid() != 0:
        return {}
    account = pwd.getpwnam("nobody")
    for path in (folder, *folder.glob("*")):
        if path.owner() != account.pw_name:
            for each in (path, *path.rglob("*")):
                os.chown(each, account.pw_uid, account.pw_gid)
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _wait_for(node: Node) -> None:
    deadline = time.monotonic() + START_SECONDS
    while node.process.poll() is None and time.monotonic() < deadline:
        try:
            node("GET", "_cluster/health?wait_for_status=yellow&timeout=1s")
            return
        except (OSError, RefusedError):
            time.sleep(0.25)
    raise RuntimeError(f"the node did not start:\n{node.log.read_text(errors='replace')[-4000:]}")
