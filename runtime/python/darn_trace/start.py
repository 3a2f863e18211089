"""Connects the recorder to the interpreter."""

from __future__ import annotations

import atexit
import os
import sys

from . import conditions, executing, native, peeks


def _places(root: str, included: list[str]) -> tuple[bytes, bytes, list[bytes], list[bytes]]:
    """The start folder, the root, what is included, and what is foreign even inside the root."""
    foreign = [os.path.dirname(os.__file__), os.path.dirname(os.path.dirname(__file__))]
    if sys.prefix != sys.base_prefix:
        foreign.append(os.path.join(sys.prefix, "bin"))
    real_foreign = [os.fsencode(os.path.realpath(path)) for path in foreign]
    return os.getcwdb(), os.fsencode(root), [os.fsencode(each) for each in included], real_foreign


def _monitor() -> None:
    monitoring = vars(sys)["monitoring"]
    events = monitoring.events
    tool = native.use_monitoring(monitoring, monitoring.DISABLE, events.LINE)
    callbacks = {
        events.PY_START: native.on_start,
        events.PY_RESUME: native.on_resume,
        events.PY_THROW: native.on_throw,
        events.PY_RETURN: native.on_return,
        events.PY_YIELD: native.on_yield,
        events.PY_UNWIND: native.on_unwind,
        events.RAISE: native.on_raise,
    }
    monitoring.use_tool_id(tool, "darn trace")
    for event, callback in {**callbacks, events.LINE: native.on_line}.items():
        monitoring.register_callback(tool, event, callback)
    monitoring.set_events(tool, sum(callbacks))


def _profile() -> None:
    import threading

    threading.setprofile(native.profile_this_thread)
    atexit.register(native.note_displacement)
    native.profile_this_thread()


def begin() -> None:
    engine, root, *included = os.environ["_DARN_TRACE"].split("\n")
    if not native.start(sys.version_info.minor, engine, _places(root, included)):
        return
    native.use_modules(peeks, executing, conditions)
    atexit.register(native.stop)  # the first to be registered is the last to run
    for name in [name for name in sys.modules if name.partition(".")[0] == __package__]:
        del sys.modules[name]
    if hasattr(sys, "monitoring"):
        _monitor()
    else:
        _profile()
