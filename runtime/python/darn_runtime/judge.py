"""Gives candidates their verdicts, in the terms of docs/protocol.md."""

from __future__ import annotations

import contextlib
import os
import time
from functools import partial
from typing import Any

from . import forks
from .compare import QUICK, Effort
from .crash import Crash
from .forks import Obstacle
from .patch import Patch, Plan
from .replay import FAILED, UNKNOWN, Replay

_MOST_SECONDS = 10.0
_SECONDS_TO_STOP = 1.0
_NOT_KNOWN = {"replay": UNKNOWN, "exact": False, "resume": "", "compared": 0, "reached": 0}
_FIELDS = (
    *("replay", "detail", "result", "behaviour", "rehearsal"),
    *("compared", "reached", "branches", "counterexample"),
)


class Judged:
    def __init__(self, crash: Crash, files: dict[str, bytes], deadline: float, effort: Effort) -> None:
        self.verdict: dict[str, Any] = dict(_NOT_KNOWN)
        self.patch: Patch | None = None
        self.plan: Plan | None = None
        try:
            self.patch = Patch(crash, files)
            self._try_plans(self.patch, deadline, effort)
        except (SyntaxError, UnicodeError) as error:
            self.verdict.update(replay=FAILED, detail=f"it does not compile: {error}")
        except Obstacle as obstacle:
            self.verdict.update(exact=False, resume=str(obstacle))
            self.verdict.setdefault("detail", "it could not be tried in this process")

    @property
    def is_exact(self) -> bool:
        return bool(self.verdict["exact"]) and self.verdict["replay"] != FAILED

    def _try_plans(self, patch: Patch, deadline: float, effort: Effort) -> None:
        for plan in patch.plans():
            seconds = min(deadline - time.monotonic(), _MOST_SECONDS)
            if seconds <= 0:
                raise Obstacle("the time for the search ran out")
            facts = Replay(patch, plan, effort).run(seconds + effort.seconds)
            if plan.obstacle and facts["replay"] == FAILED:  # from a wrong state, a failure says nothing of the patch
                facts["replay"] = UNKNOWN
            if facts.get("is_endless"):
                plan = plan._replace(obstacle=plan.obstacle or facts["detail"])
            self.plan = plan
            self.verdict = {"compared": 0, "reached": 0, **{key: facts[key] for key in _FIELDS if key in facts}}
            self.verdict.update(exact=plan.obstacle is None, resume=plan.obstacle or _describe(patch.crash, plan))
            if facts["replay"] != FAILED:
                return


def judge_batch(crash: Crash, patches: list[dict[str, bytes]], deadline: float) -> list[dict[str, Any]]:
    """A quick verdict for each, from as many forks at once as there are processors."""
    for name in {name for files in patches for name in files}:
        with contextlib.suppress(Obstacle):  # each fork will meet it again
            _ = crash.look_at(name)[1].tree, crash.singletons

    def job(files: dict[str, bytes]) -> dict[str, Any]:
        return {"verdict": Judged(crash, files, deadline, QUICK).verdict, "reruns": crash.reruns}

    verdicts = []
    running: list[forks.Fork] = []
    try:
        for files in patches:
            if len(running) >= len(os.sched_getaffinity(0)):
                verdicts.append(_verdict_of(crash, running.pop(0)))
            running.append(forks.start(partial(job, files), max(deadline - time.monotonic(), 0) + _SECONDS_TO_STOP))
        while running:
            verdicts.append(_verdict_of(crash, running.pop(0)))
    finally:
        for fork in running:
            fork.abandon()
    return verdicts


def _verdict_of(crash: Crash, fork: forks.Fork) -> dict[str, Any]:
    try:
        facts = fork.messages()
    except Obstacle as obstacle:
        return {**_NOT_KNOWN, "resume": str(obstacle)}
    crash.reruns.update(facts.get("reruns", {}))
    verdict: dict[str, Any] = facts.get("verdict", {**_NOT_KNOWN, "resume": "the time for the search ran out"})
    return verdict


def _describe(crash: Crash, plan: Plan) -> str:
    if plan.point is None:
        return f"lets the exception at {crash.stack[0].place} reach the patched handler"
    paused = crash.stack[plan.point.depth]
    line = plan.point.old.instruction.line or paused.frame.f_lineno
    is_same_statement = plan.point.depth == 0 and line == paused.frame.f_lineno
    return f"{'continues at' if is_same_statement else 'rewinds to'} {paused.place.rpartition(':')[0]}:{line}"
