"""Builds the plugin for each release of the servers, installs it and runs its tests in real nodes.

    python scripts/servers.py                              # all; this takes half an hour
    python scripts/servers.py elasticsearch-7.10.2 solr

It runs on Debian or Ubuntu for x86-64, and needs micromamba. The rest comes from apt, conda-forge,
PyPI and Maven Central.
"""

import argparse
import os
import subprocess
import sys

import cross
import opensearch
import platforms
from release import SERVERS


def install_java() -> None:
    """Install Maven and a JDK where the servers' account can read them, and use them from now."""
    opensearch.install()
    prefix = opensearch.HOME / "maven"
    cross.install_conda(prefix, "openjdk=25", "maven")
    # Like Debian's own JDKs, this one should trust the authorities that the machine does.
    cross.install_debian("ca-certificates-java", "default-jre-headless")
    os.environ.setdefault("MAVEN_OPTS", "-Djavax.net.ssl.trustStore=/etc/ssl/certs/java/cacerts")
    os.environ["JAVA_HOME"] = str(prefix / "lib/jvm")
    os.environ["PATH"] = f"{prefix / 'bin'}:{os.environ['PATH']}"


def passes(release: str, python: platforms.Python) -> bool:
    """Build for a release such as "opensearch-3.5.0", or for "solr", and run the tests there."""
    try:
        if release == "solr":
            project = "--activate-profiles=solr", "--projects=solr", "--also-make"
            tests = "-Dtest=SchemaTest", "-Dsurefire.failIfNoSpecifiedTests=false"
            cross.run("scripts/maven", "--quiet", *project, "test", *tests)
            return True
        server, _, version = release.partition("-")
        cross.run("scripts/build-plugins", "--no-library", f"--{server}", version)
    except subprocess.CalledProcessError:
        return False
    return platforms.passes(python, ["tests/plugin", "-k", release])


def main() -> None:
    """Run the releases that the command line names, and fail if any does."""
    usual = [f"{server}-{version}" for server in SERVERS for version in SERVERS[server]] + ["solr"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("releases", nargs="*", help=f"by default: {', '.join(usual)}")
    parser.add_argument("--profile", default="release", help="cargo's; dev builds soonest")
    options = parser.parse_args()

    cross.install_debian("openssl")  # For the tests of TLS
    install_java()
    python = platforms.native(cross.TOOLS_PYTHON)
    platforms.install_wheel(python, options.profile)
    cross.build_library(platforms.HOST, options.profile)
    results = {release: passes(release, python) for release in options.releases or usual}
    for release, passed in results.items():
        print(f"{release}: {'passed' if passed else 'FAILED'}")
    if not all(results.values()):
        sys.exit(1)


if __name__ == "__main__":
    try:
        main()
    except (FileNotFoundError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
