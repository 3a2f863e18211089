"""A process that has gone on with the user's command. Once its tests are loaded, it answers the zygote's requests."""

from __future__ import annotations

import gc
import os
import sys
from typing import Any, Callable

from .forks import Link
from .harness import Harness


class _Pending:
    link: Link | None = None
    pid = 0
    gather: Callable[[], dict[str, Any]] = dict


def begin(link: Link, gather: Callable[[], dict[str, Any]]) -> None:
    """`gather` gives what was seen on the way, to go with the greeting."""
    _Pending.link, _Pending.pid, _Pending.gather = link, os.getpid(), gather


def is_awaited() -> bool:
    return _Pending.link is not None and _Pending.pid == os.getpid()


def greet(**greeting: object) -> Link | None:
    link, _Pending.link = _Pending.link if is_awaited() else None, None
    if link:
        link.send({**_Pending.gather(), **greeting})
    return link


def report_broken() -> None:
    if greet(is_broken=True):
        os._exit(1)


def serve(harness: Harness) -> None:
    from .bench import Bench

    link = greet(names=harness.names)
    if not link:
        return
    sys.settrace(None)
    try:
        bench = Bench(harness)
        gc.freeze()  # or each fork's first collection would copy the whole heap
        while True:
            method, arguments = link.wait()
            link.send(getattr(bench, method)(*arguments))
    finally:
        os._exit(1)
