"""Builds each wheel and runs the tests on it, on Debian or Ubuntu for x86-64.

    python scripts/platforms.py                           # all; this takes hours
    python scripts/platforms.py windows -- tests/search   # what follows -- goes to pytest

Windows runs under Wine, Arm under qemu, and each version of Python natively. The macOS wheels are
only built. What it needs comes from apt, conda-forge and PyPI, and is kept in target/platforms.
"""

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cross
from cross import HOME, ROOT, TOOLS, install_conda, install_debian, run

HOST = "linux-x86_64"
EMULATED_PYTHON = cross.TOOLS_PYTHON

# Rust's standard library asks Windows 10 for random bytes by a function that Wine 8 lacks.
PROCESS_PRNG = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) {
    return SystemFunction036(bytes, count);
}
"""

# Prints a digest of all that the model makes of 100,000 random words and of some prose.
DIGEST = """
import hashlib, importlib.resources, pathlib, random
import hancut
entries = (importlib.resources.files("jieba") / "dict.txt").read_text("utf-8").splitlines()
words = [entry.split()[0] for entry in random.Random(1).choices(entries, k=100_000)]
texts = ["".join(words[at : at + 20]) for at in range(0, len(words), 20)]
texts += pathlib.Path("README.zh.md").read_text("utf-8").splitlines()
steps = hancut.tokenize, hancut.Analyzer().analyze, hancut.tag, hancut.entities, hancut.pinyin
print(hashlib.sha256(ascii([step(text) for step in steps for text in texts]).encode()).hexdigest())
"""


class Python(NamedTuple):
    """An installed CPython, and the command that starts it from this machine."""

    platform: str
    version: str
    packages: Path
    command: list[str]


def native(version: str) -> Python:
    """Install a CPython for this machine."""
    prefix = HOME / f"python-{version}"
    install_conda(prefix, f"python={version}")
    packages = prefix / f"lib/python{version}/site-packages"
    return Python(HOST, version, packages, [str(prefix / "bin/python")])


def arm() -> Python:
    """Install qemu, and a CPython for Linux on Arm."""
    prefix, version = HOME / "arm", EMULATED_PYTHON
    # A qemu that takes plugins, as the static one does not, aborts after a fork among threads.
    install_debian("qemu-user-static")
    system = "sysroot_linux-aarch64=2.28"
    install_conda(prefix, f"python={version}", system, platform="linux-aarch64")
    # Python takes this script for `sys.executable`, so the processes that it starts are emulated.
    launcher = prefix / "bin/emulated-python"
    root, program = prefix / "aarch64-conda-linux-gnu/sysroot", prefix / f"bin/python{version}"
    qemu = ["qemu-aarch64-static", "-cpu", "neoverse-n1", "-L", root]
    # qemu refuses to grow the heap, and glibc never frees what it maps in the heap's place.
    qemu += ["-E", f"MALLOC_MMAP_THRESHOLD_={1 << 20}"]
    qemu += ["-E", f"LD_LIBRARY_PATH={prefix}/lib", "-0", launcher, program]  # For libstdc++
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, qemu))} "$@"\n', "utf-8")
    launcher.chmod(0o755)
    packages = prefix / f"lib/python{version}/site-packages"
    return Python("linux-aarch64", version, packages, [str(launcher)])


def windows() -> Python:
    """Install Wine, and a CPython for Windows. Its code page is 1252, which has no Chinese."""
    prefix, drive = HOME / "windows", HOME / "wine"
    install_debian("wine", "wine64", "gcc-mingw-w64-x86-64-win32")
    install_conda(prefix, f"python={EMULATED_PYTHON}", platform="win-64")
    # Wine 8 lacks what these two call, and Python does without them.
    (prefix / "DLLs/_wmi.pyd").unlink(missing_ok=True)
    (prefix / "wine.pth").write_text("import _winapi; vars(_winapi).pop('CopyFile2', 0)\n", "utf-8")
    wine = ["env", f"WINEPREFIX={drive}", "WINEDEBUG=-all", "LC_ALL=C.UTF-8"]
    wine += ["WINEDLLOVERRIDES=ucrtbase=n,b;mscoree,mshtml=", f"WINEPATH={prefix}/Library/bin"]
    library = drive / "drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        run(*wine, "wine", "winecfg", "-v", "win10")
        gcc = ["x86_64-w64-mingw32-gcc", "-shared", "-o", library, "-x", "c", "-", "-ladvapi32"]
        subprocess.run(gcc, input=PROCESS_PRNG.encode(), check=True)
    command = [*wine, "wine", str(prefix / "python.exe")]
    return Python(cross.WINDOWS, EMULATED_PYTHON, prefix / "Lib/site-packages", command)


PLATFORMS: dict[str, Callable[[], Python]] = {
    **{version: partial(native, version) for version in cross.PYTHONS},
    "windows": windows,
    "arm": arm,
}


def install_wheel(python: Python, profile: str) -> None:
    """Build the wheel, and install it with what the tests need."""
    wheel = cross.build_wheel(python.platform, python.version, profile)
    if python.platform == HOST:
        options = ["--python", *python.command]
    else:  # uv cannot start this Python, so it is told what to install for.
        target = cross.TARGETS[python.platform].replace("windows-gnu", "windows-msvc")
        options = ["--python", TOOLS / "bin/python", "--python-platform", target]
    options += ["--target", python.packages, "--reinstall-package=hancut"]
    options.append("--compile-bytecode")  # An emulator would take long to do it.
    run(TOOLS / "bin/uv", "pip", "install", "--quiet", *options, f"{wheel}[test]")


def passes(python: Python, arguments: list[str]) -> bool:
    """Run pytest. Wine can report a crash as success, so it must also leave its report."""
    report = HOME / f"{python.platform}-{python.version}.xml"
    report.unlink(missing_ok=True)
    command = [*python.command, "-X", "warn_default_encoding", "-m", "pytest", "--quiet"]
    command += [f"--junit-xml={report}", *arguments]
    # Python does not start under Wine if one of its streams is a file.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=ROOT, **pipes) as pytest:
        for output in iter(pytest.stdout.read1, b""):
            os.write(1, output)
    return pytest.returncode == 0 and report.exists()


def digest(python: Python) -> str:
    """What `DIGEST` prints."""
    command = [*python.command, "-"]
    done = subprocess.run(command, input=DIGEST, cwd=ROOT, capture_output=True, encoding="utf-8")
    if not done.stdout:
        sys.exit(done.stderr)
    return done.stdout.strip()


def main() -> None:
    """Run the platforms that the command line names, and fail if any does."""
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    known = [*PLATFORMS, "macos"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("platforms", nargs="*", help=f"by default all: {', '.join(known)}")
    parser.add_argument("--profile", default="release", help="cargo's; dev builds soonest")
    options = parser.parse_args(sys.argv[1:end])
    if unknown := set(options.platforms) - set(known):
        parser.error(f"no platform {', '.join(unknown)}: choose from {', '.join(known)}")
    os.environ.pop("PYTHONUTF8", None)  # It would hide Windows's code page.

    results, digests = {}, {}
    for name in options.platforms or known:
        if name == "macos":
            for platform in "darwin-aarch64", "darwin-x86_64":
                cross.build_wheel(platform, EMULATED_PYTHON, options.profile)
            results[name] = "built, and not run"
        else:
            python = PLATFORMS[name]()
            install_wheel(python, options.profile)
            digests[name] = digest(python)
            results[name] = "passed" if passes(python, sys.argv[end + 1 :]) else "FAILED"
    for name, result in results.items():
        print(f"{name}: {result}", *([f"(tokens {digests[name][:16]})"] if name in digests else []))
    if len(set(digests.values())) > 1:
        sys.exit("the platforms give different tokens")
    if "FAILED" in results.values():
        sys.exit(1)


if __name__ == "__main__":
    try:
        main()
    except (FileNotFoundError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
