"""Lets unittest load the tests as the user asked, and then runs them on request."""

from __future__ import annotations

import traceback
import unittest
from typing import Any, Callable, Iterator

from . import limits, session
from .harness import Outcome


def _flattened(tests: Any) -> Iterator[unittest.TestCase]:
    if isinstance(tests, unittest.TestSuite):
        for inner in tests:
            yield from _flattened(inner)
    else:
        yield tests


def _compared_in(error: BaseException) -> tuple[object, object] | None:
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_name == "assertEqual" and {"first", "second"} <= set(frame.f_code.co_varnames):
            return frame.f_locals["first"], frame.f_locals["second"]
    return None


class _Recorder(unittest.TestResult):
    outcome = Outcome("passed")

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        if self.outcome.error is None:
            self.outcome = Outcome(limits.status_of(err[1]), err[1], _compared_in(err[1]))

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.addError(test, err)

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        if self.outcome.status == "passed":
            self.outcome = Outcome("skipped")

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.outcome = Outcome("skipped")

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.outcome = Outcome("failed")


class UnittestHarness:
    def __init__(self, tests: list[unittest.TestCase]) -> None:
        self._tests = tests
        self._recorder = _Recorder()
        self.names = [test.id() for test in tests]
        self.slowest_setup = 0.0

    def run(self, index: int, following: int | None) -> Outcome:
        test = self._tests[index]
        recorder = self._recorder
        if vars(recorder).get("_previousTestClass") is not type(test) or recorder.testsRun:
            recorder.outcome = Outcome("passed")  # otherwise the class's set-up failed, and that stands
        recorder.testsRun = 0
        # A suite that believes itself part of a larger one leaves the class and the module set up.
        vars(recorder)["_testRunEntered"] = following is not None
        try:
            unittest.TestSuite([test]).run(recorder)
        except KeyboardInterrupt as error:
            return Outcome("crashed", error)
        if following is None:
            self._recorder = _Recorder()
        return recorder.outcome

    def tear_down(self) -> None:
        vars(self._recorder)["_testRunEntered"] = False
        unittest.TestSuite().run(self._recorder)
        self._recorder = _Recorder()

    def function(self, index: int) -> object:
        return getattr(self._tests[index], self._tests[index]._testMethodName, None)

    def shortcut(self, index: int) -> Callable[[], Outcome] | None:
        return None


def install() -> None:
    real_run = unittest.TextTestRunner.run

    def run(runner: unittest.TextTestRunner, suite: Any) -> Any:
        if not session.is_awaited():
            return real_run(runner, suite)
        tests = list(_flattened(suite))
        if any(type(test).__name__ == "_FailedTest" for test in tests):
            session.report_broken()
        return session.serve(UnittestHarness(tests))

    type.__setattr__(unittest.TextTestRunner, "run", run)
