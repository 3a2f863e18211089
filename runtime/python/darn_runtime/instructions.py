"""Bytecode in one vocabulary for every version, so that old and new code can be compared step by step."""

from __future__ import annotations

import dis
from types import CodeType
from typing import Any

from . import probe
from .flags import DOUBLE_STAR, STAR
from .settings import MINOR

_PREFIXES = {"EXTENDED_ARG", "KW_NAMES", "PRECALL"}
_JUMPS = {"JUMP_FORWARD", "JUMP_ABSOLUTE", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT"}
_IDLE = {"NOP", "NOT_TAKEN", "RESUME", "GEN_START", "COPY_FREE_VARS", "RETURN_GENERATOR"}
_RENAMED = {
    "LOAD_FAST": "LOAD_LOCAL",
    "LOAD_FAST_CHECK": "LOAD_LOCAL",
    "LOAD_FAST_BORROW": "LOAD_LOCAL",
    "LOAD_DEREF": "LOAD_LOCAL",
    "STORE_FAST": "STORE_LOCAL",
    "STORE_DEREF": "STORE_LOCAL",
    "DELETE_FAST": "DELETE_LOCAL",
    "DELETE_DEREF": "DELETE_LOCAL",
    "LOAD_SMALL_INT": "LOAD_CONST",
}
_FUSED = {
    "LOAD_FAST_LOAD_FAST": ("LOAD_FAST", "LOAD_FAST"),
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": ("LOAD_FAST", "LOAD_FAST"),
    "STORE_FAST_LOAD_FAST": ("STORE_FAST", "LOAD_FAST"),
    "STORE_FAST_STORE_FAST": ("STORE_FAST", "STORE_FAST"),
}
# The compiler turns a test round when the layout suits it. `inverted` marks the second of each pair.
_TESTS = {
    "IF_FALSE": ("BRANCH", False),
    "IF_TRUE": ("BRANCH", True),
    "IF_NOT_NONE": ("BRANCH_ON_NONE", False),
    "IF_NONE": ("BRANCH_ON_NONE", True),
}


class Instruction:
    """`op` is CPython's name, or IDLE, JUMP, BRANCH, BRANCH_ON_NONE, or one that ends in _LOCAL."""

    def __init__(self, op: str, value: Any, effect: int, offset: int, line: int) -> None:
        self.op, self.value, self.effect = op, value, effect
        self.offset = offset  # of its first prefix
        self.line = line  # 0 for none
        self.arg = 0
        self.key: object = value  # equal for instructions that do the same
        self.target: int | None = None
        self.jump_effect = effect
        self.inverted = False
        self.can_start = True  # false for the second half of a fused pair


def decode(code: CodeType) -> list[Instruction]:
    decoded: list[Instruction] = []
    prefixes: list[dis.Instruction] = []
    line = 0
    previous = ""
    instructions = list(dis.get_instructions(code))
    in_probes = probe.offsets_in(code, instructions)
    for raw in instructions:
        line = _line_of(raw, line)
        if raw.opname in _PREFIXES:
            prefixes.append(raw)
            continue
        offset = prefixes[0].offset if prefixes else raw.offset
        # A continuation's own prologue makes the cells and the generator.
        is_preamble = previous == "RETURN_GENERATOR" or (raw.opname == "MAKE_CELL" and _are_all_idle(decoded))
        if is_preamble or raw.opname in _IDLE or raw.offset in in_probes:
            decoded.append(Instruction("IDLE", None, 0, offset, line))
        elif raw.opname in _FUSED or raw.opname == "RETURN_CONST":
            decoded += _split(code, raw, offset, line)
        else:
            decoded.append(_translate(code, raw, prefixes, offset, line))
        previous = raw.opname
        prefixes = []
    return decoded


def _are_all_idle(decoded: list[Instruction]) -> bool:
    return all(instruction.op == "IDLE" for instruction in decoded)


def _line_of(raw: Any, previous: int) -> int:
    line: int | None = raw.positions.lineno if MINOR >= 11 else raw.starts_line or previous
    return line or 0


def _local(code: CodeType, opname: str, name: str, offset: int, line: int) -> Instruction:
    op = _RENAMED[opname]
    if opname.startswith("LOAD_FAST") and MINOR >= 13 and name in code.co_cellvars + code.co_freevars:
        op = "LOAD_CLOSURE"
    return Instruction(op, name, {"STORE_LOCAL": -1, "DELETE_LOCAL": 0}.get(op, 1), offset, line)


def _constant(value: object, offset: int, line: int) -> Instruction:
    instruction = Instruction("LOAD_CONST", value, 1, offset, line)
    instruction.key = constant_key(value)
    return instruction


def constant_key(value: object) -> object:
    """Tells 1 from 1.0 and True. Nested code is compared apart from the code that holds it."""
    if isinstance(value, CodeType):
        return CodeType, value.co_name
    if isinstance(value, (tuple, frozenset)):
        return type(value)(constant_key(item) for item in value)
    return type(value), value if isinstance(value, (str, bytes, int)) else repr(value)


def _split(code: CodeType, raw: dis.Instruction, offset: int, line: int) -> list[Instruction]:
    if raw.opname == "RETURN_CONST":
        halves = [_constant(raw.argval, offset, line), Instruction("RETURN_VALUE", None, -1, offset, line)]
    else:
        halves = [_local(code, opname, name, offset, line) for opname, name in zip(_FUSED[raw.opname], raw.argval)]
    halves[1].can_start = False
    return halves


def _translate(
    code: CodeType, raw: dis.Instruction, prefixes: list[dis.Instruction], offset: int, line: int
) -> Instruction:
    op = _RENAMED.get(raw.opname, raw.opname)
    if op == "LOAD_CONST":
        return _constant(raw.argval, offset, line)
    if op.endswith("_LOCAL"):
        return _local(code, raw.opname, raw.argval, offset, line)
    instruction = Instruction(op, raw.argval, dis.stack_effect(raw.opcode, raw.arg, jump=False), offset, line)
    instruction.arg = raw.arg or 0
    instruction.key = raw.argrepr or raw.arg
    for prefix in prefixes:
        if prefix.opname == "PRECALL":
            instruction.effect -= instruction.arg
        elif prefix.opname == "KW_NAMES":
            instruction.key = (raw.arg, code.co_consts[prefix.arg or 0])
    if raw.opcode in dis.hasjrel or raw.opcode in dis.hasjabs:
        _translate_jump(instruction, raw)
    return instruction


def _translate_jump(instruction: Instruction, raw: dis.Instruction) -> None:
    instruction.key = None
    if raw.opname == "END_ASYNC_FOR":  # its argument only tells monitoring which loop has ended
        return
    instruction.target = raw.argval
    instruction.jump_effect = dis.stack_effect(raw.opcode, raw.arg, jump=True)
    if raw.opname in _JUMPS:
        instruction.op = "JUMP"
    elif raw.opname.startswith("POP_JUMP_"):
        instruction.op, instruction.inverted = _TESTS[raw.opname[raw.opname.index("IF_") :]]


def slot_names(code: CodeType) -> list[str]:
    """The variable in each slot of a frame. Before 3.11 an argument that is a cell has two; the later counts."""
    cells = [name for name in code.co_cellvars if MINOR < 11 or name not in code.co_varnames]
    return [*code.co_varnames, *cells, *code.co_freevars]


def parameters(code: CodeType) -> tuple[str, ...]:
    star_flags = bool(code.co_flags & STAR) + bool(code.co_flags & DOUBLE_STAR)
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + star_flags]
