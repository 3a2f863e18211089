"""Whether a frame that is dealing with an exception could yet stop it, on any path."""

from __future__ import annotations

from types import FrameType

from .flow import HANDLER, Node, reach
from .frames import Paused

_EXIT_CALLS = ("WITH_EXCEPT_START", "WITH_CLEANUP_START")
_AWAITING = ("GET_AWAITABLE", "LOAD_CONST", "LOAD_COMMON_CONSTANT", "PUSH_NULL", "SEND", "YIELD_VALUE", "YIELD_FROM")
_FALSE_CONSTANTS = ("None", "False")


def handler_may_swallow(frame: FrameType) -> bool:
    """What the `__exit__` of a `with` may do is judged in its own frame."""
    nodes = [node for node in Paused(frame).contexts if _is_handling(node) and not _is_calling_exit(node)]
    ahead = reach(nodes, lambda node: node.next if _is_handling(node) else ())
    return any(not _is_handling(node) and node.instruction.op != "RERAISE" for node in ahead)


def exit_may_swallow(frame: FrameType) -> bool:
    returns = [node for node in Paused(frame).flow.nodes if node.instruction.op == "RETURN_VALUE"]
    return not all(_is_false_constant(source) for node in returns for source in node.previous)


def _is_handling(node: Node) -> bool:
    return any(block.kind == HANDLER for block in node.blocks)


def _is_calling_exit(node: Node) -> bool:
    earlier = reach([node], lambda each: each.previous if each.instruction.op in _AWAITING else ())
    return any(each.instruction.op in _EXIT_CALLS for each in earlier)


def _is_false_constant(node: Node) -> bool:
    instruction = node.instruction
    spelling = repr(instruction.value) if instruction.op == "LOAD_CONST" else instruction.key
    return instruction.op in ("LOAD_CONST", "LOAD_COMMON_CONSTANT") and spelling in _FALSE_CONSTANTS
