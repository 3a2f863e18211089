"""What the fuzzer in C asks about the types that it does not know itself. See native/shape.h."""

from __future__ import annotations

import collections
import copy
import enum
import io
import itertools
import os
import re
import sys
from typing import Any

from . import native, values
from .flags import HEAP_TYPE

(OPAQUE, NONE, BOOL, INT, FLOAT, STR, BYTES, ENUM, PATH, PATTERN, DATE, DECIMAL, ARRAY, BUFFER) = range(14)
(LIST, DICT, INSTANCE, TUPLE, SEQUENCE, MAPPING, RECORD) = range(14, 21)

_EXACT: dict[type, int] = {
    **{type(None): NONE, bool: BOOL, int: INT, float: FLOAT, str: STR, bytes: BYTES, re.Pattern: PATTERN},
    **{list: LIST, dict: DICT, tuple: TUPLE, bytearray: BUFFER, io.StringIO: BUFFER, io.BytesIO: BUFFER},
}
# By name, so that none of these modules is imported for a program that does not use it.
_NAMED = {
    **{"pathlib.PurePath": PATH, "datetime.date": DATE, "datetime.timedelta": DATE, "decimal.Decimal": DECIMAL},
    **{"numpy.ndarray": ARRAY, "numpy.number": DECIMAL, "random.Random": BUFFER, "itertools.count": BUFFER},
}
# Instances of these stand for something outside, which a copy would not have.
_NEVER_COPIED = ("logging.", "threading.", "asyncio.", "concurrent.", "socket.", "typing.", "weakref.", "tempfile.")
_MOST_DRAINED = 200
_LARGEST_COPIED_ARRAY = 1 << 22


def start(singletons: set[int]) -> None:
    native.set_shapes(globals(), singletons)


def _full_name(kind: type) -> str:
    return f"{kind.__module__.partition('.')[0]}.{kind.__name__}"


def shape_of(kind: type) -> int:
    if kind in _EXACT:
        return _EXACT[kind]
    if issubclass(kind, enum.Enum):
        return ENUM
    for base in kind.__mro__:
        if _full_name(base) in _NAMED:
            return _NAMED[_full_name(base)]
    if _full_name(kind).startswith(_NEVER_COPIED) or hasattr(kind, "__del__"):
        return OPAQUE
    if issubclass(kind, tuple):
        return RECORD if hasattr(kind, "_fields") else OPAQUE
    if issubclass(kind, (list, set, frozenset, collections.deque)):
        return SEQUENCE
    if issubclass(kind, dict):
        return MAPPING
    if not all(_is_written_in_python(base) for base in kind.__mro__[:-1]) or kind is object:
        return OPAQUE
    return RECORD if any(vars(base).get("__slots__") for base in kind.__mro__) or not kind.__dictoffset__ else INSTANCE


def _is_written_in_python(kind: type) -> bool:
    is_plain = "__slots__" in vars(kind) or kind.__dictoffset__ != 0
    has_c_constructor = type(vars(kind).get("__new__")) is type(len)
    return bool(kind.__flags__ & HEAP_TYPE) and (is_plain or kind.__name__ == "Generic") and not has_c_constructor


def parts_of(value: Any) -> list[Any]:
    if isinstance(value, tuple):
        return list(itertools.chain.from_iterable(zip(vars(type(value)).get("_fields") or value._fields, value)))  # type: ignore[attr-defined]
    if isinstance(value, (list, set, frozenset, collections.deque)):
        return list(value)
    fields = dict(value.items()) if isinstance(value, dict) else values.fields_of(value)
    if fields is None:
        raise TypeError("it has no parts")
    return list(itertools.chain.from_iterable(fields.items()))


def rebuild(model: Any, parts: list[Any]) -> Any:
    if isinstance(model, tuple):
        return tuple.__new__(type(model), parts[1::2])
    if isinstance(model, (set, frozenset)):
        return type(model)(parts)
    if isinstance(model, (list, collections.deque, dict)):
        made: Any = copy.copy(model)
        made.clear()
        if isinstance(model, dict):
            for key, value in zip(parts[::2], parts[1::2]):
                made[key] = value
        else:
            made.extend(parts)
        return made
    made = object.__new__(type(model))
    for name, value in zip(parts[::2], parts[1::2]):
        object.__setattr__(made, name, value)
    return made


def clone(value: Any) -> Any:
    if values.is_array(value):
        return value.copy() if value.nbytes <= _LARGEST_COPIED_ARRAY else value
    return copy.copy(value)


def frozen(value: Any) -> object:
    if isinstance(value, io.IOBase) and not value.closed:
        value.flush()  # so that what was written to it counts as output
    if _full_name(type(value)) in ("sqlite3.Connection", "sqlite3.Cursor"):
        # From now on its statements count as output.
        getattr(value, "connection", value).set_trace_callback(lambda statement: os.write(1, statement.encode()))
        return None
    return values.Freezer(depth=4, size=2000).freeze(value)


def drained(result: Any) -> Any:
    """An iterator's first items, or any other value itself."""
    if not hasattr(type(result), "__next__"):
        return result
    return [] if isinstance(result, io.IOBase) else list(itertools.islice(result, _MOST_DRAINED))


def inside_of(value: Any) -> Any:
    """A plain value to mutate in place of this one."""
    shape = shape_of(type(value))
    if shape == PATTERN:
        return value.pattern
    if shape == ARRAY:
        return value.tolist() if value.size <= _MOST_DRAINED else value.shape[0]
    if shape == DATE:
        return 0, 0  # days and seconds to move it by
    if shape == DECIMAL:
        return value.item() if hasattr(value, "item") else float(value)
    if shape == PATH:
        return str(value)
    return bytes(value) if type(value) is bytearray else value.getvalue()


def around(model: Any, inside: Any) -> Any:
    shape = shape_of(type(model))
    if shape == PATTERN:
        return re.compile(inside, model.flags)
    if shape == ARRAY:
        return model[:inside] if type(inside) is int and model.ndim else sys.modules["numpy"].array(inside, model.dtype)
    if shape == DATE:
        return model + sys.modules["datetime"].timedelta(*inside)
    return type(model)(repr(inside) if shape == DECIMAL and not hasattr(model, "item") else inside)
