"""Sets the fuzzer to work on one unit, and checks what it finds. For forks only."""

from __future__ import annotations

import collections
import itertools
import sys
import time
import warnings
from types import FunctionType, TracebackType
from typing import Any, Callable, NamedTuple

from . import forks, native, settings, shapes, triage, values
from .crash import Crash, place_of
from .patch import Patch
from .units import Place, Unit

SECONDS_TO_SPARE = 1.0
# How a call ended: see fuzz.c.
RETURNED, REFUSED_INPUT, RAISED, NOT_KNOWN = range(4)

_MOST_STEPS = 3_000_000
_CHECK_SECONDS = 1.0
_LONGEST_WORD = 200


class Effort(NamedTuple):
    patience: int  # inputs in a row that may find nothing new
    seconds: float


NONE = Effort(0, 0.0)
QUICK = Effort(400, 0.03)
THOROUGH = Effort(sys.maxsize, settings.FUZZ_SECONDS) if settings.FUZZ_SECONDS else Effort(15_000, 0.35)


class _WithState(NamedTuple):
    result: object
    state: list[object]


class Switch:
    """Turns the functions and constants that a patch changes back to their old selves, and forth again."""

    def __init__(self, patch: Patch) -> None:
        self._olds: list[tuple[FunctionType, tuple[Any, ...]]] = []
        self._constants = []
        for change in patch.changes.values():
            for function, old, _ in change.function_swaps():
                if function.__code__.co_freevars == change.matches[old].reference.co_freevars:
                    self._olds.append((function, (old.reference, function.__defaults__, function.__kwdefaults__)))
            spaces = change.census.namespaces
            self._constants += [(space, name, space.get(name)) for space in spaces for name in change.rebound]

    def setters(self, unit: Unit) -> tuple[Callable[[], None], Callable[[], None]] | None:
        """For the old side and the new. None if the unit's own code is all that differs."""
        is_recursive = unit.old.co_name in unit.old.co_names
        olds = [(each, state) for each, state in self._olds if is_recursive or not _is_same_code(state[0], unit.old)]
        if not olds and not self._constants:
            return None
        news = [(each, (each.__code__, each.__defaults__, each.__kwdefaults__)) for each, _ in olds]
        new_constants = [(space, name, space.get(name)) for space, name, _ in self._constants]
        return (lambda: _set_side(olds, self._constants)), (lambda: _set_side(news, new_constants))


def _is_same_code(one: Any, other: Any) -> bool:
    return (one.co_name, one.co_firstlineno, one.co_filename) == (
        other.co_name,
        other.co_firstlineno,
        other.co_filename,
    )


def _set_side(functions: list[tuple[FunctionType, tuple[Any, ...]]], constants: list[tuple[Any, str, Any]]) -> None:
    for function, state in functions:
        function.__code__, function.__defaults__, function.__kwdefaults__ = state
    for namespace, name, value in constants:
        namespace[name] = value


