"""The source as the program is running it, kept while a person edits the files on disk."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from types import FrameType, ModuleType

from . import native, settings, versions
from .crash import Crash
from .engine import Engine

_MOST_BYTES = 24 << 20  # so that all the texts fit in one message
_RECALL_SECONDS = 15.0


class Snapshot:
    def __init__(self) -> None:
        self._texts = {path: version.text for path, version in versions.current.items()}
        room = _MOST_BYTES
        for path in sorted(_imported_paths() - set(self._texts)):
            with contextlib.suppress(OSError), open(path, "rb") as source:
                text = source.read(room + 1)
                if len(text) <= room:
                    self._texts[path] = text
                    room -= len(text)

    def files(self) -> dict[str, str]:
        return {settings.from_root(path): text.decode("latin-1") for path, text in self._texts.items()}

    def stand_in_for(self, name: str) -> None:
        """Makes the kept text the file's current version, which would otherwise be read from the edited file."""
        path = os.path.realpath(os.path.join(settings.ROOT, name))
        if path in self._texts and path not in versions.current:
            versions.current[path] = versions.Version(path, path, self._texts[path])


def with_earlier_source(crash: Crash, frame: FrameType) -> tuple[Crash, dict[str, str]]:
    """The crash seen afresh, if its file was edited for another process of the run; and the text that is running."""
    path = native.own_path(frame.f_code) or ""
    is_patched = path in versions.current and versions.current[path].original is not versions.current[path]
    if not crash.obstacle or not path or is_patched:
        return crash, {}
    name = settings.from_root(path)
    for text in reversed(_earlier_texts(name)):
        versions.forget_unpatched()
        versions.current[path] = versions.Version(path, frame.f_code.co_filename, text.encode("latin-1"))
        crash = Crash(frame, crash.error, crash.traceback)
        if not crash.obstacle:
            return crash, {name: text}
    return crash, {}


def _earlier_texts(name: str) -> list[str]:
    with contextlib.closing(Engine()) as engine:
        engine.send("recall", settings=settings.TEXT)
        answer = engine.receive(time.monotonic() + _RECALL_SECONDS)
        engine.wait_for_report()
    return [version["files"][name] for version in answer["versions"] if name in version["files"]]


def _imported_paths() -> set[str]:
    files = [vars(module).get("__file__") for module in list(sys.modules.values()) if type(module) is ModuleType]
    sources = [file for file in files if type(file) is str and file.endswith(".py")]
    nothing = compile("", "", "exec")
    return {path for path in (native.own_path(nothing.replace(co_filename=file)) for file in sources) if path}
