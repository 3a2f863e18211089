"""The constant of a probe, and finding it in bytecode. `probes` plants them."""

from __future__ import annotations

import sys
from types import CodeType, FrameType
from typing import Any, Callable


class Probe(int):
    listeners: list[Callable[[FrameType], None]]

    def __neg__(self) -> int:
        for listener in self.listeners:
            listener(sys._getframe(1))
        return 0

    def __reduce__(self) -> tuple[Any, ...]:
        return int, ()


def offsets_in(code: CodeType, instructions: list[Any]) -> set[int]:
    """Those of the three instructions of each probe."""
    if not any(type(constant) is Probe for constant in code.co_consts):
        return set()
    starts = [index for index, each in enumerate(instructions) if type(each.argval) is Probe]
    return {each.offset for start in starts for each in instructions[start : start + 3]}
