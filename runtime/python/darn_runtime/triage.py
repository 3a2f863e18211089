"""Reads a frame's handlers, to see cheaply that an exception is handled or was raised on purpose.

It runs none of the program's code. Whatever it cannot read passes, and a look ahead decides.
"""

from __future__ import annotations

import opcode
import sys

from . import native, settings, sinks, tables
from .settings import MINOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType, FrameType
    from typing import Any

    # Its name, its argument, and the offset of the next.
    Instruction = tuple[str, int, int]

# The kinds of site: see sites.h.
PASSES, KEEPS, DOUBTFUL = 1, 2, 3

_MATCH_TESTS = ("CHECK_EXC_MATCH", "JUMP_IF_NOT_EXC_MATCH", "COMPARE_OP")
# Where a generator stands when an exception is thrown into it.
_RECEIVERS = ("YIELD_VALUE", "RETURN_GENERATOR", "RESUME", "POP_TOP")
_PADDING = ("PUSH_EXC_INFO", "DUP_TOP", "NOP", "NOT_TAKEN")
_EXCEPTION_MATCH = 10  # the comparison that 3.8 tests a clause with
_SETUP_FINALLY = opcode.opmap.get("SETUP_FINALLY")


class _Unreadable(Exception):
    pass


def classify(frame: FrameType, error: BaseException) -> int:
    code = frame.f_code
    if sinks.is_answer(error):
        return KEEPS
    if sinks.is_sink(code) or sinks.is_carrier(code) or sinks.is_relay(code):
        return DOUBTFUL
    was_thrown_in = frame.f_lasti < 0 or operation_at(frame) in _RECEIVERS
    if was_thrown_in or _is_missing_from_library(error) or (is_deliberate(frame) and not settings.REPAIR_RAISES):
        return KEEPS
    keeper = next(filter(None, (_keeper(frame, start, error) for start in _handlers(frame))), None)
    if keeper is None:
        return PASSES
    return DOUBTFUL if _is_library(code) and issubclass(Exception, keeper) else KEEPS


def _is_library(code: CodeType) -> bool:
    """Where a library catches everything, it may only mean to report it, or to answer with a 500."""
    return "-packages/" in code.co_filename and native.own_path(code) is None


def is_sure_to_escape(frame: FrameType | None, error: BaseException) -> bool:
    """There is no handler on the stack, and it is not a kind that C code often stops."""
    while frame is not None and next(_handlers(frame), None) is None:
        frame = frame.f_back
    return frame is None and not isinstance(error, (AttributeError, IndexError, StopIteration))


def operation_at(frame: FrameType) -> str:
    return operation(frame.f_code, frame.f_lasti)


def operation(code: CodeType, offset: int) -> str:
    """Empty for the frames that Cython makes up, which have no bytecode."""
    return opcode.opname[code.co_code[max(offset, 0)]] if code.co_code else ""


def is_deliberate(frame: FrameType) -> bool:
    return operation_at(frame) == "RAISE_VARARGS" and native.own_path(frame.f_code) is not None


def _is_missing_from_library(error: BaseException) -> bool:
    """Like an ImportError, this says that the library installed is not the one that the program was written for."""
    message = error.args[0] if type(error) is AttributeError and error.args else None
    if type(message) is not str or not message.startswith("module '"):
        return False
    module = sys.modules.get(message.split("'")[1])
    file = vars(module).get("__file__") if type(module) is type(sys) else None
    return type(file) is not str or native.own_path(classify.__code__.replace(co_filename=file)) is None


def _handlers(frame: FrameType) -> Iterator[int]:
    """The offsets of the handlers around the frame's place, innermost first."""
    if MINOR < 11:
        yield from (handler for kind, handler, _ in reversed(native.read_blocks(frame)) if kind == _SETUP_FINALLY)
        return
    entries = tables.read_exception_table(frame.f_code)
    offset = frame.f_lasti
    for _ in entries:
        entry = tables.entry_at(entries, offset)
        if entry is None:
            return
        offset = entry[2]
        yield offset


def _instructions(code: CodeType, offset: int) -> Iterator[Instruction]:
    bytecode = code.co_code
    argument = 0
    while offset < len(bytecode):
        name, argument = opcode.opname[bytecode[offset]], argument << 8 | bytecode[offset + 1]
        offset += 2
        while MINOR >= 11 and offset < len(bytecode) and bytecode[offset] == 0:
            offset += 2
        if name != "EXTENDED_ARG":
            if name not in _PADDING:
                yield name, argument, offset
            argument = 0


def _keeper(frame: FrameType, offset: int, error: BaseException) -> Any:
    """What the first clause here that matches names. None if there is none, or it raises the exception again."""
    while True:
        instructions = _instructions(frame.f_code, offset)
        try:
            wanted, next_clause = _read_clause(frame, instructions)
            if issubclass(type(error), wanted):  # type: ignore[arg-type]
                return None if _raises_again(instructions, next_clause) else wanted
        except (_Unreadable, TypeError, LookupError):
            return None
        assert next_clause is not None
        offset = next_clause


def _read_clause(frame: FrameType, instructions: Iterator[Instruction]) -> tuple[object, int | None]:
    """What an `except` names, and where the next one begins."""
    stack: list[object] = []
    for name, argument, following in instructions:
        if name == "POP_TOP" and not stack:
            return BaseException, None
        if name in _MATCH_TESTS:
            if name == "COMPARE_OP" and (MINOR > 8 or argument != _EXCEPTION_MATCH):
                break
            if name != "JUMP_IF_NOT_EXC_MATCH":
                name, argument, following = next(instructions)
            return stack.pop(), argument if MINOR < 10 else 2 * argument + (following if MINOR > 10 else 0)
        if name == "BUILD_TUPLE":
            stack[-argument:] = [tuple(stack[-argument:])]
        elif name == "LOAD_ATTR":
            stack.append(_attribute(stack.pop(), frame.f_code.co_names[argument >> (MINOR >= 12)]))
        else:
            stack.append(_load(frame, name, argument))
    raise _Unreadable


def _attribute(owner: object, name: str) -> object:
    if type(owner) is not type(opcode) and type(owner) is not type:
        raise _Unreadable
    return vars(owner)[name]


def _load(frame: FrameType, name: str, argument: int) -> object:
    code = frame.f_code
    if name in ("LOAD_GLOBAL", "LOAD_NAME"):
        key = code.co_names[argument >> (MINOR >= 11 and name == "LOAD_GLOBAL")]
        return frame.f_globals[key] if key in frame.f_globals else frame.f_builtins[key]
    if name in ("LOAD_FAST", "LOAD_FAST_BORROW"):
        return native.read_slots(frame, argument, argument + 1)[0]
    if name == "LOAD_DEREF":
        slot = argument + (code.co_nlocals if MINOR < 11 else 0)
        return native.read_slots(frame, slot, slot + 1)[0].cell_contents
    raise _Unreadable


def _raises_again(clause: Iterator[Instruction], end: int | None) -> bool:
    """A bare `raise`, or one of a variable. To raise a new exception is to handle the first.

    Where a bare `except` ends is not known, so all the code after its start is read.
    """
    previous = ""
    for name, argument, following in clause:
        if name == "RAISE_VARARGS" and (argument == 0 or "LOAD_FAST" in previous or previous == "LOAD_NAME"):
            return True
        if end is not None and following >= end:
            break
        previous = name
    return False
