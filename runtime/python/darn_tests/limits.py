"""Limits on the time, memory and output of code that runs in a fork."""

from __future__ import annotations

import contextlib
import errno
import os
import resource
import signal
from signal import ITIMER_PROF, setitimer

_MOST_FILE_BYTES = 256 << 20
_REPEAT_SECONDS = 0.02  # for code that swallows every exception


class Overtime(BaseException):
    pass


class Watch:
    """Raises Overtime in a block that uses too much CPU time. A block that sleeps is for the parent to end."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.has_expired = False

    def __enter__(self) -> Watch:
        _watches[:] = [self]
        setitimer(ITIMER_PROF, self.seconds, _REPEAT_SECONDS)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        _watches.clear()
        setitimer(ITIMER_PROF, 0)
        return kind is Overtime


_watches: list[Watch] = []


def _expire(*_: object) -> None:
    for watch in _watches:
        watch.has_expired = True
        raise Overtime


def _lower(which: int, most: int) -> None:
    with contextlib.suppress(ValueError):  # it is lower already
        resource.setrlimit(which, (most, resource.getrlimit(which)[1]))


def impose(memory_bytes: int) -> None:
    signal.signal(signal.SIGPROF, _expire)
    with open("/proc/self/statm", "rb") as sizes:
        data_pages = int(sizes.read().split()[5])
    _lower(resource.RLIMIT_DATA, data_pages * os.sysconf("SC_PAGESIZE") + memory_bytes)
    _lower(resource.RLIMIT_FSIZE, _MOST_FILE_BYTES)


def status_of(error: BaseException | None) -> str:
    """That of a test which failed with `error`."""
    if isinstance(error, MemoryError):
        return "greedy"
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        return "flooded"
    is_verdict = error is None or isinstance(error, AssertionError) or type(error).__name__ == "Failed"
    return "failed" if is_verdict else "crashed"
