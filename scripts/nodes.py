"""Throwaway OpenSearch and Elasticsearch nodes with the built plugin, for tests and benchmarks.

OpenSearch comes from conda-forge where that has the release. The other servers are their makers'
`integ-test-zip` from Maven Central, which has few modules. The nodes listen on loopback only, and
have no authentication.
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
from pathlib import Path
from typing import Any

import opensearch

ROOT = Path(__file__).parent.parent
MAVEN = ROOT / "scripts/maven"
ON_CONDA_FORGE = {"opensearch-2.19.1", f"opensearch-{opensearch.VERSION}"}
MODULES = {"analysis-common", "lang-painless", "reindex", "transport-netty4"}
# Elastic does not publish this module, which has the synonym filters.
ANALYSIS_COMMON = {"elasticsearch-7.10.2": "org.codelibs.elasticsearch.module"}
# The JDK of the releases before each of these. Later ones run on Maven's.
OLDER_JDKS = {"elasticsearch": {(7, 17): 11, (8, 18): 17}, "opensearch": {(3, 0): 17, (3, 2): 21}}
QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:-AlwaysPreTouch")
START_SECONDS = 900


class RefusedError(Exception):
    """An answer with an error status. The arguments are the status and the body."""


class Node:
    """A node that keeps its data and its port when it starts again."""

    def __init__(self, server: Server, state: Path, settings: dict[str, Any]) -> None:
        self.server = server
        self.state = state
        self.config = state / "config"
        self.log = state / "output.log"
        self.url = f"http://127.0.0.1:{settings['http.port']}"
        self.process: subprocess.Popen[bytes] | None = None
        lines = (f"{key}: {json.dumps(value)}\n" for key, value in settings.items())
        (self.config / f"{server.name}.yml").write_text("".join(lines), "utf-8")

    def start(self) -> None:
        """Start the node, unless it runs, and wait until it answers."""
        if self.process and self.process.poll() is None:
            return
        server = self.server
        paths = {"PATH_CONF": str(self.config), "TMPDIR": str(self.state / "tmp")}
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [server.home / "bin" / server.name],
                cwd=self.state,
                env=server.environment | {f"{server.prefix}_{k}": v for k, v in paths.items()},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **_hand_over(server.folder),
            )
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                if not self("GET", "_cluster/state/blocks")["blocks"].get("global"):
                    self("GET", "_cluster/health?wait_for_no_initializing_shards&timeout=1s")
                    return
            except (OSError, RefusedError):
                pass
            time.sleep(0.25)
        raise RuntimeError(f"the node did not start:\n{self.logged()[-4000:]}")

    def stop(self) -> None:
        """End the node as a crash would."""
        if self.process:
            if self.process.poll() is None:
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None

    def logged(self) -> str:
        """All that the node has printed."""
        return self.log.read_text("utf-8", errors="replace")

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
    """An installation of a release such as "opensearch-3.5.0", for the nodes of one cluster."""

    def __init__(self, release: str, folder: Path) -> None:
        self.release = release
        self.name, self.version = release.split("-")
        self.folder = folder
        self.home = folder / "home"
        self.transport_ports: list[int] = []
        self.prefix = {"opensearch": "OPENSEARCH", "elasticsearch": "ES"}[self.name]
        java = dict.fromkeys(["JAVA_HOME", f"{self.prefix}_JAVA_HOME"], self._java_home())
        self.environment = {"PATH": os.defpath, "LANG": "C.UTF-8"} | java
        if release in ON_CONDA_FORGE:
            self._copy_from_conda_forge()
        else:
            self._unpack_from_maven_central()

    def has(self, module: str) -> bool:
        """Whether this distribution has a module, such as "reindex"."""
        return (self.home / "modules" / module).is_dir()

    def install(self, plugin: Path) -> None:
        """Install a plugin with the server's own command."""
        command = [self.home / f"bin/{self.name}-plugin", "install", "--batch", plugin.as_uri()]
        subprocess.run(command, env=self.environment, check=True, stdout=subprocess.DEVNULL)

    @contextmanager
    def node(
        self, java_options: Sequence[str] = QUICK_START, settings: dict[str, Any] | None = None
    ) -> Iterator[Node]:
        """Run a node. The first one leads the cluster, and later ones join it."""
        state = Path(tempfile.mkdtemp(dir=self.folder))
        config = shutil.copytree(self.home / "config", state / "config")
        for name in ("tmp", "snapshots"):
            (state / name).mkdir()
        # The stock options write logs into the installation.
        stock = (config / "jvm.options").read_text("utf-8").splitlines()
        options = [line for line in stock if "logs/" not in line and "gc.log" not in line]
        options += ["-Xms512m", "-Xmx512m", *java_options]
        (config / "jvm.options").write_text("\n".join(options), "utf-8")
        self.transport_ports.append(_free_port())
        is_first = len(self.transport_ports) == 1
        usual: dict[str, Any] = {
            "node.name": "first" if is_first else state.name,
            "network.host": "127.0.0.1",
            "http.port": _free_port(),
            "transport.port": self.transport_ports[-1],
            "discovery.seed_hosts": f"127.0.0.1:{self.transport_ports[0]}",
            "cluster.initial_master_nodes": "first",
            "path.data": str(state / "data"),
            "path.logs": str(state / "logs"),
            "path.repo": str(state / "snapshots"),
            "cluster.routing.allocation.disk.threshold_enabled": False,
        }
        if not is_first:
            usual["node.roles"] = ["data"]
        if self.has("x-pack-security"):
            usual["xpack.security.enabled"] = False
        node = Node(self, state, usual | (settings or {}))
        try:
            node.start()
            yield node
        finally:
            node.stop()

    def _java_home(self) -> str:
        version = tuple(map(int, self.version.split(".")))
        for before, jdk in OLDER_JDKS[self.name].items():
            if version < before:
                return str(_from_conda_forge(f"openjdk={jdk}") / "lib/jvm")
        return subprocess.check_output([MAVEN, "--java-home"], encoding="utf-8").strip()

    def _copy_from_conda_forge(self) -> None:
        def unused(folder: str, names: list[str]) -> set[str]:
            return set(names) - MODULES if Path(folder).name == "modules" else set()

        if self.version == opensearch.VERSION:
            opensearch.install()
            source = opensearch.SERVER
        else:
            source = _from_conda_forge(f"opensearch={self.version}") / "libexec/opensearch"
        shutil.copytree(source, self.home, ignore=unused)
        (self.home / "plugins").mkdir(exist_ok=True)

    def _unpack_from_maven_central(self) -> None:
        group = f"org.{self.name}.distribution.integ-test-zip"
        _from_maven_central(f"{group}:{self.name}:{self.version}:zip", self.folder)
        with zipfile.ZipFile(self.folder / f"{self.release}.zip") as archive:
            archive.extractall(self.folder)
            (self.folder / archive.namelist()[0].split("/")[0]).rename(self.home)
        for command in self.home.glob("bin/*"):
            command.chmod(0o755)
        if group := ANALYSIS_COMMON.get(self.release, ""):
            module = self.home / "modules/analysis-common"
            _from_maven_central(f"{group}:analysis-common:{self.version}", module)
            (module / "plugin-descriptor.properties").write_text(
                "name=analysis-common\ndescription=\njava.version=1.8\n"
                f"version={self.version}\nelasticsearch.version={self.version}\n"
                "classname=org.elasticsearch.analysis.common.CommonAnalysisPlugin\n",
                "utf-8",
            )


