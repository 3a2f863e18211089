"""Putting a patch into a process that has already imported the code."""

from __future__ import annotations
import __future__

import ast
import contextlib
import functools
import gc
import importlib.machinery
import io
import sys
import tokenize
import warnings
from types import CodeType, FunctionType
from typing import Any, Callable, Dict, Iterator, List, Tuple

from . import outline, project
from .outline import Piece
from .project import Edit, Patch

Key = Tuple[str, int, str]  # a file, a first line and a name
Plan = Dict[Tuple[str, Piece], List[Edit]]

_HITS = "_darn_hits_"


class Inexact(Exception):
    """A swap would not do what importing the patched file does."""


def codes_in(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from codes_in(constant)


@functools.lru_cache(maxsize=None)
def _encoding_of(file: str) -> str:
    return tokenize.detect_encoding(io.BytesIO(project.text_of(file)).readline)[0]


def _compile(source: str | ast.Module, file: str, flags: int = 0) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        code: CodeType = compile(source, project.path_of(file), "exec", flags, dont_inherit=True)
    return code


class Swapper:
    def __init__(self) -> None:
        self.functions: dict[Key, list[FunctionType]] = {}
        for function in gc.get_objects():
            file = project.source_of(function.__code__.co_filename) if type(function) is FunctionType else None
            if file:
                code = function.__code__
                self.functions.setdefault((file, code.co_firstlineno, code.co_name), []).append(function)
        self._modules: dict[str | None, list[dict[str, Any]]] = {}
        for module in list(sys.modules.values()):
            names = getattr(module, "__dict__", {})
            if isinstance(names.get("__file__"), str):
                self._modules.setdefault(project.file_of(names["__file__"]), []).append(names)
        self._modules.pop(None, None)
        self.ran_at_import: set[Key] = set()
        self.read_at_import: set[str] = set()

    def is_loaded(self, file: str) -> bool:
        return file in self._modules or not file.endswith(".py")

    def plan(self, patch: Patch, is_rough: bool = False) -> Plan | None:
        """None unless each edit is within a piece that can be swapped. A rough plan ignores what a function did
        while the tests were loaded."""
        plan: Plan = {}
        for file, edits in patch.items():
            pieces = outline.pieces(file) if file in self._modules else []
            for edit in edits:
                piece = next((piece for piece in pieces if piece.body <= edit[0] and edit[1] <= piece.end), None)
                if not piece or not self._can_swap(file, piece, is_rough):
                    return None
                plan.setdefault((file, piece), []).append(edit)
        return plan

    def _can_swap(self, file: str, piece: Piece, is_rough: bool) -> bool:
        if piece.classes is None:
            return piece.name not in self.read_at_import and piece.name in self._modules[file][0]
        key = file, piece.line, piece.name
        return key in self.functions and (is_rough or key not in self.ran_at_import)

    @contextlib.contextmanager
    def swapped(self, plan: Plan) -> Iterator[None]:
        """It raises SyntaxError or Inexact before it enters."""
        with contextlib.ExitStack() as undoing:
            for (file, piece), edits in plan.items():
                text = project.edited(project.text_of(file), edits, piece.start, piece.end).decode(_encoding_of(file))
                swap = self._swap_constant if piece.classes is None else self._swap_function
                swap(file, piece, text, undoing.callback)
            yield

    def _swap_function(self, file: str, piece: Piece, text: str, on_undo: Callable[..., object]) -> None:
        functions = self.functions[file, piece.line, piece.name]
        old = functions[0].__code__
        # The class is there for `super()` and for private names.
        header = f"class {piece.classes[-1]}:\n" if piece.classes else "if 1:\n" * text[0].isspace()
        holder = _compile(header + text, file, old.co_flags & __future__.annotations.compiler_flag)
        new = [
            code for code in codes_in(holder) if (code.co_name, code.co_firstlineno) == (old.co_name, 1 + bool(header))
        ]
        if not new or new[0].co_freevars != old.co_freevars or _spills_over(text):
            raise Inexact
        for function in functions:
            on_undo(setattr, function, "__code__", old)
            function.__code__ = new[0]

    def _swap_constant(self, file: str, piece: Piece, text: str, on_undo: Callable[..., object]) -> None:
        own = self._modules[file][0]
        old = own[piece.name]
        made: dict[str, Any] = {}
        code = _compile(text, file)
        try:
            exec(code, own, made)
        except Exception as error:
            raise SyntaxError("the module could not be imported") from error
        if _spills_over(text) or piece.name not in made:
            raise Inexact
        for names in (names for modules in self._modules.values() for names in modules):
            if piece.name in names and names[piece.name] is old:
                on_undo(names.__setitem__, piece.name, old)
                names[piece.name] = made[piece.name]

    def count_hits(self, places: list[tuple[str, int]]) -> bytearray:
        """From now on, running the statement at a place sets its byte. Modules imported later are included."""
        hits = bytearray(len(places))
        vars(sys.modules["builtins"])[_HITS] = hits
        numbers: dict[str, dict[int, int]] = {}
        for number, (file, line) in enumerate(places):
            numbers.setdefault(file, {})[line] = number
        probed = {file: _with_probes(file, lines) for file, lines in numbers.items()}
        for file, module in probed.items():
            for code in codes_in(module):
                for function in self.functions.get((file, code.co_firstlineno, code.co_name), []):
                    if function.__code__.co_freevars == code.co_freevars and code.co_name != "<lambda>":
                        function.__code__ = code
        get_code = importlib.machinery.SourceFileLoader.get_code

        def get_probed_code(loader: Any, name: str) -> CodeType | None:
            return probed.get(project.source_of(loader.path) or "") or get_code(loader, name)

        type.__setattr__(importlib.machinery.SourceFileLoader, "get_code", get_probed_code)
        return hits


def _spills_over(text: str) -> bool:
    """Whether an edit has put a statement beside the piece, and not within it."""
    first, *rest = text.splitlines()
    depth = len(first) - len(first.lstrip())
    if not any(line[: depth + 1].strip() and line.lstrip()[0] not in "#)]}" for line in rest):
        return False
    statements: list[Any] = ast.parse("if 1:\n" * bool(depth) + text).body
    return len(statements) > 1 or (depth > 0 and len(statements[0].body) > 1)


def _with_probes(file: str, numbers: dict[int, int]) -> CodeType:
    tree = outline.parse(file)
    blocks = [getattr(node, field, None) for node in ast.walk(tree) for field in ("body", "orelse", "finalbody")]
    for block in blocks:
        if not isinstance(block, list) or block is tree.body:
            continue
        for position, statement in reversed(list(enumerate(block))):
            if statement.lineno in numbers:
                target = ast.Subscript(ast.Name(_HITS, ast.Load()), _index(numbers[statement.lineno]), ast.Store())
                probe = ast.copy_location(ast.Assign([target], ast.Constant(1)), statement)
                block.insert(position, ast.fix_missing_locations(probe))
    return _compile(tree, file)


def _index(number: int) -> Any:
    return ast.Constant(number) if sys.version_info >= (3, 9) else vars(ast)["Index"](ast.Constant(number))
