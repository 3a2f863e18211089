"""Imports, helpers and constants that a patch adds near the top of a function, for calls that are already past them."""

from __future__ import annotations

import ast
from typing import Any

from . import defining, variables
from .definitions import bound_names
from .flow import Node
from .instructions import slot_names
from .numbering import FUNCTIONS, lines_of
from .versions import Routine


def is_definable(routine: Routine, name: str) -> bool:
    return _definition(routine, name) is not None


def added_lines(old: Routine, new: Routine) -> set[int]:
    names = set(slot_names(new.reference)) - set(slot_names(old.reference))
    statements = [_definition(new, name) for name in names]
    return {line for statement in statements if statement for line in lines_of(statement)}


def missing_at(routine: Routine, node: Node, known: set[str], namespace: dict[str, Any]) -> dict[str, Any]:
    """The values of those that the code needs from `node` on, and that the frame does not have."""
    values: dict[str, Any] = {}
    for name in set(slot_names(routine.reference)) - known:
        statement = _definition(routine, name)
        if statement and variables.is_needed(routine.flow, node, name, dynamic_reads=False):
            exec(defining.compile_statement(statement, routine.version), namespace, values)
    return values


def _definition(routine: Routine, name: str) -> ast.stmt | None:
    """The one statement that binds the name, if it would do the same at any moment of the call."""
    binders = [statement for statement in routine.body() or () if name in bound_names(statement)]
    if len(binders) != 1 or not routine.reference.co_flags & 1:
        return None
    (statement,) = binders
    own_names = set(slot_names(routine.reference))
    if isinstance(statement, FUNCTIONS):
        code = next(child.reference for child in routine.children if child.reference.co_name == name)
        header = [*statement.decorator_list, statement.args]
        used = {node.id for part in header for node in ast.walk(part) if isinstance(node, ast.Name)}
        return None if code.co_freevars or used & own_names else statement
    if isinstance(statement, ast.Assign):
        is_literal = not any(isinstance(node, (ast.Name, ast.Call)) for node in ast.walk(statement.value))
        return statement if is_literal and isinstance(statement.targets[0], ast.Name) else None
    return statement if isinstance(statement, (ast.Import, ast.ImportFrom)) else None