def words_in(roots: list[Any], most: int) -> collections.defaultdict[type, list[Any]]:
    words: collections.defaultdict[type, list[Any]] = collections.defaultdict(list)
    pending = collections.deque(roots)
    for _ in range(50 * most):
        if not pending:
            break
        value = pending.popleft()
        shape = shapes.shape_of(type(value))
        parts = _some_parts(value, shape, most // 4)
        pending.extend(parts)
        if parts and shape not in (shapes.INSTANCE, shapes.RECORD):
            words.setdefault(type(value), [])  # see mutate_items
        is_word = shapes.NONE < shape <= shapes.DECIMAL or shape in (shapes.INSTANCE, shapes.RECORD)
        is_long = shape in (shapes.STR, shapes.BYTES) and len(value) > _LONGEST_WORD
        if is_word and not is_long and len(words[type(value)]) < most and not _is_among(value, words[type(value)]):
            words[type(value)].append(value)
    return words


def _some_parts(value: Any, shape: int, most: int) -> list[Any]:
    try:
        if shape in (shapes.INSTANCE, shapes.RECORD):
            return shapes.parts_of(value)[1::2][:most]
        if shape in (shapes.DICT, shapes.MAPPING):
            return [part for item in itertools.islice(dict.items(value), most) for part in item]
        return list(itertools.islice(value, most)) if shape >= shapes.LIST else []
    except Exception:  # a subclass may iterate in a way of its own
        return []


def _is_among(value: Any, others: list[Any]) -> bool:
    return value in others if type(value) in values.ATOMS else any(value is other for other in others)


class Comparison:
    """The host of the loop in fuzz.c, which calls `is_refusal`, `differs`, `agreed` and `progress`."""

    def __init__(
        self, unit: Unit, switch: Switch, dictionary: dict[type, list[Any]], edits: dict[int, set[int]], crash: Crash
    ) -> None:
        self.unit, self.dictionary, self.edits = unit, dictionary, edits
        self.setters = switch.setters(unit)
        self.crash_place = crash.place
        self.flushers = [stream.flush for stream in (sys.stdout, sys.stderr) if hasattr(stream, "flush")]
        self.last_check: str | None = None

    def run(self, effort: Effort) -> dict[str, Any]:
        sys.call_tracing(self._run, (effort,))
        return {}

    def _run(self, effort: Effort) -> None:
        _hold_the_world_still()
        for flush in self.flushers:
            flush()
        native.digest_value(self.unit.seeds)  # see shapes.frozen
        native.count_steps(self.edits)
        self._make_sides([])
        self._make_sides(self._state_that_calls_change())
        if self.unit.has_crashing_seed:
            self._tell_behaviour()
        corpus = list(self.unit.seeds)
        limits = settings.SEED, effort.patience, effort.seconds
        native.fuzz(self, self.old, self.new, corpus, self.dictionary, self.edits, self.flushers, *limits)

    def _observe(self, side: Callable[..., object], arguments: tuple[Any, ...]) -> tuple[int, int]:
        return native.observe(self, side, arguments, self.flushers, _MOST_STEPS)[:2]

    def _state_that_calls_change(self) -> list[Place]:
        """Such state is put back before every call, and compared after it."""
        state = self.unit.outer_state()
        random = sys.modules.get("random")
        before = [native.digest_value(place.read()) for place in state]
        random_before = random and random.getstate()
        for seed in self.unit.seeds[1:3] or self.unit.seeds:
            self._observe(self.old, seed)
            self._observe(self.new, seed)
        changed = [place for place, digest in zip(state, before) if native.digest_value(place.read()) != digest]
        if random and random.getstate() != random_before:
            changed.append(Place(int, random.seed))
        return changed

    def _make_sides(self, state: list[Place]) -> None:
        initial = native.copy_value(tuple(read() for read, _ in state))

        def with_state(function: Callable[..., object], set_side: Callable[[], None]) -> Callable[..., object]:
            def call(*arguments: object) -> object:
                set_side()
                for (_, write), value in zip(state, native.copy_value(initial)):
                    write(value)
                result = function(*arguments)
                result = shapes.drained(result)
                return _WithState(result, [read() for read, _ in state]) if state else result

            return call

        self.old, self.new = self.unit.function(self.unit.old), self.unit.function(self.unit.new)
        if state or self.setters:
            set_old, set_new = self.setters or (_do_nothing, _do_nothing)
            self.old, self.new = with_state(self.old, set_old), with_state(self.new, set_new)

    def _tell_behaviour(self) -> None:
        outcome = self._observe(self.new, self.unit.seeds[0])
        forks.tell(behaviour=f"{hash((self.unit.title, outcome)):x}")

    def is_refusal(self, traceback: TracebackType) -> bool:
        """Whether the project raised this itself, and not where the crash was."""
        while traceback.tb_next is not None:
            traceback = traceback.tb_next
        code = traceback.tb_frame.f_code
        if place_of(code, traceback.tb_lineno) == self.crash_place or not native.own_path(code):
            return False
        return triage.operation(code, traceback.tb_lasti) == "RAISE_VARARGS"

    def progress(self, compared: int, reached: int, branches: int) -> None:
        forks.tell(compared=compared, reached=reached, branches=branches)

    def differs(self, arguments: tuple[Any, ...]) -> bool:
        """Each side runs from the same state, in a fork of its own. Clocks can differ, so each runs twice."""
        old, new = self._in_fork(self.old, arguments), self._in_fork(self.new, arguments)
        is_known = old[0] in (RETURNED, REFUSED_INPUT) and new[0] != NOT_KNOWN
        if not is_known or old[:2] == new[:2] or (old[0] == REFUSED_INPUT and new[0] != RETURNED):
            self.last_check = "agreed" if is_known and old[0] == RETURNED else None
            return False
        self.last_check = None
        if self._in_fork(self.new, arguments)[:2] != new[:2] or self._in_fork(self.old, arguments)[:2] != old[:2]:
            return False
        shown = ", ".join(f"{name}={values.show(value)}" for name, value in zip(self.unit.names, arguments))
        forks.tell(counterexample={"input": f"{self.unit.title}({shown})", **_contrast(old[2], new[2])})
        return True

    def agreed(self, _arguments: object) -> bool:
        return self.last_check == "agreed"

    def _in_fork(self, side: Callable[..., object], arguments: tuple[Any, ...]) -> tuple[int, int, dict[str, str]]:
        story: dict[str, str] = {}

        def told(*copies: object) -> object:
            try:
                result = side(*copies)
                result = shapes.drained(result)
            except Exception as error:
                story["result"] = f"raises {values.show_error(error)}"
                raise
            shown, state = result if type(result) is _WithState else (result, None)
            story.update(result=values.show(shown), arguments=values.show(copies), state=values.show(state))
            return result

        def job() -> dict[str, Any]:
            ending, digest = self._observe(told, arguments)
            return {"outcome": (ending, digest, {**story, "output": str(native.sandbox_activity()[2])})}

        outcome: tuple[int, int, dict[str, str]] = forks.run(job, _CHECK_SECONDS).get("outcome", (NOT_KNOWN, 0, {}))
        return outcome


def _do_nothing() -> None:
    pass


def _contrast(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    if old.get("result") != new.get("result"):
        return {"old": old.get("result", ""), "new": new.get("result", "")}
    if old.get("arguments") != new.get("arguments"):
        return {
            "old": f"{old['result']}, leaving the arguments as {old['arguments']}",
            "new": f"the same, leaving them as {new['arguments']}",
        }
    if old.get("state") != new.get("state"):
        return {"old": f"{old['result']}, leaving {old['state']}", "new": f"the same, with other state: {new['state']}"}
    what = "other output" if old["output"] != new["output"] else "differences too deep to show"
    return {"old": old["result"], "new": f"the same, with {what}"}


def _hold_the_world_still() -> None:
    """Both sides must see one time, and a warning that is shown once would be shown to only one of them."""
    now = time.time()
    vars(sys.modules["time"]).update(time=lambda: now, time_ns=lambda: int(now * 1e9))
    warnings.simplefilter("ignore")
    numpy = sys.modules.get("numpy")
    if numpy:  # an empty array gets the memory of the last result, which would hide a write that is missing
        vars(numpy).update(empty=numpy.zeros, empty_like=numpy.zeros_like)
