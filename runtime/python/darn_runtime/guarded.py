"""Finds test-and-set: code that a rerun skipped, but that the first run may have run and so turned off.

    if key not in seen:     # false now, because the first run made it so
        seen.add(key)

The rerun notes the old places that each condition reads, its callees included. If the code that the condition
skipped could write one of them, the rewind is not exact. Places are compared by name.
"""

from __future__ import annotations

import os
from types import FrameType, FunctionType, MethodType
from typing import Any, Iterable, Iterator

from . import native, purity
from .flow import Flow, Node, flow_of, reach
from .frames import Paused
from .instructions import parameters

_FILES = "the file system"
_FILE_QUERIES = {"stat", "lstat", "access", "listdir", "scandir", "open", "readlink", "_path_exists", "_path_isfile"}
_FILE_WRITERS = {
    *("open", "mkdir", "makedirs", "touch", "write_text", "write_bytes", "rename", "unlink", "rmdir", "rmtree"),
    *("symlink", "symlink_to", "link", "copyfile", "move", "mknod", "mkfifo"),
}
_CHANGING_METHODS = {
    *purity.MUTATORS,
    "set",
    "set_result",
    "put_nowait",
    "acquire",
    "cancel",
    "close",
    "start",
    "register",
}
_NAMESPACES = {"vars", "globals", "__dict__"}
_ANYTHING = "*"
_NAME_LOADS = {"LOAD_GLOBAL", "LOAD_NAME", "LOAD_LOCAL"}
_ATTRIBUTE_LOADS = {"LOAD_ATTR", "LOAD_METHOD"}
_ITEM_STORES = {"STORE_SUBSCR": 2, "DELETE_SUBSCR": 2, "STORE_SLICE": 3}
# In the rest of the standard library, a test-and-set fills a cache.
_CONTAINER_MODULES = {"collections", "collections.abc", "_collections_abc", "os", "queue", "threading", "configparser"}
_CALL_DEPTH = 4
_STANDARD_LIBRARY = os.path.dirname(os.__file__)


class Reads:
    """What one frame has read since its last statement, and what went into each of its variables."""

    def __init__(self, caller: Reads | None) -> None:
        self.caller = caller
        self.recent: set[str] = set()
        self.in_all: set[str] = set()
        self.sources: dict[str, set[str]] = {}
        self.handler: Node | None = None  # of the last node that ran
        self.record: _Record | None = None


class _Record:
    """What all the frames of one code object did."""

    def __init__(self, flow: Flow, frame: FrameType, containers: dict[str, object]) -> None:
        self.flow, self.globals = flow, frame.f_globals
        self.ran: set[Node] = set()
        self.ends: set[Node] = set()
        self.guards: dict[Node, set[str]] = {}  # the start of a branch: what was read to choose it, or not to
        self.aliases: dict[str, set[str]] = {}  # a variable that held something old: where that came from
        self.containers = containers  # the old ones that any frame has read, by name
        self.known: dict[str, Any] = {}  # the last value seen in each variable


