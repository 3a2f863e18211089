"""One crash, from the pause to the order with which the program goes on."""

from __future__ import annotations

import _thread
import os
import sys
import time
from types import FrameType, TracebackType
from typing import Any

from . import compare, evidence, flow, forks, lookahead, native, replay, settings, versions
from .crash import Crash
from .engine import Engine
from .judge import Judged, judge_batch

# How long past its own budget the engine may take, to write its report.
_GRACE_SECONDS = 10.0

_locks: dict[int, Any] = {}  # by process: a forked worker must not inherit one that is held


def on_crash(frame: FrameType, error: BaseException, traceback: TracebackType) -> forks.Order:
    if replay.active:
        replay.active.on_crash(error, traceback)
    with _locks.setdefault(os.getpid(), _thread.RLock()):
        crash = Crash(frame, error, traceback)
        try:
            caught_up = _catch_up(crash)
            if caught_up and caught_up.patch and caught_up.plan:
                return caught_up.patch.carry_out(caught_up.plan)
            return _consult_engine(crash)
        finally:
            if not native.is_sandboxed():
                versions.forget_unpatched()
                if not versions.current:
                    flow.forget_flows()


def _catch_up(crash: Crash) -> Judged | None:
    """A frame that was past the changed code when a patch came can meet the bug that the patch has fixed."""
    routines = [paused.running.routine for paused in crash.stack if paused.running]
    if crash.obstacle or all(routine.is_like(routine.latest()) for routine in routines):
        return None
    judged = Judged(crash, {}, time.monotonic() + settings.BUDGET_SECONDS, compare.NONE)
    return judged if judged.is_exact else None


def _consult_engine(crash: Crash) -> forks.Order:
    engine = Engine()
    try:
        engine.send("crash", **evidence.describe(crash))
        return _Conversation(crash, engine).run()
    finally:
        engine.close()


class _Conversation:
    def __init__(self, crash: Crash, engine: Engine) -> None:
        self.crash, self.engine = crash, engine
        self.confirmed: Judged | None = None

    def run(self) -> forks.Order:
        deadline = time.monotonic() + settings.BUDGET_SECONDS
        while True:
            request = self.engine.receive(max(deadline, time.monotonic()) + _GRACE_SECONDS)
            if request["type"] == "judge":
                self._judge(request["candidates"], time.monotonic() + request["deadline_ms"] / 1000)
            elif request["type"] == "confirm":
                self._confirm(request["candidate"])
            elif request["type"] == "commit":
                return self._commit()
            else:
                lookahead.note_unhealed(self.crash.error)
                self.engine.wait_for_report()
                return None

    def _judge(self, candidates: list[dict[str, Any]], deadline: float) -> None:
        verdicts = judge_batch(self.crash, [_files(each) for each in candidates], deadline)
        self.engine.send("verdicts", verdicts=verdicts)

    def _confirm(self, candidate: dict[str, Any]) -> None:
        """Only a patch that is about to be taken is compared at length."""
        if len(sys._current_frames()) > 1:
            self.crash.forget_findings()
        self.confirmed = Judged(self.crash, _files(candidate), time.monotonic() + _GRACE_SECONDS, compare.THOROUGH)
        self.engine.send("verdicts", verdicts=[self.confirmed.verdict])

    def _commit(self) -> forks.Order:
        judged = self.confirmed
        if not (judged and judged.patch and judged.plan and judged.is_exact):
            raise forks.Obstacle("the engine asked for a patch that was not confirmed")
        order = judged.patch.carry_out(judged.plan)
        try:  # the patch is in by now, so the program goes on even if the engine has gone
            self.engine.send("committed")
            self.engine.wait_for_report()
        except forks.Obstacle as obstacle:
            os.write(2, f"darn: the program was healed, but its patch was not kept: {obstacle}\n".encode())
        return order


def _files(candidate: dict[str, Any]) -> dict[str, bytes]:
    return {name: text.encode("latin-1") for name, text in candidate["files"].items()}
