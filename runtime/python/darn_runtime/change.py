"""What a patch to one file means for this process, and making it so."""

from __future__ import annotations

import ast
import sys
from types import CodeType, FunctionType
from typing import Any

from . import defining, definitions, late_imports, matching, migration, native, versions
from .census import Census
from .definitions import ADDS, REBINDS, RUNS, Edit
from .flags import ITERABLE_COROUTINE
from .forks import Obstacle
from .frames import Paused
from .numbering import FUNCTIONS, lines_of
from .pairing import Pairing
from .versions import Routine, Version


class Change:
    """Raises Obstacle if the patch cannot be put into this process. Nothing is changed until `install`."""

    def __init__(self, census: Census, old: Version, text: bytes) -> None:
        self.census, self.old = census, old
        self.new = Version(old.path, old.filename, text, old)
        self.matches = matching.match(old.root, self.new.root)
        self.touched_lines = {*old.numbers, *self.new.numbers} - self.new.lines_kept_from(old)
        self.marked_lines = self._marked_lines()
        self._differ = definitions.Differ(old, self.new)
        self._pairings: dict[Routine, Pairing] = {}
        self.headers = self._changed_headers()
        self.changed = {one for one, other in self.matches.items() if not one.is_like(other)} | set(self.headers)
        self._check_source()
        edits = self._differ.edits()
        self.definitions = [(space, self._edits_behind(space, edits)) for space in census.namespaces]
        for space, due in self.definitions:
            for edit in due:
                if not defining.can_define(edit, space):
                    raise Obstacle(f"it adds to the class {edit.classes[-1].name}, which was built from what it held")
        self.rebound = {name for _, due in self.definitions for edit in due for name in self._rebinds(edit)}

    def counterpart(self, routine: Routine) -> Routine | None:
        return self.matches.get(routine.latest())

    def alters(self, routine: Routine) -> bool:
        counterpart = self.counterpart(routine)
        return counterpart is None or not routine.is_like(counterpart)

    def pairing(self, routine: Routine) -> Pairing | None:
        counterpart = self.counterpart(routine)
        if counterpart and routine not in self._pairings:
            self._pairings[routine] = matching.pair(routine, counterpart, self.counterpart)
        return self._pairings.get(routine)

    def stranded_functions(self) -> list[FunctionType]:
        """Closures that lack a variable which their new code captures."""
        return [function for function, _, new in self.function_swaps() if not _can_close(function, new)]

    def _marked_lines(self) -> set[int]:
        """The new lines that show a call to have reached the edit. For a deletion, the line that follows."""
        kept = set(self.new.numbers)
        following = {later for earlier, later in zip(self.old.numbers, self.old.numbers[1:]) if earlier not in kept}
        return self.touched_lines | following

    def _check_source(self) -> None:
        names = {routine.reference.co_name for routine in self.changed}
        if any(code.co_name in names for code in self.census.unrecognised):
            raise Obstacle(f"{self.old.name} was edited since it was imported")

    def _changed_headers(self) -> dict[Routine, tuple[ast.arguments, ast.arguments]]:
        old_nodes, new_nodes = self._touched_functions(self.old), self._touched_functions(self.new)
        headers = {}
        for one, other in self.matches.items():
            old, new = old_nodes.get(_identity(one.reference)), new_nodes.get(_identity(other.reference))
            if old is None or new is None or _signature(old) == _signature(new):
                continue
            if not all(map(self._differ.is_constant, defining.changed_defaults(old, new).values())):
                raise Obstacle(f"a new default of {one.name} had to be worked out when it was defined")
            headers[one] = old, new
        return headers

    def _touched_functions(self, version: Version) -> dict[tuple[str, int], ast.arguments]:
        found = {}
        pending: list[ast.AST] = list(version.tree.body)
        while pending:
            node = pending.pop()
            if isinstance(node, ast.stmt) and not lines_of(node) & self.touched_lines:
                continue
            if isinstance(node, FUNCTIONS):
                found[node.name, [*node.decorator_list, node][0].lineno] = node.args
            pending += [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
        return found

    def _edits_behind(self, namespace: dict[str, Any], edits: list[Edit]) -> list[Edit]:
        """The definitions that this module will not reach by itself."""
        running = [each for each in self.census.frames if each.frame.f_globals is namespace and _is_module(each)]
        if not running:
            is_imported = namespace.get("__name__") != "__main__"
            edits = [edit for edit in edits if not (is_imported and definitions.is_main_guard(edit.new or edit.old))]
            for edit in edits:
                if edit.kind == RUNS:
                    raise Obstacle(f"it changes {self.old.name}:{min(edit.lines)}, which ran when it was imported")
            return [edit for edit in edits if edit.kind in (ADDS, REBINDS)]
        position = self._position_of(running[0])
        behind = [
            edit for edit in edits if edit.position < position or (edit.position == position and not edit.is_inside)
        ]
        behind = [edit for edit in behind if edit.kind != REBINDS or self._is_read_only_by_functions(edit)]
        self._settle(position, behind)
        return [edit for edit in behind if edit.kind in (ADDS, REBINDS)]

    def _position_of(self, module_frame: Paused) -> int:
        line = module_frame.frame.f_lineno
        return next((index for index, each in enumerate(self.old.tree.body) if line in lines_of(each)), 0)

    def _settle(self, position: int, behind: list[Edit]) -> None:
        """Tells the pairing to pass over what `install` does, and over the headers of earlier definitions."""
        for edit in behind:
            if edit.kind != RUNS and not edit.classes:
                self.new.settled_lines |= edit.lines
        doubtful = {edit.position for edit in behind if edit.kind == RUNS and edit.is_inside}
        earlier = [each for index, each in enumerate(self.old.tree.body[:position]) if index not in doubtful]
        definers = [each for each in earlier if isinstance(each, (*FUNCTIONS, ast.ClassDef))]
        touched = {line for each in definers if lines_of(each) & self.touched_lines for line in lines_of(each)}
        for each in self.new.tree.body:
            if isinstance(each, (*FUNCTIONS, ast.ClassDef)) and each.lineno in touched:
                self.new.settled_lines |= lines_of(each) | touched
        for edit in behind:
            if edit.kind == RUNS and edit.classes:
                raise Obstacle(f"it changes {self.old.name}:{min(edit.lines)}, which ran when its class was made")

    def _is_read_only_by_functions(self, edit: Edit) -> bool:
        names = self._rebinds(edit)
        nodes = self.old.root.flow.nodes
        return not any(node.instruction.op == "LOAD_NAME" and node.instruction.value in names for node in nodes)

    @staticmethod
    def _rebinds(edit: Edit) -> list[str]:
        return definitions.bound_names(edit.new) if edit.kind == REBINDS and edit.new else []

    def function_swaps(self) -> list[tuple[FunctionType, Routine, Routine]]:
        swaps = []
        for function in self.census.functions:
            running = versions.known(function.__code__)
            old = running.routine.latest() if running else None
            if running and old in self.matches and (old in self.headers or self.alters(running.routine)):
                swaps.append((function, old, self.matches[old]))
        return swaps

    def install(self) -> None:
        swaps = self.function_swaps()
        for namespace, edits in self.definitions:
            for edit in edits:
                defining.define(edit, self.new, namespace)
        for one, other in self.matches.items():
            one.successor = other
        versions.current[self.new.path] = self.new
        for function, old, new in swaps:
            if _can_close(function, new):
                _swap_code(function, new.runnable())
                if old in self.headers:
                    defining.update_defaults(function, *self.headers[old], self.new)
        self._relink_nested_code()
        migration.retire_old_code(self.new.path)
        late_imports.serve(self.new.path)

    def _relink_nested_code(self) -> None:
        """So that code which goes on unchanged makes its functions from the new code."""
        for running in versions.all_running(self.new.path):
            constants = running.code.co_consts
            for index, constant in enumerate(constants):
                nested = versions.known(constant) if isinstance(constant, CodeType) else None
                if nested and not nested.routine.is_like(nested.routine.latest()):
                    latest = nested.routine.latest().runnable()
                    if latest.co_freevars == constant.co_freevars:
                        native.overwrite_constant(constants, index, latest)

    def is_shared(self, name: str) -> bool:
        """Whether another module has imported a constant by name, and so keeps the old value."""
        values = [space[name] for space in self.census.namespaces if name in space]
        others = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
        others = [space for space in others if not any(space is own for own in self.census.namespaces)]
        return any(name in space and space[name] is value for space in others for value in values)


def _is_module(paused: Paused) -> bool:
    return paused.running is not None and paused.running.routine.parent is None


def _identity(code: CodeType) -> tuple[str, int]:
    return code.co_name, code.co_firstlineno


def _signature(arguments: ast.arguments) -> object:
    names = [[each.arg for each in group] for group in (arguments.posonlyargs, arguments.args, arguments.kwonlyargs)]
    defaults = [{name: ast.dump(each) for name, each in group.items()} for group in defining.defaults_of(arguments)]
    return names, defaults


def _can_close(function: FunctionType, new: Routine) -> bool:
    return set(new.reference.co_freevars) <= set(function.__code__.co_freevars)


def _swap_code(function: FunctionType, code: CodeType) -> None:
    old = function.__code__
    if old.co_freevars != code.co_freevars:
        cells = dict(zip(old.co_freevars, function.__closure__ or ()))
        native.set_closure(function, tuple(cells[name] for name in code.co_freevars) or None)
    extra_flags = old.co_flags & ITERABLE_COROUTINE
    if extra_flags:
        running = versions.known(code)
        assert running is not None
        code = versions.register(code.replace(co_flags=code.co_flags | extra_flags), running.routine).code
    function.__code__ = code
