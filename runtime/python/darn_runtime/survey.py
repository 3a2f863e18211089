"""Chooses the code to compare for a patch, gathers inputs for it during the rehearsal, and has it compared."""

from __future__ import annotations

from types import CodeType, FrameType
from typing import Any

from . import compare, forks, matching, native, rerun, shapes, versions
from .fragments import FragmentUnit, fragment_around
from .frames import Paused
from .patch import Patch, Plan
from .units import MOST_SEEDS, FunctionUnit, Unit
from .versions import Routine

_MOST_WORDS = 200
_MOST_UNITS = 6
_INLINE = (*matching.COMPREHENSIONS, "<genexpr>")


class Survey:
    """Made in the fork of a replay, before the patch is installed."""

    def __init__(self, patch: Patch, plan: Plan, effort: compare.Effort) -> None:
        shapes.start(patch.crash.singletons)
        self.patch, self.effort = patch, effort
        self.switch = compare.Switch(patch)
        self.units: list[Unit] = self._units_at_crash(plan)
        self.main_units = list(self.units)
        calls = rerun.check(patch.crash, plan.point).get("calls", {}) if plan.point else {}
        # A function that the discarded work called is judged by what its caller does with it.
        apart = [each for each in patch.changed if not calls.get(rerun.call_key(each.reference))]
        covered = {unit.routine for unit in self.units if isinstance(unit, FunctionUnit)}
        for routine in sorted(apart, key=lambda each: each.reference.co_firstlineno)[:_MOST_UNITS]:
            new = patch.changes[routine.version.path].matches[routine]
            if _is_callable(routine, new) and new not in covered:
                self.units.append(FunctionUnit(routine, new))
        self.nearby = [value for paused in patch.crash.stack[:4] if paused.running for value in _values_in(paused)]

    def _units_at_crash(self, plan: Plan) -> list[Unit]:
        stack = self.patch.crash.stack
        outdated = [depth for depth, paused in enumerate(stack) if self.patch.is_outdated(paused)]
        start = plan.point.depth if plan.point else (outdated or [0])[0]
        frames = [paused for paused in stack[start:] if paused.running and paused.frame.f_code.co_name not in _INLINE]
        units: list[Unit] = []
        for paused in frames[:1]:
            assert paused.running is not None
            old, new = paused.running.routine, self.patch.target_routine(paused)
            is_resumed = plan.point is not None and paused is stack[plan.point.depth]
            first_line = plan.point.old.instruction.line if plan.point and is_resumed else paused.frame.f_lineno
            if new and _is_callable(old, new):
                units.append(FunctionUnit(old, new))
            try:
                fragment = new and fragment_around(paused, first_line, self.patch.change_of(paused), new)
            except SyntaxError:  # as for `import *`, which no function may hold
                fragment = None
            units += [fragment] if fragment else []
            for unit in units:
                unit.sample(paused)
                unit.has_crashing_seed = True
        return units

    @property
    def has_enough(self) -> bool:
        return any(len(unit.seeds) >= MOST_SEEDS for unit in self.main_units)

    def on_call(self, frame: FrameType) -> None:
        for unit in self.units:
            if isinstance(unit, FunctionUnit) and unit.is_called_in(frame):
                unit.sample(Paused(frame))

    def on_line(self, frame: FrameType) -> None:
        for unit in self.units:
            if isinstance(unit, FragmentUnit) and frame.f_lineno == unit.first_line:
                running = versions.known(frame.f_code)
                if running and running.routine is unit.routine:
                    unit.sample(Paused(frame))

    def run(self) -> dict[str, Any]:
        totals: dict[str, Any] = {"compared": 0, "reached": 0, "branches": 0}
        for unit in self.units:
            # Variables may be mutated into states that the code before them never makes, so a fragment comes second.
            if not unit.seeds or (isinstance(unit, FragmentUnit) and totals["reached"]):
                continue
            comparison = compare.Comparison(
                unit, self.switch, self._dictionary(unit), self._edits(unit), self.patch.crash
            )
            facts = forks.run(lambda: comparison.run(self.effort), self.effort.seconds + compare.SECONDS_TO_SPARE)  # noqa: B023
            for key in ("compared", "reached", "branches"):
                totals[key] += facts.get(key, 0)
            for key in ("behaviour", "counterexample"):
                if key in facts:
                    totals.setdefault(key, facts[key])
            if "counterexample" in totals:
                break
        return totals

    def _edits(self, unit: Unit) -> dict[int, set[int]]:
        """The changed lines of each code object on the new side."""
        edits = {}
        for change in self.patch.changes.values():
            for running in versions.all_running(change.new.path):
                if running.routine.version is change.new:
                    edits[id(running.code)] = change.marked_lines
            if native.own_path(unit.new) == change.new.path:
                edits.update({id(code): change.marked_lines for code in _with_nested(unit.new)})
        return edits

    def _dictionary(self, unit: Unit) -> dict[type, list[Any]]:
        """Values to try, by type: the constants of both sides, the tables that they name, and parts of the seeds."""
        constants = [
            constant for side in (unit.old, unit.new) for code in _with_nested(side) for constant in code.co_consts
        ]
        tables = [place.read() for place in unit.outer_state()]
        words = compare.words_in([*unit.seeds, *constants, *tables], _MOST_WORDS)
        objects = [each for each in self.nearby if shapes.shape_of(type(each)) in (shapes.INSTANCE, shapes.RECORD)]
        for each in objects:
            words[type(each)].append(each)
        if len(unit.seeds) == 1:  # nothing else says what a None stands in for
            words[type(None)] = [*objects, *words[str][:3], *words[int][:3]]
        return dict(words)


def _values_in(paused: Paused) -> list[Any]:
    is_script = paused.frame.f_code.co_name == "<module>"
    names = paused.frame.f_globals if is_script else paused.variables()
    return [value for name, value in names.items() if not name.startswith("__")]


def _is_callable(old: Routine, new: Routine) -> bool:
    return (
        bool(old.reference.co_flags & 1) and old.reference.co_name not in _INLINE and matching.can_take_over(old, new)
    )


def _with_nested(code: CodeType) -> list[CodeType]:
    return [code, *(inner for nested in versions.nested_code(code) for inner in _with_nested(nested))]
