"""Foreign functions that catch every exception without handling it."""

from __future__ import annotations

from . import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

# An exception that gets this far has killed a thread, a process or a request.
_SINKS = [
    ("/threading.py", "_bootstrap_inner"),
    ("/multiprocessing/process.py", "_bootstrap"),
    ("/wsgiref/handlers.py", "run"),
    ("/socketserver.py", "_handle_request_noblock"),
    ("/socketserver.py", "process_request_thread"),
]

# These keep the exception for someone who may yet ask for it, and handle it.
_FUTURES = [
    ("/concurrent/futures/thread.py", "run"),
    ("/concurrent/futures/process.py", "_process_worker"),
    ("/multiprocessing/pool.py", "worker"),
]

# These hand it to a waiter in the same thread, so a look ahead can follow it.
_CARRIERS = [
    ("/asyncio/events.py", "_run"),
    ("/asyncio/tasks.py", "__step"),
    ("/asyncio/tasks.py", "__step_run_and_handle_result"),
]


def _is_listed(code: CodeType, table: list[tuple[str, str]]) -> bool:
    return any(code.co_name == name and code.co_filename.endswith(file) for file, name in table)


def is_sink(code: CodeType) -> bool:
    return _is_listed(code, _SINKS) or (settings.HEAL_FUTURES and _is_listed(code, _FUTURES))


def is_carrier(code: CodeType) -> bool:
    return _is_listed(code, _CARRIERS)
