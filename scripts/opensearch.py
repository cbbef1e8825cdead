"""Runs a throwaway OpenSearch server on loopback, for tests and benchmarks.

    python scripts/opensearch.py run -- pytest    # install, start, run the command, stop
    python scripts/opensearch.py start            # prints the URL; also: install, url, stop, kill

`run` puts the URL in HANCUT_OPENSEARCH_URL. The server comes from conda-forge through
`micromamba`, and lives in HANCUT_OPENSEARCH_HOME or a temporary folder. It has no
authentication. OpenSearch will not run as root, so root runs it as `nobody`.
"""

from __future__ import annotations

import argparse
import fcntl
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

VERSION = "3.5.0"
HOME = Path(
    os.environ.get("HANCUT_OPENSEARCH_HOME")
    or Path(tempfile.gettempdir(), f"hancut-opensearch-{os.getuid()}")
).absolute()
ENVIRONMENT = HOME / "env"
SERVER = ENVIRONMENT / "libexec/opensearch"
STATE = HOME / "state"
LOCK = HOME / "server.lock"
PID = HOME / "server.pid"
PORT = HOME / "server.port"
LOG = HOME / "server.log"
START_SECONDS = 240


def install() -> None:
    """Install the server, unless that is done."""
    os.umask(0o022)
    HOME.mkdir(parents=True, exist_ok=True)
    if HOME.lstat().st_uid != os.getuid():
        sys.exit(f"{HOME} belongs to another user: set HANCUT_OPENSEARCH_HOME")
    if (SERVER / "plugins").is_dir():
        return
    if not shutil.which("micromamba"):
        sys.exit("micromamba is needed to install OpenSearch")
    create = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(ENVIRONMENT)]
    packages = ["--channel", "conda-forge", f"opensearch={VERSION}"]
    subprocess.run(create + packages, check=True, stdout=sys.stderr)
    (SERVER / "plugins").mkdir()


def start() -> str:
    """Start the server with the data and port that it had, unless it runs, and return its URL."""
    install()
    if is_running():
        return url()
    if not STATE.exists():
        _make_state()
    settings = {
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        "http.port": PORT.read_text(),
        "transport.port": 0,
        "path.data": STATE / "data",
        "path.logs": STATE / "logs",
        "cluster.routing.allocation.disk.threshold_enabled": "false",
        # By default the clock ticks five times a second, and a quick search seldom times out.
        "thread_pool.estimated_time_interval": "0",
    }
    environment = {
        "PATH": os.defpath,
        "OPENSEARCH_JAVA_HOME": str(ENVIRONMENT / "lib/jvm"),
        "OPENSEARCH_PATH_CONF": str(STATE / "config"),
        "OPENSEARCH_TMPDIR": str(STATE / "tmp"),
    }
    account = _account()
    # The server inherits the lock, which therefore tells whether the stored id is still its own.
    with LOCK.open("w") as lock, LOG.open("w") as log:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        server = subprocess.Popen(
            [SERVER / "bin/opensearch", *(f"-E{key}={value}" for key, value in settings.items())],
            cwd=STATE,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[lock.fileno()],
            start_new_session=True,
            user=account and account.pw_uid,
            group=account and account.pw_gid,
            extra_groups=[] if account else None,
        )
    PID.write_text(str(server.pid))
    deadline = time.monotonic() + START_SECONDS
    while not _is_ready():
        if server.poll() is not None or time.monotonic() > deadline:
            kill()
            sys.exit(f"OpenSearch did not start:\n{LOG.read_text(errors='replace')[-3000:]}")
        time.sleep(0.25)
    return url()


def kill() -> None:
    """End the server as a crash would, and keep its data."""
    if is_running():
        os.killpg(int(PID.read_text()), signal.SIGKILL)
        with LOCK.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH)


def stop() -> None:
    """End the server and remove its data."""
    kill()
    shutil.rmtree(STATE, ignore_errors=True)


def is_running() -> bool:
    """Whether a server that this script started is alive."""
    try:
        with LOCK.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False


def url() -> str:
    """Where the server listens."""
    if not is_running():
        sys.exit("the server is not running")
    return f"http://127.0.0.1:{PORT.read_text()}"


def run(command: list[str]) -> int:
    """Run a command beside the server, which is stopped afterwards unless it ran before."""
    ran_before = is_running()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        environment = os.environ | {"HANCUT_OPENSEARCH_URL": start()}
        return subprocess.run(command, env=environment, check=False).returncode
    finally:
        if not ran_before:
            stop()


def _account() -> pwd.struct_passwd | None:
    return pwd.getpwnam("nobody") if os.getuid() == 0 else None


def _make_state() -> None:
    shutil.copytree(SERVER / "config", STATE / "config")
    for name in ("data", "logs", "tmp"):
        (STATE / name).mkdir()
    # The stock options write logs into the installation, which the server's account cannot.
    options = STATE / "config/jvm.options"
    kept = [line for line in options.read_text().splitlines() if "logs/" not in line]
    options.write_text("\n".join([*kept, "-Xms512m", "-Xmx512m", "-XX:-AlwaysPreTouch", ""]))
    if account := _account():
        for path in (STATE, *STATE.rglob("*")):
            os.chown(path, account.pw_uid, account.pw_gid)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        PORT.write_text(str(probe.getsockname()[1]))


def _is_ready() -> bool:
    health = (
        f"http://127.0.0.1:{PORT.read_text()}/_cluster/health?wait_for_status=yellow&timeout=1s"
    )
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(health, timeout=5):
            return True
    except OSError:
        return False


def main() -> None:
    """Do what the command line says."""
    actions = {"install": install, "start": start, "url": url, "kill": kill, "stop": stop}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=[*actions, "run"])
    parser.add_argument("command", nargs=argparse.REMAINDER, help="for run: the command, after --")
    arguments = parser.parse_args()
    if bool(arguments.command) != (arguments.action == "run"):
        parser.error("run takes a command, and the other actions take none")
    if arguments.command:
        sys.exit(run(arguments.command))
    if answer := actions[arguments.action]():
        print(answer)


if __name__ == "__main__":
    main()
