"""The calls that a package's tests make into it: a pytest plug-in that records them, and the means to replay them."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import itertools
import os
import pickle
import re
import sys
from pathlib import Path
from types import FrameType
from typing import Any

MOST_CALLS_A_FUNCTION = 400
LONGEST_CALL = 30_000
DEEPEST = 7
MOST_ITEMS = 200


def resolve(module: str, name: str) -> Any:
    found: Any = importlib.import_module(module)
    for part in name.split("."):
        found = getattr(found, part)
    return found.fget if isinstance(found, property) else getattr(found, "__func__", found)


def plain(value: Any, above: tuple[int, ...] = ()) -> object:
    """Data that prints alike for equal values, in any process."""
    if id(value) in above or len(above) > DEEPEST or inspect.isroutine(value) or inspect.isclass(value):
        return type(value).__name__
    above = (*above, id(value))
    if isinstance(value, dict):
        return [(plain(key, above), plain(item, above)) for key, item in value.items()]
    if isinstance(value, (set, frozenset)):
        return sorted(repr(plain(item, above)) for item in value)
    if isinstance(value, (list, tuple)) or hasattr(type(value), "__next__"):
        return [plain(item, above) for item in itertools.islice(value, MOST_ITEMS)]
    if inspect.getattr_static(type(value), "__repr__") is object.__repr__ and hasattr(value, "__dict__"):
        return type(value).__name__, plain(vars(value), above)
    return re.sub("0x[0-9a-f]{6,}", "", repr(value))


def replay(call: bytes) -> str:
    """What a call gives; or, if it gives nothing, what it makes of its first argument."""
    module, name, arguments, keywords = pickle.loads(call)
    result = resolve(module, name)(*arguments, **keywords)
    return ascii(plain(arguments[:1] if result is None else result))


def pickled_call(frame: FrameType) -> bytes:
    module, name = frame.f_globals["__name__"], frame.f_code.co_qualname
    if inspect.unwrap(resolve(module, name)).__code__ is not frame.f_code:
        raise LookupError(name)
    names, star, double_star, values = inspect.getargvalues(frame)
    positional = frame.f_code.co_argcount
    arguments = [*(values[each] for each in names[:positional]), *(values[star] if star else ())]
    keywords = {**{each: values[each] for each in names[positional:]}, **(values[double_star] if double_star else {})}
    return pickle.dumps((module, name, arguments, keywords))


class Recorder:
    """Keeps the outermost calls that can be pickled."""

    def __init__(self, package: str) -> None:
        self.package = package
        self.calls: dict[str, dict[bytes, None]] = {}
        self.open: FrameType | None = None

    def on_event(self, frame: FrameType, event: str, _argument: object) -> None:
        if event == "return" and frame is self.open:
            self.open = None
        if event != "call" or self.open or frame.f_code.co_flags & inspect.CO_GENERATOR:
            return
        module = frame.f_globals.get("__name__", "")
        if module.partition(".")[0] != self.package or "test" in module:
            return
        known = self.calls.setdefault(f"{module}.{frame.f_code.co_qualname}", {})
        with contextlib.suppress(Exception):  # a closure, or an argument that cannot be pickled
            call = pickled_call(frame) if len(known) < MOST_CALLS_A_FUNCTION else b""
            self.open = frame
            if 0 < len(call) <= LONGEST_CALL:
                known[call] = None


recorder = Recorder(os.environ.get("RECORD_PACKAGE", ""))


def pytest_runtest_call() -> None:
    sys.setprofile(recorder.on_event)


def pytest_runtest_teardown() -> None:
    sys.setprofile(None)
    recorder.open = None


def pytest_sessionfinish() -> None:
    calls = [call for known in recorder.calls.values() for call in known]
    Path(os.environ["RECORD_FILE"]).write_bytes(pickle.dumps(calls))
