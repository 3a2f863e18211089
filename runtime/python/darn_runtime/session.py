"""One crash, from the pause to the order with which the program goes on."""

from __future__ import annotations

import ast
import os
import sys
import time
from types import FrameType, TracebackType
from typing import TYPE_CHECKING, Any, NoReturn

from . import (
    compare,
    dispatch,
    evidence,
    farewell,
    flow,
    forks,
    litter,
    lookahead,
    native,
    probes,
    regression,
    replay,
    services,
    settings,
    tally,
    versions,
)
from .crash import Crash
from .engine import Engine
from .holding import Snapshot, with_earlier_source
from .judge import Judged, judge_batch

if TYPE_CHECKING:
    from .rollback import Rollback

# How long past its own budget the engine may take, to write its report.
_GRACE_SECONDS = 10.0
# How long it may take to keep a heal, with other engines at the store too.
_KEEPING_SECONDS = 30.0

# A crash that the run has given up on is reported so many times by a process, and then costs it nothing.
_MOST_REPEATS_TOLD = 10

_repeats_told: dict[int, int] = {}  # by chain


def on_crash(frame: FrameType, error: BaseException, traceback: TracebackType) -> forks.Order:
    if replay.active:
        replay.active.on_crash(error, traceback)
    with forks.turn("repair"):
        if _repeats_told.get(_chain_of(frame, error), 0) >= _MOST_REPEATS_TOLD:
            native.settle_chain(_chain_of(frame, error))
            return None
        with litter.collected():
            return _repair(Crash(frame, error, traceback), frame)


def _repair(crash: Crash, frame: FrameType) -> forks.Order:
    try:
        caught_up = _catch_up(crash)
        if caught_up and caught_up.patch and caught_up.plan:
            return caught_up.patch.carry_out(caught_up.plan)
        return _consult_engine(*with_earlier_source(crash, frame))
    finally:
        if not native.is_sandboxed():
            versions.forget_unpatched()
            flow.forget_flows()


def _chain_of(frame: FrameType, error: BaseException) -> int:
    return native.chain_keys(frame, error)[-1]


def _catch_up(crash: Crash) -> Judged | None:
    """A frame that was past the changed code when a patch came can meet the bug that the patch has fixed."""
    routines = [paused.running.routine for paused in crash.stack if paused.running]
    if crash.obstacle or all(routine.is_like(routine.latest()) for routine in routines):
        return None
    judged = Judged(crash, {}, time.monotonic() + settings.BUDGET_SECONDS, compare.NONE)
    return judged if judged.is_exact else None


def _consult_engine(crash: Crash, not_on_disk: dict[str, str]) -> forks.Order:
    engine = Engine()
    try:
        description = evidence.describe(crash)
        description["patched"].update(not_on_disk)
        engine.send("crash", blocks_server=services.is_blocking_server(), **description)
        return _Conversation(crash, engine, description["frames"]).run()
    finally:
        engine.close()


