"""The first runs of the tests: once plainly, the failing ones traced, and once more with probes on their lines."""

from __future__ import annotations

import functools
from typing import Any, Callable, Iterator

from . import forks, limits, observing, outline
from .harness import Harness, Result, timed
from .jobs import next_result
from .project import Settings
from .swapping import Swapper

_MOST_TRACED, _SLOW_MS = 20, 200
_HANG_FACTOR, _LATER_HANG_FACTOR = 200, 10
_LEAST_HANG_SECONDS, _LATER_HANG_SECONDS = 5.0, 0.2
_TRACED_HANG_SECONDS, _TRACING_FACTOR = 0.05, 50
_DIGITS = bytes.maketrans(b"\0\1", b"01")

Limit = Callable[["list[Result]"], float]


def patient_limit(fixed: float, most: float, done: list[Result]) -> float:
    """Once one test has hung, the next that seems to is given less time."""
    slowest = max((result.ms for result in done if not result.is_stuck), default=0) / 1000
    if any(result.status == "hung" for result in done):
        return fixed or min(max(slowest * _LATER_HANG_FACTOR, _LATER_HANG_SECONDS), most)
    return fixed or min(max(slowest * _HANG_FACTOR, _LEAST_HANG_SECONDS), most)


def places_of(lines: set[tuple[str, int]]) -> list[tuple[str, int]]:
    return sorted({(file, outline.statement_lines(file).get(line, line)) for file, line in lines})


class Surveyor:
    def __init__(self, harness: Harness, swapper: Swapper) -> None:
        self._harness, self._swapper = harness, swapper
        self._count = len(harness.names)
        self._slowest_setup = 0.0

    def survey(self, fixed_seconds: float, most_seconds: float) -> dict[str, Any]:
        notable: list[Result] = []  # the slowest so far, and any that hung

        def first_limit(done: list[Result]) -> float:
            if done and (done[-1].is_stuck or all(done[-1].ms > each.ms or each.is_stuck for each in notable)):
                notable.append(done[-1])
            return patient_limit(fixed_seconds, most_seconds, notable)

        first, _ = self._run_all(first_limit, [])
        traces = {test: self._trace(test, first) for test in _worth_tracing(first)}
        places = places_of(set().union(*(trace["lines"] for trace in traces.values())))
        second, covered = self._run_all(lambda done: _second_limit(first[len(done)]), places) if places else (first, {})
        for test, trace in sorted(traces.items()):
            own = set(places_of(trace["lines"]))
            alone = "".join("01"[place in own] for place in places)
            _share_set_up(covered, test, alone)
            covered[test] = alone
        tests = [
            {
                **result._asdict(),
                "name": name,
                "covered": covered.get(test, ""),
                **{key: traces[test].get(key) for key in ("call", "stop") if test in traces},
                "is_flaky": result.fails != again.fails and not again.is_stuck,
            }
            for test, (name, result, again) in enumerate(zip(self._harness.names, first, second))
        ]
        found = {"tests": tests, "places": places, "setup_ms": self._slowest_setup * 1000}
        return {**found, **gather_evidence(list(traces.values()))}

    def _run_all(self, limit: Limit, places: list[tuple[str, int]]) -> tuple[list[Result], dict[int, str]]:
        results: list[Result] = []
        covered = {}
        while len(results) < self._count:
            with forks.stream(functools.partial(self._run_rest, results, limit, places)) as link:
                link.receive(Settings.whole_seconds)
                while link.child and len(results) < self._count:
                    result = next_result(link, limit(results))
                    assert isinstance(result, Result)
                    if link.child:
                        covered[len(results)], setup = link.wait()
                        self._slowest_setup = max(self._slowest_setup, setup)
                    results.append(result)
                    if result.is_stuck:  # it may have left its fixtures half made
                        break
        return results, covered

    def _run_rest(self, results: list[Result], limit: Limit, places: list[tuple[str, int]]) -> Iterator[object]:
        limits.impose(Settings.memory_bytes)
        hits = self._swapper.count_hits(places) if places else bytearray()
        yield "ready"
        for test in range(len(results), self._count):
            following = test + 1 if test + 1 < self._count else None
            results.append(timed(functools.partial(self._harness.run, test, following), limit(results))[0])
            yield results[-1]
            yield hits.translate(_DIGITS).decode(), self._harness.slowest_setup
            hits[:] = bytes(len(hits))

    def _trace(self, test: int, first: list[Result]) -> dict[str, Any]:
        """Alone if it fails alone, and otherwise after the tests before it."""
        seconds = _TRACED_HANG_SECONDS if first[test].is_stuck else 1 + first[test].ms / 1000 * _TRACING_FACTOR
        trace = self._trace_after([], test, seconds)
        if trace.get("passes"):
            trace = self._trace_after([other for other in range(test) if not first[other].is_stuck], test, seconds)
        return trace

    def _trace_after(self, earlier: list[int], test: int, seconds: float) -> dict[str, Any]:
        def trace() -> dict[str, Any]:
            limits.impose(Settings.memory_bytes)
            for other in earlier:
                self._harness.run(other, None)
            tracer = observing.Tracer(includes_modules=False)

            def run() -> Any:
                tracer.start()
                return self._harness.run(test, None)

            result, outcome = timed(run, seconds)
            found = {**tracer.findings(), "passes": not result.fails, "mismatches": observing.mismatches(outcome)}
            return {**found, **observing.crash_evidence(outcome.error)}

        return forks.once(trace, Settings.whole_seconds if earlier else 2 * seconds + 1) or {"lines": set()}


def _worth_tracing(results: list[Result]) -> list[int]:
    """Tracing is slow, so of the slow failures only the quickest is traced, and only if no other fails."""
    failing = [test for test, result in enumerate(results) if result.fails]
    ending = [test for test in failing if not results[test].is_stuck]
    quick = [test for test in ending if results[test].ms < _SLOW_MS]
    chosen = quick or sorted(ending, key=lambda test: results[test].ms)[:1]
    return [*chosen, *(test for test in failing if results[test].is_stuck)][:_MOST_TRACED]


def _share_set_up(covered: dict[int, str], test: int, alone: str) -> None:
    """What a test runs only when alone, such as a shared fixture, an earlier test ran for it. The tests between them
    get it too, or it would seem to belong to the failing tests, which alone are traced."""
    for place, (ran_alone, ran_in_turn) in enumerate(zip(alone, covered.get(test, ""))):
        if ran_alone == "0" or ran_in_turn == "1":
            continue
        earlier = [other for other in range(test) if covered.get(other)]
        runners = [other for other in earlier if covered[other][place] == "1"]
        for other in earlier:
            if runners and other > runners[-1]:
                covered[other] = covered[other][:place] + "1" + covered[other][place + 1 :]


def _second_limit(first: Result) -> float:
    return _TRACED_HANG_SECONDS if first.is_stuck else 1 + first.ms / 1000 * _LATER_HANG_FACTOR


def gather_evidence(traces: list[dict[str, Any]]) -> dict[str, Any]:
    crashes = [trace for trace in traces if "exception" in trace] or [trace for trace in traces if "frames" in trace]
    return {
        "sightings": [sighting for trace in traces for sighting in trace.get("sightings", [])],
        "mismatches": [mismatch for trace in traces for mismatch in trace.get("mismatches", [])],
        **{key: trace[key] for trace in crashes[:1] for key in ("frames", "exception") if key in trace},
    }
