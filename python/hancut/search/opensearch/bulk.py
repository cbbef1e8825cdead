"""Sends changes to OpenSearch, and keeps trying while the server is busy or away."""

from __future__ import annotations

import json
import random
import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from hancut._errors import DocumentError, SearchIndexError
from hancut._pickles import public

from .compiler import Json

if TYPE_CHECKING:
    from opensearchpy import OpenSearch

PATIENCE = 300.0
NOT_OPENSEARCH = (
    "the answer is not OpenSearch's JSON: check the address and port, and any proxy or login page "
    "in between"
)

_PASSING = {429, 502, 503, 504}
"""Statuses that mean "not now": overload, a restart, a shard that is recovering."""
_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 5.0
_CURRENT_VERSION = re.compile(r"current version \[(\d+)\]")
_LIMIT_BYTES = re.compile(r"(?:max_\w+_bytes=|the limit of \[)(\d+)")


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


def _now() -> int:
    return time.time_ns() // 1000


@dataclass(slots=True)
class Change:
    """One action of a bulk request: a document to index or, without a `body`, one to delete.

    A request that was given up on may still arrive, even after later changes. So each change has
    a version, and the server refuses one that is not newer than what it holds. A change that is
    conditional on a sequence number is safe without.
    """

    id: str
    target: Json
    body: Json | None = None
    version: int = field(default_factory=_now)

    @property
    def is_conditional(self) -> bool:
        """Whether it yields to any change that was made since its document was read."""
        return "if_seq_no" in self.target

    def lines(self) -> str:
        """The action as the bulk API reads it."""
        order = {} if self.is_conditional else {"version": self.version, "version_type": "external"}
        if self.body is None:
            return f"{_encode({'delete': self.target | order})}\n"
        return f"{_encode({'index': self.target | order})}\n{_encode(self.body)}\n"

    def overtake(self, conflict: str) -> None:
        """Take a version after the server's, which may be from a writer whose clock is ahead."""
        current = _CURRENT_VERSION.search(conflict)
        self.version = max(_now(), int(current[1]) + 1 if current else 0)


def send(client: OpenSearch, index: str, changes: list[Change], patience: float) -> dict[str, str]:
    """Apply `changes`, and return the reason for each id that the server refused for good.

    What has to be sent again is halved first, until a document that is too large stands alone.
    """
    # Only an id's last change is sent: a retry of an earlier one could undo it.
    latest = {change.id: change for change in changes}
    batches = deque([list(latest.values())] if latest else [])
    problems: dict[str, str] = {}
    pauses = _pauses(patience)
    while batches:
        batch = batches.popleft()
        body = "".join(change.lines() for change in batch).encode()
        again, is_busy = [], False
        for change, (status, reason) in zip(batch, _bulk(client, index, body, batch), strict=True):
            if not reason or (status == 409 and change.is_conditional):
                problems.pop(change.id, None)
                continue
            problems[change.id] = reason
            if status == 409:
                change.overtake(reason)
            if _is_too_large(status, reason, len(body)):
                again += [change] if len(batch) > 1 else []
            elif status == 409 or status in _PASSING:
                again.append(change)
                is_busy = True
        half = len(again) // 2
        batches += filter(None, (again[:half], again[half:]))
        if len(again) < len(batch):
            pauses = _pauses(patience)
        if is_busy and not next(pauses, False):
            unsent = RejectedDocumentsError({k: problems[k] for k in latest if k in problems})
            raise SearchIndexError(f"gave up after {patience:g} seconds; {unsent}") from unsent
    return {key: problems[key] for key in latest if key in problems}


def call(method: Callable[..., Any], patience: float, **arguments: Any) -> Any:
    """Call the client, trying again for `patience` seconds while the trouble may pass."""
    pauses = _pauses(patience)
    while True:
        try:
            return _attempt(method, **arguments)
        except _Failure as failure:
            if failure.status not in _PASSING:
                raise failure.for_good() from failure.__cause__
            if not next(pauses, False):
                problem = f"OpenSearch is unavailable: {failure.reason}"
                raise SearchIndexError(problem) from failure.__cause__


@dataclass
class _Failure(Exception):
    """A request that failed as a whole."""

    status: int
    reason: str

    def for_good(self) -> SearchIndexError:
        advice = ": check the user name and password" if self.status == 401 else ""
        return SearchIndexError(f"the request to OpenSearch failed: {self.reason}{advice}")


def _bulk(
    client: OpenSearch, index: str, body: bytes, batch: list[Change]
) -> list[tuple[int, str]]:
    """The status of each change, with the reason if it failed."""
    try:
        answer = _attempt(client.bulk, index=index, body=body, filter_path=_ANSWER)
    except _Failure as failure:
        if failure.status != 413 and failure.status not in _PASSING:
            raise failure.for_good() from failure.__cause__
        return [(failure.status, failure.reason)] * len(batch)
    results = [result for item in answer.get("items", ()) for result in item.values()]
    if len(results) != len(batch):
        raise SearchIndexError(NOT_OPENSEARCH)
    return [(result["status"], _reason(result.get("error", {}))) for result in results]


def _is_too_large(status: int, reason: str, size: int) -> bool:
    """Whether waiting cannot help. A circuit breaker counts a request's bytes twice."""
    limit = _LIMIT_BYTES.search(reason) if status == 429 else None
    return status == 413 or (limit is not None and 2 * size > int(limit[1]))


def _attempt(method: Callable[..., Any], **arguments: Any) -> Json:
    from opensearchpy import ConnectionError, SerializationError, SSLError, TransportError

    try:
        answer = method(**arguments)
    except SSLError as error:
        raise SearchIndexError(f"no secure connection to OpenSearch: {error.error}") from error
    except ConnectionError as error:
        raise _Failure(503, f"no answer from the server ({type(error.info).__name__})") from error
    except TransportError as error:
        # Any other page is not shown: a proxy's may be long, and may repeat the request's headers.
        details = error.info.get("error") if isinstance(error.info, dict) else None
        status = int(error.status_code)
        reason = _reason(details) if isinstance(details, dict) else _PHRASES.get(status, "unknown")
        raise _Failure(status, f"status {status}, {reason}") from error if details else None
    except SerializationError:
        raise SearchIndexError(NOT_OPENSEARCH) from None
    if not isinstance(answer, dict):
        raise SearchIndexError(NOT_OPENSEARCH)
    return answer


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


_PHRASES = {status.value: status.phrase for status in HTTPStatus}
_ANSWER = "items.*.status,items.*.error"
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_jitter = random.SystemRandom()