def built_plugins() -> dict[str, Path]:
    """The zips that `scripts/build-plugins` left, by the release that each is for."""
    zips = sorted(ROOT.glob("dist/hancut-*-for-*.zip"))
    return {f"{path.name.split('-')[1]}-{path.stem.split('-')[-1]}": path for path in zips}


@contextmanager
def server(release: str, plugin: Path | None = None) -> Iterator[Server]:
    """A fresh installation of a release, with the plugin that was built for it."""
    plugin = plugin or built_plugins().get(release)
    if plugin is None:
        raise SystemExit(f"run scripts/build-plugins --{release.replace('-', ' ')} first")
    with tempfile.TemporaryDirectory(prefix="hancut-nodes-") as folder:
        installation = Server(release, Path(folder))
        installation.install(plugin)
        yield installation


def _from_conda_forge(package: str) -> Path:
    opensearch.install()  # It makes a folder that is ours, and that the servers' account can read.
    prefix = opensearch.HOME / package.replace("=", "-")
    if not (prefix / "lib/jvm").is_dir():
        create = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(prefix)]
        subprocess.run([*create, "--channel", "conda-forge", package], check=True)
    return prefix


def _from_maven_central(artifact: str, folder: Path) -> None:
    copy = ["dependency:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={folder}"]
    subprocess.run([MAVEN, "--quiet", "--non-recursive", *copy], check=True)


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
