"""The control-flow graph of one code object, with the shape of the value stack at each node."""

from __future__ import annotations

import bisect
from types import CodeType
from typing import Callable, Iterable, NamedTuple

from . import instructions, tables
from .instructions import Instruction
from .settings import MINOR

_ENDS = {"RETURN_VALUE", "RAISE_VARARGS", "RERAISE"}
_NO_INPUT = {
    *("LOAD_CONST", "LOAD_LOCAL", "LOAD_GLOBAL", "LOAD_NAME", "LOAD_CLOSURE", "LOAD_CLASSDEREF", "LOAD_LOCALS"),
    *("LOAD_BUILD_CLASS", "LOAD_ASSERTION_ERROR", "LOAD_COMMON_CONSTANT", "LOAD_FAST_AND_CLEAR", "PUSH_NULL"),
    *("DELETE_LOCAL", "DELETE_NAME", "DELETE_GLOBAL", "SETUP_ANNOTATIONS", "MAKE_CELL", "IDLE", "JUMP"),
    *("COPY", "DUP_TOP", "DUP_TOP_TWO", "IMPORT_FROM", "GET_ANEXT", "GET_LEN", "BEGIN_FINALLY", "CALL_FINALLY"),
}
_NO_OUTPUT = ("STORE_", "DELETE_", "POP_", "BRANCH", "END_FOR", "END_ASYNC_FOR", "JUMP_IF_NOT_EXC_MATCH", *_ENDS)
_ROTATIONS = {"ROT_TWO": 2, "ROT_THREE": 3, "ROT_FOUR": 4}
_ACCUMULATORS = {"LIST_APPEND", "LIST_EXTEND", "SET_ADD", "SET_UPDATE", "MAP_ADD", "DICT_UPDATE", "DICT_MERGE"}
# Inputs of the instructions whose stack effect does not tell them.
_INPUTS = {
    "JUMP_IF_TRUE_OR_POP": 1,
    "JUMP_IF_FALSE_OR_POP": 1,
    "IMPORT_STAR": 1,
    "UNPACK_SEQUENCE": 1,
    "LOAD_SUPER_ATTR": 3,
    "CHECK_EG_MATCH": 2,
    "CLEANUP_THROW": 4 if MINOR >= 15 else 3,
}
# How much of the stack an iterator takes.
ITERATOR_SLOTS = 2 if MINOR >= 15 else 1
_EXCEPTION_SLOTS = 6

TRY, HANDLER, FINALLY = "try", "handler", "finally"
SAVED = "saved:"


class Block(NamedTuple):
    """TRY, before 3.11: `target` is its handler.

    HANDLER: an exception is being handled, and the one before it is saved at `level`.
    FINALLY, in 3.8: a `finally` entered with no exception, and `target` is where it returns to, if anywhere.
    """

    kind: str
    level: int
    target: int = -1


class Node:
    """An instruction in one context. Only 3.8, whose `finally` is a subroutine, has more than one."""

    __slots__ = ("blocks", "catch_depth", "handler", "instruction", "low", "next", "number", "previous", "stack")

    def __init__(self, instruction: Instruction, stack: tuple[str, ...], blocks: tuple[Block, ...]) -> None:
        self.instruction = instruction
        self.number = 0  # its place among the flow's nodes, which is the same when the flow is made again
        self.stack = stack  # for each slot, the kind of instruction that filled it
        self.blocks = blocks
        self.low = len(stack) - _inputs(instruction)  # the slots below this are left alone
        self.next: list[Node] = []
        self.handler: Node | None = None
        self.catch_depth = 0  # the slots that its handler keeps
        self.previous: list[Node] = []

    def successors(self) -> list[Node]:
        return [*self.next, self.handler] if self.handler else self.next


def _inputs(instruction: Instruction) -> int:
    op = instruction.op
    if op in _NO_INPUT:
        return 0
    if op in _ACCUMULATORS:
        return instruction.arg - instruction.effect
    if op in ("SWAP", "ROT_N"):
        return instruction.arg
    if op in ("FOR_ITER", "SEND"):
        return ITERATOR_SLOTS + (op == "SEND")
    if op.startswith(_NO_OUTPUT):
        return -instruction.effect
    if op.startswith("BUILD_"):
        return 1 - instruction.effect
    return _ROTATIONS.get(op) or _INPUTS.get(op) or max(1, 1 - instruction.effect)


