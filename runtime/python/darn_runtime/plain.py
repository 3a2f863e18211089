"""Looks at values in the real process. Only exact builtin types are opened, so none of the program's code can run."""

from __future__ import annotations

import ast
import itertools
import operator
from functools import partial
from typing import Any, Callable

UNKNOWN: Any = object()
# It is given a function that finds the value of a name.
Evaluator = Callable[[Callable[[str], Any]], Any]

_MOST_ITEMS = 12
_MOST_PARTS = 60
_LONGEST_TEXT = 80
_MOST_BITS = 256
_NUMBERS = (bool, int, float)
_BRACKETS: dict[type, str] = {list: "[*]", tuple: "(*)", set: "{*}", frozenset: "{*}", dict: "{*}"}
# By id, since even comparing two classes can run a metaclass's code.
_TYPES: dict[int, type] = {id(kind): kind for kind in (type(None), *_NUMBERS, str, bytes, *_BRACKETS)}
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_name_of_type = vars(type)["__name__"].__get__


def _type_of(value: object) -> type | None:
    return _TYPES.get(id(type(value)))


def show(value: object) -> str:
    return _Writer().write(value)


class _Writer:
    """A budget of parts bounds the text, and ends a cycle too."""

    def __init__(self) -> None:
        self._parts_left = _MOST_PARTS

    def write(self, value: Any) -> str:
        kind = _type_of(value)
        self._parts_left -= 1
        if kind is None or (kind is int and value.bit_length() > _MOST_BITS):
            return f"<{_name_of_type(type(value))}>"
        if kind in (str, bytes) and len(value) > _LONGEST_TEXT:
            return f"{value[:_LONGEST_TEXT]!r}..."
        return self._container(kind, value) if kind in _BRACKETS and value else repr(value)

    def _container(self, kind: type, value: Any) -> str:
        parts = []
        for item in list(itertools.islice(value.items() if kind is dict else value, _MOST_ITEMS)):
            if self._parts_left <= 0:
                break
            parts.append(f"{self.write(item[0])}: {self.write(item[1])}" if kind is dict else self.write(item))
        if len(parts) < len(value):
            parts.append("...")
        comma = "," if kind is tuple and len(value) == 1 else ""
        return _BRACKETS[kind].replace("*", ", ".join(parts) + comma)


def evaluator(node: ast.AST | None) -> Evaluator:
    """A function that gives the value of a simple expression: UNKNOWN if it would raise, or only running could tell."""
    if isinstance(node, ast.Constant):
        return lambda _: node.value
    if isinstance(node, ast.Name):
        return lambda look_up: look_up(node.id)
    if isinstance(node, ast.Subscript):
        index = node.slice if isinstance(node.slice, ast.expr) else vars(node.slice).get("value")  # 3.8 wraps it
        return _of_two(_item, node.value, index)
    if isinstance(node, ast.Attribute):
        return _of_two(_attribute, node.value, ast.Constant(node.attr))
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return _of_two(partial(_calculate, operator.sub), ast.Constant(0), node.operand)
    if isinstance(node, ast.BinOp) and type(node.op) in _ARITHMETIC:
        return _of_two(partial(_calculate, _ARITHMETIC[type(node.op)]), node.left, node.right)
    if isinstance(node, ast.Call) and len(node.args) == 1 and not node.keywords:
        return _of_two(_call, node.func, node.args[0])
    return lambda _: UNKNOWN


def _of_two(operation: Callable[[Any, Any], Any], left: ast.AST, right: ast.AST | None) -> Evaluator:
    first, second = evaluator(left), evaluator(right)
    return lambda look_up: operation(first(look_up), second(look_up))


def _attribute(owner: Any, name: str) -> Any:
    return getattr(owner, name, UNKNOWN) if _type_of(owner) else UNKNOWN


def _item(container: Any, key: Any) -> Any:
    kind = _type_of(container)
    if kind is dict and _type_of(key) in (str, int):
        return container.get(key, UNKNOWN)
    if kind in (list, tuple, str, bytes) and type(key) is int:
        found = container[key : key + 1 or None]  # a slice cannot fail if another thread shortens the list
        return found[0] if found else UNKNOWN
    return UNKNOWN


def _calculate(function: Callable[..., Any], *operands: Any) -> Any:
    try:
        return function(*operands) if all(_type_of(each) in _NUMBERS for each in operands) else UNKNOWN
    except ArithmeticError:
        return UNKNOWN


def _call(function: Any, argument: Any) -> Any:
    kind = _type_of(argument)
    if function is len and kind in (str, bytes, *_BRACKETS):
        return len(argument)
    if function is sum and kind in (list, tuple) and len(argument) <= _MOST_PARTS:
        return _calculate(lambda *numbers: sum(numbers), *argument)
    is_conversion = (function is int or function is float) and kind in (str, *_NUMBERS)
    try:
        return function(argument) if is_conversion else UNKNOWN
    except (ValueError, OverflowError):
        return UNKNOWN
