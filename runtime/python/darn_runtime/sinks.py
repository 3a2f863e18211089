"""Foreign functions that catch every exception without handling it."""

from __future__ import annotations

import sys

from . import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

# An exception that gets this far has killed a thread, a process, a request or a queue's task.
_SINKS = {
    ("/threading.py", "_bootstrap_inner"),
    ("/multiprocessing/process.py", "_bootstrap"),
    ("/wsgiref/handlers.py", "run"),
    ("/socketserver.py", "_handle_request_noblock"),
    ("/socketserver.py", "process_request_thread"),
    ("/gunicorn/workers/sync.py", "handle_request"),
    ("/gunicorn/workers/gthread.py", "handle_request"),
    ("/werkzeug/serving.py", "run_wsgi"),
    ("/uvicorn/protocols/http/h11_impl.py", "run_asgi"),
    ("/uvicorn/protocols/http/httptools_impl.py", "run_asgi"),
    ("/starlette/middleware/errors.py", "__call__"),
    ("/aiohttp/web_protocol.py", "_handle_request"),
    ("/celery/app/trace.py", "trace_task"),
}

# A framework calls one of these, with the exception, once the application has had its chance to answer.
_LAST_RESORTS = {
    ("/flask/app.py", "handle_exception"),
    ("/django/core/handlers/exception.py", "response_for_exception"),
}
# Tornado has none, since an application's `write_error` may set any status.
_TORNADO_FINISH = {("/tornado/web.py", "finish")}
_SERVER_ERROR = 500

# A framework answers each of these as it was meant to be answered. They go by package and class.
_ANSWERS = {
    "werkzeug": ("HTTPException",),
    "starlette": ("HTTPException", "WebSocketException"),
    "aiohttp": ("HTTPException",),
    "tornado": ("HTTPError", "Finish"),
    "django": ("Http404", "PermissionDenied", "MultiPartParserError", "BadRequest", "SuspiciousOperation"),
    "celery": ("TaskPredicate", "SoftTimeLimitExceeded"),
    "billiard": ("SoftTimeLimitExceeded",),
}

# These keep the exception for someone who may yet ask for it, and handle it.
_FUTURES = {
    ("/concurrent/futures/thread.py", "run"),
    ("/concurrent/futures/process.py", "_process_worker"),
    ("/multiprocessing/pool.py", "worker"),
    ("/asgiref/sync.py", "main_wrap"),
    ("/asyncio/events.py", "_run"),
}

# These hand it to a waiter in the same thread, so a look ahead can follow it.
_CARRIERS = {
    ("/asyncio/events.py", "_run"),
    ("/asyncio/tasks.py", "__step"),
    ("/asyncio/tasks.py", "__step_run_and_handle_result"),
    ("/starlette/middleware/base.py", "coro"),
}

# These may hand it to a task of an event loop in another thread: see relay.py.
_RELAYS = {
    ("/anyio/_backends/_asyncio.py", "run"),  # before AnyIO 4.17
    ("/anyio/_backends/_asyncio.py", "_run_job"),
    ("/concurrent/futures/thread.py", "run"),
    ("/asgiref/current_thread_executor.py", "run"),
}


def _is_listed(code: CodeType, table: set[tuple[str, str]]) -> bool:
    return any(code.co_name == name and code.co_filename.endswith(file) for file, name in table)


def is_sink(code: CodeType) -> bool:
    return _is_listed(code, _SINKS) or (settings.HEAL_FUTURES and _is_listed(code, _FUTURES))


def is_carrier(code: CodeType) -> bool:
    return _is_listed(code, _CARRIERS)


def is_relay(code: CodeType) -> bool:
    return "asyncio" in sys.modules and _is_listed(code, _RELAYS)


def is_answer(error: BaseException) -> bool:
    kinds = type(error).__mro__
    return any(kind.__name__ in _ANSWERS.get(str(kind.__module__).partition(".")[0], ()) for kind in kinds)


def is_expected(sink: FrameType, error: BaseException) -> bool:
    """Whether the application has told this sink what to do with such an exception. For forks only."""
    if is_answer(error):
        return True
    if sink.f_code.co_name == "trace_task":
        return bool(sink.f_locals.get("eager")) or isinstance(error, getattr(sink.f_locals.get("task"), "throws", ()))
    if sink.f_code.co_name == "__call__":
        return Exception in getattr(sink.f_locals["scope"].get("app"), "exception_handlers", ())
    return False


def given_up_on(called: FrameType) -> BaseException | None:
    """The exception for which this call, just begun, makes a 500. For forks only."""
    code = called.f_code
    if code.co_name == "finish" and _is_listed(code, _TORNADO_FINISH):
        error = sys.exc_info()[1] if called.f_locals["self"].get_status() >= _SERVER_ERROR else None
    elif code.co_argcount == 2 and _is_listed(code, _LAST_RESORTS):
        error = called.f_locals[code.co_varnames[1]]
    else:
        return None
    return None if error is None or is_answer(error) else error
