"""Follows an exception from a pool's thread to the asyncio task that awaits it.

A fork has only the thread that crashed, so the task's steps are run in that one, and so is the work that it would give
to other threads.
"""

from __future__ import annotations

import sys
import time

from . import sinks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

_HANDING_OVER = ("run_in_executor", "run_sync_in_worker_thread")
_LOOKS_FOR_A_WAITER = 500
_SECONDS_BETWEEN_LOOKS = 0.001
_MOST_STEPS = 1000


def let_waiter_arrive(frame: FrameType) -> None:
    """A pool's thread can fail before the task that gave it the job has begun to wait."""
    if "asyncio" not in sys.modules or not any(sinks.is_relay(each.f_code) for each in _outwards(frame)):
        return
    for _ in range(_LOOKS_FOR_A_WAITER):
        others = [each for top in sys._current_frames().values() for each in _outwards(top)]
        if not any(each.f_code.co_name in _HANDING_OVER for each in others):
            return
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _outwards(frame: FrameType | None) -> list[FrameType]:
    frames = []
    while frame is not None:
        frames.append(frame)
        frame = frame.f_back
    return frames


def awaited_future(relay: FrameType) -> Any:
    """The asyncio future that gets this job's result, or None. For forks only, as is all that follows."""
    variables = relay.f_locals
    if "cancel_scope" in variables:  # AnyIO's
        return variables["future"]
    future = getattr(variables.get("self"), "future", None)
    for callback in getattr(future, "_done_callbacks", ()):
        names = getattr(getattr(callback, "__code__", None), "co_freevars", ())
        if "dest_loop" in names and "destination" in names:
            return callback.__closure__[names.index("destination")].cell_contents
    return None


def deliver(future: Any, error: BaseException) -> None:
    """Runs all that the failure of the future sets going, and no other task."""
    asyncio = sys.modules["asyncio"]
    loop = future.get_loop()
    steps: list[tuple[Any, ...]] = []

    def call_soon(callback: Callable[..., object], *arguments: object, context: Any = None) -> None:
        steps.append((context or sys.modules["contextvars"].copy_context(), callback, *arguments))

    loop.call_soon = loop.call_soon_threadsafe = call_soon
    asyncio._set_running_loop(loop)
    interrupted = asyncio.current_task(loop)
    if interrupted:
        asyncio._leave_task(loop, interrupted)
    if not future.done():
        future.set_exception(error)
    # The waiter came last. A callback before it may wake other tasks, as by freeing a place in the pool.
    for callback in reversed(steps.copy()):
        steps[:] = [callback]
        _run_as_they_come(steps)


def _run_as_they_come(steps: list[tuple[Any, ...]]) -> None:
    for count, (context, *call) in enumerate(steps):
        if count == _MOST_STEPS:
            return
        context.run(*call)


def keep_work_in_this_thread() -> None:
    if "anyio.to_thread" in sys.modules:
        vars(sys.modules["anyio.to_thread"])["run_sync"] = _run_for_anyio
    if "asgiref.sync" in sys.modules:
        sys.modules["asgiref.sync"].SyncToAsync.__call__ = _run_for_asgiref


async def _run_for_anyio(function: Callable[..., object], *arguments: object, **_options: object) -> object:
    return function(*arguments)


async def _run_for_asgiref(wrapper: Any, /, *arguments: object, **named: object) -> object:
    return wrapper.func(*arguments, **named)
