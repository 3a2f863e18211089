"""Describes a crash to the engine: its frames, and the values in the statements at which they stand."""

from __future__ import annotations

import ast
import codecs
import contextlib
import copy
import io
import itertools
import os
import sys
import tokenize
from collections.abc import Mapping
from typing import Any, Iterable, Iterator

from . import forks, native, settings, triage, values, versions
from .crash import Crash
from .frames import Paused
from .settings import MINOR
from .versions import Version

_MOST_FRAMES = 32
_DETAILED_FRAMES = 3
_MOST_VALUES = 80
_MOST_NAMES = 300
_SECONDS = 2.0
_NOT_EVALUATED = (ast.Yield, ast.YieldFrom, ast.Await, ast.NamedExpr)


def describe(crash: Crash) -> dict[str, Any]:
    own = [paused for paused in crash.stack if paused.running][:_MOST_FRAMES]
    sources = {path: _Source(versions.current[path]) for path in {_path(paused) for paused in own}}
    places = [_Place(paused, sources[_path(paused)]) for paused in own]
    facts = forks.run(lambda: _inspect(crash, places), _SECONDS)
    message: dict[str, Any] = {
        "settings": settings.TEXT,
        "pid": os.getpid(),
        "language": "python",
        "interpreter": f"CPython {sys.version.split()[0]}",
        "exception": {
            "type": type(crash.error).__name__,
            "bases": [kind.__name__ for kind in type(crash.error).__mro__[1:-1]],
            "message": facts.get("message", ""),
            "deliberate": triage.is_deliberate(crash.stack[0].frame),
        },
        "frames": [{**place.outline(), **facts.get(f"frame {index}", {})} for index, place in enumerate(places)],
        "patched": {
            each.name: each.text.decode("latin-1") for each in versions.current.values() if each.original is not each
        },
    }
    if crash.obstacle:
        message["obstacle"] = crash.obstacle
    return message


def _path(paused: Paused) -> str:
    assert paused.running is not None
    return paused.running.routine.version.path


def _inspect(crash: Crash, places: list[_Place]) -> dict[str, Any]:
    """In a fork, since it runs the program's code. What is told before the time is up still counts."""
    forks.tell(message=values.message_of(crash.error))
    for index, place in enumerate(places[:_DETAILED_FRAMES]):
        names = _visible_names(crash, place.paused)
        shown = itertools.islice(_local_names(place, names), _MOST_VALUES)
        details: dict[str, Any] = {"locals": [{"name": name, "value": values.summary(names[name])} for name in shown]}
        details["expressions"] = []
        for node in itertools.islice(place.expressions(), _MOST_VALUES):
            details["expressions"] += place.evaluate(node, names, crash.error)
            forks.tell(**{f"frame {index}": {**details, **place.narrowed(details["expressions"], crash.error)}})
    return {}


def _local_names(place: _Place, names: dict[str, Any]) -> Iterator[str]:
    local = place.paused.variables() if place.paused.frame.f_code.co_flags & 1 else names
    return (name for name in local if name.isidentifier() and not name.startswith("__"))


def _visible_names(crash: Crash, paused: Paused) -> dict[str, Any]:
    names = dict(paused.frame.f_globals)
    if paused.frame.f_code.co_name.endswith("comp>"):  # its statement belongs to the frame that called it
        names.update(crash.stack[crash.stack.index(paused) + 1].variables())
    if not paused.frame.f_code.co_flags & 1:
        names.update(native.namespace_of(paused.frame))
    return {**names, **paused.variables()}


class _Source:
    """A file's current text, with the positions of its syntax tree as byte offsets."""

    def __init__(self, version: Version) -> None:
        self.version = version
        self.tree = version.tree if version.original is version else version.parse()
        self.encoding = tokenize.detect_encoding(io.BytesIO(version.text).readline)[0]
        self.starts = [0, *itertools.accumulate(map(len, version.lines))]

    def offset(self, line: int, column: int) -> int:
        text = self.version.lines[line - 1]
        mark = len(codecs.BOM_UTF8) if line == 1 and text.startswith(codecs.BOM_UTF8) else 0
        if not self.encoding.startswith("utf-8"):  # columns count the bytes of UTF-8, whatever the file's encoding
            column = len(text.decode(self.encoding).encode()[:column].decode(errors="ignore").encode(self.encoding))
        return self.starts[line - 1] + mark + column

    def span(self, node: Any) -> dict[str, int]:
        return {
            "start": self.offset(node.lineno, node.col_offset),
            "end": self.offset(node.end_lineno, node.end_col_offset),
        }

    def spells(self, node: ast.expr) -> bool:
        """Before 3.12, positions inside an f-string may be wrong."""
        try:
            span = self.span(node)
            text = self.version.text[span["start"] : span["end"]].decode(self.encoding)
            return ast.dump(ast.parse(f"({text})", mode="eval").body) == ast.dump(node)
        except (SyntaxError, ValueError, IndexError):
            return False


