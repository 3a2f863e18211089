"""Tracing that leaves darn's exception hook and its traps working."""

from __future__ import annotations

import sys

from . import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

continuations: set[int] = set()  # the ids of their code
_trapped: dict[int, CodeType] = {}


def report_instructions(code: CodeType) -> None:
    """In 3.12 and later. Offsets at which reports had been turned off report again."""
    monitoring = vars(sys)["monitoring"]
    _trapped[id(code)] = code
    monitoring.set_local_events(native.TOOL, code, 0)
    monitoring.set_local_events(native.TOOL, code, monitoring.events.INSTRUCTION)


def start(tracer: Callable[[FrameType, str, Any], Any]) -> None:
    native.trace_too(tracer)
    for code in _trapped.values():  # 3.15 stops reporting instructions when line events begin
        report_instructions(code)