def _stack_after(node: Node, effect: int) -> tuple[str, ...]:
    stack, instruction = node.stack, node.instruction
    depth = len(stack) + effect
    if instruction.op == "SWAP":
        swapped = list(stack)
        swapped[-1], swapped[-instruction.arg] = swapped[-instruction.arg], swapped[-1]
        return tuple(swapped)
    kind = SAVED + instruction.value if instruction.op == "LOAD_FAST_AND_CLEAR" else instruction.op
    keeps_inputs = instruction.op in _ACCUMULATORS or instruction.op in ("FOR_ITER", "SEND")
    kept = stack[: min(depth, len(stack) if keeps_inputs else max(node.low, 0))]
    return kept + (kind,) * (depth - len(kept))


class Flow:
    def __init__(self, code: CodeType) -> None:
        self.code = code
        self._instructions = instructions.decode(code)
        self._offsets = [instruction.offset for instruction in self._instructions]
        self._table = tables.read_exception_table(code)
        self._by_context: dict[tuple[int, tuple[Block, ...]], Node] = {}
        self._pending: list[tuple[int, Node]] = []
        self.entry = self._node(0, (), ())
        while self._pending:
            self._connect(*self._pending.pop())
        self.nodes = sorted(self._by_context.values(), key=lambda node: (node.instruction.offset, len(node.stack)))
        self._by_offset: dict[int, list[Node]] = {}
        for number, node in enumerate(self.nodes):
            node.number = number
            if node.instruction.can_start:
                self._by_offset.setdefault(node.instruction.offset, []).append(node)
            for successor in node.successors():
                successor.previous.append(node)
        self._node_offsets = list(self._by_offset)

    def starting_at(self, offset: int) -> list[Node]:
        return self._by_offset.get(offset, [])

    def at(self, offset: int) -> list[Node]:
        """The contexts of the instruction that a frame is in, or last ran."""
        index = bisect.bisect_right(self._node_offsets, offset) - 1
        return self._by_offset[self._node_offsets[index]] if index >= 0 else [self.entry]

    def next_at(self, offset: int) -> Node | None:
        """The node that a frame is about to run, if it stands exactly there or at a jump to it."""
        index = self._index(offset)
        if index < len(self._offsets) and self._instructions[index].op == "JUMP":
            offset = self._instructions[index].target or 0
        nodes = self.starting_at(offset)
        return nodes[0] if len(nodes) == 1 else None

    def offset_of(self, index: int) -> int:
        return self._offsets[index]

    def _index(self, offset: int) -> int:
        return bisect.bisect_left(self._offsets, offset)

    def _node(self, index: int, stack: tuple[str, ...], blocks: tuple[Block, ...]) -> Node:
        """The first node from `index` on that does anything."""
        skipped = set()
        while index not in skipped:
            skipped.add(index)
            instruction = self._instructions[index]
            if instruction.op == "JUMP":
                index = self._index(instruction.target or 0)
                continue
            if instruction.op == "SETUP_FINALLY":
                blocks += (Block(TRY, len(stack), self._index(instruction.target or 0)),)
            elif instruction.op == "POP_BLOCK":
                blocks = blocks[:-1]
            elif instruction.op != "IDLE":
                break
            index += 1
        if (index, blocks) not in self._by_context:
            node = self._by_context[index, blocks] = Node(self._instructions[index], stack, blocks)
            self._pending.append((index, node))
        return self._by_context[index, blocks]

    def _connect(self, index: int, node: Node) -> None:
        instruction = node.instruction
        self._connect_handler(node)
        if instruction.op in _ENDS or instruction.op in ("JUMP", "IDLE"):
            return
        if MINOR == 8 and self._connect_finally(index, node):
            return
        node.next = [self._node(index + 1, _stack_after(node, instruction.effect), self._blocks_after(node))]
        if instruction.target is not None and not instruction.op.startswith("SETUP_"):
            stack = _stack_after(node, instruction.jump_effect)
            node.next.append(self._node(self._index(instruction.target), stack, node.blocks))
        if instruction.inverted:
            node.next.reverse()

    def _blocks_after(self, node: Node) -> tuple[Block, ...]:
        op, depth = node.instruction.op, len(node.stack)
        if op == "PUSH_EXC_INFO":
            return (*node.blocks, Block(HANDLER, depth - 1))
        if op in ("SETUP_WITH", "SETUP_ASYNC_WITH"):
            level = depth if op == "SETUP_WITH" else depth - 1
            return (*node.blocks, Block(TRY, level, self._index(node.instruction.target or 0)))
        if op == "POP_EXCEPT" or (op == "END_ASYNC_FOR" and MINOR < 11):
            return node.blocks[:-1]
        return node.blocks

    def _connect_handler(self, node: Node) -> None:
        if MINOR >= 11:
            entry = tables.entry_at(self._table, node.instruction.offset)
            if entry and entry[3] <= len(node.stack):  # 3.15 also covers a last return, which cannot fail
                _, _, target, node.catch_depth, pushes_place = entry
                stack = node.stack[: node.catch_depth] + ("CATCH",) * (1 + pushes_place)
                blocks = tuple(block for block in node.blocks if block.level < node.catch_depth)
                node.handler = self._node(self._index(target), stack, blocks)
            return
        tries = [position for position, block in enumerate(node.blocks) if block.kind == TRY]
        if tries:
            _, node.catch_depth, target = node.blocks[tries[-1]]
            stack = node.stack[: node.catch_depth] + ("CATCH",) * _EXCEPTION_SLOTS
            node.handler = self._node(target, stack, (*node.blocks[: tries[-1]], Block(HANDLER, node.catch_depth)))

    def _connect_finally(self, index: int, node: Node) -> bool:
        """3.8 enters a `finally` with one slot or with six, and the same instructions leave either."""
        instruction, stack, blocks = node.instruction, node.stack, node.blocks
        op, outer = instruction.op, blocks[:-1]
        if op in ("BEGIN_FINALLY", "CALL_FINALLY"):
            is_call = op == "CALL_FINALLY"
            start = self._index(instruction.target or 0) if is_call else index + 1
            block = Block(FINALLY, len(stack), index + 1 if is_call else -1)
            node.next = [self._node(start, (*stack, op), (*blocks, block))]
            return True
        if op not in ("END_FINALLY", "POP_FINALLY", "WITH_CLEANUP_START", "WITH_CLEANUP_FINISH"):
            return False
        kind, level, target = blocks[-1]
        node.low = level - 1 if op == "WITH_CLEANUP_START" else level
        if op == "END_FINALLY" and kind == FINALLY:
            node.next = [self._node(index + 1 if target < 0 else target, stack[:level], outer)]
        elif op == "POP_FINALLY":
            node.next = [self._node(index + 1, stack[:level] + (op,) * instruction.arg, outer)]
        elif op == "WITH_CLEANUP_START":
            moved = stack[: level - 1] + stack[level:] if kind == FINALLY else stack
            node.next = [self._node(index + 1, (*moved, op, op), (*outer, Block(kind, level - 1, target)))]
        elif op == "WITH_CLEANUP_FINISH":
            node.next = [self._node(index + 1, stack[:-2], blocks)]
            if kind == HANDLER:  # the exception may have been swallowed
                node.next.append(self._node(index + 1, (*stack[:level], op), (*outer, Block(FINALLY, level))))
        return True


def reach(starts: Iterable[Node], step: Callable[[Node], Iterable[Node]]) -> set[Node]:
    """The starts, and all that steps lead to from them."""
    seen = set(starts)
    pending = list(seen)
    while pending:
        for node in step(pending.pop()):
            if node not in seen:
                seen.add(node)
                pending.append(node)
    return seen


def starts_line(node: Node) -> bool:
    line = node.instruction.line
    return bool(line) and (not node.previous or any(other.instruction.line != line for other in node.previous))


_flows: dict[int, Flow] = {}


def flow_of(code: CodeType) -> Flow:
    return _flows.get(id(code)) or _flows.setdefault(id(code), Flow(code))


def forget_flows() -> None:
    """Flows are large. What outlives a repair names a node by its number."""
    _flows.clear()
