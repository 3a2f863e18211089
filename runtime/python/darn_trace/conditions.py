"""A breakpoint's condition, tried on many calls in one replay. Each function takes the frame, its number, and what it
returned or raised."""

from __future__ import annotations

from . import native
from .peeks import OPTIMISED, tell
from .spelling import spell_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

_ONLY_A_TREE = 0x400
_ENDING_NAMES = {"result", "_result", "error", "_error"}
_condition: CodeType | None = None
_condition_names: set[str] = set()
_awaited: dict[int, dict[str, Any]] = {}  # the arguments of frames whose end the condition is about


def _names_in(node: Any) -> set[str]:
    """The variables in a syntax tree, without the names of attributes."""
    if type(node).__name__ == "Name":
        return {node.id}
    inner = node if isinstance(node, list) else [getattr(node, field) for field in getattr(node, "_fields", ())]
    return set().union(*map(_names_in, inner))


def _complain(number: int, error: BaseException) -> None:
    if native.count_failed_condition() == 1:
        tell(label=number, error=spell_error(error))


def _is_met(frame: FrameType, number: int, names: dict[str, Any]) -> bool:
    outer = {name: frame.f_globals[name] for name in _condition_names if name in frame.f_globals}
    try:
        return _condition is not None and bool(eval(_condition, {**outer, **names}))
    except BaseException as error:
        _complain(number, error)
        return False


def is_met_at_entry(frame: FrameType, number: int, _subject: object) -> bool:
    global _condition, _condition_names
    try:
        if _condition is None:
            _condition = compile(native.order_text(), "<condition>", "eval", dont_inherit=True)
            _condition_names = _names_in(compile(native.order_text(), "<condition>", "eval", _ONLY_A_TREE))
    except (SyntaxError, ValueError) as error:
        _complain(number, error)
        return False
    names = dict(frame.f_locals) if frame.f_code.co_flags & OPTIMISED else {}
    if (_condition_names & _ENDING_NAMES) - set(names):
        _awaited[number] = {"error": None, "_error": None, **names}
        return False
    return _is_met(frame, number, names)


def awaits_end(_frame: FrameType, number: int, _subject: object) -> bool:
    return number in _awaited


def note_error(_frame: FrameType, number: int, error: object) -> bool:
    if number in _awaited:
        _awaited[number]["_error"] = error
    return False


def _is_met_at_end(frame: FrameType, number: int, result: object, error: object) -> bool:
    arguments = _awaited.pop(number)
    own = frame.f_code.co_varnames[: frame.f_code.co_argcount + frame.f_code.co_kwonlyargcount]
    ending = {"result": result, "_result": result, "error": error, "_error": error}
    return _is_met(frame, number, {**arguments, **{name: value for name, value in ending.items() if name not in own}})


def is_met_by_result(frame: FrameType, number: int, result: object) -> bool:
    return _is_met_at_end(frame, number, result, None)


def is_met_by_error(frame: FrameType, number: int, error: object) -> bool:
    if not _condition_names & {"error", "_error"}:
        del _awaited[number]
        return False
    return _is_met_at_end(frame, number, None, _awaited[number]["_error"] if error is ... else error)
