"""Whether a rewind is exact: the work that it discards must have had no effect.

The first run was not watched, so the old code runs again in a fork, from the rewind point, with every object
that exists called old. It must come to the same crash, with the same values, having changed nothing old.
This is evidence, not proof: docs/live-repair.md says what it cannot see.
"""

from __future__ import annotations

import contextlib
import gc
import io
import sys
import warnings
from types import CodeType, FrameType, FunctionType, GeneratorType, TracebackType
from typing import Any, NoReturn

from . import continuation, defining, definitions, forks, native, values
from .crash import Crash
from .effects import EffectWatcher
from .flags import SUSPENDS
from .frames import Paused, outwards
from .points import Point
from .versions import Version

_SECONDS = 10.0
_WITH_KINDS = {"SETUP_WITH", "BEFORE_WITH", "BEFORE_ASYNC_WITH", "LOAD_SPECIAL"}
_DIFFERS = "the work before the crash does not go the same way a second time"


def call_key(code: CodeType) -> tuple[str, str, int]:
    return native.own_path(code) or "", code.co_name, code.co_firstlineno


def check(crash: Crash, point: Point) -> dict[str, Any]:
    """An `obstacle`, or the `calls` that the discarded work makes to the project's functions."""
    key = point.depth, point.old.instruction.offset, len(point.old.stack)
    if key not in crash.reruns:
        facts = forks.run(_Rerun(crash, point).run, _SECONDS)
        if "done" not in facts:
            is_stopped = facts["status"] == forks.STOPPED
            what = "reaches outside the process" if is_stopped else "could not be checked in time"
            facts["obstacle"] = f"the work before the crash at {crash.stack[point.depth].place} {what}"
        crash.reruns[key] = facts
    return crash.reruns[key]


def is_unchanged(edit: definitions.Edit, version: Version, namespace: dict[str, Any]) -> bool:
    """Whether a constant still has the value that its assignment gave it."""

    def compare() -> dict[str, Any]:
        assert edit.old is not None
        (name,) = definitions.bound_names(edit.old)
        return {
            "alike": _are_alike(namespace.get(name), defining.evaluate(vars(edit.old)["value"], version, namespace), 8)
        }

    return bool(forks.run(compare, _SECONDS).get("alike"))


def _are_alike(one: object, other: object, depth: int = 3) -> bool:
    if one is other:
        return True
    first, second = (values.Freezer(depth, with_array_data=False).freeze(value) for value in (one, other))
    return first == second


def _iterator_types() -> list[type]:
    seen: dict[int, type] = {id(object): object}
    pending: list[type] = [object]
    while pending:
        subclasses: list[type] = type.__subclasses__(pending.pop())
        for kind in subclasses:
            if id(kind) not in seen:
                seen[id(kind)] = kind
                pending.append(kind)
    return [kind for kind in seen.values() if _iterates_in_c(kind)]


def _iterates_in_c(kind: type) -> bool:
    method = next(
        (vars(base)["__next__"] for base in type.__getattribute__(kind, "__mro__") if "__next__" in vars(base)), None
    )
    return type(method) is type(object.__init__)


def _flush_standard_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):
            stream.flush()


def _signature(error: BaseException, traceback: TracebackType) -> object:
    inner = []
    following = traceback.tb_next
    while following is not None:
        inner.append((following.tb_frame.f_code.co_name, following.tb_lineno))
        following = following.tb_next
    return type(error), values.without_addresses(values.message_of(error)), inner


def _position(paused: Paused) -> object:
    return paused.frame.f_code.co_name, paused.contexts[0].instruction.offset


