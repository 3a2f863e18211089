"""Tries a patch in a fork: puts it to work just as the real process would, and watches what follows.

The replay is over when the crashing call has ended well, or its loop has moved on. The rehearsal is what
comes after: the fork runs on as the program for a moment, to see the patch's result used.
"""

from __future__ import annotations

import ast
import atexit
import os
import signal
import sys
import threading
import time
from types import FrameType, TracebackType
from typing import Any, NoReturn, Protocol

from . import continuation, encore, forks, lookahead, native, sinks, tracing, triage, values, versions
from .compare import Effort
from .crash import place_of
from .flags import COROUTINE
from .flow import Node
from .frames import Paused
from .laps import Laps
from .loops import loops_of
from .patch import Patch, Plan
from .survey import Survey

PASSED, FAILED, UNKNOWN = "passed", "failed", "unknown"
_REPLAY_SECONDS = 3.0
_REHEARSAL_SECONDS = 0.15
_BUSY_SECONDS = 0.3  # of processor time: a replay that has taken less by its deadline was waiting
_REFUSED = "it needs something that the sandbox refuses"
_ENDLESS = "the patched code did not end in the time allowed"
_STUCK = "with the patch, a loop goes round and changes nothing"
_RETURNS = ("RETURN_VALUE", "RETURN_CONST")


class Watcher(Protocol):
    def on_crash(self, error: BaseException, traceback: TracebackType | None) -> NoReturn: ...


active: Watcher | None = None  # in a fork that is running as the program