class GuardedWrites:
    def __init__(self) -> None:
        self._records: dict[int, _Record] = {}
        self._containers: dict[str, object] = {}
        self._current: Reads | None = None

    def enter(self) -> Reads:
        self._current = Reads(self._current)
        return self._current

    def leave(self, reads: Reads, last: Node | None) -> None:
        self._current = reads.caller
        if reads.caller:
            reads.caller.recent |= reads.in_all | reads.recent
        if reads.record and last:
            is_return = last.instruction.op == "RETURN_VALUE" or any(
                n.instruction.op == "RETURN_VALUE" for n in last.next
            )
            returns = [node for node in reads.record.flow.nodes if node.instruction.op == "RETURN_VALUE"]
            reads.record.ends.update(returns if is_return and not reads.record.ends & set(returns) else (last,))

    def note(self, reads: Reads, flow: Flow, node: Node, frame: FrameType, operands: list[Any]) -> None:
        if reads.record is None:
            reads.record = self._records.setdefault(id(flow), _Record(flow, frame, self._containers))
        record = reads.record
        # A fused pair of instructions is reported once.
        for part in (node, *(later for later in node.next if not later.instruction.can_start)):
            record.ran.add(part)
            self._note_reads(reads, record, part, frame, operands)

    def _note_reads(self, reads: Reads, record: _Record, node: Node, frame: FrameType, operands: list[Any]) -> None:
        op, name = node.instruction.op, node.instruction.value
        if reads.handler and reads.handler is not node.handler:  # a `try` is a condition too
            record.guards.setdefault(reads.handler, set()).update(reads.recent)
        reads.handler = node.handler
        if op in ("LOAD_GLOBAL", "LOAD_NAME") or (op == "LOAD_LOCAL" and name in frame.f_code.co_freevars):
            reads.recent.add(name)
            self._note_container(name, record.globals.get(name))
        elif op == "LOAD_LOCAL":
            reads.recent |= reads.sources.get(name, set())
            value = record.known[name] = Paused(frame).variables().get(name)
            if purity.is_old_mutable(value):
                reads.recent.add(name)
                self._note_container(name, value)
                record.aliases.setdefault(name, set()).update(reads.sources.get(name, ()))
        elif op in _ATTRIBUTE_LOADS and _holds_something_old(operands[-1], name):
            reads.recent.add(name)
        elif op.startswith("CALL") and operands:
            reads.recent |= _read_by_call(operands)

        is_branch = len(node.next) > 1
        if is_branch or op.startswith(("STORE_", "POP_TOP", "RETURN_")):
            for start in (*(node.next if is_branch else ()), *filter(None, [node.handler])):
                record.guards.setdefault(start, set()).update(reads.recent)
            if op in ("STORE_LOCAL", "STORE_NAME"):
                reads.sources[name] = set(reads.recent)
            reads.in_all |= reads.recent
            if op != "FOR_ITER":
                reads.recent = set()

    def _note_container(self, name: str, value: object) -> None:
        if isinstance(value, purity.CONTAINERS) and native.is_old(value):
            self._containers[name] = value

    def conflict(self, ends: list[tuple[Flow, Node]], rewound: tuple[Flow, frozenset[Node]]) -> str | None:
        for flow, node in ends:
            if id(flow) in self._records:
                self._records[id(flow)].ends.add(node)
        for record in self._records.values():
            if _is_trusted(record.flow.code.co_filename, record.globals):
                continue
            possible = reach(record.ends, lambda node: node.previous) - record.ran
            if record.flow is rewound[0]:
                possible &= rewound[1] | _if_returned(record, possible)
            for start, read in record.guards.items():
                if start in possible:
                    skipped = reach([start], lambda node, possible=possible: [n for n in node.next if n in possible])  # type: ignore[misc]
                    written = _writes(record.flow, skipped, record, _CALL_DEPTH)
                    clash = read if _ANYTHING in written else read & written
                    if clash:
                        place = min(clash) if min(clash) == _FILES else f"`{min(clash)}`"
                        return f"tests {place}, which it may have set itself"
        return None


def _if_returned(record: _Record, possible: set[Node]) -> set[Node]:
    """The rewound function may also have called itself."""
    return possible if any(node.instruction.op == "RETURN_VALUE" for node in record.ends) else set()


def _is_trusted(filename: str, namespace: dict[str, Any]) -> bool:
    is_standard = filename.startswith((_STANDARD_LIBRARY, "<frozen")) and "-packages/" not in filename
    return is_standard and namespace.get("__name__") not in _CONTAINER_MODULES


def _holds_something_old(owner: object, name: str) -> bool:
    if purity.is_old_mutable(owner):
        return True
    try:
        return purity.is_old_mutable(object.__getattribute__(owner, "__dict__").get(name))
    except (AttributeError, TypeError):
        return False


def _read_by_call(operands: list[Any]) -> set[str]:
    function = operands[1] if operands[0] is native.EMPTY else operands[0]
    if type(function) is not type(len):
        return set()
    if function.__name__ in _FILE_QUERIES:
        return {_FILES}
    is_by_name = function.__name__ in ("hasattr", "getattr")
    return {operand for operand in operands if is_by_name and type(operand) is str}


def _chain(node: Node, slot: int) -> list[str]:
    """The names in `a.b.c`, if that is what filled a slot of the stack that `node` has. Items count as their owner."""
    names: list[str] = []
    for _ in range(200):
        if not node.previous:
            break
        node = node.previous[0]
        op = node.instruction.op
        if op in ("SWAP", "COPY") or op.startswith(("ROT_", "DUP_")):
            slot = min(slot, node.low) if op == "SWAP" or op.startswith("ROT_") else slot
        elif node.low <= slot:
            if op in _ATTRIBUTE_LOADS or op in _NAME_LOADS:
                names.insert(0, node.instruction.value)
            if op in _NAME_LOADS or len(node.stack) == node.low:
                break
            slot = node.low
    return names


def _changed_chains(nodes: Iterable[Node]) -> Iterator[list[str]]:
    for node in nodes:
        op, name, depth = node.instruction.op, node.instruction.value, len(node.stack)
        if op in _ITEM_STORES:
            yield _chain(node, depth - _ITEM_STORES[op])
        elif op in _ATTRIBUTE_LOADS and name in _CHANGING_METHODS:
            yield _chain(node, depth - 1)
        elif op.startswith("INPLACE_") or (op == "BINARY_OP" and str(node.instruction.key).endswith("=")):
            yield _chain(node, depth - 2)


