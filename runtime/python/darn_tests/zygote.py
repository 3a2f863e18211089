"""The process that talks to the engine. It has imported none of the project, so it can start sessions on any patch."""

from __future__ import annotations

import atexit
import contextlib
import gc
import json
import os
import sys
import time
from typing import Any, Callable, Iterator

from . import bench, forks, limits, observing, project, session, surveying  # noqa: F401 - once, for all sessions
from .harness import Result
from .jobs import INEXACT, REFUSED, Job
from .project import Patch, Settings

_CHANNEL = 100
_VERSION = 1
_FOREVER = 24 * 3600.0
_EXPLORED_INPUTS = 150
_MOST_OUTPUT_BYTES = 32 << 20

Gather = Callable[[], "dict[str, Any]"]


class GoOn(BaseException):
    """Takes a child out of the zygote's loop, and on to the user's command."""


class Session:
    def __init__(self, watch: Callable[[], Gather] = lambda: dict, seconds: float = 0.0) -> None:
        """`watch` runs in the child first. Without a greeting, `ending` says how the command ended."""
        self._link = forks.fork()
        if not self._link.child:
            os.close(_CHANNEL)
            session.begin(self._link, watch())
            atexit.register(session.greet)
            raise GoOn
        self.greeting: dict[str, Any] = {}
        self.ending: forks.Ended | None = None
        try:
            self.greeting = self._link.receive(seconds or Settings.whole_seconds)
            if "names" not in self.greeting:
                self._link.receive(seconds or Settings.whole_seconds)
        except forks.Ended as ending:
            self.ending = ending

    def ask(self, method: str, *arguments: object) -> Any:
        self._link.send((method, arguments))
        return self._link.receive(_FOREVER)

    def close(self) -> None:
        self._link.close()

    def positions(self, names: list[str]) -> list[int] | None:
        """Where this session has each of these tests. Names may hold something random, and so may the order."""
        own = self.greeting.get("names", [])
        if own != names and sorted(own) == sorted(names) and len(set(own)) == len(own):
            return list(map({name: index for index, name in enumerate(own)}.__getitem__, names))
        return list(range(len(own))) if len(own) == len(names) else None


@contextlib.contextmanager
def fresh_session(patch: Patch, watch: Callable[[], Gather] = lambda: dict, seconds: float = 0.0) -> Iterator[Session]:
    with project.on_disk(patch):
        started = Session(watch, seconds)
        yield started
        started.close()


def _trace_start() -> Gather:
    """For a command that is one test, or that cannot load its tests."""
    compiled: set[str] = set()
    sys.addaudithook(lambda event, details: compiled.add(str(details[1])) if event == "compile" else None)
    tracer = observing.Tracer(includes_modules=True)

    def gather() -> dict[str, Any]:
        found = {**tracer.findings(), **observing.crash_evidence(tracer.last_error)}
        files = filter(None, map(project.source_of, list(compiled)))
        found["is_greedy"] = limits.status_of(tracer.last_error) == "greedy"
        return {**found, "diagnostics": [error for file in files for error in _syntax_errors(file, [])]}

    tracer.start()
    return gather


def _syntax_errors(file: str, edits: list[project.Edit]) -> list[dict[str, Any]]:
    error = project.syntax_error(file, project.edited(project.text_of(file), edits))
    return (
        [{"file": file, "line": error.lineno or 1, "column": error.offset or 0, "message": error.msg}] if error else []
    )


def _patch_from(fields: dict[str, list[list[Any]]]) -> Patch:
    return {
        file: [(start, end, text.encode("latin-1")) for start, end, text in edits] for file, edits in fields.items()
    }


