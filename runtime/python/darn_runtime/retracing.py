"""Follows one call line by line, for the page of a heal. It runs the program's code, so it is for a fork."""

from __future__ import annotations

import contextlib
import itertools
import sys
from types import FrameType
from typing import Any, Callable

from . import forks, values
from .frames import Paused

_MOST_MOMENTS, _MOST_VARIABLES = 60, 12


def follow(paused: Paused, call: Callable[[], object]) -> dict[str, Any]:
    """`trace`: the first frame of the paused function that `call` makes, with its variables before each line."""
    assert paused.running is not None
    routine, crashed = paused.running.routine, paused.frame.f_code
    moments: list[dict[str, Any]] = []
    trace = {"file": routine.version.name, "function": routine.name, "moments": moments}

    def enter(frame: FrameType, _event: str, _argument: object) -> Any:
        code = frame.f_code
        is_wanted = (code.co_filename, code.co_name) == (crashed.co_filename, crashed.co_name)
        return step if is_wanted and not moments else None

    def step(frame: FrameType, event: str, _argument: object) -> Any:
        numbers = routine.version.numbers
        if event == "line" and frame.f_lineno in numbers:
            moments.append({"line": numbers.index(frame.f_lineno) + 1, "locals": _variables(frame)})
        elif event == "return":
            moments.append({"line": 0, "locals": _variables(frame)})
        if event == "return" or len(moments) == _MOST_MOMENTS:
            forks.finish(trace={**trace, **moments[0]})
        return step

    def call_traced() -> None:
        sys.settrace(enter)
        call()

    with contextlib.suppress(Exception):
        sys.call_tracing(call_traced, ())  # darn is within the interpreter's hook, where nothing is traced
    return {}


def _variables(frame: FrameType) -> list[dict[str, Any]]:
    named = ((name, value) for name, value in frame.f_locals.items() if name.isidentifier())
    return [{"name": name, "value": values.summary(value)} for name, value in itertools.islice(named, _MOST_VARIABLES)]
