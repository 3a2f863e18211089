"""Watches a rerun instruction by instruction, and ends its fork at the first change to an old object."""

from __future__ import annotations

import functools
import sys
from types import CodeType, FrameType, TracebackType
from typing import Any, Callable, NoReturn

from . import forks, native, purity, versions
from .flow import ITERATOR_SLOTS, Flow, Node, flow_of
from .frames import Paused, outwards
from .guarded import GuardedWrites, Reads
from .instructions import slot_names
from .loops import loops_of
from .settings import MINOR, RUNTIME

# These write only to caches of their own, or put back what they change.
_TRUSTED_MODULES = {
    "re",
    "_strptime",
    "functools",
    "reprlib",
    "dataclasses",
    "warnings",
    "_py_warnings",
    "importlib._bootstrap",
    "_frozen_importlib",
}
# For each instruction that writes to an object: which operand that is, counted from the top.
_STORES = {"STORE_ATTR": 1, "DELETE_ATTR": 1, "STORE_SUBSCR": 2, "DELETE_SUBSCR": 2, "STORE_SLICE": 3}
_ENTERS = {"SETUP_WITH", "BEFORE_WITH", "LOAD_SPECIAL"}


class _Activation:
    """One frame of the rerun."""

    def __init__(self, frame: FrameType, reads: Reads) -> None:
        running = versions.known(frame.f_code)
        self.flow: Flow = running.routine.flow if running else flow_of(frame.f_code)
        self.shift = running.shift if running else 0
        self.names = slot_names(frame.f_code)
        self.reads = reads
        self.node: Node | None = None
        self.suspicion: purity.Effect | None = None  # an effect, unless the instruction raises


