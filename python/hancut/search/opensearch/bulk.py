"""Sends changes to OpenSearch, and keeps trying while the server is busy or away."""

from __future__ import annotations

import json
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from hancut._errors import DocumentError, SearchIndexError
from hancut._pickles import public

from .compiler import Json

if TYPE_CHECKING:
    from opensearchpy import OpenSearch

T = TypeVar("T")

_PASSING = {429, 502, 503, 504}
"""Statuses that mean "not now": overload, a restart, a shard that is recovering."""
_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 5.0


@public("hancut.search")
class RejectedDocumentsError(DocumentError):
    """The server refused some documents of a call. It took all the others.

    Attributes:
        reasons: The server's reason for each refused id.
    """

    def __init__(self, reasons: dict[str, str]) -> None:
        super().__init__(reasons)
        self.reasons = reasons

    def __str__(self) -> str:
        by_reason: dict[str, list[str]] = {}
        for key, reason in self.reasons.items():
            by_reason.setdefault(reason, []).append(repr(key))
        listed = "; ".join(f"{', '.join(keys)}: {reason}" for reason, keys in by_reason.items())
        return f"the server rejected {len(self.reasons)} of the documents: {listed}"


@dataclass(slots=True)
class Change:
    """One action of a bulk request. It names its `_id`, so sending it twice does no harm."""

    id: str
    action: Json
    body: Json | None = None

    def lines(self) -> str:
        """The action as the bulk API reads it."""
        parts = (self.action,) if self.body is None else (self.action, self.body)
        return "".join(f"{_encode(part)}\n" for part in parts)


def send(client: OpenSearch, index: str, changes: list[Change], patience: float) -> dict[str, str]:
    """Apply `changes`, and return the reason for each id that the server refused for good."""
    # Only an id's last change is sent: a retry of an earlier one could undo it.
    waiting = list({change.id: change for change in changes}.values())
    rejected = {}
    pauses = _pauses(patience)
    while waiting:
        body = "".join(change.lines() for change in waiting).encode()
        try:
            answer = _attempt(client.bulk, index=index, body=body, filter_path=_ANSWER)
            again, problem = [], ""
        except _NotNow as error:
            answer, again, problem = None, waiting, str(error)
        for change, item in zip(waiting, answer["items"], strict=True) if answer else ():
            (result,) = item.values()
            # A conflict answers a conditional write, which yields to a newer document by design.
            if "error" in result and result["status"] != 409:
                reason = _reason(result["error"])
                if result["status"] in _PASSING:
                    again.append(change)
                    problem = reason
                else:
                    rejected[change.id] = reason
        waiting = again
        if waiting and not next(pauses, False):
            unsent = RejectedDocumentsError(rejected | {change.id: problem for change in waiting})
            raise SearchIndexError(f"gave up after {patience:g} seconds; {unsent}") from unsent
    return rejected


def call(method: Callable[..., T], patience: float, **arguments: Any) -> T:
    """Call the client, trying again for `patience` seconds while the trouble may pass."""
    pauses = _pauses(patience)
    while True:
        try:
            return _attempt(method, **arguments)
        except _NotNow as error:
            if not next(pauses, False):
                raise SearchIndexError(f"OpenSearch is unavailable: {error}") from error.__cause__


class _NotNow(Exception):
    """A failure that may pass."""


def _attempt(method: Callable[..., T], **arguments: Any) -> T:
    from opensearchpy import ConnectionError, SSLError, TransportError

    try:
        return method(**arguments)
    except SSLError as error:
        raise SearchIndexError(f"no secure connection to OpenSearch: {error.error}") from error
    except ConnectionError as error:
        raise _NotNow(f"no answer from the server ({type(error.info).__name__})") from error
    except TransportError as error:
        details = error.info.get("error") if isinstance(error.info, dict) else None
        reason = _reason(details) if isinstance(details, dict) else error.error
        problem = f"status {error.status_code}, {reason or type(error).__name__}"
        if error.status_code in _PASSING:
            raise _NotNow(problem) from error
        raise SearchIndexError(f"the request to OpenSearch failed: {problem}") from error


def _reason(error: Json) -> str:
    """An error of the server, followed by its causes."""
    shards = error.get("failed_shards") or [{}]
    cause = error.get("caused_by") or shards[0].get("reason")
    reason = ": ".join(filter(None, (error.get("type"), error.get("reason"))))
    return f"{reason}, from {_reason(cause)}" if cause else reason


def _pauses(patience: float) -> Iterator[bool]:
    """Sleep longer at each step, at random so that writers spread out, for `patience` seconds."""
    deadline = time.monotonic() + patience
    pause = _FIRST_PAUSE
    while (left := deadline - time.monotonic()) > 0:
        time.sleep(min(pause * _jitter.uniform(0.5, 1), left))
        pause = min(2 * pause, _LONGEST_PAUSE)
        yield True


_ANSWER = "items.*.status,items.*.error"
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_jitter = random.SystemRandom()
