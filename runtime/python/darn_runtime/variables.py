"""Which variables a stretch of code writes, and which of them are needed later."""

from __future__ import annotations

from types import CodeType
from typing import Callable, Iterable

from .flow import SAVED, Flow, Node, reach
from .instructions import parameters, slot_names
from .pairing import Pairing

_WRITES = {"STORE_LOCAL", "DELETE_LOCAL", "STORE_NAME", "DELETE_NAME"}
_READS = {
    *("LOAD_LOCAL", "DELETE_LOCAL", "LOAD_CLOSURE", "LOAD_CLASSDEREF", "LOAD_FROM_DICT_OR_DEREF"),
    *("LOAD_NAME", "DELETE_NAME"),
}
_READ_EVERYTHING = {"locals", "vars", "globals", "eval", "exec"}


def _is_shadowed(node: Node, name: str, above: int) -> bool:
    """Since 3.12 a comprehension borrows its variable's slot, and keeps the real value on the stack."""
    return SAVED + name in node.stack[above:]


def written(region: Iterable[Node], depth: int) -> set[str]:
    return {
        node.instruction.value
        for node in region
        if node.instruction.op in _WRITES and not _is_shadowed(node, node.instruction.value, depth)
    }


def _global_names(code: CodeType) -> set[str]:
    nested = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return {name for inner in nested for name in (*inner.co_names, *_global_names(inner))}


def is_needed(flow: Flow, start: Node, name: str, dynamic_reads: bool = True) -> bool:
    """Whether some path from `start` reads the variable before writing it."""
    depth = len(start.stack)
    is_shared = dynamic_reads and (_was_captured(start, name) or name in flow.code.co_freevars)
    is_global = dynamic_reads and flow.code.co_name == "<module>" and name in _global_names(flow.code)

    def concerns(node: Node) -> bool:
        return node.instruction.value == name and not _is_shadowed(node, name, depth)

    def reads(node: Node) -> bool:
        op = node.instruction.op
        if op in ("LOAD_GLOBAL", "LOAD_NAME") and node.instruction.value in _READ_EVERYTHING:
            return dynamic_reads
        is_call = op.startswith("CALL") or op == "RETURN_VALUE"
        return (op in _READS and concerns(node)) or (is_call and (is_shared or is_global))

    def step(node: Node) -> list[Node]:
        return [] if node.instruction.op in _WRITES and concerns(node) else node.successors()

    return any(reads(node) for node in reach([start], step))


def _was_captured(node: Node, name: str) -> bool:
    earlier = reach(node.previous, lambda other: other.previous)
    return any(other.instruction.op == "LOAD_CLOSURE" and other.instruction.value == name for other in earlier)


def _is_always_bound(flow: Flow, node: Node, name: str) -> bool:
    def binds(other: Node) -> bool:
        return other.instruction.op == "STORE_LOCAL" and other.instruction.value == name

    unbound = reach([node], lambda later: [other for other in later.previous if not binds(other)])
    if any(other.instruction.op == "DELETE_LOCAL" and other.instruction.value == name for other in unbound - {node}):
        return False
    return flow.entry not in unbound or name in parameters(flow.code) or name in flow.code.co_freevars


def can_cross(pairing: Pairing, node: Node, is_definable: Callable[[str], bool]) -> bool:
    """Whether a frame that has run old code in place of new has every variable that the new code counts on."""
    entry = pairing.entry_point(node)
    assert entry is not None
    old_names = slot_names(pairing.old.code)
    for name in slot_names(pairing.new.code):
        is_supplied = name not in old_names and is_definable(name)
        if not is_supplied and is_needed(pairing.new, entry, name, dynamic_reads=False):
            is_counted_on = _is_always_bound(pairing.new, entry, name)
            if name not in old_names or (is_counted_on and not _is_always_bound(pairing.old, node, name)):
                return False
    return True
