"""Counts and samples the later calls that take a patch, into a file of the store. See docs/protocol.md.

This runs in the real process, in the middle of the program's work. It keeps nothing of the program's but text.
"""

from __future__ import annotations

import ast
import contextlib
import os
import time
from functools import partial
from types import BuiltinFunctionType, FrameType, FunctionType, ModuleType
from typing import Any

from . import instructions, native, plain, probes, settings
from .frames import Paused, contents
from .numbering import lines_of
from .patch import Patch, Plan
from .probes import Watch
from .versions import Version

_MOST_SAMPLES = 20
_MOST_NAMES = 8
# So many counts are written at once. After them a process that is killed may lose its last second.
_PROMPT_COUNTS = 1000
_WRITING_SECONDS = 1.0
# Counting stops for good when it has cost this much, and this share of the time since the heal too.
_FREE_SECONDS = 1.0
_TIME_SHARE = 0.05
_NOT_DATA = {id(kind) for kind in (type, ModuleType, FunctionType, BuiltinFunctionType)}

_monotonic = time.monotonic
_tallies: list[Tally] = []
_slots: dict[int, dict[str, int]] = {}  # by the id of patched code, which is never released


def write_all() -> None:
    for tally in _tallies:
        tally.write()


class Tally:
    """Made while the program is still at its crash, whose `failing` expression may not be known."""

    def __init__(self, patch: Patch, plan: Plan, failing: ast.expr | None) -> None:
        self._lines = [
            _Line(self, change.new, watch, patch, plan, failing)
            for change in patch.changes.values()
            for watch in probes.watches_of(change.new)
        ]
        self._path = ""
        self._begin_in_process()

    def _begin_in_process(self) -> None:
        self._pid = os.getpid()
        self._count = self._written = 0
        self._began = self._last_writing = _monotonic()
        self._seconds_spent = 0.0

    def start(self, path: str) -> None:
        self._path = path
        _tallies.append(self)
        for line in self._lines:
            self._append(f"line {line.place}")
            line.probe.listeners = [*line.probe.listeners, line.on_pass]

    def count(self, line: _Line, frame: FrameType) -> None:
        if self._pid != os.getpid():
            self._begin_in_process()
        self._count += 1
        if self._count <= _MOST_SAMPLES:
            self._append(f"sample {line.sample(frame)}")
        if self._count <= _PROMPT_COUNTS or _monotonic() - self._last_writing > _WRITING_SECONDS:
            self.write()

    def charge(self, since: float) -> None:
        now = _monotonic()
        self._seconds_spent += now - since
        if self._seconds_spent > _FREE_SECONDS and self._seconds_spent > _TIME_SHARE * (now - self._began):
            for line in self._lines:
                line.probe.listeners = [each for each in line.probe.listeners if each != line.on_pass]
            self.write()
            self._append("stopped")

    def write(self) -> None:
        unwritten = self._count - self._written
        self._written += unwritten
        self._last_writing = _monotonic()
        if unwritten and self._pid == os.getpid():
            self._append(f"count {unwritten}")

    def _append(self, entry: str) -> None:
        """The file is opened each time, so that the program never finds a descriptor that is not its own."""
        text = f"{settings.RUN} {os.getpid()} {entry}".replace("\n", " ") + "\n"
        with contextlib.suppress(OSError):  # the record was forgotten, or the disk is full
            descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND)
            try:
                os.write(descriptor, text.encode(errors="replace"))
            finally:
                os.close(descriptor)


class _Line:
    """One statement that is watched."""

    def __init__(
        self, tally: Tally, version: Version, watch: Watch, patch: Patch, plan: Plan, failing: ast.expr | None
    ) -> None:
        statement = watch.spot.statement
        self._tally, self.probe = tally, watch.probe
        self.place = f"{version.name}:{version.numbers.index(statement.lineno) + 1}"
        self._names = _names_near(watch)
        here = [paused for paused in patch.crash.stack if _is_in(paused, version, watch)]
        is_at_crash = here[:1] == patch.crash.stack[:1] and here[0].frame.f_lineno in lines_of(statement)
        self._failing = plain.evaluator(failing) if failing and is_at_crash and not watch.is_branch else None
        # The crashing call is not a later one, but it comes by here too unless it goes on from within the statement.
        point = plan.point if plan.point and patch.crash.stack[plan.point.depth] in here else None
        is_past = (
            point is not None and not watch.is_branch and point.new.instruction.line in probes.lines_in_head(statement)
        )
        self._crashing_call = self._identity(here[0].frame) if here and not is_past else None

    def on_pass(self, frame: FrameType) -> None:
        began = _monotonic()
        crashing_call, self._crashing_call = self._crashing_call, None
        is_later = crashing_call is None or crashing_call != self._identity(frame)
        if is_later and not self._would_have_worked(frame):
            self._tally.count(self, frame)
        self._tally.charge(began)

    def _would_have_worked(self, frame: FrameType) -> bool:
        return self._failing is not None and self._failing(partial(_look_up, frame)) is not plain.UNKNOWN

    def _identity(self, frame: FrameType) -> str:
        return _described(frame, [*instructions.parameters(frame.f_code)] or self._names)

    def sample(self, frame: FrameType) -> str:
        names = [*instructions.parameters(frame.f_code), *self._names]
        return f"{frame.f_code.co_name}: {_described(frame, names)}"


def _is_in(paused: Paused, version: Version, watch: Watch) -> bool:
    is_same_file = paused.running is not None and paused.running.routine.version.path == version.path
    return is_same_file and paused.frame.f_code.co_name == getattr(watch.spot.around[0], "name", "<module>")


def _names_near(watch: Watch) -> list[str]:
    """Those that say which record this is: the targets of the loops around the statement, and what it reads."""
    spot = watch.spot
    parts = [each.target for each in spot.around if isinstance(each, (ast.For, ast.AsyncFor))]
    nodes = [node for part in parts for node in ast.walk(part)]
    reader = spot.around[-1] if watch.is_branch and isinstance(spot.around[-1], ast.If) else spot.statement
    nodes += [node for node in probes.head_of(reader) if isinstance(vars(node).get("ctx"), ast.Load)]
    return [node.id for node in nodes if isinstance(node, ast.Name)]


def _own_variables(frame: FrameType) -> dict[str, Any]:
    return Paused(frame).variables() if frame.f_code.co_flags & 1 else frame.f_globals


def _look_up(frame: FrameType, name: str) -> Any:
    """This runs at every pass, so it reads the one slot."""
    code = frame.f_code
    if id(code) not in _slots:
        _slots[id(code)] = {each: index for index, each in enumerate(instructions.slot_names(code))}
    slot = _slots[id(code)].get(name)
    if slot is None:
        return frame.f_globals.get(name, frame.f_builtins.get(name, plain.UNKNOWN))
    value = contents(native.read_slots(frame, slot, slot + 1)[0])
    return plain.UNKNOWN if value is native.EMPTY else value


def _described(frame: FrameType, names: list[str]) -> str:
    variables = _own_variables(frame)
    known = [name for name in dict.fromkeys(names) if id(type(variables.get(name, type))) not in _NOT_DATA]
    return ", ".join(f"{name}={plain.show(variables.get(name))}" for name in known[:_MOST_NAMES])


def failing_expression(version: Version, start: int, end: int) -> ast.expr | None:
    """None if the bytes are a whole statement, as they are where the place of a crash is not known exactly."""
    try:
        return ast.parse(b"(" + version.text[start:end] + b")", mode="eval").body
    except (SyntaxError, ValueError):
        return None
