"""A crash that is paused in the hook, and what has been found out about it."""

from __future__ import annotations

import functools
import os
import sys
from types import CodeType, FrameType, ModuleType, TracebackType
from typing import Any

from . import native, settings, versions
from .census import Census
from .change import Change
from .forks import Obstacle
from .frames import Paused, outwards
from .versions import Version


def place_of(code: CodeType, line: int) -> tuple[str, str, int]:
    """The same for a line of a function and of its patched versions."""
    return native.own_path(code) or "", code.co_name, line


class Crash:
    def __init__(self, frame: FrameType, error: BaseException, traceback: TracebackType) -> None:
        self.error, self.traceback = error, traceback
        self.place = place_of(frame.f_code, frame.f_lineno)
        self.obstacle: str | None = None
        self.reruns: dict[object, dict[str, Any]] = {}  # by the point that was rewound to
        self._censuses: dict[str, Census] = {}
        for each in outwards(frame):
            self._identify(each, is_innermost=each is frame)
        self.stack = [Paused(each) for each in outwards(frame)]  # innermost first

    def _identify(self, frame: FrameType, is_innermost: bool) -> None:
        """An outer frame from an edited file is treated as foreign: it can stay, but not be patched."""
        path = native.own_path(frame.f_code)
        try:
            if path and versions.identify(frame.f_code) is None:
                raise Obstacle(f"{settings.from_root(path)} was edited since it was imported")
        except Obstacle as obstacle:
            if is_innermost:
                self.obstacle = str(obstacle)

    @functools.cached_property
    def singletons(self) -> set[int]:
        """The ids of the objects that modules name. They may be compared by identity, and so must not be copied."""
        modules = [
            module for name, module in list(sys.modules.items()) if type(module) is ModuleType and name != "__main__"
        ]
        return {id(value) for module in modules for value in list(vars(module).values())}

    def change(self, name: str, text: bytes) -> Change:
        return Change(*self.look_at(name), text)

    def look_at(self, name: str) -> tuple[Census, Version]:
        path = os.path.realpath(os.path.join(settings.ROOT, name))
        if not path.endswith(".py") and path not in versions.current:
            raise Obstacle(f"{name} is not Python source")
        if not os.path.exists(path):
            raise Obstacle(f"{name} is a new file, which the program could not import")
        if path not in self._censuses:
            self._censuses[path] = Census(path)
        return self._censuses[path], versions.version_of(path, path)

    def forget_findings(self) -> None:
        """Other threads have run since they were made."""
        self.reruns.clear()
        self._censuses.clear()
