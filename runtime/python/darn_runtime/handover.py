"""Makes a frame give up its own code without running its handlers, and pass its work to a continuation.

The frame is diverted into a trampoline, with a Handover as the only value on its stack. The trampoline calls
that, delegates to it, or raises it so that it reaches a caller.
"""

from __future__ import annotations

import dis
import sys
from types import CodeType, FrameType
from typing import Any, Callable

from . import native, tables
from .flags import SUSPENDS
from .frames import Paused
from .instructions import slot_names
from .lookahead import TRAMPOLINE_FILE
from .settings import MINOR
from .versions import nested_code

_CALL = "def trampoline(): return -handover"
_DELEGATE = "def trampoline(): return (yield from handover)"
_RAISE = "def trampoline(): raise handover"
_KIND_FLAGS = SUSPENDS | 0x100
_INT_MAX = 2**31 - 1

_trampolines: dict[tuple[str, str, int], tuple[CodeType, int]] = {}


class Rewind(native.Handover):
    """Discards frames up to `target`, and there has `resume` give the hook its order."""

    def __init__(self, target: FrameType, resume: Callable[[], tuple[Any, ...]]) -> None:
        super().__init__()
        self.target, self.resume = target, resume

    def order_for(self, frame: FrameType) -> tuple[Any, ...]:
        if frame is self.target:
            return self.resume()
        if is_trampoline(frame.f_code):
            return self, None
        return _divert(frame, self, _RAISE)


def delegate(frame: FrameType, start: Callable[[], Any]) -> tuple[Any, ...]:
    """The order that makes `frame` return what `start` returns, or yield from it."""
    kind = type("Handover", (native.Handover,), {"__neg__": staticmethod(start), "__iter__": staticmethod(start)})
    return _divert(frame, kind(), _source_for(frame.f_code))


def has_room(code: CodeType) -> bool:
    trampoline, _ = _trampoline(_source_for(code), code)
    return trampoline.co_nlocals + trampoline.co_stacksize <= len(slot_names(code)) + code.co_stacksize


def is_trampoline(code: CodeType) -> bool:
    return code.co_filename == TRAMPOLINE_FILE


def _source_for(code: CodeType) -> str:
    return _DELEGATE if code.co_flags & SUSPENDS else _CALL


def _divert(frame: FrameType, handover: BaseException, source: str) -> tuple[Any, ...]:
    if sys.exc_info()[1] is not None:
        for outermost in list(Paused(frame).saved_exceptions().values())[:1]:
            native.set_handled(outermost)  # as the handlers that are skipped would have
    return (handover, None, *_trampoline(source, frame.f_code))


def _trampoline(source: str, replaced: CodeType) -> tuple[CodeType, int]:
    """The code, and the offset at which the handover has just been loaded."""
    key = source, replaced.co_name, replaced.co_flags & _KIND_FLAGS
    if key not in _trampolines:
        (code,) = nested_code(compile(source, TRAMPOLINE_FILE, "exec"))
        steps = list(dis.get_instructions(code))
        landing = next(after.offset for step, after in zip(steps, steps[1:]) if step.opname == "LOAD_GLOBAL")
        flags = code.co_flags & ~_KIND_FLAGS | key[2]
        code = code.replace(co_name=replaced.co_name, co_flags=flags, **_adjustments(code, steps, landing))
        code = _hidden(code, steps) if source == _CALL else code
        native.watched.add(id(code))
        if MINOR >= 12:
            _instrument(code)
        _trampolines[key] = code, landing
    return _trampolines[key]


def _instrument(code: CodeType) -> None:
    """Code is made ready for monitoring at its first instruction, which a trampoline never runs."""
    monitoring = vars(sys)["monitoring"]
    monitoring.set_local_events(native.TOOL, code, monitoring.events.PY_START)
    monitoring.set_local_events(native.TOOL, code, 0)


def _hidden(code: CodeType, steps: list[dis.Instruction]) -> CodeType:
    """Since 3.11 a frame that has not come to a RESUME is left out of stacks and tracebacks, unless a generator's."""
    bytecode = code.co_code
    for step, following in zip(steps, steps[1:]):
        if step.opname == "RESUME":
            resume = bytecode[step.offset : following.offset]
            nothing = bytes([dis.opmap["NOP"], 0]) * (len(resume) // 2)
            # It moves past the end, since code with none at all cannot be monitored.
            bytecode = bytecode[: step.offset] + nothing + bytecode[following.offset :] + resume
    return code.replace(co_code=bytecode)


def _adjustments(code: CodeType, steps: list[dis.Instruction], landing: int) -> dict[str, Any]:
    if MINOR >= 12:
        # The interpreter reckons the exception's offset from the wrong code, so every offset outside is caught.
        below = (-2 * (_INT_MAX + 1), -2, landing, 0, False)
        above = (len(code.co_code), 2 * _INT_MAX, landing, 0, False)
        return {"co_exceptiontable": tables.write_exception_table([below, *tables.read_exception_table(code), above])}
    loads = [step.offset for step in steps if step.opname == "LOAD_CONST"]
    if MINOR == 11 and loads:
        # The interpreter still has the old code's constants, so None comes from a local instead.
        bytecode = bytearray(code.co_code)
        bytecode[loads[0] : loads[0] + 2] = dis.opmap["LOAD_FAST"], 0
        return {"co_code": bytes(bytecode), "co_varnames": ("none",), "co_nlocals": 1}
    return {}
