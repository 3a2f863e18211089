"""Lets pytest collect the tests as the user asked, and then runs them on request. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import inspect
import marshal
import os
from typing import Any, Callable, Generator, Iterator

import pytest
from _pytest.assertion import util

from . import limits, session
from .harness import Outcome

_errors: list[object] = []


class PytestHarness:
    def __init__(self, collected: pytest.Session) -> None:
        self._session = collected
        self._items: list[Any] = list(collected.items)
        self.names = [item.nodeid for item in self._items]
        self.slowest_setup = 0.0
        self._outcome = Outcome("passed")
        self._error: BaseException | None = None
        self._compared: tuple[object, object] | None = None
        collected.config.pluginmanager.register(self)
        collected.config.option.maxfail = 0
        # Explaining a failure takes pytest far longer than running the test.
        vars(util)["assertrepr_compare"] = self._note_comparison
        for item in self._items:
            item.repr_failure = item._repr_failure_py = lambda *_, **__: ""

    def _note_comparison(self, *given: Any, **named: Any) -> Any:
        operands = [*given[1:4], *(named[name] for name in ("op", "left", "right") if name in named)]
        self._compared = (operands[1], operands[2]) if len(operands) == 3 and operands[0] == "==" else None
        return []

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, None, None]:
        yield
        self._error = call.excinfo.value if call.excinfo else None

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.when == "setup":
            self.slowest_setup = max(self.slowest_setup, report.duration)
        if self._outcome.status == "passed" and report.outcome == "skipped":
            self._outcome = Outcome("skipped")
        if self._outcome.status in ("passed", "skipped") and report.outcome == "failed":
            self._outcome = Outcome(limits.status_of(self._error), self._error, self._compared)

    def run(self, index: int, following: int | None) -> Outcome:
        item = self._items[index]
        self._outcome, self._compared = Outcome("passed"), None
        try:
            item.ihook.pytest_runtest_protocol(
                item=item, nextitem=None if following is None else self._items[following]
            )
        except (Exception, KeyboardInterrupt) as error:
            return Outcome(limits.status_of(error), error)
        return self._outcome

    def tear_down(self) -> None:
        state: Any = self._session._setupstate
        if hasattr(state, "teardown_all"):  # before pytest 7
            state.teardown_all()
        else:
            state.teardown_exact(None)

    def function(self, index: int) -> object:
        return getattr(self._items[index], "obj", None)

    def shortcut(self, index: int) -> Callable[[], Outcome] | None:
        item = self._items[index]
        if type(item) is not pytest.Function or item.cls or inspect.iscoroutinefunction(item.obj):
            return None
        arguments = item.callspec.params if hasattr(item, "callspec") else {}
        if set(item.fixturenames) != set(arguments) or any(
            mark.name != "parametrize" or mark.kwargs.get("indirect") for mark in item.iter_markers()
        ):
            return None
        try:
            frozen = marshal.dumps(arguments)  # each run gets copies
        except ValueError:
            return None
        return lambda: self._call(item.obj, marshal.loads(frozen))

    def _call(self, function: Callable[..., object], arguments: dict[str, object]) -> Outcome:
        self._compared = None
        util._reprcompare = lambda *operands: self._note_comparison(None, *operands) or None
        try:
            function(**arguments)
        except limits.Overtime:
            raise
        except BaseException as error:
            return Outcome(limits.status_of(error), error, self._compared)
        return Outcome("passed")


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: Any) -> Iterator[None]:
    others = [name for name in os.environ.pop("PYTEST_PLUGINS", "").split(",") if name and name != __name__]
    if others:
        os.environ["PYTEST_PLUGINS"] = ",".join(others)
    early_config.known_args_namespace.cov_source = []
    outcome: Any = yield
    if outcome.excinfo:
        session.report_broken()


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Iterator[None]:
    """The engine shares out the cores, so xdist must not."""
    for name, value in {"numprocesses": 0, "dist": "no", "usepdb": False}.items():
        if hasattr(config.option, name):
            setattr(config.option, name, value)
    yield


def pytest_collectreport(report: Any) -> None:
    if report.failed:
        _errors.append(report)


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> None:
    _take_over(session)


def _take_over(collected: pytest.Session) -> None:
    if _errors:
        session.report_broken()
    session.serve(PytestHarness(collected))
