"""Builds hancut for other platforms, on Debian or Ubuntu for x86-64.

    python scripts/cross.py libraries [PLATFORM ...]    # the plugin's, into target/jni/PLATFORM
    python scripts/cross.py wheels [PLATFORM ...]       # into target/wheels

It needs micromamba, and installs Rust and zig in target/platforms and MinGW from apt.
"""

import argparse
import functools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / "target/platforms"
TOOLS = HOME / "tools"
TOOLS_PYTHON = "3.12"
RUST = "1.94.0"
GLIBC = "2.17"
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
WINDOWS = "windows-x86_64"
TARGETS = {
    "linux-x86_64": "x86_64-unknown-linux-gnu",
    "linux-aarch64": "aarch64-unknown-linux-gnu",
    "darwin-x86_64": "x86_64-apple-darwin",
    "darwin-aarch64": "aarch64-apple-darwin",
    WINDOWS: "x86_64-pc-windows-gnu",
}
LIBRARIES = {
    "linux": "libhancut_java.so",
    "darwin": "libhancut_java.dylib",
    "windows": "hancut_java.dll",
}

# Arrow links to this framework for the local time zone, which hancut never asks for. Only Apple's
# SDK describes the framework, so the linker is given its name and no symbols.
CORE_FOUNDATION = """--- !tapi-tbd
tbd-version: 4
targets: [x86_64-macos, arm64-macos]
install-name: /System/Library/Frameworks/CoreFoundation.framework/Versions/A/CoreFoundation
...
"""


def run(*command: object, **variables: str) -> None:
    """Run a command in the repository, with these additions to its environment."""
    subprocess.run(list(map(str, command)), cwd=ROOT, env=os.environ | variables, check=True)


def install_debian(*packages: str) -> None:
    """Install packages from apt, unless they are there."""
    listing = subprocess.run(["dpkg", "--status", *packages], capture_output=True).stdout
    if listing.count(b" ok installed\n") < len(packages):
        apt = [*(["sudo"] if os.getuid() else []), "apt-get", "-qq"]
        run(*apt, "update")
        run(*apt, "install", "--no-install-recommends", *packages, DEBIAN_FRONTEND="noninteractive")


def install_conda(prefix: Path, *packages: str, platform: str = "linux-64") -> None:
    """Make an environment of conda-forge's packages, unless it is there."""
    receipt, wanted = prefix / "hancut-packages", " ".join(packages)
    if not receipt.exists() or receipt.read_text("utf-8") != wanted:
        shutil.rmtree(prefix, ignore_errors=True)
        create = ["micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge"]
        run(*create, "--platform", platform, "--prefix", prefix, *packages)
        receipt.write_text(wanted, "utf-8")


@functools.cache
def install_tools() -> None:
    """Install the compilers, maturin and uv in `TOOLS`."""
    standard = [f"rust-std-{target}" for name, target in TARGETS.items() if name != WINDOWS]
    rust = [f"{package}={RUST}" for package in ("rust", "rust-src", *standard)]
    install_conda(TOOLS, f"python={TOOLS_PYTHON}", "pip", *rust)
    pip = [TOOLS / "bin/python", "-m", "pip", "install", "--quiet", "--root-user-action=ignore"]
    run(*pip, "cargo-zigbuild", "maturin", "uv", "ziglang==0.15.2")


def build_library(platform: str, profile: str) -> Path:
    """Build the plugin's native library, and put it where scripts/build-plugins looks."""
    system, target = platform.split("-")[0], TARGETS[platform]
    command = "build" if platform == WINDOWS else "zigbuild"
    versioned = f"{target}.{GLIBC}" if system == "linux" else target
    _build(platform, profile, "cargo", command, "--package=hancut-java", f"--target={versioned}")
    built = HOME / "build" / target / ("debug" if profile == "dev" else profile) / LIBRARIES[system]
    folder = ROOT / "target/jni" / platform
    folder.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(built, folder))


def build_wheel(platform: str, python: str, profile: str) -> Path:
    """Build the wheel for a version of CPython, such as "3.12"."""
    options = [f"--target={TARGETS[platform]}", f"--interpreter=python{python}"]
    if platform != WINDOWS:
        options.append("--zig")
    if platform.startswith("linux"):
        options.append(f"--compatibility=manylinux_{GLIBC.replace('.', '_')}")
    if platform.startswith("darwin"):
        stub = HOME / "frameworks/CoreFoundation.framework/CoreFoundation.tbd"
        stub.parent.mkdir(parents=True, exist_ok=True)
        stub.write_text(CORE_FOUNDATION, "utf-8")
        options += ["--", "-L", f"framework={HOME / 'frameworks'}"]
    folder = ROOT / "target/wheels"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as out:
        _build(platform, profile, "maturin", "build", f"--out={out}", *options)
        (wheel,) = Path(out).iterdir()
        return Path(shutil.copy(wheel, folder))


def _build(platform: str, profile: str, tool: str, command: str, *arguments: str) -> None:
    install_tools()
    options = ["--locked", f"--profile={profile}"]
    variables = {
        "PATH": f"{TOOLS / 'bin'}:{os.environ['PATH']}",
        "CARGO_TARGET_DIR": str(HOME / "build"),
        # Only -Z below needs this, but a change of it would compile the build scripts again.
        "RUSTC_BOOTSTRAP": "1",
    }
    if platform == WINDOWS:
        install_debian("gcc-mingw-w64-x86-64-win32")
        options += ["-Z", "build-std"]  # conda-forge has no standard library for MinGW.
    run(tool, command, *options, *arguments, **variables)


def main() -> None:
    """Build what the command line asks for."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("product", choices=["libraries", "wheels"])
    parser.add_argument("platforms", nargs="*", help=f"by default all: {', '.join(TARGETS)}")
    parser.add_argument("--python", choices=PYTHONS, help="by default, a wheel for each")
    parser.add_argument("--profile", default="release", help="cargo's; dev builds soonest")
    options = parser.parse_args()
    if unknown := set(options.platforms) - set(TARGETS):
        parser.error(f"no platform {', '.join(unknown)}: choose from {', '.join(TARGETS)}")
    for platform in options.platforms or TARGETS:
        if options.product == "libraries":
            print(build_library(platform, options.profile))
        else:
            for python in [options.python] if options.python else PYTHONS:
                print(build_wheel(platform, python, options.profile))


if __name__ == "__main__":
    try:
        main()
    except (FileNotFoundError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
