"""Notices a `while` loop that goes round on the spot, as one does when a patch skips its step. For forks only."""

from __future__ import annotations

from types import FrameType
from typing import Any

from . import native, values, versions
from .flow import Node
from .frames import Paused
from .loops import Loops, loops_of
from .units import places_named_by

_FIRST_SAMPLED_LAP = 4  # the variables have settled by then
_LAPS_TO_BE_SURE = 32
_MOST_CALLS = 16
_DEPTH, _SIZE = 4, 200


class _Loop:
    """Compares laps ever further apart, by the state at the end of the lap and of each call in it."""

    def __init__(self, body: set[Node]) -> None:
        self.body = body
        self.laps = 0
        self.has_moved = False
        self.sample: list[object] | None = None
        self._first_sample: list[object] | None = None
        self._next_sampled_lap = _FIRST_SAMPLED_LAP
        self._waits_at_start = native.count_waits()

    def begin_lap(self, frame: FrameType) -> None:
        sample, self.sample = self.sample, None
        if sample is not None:
            sample.append(_state_of(frame))
            self._first_sample = self._first_sample or sample
            self.has_moved = sample != self._first_sample
        self.laps += 1
        if self.laps == self._next_sampled_lap and not self.has_moved:
            self._next_sampled_lap *= 2
            self.sample = []

    @property
    def is_stuck(self) -> bool:
        is_polling = 2 * (native.count_waits() - self._waits_at_start) > self.laps
        return self.laps > _LAPS_TO_BE_SURE and not self.has_moved and not is_polling


class Laps:
    """The `while` loops that the traced frames are in."""

    def __init__(self) -> None:
        self._loops: dict[tuple[FrameType, Node], _Loop] = {}

    @property
    def is_stuck(self) -> bool:
        return any(loop.is_stuck for loop in self._loops.values())

    @property
    def may_be_stuck(self) -> bool:
        return any(not loop.has_moved for loop in self._loops.values())

    def on_event(self, frame: FrameType, event: str) -> None:
        if event == "return":  # also a yield or an await, after which others may make the progress
            self._leave_loops(frame, None)
        running = versions.known(frame.f_code)
        if event == "line" and running:
            flow = running.routine.flow
            for node in flow.starting_at(frame.f_lasti - running.shift)[:1]:  # a jump has none
                self._on_node(frame, node, loops_of(flow))

    def _on_node(self, frame: FrameType, node: Node, loops: Loops) -> None:
        self._leave_loops(frame, node)
        if node in loops.heads and node.instruction.op != "FOR_ITER":
            if (frame, node) not in self._loops:
                self._loops[frame, node] = _Loop(loops.body(node))
            self._loops[frame, node].begin_lap(frame)

    def tracer_for(self, frame: FrameType) -> Any:
        """For a frame that has just been called; None if it need not be traced."""
        return self._on_callee_event if self._open_samples() and native.own_path(frame.f_code) else None

    def _on_callee_event(self, frame: FrameType, event: str, _argument: object) -> Any:
        if event == "return":
            for sample in self._open_samples():
                sample.append(_state_of(frame))
        return self._on_callee_event

    def _open_samples(self) -> list[list[object]]:
        samples = [loop.sample for loop in self._loops.values()]
        return [sample for sample in samples if sample is not None and len(sample) < _MOST_CALLS]

    def _leave_loops(self, frame: FrameType, node: Node | None) -> None:
        for key in [key for key, loop in self._loops.items() if key[0] is frame and node not in loop.body]:
            del self._loops[key]


def _state_of(frame: FrameType) -> object:
    variables = list(Paused(frame).variables().values())
    outer = [place.read() for place in places_named_by([frame.f_code], frame.f_globals, variables[:1])]
    return [values.Freezer(_DEPTH, _SIZE).freeze(value) for value in (*variables, *outer)]