class Replay:
    def __init__(self, patch: Patch, plan: Plan, effort: Effort) -> None:
        self.patch, self.plan, self.effort = patch, plan, effort
        self.crash = patch.crash
        self.depth = plan.point.depth if plan.point else 0
        self.resumed: Paused | None = None
        self.last_offset = -1
        self.outer = {paused.frame: paused.frame.f_lasti for paused in self.crash.stack[self.depth + 1 :]}
        self.crash_lines = [each.frame.f_lineno for each in self.crash.stack]
        self.is_past_statement = False
        self.has_passed = False
        self.is_record_done = False
        self.is_encore = False
        self.laps = Laps()

    def run(self, seconds: float) -> dict[str, Any]:
        fork = forks.Fork(seconds)
        if not fork.is_child:
            return self._complete(fork.messages())
        try:
            order = self._begin(seconds)
        except Exception as fault:  # this fork must not go back to judging
            forks.finish(fault=forks.describe(fault))
        raise forks.GoOn(order)

    def _begin(self, seconds: float) -> forks.Order:
        global active
        active = self
        native.set_triage(True)
        self.survey = Survey(self.patch, self.plan, self.effort)
        try:
            order = self.patch.carry_out(self.plan)
        except Exception as error:
            forks.finish(replay=FAILED, detail=f"the patch cannot be installed: {values.show_error(error)}")
        if self.plan.point is None:
            self._replay_exception(order)
        self._watch(min(seconds / 2, _REPLAY_SECONDS))
        return order

    def _complete(self, facts: dict[str, Any]) -> dict[str, Any]:
        if "replay" not in facts:
            # SIGSYS is a refusal while signals were blocked.
            if facts["status"] in (-signal.SIGSYS, forks.STOPPED) and facts.get("arrived"):
                return {"replay": UNKNOWN, "detail": _REFUSED}
            if facts["status"] == -signal.SIGKILL:
                return {"replay": UNKNOWN, "detail": _ENDLESS, "is_endless": True}
            what = "killed" if facts["status"] < 0 else "ended"
            return {"replay": FAILED, "detail": f"the patched code {what} the process that tried it"}
        return facts

    def _replay_exception(self, order: forks.Order) -> None:
        """The patch changes nothing that has run, so only a handler can stop this exception."""
        try:
            outcome = lookahead.look_ahead(self.crash.stack[0].frame, self.crash.error)
        except forks.GoOn:
            raise forks.GoOn(order) from None
        if outcome.get("escapes"):
            forks.finish(replay=FAILED, detail="the crash is still there")
        forks.tell(arrived=True)
        self.outer[self.crash.stack[0].frame] = self.crash.stack[0].frame.f_lasti
        self.is_past_statement = "depth" in outcome

    def _watch(self, seconds: float) -> None:
        self.cpu_at_start = time.process_time()
        continuation.on_arrival = self._on_arrival
        sys.excepthook = lambda _type, error, traceback: self.on_crash(error, traceback)
        threading.excepthook = lambda event: self.on_crash(event.exc_value, event.exc_traceback)  # type: ignore[arg-type]
        atexit.register(self._end, is_finished=True)
        vars(sys.modules["os"])["_exit"] = self._on_exit  # as a worker of `multiprocessing` ends
        signal.signal(signal.SIGALRM, lambda _number, _frame: self._on_timeout())
        signal.setitimer(signal.ITIMER_REAL, seconds)
        for frame in self.outer:
            frame.f_trace = self._on_outer_event
        tracing.start(self._on_call)

    def _on_timeout(self) -> NoReturn:
        if self.laps.is_stuck:
            self._stop_watching()
            forks.finish(replay=UNKNOWN, detail=_STUCK, is_endless=True)
        self._end()

    def _on_exit(self, status: int) -> NoReturn:
        if self.has_passed:
            self._end(is_finished=True)
        os._exit(status)

    def _on_arrival(self, frame: FrameType) -> None:
        if self.resumed is None and self.plan.point:
            forks.tell(arrived=True)
            self.resumed = Paused(frame)
            self._find_loops(self.resumed, self.plan.point.new)
            frame.f_trace = self._on_resumed_event
        elif frame.f_back is None or frame.f_back in self.outer:  # a caller has changed over to the patch
            self.outer[frame] = frame.f_lasti
            frame.f_trace = self._on_outer_event

    def _find_loops(self, resumed: Paused, start: Node) -> None:
        """Another turn of a loop is progress, unless the patch changed the test that should end it."""
        loops = loops_of(resumed.flow)
        change = self.patch.change_of(resumed)
        touched = change.touched_lines if change else set()
        test_lines = touched & _while_tests(resumed)
        retested = {head for head in loops.heads if _is_tested_on(loops.body(head), test_lines)}
        innermost = min(retested, key=lambda head: len(loops.body(head)), default=None)
        self.to_be_left = loops.body(innermost) if innermost else set()
        self.heads = set(loops.heads_around(start)) - self.to_be_left

    def _on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        if native.sandbox_activity()[0]:
            self._end()
        unanswered = sinks.given_up_on(frame)
        if unanswered:
            self.on_crash(unanswered, unanswered.__traceback__)
        self.survey.on_call(frame)
        return frame.f_trace or self.laps.tracer_for(frame)

    def _on_resumed_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        assert self.resumed is not None
        self.laps.on_event(frame, event)
        if self.has_passed:
            if event == "line":
                self._on_later_line(frame)
        elif event == "line" and self.resumed.contexts[0] not in self.to_be_left:
            is_next_turn = frame.f_lasti <= self.last_offset and self._is_outside_resumed_work(frame)
            self.last_offset = frame.f_lasti
            self.is_past_statement = self.is_past_statement or self._is_past_statement(frame)
            if is_next_turn:
                self.is_record_done = True
                self._pass()
                self._on_later_line(frame)
        elif event == "exception" and isinstance(argument[1], MemoryError):
            forks.finish(replay=FAILED, detail="MemoryError")
        elif event == "return":
            operation = triage.operation_at(frame)
            is_awaiting = self.resumed.flow.code.co_flags & COROUTINE
            if operation in _RETURNS or (operation in ("YIELD_VALUE", "RESUME") and not is_awaiting):
                self._pass(result=values.show(argument))
        return self._on_resumed_event

    def _is_outside_resumed_work(self, frame: FrameType) -> bool:
        """Whether a jump backwards has come to the head of a loop that holds the resume point."""
        assert self.resumed is not None and self.resumed.running is not None
        offset = frame.f_lasti - self.resumed.running.shift
        return any(offset <= head.instruction.offset for head in self.heads)

    def _is_past_statement(self, frame: FrameType) -> bool:
        assert self.resumed is not None and self.resumed.running is not None
        numbers = self.resumed.running.routine.version.numbers
        crash_line = self.crash_lines[self.depth]
        is_between_statements = len(self.resumed.contexts[0].stack) <= len(self.plan.point.new.stack) + 1  # type: ignore[union-attr]
        if frame.f_lineno not in numbers or crash_line not in numbers or not is_between_statements:
            return False
        return numbers.index(frame.f_lineno) > numbers.index(crash_line)

    def _on_outer_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename == lookahead.TRAMPOLINE_FILE:
            return None
        self.laps.on_event(frame, event)
        if event == "exception" and sinks.is_sink(frame.f_code) and _is_failure(frame, argument[1]):
            self.on_crash(argument[1], argument[2])
        elif event == "line":
            is_running_again = self.resumed is not None or self.plan.point is None
            if not self.has_passed and is_running_again and self._has_gone_on(frame):
                self._pass()
            if self.has_passed and frame.f_lasti <= self.outer[frame]:
                self.is_record_done = True
            self._on_later_line(frame)
        elif event == "return" and frame.f_back is None and frame.f_code.co_name == "_bootstrap":
            self._end(is_finished=True)
        elif event == "return" and self.has_passed and _hands_request_back_to_libuv(frame):
            self._end()
        return self._on_outer_event

    def _on_later_line(self, frame: FrameType) -> None:
        self.survey.on_line(frame)
        if self.is_record_done and self.survey.has_enough and not self.laps.may_be_stuck:
            self._end()
        if self.is_record_done and not self.is_encore and versions.known(frame.f_code):
            self.is_encore = encore.wind_back(Paused(frame))

    def _has_gone_on(self, frame: FrameType) -> bool:
        if self.resumed and self.resumed.flow.code.co_flags & COROUTINE:
            return False  # its callers go on whenever it awaits
        return sys.exc_info()[1] is None and triage.operation_at(frame) not in lookahead.CLEAN_UP

    def _pass(self, **facts: str) -> None:
        if native.sandbox_activity()[0]:
            self._end()
        self.has_passed = True
        forks.tell(replay=PASSED, **facts)
        signal.setitimer(signal.ITIMER_REAL, _REHEARSAL_SECONDS)

    def on_crash(self, error: BaseException, traceback: TracebackType | None) -> NoReturn:
        if native.sandbox_activity()[0]:
            self._end()
        self._stop_watching()
        is_related = self._is_related(error, traceback)
        detail = values.show_error(error)
        if not self.has_passed and (is_related or not self.is_past_statement):
            forks.finish(replay=FAILED, detail=detail)
        # The program never meant to see an item twice, so a crash in the encore is not the patch's fault.
        rehearsal = PASSED if self.is_record_done and (self.is_encore or not is_related) else FAILED
        self._finish(rehearsal=rehearsal, **({"detail": f"later: {detail}"} if rehearsal == FAILED else {}))

    def _is_related(self, error: BaseException, traceback: TracebackType | None) -> bool:
        """Whether it was raised where the first crash was, or in a line of the patch."""
        innermost = innermost_own(traceback)
        if innermost is None:
            return False
        code, line = innermost.tb_frame.f_code, innermost.tb_lineno
        return self.patch.touches(code, line) or place_of(code, line) == self.crash.place

    def _end(self, is_finished: bool = False) -> NoReturn:
        """The program has ended, the time is up, or the sandbox has refused something."""
        was_refused = native.sandbox_activity()[0] > 0
        self._stop_watching()
        if not (self.has_passed or self.is_past_statement or (is_finished and not was_refused)):
            if was_refused or time.process_time() - self.cpu_at_start < _BUSY_SECONDS:
                forks.finish(replay=UNKNOWN, detail=_REFUSED if was_refused else "it waits for another thread")
            forks.finish(replay=UNKNOWN, detail=_ENDLESS, is_endless=True)
        self._finish(rehearsal=PASSED if self.is_record_done or (is_finished and not was_refused) else UNKNOWN)

    def _stop_watching(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        native.trace_too(None)
        native.set_triage(False)

    def _finish(self, **facts: str) -> NoReturn:
        forks.tell(replay=PASSED, **facts)
        try:
            forks.finish(**self.survey.run())
        except Exception as fault:
            forks.finish(fault=forks.describe(fault))


def innermost_own(traceback: TracebackType | None) -> TracebackType | None:
    innermost = None
    while traceback is not None:
        innermost = traceback if native.own_path(traceback.tb_frame.f_code) else innermost
        traceback = traceback.tb_next
    return innermost


def _is_failure(sink: FrameType, error: BaseException) -> bool:
    """The end of what a coroutine awaits is reported as an exception too."""
    return not isinstance(error, (StopIteration, StopAsyncIteration)) and not sinks.is_expected(sink, error)


def _hands_request_back_to_libuv(frame: FrameType) -> bool:
    """That loop aborts at the sandbox's first refusal, before the patch could be compared with the old code."""
    is_outermost = frame.f_back is None or not frame.f_back.f_code.co_flags & COROUTINE
    is_task = frame.f_code.co_flags & COROUTINE and is_outermost
    return bool(is_task) and sinks.is_sink(frame.f_code) and "uvloop" in sys.modules


def _while_tests(paused: Paused) -> set[int]:
    assert paused.running is not None
    nodes = (node for statement in paused.running.routine.body() or () for node in ast.walk(statement))
    tests = [node.test for node in nodes if isinstance(node, ast.While)]
    return {line for test in tests for line in range(test.lineno, (test.end_lineno or 0) + 1)}


def _is_tested_on(body: set[Node], lines: set[int]) -> bool:
    return any(node.instruction.line in lines for node in body)
