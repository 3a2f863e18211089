"""The versions of a source file, and which of them each live code object came from."""

from __future__ import annotations

import ast
from types import CodeType
from typing import Any, Iterator

from . import native, numbering, probes, settings
from .flags import ITERABLE_COROUTINE
from .flow import Flow, flow_of
from .forks import Obstacle
from .instructions import constant_key
from .numbering import Numbered, compile_quietly, lines_of

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Routine:
    """One function, class body or module in one version. `reference` runs only in forks, and gets no traps."""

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

    def body(self) -> list[ast.stmt] | None:
        """None for a lambda or a comprehension."""
        statements = self.parent.body() if self.parent else self.version.tree.body
        if self.parent is None:
            return statements
        line = self.reference.co_firstlineno
        for node in (node for each in statements or () if line in lines_of(each) for node in ast.walk(each)):
            if isinstance(node, _DEFINITIONS) and node.name == self.reference.co_name and line in lines_of(node):
                return node.body
        return None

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
        self.numbers = list(range(1, len(self.lines) + 1))
        self.highest_number = len(self.lines)
        # Top-level lines whose change a patch made by itself, behind a module that was still running.
        self.settled_lines: set[int] = set()
        self._tree: ast.Module | None = None
        if previous:
            self._follow(previous)
        code = probes.compile_patched(self, previous) if previous else compile_quietly(text, filename)
        self.root = Routine(self, code, None)
        self.routines = {id(routine.reference): routine for routine in self.root.walk()}

    def _follow(self, previous: Version) -> None:
        before = Numbered(previous.lines, previous.numbers)
        self.numbers = numbering.number_lines(self.lines, before, previous.highest_number)
        self.highest_number = max([previous.highest_number, *self.numbers])
        self.settled_lines = set(previous.settled_lines)
        self._tree = numbering.parse_patched(Numbered(self.lines, self.numbers), before, previous.tree, self.filename)

    @property
    def name(self) -> str:
        return settings.from_root(self.path)

    @property
    def tree(self) -> ast.Module:
        self._tree = self._tree or self.parse()
        return self._tree

    def parse(self) -> ast.Module:
        """A tree with the line numbers of this text."""
        tree: ast.Module = compile_quietly(self.text, self.filename, ast.PyCF_ONLY_AST)
        return tree

    def lines_kept_from(self, older: Version) -> set[int]:
        before = dict(zip(older.numbers, older.lines))
        return {
            number for number, line in zip(self.numbers, self.lines) if before.get(number, b"").strip() == line.strip()
        }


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
            name = settings.from_root(path)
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
