"""The three calls that the C hook makes. A fault in darn must never replace the program's own exception."""

from __future__ import annotations

import _thread
import os

from . import native, triage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType, TracebackType

    from .forks import Order


def classify(frame: FrameType, error: BaseException, _traceback: None) -> int:
    """What this frame does with this exception: see sites.h."""
    try:
        return triage.classify(frame, error)
    except Exception as fault:
        if is_from_program(fault):
            raise
        return triage.PASSES


def suspect(frame: FrameType, error: BaseException, traceback: TracebackType) -> Order:
    """An exception that nothing on the stack is known to handle."""
    return _guarded(_suspect, frame, error, traceback)


def steer(frame: FrameType, error: BaseException, traceback: TracebackType) -> Order:
    """An exception in code that a patch has retired, or one that carries a frame's handover."""
    return _guarded(_steer, frame, error, traceback)


def _suspect(frame: FrameType, error: BaseException, traceback: TracebackType) -> Order:
    from . import forks, lookahead, services

    heartbeat = services.heartbeat_of(frame)
    if heartbeat:
        forks.heartbeats[_thread.get_ident()] = heartbeat
    try:
        if not lookahead.is_crash(frame, error):
            return None
        from . import session

        native.let_signals_in()
        return session.on_crash(frame, error, traceback)
    finally:
        forks.heartbeats.pop(_thread.get_ident(), None)


def _steer(frame: FrameType, error: BaseException, traceback: TracebackType) -> Order:
    from . import migration

    return migration.steer(frame, error, traceback)


def _guarded(
    action: Callable[[FrameType, BaseException, TracebackType], Order],
    frame: FrameType,
    error: BaseException,
    traceback: TracebackType,
) -> Order:
    from . import forks

    try:
        return action(frame, error, traceback)
    except forks.GoOn as go_on:
        if go_on.order is None and id(frame.f_code) in native.watched:
            return steer(frame, error, traceback)
        return go_on.order
    except Exception as fault:
        if is_from_program(fault):
            raise
        forks.report_fault(fault)
        os.write(2, f"darn: cannot repair this {type(error).__name__}: {forks.describe(fault)}\n".encode())
        return None


def is_from_program(fault: Exception) -> bool:
    """A signal's handler can run, and raise, in the middle of darn's work."""
    traceback = fault.__traceback__
    while traceback is not None:
        if native.own_path(traceback.tb_frame.f_code):
            return not native.is_sandboxed()
        traceback = traceback.tb_next
    return False
