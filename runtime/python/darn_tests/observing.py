"""What is learnt from watching code run: its lines, the types of its variables, and the exception that ends it."""

from __future__ import annotations

import collections
import dis
import inspect
import itertools
import sys
import threading
import time
import traceback
from types import CodeType, FrameType
from typing import Any, Iterable

from . import project, showing
from .harness import Outcome, describe

_LOOKS_AT_A_FUNCTION = 4
_MOST_MEMBERS = 60
_MOST_FRAMES = 8
_MOST_CALLS = 200
_MOST_MOMENTS = 60
_FOLLOWING_SECONDS = 0.05
_MOST_TEXT_CHARS = 10000
_KINDS: list[tuple[Any, str]] = [
    (type(None), "none"),
    (bool, "bool"),
    (int, "int"),
    (float, "float"),
    (str, "str"),
    ((bytes, bytearray), "bytes"),
    ((list, collections.deque, range), "list"),
    (tuple, "tuple"),
    ((set, frozenset), "set"),
    (dict, "dict"),
]


class Tracer:
    def __init__(self, includes_modules: bool) -> None:
        self._includes_modules = includes_modules
        self._looks: collections.Counter[CodeType] = collections.Counter()
        self._lines: set[tuple[str, int]] = set()
        self._types: dict[tuple[str, int, str], list[tuple[str, str]]] = {}
        self._known_types: set[type] = set()
        self._calls = 0
        self._last_call: dict[str, Any] | None = None
        self._followed = 0  # the id of that call's frame, while it runs
        self._following_seconds = 0.0
        self.last_error: BaseException | None = None

    def start(self) -> None:
        threading.settrace(self._enter)
        sys.settrace(self._enter)

    def _enter(self, frame: FrameType, *_: object) -> Any:
        code = frame.f_code
        is_wanted = self._includes_modules or code.co_flags & inspect.CO_OPTIMIZED
        if not is_wanted or not project.source_of(code.co_filename):
            return None
        if _is_called_by_test(frame):
            self._calls += 1
            self._last_call = _scene(frame, code.co_firstlineno) if self._calls <= _MOST_CALLS else None
            self._followed = id(frame) if self._last_call else 0
        return self._step

    def _follow(self, frame: FrameType, event: str) -> None:
        """Notes the variables before each line of the last call, and at its end."""
        start = time.perf_counter()
        moments = self._last_call.setdefault("moments", []) if self._last_call else []
        moments.append({"line": frame.f_lineno if event == "line" else 0, "locals": showing.variables(frame)})
        self._following_seconds += time.perf_counter() - start
        if event == "return" or len(moments) == _MOST_MOMENTS or self._following_seconds > _FOLLOWING_SECONDS:
            self._followed = 0

    def _step(self, frame: FrameType, event: str, argument: Any) -> Any:
        if id(frame) == self._followed and event != "exception":
            self._follow(frame, event)
        if event == "line":
            self._lines.add((frame.f_code.co_filename, frame.f_lineno))
        elif event == "exception":
            self.last_error = argument[1].with_traceback(argument[2])
        elif self._looks[frame.f_code] < _LOOKS_AT_A_FUNCTION and frame.f_code.co_flags & inspect.CO_OPTIMIZED:
            self._looks[frame.f_code] += 1
            self._note_values(
                project.source_of(frame.f_code.co_filename) or "", frame.f_code.co_firstlineno, frame.f_locals
            )
        return self._step

    def _note_values(self, owner: str, line: int, values: Any) -> None:
        for name, value in list(values.items())[:_MOST_MEMBERS]:
            known = self._types.get((owner, line, name), [("none", "")])
            chain = self._type_chain(value)
            if known[0][0] == "none" or len(chain) > len(known):
                self._types[owner, line, name] = chain

    def _type_chain(self, value: Any, depth: int = 3) -> list[tuple[str, str]]:
        """The kind and the name of its type, then of its items', and so on. None of the value's own code runs."""
        own = type(value)
        kind = next(
            (kind for types, kind in _KINDS if issubclass(own, types)), "callable" if callable(value) else "object"
        )
        if own not in self._known_types and project.file_of(
            getattr(sys.modules.get(own.__module__), "__file__", "") or ""
        ):
            self._known_types.add(own)
            self._note_values(own.__name__, 0, showing.members(value))
        items: Iterable[object] = ()
        if own in (list, tuple, set, frozenset, collections.deque, range):
            items = value
        elif isinstance(value, dict):
            items = dict.values(value)
        first = list(itertools.islice(items, 1 if depth > 1 else 0))
        return [(kind, own.__name__), *(self._type_chain(first[0], depth - 1) if first else [])]

    def findings(self) -> dict[str, Any]:
        sys.settrace(None)
        return {
            "lines": {(project.source_of(path), line) for path, line in list(self._lines)},
            "call": self._last_call,
            "sightings": [[*place, chain] for place, chain in list(self._types.items()) if place[2].isidentifier()],
        }


