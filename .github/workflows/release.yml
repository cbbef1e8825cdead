# Builds and tries the wheels, the plugins and the crates. A tag such as v1.2.3 also publishes them.
# docs/contributing/platforms.md describes the scripts, which run on any Debian machine too.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # For the other tags
      - if: github.ref_type == 'tag'
        run: python3 scripts/release.py check-tag "$GITHUB_REF_NAME"
      - run: python3 scripts/release.py crates
      - run: python3 scripts/release.py link-readme "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"
      - run: pipx run maturin sdist --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: python-source
          path: dist

  build:
    needs: source
    strategy:
      matrix:
        platform: [linux-x86_64, linux-aarch64, darwin-x86_64, darwin-aarch64, windows-x86_64]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: python3 scripts/release.py link-readme "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"
      - run: python3 scripts/cross.py wheels ${{ matrix.platform }}
      - run: python3 scripts/cross.py libraries ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: python-${{ matrix.platform }}
          path: target/wheels
      - uses: actions/upload-artifact@v4
        with:
          name: jni-${{ matrix.platform }}
          path: target/jni

  try-wheels:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
        machine:
          - { os: ubuntu-24.04, platform: linux-x86_64 }
          - { os: ubuntu-24.04-arm, platform: linux-aarch64 }
          - { os: macos-15-intel, platform: darwin-x86_64 }
          - { os: macos-15, platform: darwin-aarch64 }
          - { os: windows-2025, platform: windows-x86_64 }
    runs-on: ${{ matrix.machine.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/download-artifact@v5
        with:
          name: python-${{ matrix.machine.platform }}
          path: target/wheels
      - run: python scripts/release.py try-wheel

  plugins:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "25"
      - uses: actions/download-artifact@v5
        with:
          pattern: jni-*
          path: target/jni
          merge-multiple: true
      - run: python3 scripts/release.py plugins
      - uses: actions/upload-artifact@v4
        with:
          name: plugins
          path: dist

  try-libraries:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "25"
      - uses: actions/download-artifact@v5
        with:
          pattern: jni-*
          path: target/jni
          merge-multiple: true
      - run: scripts/maven --projects lucene test

  publish-plugins:
    if: github.ref_type == 'tag'
    needs: [try-wheels, try-libraries, plugins]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: plugins
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  publish-wheels:
    if: github.ref_type == 'tag'
    needs: [try-wheels, try-libraries, plugins]
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: python-*
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1

  publish-crates:
    if: github.ref_type == 'tag'
    needs: [try-wheels, try-libraries, plugins]
    runs-on: ubuntu-24.04
    environment: crates
    steps:
      - uses: actions/checkout@v5
      - run: cargo publish --workspace --locked
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