class _Conversation:
    def __init__(self, crash: Crash, engine: Engine, frames: list[dict[str, Any]]) -> None:
        self.crash, self.engine, self.frames = crash, engine, frames
        self.confirmed: Judged | None = None
        self.rollback: Rollback | None = None  # in its place, if that was tried last
        self.snapshot: Snapshot | None = None  # once the program is held

    def run(self) -> forks.Order:
        deadline = time.monotonic() + settings.BUDGET_SECONDS
        while True:
            if self.snapshot:
                request = self.engine.wait_for_person()
            else:
                request = self.engine.receive(max(deadline, time.monotonic()) + _GRACE_SECONDS)
            if request["type"] == "judge":
                self._judge(request["candidates"], time.monotonic() + request["deadline_ms"] / 1000)
            elif request["type"] == "confirm":
                self._confirm(request["candidate"])
            elif request["type"] == "try_rollback":
                self._try_rollback(request["candidate"])
            elif request["type"] == "write_test":
                self.engine.send("test", **regression.write(self.crash, _files(request["candidate"])))
            elif request["type"] == "hold":
                self.snapshot = Snapshot()
                self.engine.send("sources", files=self.snapshot.files())
            elif request["type"] == "commit":
                return self._commit()
            else:
                self._let_crash(is_repeat=request.get("is_repeat", False))
                return None

    def _let_crash(self, is_repeat: bool) -> None:
        lookahead.note_unhealed(self.crash.error)
        if is_repeat:
            chain = _chain_of(self.crash.stack[0].frame, self.crash.error)
            _repeats_told[chain] = _repeats_told.get(chain, 0) + 1
        self.engine.wait_for_report()

    def _judge(self, candidates: list[dict[str, Any]], deadline: float) -> None:
        verdicts = judge_batch(self.crash, [_files(each) for each in candidates], deadline)
        self.engine.send("verdicts", verdicts=verdicts)

    def _confirm(self, candidate: dict[str, Any]) -> None:
        """Only a patch that is about to be taken is compared at length."""
        if self.snapshot or len(sys._current_frames()) > 1:
            self.crash.forget_findings()
        self.confirmed = self.rollback = None
        try:
            self.confirmed = self._judge_thoroughly(_files(candidate))
            verdict = self.confirmed.verdict
        except Exception as fault:  # whatever a person has written, the program must still be there afterwards
            if native.is_sandboxed() or dispatch.is_from_program(fault):
                raise
            verdict = {"exact": False, "resume": forks.describe(fault)}
        self.engine.send("verdicts", verdicts=[verdict])

    def _judge_thoroughly(self, files: dict[str, bytes]) -> Judged:
        """The patch gets its probes here, so that what is checked is just what will run."""
        if self.snapshot:
            for name in files:
                self.snapshot.stand_in_for(name)
        with probes.planting():
            return Judged(self.crash, files, time.monotonic() + _GRACE_SECONDS, compare.THOROUGH)

    def _try_rollback(self, candidate: dict[str, Any]) -> None:
        from .rollback import Rollback

        self.confirmed = None
        self.rollback = Rollback(self.crash, _files(candidate))
        self.engine.send("verdicts", verdicts=[self.rollback.verdict])

    def _roll_back(self, rollback: Rollback) -> NoReturn:
        """The report, which says what will be repeated, comes before anything is."""
        rollback.prepare()
        self.engine.send("committed")
        self.engine.receive(time.monotonic() + _KEEPING_SECONDS)
        self.engine.wait_for_report()
        self.engine.close()
        rollback.hand_over()

    def _commit(self) -> forks.Order:
        if self.rollback and self.rollback.checkpoint:
            self._roll_back(self.rollback)
        judged = self.confirmed
        if not (judged and judged.patch and judged.plan and judged.is_exact):
            raise forks.Obstacle("the engine asked for a patch that was not confirmed")
        later_calls = tally.Tally(judged.patch, judged.plan, self._failing_expression())
        order = judged.patch.carry_out(judged.plan)
        try:  # the patch is in by now, so the program goes on even if the engine has gone
            self.engine.send("committed")
            kept = self.engine.receive(time.monotonic() + _KEEPING_SECONDS)
            if kept["calls"]:
                later_calls.start(kept["calls"])
                farewell.arrange(with_summary=kept["summary"])
            self.engine.wait_for_report()
        except forks.Obstacle as obstacle:
            os.write(2, f"darn: the program was healed, but its patch was not kept: {obstacle}\n".encode())
        return order

    def _failing_expression(self) -> ast.expr | None:
        running = self.crash.stack[0].running
        if running is None:
            return None
        version = versions.current[running.routine.version.path]
        return tally.failing_expression(version, self.frames[0]["start"], self.frames[0]["end"])


def _files(candidate: dict[str, Any]) -> dict[str, bytes]:
    return {name: text.encode("latin-1") for name, text in candidate["files"].items()}