class EffectWatcher:
    def __init__(
        self,
        code: CodeType,
        region: frozenset[Node],
        on_exception: Callable[[FrameType, BaseException, TracebackType], None],
    ) -> None:
        self.first_frame: FrameType | None = None
        self._code, self._region, self._on_exception = code, region, on_exception
        self._active: dict[FrameType, _Activation] = {}
        self._calls: dict[int, tuple[CodeType, int]] = {}
        self._excuses: list[tuple[BaseException, str]] = []
        self._judge = purity.CallJudge()
        self._guarded = GuardedWrites()

    def start(self) -> None:
        sys._getframe().f_trace_opcodes = True  # 3.12 looks for this before it reports any opcode
        sys.settrace(self._on_call)

    def calls(self) -> list[tuple[CodeType, int]]:
        return list(self._calls.values())

    def stop(self, error: BaseException, frames: list[Paused]) -> None:
        """The crash has come again: judges what had to wait for the end."""
        sys.settrace(None)
        for excuse, obstacle in self._excuses:
            if excuse is not error and excuse is not error.__context__:
                forks.finish(obstacle=obstacle)
        for frame, activation in self._active.items():
            if activation.suspicion:
                self._refuse(frame, activation.suspicion.what)
        ends = [(paused.flow, paused.contexts[0]) for paused in frames]
        leftover = self._judge.leftover() or self._guarded.conflict(ends, (frames[-1].flow, self._region))
        if leftover:
            forks.finish(obstacle=f"the work before the crash at {frames[-1].place} {leftover}")

    def _obstacle(self, frame: FrameType, what: str) -> str:
        own = next(
            (each for each in outwards(frame) if versions.known(each.f_code) or native.own_path(each.f_code)), frame
        )
        versions.identify(own.f_code)
        return f"{Paused(own).place} {what}, which would happen twice"

    def _refuse(self, frame: FrameType, what: str) -> NoReturn:
        forks.finish(obstacle=self._obstacle(frame, what))

    def _on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        code = frame.f_code
        if code.co_filename.startswith(RUNTIME) or frame.f_globals.get("__name__") in _TRUSTED_MODULES:
            return None
        try:
            if code is self._code and self.first_frame is None:
                self.first_frame = frame
            else:
                self._calls[id(code)] = code, self._calls.get(id(code), (code, 0))[1] + 1
            self._active[frame] = _Activation(frame, self._guarded.enter())
            frame.f_trace = self._on_event
            frame.f_trace_lines = False
            frame.f_trace_opcodes = True
        except Exception as fault:
            forks.report_fault(fault)
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        try:
            activation = self._active[frame]
            advanced = native.take_advanced()
            if advanced and not (event == "exception" and activation.suspicion and activation.suspicion.is_atomic):
                self._refuse(frame, f"takes from a {advanced.__name__} that was already there")
            if event == "opcode":
                self._on_instruction(frame, activation)
            elif event == "exception":
                self._excuse(frame, activation, argument[1])
                self._on_exception(frame, argument[1], argument[2])
            elif event == "return":
                self._guarded.leave(activation.reads, activation.node)
                del self._active[frame]
        except Exception as fault:
            forks.report_fault(fault)
        return self._on_event

    def _excuse(self, frame: FrameType, activation: _Activation, error: BaseException) -> None:
        """An operation that fails whole has done nothing, unless a loop may have done it before."""
        effect, activation.suspicion = activation.suspicion, None
        if effect and (not effect.is_atomic or any(map(self._is_in_loop, self._active))):
            self._refuse(frame, effect.what)
        if effect:
            self._excuses.append((error, self._obstacle(frame, effect.what)))

    def _is_in_loop(self, frame: FrameType) -> bool:
        activation = self._active[frame]
        if activation.node is None:
            return False
        loops = loops_of(activation.flow)
        heads = loops.heads_around(activation.node)
        if frame is not self.first_frame:
            return bool(heads)
        return any(head in heads and {tail, head} <= self._region - self._start() for tail, head in loops.back_edges)

    def _start(self) -> set[Node]:
        return {node for node in self._region if not node.previous or set(node.previous) - self._region}

    def _on_instruction(self, frame: FrameType, activation: _Activation) -> None:
        nodes = activation.flow.starting_at(frame.f_lasti - activation.shift)
        if not nodes:
            return
        if activation.suspicion:
            self._refuse(frame, activation.suspicion.what)
        node = activation.node = nodes[0] if len(nodes) == 1 else _context(frame, activation, nodes)
        base = len(activation.names)
        operands = (
            native.read_slots(frame, base + max(node.low, 0), base + len(node.stack)) if _has_operands(node) else []
        )
        self._guarded.note(activation.reads, activation.flow, node, frame, operands)
        activation.suspicion = self._effect_of(frame, activation, node, operands)
        if activation.suspicion and not activation.suspicion.is_atomic:
            self._refuse(frame, activation.suspicion.what)

    def _effect_of(
        self, frame: FrameType, activation: _Activation, node: Node, operands: list[Any]
    ) -> purity.Effect | None:
        op, value = node.instruction.op, node.instruction.value
        if op in _STORES:
            return purity.store(operands[-_STORES[op]])
        if op in ("STORE_GLOBAL", "DELETE_GLOBAL"):
            return purity.Effect(f"assigns the global `{value}`")
        if op in ("STORE_NAME", "DELETE_NAME") and frame is not self.first_frame:
            return purity.store(native.namespace_of(frame))
        if op in ("STORE_LOCAL", "DELETE_LOCAL") and value in frame.f_code.co_freevars:
            slot = len(activation.names) - 1 - activation.names[::-1].index(value)
            is_old = native.is_old(native.read_slots(frame, slot, slot + 1)[0])
            return purity.Effect(f"assigns the outer variable `{value}`") if is_old else None
        if _is_call(op):
            return self._judge.call(operands, is_spread=op == "CALL_FUNCTION_EX")
        if op.startswith("INPLACE_") or (op == "BINARY_OP" and str(node.instruction.key).endswith("=")):
            return purity.in_place(*operands)
        if op == "BINARY_SUBSCR" or (op == "BINARY_OP" and node.instruction.key == "[]"):
            return purity.lookup(*operands)
        if op == "FOR_ITER":
            return purity.iteration(operands[-ITERATOR_SLOTS])
        if op in _ENTERS:
            return purity.entering(operands[-1])
        if op in ("LOAD_ATTR", "LOAD_METHOD"):
            _forget_cached_property(operands[-1], value)
        return None


def _is_call(op: str) -> bool:
    return op.startswith("CALL") and not op.startswith(("CALL_INTRINSIC", "CALL_FINALLY"))


def _has_operands(node: Node) -> bool:
    op = node.instruction.op
    return (
        op in _STORES
        or op in _ENTERS
        or _is_call(op)
        or op.startswith(("INPLACE_", "BINARY_", "FOR_ITER", "LOAD_ATTR", "LOAD_METHOD"))
    )


def _context(frame: FrameType, activation: _Activation, nodes: list[Node]) -> Node:
    """Only 3.8 has more than one, and it shows a tracer the depth of the stack."""
    depth = native.stack_depth(frame) if MINOR == 8 else 0
    return next((node for node in nodes if len(node.stack) == depth), nodes[0])


def _forget_cached_property(owner: object, name: str) -> None:
    """If the first run worked it out, only working it out again shows what that did."""
    declared = next((vars(kind)[name] for kind in type(owner).__mro__ if name in vars(kind)), None)
    if isinstance(declared, functools.cached_property) and native.is_old(owner):
        vars(owner).pop(name, None)
