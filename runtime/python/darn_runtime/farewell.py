"""What a healed process does as it exits: it writes its last counts, and has an engine print the summary."""

from __future__ import annotations

import atexit
import contextlib
import os
import sys

from . import forks, native, settings, tally
from .engine import Engine

_healed_pids: set[int] = set()  # a fork inherits the handler, but has no heals of its own to sum up
_is_arranged = False


def arrange(with_summary: bool) -> None:
    global _is_arranged
    if with_summary:
        _healed_pids.add(os.getpid())
    if not _is_arranged:
        atexit.register(_say_farewell)
    _is_arranged = True


def _say_farewell() -> None:
    if native.is_sandboxed():
        return
    tally.write_all()
    if os.getpid() not in _healed_pids:
        return
    with contextlib.suppress(AttributeError, ValueError, OSError):  # it may be gone, closed or broken
        sys.stderr.flush()
    with contextlib.suppress(forks.Obstacle, OSError), contextlib.closing(Engine()) as engine:
        engine.send("exit", settings=settings.TEXT, pid=os.getpid())
        engine.wait_for_report()