class _Rerun:
    def __init__(self, crash: Crash, point: Point) -> None:
        self.crash, self.point = crash, point
        self.first_run = crash.stack[: point.depth + 1]

    def run(self) -> dict[str, Any]:
        paused, point = self.first_run[-1], self.point
        assert paused.running is not None
        self._check_open_blocks()
        self.signature = _signature(self.crash.error, self.crash.traceback)
        self.first_values = [self._values_in(each) for each in self.first_run]
        state = continuation.State(paused, len(point.old.stack), point.forgotten)
        running, start = continuation.prepare(paused.running.routine, point.old, state)
        self.watcher = EffectWatcher(running.code, point.region, self._on_exception)

        _flush_standard_streams()
        vars(warnings)["_filters_mutated"]()  # so that a warning which the first run showed is shown again
        native.begin_epoch(_iterator_types())
        gc.freeze()
        gc.collect()  # empties the free lists, whose memory would pass for old
        gc.disable()
        native.reset_sandbox(True)
        sys.call_tracing(self._run_watched, (start, bool(running.code.co_flags & SUSPENDS)))
        return {"obstacle": _DIFFERS}

    def _run_watched(self, start: Any, suspends: bool) -> None:
        self.watcher.start()
        try:
            result = start()
            if suspends:
                result.send(None)
        except BaseException:
            pass
        sys.settrace(None)

    def _values_in(self, paused: Paused) -> dict[str, Any]:
        found = paused.variables()
        if len(self.first_run) > 1 and paused.frame.f_code.co_name == "<module>":
            return found
        if not paused.frame.f_code.co_flags & 1:
            namespace = native.namespace_of(paused.frame)
            found.update((name, namespace[name]) for name in self.point.forgotten if name in namespace)
        return found

    def _check_open_blocks(self) -> None:
        """A `with` that is discarded is never left, so only one around a file can be let go."""
        for paused in self.first_run:
            node = paused.node
            start = len(self.point.old.stack) if paused is self.first_run[-1] else 0
            slots = zip(node.stack[start : node.low], paused.stack(node.low)[start:])
            owners = [getattr(slot, "__self__", slot) for kind, slot in slots if kind in _WITH_KINDS]
            if owners and not all(
                isinstance(each, io.IOBase) or each is native.EMPTY or _is_method(each) for each in owners
            ):
                forks.finish(obstacle=f"the `with` around {paused.place} would be entered twice")

    def _on_exception(self, frame: FrameType, error: BaseException, traceback: TracebackType) -> None:
        frames = [Paused(each) for each in outwards(frame)][: len(self.first_run)]
        if frames[-1].frame is not self.watcher.first_frame or list(map(_position, frames)) != list(
            map(_position, self.first_run)
        ):
            return
        self.watcher.stop(error, frames)
        if _signature(error, traceback) != self.signature:
            forks.finish(obstacle=_DIFFERS)
        _flush_standard_streams()
        if native.sandbox_activity()[1]:
            forks.finish(obstacle=f"the work before the crash at {self.first_run[-1].place} did input or output")
        self._compare_values(frames)

    def _compare_values(self, frames: list[Paused]) -> NoReturn:
        native.reset_sandbox(False)
        running = [paused.frame for paused in frames]
        made = gc.get_objects()  # the old objects are frozen, and not listed
        finalised = next((value for value in made if _has_finaliser(value, running)), None)
        if finalised is not None:
            forks.finish(obstacle=f"a {type(finalised).__name__} made before the crash would be cleaned up twice")
        for first_values, second in zip(self.first_values, frames):
            second_values = self._values_in(second)
            for name, first in first_values.items():
                if name not in second_values and second is frames[-1]:
                    continue  # left from an earlier turn of a loop
                value = second_values.get(name)
                if not _are_alike(first, value):
                    forks.finish(obstacle=f"`{name}` at {second.place} is not the same when the work is done again")
        forks.finish(calls={call_key(code): count for code, count in self.watcher.calls() if native.own_path(code)})


def _is_method(slot: object) -> bool:
    """Since 3.14 `__exit__` and its owner take a slot each."""
    return getattr(slot, "__name__", None) in ("__exit__", "__aexit__")


def _has_finaliser(value: Any, running: list[FrameType]) -> bool:
    """On 3.10 a generator that is raising does not call itself running."""
    if type(value) is not GeneratorType:
        return isinstance(getattr(type(value), "__del__", None), FunctionType)
    if value.gi_frame is None or value.gi_running or value.gi_frame in running or not native.own_path(value.gi_code):
        return False
    # Since 3.12 one handler lies around the whole of every generator.
    node = Paused(value.gi_frame).contexts[0]
    return node.handler is not None and node.handler.instruction.op != "CALL_INTRINSIC_1"
