"""Lets an exception unwind in a fork, to see whether anything stops it."""

from __future__ import annotations

import _thread
import sys
import time

from . import forks, native, relay, settings, sinks, tracing, triage
from .flags import ASYNC_GENERATOR, GENERATOR
from .settings import MINOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, NoReturn

TRAMPOLINE_FILE = "<darn>"

_SECONDS = 2.0
_CARRIED_SECONDS = 0.5
_MOST_LOOP_TURNS = 200
# A catcher written in Python may let the next exception through, so it is watched again: a few times
# for nothing, and then while looking ahead has taken less than this share of the run.
_FREE_LOOKS = 4
_TIME_SHARE = 0.01
_MOST_CHAINS = 10000
# What the compiler's own clean-up code runs before or after the exception counts as being handled.
CLEAN_UP = ("PUSH_EXC_INFO", "SWAP", "COPY", "POP_TOP", "STORE_FAST", "RERAISE", "CALL_INTRINSIC_1", "CLEANUP_THROW")
# Where a frame stands when it yields. Before 3.11 one that awaits is just before its YIELD_FROM.
_SUSPENSIONS = ("YIELD_VALUE", "RESUME" if MINOR >= 11 else "LOAD_CONST")

_ABOUT_THREADS = ("is_alive", "enumerate", "active_count", "join", "wait")
_GENERATORS = GENERATOR | ASYNC_GENERATOR

_monotonic = time.monotonic
_started = _monotonic()
_seconds_spent = 0.0
_looks: dict[int, int] = {}
_crashes: dict[int, float] = {}  # by chain: when one was last seen to escape
_unhealed: dict[int, tuple[int, type]] = {}  # by thread; an id, since a reference would keep its frames alive


def is_crash(frame: FrameType, error: BaseException) -> bool:
    if sys.is_finalizing() or _follows_unhealed_crash(error) or _only_carries_others(error):
        return False
    chains = native.chain_keys(frame, error)
    if not _may_look(chains):
        return False
    verdict_before = _crashes.get(chains[-1])
    with forks.turn("look"):  # so that a crowd of threads at one bug makes one fork, and not one each
        if _crashes.get(chains[-1]) != verdict_before:
            return True
        relay.let_waiter_arrive(frame)
        return _look(frame, error, chains)


def _looks_at(chains: list[int]) -> int:
    return max(_looks.get(key, 0) for key in chains)


def _may_look(chains: list[int]) -> bool:
    return _looks_at(chains) < _FREE_LOOKS or _seconds_spent <= _TIME_SHARE * (_monotonic() - _started)


def _look(frame: FrameType, error: BaseException, chains: list[int]) -> bool:
    global _seconds_spent
    start = _monotonic()
    try:
        outcome = look_ahead(frame, error)
    except (OSError, forks.Obstacle):
        if triage.is_sure_to_escape(frame, error):
            raise
        outcome = {}  # a program that may well go on must hear nothing from darn
    if len(_looks) + len(_crashes) >= _MOST_CHAINS:
        _looks.clear()
        _crashes.clear()
    if outcome.get("escapes"):
        _crashes[chains[-1]] = start
        return True
    _seconds_spent += _monotonic() - start
    key = chains[outcome.get("depth", -1)]
    if outcome.get("is_settled"):
        native.settle_chain(key)
    else:
        _looks[key] = _looks_at(chains) + 1 if "depth" in outcome else _FREE_LOOKS
    return False


def note_unhealed(error: BaseException) -> None:
    _unhealed[_thread.get_ident()] = id(error), type(error)


def _follows_unhealed_crash(error: BaseException) -> bool:
    """A program that is already going down must go down just as it would have."""
    context = error.__context__
    while context is not None:
        if _unhealed.get(_thread.get_ident()) == (id(context), type(context)):
            return True
        context = context.__context__
    return False


