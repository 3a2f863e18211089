"""Describing and comparing the program's values. This runs their own methods, so it is for forks only."""

from __future__ import annotations

import collections
import contextlib
import re
import sys
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, Iterator

_LONGEST_TEXT = 200
_ADDRESS = re.compile(r"\b0x[0-9a-f]{6,}")
_KINDS: list[tuple[type | tuple[type, ...], str]] = [
    (type(None), "none"),
    (bool, "bool"),
    (int, "int"),
    (float, "float"),
    (str, "str"),
    ((bytes, bytearray), "bytes"),
    (list, "list"),
    (tuple, "tuple"),
    ((set, frozenset), "set"),
    (dict, "dict"),
]
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", dict: "{}"}
ATOMS = (type(None), bool, int, str, bytes)
_BY_NAME = (type, ModuleType, FunctionType, BuiltinFunctionType, MethodType, CodeType, FrameType)


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("0x", text)


def clipped(text: str) -> str:
    text = text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 3] + "..."
    return text.encode(errors="replace").decode()


def show(value: Any) -> str:
    text = ""
    for piece in _spelling(value):
        text += piece
        if len(text) > _LONGEST_TEXT:
            break
    return clipped(text)


def _spelling(value: Any) -> Iterator[str]:
    """The value's repr in pieces, so that a large or endless one need not be made whole."""
    kind = type(value)
    if kind in _BRACKETS and value:
        yield _BRACKETS[kind][0]
        for index, item in enumerate(value):
            yield ", " if index else ""
            yield from _spelling(item)
            if kind is dict:
                yield ": "
                yield from _spelling(value[item])
        yield ",)" if kind is tuple and len(value) == 1 else _BRACKETS[kind][1]
        return
    try:
        text = repr(value[:_LONGEST_TEXT] if kind in (str, bytes) else value)
    except Exception:
        text = f"<{kind.__name__}>"
    yield text


def message_of(error: BaseException) -> str:
    try:
        return clipped(str(error))
    except Exception:
        return ""


def show_error(error: BaseException) -> str:
    message = message_of(error)
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def summary(value: Any) -> dict[str, Any]:
    kind = next(
        (name for types, name in _KINDS if isinstance(value, types)), "callable" if callable(value) else "object"
    )
    facts: dict[str, Any] = {"type": type(value).__name__, "kind": kind, "repr": show(value)}
    for key, measure in (("truthy", bool), ("length", len)):
        with contextlib.suppress(Exception):
            facts[key] = measure(value)
    return facts


def is_array(value: object) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, getattr(numpy, "ndarray", ()))


def fields_of(value: object) -> dict[str, Any] | None:
    """The attributes in an instance's dictionary and slots, or None if it has neither."""
    try:
        fields = dict(object.__getattribute__(value, "__dict__"))
    except (AttributeError, TypeError):
        fields = None
    for kind in type(value).__mro__:
        if "__slots__" in vars(kind):
            fields = fields or {}
            for name, member in vars(kind).items():
                if isinstance(member, MemberDescriptorType):
                    with contextlib.suppress(AttributeError):  # a slot may be empty
                        fields[name] = member.__get__(value)
    return fields


class Freezer:
    """Turns a value into plain data that is equal for equal values, in any fork. What is too deep is left out."""

    def __init__(self, depth: int = 8, size: int = 20000, with_array_data: bool = True) -> None:
        self._depth, self._size_left, self._with_array_data = depth, size, with_array_data
        self._open: set[int] = set()

    def freeze(self, value: Any) -> object:
        kind = type(value)
        if kind in ATOMS:
            return value if kind is not bool else repr(value)
        if isinstance(value, _BY_NAME):
            return kind.__name__, getattr(value, "__name__", "")
        self._size_left -= 1
        if len(self._open) >= self._depth or self._size_left < 0 or id(value) in self._open:
            return kind.__name__
        self._open.add(id(value))
        try:
            return kind.__name__, self._contents(value)
        except Exception:
            return kind.__name__
        finally:
            self._open.discard(id(value))

    def _each(self, items: Any) -> tuple[object, ...]:
        frozen = []
        for item in items:
            self._size_left -= 1
            if self._size_left < 0:
                break
            frozen.append(self.freeze(item))
        return tuple(frozen)

    def _contents(self, value: Any) -> object:
        if isinstance(value, dict):
            return len(value), self._each(dict.keys(value)), self._each(dict.values(value))
        if isinstance(value, (list, tuple, collections.deque)):
            return len(value), self._each(value)
        if isinstance(value, (set, frozenset)):
            return len(value), tuple(sorted(self._each(value), key=repr))
        if is_array(value):
            return str(value.dtype), value.shape, self._with_array_data and self._each(value.flat)
        if isinstance(value, BaseException):
            return self._each(value.args)
        if hasattr(type(value), "getvalue"):
            return self.freeze(value.getvalue())
        fields = fields_of(value)
        if fields is None or isinstance(value, (int, float, str, bytes)) or _is_from_standard_library(type(value)):
            return without_addresses(repr(value)[:10000])
        names = sorted((name for name in fields if "cache" not in str(name)), key=str)
        return tuple(names), self._each(fields[name] for name in names)


def _is_from_standard_library(kind: type) -> bool:
    """Such a class may fill private fields lazily, and its repr says what matters."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    library = re.__file__.rpartition("/re")[0]
    return (
        file.startswith(library)
        and "-packages/" not in file
        and any("__repr__" in vars(base) for base in kind.__mro__[:-1])
    )
