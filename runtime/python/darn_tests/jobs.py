"""Running tests on patches, in forks of a process that has the tests loaded."""

from __future__ import annotations

import contextlib
import functools
import math
from time import monotonic
from typing import Callable, Iterator, NamedTuple

from . import forks, limits, project
from .harness import Harness, Outcome, Result, timed, uses_shared_data
from .project import Patch, Settings
from .swapping import Inexact, Swapper

REFUSED, INEXACT = "refused", "inexact"
_SLACK_SECONDS = 0.5
_MOST_SPOILT_GROUPS = 3
_JOBS_IN_A_RETRIED_GROUP = 10


class Job(NamedTuple):
    patch: Patch
    tests: list[int]
    seconds: list[float]
    tolerance: int
    is_rough: bool = False
    deadline: float = math.inf

    def is_late(self) -> bool:
        return self.is_rough and monotonic() > self.deadline

    def is_over(self, results: list[Result]) -> bool:
        if len(results) == len(self.tests):
            return True
        if not results or not results[-1].fails:
            return False
        return results[-1].is_stuck or sum(result.fails for result in results) >= self.tolerance


def next_result(link: forks.Link, seconds: float) -> Result | str:
    """A test that ends its process has failed, whatever the exit status."""
    try:
        answer: Result | str = link.receive(seconds + min(seconds, 2 * _SLACK_SECONDS) + _SLACK_SECONDS)
    except forks.Ended as ending:
        if ending.status == "hung":
            return Result("hung", ms=seconds * 1000)
        return Result("crashed", detail=f"ends its process, which {ending.detail}")
    return answer


class JobRunner:
    """Each job's answer is a list of results, or REFUSED for bad syntax, or INEXACT if it needs a fresh start."""

    def __init__(self, harness: Harness, swapper: Swapper) -> None:
        self._harness, self._swapper = harness, swapper
        self._shortcuts: dict[int, Callable[[], Outcome]] = {}
        self._usual: dict[int, Result | None] = {}  # what a test gives unpatched; None if it may not share a fork
        self._spoilt_groups = 0

    def run(self, jobs: list[Job]) -> list[list[Result] | str]:
        shared = {index: job for index, job in enumerate(jobs) if self._may_share(job)}
        answers = dict(zip(shared, self._run_together(list(shared.values()))))
        return [answers[index] if index in answers else self._run_alone(job) for index, job in enumerate(jobs)]

    def _may_share(self, job: Job) -> bool:
        if not job.is_rough or self._spoilt_groups == _MOST_SPOILT_GROUPS:
            return False
        for test, seconds in zip(job.tests, job.seconds):
            if test not in self._usual:
                self._usual[test] = self._try_out(test, seconds)
        return all(self._usual[test] for test in job.tests) and self._swapper.plan(job.patch, job.is_rough) is not None

    def _try_out(self, test: int, seconds: float) -> Result | None:
        """A test may share a fork if it gives the same twice in one, and take its shortcut if that does too."""
        if uses_shared_data(self._harness.function(test)):
            return None
        job = Job({}, [test], [seconds], 1)
        first, again = self._run_in_turn([job, job])
        if isinstance(first, str) or isinstance(again, str) or not first[0].is_like(again[0]):
            return None
        shortcut = self._harness.shortcut(test)
        if shortcut:
            self._shortcuts[test] = shortcut
            (quick,) = self._run_in_turn([job._replace(is_rough=True)])
            if isinstance(quick, str) or not quick[0].is_like(first[0]):
                del self._shortcuts[test]
        return first[0]

    def _run_together(self, jobs: list[Job]) -> list[list[Result] | str]:
        """Few patches spoil their group, so it is tried again in parts before any job gets a fork of its own."""
        answers = self._run_unless_spoilt(jobs)
        if answers is not None:
            return answers
        self._spoilt_groups += 1
        answers = []
        for first in range(0, len(jobs), _JOBS_IN_A_RETRIED_GROUP):
            part = jobs[first : first + _JOBS_IN_A_RETRIED_GROUP]
            answers += self._run_unless_spoilt(part) or [self._run_alone(job) for job in part]
        return answers

    def _run_unless_spoilt(self, jobs: list[Job]) -> list[list[Result] | str] | None:
        """A wrong patch may spoil the process for those after it. The unpatched code, run last, shows that."""
        limits_by_test = {test: seconds for job in jobs for test, seconds in zip(job.tests, job.seconds)}
        checks = [Job({}, [test], [seconds], 1, True) for test, seconds in limits_by_test.items()]
        answers = self._run_in_turn(jobs + checks)
        for check, answer in zip(checks, answers[len(jobs) :]):
            usual = self._usual[check.tests[0]]
            if isinstance(answer, str) or not usual or not answer[0].is_like(usual):
                return None
        return answers[: len(jobs)]

    def _run_alone(self, job: Job) -> list[Result] | str:
        if self._swapper.plan(job.patch, job.is_rough) is not None:
            return self._run_in_turn([job])[0]
        if any(map(self._swapper.is_loaded, job.patch)):
            return INEXACT
        with project.on_disk(job.patch):
            return self._run_in_turn([job._replace(patch={})])[0]

    def _run_in_turn(self, jobs: list[Job]) -> list[list[Result] | str]:
        answers: list[list[Result] | str] = []
        while len(answers) < len(jobs):
            rest = jobs[len(answers) :]
            with forks.stream(functools.partial(self._carry_out, rest)) as link:
                for job in rest:
                    answers.append(self._follow(link, job))
                    if not link.child:
                        break
        return answers

    def _follow(self, link: forks.Link, job: Job) -> list[Result] | str:
        results: list[Result] = []
        while link.child and not job.is_over(results):
            result = next_result(link, job.seconds[len(results)])
            if isinstance(result, str):
                return result
            results.append(result)
        return results

    def _carry_out(self, jobs: list[Job]) -> Iterator[Result | str]:
        limits.impose(Settings.memory_bytes)
        for job in jobs:
            if job.is_late():
                yield REFUSED
                continue
            with contextlib.ExitStack() as stack:
                try:
                    stack.enter_context(self._swapper.swapped(self._swapper.plan(job.patch, job.is_rough) or {}))
                except (SyntaxError, ValueError):
                    yield REFUSED
                except Inexact:
                    yield INEXACT
                else:
                    yield from self._run_tests(job)

    def _run_tests(self, job: Job) -> Iterator[Result]:
        results: list[Result] = []
        followers: list[int | None] = [*job.tests[1:], None]
        for test, following, seconds in zip(job.tests, followers, job.seconds):
            shortcut = self._shortcuts.get(test) if job.is_rough else None
            run = shortcut or functools.partial(self._harness.run, test, None if job.is_rough else following)
            results.append(timed(run, seconds)[0])
            if job.is_over(results) and not shortcut:
                with limits.Watch(seconds), contextlib.suppress(Exception):
                    self._harness.tear_down()
            yield results[-1]
            if job.is_over(results):
                return