def _is_called_by_test(frame: FrameType) -> bool:
    caller = frame.f_back.f_code.co_filename if frame.f_back else ""
    is_resumed = frame.f_lineno != frame.f_code.co_firstlineno
    return bool(project.file_of(caller)) and not project.source_of(caller) and not is_resumed


def _scene(frame: FrameType, line: int) -> dict[str, Any]:
    code = frame.f_code
    file = project.source_of(code.co_filename)
    return {"file": file, "line": line, "function": code.co_name, "locals": showing.variables(frame)}


def _frame_fields(frame: FrameType, line: int, instruction: int) -> dict[str, Any]:
    fields = {"file": project.source_of(frame.f_code.co_filename), "line": line, "function": frame.f_code.co_name}
    if sys.version_info >= (3, 11):
        first, last, column, end_column = next(itertools.islice(frame.f_code.co_positions(), instruction // 2, None))
        lines = project.text_of(str(fields["file"])).splitlines(True)
        if first and last and column is not None and end_column is not None and b"".join(lines[:last]).isascii():
            fields["start"] = sum(map(len, lines[: first - 1])) + column
            fields["end"] = sum(map(len, lines[: last - 1])) + end_column
    return fields


def crash_evidence(error: BaseException | None) -> dict[str, Any]:
    """Empty unless the exception passed through code that may be patched."""
    entries = []
    entry = error.__traceback__ if error else None
    while entry:
        entries.append(entry)
        entry = entry.tb_next
    own = [entry for entry in entries if project.source_of(entry.tb_frame.f_code.co_filename)][-_MOST_FRAMES:]
    if not own:
        return {}
    frames = [_frame_fields(entry.tb_frame, entry.tb_lineno, entry.tb_lasti) for entry in reversed(own)]
    last = own[-1]
    stop = _scene(last.tb_frame, last.tb_lineno)
    if not isinstance(error, Exception):
        return {"frames": frames, "stop": stop}
    exception = {
        "type": type(error).__name__,
        "message": describe(error).partition(": ")[2],
        "bases": [base.__name__ for base in type(error).__mro__[1:]],
        "deliberate": last is entries[-1]
        and dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS",
    }
    traceback.clear_frames(error.__traceback__)
    return {"frames": frames, "stop": stop, "exception": exception}


def mismatches(outcome: Outcome) -> list[list[str]]:
    """Either side of a comparison may be the expected one."""
    left, right = outcome.compared or (None, None)
    while isinstance(left, (list, tuple)) and isinstance(right, (list, tuple)):
        pairs = [(a, b) for a, b in zip(left, right) if isinstance(a, (str, list, tuple)) and a != b]
        left, right = pairs[0] if pairs else (None, None)
    if not isinstance(left, str) or not isinstance(right, str) or len(left + right) > _MOST_TEXT_CHARS:
        return []
    return [[left, right], [right, left]]


class ImportWatch:
    """Notes the project's code that runs while the tests are loaded. Swapping it afterwards would come too late."""

    def __init__(self) -> None:
        self._codes: set[CodeType] = set()
        sys.settrace(self._note)  # it sees only calls, since it asks for no more

    def _note(self, frame: FrameType, _event: str, _argument: object) -> None:
        if project.file_of(frame.f_code.co_filename):
            self._codes.add(frame.f_code)

    def findings(self) -> dict[str, Any]:
        sys.settrace(None)
        reads = ("LOAD_NAME", "LOAD_GLOBAL", "LOAD_ATTR", "LOAD_METHOD")
        return {
            "ran": {(project.file_of(code.co_filename), code.co_firstlineno, code.co_name) for code in self._codes},
            "read": {
                step.argval for code in self._codes for step in dis.get_instructions(code) if step.opname in reads
            },
        }
