"""Changes to the top level of a module that has already run.

That code cannot run again, so only what defines something is carried out: new imports, functions, methods and
constants, and a new value for a constant. Function bodies are another matter, and are ignored here.
"""

from __future__ import annotations

import ast
import builtins
import difflib
from typing import Any, Iterator, NamedTuple

from .numbering import FUNCTIONS, lines_of
from .versions import Version

ADDS, REBINDS, IS_IDLE, RUNS = "adds", "rebinds", "is idle", "runs"
_IMPORTS = (ast.Import, ast.ImportFrom)
_VALUE_MAKERS = {
    *("bytes", "dict", "float", "frozenset", "int", "len", "list", "max", "min", "object", "range", "set", "sorted"),
    *("str", "tuple", "compile", "escape", "join", "maketrans", "split", "getLogger", "namedtuple", "defaultdict"),
    *("Counter", "OrderedDict", "deque", "Decimal", "Fraction", "Path", "date", "datetime", "timedelta", "timezone"),
}


class Edit(NamedTuple):
    kind: str
    classes: tuple[ast.ClassDef, ...]  # around it, outermost first
    old: ast.stmt | None
    new: ast.stmt | None
    position: int  # the index of the old top-level statement that it comes before, or lies in
    is_inside: bool  # it lies in or replaces that statement

    @property
    def lines(self) -> set[int]:
        statements = [statement for statement in (self.old, self.new) if statement]
        return {line for statement in statements for line in lines_of(statement)}


def _outline(node: Any) -> object:
    """Equal for statements that do the same when they run, whatever the functions that they define do."""
    if isinstance(node, list):
        return tuple(_outline(item) for item in node)
    if not isinstance(node, ast.AST):
        return repr(node)
    if isinstance(node, FUNCTIONS):
        return node.name, _outline(node.decorator_list)
    if isinstance(node, ast.Lambda):
        return "lambda", _outline(node.args)
    return type(node).__name__, tuple(_outline(value) for _, value in ast.iter_fields(node))


def _key(statement: ast.stmt) -> object:
    if isinstance(statement, ast.ClassDef):
        return "class", statement.name, _outline([statement.bases, statement.keywords, statement.decorator_list])
    return _outline(statement)


def bound_names(statement: ast.stmt) -> list[str]:
    if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
        return [statement.name]
    if isinstance(statement, _IMPORTS):
        return [alias.asname or alias.name.partition(".")[0] for alias in statement.names]
    names = []
    for child in ast.iter_child_nodes(statement):
        if isinstance(child, (ast.stmt, ast.ExceptHandler)):
            names += bound_names(child)  # type: ignore[arg-type]
        else:
            names += [node.id for node in ast.walk(child) if isinstance(node, ast.Name) and _is_stored(node)]
    return names


def _is_stored(name: ast.Name) -> bool:
    return not isinstance(name.ctx, ast.Load)


def _assigned_name(statement: ast.stmt | None) -> str | None:
    targets = statement.targets if isinstance(statement, ast.Assign) else [getattr(statement, "target", None)]
    is_plain = isinstance(statement, (ast.Assign, ast.AnnAssign)) and statement.value and len(targets) == 1
    return targets[0].id if is_plain and isinstance(targets[0], ast.Name) else None


class Differ:
    def __init__(self, old: Version, new: Version) -> None:
        self._old_tree, self._new_tree = old.tree, new.tree

    def edits(self) -> list[Edit]:
        return list(self._compare(self._old_tree.body, self._new_tree.body, (), None))

    def is_constant(self, expression: ast.AST) -> bool:
        """Whether it would give the same value now as it would have when the module was imported."""
        for node in ast.walk(expression):
            if isinstance(node, ast.Call):
                if getattr(node.func, "id", getattr(node.func, "attr", None)) not in _VALUE_MAKERS:
                    return False
            elif isinstance(node, ast.Name) and not self._is_fixed(node.id):
                return False
        return True

    def _is_fixed(self, name: str) -> bool:
        binders = [statement for statement in self._new_tree.body if name in bound_names(statement)]
        if not binders:
            return hasattr(builtins, name)
        return len(binders) == 1 and (name.isupper() or isinstance(binders[0], (*FUNCTIONS, *_IMPORTS, ast.ClassDef)))

    def _compare(
        self, old: list[ast.stmt], new: list[ast.stmt], classes: tuple[ast.ClassDef, ...], within: int | None
    ) -> Iterator[Edit]:
        shared = {id(statement) for statement in old} & {id(statement) for statement in new}
        before, after = ([id(each) if id(each) in shared else _key(each) for each in side] for side in (old, new))
        matcher = difflib.SequenceMatcher(None, before, after, autojunk=False)
        for tag, old_start, old_stop, new_start, new_stop in matcher.get_opcodes():
            removed, added = old[old_start:old_stop], new[new_start:new_stop]
            if tag == "equal":
                for index, (one, other) in enumerate(zip(removed, added), old_start):
                    if isinstance(one, ast.ClassDef) and isinstance(other, ast.ClassDef) and one is not other:
                        yield from self._compare(
                            one.body, other.body, (*classes, other), index if within is None else within
                        )
                continue
            for statement in added:
                partner = next((each for each in removed if _are_namesakes(each, statement)), None)
                kind = self._kind_of_addition(statement, partner, old, classes)
                index = old.index(partner) if partner else old_start
                yield Edit(
                    kind, classes, partner, statement, index if within is None else within, bool(partner or classes)
                )
                removed = [each for each in removed if each is not partner]
            for statement in removed:
                kind = IS_IDLE if _is_idle(statement) or isinstance(statement, (*FUNCTIONS, *_IMPORTS)) else RUNS
                yield Edit(kind, classes, statement, None, old.index(statement) if within is None else within, True)

    def _kind_of_addition(
        self, statement: Any, partner: ast.stmt | None, siblings: list[ast.stmt], classes: tuple[ast.ClassDef, ...]
    ) -> str:
        if _is_idle(statement):
            return IS_IDLE
        if isinstance(statement, _IMPORTS):
            is_known = getattr(statement, "module", None) != "__future__" and "*" not in bound_names(statement)
            return ADDS if is_known and not classes else RUNS
        is_value = _assigned_name(statement) is not None and self.is_constant(statement.value)
        if partner is not None:
            return REBINDS if is_value and not classes and self.is_constant(vars(partner)["value"]) else RUNS
        if {name for sibling in siblings for name in bound_names(sibling)} & set(bound_names(statement)):
            return RUNS
        # What a decorator or `type` itself made of the class, such as its fields or its hash, would not know of these.
        is_special = any(name.startswith("__") and name.endswith("__") for name in bound_names(statement))
        if classes and (is_special or (is_value and classes[-1].decorator_list)):
            return RUNS
        if is_value:
            return ADDS
        return ADDS if isinstance(statement, (*FUNCTIONS, ast.ClassDef)) else RUNS


def _is_idle(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Pass) or (
        isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    )


def _are_namesakes(old: ast.stmt, new: ast.stmt) -> bool:
    return _assigned_name(old) is not None and _assigned_name(old) == _assigned_name(new)


def is_main_guard(statement: ast.stmt | None) -> bool:
    test = statement.test if isinstance(statement, ast.If) and not statement.orelse else None
    return test is not None and ast.dump(test) == ast.dump(ast.parse("__name__ == '__main__'", mode="eval").body)
