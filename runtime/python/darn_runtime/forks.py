"""Sandboxed copies of this process, and the messages that they send back."""

from __future__ import annotations

import _imp
import _thread
import io
import marshal
import os
import sys
import time

from . import Turn, import_lock, native, services, settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from contextlib import AbstractContextManager
    from typing import Any, NoReturn, Optional

    # What the hook does next: see `obey` in hook.c.
    Order = Optional[tuple[Any, ...]]

# Exit statuses: see sandbox.h.
UNAVAILABLE = 96
STOPPED = 97

_LENGTH_BYTES = 4
_HEARTBEAT_SECONDS = 0.25
_KEY_STAND_IN = "withheld-by-darn"
_FORK_SENSITIVE = [("random", "getstate", "setstate"), ("asyncio.events", "_get_running_loop", "_set_running_loop")]
_monotonic = time.monotonic
_parent_channel = -1
_generation = 0
_turns: dict[tuple[str, int], AbstractContextManager[None]] = {}
in_each_child: list[Callable[[], None]] = [services.mute_reporters]
heartbeats: dict[int, Callable[[], object]] = {}  # by thread: what it must keep doing while it waits


class GoOn(BaseException):
    """Raised in a fork to leave the hook, and go on as the program."""

    def __init__(self, order: Order = None) -> None:
        self.order = order


class Obstacle(Exception):
    """Why darn cannot do something here, in words for the user."""


def _beat() -> bool:
    """False if this thread has no need to."""
    heartbeat = None if native.is_sandboxed() else heartbeats.get(_thread.get_ident())
    if heartbeat:
        heartbeat()
    return heartbeat is not None


def turn(purpose: str) -> AbstractContextManager[None]:
    """The threads of a process take turns. A fork must not inherit one that is taken."""
    return Turn(_beat) if native.is_sandboxed() else _turns.setdefault((purpose, os.getpid()), Turn(_beat))


class Channel:
    """Length-prefixed messages from a child."""

    def __init__(self, pid: int, descriptor: int) -> None:
        self.pid, self.descriptor = pid, descriptor
        self.status: int | None = None
        self._generation = _generation
        self._buffer = bytearray()

    def receive_bytes(self, deadline: float) -> bytes | None:
        """None if the child has ended, or the time is up."""
        while True:
            end = _LENGTH_BYTES + int.from_bytes(self._buffer[:_LENGTH_BYTES], "little")
            if len(self._buffer) >= end:
                message = bytes(self._buffer[_LENGTH_BYTES:end])
                del self._buffer[:end]
                return message
            left = max(0.0, deadline - _monotonic())
            seconds = min(left, _HEARTBEAT_SECONDS) if _beat() else left
            more = native.receive_some(self.descriptor, int(seconds * 1000))
            if more:
                self._buffer += more
            elif more is not None or seconds == left:
                return None

    def close(self, by_force: bool = True) -> None:
        # A fork that leaves the hook passes through its parent's clean-up, and must not do it.
        if self.status is None and self._generation == _generation:
            self.status = native.reap(self.pid, self.descriptor, by_force)


def send_bytes(descriptor: int, message: bytes) -> None:
    native.send_all(descriptor, len(message).to_bytes(_LENGTH_BYTES, "little") + message)


def _fork(seconds: float) -> tuple[int, int]:
    """The pid is 0 in the child, or -1 if the interpreter had to be repaired there for the loss of its threads."""
    pid = 0
    with import_lock():  # no other thread may be half way through loading darn
        _imp.acquire_lock()
        try:
            pid, descriptor = native.fork_sandboxed(int(seconds * 1000))
        finally:
            if pid >= 0:  # the repair frees this lock
                _imp.release_lock()
    return pid, descriptor


def state_that_forks_reset() -> list[tuple[Callable[[Any], object], object]]:
    saved = []
    for name, getter, setter in _FORK_SENSITIVE:
        module = sys.modules.get(name)
        if hasattr(module, getter) and hasattr(module, setter):
            saved.append((getattr(module, setter), getattr(module, getter)()))
    return saved


def _unlock_standard_streams() -> None:
    """A thread that was writing has gone with the stream's lock. Setting the buffer up again makes a new one."""
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        buffer: Any = getattr(stream, "buffer", None)
        if type(buffer) is io.BufferedWriter and not buffer.closed:
            io.BufferedWriter.__init__(buffer, buffer.raw)


def _withhold_keys() -> None:
    """The program may need a model's key, but a patch that is being tried must not find it."""
    for name in settings.WITHHELD_VARIABLES:
        if native.blank_variable(os.fsencode(name)):
            os.environ[name] = _KEY_STAND_IN


class Fork:
    """Returns in both processes. The child is killed after `seconds`."""

    def __init__(self, seconds: float) -> None:
        global _parent_channel, _generation
        self._deadline = _monotonic() + seconds
        restorers = state_that_forks_reset()
        pid, descriptor = _fork(seconds)
        self.is_child = pid <= 0
        self._channel = Channel(pid, descriptor)
        if self.is_child:
            _parent_channel = descriptor
            _generation += 1
            if pid < 0:
                _unlock_standard_streams()
                for restore, state in restorers:
                    restore(state)
            _withhold_keys()
            for prepare in in_each_child:
                prepare()
            native.reset_sandbox(False)

    def abandon(self) -> None:
        self._channel.close()

    def messages(self) -> dict[str, Any]:
        """All that the child says before it ends, merged. `status` is how it ended."""
        merged: dict[str, Any] = {}
        try:
            while "done" not in merged:
                message = self._channel.receive_bytes(self._deadline)
                if message is None:
                    break
                merged.update(marshal.loads(message))
        finally:
            self._channel.close()
        if self._channel.status == UNAVAILABLE:
            raise Obstacle("the sandbox cannot be set up here (it needs seccomp and /proc)")
        if "fault" in merged:
            raise Obstacle(merged["fault"])
        return {**merged, "status": self._channel.status}


def tell(**facts: object) -> None:
    """In a fork: sends facts to its parent."""
    send_bytes(_parent_channel, marshal.dumps(facts))


def finish(**facts: object) -> NoReturn:
    try:
        tell(done=True, **facts)
    finally:
        native.leave()
    raise AssertionError


def run(job: Callable[[], dict[str, Any]], seconds: float) -> dict[str, Any]:
    """Runs a job in a fork that never goes on as the program."""
    return start(job, seconds).messages()


def start(job: Callable[[], dict[str, Any]], seconds: float) -> Fork:
    fork = Fork(seconds)
    if not fork.is_child:
        return fork
    try:
        native.set_triage(False)
        finish(**job())
    except GoOn:  # in a fork of this fork
        raise
    except BaseException as fault:
        finish(fault=describe(fault))


def report_fault(fault: BaseException) -> None:
    """In a fork, ends it with darn's own error. Elsewhere does nothing."""
    if native.is_sandboxed():
        finish(fault=describe(fault))


def describe(fault: BaseException) -> str:
    if isinstance(fault, Obstacle):
        return str(fault)
    places = []
    traceback = fault.__traceback__
    while traceback is not None:
        places.append(f"{os.path.basename(traceback.tb_frame.f_code.co_filename)}:{traceback.tb_lineno}")
        traceback = traceback.tb_next
    return f"internal error: {type(fault).__name__}: {fault} ({', '.join(places[-4:])})"
