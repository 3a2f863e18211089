"""Where a file's statements, functions and constants are."""

from __future__ import annotations

import ast
import functools
import itertools
import warnings
from typing import Iterator, NamedTuple

from . import project

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Piece(NamedTuple):
    """A function that no other holds, or a global's assignment: whole lines, by their offsets."""

    name: str
    line: int  # as its code object has it, which counts decorators
    start: int
    body: int  # edits before this are not to the piece's own code
    end: int
    classes: tuple[str, ...] | None  # those around a function; None for an assignment


def parse(file: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(project.text_of(file))


@functools.lru_cache(maxsize=None)
def statement_lines(file: str) -> dict[int, int]:
    """For each line, the first line of the innermost statement on it."""
    starts = {}
    for node in ast.walk(parse(file)):
        if isinstance(node, ast.stmt):
            starts.update(dict.fromkeys(range(node.lineno, (node.end_lineno or 0) + 1), node.lineno))
    return starts


def _functions(node: ast.AST, classes: tuple[str, ...], offsets: list[int], text: bytes) -> Iterator[Piece]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, FUNCTIONS):
            line = min(part.lineno for part in [child, *child.decorator_list])
            first = child.body[0]
            first_line = min(part.lineno for part in [first, *getattr(first, "decorator_list", [])])
            owns_line = not text[offsets[first.lineno - 1] :][: first.col_offset].strip()
            body = offsets[first_line - 1] + (0 if owns_line else first.col_offset)
            yield Piece(child.name, line, offsets[child.lineno - 1], body, offsets[child.end_lineno or 0], classes)
        elif not isinstance(child, ast.expr):
            inner = (*classes, child.name) if isinstance(child, ast.ClassDef) else classes
            yield from _functions(child, inner, offsets, text)


def _constants(tree: ast.Module, offsets: list[int]) -> Iterator[Piece]:
    stores = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    for node in tree.body:
        target = node.targets[0] if isinstance(node, ast.Assign) and len(node.targets) == 1 else None
        target = node.target if isinstance(node, ast.AnnAssign) else target
        if isinstance(target, ast.Name) and node.col_offset == 0 and stores.count(target.id) == 1:
            start = offsets[node.lineno - 1]
            yield Piece(target.id, node.lineno, start, start + len(target.id), offsets[node.end_lineno or 0], None)


@functools.lru_cache(maxsize=None)
def pieces(file: str) -> list[Piece]:
    text = project.text_of(file)
    offsets = [0, *itertools.accumulate(map(len, text.splitlines(True)))]
    tree = parse(file)
    return [*_functions(tree, (), offsets, text), *_constants(tree, offsets)]
