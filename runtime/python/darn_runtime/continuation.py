"""Runs code from the middle, with the variables and the value stack of a frame that has stopped.

Before 3.11 the new frame is simply placed. Later, the code gets a prologue that makes room on the stack,
has `_fill` write the real values, and jumps.
"""

from __future__ import annotations

import _thread
import functools
import opcode
import sys
from types import CellType, CodeType, FrameType
from typing import AbstractSet, Any, Callable

from . import native, tables, tracing, versions
from .flags import COROUTINE, GENERATOR, STAR_ARGUMENTS, SUSPENDS
from .flow import FINALLY, HANDLER, TRY, Node
from .frames import EXCEPT_HANDLER, Paused, contents
from .instructions import slot_names
from .settings import MINOR
from .versions import Routine, Running


class _Entry:
    """Negating this calls `native.enter`, with an instruction that is the same in every version."""

    __neg__ = staticmethod(native.enter)


class State:
    """All that a continuation needs from a frame, with `depth` slots of its stack."""

    def __init__(self, paused: Paused, depth: int, forgotten: AbstractSet[str] = frozenset()) -> None:
        code = paused.frame.f_code
        self.names = set(slot_names(code))
        self.cells = {*code.co_cellvars, *code.co_freevars} - forgotten
        self.slots = {name: slot for name, slot in paused.slots(depth).items() if name not in forgotten}
        self.stack = paused.stack(depth)
        self.globals = paused.frame.f_globals
        # Before 3.13 a function's frame keeps the dict that locals() gave, and with none would be given the globals.
        namespace = native.namespace_of(paused.frame)
        self.namespace = {} if namespace is None else namespace
        left = [saved for level, saved in paused.saved_exceptions().items() if level >= depth]
        self.handled = left[0] if left else sys.exc_info()[1]

    def slot_for(self, code: CodeType, name: str) -> Any:
        """A patch can turn a plain variable into a cell, or back."""
        slot = self.slots.get(name, native.EMPTY)
        if name not in code.co_cellvars + code.co_freevars:
            return contents(slot) if name in self.cells else slot
        if name in self.cells:
            return slot
        return CellType() if slot is native.EMPTY else CellType(slot)


_continuations: dict[tuple[Routine, int, bool], Running] = {}
_arrivals: dict[tuple[int, int], tuple[Routine, Node, State, BaseException | None]] = {}
on_arrival: Callable[[FrameType], None] | None = None  # for the judges, in forks


def prepare(routine: Routine, node: Node, state: State, error: BaseException | None = None) -> tuple[Running, Any]:
    """The code, and a function that runs it or gives its generator. With `error`, it begins by raising that."""
    key = routine, node.number, error is not None
    if key not in _continuations:
        code = _as_it_is(routine) if MINOR < 11 else _with_prologue(routine, node, error is not None)
        tracing.continuations.add(id(code))
        _continuations[key] = versions.register(code, routine, len(code.co_code) - len(routine.reference.co_code))
    running = _continuations[key]
    code = running.code
    _arrivals[_thread.get_ident(), id(code)] = routine, node, state, error
    closure = tuple(CellType() for _ in code.co_freevars) or None
    suspends = bool(code.co_flags & SUSPENDS)
    return running, functools.partial(
        native.launch, code, state.globals, state.namespace, closure, code.co_argcount, suspends
    )


def _fill(frame: FrameType) -> BaseException | None:
    code = frame.f_code
    routine, node, state, error = _arrivals.pop((_thread.get_ident(), id(code)))
    names = slot_names(code)
    variables = [native.EMPTY if name in names[i + 1 :] else state.slot_for(code, name) for i, name in enumerate(names)]
    stack = state.stack
    blocks = [block for block in node.blocks if error is None or block.level < len(stack) or block.kind == TRY]
    for block in blocks:
        if block.kind == FINALLY and block.target >= 0:
            stack[block.level] = routine.flow.offset_of(block.target)
    native.write_slots(frame, variables + stack, len(variables) + (len(stack) if MINOR >= 11 else 0))
    if MINOR < 11:
        rows = [
            (opcode.opmap["SETUP_FINALLY"], routine.flow.offset_of(target), level)
            if kind == TRY
            else (EXCEPT_HANDLER, -2, level)
            for kind, level, target in blocks
            if kind != FINALLY
        ]
        native.place(frame, node.instruction.offset + (2 if error else 0), len(stack), rows)
    if any(block.kind == HANDLER for block in blocks):
        native.set_handled(state.handled)
    if on_arrival:
        on_arrival(frame)
    return error


def _as_it_is(routine: Routine) -> CodeType:
    """It runs in a plain generator whatever its kind. The flag of an asynchronous one makes it wrap what it yields."""
    flags = routine.reference.co_flags
    return routine.copy(co_flags=flags & ~COROUTINE | GENERATOR if flags & COROUTINE else flags)


def _assemble(name: str, argument: int = 0) -> bytes:
    number = opcode.opmap[name]
    cache_sizes = getattr(opcode, "_inline_cache_entries")  # noqa: B009 (the stubs lack it)
    caches = cache_sizes.get(name, 0) if MINOR >= 13 else cache_sizes[number]
    *high, low = argument.to_bytes(max(1, (argument.bit_length() + 7) // 8), "big")
    prefixes = b"".join(bytes([opcode.opmap["EXTENDED_ARG"], byte]) for byte in high)
    return prefixes + bytes([number, low]) + bytes(2 * caches)


def _with_prologue(routine: Routine, node: Node, throws: bool) -> CodeType:
    reference = routine.reference
    suspends = reference.co_flags & SUSPENDS
    depth = node.catch_depth if throws else len(node.stack)
    opening = _assemble("COPY_FREE_VARS", len(reference.co_freevars)) if reference.co_freevars else b""
    opening += _assemble("RETURN_GENERATOR") + _assemble("POP_TOP") if suspends else b""
    opening += _assemble("RESUME") + _assemble("LOAD_CONST", len(reference.co_consts)) * (depth + 1)
    filling = _assemble("UNARY_NEGATIVE")
    leaving = _assemble("POP_TOP") + _assemble("JUMP_FORWARD", node.instruction.offset // 2 + 1)
    padding = _assemble("NOP")  # never run: its line entry undoes the one for `filling`
    shift = len(opening + filling + leaving + padding)

    old_entries = tables.read_exception_table(reference)
    entries = [(start + shift, end + shift, to + shift, *rest) for start, end, to, *rest in old_entries]
    around = tables.entry_at(old_entries, node.instruction.offset)
    if throws and around:
        entries.insert(0, (len(opening), len(opening + filling), around[2] + shift, *around[3:]))
    line_change = node.instruction.line - reference.co_firstlineno if throws else None
    lines = tables.line_entries(len(opening)) + tables.line_entries(len(filling), line_change)
    lines += tables.line_entries(len(leaving)) + tables.line_entries(len(padding), line_change and -line_change)

    return routine.copy(
        _Entry(),
        co_code=opening + filling + leaving + padding + reference.co_code,
        co_exceptiontable=tables.write_exception_table(entries),  # type: ignore[arg-type]
        co_linetable=lines + reference.co_linetable,
        co_stacksize=reference.co_stacksize + 1,
        # A coroutine's frame passes on whatever its delegate yields, so a plain generator serves for every kind.
        co_flags=reference.co_flags & ~(SUSPENDS | STAR_ARGUMENTS) | (GENERATOR if suspends else 0),
        co_argcount=min(reference.co_argcount, 1),  # super() wants a first argument
        co_posonlyargcount=0,
        co_kwonlyargcount=0,
    )


native.set_filler(_fill)
