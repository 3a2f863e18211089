"""A candidate patch, as it bears on a paused program: where it could go on, and putting it to work."""

from __future__ import annotations

import itertools
from functools import partial
from types import CodeType
from typing import Any, Iterator, NamedTuple

from . import (
    continuation,
    handover,
    indifference,
    local_definitions,
    matching,
    migration,
    native,
    rerun,
    variables,
    versions,
)
from .change import Change
from .crash import Crash
from .definitions import REBINDS
from .flow import reach
from .forks import Obstacle
from .frames import Paused
from .pairing import Pairing
from .points import Point, points_in
from .versions import Routine

_POINTS_A_FRAME = 8
_MOST_RERUNS = 20


class Plan(NamedTuple):
    point: Point | None  # None: the exception goes on, into the patched code
    obstacle: str | None = None  # why this would not be exact


class Patch:
    def __init__(self, crash: Crash, files: dict[str, bytes]) -> None:
        self.crash = crash
        self.changes = {change.old.path: change for change in itertools.starmap(crash.change, files.items())}
        on_stack = {paused.running.routine.latest() for paused in crash.stack if paused.running}
        self.changed = [routine for change in self.changes.values() for routine in change.changed]
        # Functions that have returned, or not yet been called. A module or a class body runs only once.
        self.changed_elsewhere = [each for each in self.changed if each not in on_stack and each.reference.co_flags & 1]

    def change_of(self, paused: Paused) -> Change | None:
        return self.changes.get(paused.running.routine.version.path) if paused.running else None

    def target_routine(self, paused: Paused) -> Routine | None:
        assert paused.running is not None
        change, routine = self.change_of(paused), paused.running.routine
        return change.counterpart(routine) if change else routine.latest()

    def pairing(self, paused: Paused) -> Pairing | None:
        """None if no call that has begun can go on in the new code."""
        change, target = self.change_of(paused), self.target_routine(paused)
        assert paused.running is not None
        routine = paused.running.routine
        if target is None or not matching.can_take_over(routine, target):
            return None
        if change is None:
            return matching.pair(routine, target, Routine.latest)
        return None if routine.latest() in change.headers else change.pairing(routine)

    def is_outdated(self, paused: Paused) -> bool:
        if paused.running is None:
            return False
        change, target = self.change_of(paused), self.target_routine(paused)
        has_new_header = change is not None and paused.running.routine.latest() in change.headers
        return target is None or has_new_header or not paused.running.routine.is_like(target)

    def _has_run_old_code(self, paused: Paused) -> bool:
        if not self.is_outdated(paused):
            return False
        pairing, node = self.pairing(paused), paused.contexts[0]
        if pairing is None or pairing.partner(node) is None:
            return True
        return node in pairing.divergences or node in pairing.after_change(node)

    def _least_depth(self) -> int | None:
        """The outermost frame that must be rewound. Outer calls of a recursive function are earlier work."""
        least = None
        seen = set()
        for depth, paused in enumerate(self.crash.stack):
            if paused.running and paused.running.routine.latest() not in seen and self._has_run_old_code(paused):
                least = depth
            seen.add(paused.running and paused.running.routine.latest())
        return least

    def plans(self) -> Iterator[Plan]:
        """The ways to go on, the best first. Raises Obstacle if there is none, exact or not."""
        least = self._least_depth()
        if least is not None and not self._can_rewind(least):
            self._excuse_harmless_changes()
            least = self._least_depth()
        rewinds = self._rewinds(least or 0)
        nearest = [Plan(None)] if least is None else []
        if self.changed_elsewhere or any(edits for change in self.changes.values() for _, edits in change.definitions):
            candidates = [*nearest, *self._collect(rewinds, may_be_empty=bool(nearest))]
            # The fixed program would have run the new code wherever this one ran the old.
            counts = [-1 if plan.obstacle else self._changed_calls(plan) for plan in candidates]
            plans = iter(candidates[counts.index(max(counts)) :])
        else:
            plans = iter(nearest or [next(rewinds)])
        for plan in plans:
            yield plan._replace(obstacle=plan.obstacle or self._side_obstacle(plan))

    def _can_rewind(self, least: int) -> bool:
        plans = self._collect(itertools.islice(self._rewinds(least), 1), may_be_empty=True)
        return bool(plans) and plans[0].obstacle is None

    def _excuse_harmless_changes(self) -> None:
        for paused in self.crash.stack[:_MOST_RERUNS]:
            pairing = self.pairing(paused) if self._has_run_old_code(paused) else None
            change, target = self.change_of(paused), pairing and self.target_routine(paused)
            if not (pairing and change and target and paused.running):
                continue
            definitions = local_definitions.added_lines(paused.running.routine, target)
            if definitions:
                without = matching.pair(paused.running.routine, target, change.counterpart, definitions)
                pairing.overlook_all_but(without.divergences)
            if self._has_run_old_code(paused):
                indifference.excuse_passed_changes(paused, pairing, target)

    @staticmethod
    def _collect(rewinds: Iterator[Plan], may_be_empty: bool) -> list[Plan]:
        try:
            return list(itertools.islice(rewinds, _MOST_RERUNS))
        except Obstacle:
            if may_be_empty:
                return []
            raise

    def _changed_calls(self, plan: Plan) -> int:
        calls = rerun.check(self.crash, plan.point).get("calls", {}) if plan.point else {}
        return sum(calls.get(rerun.call_key(routine.reference), 0) for routine in self.changed_elsewhere)

    def _rewinds(self, least: int) -> Iterator[Plan]:
        """Ends with the first that is not exact, since a longer rewind only discards more."""
        reason = None
        has_any = False
        for point in self._points(least):
            if isinstance(point, Obstacle):
                reason = reason or point
                continue
            has_any = True
            obstacle = rerun.check(self.crash, point).get("obstacle")
            yield Plan(point, obstacle and str(reason or obstacle))
            if obstacle:
                return
        if not has_any:
            raise reason or Obstacle(f"the work before the crash at {self.crash.stack[least].place} cannot be redone")

    def _points(self, least: int) -> Iterator[Point | Obstacle]:
        for depth, paused in list(enumerate(self.crash.stack))[least:]:
            pairing = self.pairing(paused) if paused.running and handover.has_room(paused.frame.f_code) else None
            if pairing:
                points = list(itertools.islice(points_in(depth, paused, pairing), 10 * _POINTS_A_FRAME))
                yield from points[: _POINTS_A_FRAME - 1] + points[_POINTS_A_FRAME - 1 :][-1:]

    def touches(self, code: CodeType, line: int) -> bool:
        change = self.changes.get(native.own_path(code) or "")
        return change is not None and line in change.touched_lines

    def obstacle_to_installing(self) -> str | None:
        """In a process that has not crashed, where every frame is to go on."""
        return self._side_obstacle(Plan(None))

    def _side_obstacle(self, plan: Plan) -> str | None:
        """What else in the process would not be as the patch has it."""
        gone = {paused.frame for paused in self.crash.stack[: plan.point.depth + 1]} if plan.point else set()
        for change in self.changes.values():
            for paused in change.census.frames:
                if paused.frame not in gone and not self._can_change_over(paused):
                    return f"another call, now at {paused.place}, could not change over to the patch"
            obstacle = self._closure_obstacle(change, plan) or self._constant_obstacle(change, plan)
            if obstacle:
                return obstacle
        return None

    def _can_change_over(self, paused: Paused) -> bool:
        if not self.is_outdated(paused):
            return True
        pairing, target = self.pairing(paused), self.target_routine(paused)
        if pairing is None or target is None or not handover.has_room(paused.frame.f_code):
            return False
        if not self._has_run_old_code(paused):
            return True
        crossings = pairing.crossings()
        ahead = [later for node in paused.contexts for later in node.successors()]
        reached = reach(ahead, lambda node: () if node in crossings else node.successors())
        is_definable = partial(local_definitions.is_definable, target)
        return all(variables.can_cross(pairing, node, is_definable) for node in reached & crossings)

    def _closure_obstacle(self, change: Change, plan: Plan) -> str | None:
        """A closure cannot gain a variable, which is harmless only if the rewind makes it anew."""
        remade = self.crash.stack[: plan.point.depth + 1] if plan.point else []
        makers = [paused.running.routine.latest() for paused in remade if paused.running]
        for function in change.stranded_functions():
            running = versions.known(function.__code__)
            maker = running.routine.latest().parent if running else None
            if maker not in makers:
                return f"{function.__qualname__} would need a variable that its closure did not capture"
            makers.remove(maker)
        return None

    def _constant_obstacle(self, change: Change, plan: Plan) -> str | None:
        """A constant may change only if the functions at work now are all that could have read it."""
        at_work = {paused.running.routine.latest() for paused in self.crash.stack if paused.running}
        for name in change.rebound:
            readers = {each for each in change.old.root.walk() if each.parent and name in each.reference.co_names}
            if change.is_shared(name) or not readers <= at_work:
                return f"`{name}` is used elsewhere too, and has been with its old value"
        for namespace, edits in change.definitions:
            for edit in edits:
                if edit.kind == REBINDS and not rerun.is_unchanged(edit, change.old, namespace):
                    return f"the program has changed the constant at {change.old.name}:{min(edit.lines)}"
        return None

    def carry_out(self, plan: Plan) -> tuple[Any, ...] | None:
        """Installs the patch, and gives the hook's order for the innermost frame."""
        innermost = self.crash.stack[0].frame
        point = plan.point
        routine = self.target_routine(self.crash.stack[point.depth]) if point else None
        for change in self.changes.values():
            change.install()
        if point is None or routine is None:
            return migration.steer(innermost, self.crash.error, self.crash.traceback)
        paused = self.crash.stack[point.depth]

        def resume() -> tuple[Any, ...]:
            state = continuation.State(paused, len(point.old.stack), point.forgotten)
            return migration.resume(paused.frame, routine, point.new, state)

        return handover.Rewind(paused.frame, resume).order_for(innermost)
