"""Syntax trees of patched text, numbered as the file on disk is, so that tracebacks still show the right lines.

A line that a patch adds gets a number past the end of that file.
"""

from __future__ import annotations

import ast
import difflib
import io
import tokenize
import warnings
from typing import Any, Iterator, NamedTuple

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
LOOPS = (ast.For, ast.AsyncFor, ast.While)


class Numbered(NamedTuple):
    lines: list[bytes]
    numbers: list[int]


def compile_quietly(source: Any, filename: str, flags: int = 0) -> Any:
    # The program has had these warnings once. catch_warnings would make it show its others again.
    quiet = [("ignore", None, category, None, 0) for category in (SyntaxWarning, DeprecationWarning)]
    filters: Any = warnings.filters
    filters[:0] = quiet
    try:
        return compile(source, filename, "exec", flags, dont_inherit=True)
    finally:
        for entry in quiet:
            filters.remove(entry)


def lines_of(statement: ast.stmt) -> set[int]:
    decorators = [decorator.lineno for decorator in getattr(statement, "decorator_list", ())]
    own: set[int] | None = getattr(statement, "own_lines", None)
    return (own or set(range(statement.lineno, (statement.end_lineno or 0) + 1))) | set(decorators)


def number_lines(lines: list[bytes], previous: Numbered, highest_used: int) -> list[int]:
    numbers = [0] * len(lines)
    for old_start, old_stop, new_start, new_stop in _aligned(previous.lines, lines):
        for old, new in zip(range(old_start, old_stop), range(new_start, new_stop)):
            numbers[new] = previous.numbers[old]
    unused = iter(range(highest_used + 1, highest_used + len(lines) + 1))
    return [number or next(unused) for number in numbers]


def _shared_ends(one: list[bytes], other: list[bytes]) -> tuple[int, int]:
    """How many lines two texts share at their start, and how many of the rest at their end."""

    def shared_start(first: list[bytes], second: list[bytes]) -> int:
        differences = (index for index, pair in enumerate(zip(first, second)) if pair[0] != pair[1])
        return next(differences, min(len(first), len(second)))

    head = shared_start(one, other)
    return head, shared_start(one[head:][::-1], other[head:][::-1])


def _aligned(old_lines: list[bytes], new_lines: list[bytes]) -> Iterator[tuple[int, int, int, int]]:
    """Ranges that stand for each other. A line that was only indented is the same line."""
    head, tail = _shared_ends(old_lines, new_lines)
    yield 0, head, 0, head
    old, new = ([line.strip() for line in lines[head : len(lines) - tail]] for lines in (old_lines, new_lines))
    for _, old_start, old_stop, new_start, new_stop in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
        yield head + old_start, head + old_stop, head + new_start, head + new_stop
    yield len(old_lines) - tail, len(old_lines), len(new_lines) - tail, len(new_lines)


def parse_patched(text: Numbered, previous: Numbered, previous_tree: ast.Module, filename: str) -> ast.Module:
    """Parses only the top-level statements around the change, and shares the rest with the previous tree."""
    index_of = {number: index for index, number in enumerate(previous.numbers)}
    body = previous_tree.body
    starts = {
        position: index_of[[*getattr(statement, "decorator_list", ()), statement][0].lineno]
        for position, statement in enumerate(body)
        if statement.col_offset == 0
    }
    head, tail = _shared_ends(previous.lines, text.lines)
    first = max((position for position, start in starts.items() if start < head), default=0)
    last = min(
        (position for position, start in starts.items() if start >= len(previous.lines) - tail), default=len(body)
    )
    start = starts[first] if first else 0
    stop = len(text.lines) - (len(previous.lines) - starts.get(last, len(previous.lines)))
    try:
        middle = _parse_lines(text, start, stop, filename)
    except SyntaxError:
        return ast.Module(_parse_lines(text, 0, len(text.lines), filename), [])
    return ast.Module([*body[:first], *middle, *body[last:]], [])


def _parse_lines(text: Numbered, start: int, stop: int, filename: str) -> list[ast.stmt]:
    encoding = tokenize.detect_encoding(io.BytesIO(b"".join(text.lines[:2])).readline)[0]
    source = "\n" * start + b"".join(text.lines[start:stop]).decode(encoding)
    tree: ast.Module = compile_quietly(source, filename, ast.PyCF_ONLY_AST)
    if text.numbers[start:stop] != list(range(start + 1, stop + 1)):
        _renumber(tree, text.numbers)
    return tree.body


def _renumber(tree: ast.AST, numbers: list[int]) -> None:
    node: Any
    for node in ast.walk(tree):
        if getattr(node, "end_lineno", None):
            if isinstance(node, ast.stmt):
                vars(node)["own_lines"] = set(numbers[node.lineno - 1 : node.end_lineno])
            node.lineno, node.end_lineno = numbers[node.lineno - 1], numbers[node.end_lineno - 1]
            if node.end_lineno < node.lineno:
                node.end_lineno, node.end_col_offset = node.lineno, node.col_offset