def _only_carries_others(error: BaseException) -> bool:
    """A library has wrapped exceptions that were judged where they were raised, perhaps in another process."""
    cause = error.__cause__
    if _is_group(error) or type(cause).__name__.endswith("RemoteTraceback"):
        return True
    return cause is not None and _came_from_raise(cause, must_be_own=True)


def _is_group(error: BaseException) -> bool:
    return any(kind.__name__ == "BaseExceptionGroup" for kind in type(error).__mro__)


def _came_from_raise(error: BaseException, must_be_own: bool = False) -> bool:
    traceback = error.__traceback__
    while traceback is not None and traceback.tb_next is not None:
        traceback = traceback.tb_next
    if traceback is None or (must_be_own and not native.own_path(traceback.tb_frame.f_code)):
        return False
    return triage.operation(traceback.tb_frame.f_code, traceback.tb_lasti) == "RAISE_VARARGS"


def look_ahead(frame: FrameType, error: BaseException) -> dict[str, Any]:
    """`escapes`, or the `depth` of the frame that went on without it, or neither if that is not known."""
    fork = forks.Fork(_SECONDS)
    if not fork.is_child:
        return fork.messages()
    native.set_triage(False)
    _Follower(frame, error).start()
    raise forks.GoOn


def _contains(outer: BaseException | None, error: BaseException, through_context: bool, depth: int = 0) -> bool:
    if outer is error or outer is None or depth > 20:
        return outer is error
    inner = [outer.__context__] if through_context else []
    if _is_group(outer):
        inner += outer.exceptions  # type: ignore[attr-defined]
    return any(_contains(other, error, through_context, depth + 1) for other in inner)


def _current_task() -> object:
    asyncio = sys.modules.get("asyncio")
    return asyncio.current_task() if asyncio and hasattr(asyncio, "run") and asyncio._get_running_loop() else None


