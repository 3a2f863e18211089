"""Marks in patched code that say when a line of the patch is about to run.

A probe is the statement `-PROBE`, where the constant is an int of darn's own. It needs no name, no tracing and no
change to live bytecode, so it is the same in every version. To the comparison of old and new code it is idle, in a fork
it does nothing, and it is pickled as a plain 0.
"""

from __future__ import annotations

import ast
import collections
import contextlib
import weakref
from types import CodeType
from typing import TYPE_CHECKING, Iterator, NamedTuple, Tuple

from . import forks
from .numbering import FUNCTIONS, LOOPS, compile_quietly
from .probe import Probe

if TYPE_CHECKING:
    from .versions import Version

# A statement's line, which later patches leave as it is, and how many others begin on that line before it.
Key = Tuple[int, int]

_LEAVES = (ast.Return, ast.Continue, ast.Break)
_DECLARATIONS = (*FUNCTIONS, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Global, ast.Nonlocal, ast.Try)


class Spot(NamedTuple):
    """A statement that runs again and again, with the block that holds it."""

    key: Key
    statement: ast.stmt
    block: list[ast.stmt]
    around: tuple[ast.AST, ...]  # from its function or module inwards

    @property
    def is_first_in_branch(self) -> bool:
        parent = self.around[-1]
        return isinstance(parent, (ast.If, ast.ExceptHandler)) and parent.body[0] is self.statement


class Watch(NamedTuple):
    spot: Spot
    probe: Probe
    is_branch: bool  # only what the patch was made for comes this way


_probes: weakref.WeakKeyDictionary[Version, dict[Key, Probe]] = weakref.WeakKeyDictionary()
_watches: weakref.WeakKeyDictionary[Version, list[Watch]] = weakref.WeakKeyDictionary()
_is_planting = False


@contextlib.contextmanager
def planting() -> Iterator[None]:
    """Versions that are made meanwhile get probes for their own changes. Others only keep the earlier ones."""
    global _is_planting
    _is_planting = True
    try:
        yield
    finally:
        _is_planting = False


def watches_of(version: Version) -> list[Watch]:
    return _watches.get(version, [])


def compile_patched(version: Version, previous: Version) -> CodeType:
    probes = _probes[version] = dict(_probes.get(previous, {}))
    if not probes and not _is_planting:
        return _compile(version)
    spots = list(_spots_in(version.tree, (), collections.Counter()))
    if _is_planting:
        chosen = _choose(spots, {*version.numbers} - version.lines_kept_from(previous), previous.highest_number)
        _watches[version] = [Watch(spot, probes.setdefault(spot.key, _new_probe()), flag) for spot, flag in chosen]
    planted = [(spot, _marker_before(spot)) for spot in spots if spot.key in probes]
    for spot, marker in planted:
        spot.block.insert(spot.block.index(spot.statement), marker)
    try:
        code = _compile(version)
    finally:
        for spot, marker in planted:
            spot.block.remove(marker)
    return _with_probes(code, {_stand_in(key): probe for key, probe in probes.items()})


def _compile(version: Version) -> CodeType:
    code: CodeType = compile_quietly(version.tree, version.filename)
    return code


def _new_probe() -> Probe:
    probe = Probe()
    probe.listeners = []
    return probe


def _spots_in(node: ast.AST, around: tuple[ast.AST, ...], seen: collections.Counter[int]) -> Iterator[Spot]:
    around = (node,) if isinstance(node, (*FUNCTIONS, ast.ClassDef)) else (*around, node)
    runs_again = any(isinstance(each, (*FUNCTIONS, *LOOPS)) for each in around)
    for _, block in ast.iter_fields(node):
        for child in block if isinstance(block, list) else ():
            if isinstance(child, ast.stmt):
                if runs_again and not _is_declaration(child):
                    yield Spot((child.lineno, seen[child.lineno]), child, block, around)
                seen[child.lineno] += 1
            if isinstance(child, ast.stmt) or isinstance(getattr(child, "body", None), list):
                yield from _spots_in(child, around, seen)


def _is_declaration(statement: ast.stmt) -> bool:
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or isinstance(statement, _DECLARATIONS)


def head_of(node: ast.AST) -> Iterator[ast.AST]:
    """The node and its parts, but not the blocks in it."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, (ast.stmt, ast.ExceptHandler)):
            yield from head_of(child)


def lines_in_head(node: ast.AST) -> set[int]:
    return {vars(part)["lineno"] for part in head_of(node) if "lineno" in vars(part)}


def _choose(spots: list[Spot], touched: set[int], last_old_line: int) -> list[tuple[Spot, bool]]:
    """In each function, the branches that the patch adds; if it adds none, its first changed statement."""
    branches = [spot for spot in spots if _opens_new_branch(spot, touched, last_old_line)]
    chosen = [(spot, True) for spot in branches]
    covered = {spot.around[0] for spot in branches}
    for spot in spots:
        if spot.around[0] not in covered and lines_in_head(spot.statement) & touched:
            chosen.append((spot, False))
            covered.add(spot.around[0])
    return chosen


def _opens_new_branch(spot: Spot, touched: set[int], last_old_line: int) -> bool:
    parent = spot.around[-1]
    if not spot.is_first_in_branch or not lines_in_head(parent) & touched:
        return False
    if not isinstance(parent, ast.If):
        return True
    is_added = all(each.lineno > last_old_line for each in parent.body)
    is_guard = isinstance(parent.body[-1], _LEAVES) and spot.statement.lineno in touched
    return not parent.orelse and parent.lineno > last_old_line and (is_added or is_guard)


def _stand_in(key: Key) -> bytes:
    """The compiler takes only plain constants. It cannot negate this one, and so leaves the statement in."""
    return b"\0darn probe %d %d" % key


def _marker_before(spot: Spot) -> ast.stmt:
    marker = ast.Expr(ast.UnaryOp(ast.USub(), ast.Constant(_stand_in(spot.key))))
    line, column = spot.statement.lineno, spot.statement.col_offset
    vars(marker).update(lineno=line, end_lineno=line, col_offset=column, end_col_offset=column)
    return ast.fix_missing_locations(marker)


def _with_probes(code: CodeType, probes: dict[bytes, Probe]) -> CodeType:
    constants = list(code.co_consts)
    for index, constant in enumerate(constants):
        if isinstance(constant, CodeType):
            constants[index] = _with_probes(constant, probes)
        elif isinstance(constant, bytes):
            constants[index] = probes.get(constant, constant)
    return code.replace(co_consts=tuple(constants))


def _silence() -> None:
    Probe.__neg__ = int.__neg__  # type: ignore[method-assign]


forks.in_each_child.append(_silence)