class _Place:
    def __init__(self, paused: Paused, source: _Source) -> None:
        self.paused, self.source = paused, source
        numbers = source.version.numbers
        number = paused.frame.f_lineno or paused.frame.f_code.co_firstlineno
        self.line = numbers.index(number) + 1 if number in numbers else min(number, len(numbers))
        self.exact_span = self._exact_span()
        self.tests: list[ast.expr] = []  # of the branches that the statement is in
        self.statement, self.owner = self._find_statement()

    def _exact_span(self) -> dict[str, int] | None:
        running, version = self.paused.running, self.source.version
        if MINOR < 11 or running is None:
            return None
        offset = self.paused.contexts[0].instruction.offset
        first, last, start, end = list(running.routine.reference.co_positions())[offset // 2]
        if first is None or last is None or start is None or end is None:
            return None
        old = running.routine.version
        if not all(n in version.numbers and _text_of(version, n) == _text_of(old, n) for n in (first, last)):
            return None
        first, last = version.numbers.index(first) + 1, version.numbers.index(last) + 1
        return {"start": self.source.offset(first, start), "end": self.source.offset(last, end)}

    def _find_statement(self) -> tuple[ast.AST, str]:
        """The innermost statement at the place, and the name of the class around it."""
        found: ast.AST = self.source.tree
        owner = ""
        while True:
            inner = [each for each in _inner_statements(found) if self._holds(each)]
            if not inner:
                return found, owner
            owner = found.name if isinstance(found, ast.ClassDef) else owner
            self.tests += [found.test] if isinstance(found, ast.If) else []
            found = inner[0]

    def _holds(self, statement: Any) -> bool:
        if not statement.lineno <= self.line <= statement.end_lineno:
            return False
        span = self.source.span(statement)
        return self.exact_span is None or span["start"] <= self.exact_span["start"] < span["end"]

    def outline(self) -> dict[str, Any]:
        assert self.paused.running is not None
        whole = self.source.span(self.statement) if hasattr(self.statement, "lineno") else {"start": 0, "end": 0}
        routine = self.paused.running.routine
        return {"file": routine.version.name, "function": routine.name, "line": self.line, **(self.exact_span or whole)}

    def expressions(self) -> Iterator[ast.expr]:
        """The parts of the statement, but not of the blocks in it, inner ones first. Tests explain a `raise`."""

        def parts(node: ast.AST) -> Iterator[ast.expr]:
            for child in ast.iter_child_nodes(node):
                if not isinstance(child, (ast.stmt, ast.ExceptHandler)):
                    yield from parts(child)
                    if isinstance(child, ast.expr) and not isinstance(child, (ast.Starred, ast.Slice)):
                        yield child

        if isinstance(self.statement, ast.Raise):
            return parts(ast.Tuple(self.tests[::-1], ast.Load()))
        return parts(self.statement)

    def evaluate(self, node: ast.expr, names: dict[str, Any], crash_error: BaseException) -> list[dict[str, Any]]:
        is_target = not isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if is_target and isinstance(self.statement, ast.AugAssign):
            node = copy.copy(node)
            vars(node)["ctx"] = ast.Load()
        if any(isinstance(inner, _NOT_EVALUATED) for inner in ast.walk(node)) or not self.source.spells(node):
            return []
        try:
            code = compile(ast.Expression(_mangled(node, self.owner)), "<evidence>", "eval", dont_inherit=True)
            return [{**self.source.span(node), "value": _summary(eval(code, names), crash_error)}]
        except BaseException as error:
            is_out_of_scope = isinstance(error, NameError) and not isinstance(crash_error, NameError)
            return [] if is_out_of_scope else [{**self.source.span(node), "raises": type(error).__name__}]

    def narrowed(self, evaluated: list[dict[str, Any]], error: BaseException) -> dict[str, int]:
        """With no columns in the code, the first part that raises the same is taken for the place."""
        if isinstance(self.statement, ast.Raise):
            return {}
        failing = [each for each in evaluated if each.get("raises") == type(error).__name__]
        return {key: failing[0][key] for key in ("start", "end")} if failing and not self.exact_span else {}


def _summary(value: Any, error: BaseException) -> dict[str, Any]:
    """With the names that the value does have, if the crash was for want of one."""
    names: Iterable[object] = ()
    with contextlib.suppress(Exception):
        if isinstance(error, AttributeError):
            names = [name for name in dir(value) if not name.startswith("__")]
        elif isinstance(error, KeyError) and isinstance(value, Mapping):
            names = list(itertools.islice(value, _MOST_NAMES))
    texts = [values.clipped(name) for name in itertools.islice(names, _MOST_NAMES) if type(name) is str]
    return {**values.summary(value), **({"names": texts} if texts else {})}


def _text_of(version: Version, number: int) -> bytes:
    return version.lines[version.numbers.index(number)]


def _inner_statements(node: ast.AST) -> Iterator[ast.stmt]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        elif not isinstance(child, ast.expr):
            yield from _inner_statements(child)


def _mangled(node: ast.expr, owner: str) -> ast.expr:
    node = copy.deepcopy(node)
    for inner in ast.walk(node):
        if owner and isinstance(inner, ast.Attribute) and inner.attr.startswith("__") and not inner.attr.endswith("__"):
            inner.attr = f"_{owner.lstrip('_')}{inner.attr}"
    return node
