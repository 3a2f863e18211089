"""Variables of a failing test, spelt for a model. None of a value's own code runs, so the test goes on as it would."""

from __future__ import annotations

import collections
import itertools
from types import FrameType, ModuleType
from typing import Any

_MOST_VARIABLES, _MOST_ITEMS, _MOST_CHARS, _DEPTH = 12, 20, 200, 3
_MOST_INTEGER_BITS = 600
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", collections.deque: "[]"}


def members(value: Any) -> dict[str, object]:
    if isinstance(value, tuple):
        return dict(zip(getattr(type(value), "_fields", ()), value))
    try:
        return dict(object.__getattribute__(value, "__dict__"))
    except AttributeError:
        return {}


def _spell(value: Any, depth: int) -> str:
    kind = type(value)
    if kind in (str, bytes):
        return repr(value[:_MOST_CHARS])
    if kind in (type(None), bool, float, range) or (kind is int and value.bit_length() < _MOST_INTEGER_BITS):
        return repr(value)
    if depth == 0:
        return "..."
    opening, closing = f"{kind.__name__}(", ")"
    if issubclass(kind, dict):
        opening, closing = "{", "}"
        parts = (f"{_spell(key, depth - 1)}: {_spell(item, depth - 1)}" for key, item in dict.items(value))
    elif kind in _BRACKETS:
        opening, closing = _BRACKETS[kind][0], _BRACKETS[kind][1]
        parts = (_spell(item, depth - 1) for item in value)
    else:
        parts = (f"{name}={_spell(item, depth - 1)}" for name, item in members(value).items())
    shown = list(itertools.islice(parts, _MOST_ITEMS + 1))
    shown[_MOST_ITEMS:] = ["..."] * len(shown[_MOST_ITEMS:])
    return opening + ", ".join(shown) + closing


def _summary(value: Any) -> dict[str, Any]:
    text = _spell(value, _DEPTH)
    text = text if len(text) <= _MOST_CHARS else text[:_MOST_CHARS] + "..."
    facts: dict[str, Any] = {"type": type(value).__name__, "repr": text.encode(errors="replace").decode()}
    if type(value) in (str, bytes):
        facts["kind"] = type(value).__name__
    if type(value) in (str, bytes, dict, *_BRACKETS):
        facts["length"] = len(value)
    return facts


def variables(frame: FrameType) -> list[dict[str, Any]]:
    data = [
        (name, value)
        for name, value in frame.f_locals.items()
        if name.isidentifier() and not callable(value) and not issubclass(type(value), ModuleType)
    ]
    return [{"name": name, "value": _summary(value)} for name, value in data[:_MOST_VARIABLES]]