def _writes(flow: Flow, nodes: Iterable[Node], record: _Record, depth: int) -> set[str]:
    nodes = list(nodes)
    loaded = {node.instruction.value for node in nodes if node.instruction.op in _NAME_LOADS | _ATTRIBUTE_LOADS}
    assigned = {node.instruction.value for node in nodes if node.instruction.op == "STORE_LOCAL"}
    written = assigned & set(flow.code.co_freevars)
    for node in nodes:
        op, name = node.instruction.op, node.instruction.value
        is_attribute = op in ("STORE_ATTR", "DELETE_ATTR")
        is_on_new_object = is_attribute and depth == _CALL_DEPTH and _is_new(_chain(node, len(node.stack) - 1), record)
        if op in ("STORE_GLOBAL", "DELETE_GLOBAL") or (is_attribute and not is_on_new_object):
            written.add(name)
    for chain in _changed_chains(nodes):
        written |= {*chain[-1:], *(record.aliases.get(chain[0], ()) if len(chain) == 1 else ())}
        if _NAMESPACES & set(chain):
            written.add(_ANYTHING)
        if len(chain) == 1:  # the test may know the same container by another name
            target = record.known.get(chain[0], record.globals.get(chain[0]))
            written |= {name for name, value in record.containers.items() if value is target}
        if len(chain) == 1 and chain[0] in assigned and _may_alias(nodes, chain[0]):
            written |= loaded
    prints_to_a_file = "print" in loaded and any("file" in repr(node.instruction.key) for node in nodes)
    if loaded & purity.MUTATING_FUNCTIONS or prints_to_a_file:
        written |= loaded | {node.instruction.value for node in nodes if type(node.instruction.value) is str}
    if loaded & _FILE_WRITERS or {"os", "remove"} <= loaded:
        written.add(_FILES)
    stored = {node.instruction.value for node in nodes if node.instruction.op == "STORE_ATTR"}
    for function in _callees(loaded | stored, record) if depth else ():
        callee = flow_of(function.__code__)
        inner = _writes(callee, callee.nodes, _scope_of(function, record), depth - 1)
        local_names = set(callee.code.co_varnames)
        written |= inner - local_names | (inner & set(callee.code.co_names))
        if inner & set(parameters(callee.code)):
            written |= loaded
    return written


def _is_new(chain: list[str], record: _Record) -> bool:
    return len(chain) == 1 and chain[0] in record.known and not native.is_old(record.known[chain[0]])


def _may_alias(nodes: list[Node], name: str) -> bool:
    """Whether a variable is given something that exists already, not something built."""
    stores = [node for node in nodes if node.instruction.op == "STORE_LOCAL" and node.instruction.value == name]
    return any(node.stack[-1] in _NAME_LOADS | _ATTRIBUTE_LOADS for node in stores)


def _scope_of(function: FunctionType, caller: _Record) -> _Record:
    scope = _Record.__new__(_Record)
    scope.globals, scope.aliases, scope.known = function.__globals__, {}, caller.known
    scope.containers = caller.containers
    return scope


def _callees(names: set[str], record: _Record) -> set[FunctionType]:
    """The functions that these names could mean: by themselves, or as attributes of each other."""
    found = [record.known.get(name, record.globals.get(name)) for name in names]
    owners = found + [inner for owner in found for name in names for inner in _attribute(owner, name)]
    found += [inner for owner in owners for name in names for inner in _attribute(owner, name)]
    functions = [each.__func__ if isinstance(each, (MethodType, classmethod, staticmethod)) else each for each in found]
    functions += [init for each in found if isinstance(each, type) for init in _attribute(each, "__init__")]
    functions += [part for each in found if isinstance(each, property) for part in (each.fget, each.fset)]
    functions += [vars(each).get("__wrapped__") for each in functions if isinstance(each, FunctionType)]
    return {
        each
        for each in functions
        if isinstance(each, FunctionType) and not _is_trusted(each.__code__.co_filename, each.__globals__)
    }


def _attribute(owner: object, name: str) -> list[Any]:
    kinds = owner.__mro__ if isinstance(owner, type) else type(owner).__mro__
    try:
        spaces = [object.__getattribute__(owner, "__dict__"), *map(vars, kinds)]
    except (AttributeError, TypeError):
        spaces = list(map(vars, kinds))
    return [space[name] for space in spaces if name in space][:1]
