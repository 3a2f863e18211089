"""Frames that are standing still, and the values in them."""

from __future__ import annotations

from types import CellType, FrameType
from typing import Any, Iterator

from . import native, versions
from .flow import FINALLY, HANDLER, SAVED, Flow, Node, flow_of
from .forks import Obstacle
from .instructions import slot_names
from .lookahead import TRAMPOLINE_FILE
from .settings import MINOR

EXCEPT_HANDLER = 257  # the kind of block, before 3.11, that marks an exception being handled


class Paused:
    """A frame that is in the exception hook, or waiting for a call or for its generator to go on."""

    def __init__(self, frame: FrameType) -> None:
        self.frame = frame
        self.running = versions.known(frame.f_code)

    @property
    def flow(self) -> Flow:
        return self.running.routine.flow if self.running else flow_of(self.frame.f_code)

    @property
    def contexts(self) -> list[Node]:
        return self.flow.at(self.frame.f_lasti - (self.running.shift if self.running else 0))

    @property
    def node(self) -> Node:
        contexts = self.contexts
        if len(contexts) == 1:
            return contexts[0]
        levels = [level for kind, _, level in native.read_blocks(self.frame) if kind == EXCEPT_HANDLER]
        contexts = [node for node in contexts if [b.level for b in node.blocks if b.kind == HANDLER] == levels]
        # Shallowest first, so that no slot above the top of the stack is ever read.
        node = next((node for node in contexts if self._was_entered_as(node)), None)
        if node is None:
            raise Obstacle(f"cannot tell how the `finally` at {self.place} was entered")
        return node

    def _was_entered_as(self, node: Node) -> bool:
        for block in node.blocks:
            if block.kind == FINALLY and block.level < node.low:
                marker = self.stack(block.level + 1)[-1]
                if block.target < 0:
                    if marker is not native.EMPTY:
                        return False
                elif type(marker) is not int or marker != self.flow.offset_of(block.target):
                    return False
        return True

    @property
    def place(self) -> str:
        file = self.running.routine.version.name if self.running else self.frame.f_code.co_filename
        return f"{file}:{self.frame.f_lineno}"

    def stack(self, depth: int) -> list[Any]:
        """The bottom of the value stack. `depth` must not pass the `low` of the frame's node."""
        base = len(slot_names(self.frame.f_code))
        return native.read_slots(self.frame, base, base + depth)

    def slots(self, rewound_to: int | None = None) -> dict[str, Any]:
        """Each variable's value or cell. A rewind to a stack depth undoes the comprehensions begun above it."""
        names = slot_names(self.frame.f_code)
        slots = dict(zip(names, native.read_slots(self.frame, 0, len(names))))
        if rewound_to is not None:
            node = self.node
            for index in reversed(range(rewound_to, node.low)):
                if node.stack[index].startswith(SAVED):
                    slots[node.stack[index][len(SAVED) :]] = self.stack(index + 1)[-1]
        return slots

    def variables(self) -> dict[str, Any]:
        """Like f_locals, which before 3.13 would keep the values alive."""
        code = self.frame.f_code
        cells = code.co_cellvars + code.co_freevars
        values = {name: contents(slot) if name in cells else slot for name, slot in self.slots().items()}
        return {name: value for name, value in values.items() if value is not native.EMPTY}

    def saved_exceptions(self) -> dict[int, Any]:
        """By stack level, what was being handled before each handler that the frame is in."""
        levels = [block.level for block in self.node.blocks if block.kind == HANDLER]
        return {level: self.stack(level + (2 if MINOR < 11 else 1))[-1] for level in levels}


def contents(slot: Any) -> Any:
    if type(slot) is not CellType:
        return slot
    try:
        return slot.cell_contents
    except ValueError:
        return native.EMPTY


def outwards(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        if frame.f_code.co_filename != TRAMPOLINE_FILE:
            yield frame
        frame = frame.f_back
