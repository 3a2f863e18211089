"""Moves frames that were already running when a patch came over to the new code.

Such a frame goes on in its old code for as long as that agrees with the new. A trap stands just before each
place where they part: it raises, and the hook hands the frame to a continuation.
"""

from __future__ import annotations

import opcode
import sys
from types import CodeType, FrameType, TracebackType
from typing import Any

from . import continuation, handover, local_definitions, matching, native, tracing
from .flow import Node
from .forks import Obstacle
from .frames import Paused
from .pairing import Pairing
from .settings import MINOR
from .versions import Routine, Running, all_running

# Before 3.12 a trap is an instruction with an impossible argument, and this is how it fails.
_TRAP = bytes([opcode.opmap["RAISE_VARARGS"], 3])
_TRAP_MESSAGE = "bad RAISE_VARARGS oparg"


class _Retirement:
    """Where the nodes of old code lead in `routine`, by their numbers."""

    def __init__(self, routine: Routine, pairing: Pairing) -> None:
        self.routine = routine
        entries = ((node, pairing.entry_point(node)) for node in pairing.old.nodes)
        self._entries = {node.number: entry.number for node, entry in entries if entry}
        partners = ((node, pairing.partner(node)) for node in pairing.reguarded)
        self._reguarded = {node.number: partner.number for node, partner in partners if partner}

    def entry_point(self, node: Node) -> Node | None:
        return self._node(self._entries.get(node.number))

    def partner_if_reguarded(self, node: Node) -> Node | None:
        return self._node(self._reguarded.get(node.number))

    def _node(self, number: int | None) -> Node | None:
        return None if number is None else self.routine.flow.nodes[number]


_retirements: dict[int, list[_Retirement]] = {}  # by the id of the old code, oldest first
_trap_offsets: dict[int, set[int]] = {}


def steer(frame: FrameType, error: BaseException, traceback: TracebackType) -> tuple[Any, ...] | None:
    if isinstance(error, handover.Rewind):
        return error.order_for(frame)
    if handover.is_trampoline(frame.f_code):
        return error, traceback.tb_next  # the continuation has an entry of its own
    retirements = _retirements.get(id(frame.f_code))
    if not retirements:
        return None
    paused = Paused(frame)
    node = paused.node
    if type(error) is SystemError and error.args == (_TRAP_MESSAGE,):
        for retirement in reversed(retirements):
            entry = retirement.entry_point(node)
            if entry:
                return resume(frame, retirement.routine, entry, continuation.State(paused, len(node.stack)))
        raise Obstacle(f"{paused.place} cannot change over to the patched code")
    partner = retirements[-1].partner_if_reguarded(node)
    if partner and partner.catch_depth <= node.low:
        state = continuation.State(paused, partner.catch_depth)
        return resume(frame, retirements[-1].routine, partner, state, error.with_traceback(traceback.tb_next))
    return None


def resume(
    frame: FrameType, routine: Routine, node: Node, state: continuation.State, error: BaseException | None = None
) -> tuple[Any, ...]:
    state.slots.update(local_definitions.missing_at(routine, node, state.names, state.globals))
    _, start = continuation.prepare(routine, node, state, error)
    if routine.successor:
        retire_old_code(routine.version.path)
    return handover.delegate(frame, start)


def retire_old_code(path: str) -> None:
    """Sets traps in all the code of a file that is not its latest."""
    everything = all_running(path)
    outdated = [running for running in everything if not running.routine.is_like(running.routine.latest())]
    outdated = [running for running in outdated if matching.can_take_over(running.routine, running.routine.latest())]
    # 3.10 gives functions that look alike one string of bytecode, and so a trap in one is in the others too.
    strings = {id(running.code.co_code) for running in outdated} if MINOR < 11 else set()
    for running in everything:
        if running in outdated or (strings and id(running.code.co_code) in strings):
            _retire(running)
    native.forget_sites()


def _retire(running: Running) -> None:
    latest = running.routine.latest()
    retirements = _retirements.setdefault(id(running.code), [])
    if retirements and retirements[-1].routine is latest:
        return
    pairing = matching.pair(running.routine, latest, Routine.latest)
    retirements.append(_Retirement(latest, pairing))
    native.watched.add(id(running.code))
    offsets = {node.instruction.offset + running.shift for node in pairing.crossings()}
    _trap_offsets.setdefault(id(running.code), set()).update(offsets)
    if offsets:
        _set_traps(running.code)


def _set_traps(code: CodeType) -> None:
    if MINOR < 12:
        bytecode = bytearray(code.co_code)
        for offset in _trap_offsets[id(code)]:
            bytecode[offset : offset + 2] = _TRAP
        native.overwrite_bytecode(code, bytes(bytecode))
        return
    monitoring = vars(sys)["monitoring"]
    monitoring.register_callback(native.TOOL, monitoring.events.INSTRUCTION, _on_instruction)
    tracing.report_instructions(code)


def _on_instruction(code: CodeType, offset: int) -> object:
    if offset in _trap_offsets[id(code)]:
        raise SystemError(_TRAP_MESSAGE)
    return vars(sys)["monitoring"].DISABLE
