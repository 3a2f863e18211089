"""Whether the changed code that a frame has already passed would have done the same for this input.

One patch may mend two bugs, of which this call has met only the later. The old and the new code each run in a
fork, from before the change to the statement at which the frame stands. If both get there with the values that
the frame really has, and wrote the same on the way, there is nothing to rewind.
"""

from __future__ import annotations

import contextlib
import sys
from functools import partial
from types import FrameType
from typing import Any

from . import continuation, forks, local_definitions, native, values, variables
from .flags import SUSPENDS
from .flow import Node
from .frames import Paused
from .pairing import Pairing
from .points import Point, points_in, statement_start
from .versions import Routine

_SECONDS = 3.0


def excuse_passed_changes(paused: Paused, pairing: Pairing, new: Routine) -> None:
    """If so, tells the pairing to overlook those changes."""
    assert paused.running is not None
    start = next(points_in(0, paused, pairing), None)
    stop = statement_start(paused)
    new_stop = pairing.entry_point(stop) if stop else None
    if (
        not isinstance(start, Point)
        or stop is None
        or new_stop is None
        or start.old is stop
        or stop not in start.region
    ):
        return
    if not variables.can_cross(pairing, stop, partial(local_definitions.is_definable, new)):
        return
    old_routine = paused.running.routine
    old = forks.run(lambda: _run(paused, start, old_routine, start.old, stop), _SECONDS)
    if not old.get("is_as_it_was"):
        return
    new_facts = forks.run(lambda: _run(paused, start, new, start.new, new_stop), _SECONDS)
    if not new_facts.get("is_as_it_was") or new_facts["doings"] != old["doings"]:
        return
    pairing.overlook_before(stop)


def _named_values(paused: Paused, names: frozenset[str]) -> object:
    found = paused.variables() if paused.frame.f_code.co_flags & 1 else native.namespace_of(paused.frame)
    return values.Freezer().freeze({name: found.get(name) for name in sorted(names)})


def _run(paused: Paused, start: Point, routine: Routine, entry: Node, stop: Node) -> dict[str, Any]:
    real_values = _named_values(paused, start.forgotten)
    state = continuation.State(paused, len(start.old.stack), start.forgotten)
    running, launch = continuation.prepare(routine, entry, state)

    def on_event(frame: FrameType, event: str, _argument: object) -> Any:
        if frame.f_code is not running.code:
            return None
        frame.f_trace, frame.f_trace_opcodes = on_event, True
        if event == "opcode" and frame.f_lasti - running.shift == stop.instruction.offset:
            sys.settrace(None)
            _report(Paused(frame), paused, real_values == _named_values(Paused(frame), start.forgotten))
        return on_event

    def run_traced() -> None:
        sys._getframe().f_trace_opcodes = True  # 3.12 looks for this before it reports any opcode
        sys.settrace(on_event)
        with contextlib.suppress(BaseException):
            result = launch()
            if running.code.co_flags & SUSPENDS:
                result.send(None)
        sys.settrace(None)

    native.reset_sandbox(True)
    sys.call_tracing(run_traced, ())
    return {}


def _report(again: Paused, first: Paused, is_as_it_was: bool) -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.flush()
    reachable = _named_values(again, frozenset(first.variables()))
    forks.finish(is_as_it_was=is_as_it_was, doings=(native.sandbox_activity()[1:], hash(reachable)))
