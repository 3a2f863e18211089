"""The requests that a session answers. The tests themselves only ever run in its forks."""

from __future__ import annotations

import contextlib
import importlib
from typing import Any

from . import exploring, forks, limits, project
from .exploring import Answer, Call
from .harness import Harness, Result
from .jobs import INEXACT, Job, JobRunner
from .project import Patch, Settings
from .surveying import Surveyor
from .swapping import Inexact, Key, Swapper

_EXPLORING_SECONDS = 5.0
_RECORDING_SECONDS = 0.3


class Bench:
    def __init__(self, harness: Harness) -> None:
        self._harness = harness
        self._swapper = Swapper()
        self._runner = JobRunner(harness, self._swapper)

    def survey(self, fixed_seconds: float, most_seconds: float) -> dict[str, Any]:
        return Surveyor(self._harness, self._swapper).survey(fixed_seconds, most_seconds)

    def note_imports(self, ran: set[Key], read: set[str]) -> None:
        self._swapper.ran_at_import, self._swapper.read_at_import = ran, read

    def run(self, jobs: list[Job]) -> list[list[Result] | str]:
        return self._runner.run(jobs)

    def make_calls(self, tests: list[int], count: int, seed: int) -> list[tuple[Call, str]]:
        def make() -> list[tuple[Call, str]]:
            limits.impose(Settings.memory_bytes)
            calls = dict.fromkeys(call for test in tests for call in self._calls_of(test))
            return [(call, exploring.spelled(call)) for call in exploring.vary(list(calls), count, seed)]

        return forks.once(make, _EXPLORING_SECONDS) or []

    def _calls_of(self, test: int) -> list[Call]:
        def run() -> None:
            with limits.Watch(_RECORDING_SECONDS):
                self._harness.run(test, None)

        return exploring.record(run)

    def answer(self, patch: Patch, calls: list[Call]) -> list[Answer] | str:
        plan = self._swapper.plan(patch)
        if plan is None and any(map(self._swapper.is_loaded, patch)):
            return INEXACT

        def answer_all() -> list[Answer] | str:
            limits.impose(Settings.memory_bytes)
            for module in {call.module for call in calls}:
                with contextlib.suppress(Exception):
                    importlib.import_module(module)
            with contextlib.suppress(Inexact), self._swapper.swapped(plan or {}):
                return exploring.answer_all(calls)
            return INEXACT

        with project.on_disk(patch if plan is None else {}):
            return forks.once(answer_all, _EXPLORING_SECONDS) or []