class Zygote:
    def __init__(self, request: dict[str, Any]) -> None:
        Settings.root, Settings.sources = request["root"], frozenset(request["sources"])
        Settings.memory_bytes, Settings.whole_seconds = request["memory"], request["whole_ms"] / 1000
        self._fixed_seconds, self._most_seconds = request["test_ms"] / 1000, request["hang_ms"] / 1000
        self._hang_seconds = surveying.patient_limit(self._fixed_seconds, self._most_seconds, [])
        self._patches: list[Patch] = [{}]
        self._names: list[str] = []
        self._positions: list[int] = []
        self._knows_imports = False
        self._has_framework = not request["is_script"]
        sys.dont_write_bytecode = False  # they go into the scratch copy, and spare later sessions the work
        gc.freeze()  # or each session would copy the heap as it ends
        self._warm = None if request["cases"] else Session(seconds=self._hang_seconds if request["is_script"] else 0)

    def survey(self, _request: dict[str, Any]) -> dict[str, Any]:
        if not self._warm:
            return {}
        if "names" in self._warm.greeting:
            found: dict[str, Any] = self._warm.ask("survey", self._fixed_seconds, self._most_seconds)
            return found
        result, evidence = self._run_whole({}, self._hang_seconds, is_traced=True)
        is_broken = "is_broken" in self._warm.greeting or bool(evidence["diagnostics"])
        test = {**result._asdict(), "covered": "1" * len(evidence["places"])}
        return {**evidence, "tests": [test], "is_broken": is_broken, "is_whole": True}

    def _run_whole(
        self, patch: Patch, seconds: float, is_traced: bool, prepare: Callable[[], object] = dict
    ) -> tuple[Result, dict[str, Any]]:
        def watch() -> Gather:
            prepare()
            limits.impose(Settings.memory_bytes)
            if is_traced:
                limits.Watch(seconds / 2).__enter__()  # so that a program that hangs still reports its lines
            return _trace_start() if is_traced else dict

        start = time.perf_counter()
        with fresh_session(patch, watch, seconds) as whole:
            seen = whole.greeting
            if "is_broken" in seen:
                result = Result("crashed")
            elif whole.ending and whole.ending.status == "passed" and is_traced and self._has_framework and not seen:
                result = Result("crashed", detail="exits before its tests have run")
            elif whole.ending and whole.ending.status == "failed" and seen.get("is_greedy"):
                result = Result("greedy")
            elif whole.ending:
                result = Result(whole.ending.status, 0.5, detail=whole.ending.detail)
            else:
                count = len(seen["names"])
                (results,) = whole.ask("run", [Job({}, list(range(count)), [seconds] * count, count)])
                passed = sum(not each.fails for each in results)
                result = Result("passed" if passed == count > 0 else "failed", 0.5 + passed / (2 * count + 1))
        ms = (time.perf_counter() - start) * 1000
        if is_traced and result.fails and ms > seconds * 1000 / 2:
            result = Result("hung")
        places = surveying.places_of(seen.get("lines", set()))
        evidence = surveying.gather_evidence([seen] if result.fails else [])
        return result._replace(ms=ms), {**evidence, "places": places, "diagnostics": seen.get("diagnostics", [])}

    def load(self, request: dict[str, Any]) -> dict[str, Any]:
        self._patches = [{}, *map(_patch_from, request["patches"])]
        if "names" in request and self._warm:
            self._names = request["names"]
            self._positions = self._warm.positions(self._names) or []
        if self._names and not self._positions:
            raise forks.Ended("failed", "the tests are not the same each time that they are collected")
        # Where functions can be swapped, bad syntax shows then, without compiling whole files.
        checked = [] if self._names else self._patches[1:]
        return {"errors": [[error for item in patch.items() for error in _syntax_errors(*item)] for patch in checked]}

    def _ready(self) -> Session:
        assert self._warm
        if not self._knows_imports and any(self._patches):
            with fresh_session({}, lambda: observing.ImportWatch().findings) as watched:
                self._warm.ask("note_imports", watched.greeting.get("ran", set()), watched.greeting.get("read", set()))
            self._knows_imports = True
        return self._warm

    def _job_from(self, fields: dict[str, Any], deadline: float) -> Job:
        seconds = [ms / 1000 for ms in fields["ms"]]
        patch = self._patches[fields["variant"]]
        return Job(patch, fields["tests"], seconds, fields["tolerance"], fields["rough"], deadline)

    def run(self, request: dict[str, Any]) -> dict[str, Any]:
        deadline = time.monotonic() + (request["left_ms"] / 1000 if request["left_ms"] >= 0 else _FOREVER)
        jobs = [self._job_from(fields, deadline) for fields in request["jobs"]]
        if self._names:
            answers = self._ready().ask("run", [_renumbered(job, self._positions) for job in jobs])
        else:
            answers = [INEXACT] * len(jobs)
        answers = [self._run_afresh(job) if answer == INEXACT else answer for job, answer in zip(jobs, answers)]
        return {"results": [[] if answer == REFUSED else [result[:2] for result in answer] for answer in answers]}

    def _run_afresh(self, job: Job) -> list[Result] | str:
        if job.is_late() or any(_syntax_errors(*item) for item in job.patch.items()):
            return REFUSED
        if not self._names:
            return [self._run_whole(job.patch, job.seconds[0] + 1, is_traced=False)[0]]
        with fresh_session(job.patch, seconds=self._hang_seconds) as fresh:
            positions = fresh.positions(self._names)
            if positions is None:
                return REFUSED
            answer: list[Result] | str = fresh.ask("run", [_renumbered(job._replace(patch={}), positions)])[0]
        return answer

    def feed(self, request: dict[str, Any]) -> dict[str, Any]:
        given, printed = os.memfd_create("input"), os.memfd_create("output")
        os.pwrite(given, request["input"].encode("latin-1"), 0)
        seconds = request["ms"] / 1000 * (2 if request["traced"] else 1) + 0.1
        result, evidence = self._run_whole(
            self._patches[request["variant"]],
            seconds,
            request["traced"],
            lambda: (os.dup2(given, 0), os.dup2(printed, 1)),
        )
        is_flood = os.fstat(printed).st_size >= _MOST_OUTPUT_BYTES // 4
        output = "" if is_flood else os.pread(printed, _MOST_OUTPUT_BYTES, 0).decode("latin-1")
        os.close(given)
        os.close(printed)
        return {
            **evidence,
            "status": "flooded" if is_flood else result.status,
            "detail": result.detail,
            "output": output,
        }

    def explore(self, request: dict[str, Any]) -> dict[str, Any]:
        warm = self._ready()
        made = warm.ask(
            "make_calls", [self._positions[test] for test in request["tests"]], _EXPLORED_INPUTS, request["seed"]
        )
        calls = [call for call, _ in made]
        columns = []
        for patch in self._patches if calls else []:
            answers = warm.ask("answer", patch, calls)
            if answers == INEXACT:
                with fresh_session(patch) as fresh:
                    answers = [] if fresh.ending else fresh.ask("answer", {}, calls)
            columns.append(answers)
        return {"inputs": [text for _, text in made], "answers": columns}


def _renumbered(job: Job, positions: list[int]) -> Job:
    return job._replace(tests=[positions[test] for test in job.tests])


def _send(kind: str, fields: dict[str, Any]) -> None:
    forks.write_frame(_CHANNEL, json.dumps({**fields, "v": _VERSION, "type": kind}).encode())


def serve(prepare: Callable[[], None]) -> None:
    """It returns only in a session, which then goes on with the command."""
    own = os.getpid()
    try:
        request = json.loads(forks.read_frame(_CHANNEL))
        prepare()
        _send("hello", {})
        zygote = Zygote(request)
        while True:
            request = json.loads(forks.read_frame(_CHANNEL))
            _send(request["type"], getattr(zygote, request["type"])(request))
    except GoOn:
        return
    except Exception as error:
        if os.getpid() == own:
            with contextlib.suppress(OSError):
                _send("trouble", {"reason": f"{type(error).__name__}: {error}"})
    os._exit(1)
