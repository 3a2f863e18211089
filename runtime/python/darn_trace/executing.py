"""A statement of the user's, run in a fork of a replay."""

from __future__ import annotations

import io
import sys

from . import native
from .peeks import ENTER, LINE, OPTIMISED, describe_subject, states, tell
from .spelling import cut, spell, spell_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

_MOST_PRINTED = 2000
_printed = io.StringIO()


def _take_printed() -> str:
    text = _printed.getvalue()
    _printed.seek(0)
    _printed.truncate()
    return cut(text, _MOST_PRINTED)


def _run(source: str, namespace: dict[str, Any]) -> dict[str, Any]:
    is_expression = True
    try:
        try:
            code = compile(source, "<execute>", "eval", dont_inherit=True)
        except SyntaxError:
            is_expression = False
            code = compile(source, "<execute>", "exec", dont_inherit=True)
        value = eval(code, namespace)
    except BaseException as error:
        return {"error": spell_error(error)}
    if not is_expression or (value is None and _printed.tell()):
        return {}
    try:
        return {"value": cut(repr(value), _MOST_PRINTED)}
    except BaseException:
        return {"value": spell(value)}


def execute(frame: FrameType, is_at_the_end: int, result: Any) -> bool:
    """True if something has changed, so that it is worth going on."""
    sys.stdout = sys.stderr = _printed
    old_states = states(frame)
    tell(kind=ENTER, variables=old_states)
    code, own = frame.f_code, frame.f_locals
    # One namespace, so that a comprehension in the statement sees the frame's variables.
    before = {**frame.f_globals, **({} if result is ... else {"result": result, "_result": result}), **own}
    namespace = dict(before)
    facts = _run(native.order_text(), namespace)
    own = frame.f_locals  # anew, since the statement may have reached a variable through a closure
    local_names = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
    rebound = {name: value for name, value in namespace.items() if name not in before or value is not before[name]}
    for name, value in rebound.items():
        (own if name in local_names or not code.co_flags & OPTIMISED else frame.f_globals)[name] = value
    native.store_locals(frame)
    new_states = states(frame)
    goes_on = not is_at_the_end and "error" not in facts and (bool(rebound) or new_states != old_states)
    tell(kind=LINE, variables=new_states, printed=_take_printed(), goes_on=goes_on, **facts)
    return goes_on


def conclude(frame: FrameType, kind: int, subject: Any) -> None:
    tell(kind=kind, printed=_take_printed(), **describe_subject(frame, kind, subject))
