"""The guards that working code has, and what the code would be without each."""

from __future__ import annotations

import ast
import copy
from typing import Iterator, NamedTuple, Union

Replacement = Union[ast.AST, "list[ast.stmt]"]
CONVERSIONS = ("str", "int", "float", "list", "tuple")


class Undoing(NamedTuple):
    kind: str
    node: ast.stmt | ast.expr | ast.ExceptHandler
    replacement: Replacement


def in_branch(node: ast.If) -> Iterator[Undoing]:
    last = node.body[-1]
    if any(isinstance(each, ast.Raise) for each in (*node.body, *node.orelse)):
        return  # without it the input is still refused, only by another exception
    if not node.orelse and len(node.body) == 1 and isinstance(last, (ast.Return, ast.Continue, ast.Break, ast.Assign)):
        yield Undoing(f"guard-{type(last).__name__.lower()}", node, [])
    if not node.orelse and not isinstance(last, (ast.Continue, ast.Break)):
        yield Undoing("guard-skip", node, node.body)
    if len(node.orelse) == 1 and len(node.body) == 1:
        yield Undoing("guard-value", node, node.body)
        yield Undoing("guard-value", node, node.orelse)


def in_logic(node: ast.BoolOp) -> Iterator[Undoing]:
    for index in range(len(node.values) - 1):
        rest = node.values[:index] + node.values[index + 1 :]
        yield Undoing("guard-condition", node, ast.BoolOp(node.op, rest) if len(rest) > 1 else rest[0])
    if isinstance(node.op, ast.Or) and len(node.values) == 2:
        yield Undoing("or-default", node, node.values[0])


def in_call(node: ast.Call) -> Iterator[Undoing]:
    name, arguments = getattr(node.func, "id", ""), node.args
    if isinstance(node.func, ast.Attribute) and node.func.attr == "get" and len(arguments) in (1, 2):
        yield Undoing("lookup", node, ast.Subscript(node.func.value, arguments[0], ast.Load()))
    if name == "getattr" and len(arguments) == 3 and isinstance(arguments[1], ast.Constant):
        yield Undoing("member-default", node, ast.Attribute(arguments[0], str(arguments[1].value), ast.Load()))
    if name in CONVERSIONS and len(arguments) == 1 and not isinstance(arguments[0], ast.Starred):
        yield Undoing("convert", node, arguments[0])
    if name in ("max", "min", "next") or getattr(node.func, "attr", "") in ("pop", "split", "rsplit"):
        has_option = len(arguments) + len(node.keywords) == 2
        yield from [Undoing("argument", node, ast.Call(node.func, arguments[:1], []))] * has_option


def in_handler(node: ast.ExceptHandler) -> Iterator[Undoing]:
    types = node.type.elts if isinstance(node.type, ast.Tuple) else []
    for dropped in types:
        rest = [each for each in types if each is not dropped]
        caught = ast.Tuple(rest, ast.Load()) if len(rest) != 1 else rest[0]
        yield Undoing("widen-catch", node, ast.ExceptHandler(caught, node.name, node.body))


def undoings(function: ast.AST) -> Iterator[Undoing]:
    for node in ast.walk(function):
        if isinstance(node, ast.If):
            yield from in_branch(node)
        elif isinstance(node, ast.BoolOp):
            yield from in_logic(node)
        elif isinstance(node, ast.Call):
            yield from in_call(node)
        elif isinstance(node, ast.ExceptHandler):
            yield from in_handler(node)
        elif isinstance(node, ast.IfExp):
            yield Undoing("guard-value", node, node.body)
            yield Undoing("guard-value", node, node.orelse)
        elif isinstance(node, ast.Try) and len(node.handlers) == 1 and not node.finalbody:
            yield Undoing("catch", node, node.body + node.orelse)
        elif isinstance(node, ast.Subscript) and ast.unparse(node.slice) in (":1", "-1:"):
            index = ast.Constant(0 if ast.unparse(node.slice) == ":1" else -1)
            yield Undoing("slice", node, ast.Subscript(node.value, index, node.ctx))


def without_guard(tree: ast.Module, undoing: Undoing) -> str:
    """The source of a tree that holds the guard, with the guard undone."""
    copies: dict[int, object] = {}
    tree = copy.deepcopy(tree, copies)
    target = copies[id(undoing.node)]

    class Undo(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Replacement:
            if node is target:
                return undoing.replacement
            self.generic_visit(node)
            if getattr(node, "body", None) == []:
                vars(node)["body"] = [ast.Pass()]
            return node

    Undo().visit(tree)
    return ast.unparse(tree) + "\n"
