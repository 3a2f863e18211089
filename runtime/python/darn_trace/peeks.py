"""What a replay is asked about its frames: see recorder/peek.h. Each answer is one line of JSON."""

from __future__ import annotations

import sys

from . import native
from .spelling import WIDTH, cut, fields_of, fingerprint, is_definition, spell, spell_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import FrameType
    from typing import Any

# These are as in probe/recording.h, and the next as in peek.h.
ENTER, LINE, _RAISE, _YIELD, _RESUME, _RETURN, _UNWIND = range(7)
_SUBJECT, _ARGUMENTS, _ALL = range(3)

OPTIMISED, _STAR, _STAR_STAR, _COROUTINE, _ASYNC_GENERATOR = 0x1, 0x4, 0x8, 0x180, 0x200
_MOST_VARIABLES, _MOST_PARTS = 100, 300
_ESCAPES = {**{code: f"\\u{code:04x}" for code in range(1, 32)}, 0: "\\\\0", ord('"'): '\\"', ord("\\"): "\\\\"}


def _json(value: Any) -> str:
    if isinstance(value, str):
        return f'"{value.translate(_ESCAPES)}"'
    if isinstance(value, dict):
        return "{" + ",".join(f"{_json(key)}:{_json(item)}" for key, item in value.items()) + "}"
    return str(value).lower()


def tell(**facts: object) -> None:
    native.tell(_json(facts).encode(errors="replace") + b"\n")


def _arguments(frame: FrameType) -> dict[str, Any]:
    code, values = frame.f_code, frame.f_locals
    named = code.co_argcount + code.co_kwonlyargcount
    count = named + bool(code.co_flags & _STAR) + bool(code.co_flags & _STAR_STAR)
    return {name: values[name] for name in code.co_varnames[:count] if name in values and name.isidentifier()}


def _variables(frame: FrameType) -> dict[str, Any]:
    """Its own, and the data that its code names outside."""
    code = frame.f_code
    is_function = code.co_flags & OPTIMISED
    scope = frame.f_globals if is_function else frame.f_locals
    named = {name: scope[name] for name in code.co_names if name in scope and not name.startswith("__")}
    outer = {name: value for name, value in named.items() if not is_definition(value)}
    every = {**frame.f_locals, **outer, **frame.f_locals} if is_function else outer
    return {name: every[name] for name in list(filter(str.isidentifier, every))[:_MOST_VARIABLES]}


def _parts(value: Any, text: str) -> dict[str, Any]:
    """Where a change is better told than by the whole value."""
    if type(value) in (list, dict) and len(text) > WIDTH // 2 and len(value) <= _MOST_PARTS:
        items: Iterable[tuple[Any, Any]] = value.items() if type(value) is dict else enumerate(value)
        return {f"[{cut(spell(key), 30)}]": item for key, item in items}
    return {f".{name}": field for name, field in list(fields_of(value).items())[:_MOST_PARTS]}


def _state(value: Any) -> dict[str, Any]:
    text = spell(value)
    parts = {name: {"text": spell(part), "mark": _mark(part)} for name, part in _parts(value, text).items()}
    return {"text": text, "mark": _mark(value), "id": str(id(value)), "parts": parts}


def _mark(value: Any) -> str:
    try:
        return str(fingerprint(value))
    except Exception:
        return ""


def states(frame: FrameType) -> dict[str, Any]:
    return {name: _state(value) for name, value in _variables(frame).items()}


def describe_subject(frame: FrameType, kind: int, subject: Any) -> dict[str, Any]:
    flags = frame.f_code.co_flags
    if subject is ...:
        return {}
    if kind in (_RAISE, _UNWIND):
        return {"subject": spell_error(subject)}
    if kind == _YIELD and type(subject).__name__ == "async_generator_wrapped_value":
        return {"subject": spell(__import__("gc").get_referents(subject)[0])}
    is_waiting = kind == _YIELD and flags & (_COROUTINE | _ASYNC_GENERATOR)
    return {"is_waiting": True} if is_waiting else {"subject": spell(subject)}


def _thread_name() -> str:
    threading = sys.modules.get("threading")
    is_main = threading is None or threading.current_thread() is threading.main_thread()
    return "" if is_main or threading is None else cut(str(threading.current_thread().name))


def look(frame: FrameType, label: int, kind: int, depth: int, subject: Any) -> None:
    facts = describe_subject(frame, kind, subject)
    if kind == ENTER:
        facts["arguments"] = {name: spell(value) for name, value in _arguments(frame).items()}
        facts["thread"] = _thread_name()
    if depth == _ALL:
        facts["variables"] = states(frame)
    tell(label=label, kind=kind, **facts)
