"""What the worker needs from a test framework, and how one run of a test is summed up."""

from __future__ import annotations

import re
import traceback
from time import perf_counter
from types import FunctionType, ModuleType
from typing import Any, Callable, NamedTuple, Protocol

from . import limits, project

_HALFWAY_LINES = 20
_MOST_COMPARED_ITEMS = 200
_ADDRESS = re.compile(r"0x[0-9a-f]+")


class Outcome(NamedTuple):
    status: str
    error: BaseException | None = None
    compared: tuple[object, object] | None = None  # the sides of the equality that failed


class Result(NamedTuple):
    status: str
    closeness: float = 0.0
    ms: float = 0.0
    detail: str = ""

    @property
    def fails(self) -> bool:
        return self.status not in ("passed", "skipped")

    @property
    def is_stuck(self) -> bool:
        return self.status in ("hung", "flooded", "greedy")

    def is_like(self, other: Result) -> bool:
        return (self.status, self.closeness, self.detail) == (other.status, other.closeness, other.detail)


class Harness(Protocol):
    names: list[str]
    slowest_setup: float  # in seconds; any test may have to pay it, if it runs first

    def run(self, index: int, following: int | None) -> Outcome:
        """Fixtures that `following` shares are kept."""

    def tear_down(self) -> None: ...

    def function(self, index: int) -> object: ...

    def shortcut(self, index: int) -> Callable[[], Outcome] | None:
        """A quicker way to run a test that needs nothing from its framework."""


def _similarity(left: Any, right: Any) -> float:
    if type(left) is not type(right) or not isinstance(left, (str, bytes, list, tuple, dict)):
        return 0.0
    if isinstance(left, dict):
        left, right = list(left.items()), list(right.items())
    pairs = zip(left[:_MOST_COMPARED_ITEMS], right[:_MOST_COMPARED_ITEMS])
    try:
        return sum(bool(a == b) for a, b in pairs) / (max(len(left), len(right)) + 1)
    except Exception:
        return 0.0


def _closeness(outcome: Outcome) -> float:
    """A test that gets to a later line is nearer to passing, and so is one whose two sides are more alike."""
    steps = 0.0
    for frame, line in traceback.walk_tb(outcome.error.__traceback__ if outcome.error else None):
        if project.file_of(frame.f_code.co_filename):
            steps = max((line or 0) - frame.f_code.co_firstlineno, 0)
            break
    if outcome.status == "failed":
        steps += 0.1 + (0.8 * _similarity(*outcome.compared) if outcome.compared else 0)
    return steps / (steps + _HALFWAY_LINES)


def describe(error: BaseException | None) -> str:
    try:
        message = str(error or "").strip().partition("\n")[0]
    except Exception:
        message = ""
    return _ADDRESS.sub("0x", f"{type(error).__name__}: {message[:200]}".rstrip(": ")) if error else ""


def timed(run: Callable[[], Outcome], seconds: float) -> tuple[Result, Outcome]:
    start = perf_counter()
    outcome = Outcome("hung")
    with limits.Watch(seconds) as watch:
        outcome = run()
    ms = (perf_counter() - start) * 1000
    if watch.has_expired:
        return Result("hung", ms=ms), outcome
    if outcome.status in ("passed", "skipped"):
        return Result(outcome.status, ms=ms), outcome
    return Result(outcome.status, _closeness(outcome), ms, describe(outcome.error)), outcome


def uses_shared_data(function: object) -> bool:
    """Whether a test names a global that a wrong patch could change for the next."""
    function = getattr(function, "__func__", function)
    if not isinstance(function, FunctionType):
        return True
    fixed = (ModuleType, str, bytes, int, float, type(None), re.Pattern)
    values = [function.__globals__.get(name) for name in function.__code__.co_names]
    return not all(callable(value) or isinstance(value, fixed) for value in values)
