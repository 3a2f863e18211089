"""Names the shape of a small fix, from the syntax trees of a file before and after it."""

from __future__ import annotations

import ast
from collections import Counter
from typing import Callable, Iterator, TypeVar

Kind = TypeVar("Kind", bound=ast.AST)
CONVERSIONS = {"str", "int", "float", "list", "tuple", "set", "dict", "bytes", "repr", "encode", "decode", "unicode"}


class Change:
    """The functions and other statements that differ between the two sides."""

    def __init__(self, before: ast.Module, after: ast.Module) -> None:
        old, new = ({ast.dump(each): each for each in definitions(side)} for side in (before, after))
        self.old = [node for text, each in old.items() if text not in new for node in ast.walk(each)]
        self.new = [node for text, each in new.items() if text not in old for node in ast.walk(each)]

    def growth(self, kind: type[Kind], weigh: Callable[[Kind], int] = lambda _: 1) -> int:
        old, new = (sum(weigh(node) for node in side if isinstance(node, kind)) for side in (self.old, self.new))
        return new - old

    def added(self, kind: type[Kind], key: Callable[[Kind], ast.AST] = lambda node: node) -> list[Kind]:
        known = Counter(ast.dump(key(node)) for node in self.old if isinstance(node, kind))
        fresh = []
        for node in self.new:
            if isinstance(node, kind):
                known[ast.dump(key(node))] -= 1
                fresh += [node] if known[ast.dump(key(node))] < 0 else []
        return fresh

    def calls_more(self, *names: str) -> bool:
        return self.growth(ast.Call, lambda call: callee(call) in names) > 0

    def had(self, statement: ast.stmt) -> bool:
        return any(isinstance(node, ast.stmt) and ast.dump(node) == ast.dump(statement) for node in self.old)


def definitions(scope: ast.Module | ast.ClassDef) -> Iterator[ast.stmt]:
    for statement in scope.body:
        if isinstance(statement, ast.ClassDef):
            yield from definitions(statement)
        else:
            yield statement


def callee(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def caught_types(handler: ast.ExceptHandler) -> int:
    return len(handler.type.elts) if isinstance(handler.type, ast.Tuple) else 1


def action(body: list[ast.stmt]) -> str:
    """What a new branch or handler ends by doing."""
    last = body[-1]
    if isinstance(last, (ast.Continue, ast.Break)):
        return "continue"
    if isinstance(last, (ast.Assign, ast.AugAssign)):
        return "assign"
    return {ast.Return: "return", ast.Raise: "raise", ast.Pass: "pass"}.get(type(last), "other")


def handler_shape(change: Change) -> str | None:
    if change.growth(ast.ExceptHandler) > 0:
        return f"catch-{action(change.added(ast.ExceptHandler)[-1].body)}"
    if change.growth(ast.ExceptHandler) == 0 and change.added(ast.ExceptHandler, lambda each: each.type or ast.Pass()):
        return "widen-catch"
    return None


def guard_shape(change: Change) -> str | None:
    if change.growth(ast.If) > 0:
        branch = change.added(ast.If, lambda each: each.test)[0]
        if change.had(branch.body[0]) and not isinstance(branch.body[0], (ast.Return, ast.Continue, ast.Pass)):
            return "guard-value" if branch.orelse else "guard-skip"
        return f"guard-{action(branch.body)}"
    if change.growth(ast.IfExp) > 0:
        return "guard-value"
    if change.growth(ast.comprehension, lambda each: len(each.ifs)) > 0:
        return "guard-continue"
    if change.growth(ast.BoolOp, lambda each: len(each.values) - 1) > 0:
        is_test = any([change.added(ast.If, lambda each: each.test), change.added(ast.While, lambda each: each.test)])
        is_default = any(isinstance(each.op, ast.Or) for each in change.added(ast.BoolOp))
        return "or-default" if is_default and not is_test else "guard-condition"
    return None


def call_shape(change: Change) -> str | None:
    if change.calls_more("get", "setdefault", "pop") and change.growth(ast.Subscript) < 0:
        return "lookup"
    if change.calls_more("getattr"):
        return "member-default"
    if change.growth(ast.Slice) > 0 or change.calls_more("startswith", "endswith"):
        return "slice"
    if change.calls_more(*CONVERSIONS):
        return "convert"
    if change.growth(ast.Call) == 0 and change.growth(ast.Call, lambda call: len(call.args + call.keywords)) > 0:
        return "argument"
    return None


def statement_shape(change: Change) -> str | None:
    statements = change.growth(ast.stmt)
    if statements > 0 and statements == change.growth(ast.Import) + change.growth(ast.ImportFrom):
        return "import"
    if statements > 0 and statements == change.growth(ast.Assign):
        return "initialise"
    if statements < 0 and not change.added(ast.expr):
        return "delete"
    return None


def token_shape(change: Change) -> str | None:
    if len(change.old) != len(change.new):
        return None
    if not change.added(ast.Name) and not change.added(ast.Attribute) and not change.added(ast.Constant):
        return "operator" if any([change.added(ast.cmpop), change.added(ast.operator)]) else "reorder"
    return "constant" if change.added(ast.Constant) else "name"


def classify(before: ast.Module, after: ast.Module) -> str | None:
    """None if only comments or layout changed."""
    change = Change(before, after)
    if not change.old and not change.new:
        return None
    for rule in (handler_shape, guard_shape, call_shape, statement_shape, token_shape):
        shape = rule(change)
        if shape:
            return shape
    return "new-logic"
