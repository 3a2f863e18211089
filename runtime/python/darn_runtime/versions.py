"""The versions of a source file, and which of them each live code object came from.

Patched code keeps the line numbers of the file on disk, so that tracebacks still show the right text.
A line that a patch adds gets a number past the end of that file.
"""

from __future__ import annotations

import ast
import difflib
import os
import warnings
from types import CodeType
from typing import Any, Iterator

from . import native, settings
from .flow import Flow, flow_of
from .forks import Obstacle
from .instructions import constant_key

ITERABLE_COROUTINE = 0x100  # types.coroutine adds this flag to live code


class Routine:
    """One function, class body or module in one version. `reference` is never run, and so never changed."""

    def __init__(self, version: Version, reference: CodeType, parent: Routine | None) -> None:
        self.version, self.reference, self.parent = version, reference, parent
        self.children = [Routine(version, code, self) for code in nested_code(reference)]
        self.successor: Routine | None = None
        self._runnable: CodeType | None = None

    @property
    def flow(self) -> Flow:
        return flow_of(self.reference)

    @property
    def name(self) -> str:
        is_nested = self.parent is not None and self.parent.parent is not None
        return f"{self.parent.name}.{self.reference.co_name}" if self.parent and is_nested else self.reference.co_name

    def walk(self) -> Iterator[Routine]:
        yield self
        for child in self.children:
            yield from child.walk()

    def latest(self) -> Routine:
        return self.successor.latest() if self.successor else self

    def is_like(self, other: Routine) -> bool:
        return behaviour(self.reference) == behaviour(other.reference)

    def runnable(self) -> CodeType:
        if self._runnable is None:
            self._runnable = self.copy()
            register(self._runnable, self)
        return self._runnable

    def copy(self, *more_constants: object, **changes: Any) -> CodeType:
        """A copy to run, which shares its bytecode with no other."""
        changes.setdefault("co_code", bytes(bytearray(self.reference.co_code)))
        children = {id(child.reference): child.runnable() for child in self.children}
        constants = [children.get(id(constant), constant) for constant in self.reference.co_consts]
        return self.reference.replace(co_consts=(*constants, *more_constants), **changes)


class Running:
    """A code object in use. A continuation's offsets are those of its routine plus `shift`."""

    def __init__(self, code: CodeType, routine: Routine, shift: int) -> None:
        self.code, self.routine, self.shift = code, routine, shift


class Version:
    def __init__(self, path: str, filename: str, text: bytes, previous: Version | None = None) -> None:
        self.path, self.filename, self.text = path, filename, text
        self.original: Version = previous.original if previous else self
        self.lines = text.splitlines(keepends=True)
        self.numbers = _number_lines(self.lines, previous)
        self.highest_number: int = max([0, *self.numbers, previous.highest_number if previous else 0])
        # Top-level lines whose change a patch made by itself, behind a module that was still running.
        self.settled_lines: set[int] = set(previous.settled_lines) if previous else set()
        self._tree: Any = None
        self.root = Routine(self, compile_quietly(self.tree if previous else text, filename), None)
        self.routines = {id(routine.reference): routine for routine in self.root.walk()}

    @property
    def name(self) -> str:
        return os.path.relpath(self.path, settings.ROOT)

    @property
    def tree(self) -> ast.Module:
        if self._tree is None:
            self._tree = self.parse()
            if self.original is not self:
                _renumber(self._tree, self.numbers)
        tree: ast.Module = self._tree
        return tree

    def parse(self) -> ast.Module:
        """A tree with the line numbers of this text."""
        tree: ast.Module = compile_quietly(self.text, self.filename, ast.PyCF_ONLY_AST)
        return tree

    def lines_kept_from(self, older: Version) -> set[int]:
        before = dict(zip(older.numbers, older.lines))
        return {
            number for number, line in zip(self.numbers, self.lines) if before.get(number, b"").strip() == line.strip()
        }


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


def _number_lines(lines: list[bytes], previous: Version | None) -> list[int]:
    if previous is None:
        return list(range(1, len(lines) + 1))
    numbers = [0] * len(lines)
    for old_start, old_stop, new_start, new_stop in _aligned(previous.lines, lines):
        for old, new in zip(range(old_start, old_stop), range(new_start, new_stop)):
            numbers[new] = previous.numbers[old]
    unused = iter(range(previous.highest_number + 1, previous.highest_number + len(lines) + 1))
    return [number or next(unused) for number in numbers]


