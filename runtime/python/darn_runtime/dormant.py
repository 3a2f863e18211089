"""A checkpoint that has been woken. It runs trials of patches in forks of itself, and may take the program's place."""

from __future__ import annotations

import atexit
import os
import signal
import sys
import time
from types import FrameType, TracebackType
from typing import Any, NoReturn

from . import checkpoints, descriptors, forks, late_imports, native, parcels, replay, values, versions
from .crash import Crash, place_of
from .forks import Obstacle
from .patch import Patch


def serve(channel: int, frame: FrameType | None) -> str:
    """Returns only to go on as the program: as a `trial`, or as its `successor`. `frame` is None at the start."""
    while True:
        request, received = parcels.receive(channel)
        descriptors.put_in_place(received, request["descriptors"])
        if request["type"] == "succeed":
            _succeed(channel, frame, request)
            return "successor"
        fork = forks.Fork(request["most_seconds"])
        if fork.is_child:
            _Trial(frame, request)
            return "trial"
        for number, *_ in request["descriptors"]:
            os.close(number)
        try:
            parcels.send(channel, fork.messages())
        except Obstacle as obstacle:
            parcels.send(channel, {"obstacle": str(obstacle)})
        if not os.read(channel, 1):
            raise Obstacle("the program has ended")


def _recall_edited(originals: dict[str, bytes]) -> None:
    """A person may have edited a file while the program was held, and the program was not running that."""
    for path, text in originals.items():
        with open(path, "rb") as source:
            if path not in versions.current and source.read() != text:
                versions.current[path] = versions.Version(path, path, text)
                late_imports.serve(path)


def _install(frame: FrameType | None, request: dict[str, Any]) -> Patch:
    _recall_edited(request["originals"])
    files: dict[str, bytes] = request["files"]
    pause = Crash(frame or sys._getframe(), Exception(), None)  # type: ignore[arg-type]
    patch = Patch(pause, {name: text for name, text in files.items() if pause.look_at(name)[1].text != text})
    obstacle = pause.obstacle or patch.obstacle_to_installing()
    if obstacle:
        raise Obstacle(obstacle)
    for change in patch.changes.values():
        change.install()
    return patch


def _succeed(channel: int, frame: FrameType | None, request: dict[str, Any]) -> None:
    """Nothing outside is changed until the program says to go, and it has ended before this goes on."""
    _install(frame, request)
    versions.forget_unpatched()
    native.die_with_parent()
    parcels.send(channel, {"type": "ready"})
    parcels.receive(channel)
    descriptors.wind_back(request["descriptors"])
    for path, length in request["lengths"].items():
        os.truncate(path, length)
    checkpoints.kept[:] = filter(checkpoints.is_reachable, checkpoints.kept)
    # What was sent to the whole job while this slept has been dealt with by the program.
    while signal.sigtimedwait(signal.valid_signals(), 0):
        pass
    parcels.send(channel, {"type": "going"})
    os.read(channel, 1)
    os.close(channel)


class _Trial:
    """In the sandbox. It ends at a crash, with the program, at a refusal, or when it has run for long enough."""

    def __init__(self, frame: FrameType | None, request: dict[str, Any]) -> None:
        descriptors.wind_back(request["descriptors"])
        self.patch = _install(frame, request)
        replay.active = self
        sys.excepthook = lambda _type, error, traceback: self.on_crash(error, traceback)
        atexit.register(self._end, "finished")
        vars(sys.modules["os"])["_exit"] = lambda _status: self._end("finished")
        signal.signal(signal.SIGPROF, lambda _number, _frame: self._end("ran on"))
        signal.setitimer(signal.ITIMER_PROF, request["processor_seconds"])
        self.began = time.process_time()
        native.reset_sandbox(True)

    def _end(self, how: str, **facts: object) -> NoReturn:
        signal.setitimer(signal.ITIMER_PROF, 0)
        forks.finish(end=how, seconds=time.process_time() - self.began, output=native.sandbox_output(), **facts)

    def on_crash(self, error: BaseException, traceback: TracebackType | None) -> NoReturn:
        innermost = replay.innermost_own(traceback)
        place = innermost and place_of(innermost.tb_frame.f_code, innermost.tb_lineno)
        is_in_patch = innermost is not None and self.patch.touches(innermost.tb_frame.f_code, innermost.tb_lineno)
        kind = type(error).__name__
        self._end("crashed", crash=(kind, place), is_in_patch=is_in_patch, detail=values.show_error(error))
