"""Child processes that do the risky work, and the pickled messages that come back from them."""

from __future__ import annotations

import contextlib
import os
import pickle
import select
import signal
import struct
from typing import Any, Callable, Iterable

LENGTH = struct.Struct("<I")


class Ended(Exception):
    """The child gave no answer. `status` is that of a test."""

    def __init__(self, status: str, detail: str) -> None:
        super().__init__(detail)
        self.status, self.detail = status, detail


def write_frame(descriptor: int, body: bytes) -> None:
    rest = memoryview(LENGTH.pack(len(body)) + body)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def _read_exactly(descriptor: int, count: int) -> bytes:
    parts = []
    while count:
        parts.append(os.read(descriptor, count))
        if not parts[-1]:
            raise EOFError
        count -= len(parts[-1])
    return b"".join(parts)


def read_frame(descriptor: int) -> bytes:
    return _read_exactly(descriptor, LENGTH.unpack(_read_exactly(descriptor, LENGTH.size))[0])


class Link:
    """One end of the pipes between a parent and its child."""

    def __init__(self, reading: int, writing: int, child: int) -> None:
        self._reading, self._writing = reading, writing
        self.child = child  # 0 at the child's end

    def send(self, message: object) -> None:
        write_frame(self._writing, pickle.dumps(message))

    def wait(self) -> Any:
        return pickle.loads(read_frame(self._reading))

    def receive(self, seconds: float) -> Any:
        watch = select.poll()
        watch.register(self._reading, select.POLLIN)
        if not watch.poll(seconds * 1000):
            self.close()
            raise Ended("hung", "")
        try:
            return self.wait()
        except EOFError:
            raise _ending(self._reap(seconds)) from None

    def _reap(self, seconds: float) -> int | None:
        """The pipe closes a moment before the process ends, or long before if the child closed it."""
        step = 0.0002
        while seconds > 0 and not os.waitid(os.P_PID, self.child, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            select.select([], [], [], step)
            seconds -= step
            step *= 1.5
        status = self.close()
        return status if seconds > 0 else None

    def close(self) -> int:
        """Ends the child and whatever it started. Gives its wait status."""
        child, self.child = self.child, 0
        if not child:
            return 0
        os.close(self._reading)
        os.close(self._writing)
        for target in (-child, child):
            with contextlib.suppress(ProcessLookupError):
                os.kill(target, signal.SIGKILL)
        return os.waitpid(child, 0)[1]


def _ending(status: int | None) -> Ended:
    if status is None:
        return Ended("hung", "")
    if os.WIFSIGNALED(status):
        return Ended("crashed", f"is killed by signal {os.WTERMSIG(status)}")
    code = os.WEXITSTATUS(status)
    return Ended("failed" if code else "passed", f"exits with {code}")


def fork() -> Link:
    down, up = os.pipe(), os.pipe()
    child = os.fork()
    if child:
        os.close(down[0])
        os.close(up[1])
        return Link(up[0], down[1], child)
    os.setpgid(0, 0)
    os.close(down[1])
    os.close(up[0])
    return Link(down[0], up[1], 0)


def stream(produce: Callable[[], Iterable[object]]) -> contextlib.closing[Link]:
    """Runs `produce` in a child, which sends each item as it comes."""
    link = fork()
    if link.child:
        return contextlib.closing(link)
    own = os.getpid()
    try:
        for item in produce():
            if os.getpid() != own:  # a fork that the tested code made has strayed back here
                break
            link.send(item)
    finally:
        os._exit(1)


def once(work: Callable[[], Any], seconds: float) -> Any:
    """What `work` gives in a child, or None."""
    with stream(lambda: [work()]) as link, contextlib.suppress(Ended):
        return link.receive(seconds)
    return None
