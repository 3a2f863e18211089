"""What a server needs from a process that is paused in one of its requests."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

_LOOP_SERVERS = ("uvicorn.server", "tornado.httpserver", "aiohttp.web_protocol", "hypercorn.asyncio", "daphne.server")


def heartbeat_of(frame: FrameType | None) -> Callable[[], object] | None:
    """How this thread would tell gunicorn's master that its worker is alive, if that is this thread's job."""
    while frame and "gunicorn" in sys.modules:
        if frame.f_code.co_name == "init_process" and frame.f_code.co_filename.endswith("/gunicorn/workers/base.py"):
            notify: Callable[[], object] = frame.f_locals["self"].notify
            return notify
        frame = frame.f_back
    return None


def is_blocking_server() -> bool:
    """Whether this thread runs a server's event loop, so that no other request is served while it is paused."""
    events = sys.modules.get("asyncio.events")
    return bool(events and events._get_running_loop()) and any(name in sys.modules for name in _LOOP_SERVERS)


def mute_reporters() -> None:
    """In a fork. Sentry would start a thread to send its report, and that refusal would cloud all that follows."""
    client = getattr(sys.modules.get("sentry_sdk.client"), "_Client", None)
    if client:
        client.capture_event = lambda *_arguments, **_named: None
