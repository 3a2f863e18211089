"""Finds the newest checkpoint from which a patch gets past the crash, and hands the program's place to it.

Each checkpoint is tried twice in the sandbox. Without the patch it must come to the same crash, which shows what would
be repeated and how long that takes. With it, it must run for longer than that and not crash.
"""

from __future__ import annotations

import contextlib
import os
import time
from typing import Any, NoReturn

from . import checkpoints, forks, native, parcels, settings, versions
from .belongings import Belongings
from .checkpoints import Checkpoint
from .crash import Crash
from .forks import Obstacle
from .replay import PASSED, UNKNOWN

# A system call is far slower in the sandbox.
_SLOWDOWN, _SPARE_SECONDS = 10, 10.0
_MARGIN, _MARGIN_SECONDS = 2, 0.3
_MOST_NAMED = 5
_STREAMS = ("stdout", "stderr", "other pipes and terminals")


class Rollback:
    def __init__(self, crash: Crash, files: dict[str, bytes]) -> None:
        self.crash = crash
        self.crashed_at = time.monotonic()
        self.unpatched = {each.name: each.text for each in versions.current.values() if each.original is not each}
        self.patched = {**self.unpatched, **files}
        self.checkpoint: Checkpoint | None = None
        self.verdict = self._choose()

    def _choose(self) -> dict[str, Any]:
        if not checkpoints.are_own():
            return {"exact": False, "resume": "only the process that `darn run` starts has any"}
        if not checkpoints.is_alone():
            return {"exact": False, "resume": "the program has other threads or processes, whose work would be lost"}
        reasons = []
        for checkpoint in reversed(checkpoints.kept):
            try:
                verdict = self._try(checkpoint)
            except Obstacle as obstacle:
                reasons.append(f"from {checkpoint.place}, {obstacle}")
            else:
                self.checkpoint = checkpoint
                return verdict
        return {"exact": False, "resume": "; ".join(dict.fromkeys(reasons[:1] + reasons[-1:])) or "none was taken"}

    def _try(self, checkpoint: Checkpoint) -> dict[str, Any]:
        age = self.crashed_at - checkpoint.time
        most_seconds = _SLOWDOWN * age + _SPARE_SECONDS
        with contextlib.closing(Belongings(checkpoint)) as belongings:
            control = _trial(checkpoint, belongings, self.unpatched, most_seconds, most_seconds)
            if control["status"] == forks.STOPPED:
                raise Obstacle("the work since reads a pipe, starts a process or otherwise cannot be done twice")
            if control.get("crash") != (type(self.crash.error).__name__, self.crash.place):
                raise Obstacle("the program does not come to the same crash again")
            enough = _MARGIN * control["seconds"] + _MARGIN_SECONDS
            trial = _trial(checkpoint, belongings, self.patched, enough, _MARGIN * most_seconds)
        if trial.get("is_in_patch") or trial.get("crash", (None, None))[1] == self.crash.place:
            raise Obstacle(f"it still crashes with the patch ({trial['detail']})")
        resume = f"rolls back {age:.1f}s, to {checkpoint.place}; {_consequences(belongings, control['output'])}"
        if trial.get("end") in ("finished", "ran on"):
            return {"exact": True, "resume": resume, "replay": PASSED}
        if "detail" in trial:
            return {"exact": True, "resume": resume, "replay": UNKNOWN, "detail": f"later: {trial['detail']}"}
        if trial["status"] != forks.STOPPED:
            raise Obstacle("the patched program did not end well")
        return {"exact": True, "resume": resume, "replay": UNKNOWN, "detail": "it needs what the sandbox refuses"}

    def prepare(self) -> None:
        """After this the checkpoint has the patch, and waits for the word."""
        assert self.checkpoint is not None
        with contextlib.closing(Belongings(self.checkpoint)) as belongings:
            _ask(self.checkpoint, belongings, type="succeed", files=self.patched, lengths=belongings.lengths)

    def hand_over(self) -> NoReturn:
        """Nothing is flushed or cleaned up, since the checkpoint will do all that."""
        assert self.checkpoint is not None
        parcels.send(self.checkpoint.channel, {"type": "go"})
        parcels.receive(self.checkpoint.channel)
        native.name_successor(settings.RUN_PID, self.checkpoint.pid)
        os._exit(0)


def _ask(checkpoint: Checkpoint, belongings: Belongings, **request: object) -> dict[str, Any]:
    if not checkpoints.is_reachable(checkpoint):
        raise Obstacle("the program has closed the way to it")
    parcels.wake(checkpoint.channel)
    originals = {path: version.original.text for path, version in versions.current.items()}
    fields = {**request, "descriptors": belongings.settings, "originals": originals}
    parcels.send(checkpoint.channel, fields, belongings.sent)
    answer, _ = parcels.receive(checkpoint.channel)
    if "obstacle" in answer:
        raise Obstacle(answer["obstacle"])
    return answer


def _trial(
    checkpoint: Checkpoint, belongings: Belongings, files: dict[str, bytes], enough: float, most: float
) -> dict[str, Any]:
    return _ask(checkpoint, belongings, type="try", files=files, processor_seconds=enough, most_seconds=most)


def _listed(names: set[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(sorted(names)[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def _consequences(belongings: Belongings, output: tuple[int, int, int]) -> str:
    repeated = [f"{size} bytes to {stream}" for stream, size in zip(_STREAMS, output) if size]
    if belongings.written_again:
        repeated.append(f"the writes to {_listed(belongings.written_again)}")
    text = "repeats " + " and ".join(repeated or ["no output"])
    return text + (f"; cuts back {_listed(belongings.cut_back)}" if belongings.cut_back else "")
