"""The functions, frames and modules of this process that come from one source file."""

from __future__ import annotations

import gc
import os
import sys
from types import AsyncGeneratorType, CodeType, CoroutineType, FrameType, FunctionType, GeneratorType, ModuleType
from typing import Any

from . import native, versions
from .frames import Paused, outwards

# The interpreter freezes a few hundred objects by itself; a program that calls gc.freeze has far more.
_FROZEN_BY_THE_PROGRAM = 3000
_FRAME_ATTRIBUTES = {GeneratorType: "gi_frame", CoroutineType: "cr_frame", AsyncGeneratorType: "ag_frame"}
_CODE_ATTRIBUTES = {GeneratorType: "gi_code", CoroutineType: "cr_code", AsyncGeneratorType: "ag_code"}


def _live_objects() -> list[Any]:
    is_frozen = gc.get_freeze_count() > _FROZEN_BY_THE_PROGRAM
    found: list[Any] = []
    gc.freeze()  # joins every generation into one ring
    try:
        native.find_in_ring(found, (FunctionType, *_FRAME_ATTRIBUTES))
    finally:
        if not is_frozen:
            gc.unfreeze()
    return found


class Census:
    def __init__(self, path: str) -> None:
        self.path = path
        self.functions: list[FunctionType] = []
        self.unrecognised: list[CodeType] = []  # code that the file on disk does not compile to
        frames: dict[FrameType, None] = {}
        for live in _live_objects():
            if type(live) is FunctionType:
                if self._admit(live.__code__):
                    self.functions.append(live)
            elif native.own_path(getattr(live, _CODE_ATTRIBUTES[type(live)])) == path:
                frames[getattr(live, _FRAME_ATTRIBUTES[type(live)])] = None
        for top in sys._current_frames().values():
            frames.update(dict.fromkeys(outwards(top)))
        self.frames = [Paused(frame) for frame in frames if frame and self._admit(frame.f_code)]

        spaces = [function.__globals__ for function in self.functions] + [each.frame.f_globals for each in self.frames]
        spaces += [vars(module) for module in list(sys.modules.values()) if self._is_from_here(module)]
        self.namespaces = list({id(space): space for space in spaces}.values())

    def _admit(self, code: CodeType) -> bool:
        if native.own_path(code) != self.path:
            return False
        if versions.identify(code) is None:
            self.unrecognised.append(code)
        return versions.known(code) is not None

    def _is_from_here(self, module: object) -> bool:
        file = vars(module).get("__file__") if type(module) is ModuleType else None
        is_namesake = isinstance(file, str) and os.path.basename(file) == os.path.basename(self.path)
        return is_namesake and os.path.realpath(str(file)) == self.path
