"""A loop's body, or a run of statements, as a function of the variables that it uses.

This is how code is compared that is not called again: the body of a script, or of a main() with one long loop.
"""

from __future__ import annotations

import ast
import copy
from types import CodeType
from typing import Any, Iterator

from . import native, variables
from .change import Change
from .flags import ASYNC_GENERATOR, COROUTINE
from .flow import starts_line
from .frames import Paused
from .numbering import LOOPS, compile_quietly, lines_of
from .units import Unit
from .versions import Routine, nested_code

_SHELL = """
class {owner}:
    {prefix}def fragment({names}):
        for _ in (0,):
            pass
        else:
            return "goes on", [*map(locals().get, {kept!r})]
        return "breaks", [*map(locals().get, {kept!r})]
"""


class FragmentUnit(Unit):
    def __init__(self, paused: Paused, old: list[ast.stmt], new: list[ast.stmt], new_routine: Routine) -> None:
        assert paused.running is not None
        routine = paused.running.routine
        self.first_line = new[0].lineno
        is_module = not routine.reference.co_flags & 1
        known = self.variables_of(paused)
        used = {node.id for node in _walk([*old, *new]) if isinstance(node, ast.Name)}
        stored = {node.id for node in _walk(old) if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)}
        names = sorted(name for name in used & set(known) if not is_module or _is_data(name, known[name], stored))
        kept = sorted(name for name in stored if _is_needed_after(paused, old, name))
        codes = [_compile(statements, names, kept, routine) for statements in (old, new)]
        super().__init__(f"{routine.name} from line {old[0].lineno}", tuple(names), *codes)
        self.routine = new_routine

    def variables_of(self, paused: Paused) -> dict[str, Any]:
        if paused.frame.f_code.co_flags & 1:
            return paused.variables()
        return {**paused.frame.f_globals, **native.namespace_of(paused.frame)}


def fragment_around(paused: Paused, first_line: int, change: Change | None, new: Routine) -> FragmentUnit | None:
    """What holds the crash and the place where the code takes over: a turn of a loop, or else the statements."""
    assert paused.running is not None
    old = paused.running.routine
    wanted = {paused.frame.f_lineno, first_line}
    old_body, new_body = old.body(), new.body()
    if old_body is None or new_body is None:
        return None
    loops = [node for node in _walk(old_body) if isinstance(node, LOOPS) and wanted <= _lines(node.body)]
    touched = change.touched_lines if change else set()
    if loops:
        loop = min(loops, key=lambda node: len(lines_of(node)))
        others = [node for node in _walk(new_body) if isinstance(node, LOOPS) and node.lineno == loop.lineno]
        return FragmentUnit(paused, loop.body, others[0].body, new) if others else None
    old_run = _run_of(old_body, wanted)
    before = _lines(old_body[: old_body.index(old_run[0])]) - touched if old_run else set()
    after = _lines(old_body[old_body.index(old_run[-1]) + 1 :]) - touched if old_run else set()
    start = max((index + 1 for index, each in enumerate(new_body) if lines_of(each) & before), default=0)
    stop = min((index for index, each in enumerate(new_body) if lines_of(each) & after), default=len(new_body))
    return FragmentUnit(paused, old_run, new_body[start:stop], new) if old_run and start < stop else None


def _run_of(body: list[ast.stmt], lines: set[int]) -> list[ast.stmt]:
    indices = [index for index, statement in enumerate(body) if lines_of(statement) & lines]
    return body[indices[0] : indices[-1] + 1] if indices else []


def _lines(statements: list[ast.stmt]) -> set[int]:
    return {line for statement in statements for line in lines_of(statement)}


def _walk(statements: list[ast.stmt]) -> Iterator[ast.AST]:
    return (node for statement in statements for node in ast.walk(statement))


def _is_data(name: str, value: object, stored: set[str]) -> bool:
    """In a script, a name in capitals is a constant, and is left as it is."""
    return name in stored or not (name.isupper() or callable(value) or type(value) is type(ast))


def _is_needed_after(paused: Paused, statements: list[ast.stmt], name: str) -> bool:
    inside = _lines(statements)
    nodes = [node for node in paused.flow.nodes if node.instruction.line in inside]
    exits = {
        later for node in nodes for later in node.next if later.instruction.line not in inside and starts_line(later)
    }
    return any(variables.is_needed(paused.flow, node, name) for node in exits)


def _compile(statements: list[ast.stmt], names: list[str], kept: list[str], routine: Routine) -> CodeType:
    owner = routine.parent.reference.co_name if routine.parent and routine.parent.parent else "Fragment"
    is_async = routine.reference.co_flags & (COROUTINE | ASYNC_GENERATOR)
    source = _SHELL.format(
        owner=owner if owner.isidentifier() else "Fragment",
        prefix="async " if is_async else "",
        names=", ".join(names),
        kept=kept,
    )
    shell: Any = ast.parse(source)
    far_off = routine.version.highest_number + 1000  # never a line of the patch
    for node in ast.walk(shell):
        if hasattr(node, "lineno"):
            vars(node).update(lineno=far_off, end_lineno=far_off)
    function = shell.body[0].body[0]
    function.lineno = 1  # 3.14 misreports the lines that come before a function's first
    function.body[0].body = [_Undeclared().visit(each) for each in copy.deepcopy(statements)]
    (class_body,) = nested_code(compile_quietly(shell, routine.version.filename))
    return next(code for code in nested_code(class_body) if code.co_name == "fragment")


class _Undeclared(ast.NodeTransformer):
    """Every variable is the fragment's own."""

    def visit_Global(self, node: ast.stmt) -> ast.stmt:
        return ast.copy_location(ast.Pass(), node)

    visit_Nonlocal = visit_Global
