"""Takes the checkpoints of --checkpoint-every: forks of the program that sleep until one is needed.

A checkpoint closes every descriptor, so that no pipe, socket or lock outlives the program's use of it. dormant.py is
its life from then on, and rollback.py the program's side.
"""

from __future__ import annotations

import atexit
import os
import sys
import time

from . import descriptors, forks, native, settings
from .settings import RUNTIME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

_signal = sys.modules["_signal"]
# Its default is to be ignored, so one that comes late does no harm.
_TICK = _signal.SIGURG
_MOST_KEPT = 8
_MOST_FILES_NOTED = 10000
_RETRY_MS = 250

kept: list[Checkpoint] = []  # oldest first
_pid = 0  # of the process that takes them


class Checkpoint:
    def __init__(self, frame: FrameType | None) -> None:
        self.time = time.monotonic()
        self.place = _place_of(frame)
        channels = {each.channel for each in kept if is_reachable(each)}
        self.descriptors = [each for each in descriptors.open_now() if each.number not in channels]
        # The files that have been opened for writing since, each with its length then if it is only appended to.
        self.opened: dict[str, int | None] = {}
        self.pid: int = -1
        self.channel: int = -1
        self.channel_name = ""


def _place_of(frame: FrameType | None) -> str:
    while frame is not None:
        path = native.own_path(frame.f_code)
        if path:
            return f"{settings.from_root(path)}:{frame.f_lineno}"
        frame = frame.f_back
    return "the start"


def are_own() -> bool:
    """Whether this is the process that the checkpoints are of."""
    return _pid == os.getpid() and not native.is_sandboxed()


def begin() -> None:
    """Only the process that `darn run` started has a supervisor to hand its place on."""
    global _pid
    if os.getppid() != settings.RUN_PID:
        return
    _pid = os.getpid()
    _signal.signal(_TICK, _on_tick)
    _signal.siginterrupt(_TICK, False)
    native.watch_openings(_note_opening)
    atexit.register(_stop)
    _take_and_go_on(None)


def _stop() -> None:
    if are_own():
        native.signal_after(_TICK, 0)


def _on_tick(_number: int, frame: FrameType | None) -> None:
    if not are_own():
        return
    if frame is None or frame.f_lasti <= 0 or _is_in_darn(frame) or not is_alone():
        native.signal_after(_TICK, min(settings.CHECKPOINT_MS, _RETRY_MS))
    else:
        _take_and_go_on(frame)


def _is_in_darn(frame: FrameType | None) -> bool:
    while frame is not None and not frame.f_code.co_filename.startswith(RUNTIME):
        frame = frame.f_back
    return frame is not None


def is_alone() -> bool:
    """A fork has neither the program's other threads nor its children."""
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return len(sys._current_frames()) == 1
    return False


def _take_and_go_on(frame: FrameType | None) -> None:
    """A checkpoint that takes the program's place is used up, so it takes another first."""
    global _pid
    from_here = _take(frame)
    while from_here == "successor":
        _pid = os.getpid()
        from_here = _take(frame)
    if from_here == "program":
        native.signal_after(_TICK, settings.CHECKPOINT_MS)


def _take(frame: FrameType | None) -> str:
    """Returns as the `program`, and perhaps later in the copy, as a `trial` or as the program's `successor`."""
    try:
        for stream in (sys.stdout, sys.stderr):  # or what they hold would be written twice
            if stream is not None and not stream.closed:
                stream.flush()
        checkpoint = Checkpoint(frame)
    except Exception:  # as when the program is in the middle of a write
        return "program"
    if any(each.has_process_lock for each in checkpoint.descriptors):
        return "program"
    restorers = forks.state_that_forks_reset()
    alarm = _signal.getitimer(_signal.ITIMER_REAL)
    mask = _signal.pthread_sigmask(_signal.SIG_BLOCK, _signal.valid_signals())
    try:
        own_end = _fork(checkpoint)
        if own_end is None:
            return "program"
        role = _sleep(own_end, frame)
        for restore, state in restorers:
            restore(state)
        _signal.setitimer(_signal.ITIMER_REAL, *alarm)
        return role
    finally:
        _signal.pthread_sigmask(_signal.SIG_SETMASK, mask)


def _fork(checkpoint: Checkpoint) -> int | None:
    """In the copy, its end of the channel. None in the program, which goes on without one if it must."""
    ends: list[int] = []
    try:
        ends = list(native.open_channel())
        for index, end in enumerate(ends):
            ends[index] = descriptors.hidden(end)
        checkpoint.pid = native.fork_orphan()
    except OSError:
        for end in ends:
            os.close(end)
        return None
    checkpoint.channel, copys_end = ends
    if checkpoint.pid == 0:
        for each in descriptors.open_now():
            if each.number != copys_end:
                os.close(each.number)
        return copys_end
    os.close(copys_end)
    checkpoint.channel_name = os.readlink(f"/proc/self/fd/{checkpoint.channel}")
    kept.append(checkpoint)
    _thin_out()
    return None


def _sleep(channel: int, frame: FrameType | None) -> str:
    """Most are never woken, and so load nothing."""
    try:
        if os.read(channel, 1):
            from . import dormant

            return dormant.serve(channel, frame)
    except BaseException as fault:
        forks.report_fault(fault)
    os._exit(0)


def _thin_out() -> None:
    """The first and the newest stay, and the rest lie further apart the older they are."""
    if len(kept) <= _MOST_KEPT:
        return

    def loss(index: int) -> float:
        before, after = kept[index - 1].time, kept[index + 1].time
        return (after - before) / (kept[-1].time - after + settings.CHECKPOINT_MS / 1000)

    dropped = kept.pop(min(range(1, len(kept) - 1), key=loss))
    if is_reachable(dropped):
        os.close(dropped.channel)


def is_reachable(checkpoint: Checkpoint) -> bool:
    """The program may have closed every descriptor, and used the number again."""
    try:
        return os.readlink(f"/proc/self/fd/{checkpoint.channel}") == checkpoint.channel_name
    except OSError:
        return False


def _note_opening(file: Any, _mode: object, flags: int) -> None:
    """For a file that is opened for writing."""
    if isinstance(file, int) or not are_own() or _is_in_darn(sys._getframe().f_back):
        return
    path = os.path.abspath(os.fsdecode(file))
    only_appends = flags & (os.O_APPEND | os.O_TRUNC) == os.O_APPEND
    length = os.path.getsize(path) if os.path.isfile(path) else 0
    for opened in (each.opened for each in kept if len(each.opened) < _MOST_FILES_NOTED):
        opened[path] = opened.get(path, length) if only_appends else None
