"""Helpers for the tests of analyzers that have settings."""

import time

OWN = {"analyzer": "write", "search_analyzer": "ask"}
NAME = "蓝瘦香菇"


def analyzers(**settings):
    kinds = {"write": "hancut", "ask": "hancut_search", "cut": "hancut_words"}
    return {"analyzer": {name: {"type": kind} | settings for name, kind in kinds.items()}}


def soon(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)