def _shared_start(one: list[bytes], other: list[bytes]) -> int:
    differences = (index for index, (first, second) in enumerate(zip(one, other)) if first != second)
    return next(differences, min(len(one), len(other)))


def _aligned(old_lines: list[bytes], new_lines: list[bytes]) -> Iterator[tuple[int, int, int, int]]:
    """Ranges that stand for each other. A line that was only indented is the same line."""
    old, new = [line.strip() for line in old_lines], [line.strip() for line in new_lines]
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    yield 0, head, 0, head
    matcher = difflib.SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail], autojunk=False)
    for _, old_start, old_stop, new_start, new_stop in matcher.get_opcodes():
        yield head + old_start, head + old_stop, head + new_start, head + new_stop
    yield len(old) - tail, len(old), len(new) - tail, len(new)


def _renumber(tree: ast.AST, numbers: list[int]) -> None:
    node: Any
    for node in ast.walk(tree):
        if getattr(node, "end_lineno", None):
            node.own_lines = set(numbers[node.lineno - 1 : node.end_lineno]) if isinstance(node, ast.stmt) else None
            node.lineno, node.end_lineno = numbers[node.lineno - 1], numbers[node.end_lineno - 1]
            if node.end_lineno < node.lineno:
                node.end_lineno, node.end_col_offset = node.lineno, node.col_offset


def lines_of(statement: ast.stmt) -> set[int]:
    decorators = [decorator.lineno for decorator in getattr(statement, "decorator_list", ())]
    own: set[int] | None = getattr(statement, "own_lines", None)
    return (own or set(range(statement.lineno, (statement.end_lineno or 0) + 1))) | set(decorators)


def nested_code(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def behaviour(code: CodeType) -> tuple[object, ...]:
    """Equal for code that does the same, whatever its place and whatever the code nested in it does."""
    return (
        (code.co_code, getattr(code, "co_exceptiontable", b""), code.co_flags & ~ITERABLE_COROUTINE),
        (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount),
        (code.co_names, code.co_varnames, code.co_cellvars, code.co_freevars),
        constant_key(code.co_consts),
    )


def _place(code: CodeType) -> tuple[object, ...]:
    return code.co_name, code.co_firstlineno, getattr(code, "co_linetable", None) or code.co_lnotab


current: dict[str, Version] = {}  # by real path
_running: dict[int, Running] = {}


def version_of(path: str, filename: str) -> Version:
    if path not in current:
        try:
            with open(path, "rb") as source:
                current[path] = Version(path, filename, source.read())
        except (OSError, SyntaxError, ValueError) as error:
            name = os.path.relpath(path, settings.ROOT)
            raise Obstacle(f"{name} was changed since it was imported, and cannot be read now: {error}") from None
    return current[path]


def register(code: CodeType, routine: Routine, shift: int = 0) -> Running:
    _running[id(code)] = Running(code, routine, shift)
    return _running[id(code)]


def known(code: CodeType) -> Running | None:
    return _running.get(id(code))


def all_running(path: str) -> list[Running]:
    return [running for running in _running.values() if running.routine.version.path == path]


def identify(code: CodeType) -> Running | None:
    """None for foreign code, and for code that is not what the file on disk compiles to."""
    path = native.own_path(code)
    if id(code) in _running or path is None:
        return known(code)
    for routine in version_of(path, code.co_filename).original.root.walk():
        reference = routine.reference
        if reference.co_firstlineno == code.co_firstlineno and _is_compiled_from(code, reference):
            _register_tree(code, routine)
            break
    return known(code)


def _is_compiled_from(code: CodeType, reference: CodeType) -> bool:
    return _place(code) == _place(reference) and behaviour(code) == behaviour(reference)


def _register_tree(code: CodeType, routine: Routine) -> None:
    register(code, routine)
    for inner, child in zip(nested_code(code), routine.children):
        if id(inner) not in _running and _is_compiled_from(inner, child.reference):
            _register_tree(inner, child)


def forget_unpatched() -> None:
    """A file that no patch has touched is read afresh at the next crash."""
    for path, version in list(current.items()):
        if version.original is version:
            del current[path]
            for running in all_running(path):
                del _running[id(running.code)]