class _Follower:
    def __init__(self, frame: FrameType, error: BaseException) -> None:
        self.error = error
        self.depths: dict[FrameType, int] = {}
        self.reached = {frame}
        self.holders: set[FrameType] = set()  # generators that are suspended in the middle of their clean-up
        self.is_suppressed = False
        self.questions_about_threads = 0
        self.doubts_weighed = 0
        self.loop_turns: int | None = None  # counted once an event loop's task has the exception
        self.seconds_skipped = 0.0
        self.task = _current_task()
        self.deadline = _monotonic() + _CARRIED_SECONDS
        caller: FrameType | None = frame
        while caller is not None:
            self.depths[caller] = len(self.depths)
            caller = caller.f_back

    def start(self) -> None:
        relay.keep_work_in_this_thread()
        sys.excepthook = lambda _type, escaped, _traceback: self.escape(escaped)
        for frame in self.depths:
            frame.f_trace = self.on_event
            frame.f_trace_lines = True
        tracing.start(self.on_call)

    def escape(self, escaped: BaseException) -> NoReturn:
        """Another error may have taken its place: by a `raise`, which handles it, or by accident, which does not."""
        is_accident = not _came_from_raise(escaped) or native.sandbox_activity()[0] > 0
        forks.finish(escapes=_contains(escaped, self.error, through_context=is_accident))

    def on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        caller = frame.f_back
        self.holders.discard(frame)
        if frame in self.depths:
            return self.on_event
        if _contains(sinks.given_up_on(frame), self.error, through_context=False):
            forks.finish(escapes=True)
        if self.loop_turns is not None and _monotonic() > self.deadline:
            self.stop_following()
        if id(frame.f_code) in tracing.continuations and (caller is None or caller in self.depths):
            self.depths[frame] = self.depths[caller] if caller else len(self.depths) - 1
            self.reached.add(frame)
            return self.on_event
        module, name = frame.f_globals.get("__name__"), frame.f_code.co_name
        self.questions_about_threads += module == "threading" and name in _ABOUT_THREADS
        if module == "contextlib":
            if name == "__exit__":
                self.is_suppressed = type(frame.f_locals.get("self")).__name__ == "suppress"
        elif name in ("__exit__", "__aexit__") or (caller and caller.f_globals.get("__name__") == "contextlib"):
            return self.on_exit_event
        is_waiter = self.loop_turns is not None and (native.own_path(frame.f_code) or sinks.is_sink(frame.f_code))
        return self.on_event if is_waiter else None

    def has_new_doubt(self) -> bool:
        """Whether the fork has been told something that the real process would not have been."""
        before, self.doubts_weighed = self.doubts_weighed, native.sandbox_activity()[0] + self.questions_about_threads
        return self.doubts_weighed > before

    def on_exit_event(self, frame: FrameType, _event: str, _argument: object) -> Any:
        if self.has_new_doubt():
            from . import swallowing

            is_generator = frame.f_code.co_flags & _GENERATORS
            if swallowing.handler_may_swallow(frame) if is_generator else swallowing.exit_may_swallow(frame):
                forks.finish()
        return self.on_exit_event

    def on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if self.has_new_doubt() and frame in self.reached:
            from . import swallowing

            if swallowing.handler_may_swallow(frame):
                forks.finish()
        if event == "exception" and _contains(argument[1], self.error, through_context=True):
            self.reached.add(frame)
            self.on_arrival(frame, argument[1])
        elif event == "line" and self.has_let_go(frame):
            self.on_let_go(frame)
        elif event == "return" and frame in self.reached and triage.operation_at(frame) in _SUSPENSIONS:
            self.holders.add(frame)
        return self.on_event

    def on_arrival(self, frame: FrameType, arrived: BaseException) -> None:
        if sinks.is_sink(frame.f_code):
            if sinks.is_expected(frame, arrived):
                forks.finish()
            self.escape(arrived)
        future = relay.awaited_future(frame) if sinks.is_relay(frame.f_code) else None
        if future is not None:
            self.loop_turns = 0
            try:
                sys.call_tracing(self.deliver, (future, arrived))
            finally:
                forks.finish()

    def deliver(self, future: Any, error: BaseException) -> None:
        tracing.start(self.on_call)  # or 3.11 would report no call until the next exception
        relay.deliver(future, error)

    def has_let_go(self, frame: FrameType) -> bool:
        if frame.f_code.co_filename == TRAMPOLINE_FILE or triage.operation_at(frame) in CLEAN_UP:
            return False
        return not _contains(sys.exc_info()[1], self.error, through_context=True)

    def on_let_go(self, frame: FrameType) -> None:
        if self.loop_turns is not None:
            if frame in self.reached and native.own_path(frame.f_code) and not self.holders:
                forks.finish()
        elif sinks.is_carrier(frame.f_code) or self.left_a_task(frame):
            self.follow_event_loop()
        elif not self.holders:
            was_caught_in_c = frame not in self.reached
            forks.finish(depth=self.depths[frame], is_settled=was_caught_in_c or self.is_suppressed)

    def left_a_task(self, frame: FrameType) -> bool:
        return any(
            sinks.is_carrier(inner.f_code) and depth < self.depths[frame] for inner, depth in self.depths.items()
        )

    def follow_event_loop(self) -> None:
        """Runs the loop on, with its timers hurried, for as long as it need not wait for the world."""
        self.loop_turns = 0
        loop = sys.modules["asyncio.events"]._get_running_loop()
        if hasattr(loop, "_selector"):  # another kind, such as uvloop, ends the fork when it would wait
            loop._selector.select = self.select
            loop.time = lambda: _monotonic() + self.seconds_skipped

    def stop_following(self) -> NoReturn:
        """If nobody has asked the task for its exception by now, it is as good as a future."""
        forks.finish(escapes=settings.HEAL_FUTURES and bool(getattr(self.task, "_log_traceback", False)))

    def select(self, timeout: float | None) -> list[object]:
        self.loop_turns = (self.loop_turns or 0) + 1
        if timeout is None or self.loop_turns > _MOST_LOOP_TURNS:
            self.stop_following()
        self.seconds_skipped += timeout
        return []
