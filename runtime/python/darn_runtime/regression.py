"""Writes a regression test for a crash. In a fork it must crash as the program did, and not with the patch."""

from __future__ import annotations

import functools
import re
from types import CodeType, MethodType
from typing import Any

from . import definitions, forks, retracing, values
from .crash import Crash
from .flags import ASYNC_GENERATOR, COROUTINE, DOUBLE_STAR, GENERATOR, STAR
from .forks import Obstacle
from .frames import Paused
from .instructions import parameters
from .patch import Patch
from .spelling import Speller

_SECONDS = 0.5
_TRACE_SECONDS = 0.1
_MOST_FRAMES = 3


def write(crash: Crash, files: dict[str, bytes]) -> dict[str, Any]:
    """`source` or `obstacle`, and perhaps `trace`. With no files, the test only makes the call."""
    try:
        facts = forks.run(lambda: _write(crash, files), _SECONDS + _TRACE_SECONDS)
    except Obstacle as obstacle:
        facts = {"obstacle": str(obstacle)}
    if "source" in facts:
        return {"source": facts["source"], "trace": facts.get("trace")}
    obstacle_text = facts.get("obstacle", f"the call did not end in the sandbox within {_SECONDS} s")
    return {"obstacle": obstacle_text, "trace": facts.get("trace")}


def _write(crash: Crash, files: dict[str, bytes]) -> dict[str, Any]:
    patch = Patch(crash, files)
    own = [paused for paused in crash.stack if paused.running and not _is_inline(paused.frame.f_code)]
    patched = [index for index, paused in enumerate(own) if patch.is_outdated(paused)]
    obstacles = []
    trace = None
    for paused in own[max(patched, default=0) :][:_MOST_FRAMES]:
        try:
            test = _Test(crash, paused)
            trace = trace or test.trace()
            forks.tell(trace=trace)
            if script := test.unguarded_script():
                reason = f"importing {script} would run it, since it has no `if __name__ == '__main__':`"
                return {"obstacle": reason}
            facts = forks.run(functools.partial(test.finish, patch), _SECONDS)
            return {"source": facts["source"]} if "source" in facts else {}
        except Obstacle as obstacle:
            obstacles.append(str(obstacle))
            forks.tell(obstacle=obstacles[0])
    return {}


def _is_inline(code: CodeType) -> bool:
    return code.co_name.startswith("<") and code.co_name != "<module>"


class _Test:
    def __init__(self, crash: Crash, paused: Paused) -> None:
        assert paused.running is not None
        self._crash, self._paused, self._routine = crash, paused, paused.running.routine
        self._speller = Speller()
        self._call = self._spell_call()
        if not forks.run(self._crashes_alike, _SECONDS).get("alike"):
            raise Obstacle(f"{self._routine.name} does not crash alike when it is called again with the values it had")

    def _spell_call(self) -> str:
        routine, code = self._routine, self._routine.reference
        if routine.parent is None:
            raise Obstacle("the crash is in a module's own code, outside any function")
        if code.co_flags & (COROUTINE | ASYNC_GENERATOR):
            raise Obstacle(f"{routine.name} is asynchronous")
        module = self._speller.module(self._paused.frame.f_globals.get("__name__", ""))
        function: Any = self._paused.frame.f_globals.get(routine.name.partition(".")[0])
        for name in routine.name.split(".")[1:]:
            function = getattr(function, name, None)
        if function is None:
            raise Obstacle(f"{routine.name} has no name by which it could be imported")
        arguments = self._spell_arguments(code)
        if isinstance(function, property):
            call = f"{arguments[0]}.{code.co_name}"
        else:
            call = f"{module}.{routine.name}({', '.join(arguments[isinstance(function, MethodType) :])})"
        return f"list({call})" if code.co_flags & GENERATOR else call

    def _spell_arguments(self, code: CodeType) -> list[str]:
        names = parameters(code)
        keywords = names[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
        stars = iter(names[code.co_argcount + code.co_kwonlyargcount :])
        spelled = [self._spell_argument(name) for name in names[: code.co_argcount]]
        if code.co_flags & STAR:
            spelled.append(f"*{self._spell_argument(next(stars))}")
        spelled += [f"{name}={self._spell_argument(name)}" for name in keywords]
        if code.co_flags & DOUBLE_STAR:
            spelled.append(f"**{self._spell_argument(next(stars))}")
        return spelled

    def _spell_argument(self, name: str) -> str:
        variables = self._paused.variables()
        if name not in variables:
            raise Obstacle(f"{self._routine.name} has deleted its argument `{name}`")
        try:
            return self._speller.spell(variables[name])
        except Obstacle as obstacle:
            raise Obstacle(f"the argument `{name}` of {self._routine.name}: {obstacle}") from None

    def unguarded_script(self) -> str | None:
        script = next(each.running for each in self._crash.stack[::-1] if each.running)
        version = script.routine.version
        is_guarded = any(definitions.is_main_guard(statement) for statement in version.tree.body)
        return version.name if self._speller.has_script and script.routine.parent is None and not is_guarded else None

    def _evaluate(self, source: str) -> Any:
        return eval(source, self._speller.namespace())

    def _crashes_alike(self) -> dict[str, Any]:
        try:
            self._evaluate(self._call)
        except Exception as error:
            crash = self._crash.error
            is_same_text = values.without_addresses(str(error)) == values.without_addresses(str(crash))
            return {"alike": type(error) is type(crash) and is_same_text}
        return {}

    def trace(self) -> object:
        call = functools.partial(self._evaluate, self._call)
        return forks.run(lambda: retracing.follow(self._paused, call), _TRACE_SECONDS).get("trace")

    def finish(self, patch: Patch) -> dict[str, Any]:
        body = f"    {self._call}\n"
        if patch.changes:
            for change in patch.changes.values():
                change.install()
            try:
                result = self._evaluate(self._call)
            except Exception as error:
                raise Obstacle(f"with the patch, {self._routine.name} raises {values.show_error(error)}") from None
            body = self._assertion(result) or body
        error_name = type(self._crash.error).__name__
        title = re.sub(r"\W+", "_", self._routine.name).strip("_").lower()
        heading = f'"""{self._routine.name} raised {error_name} for this input."""\n'
        return {"source": f"{heading}\n{self._speller.preamble()}\n\ndef test_{title}_does_not_crash():\n{body}"}

    def _assertion(self, result: object) -> str | None:
        """None unless the result can be spelled, and equals what that spelling makes."""
        try:
            expected = self._speller.spell(result)
            if (result == self._evaluate(expected)) is not True:
                return None
        except Exception:
            return None
        comparison = "is" if result is None or type(result) is bool else "=="
        remark = "# This is what the patch gives. Check that it is right."
        return f"    result = {self._call}\n    {remark}\n    assert result {comparison} {expected}\n"
