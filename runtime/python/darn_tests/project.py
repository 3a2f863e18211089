"""The project's files, as the sandbox has them, and patches to them."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import sys
import warnings
from typing import Dict, Iterator, List, Tuple

Edit = Tuple[int, int, bytes]
Patch = Dict[str, List[Edit]]

_stamps = itertools.count(1)


class Settings:
    root = ""
    sources: frozenset[str] = frozenset()
    memory_bytes = 0
    whole_seconds = 0.0


@functools.lru_cache(maxsize=None)
def file_of(path: str) -> str | None:
    """Its name from the root, if it is one of the project's own, a test's included."""
    real = os.path.realpath(path)
    if not real.startswith(Settings.root + "/") or "site-packages" in real or not os.path.isfile(real):
        return None
    return real[len(Settings.root) + 1 :]


def source_of(path: str) -> str | None:
    """The same, if it may be patched."""
    file = file_of(path)
    return file if file in Settings.sources else None


def path_of(file: str) -> str:
    return os.path.join(Settings.root, file)


@functools.lru_cache(maxsize=None)
def text_of(file: str) -> bytes:
    with open(path_of(file), "rb") as source:
        return source.read()


def edited(text: bytes, edits: list[Edit], start: int = 0, end: int | None = None) -> bytes:
    """A part of the text, with edits that lie within it."""
    parts = []
    for edit_start, edit_end, new in edits:
        parts += [text[start:edit_start], new]
        start = edit_end
    return b"".join([*parts, text[start:end]])


def syntax_error(file: str, text: bytes) -> SyntaxError | None:
    if not file.endswith(".py"):
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            compile(text, path_of(file), "exec", dont_inherit=True)
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError) as error:
            return SyntaxError(str(error))
    return None


def _write(file: str, text: bytes, second: float) -> None:
    with open(path_of(file), "wb") as source:
        source.write(text)
    os.utime(path_of(file), (second, second))


@contextlib.contextmanager
def on_disk(patch: Patch) -> Iterator[None]:
    """Each text gets a time of its own, since a .pyc is trusted for the same size and second."""
    own, was_writing = os.getpid(), sys.dont_write_bytecode
    times = {file: os.stat(path_of(file)).st_mtime for file in patch}
    for file, edits in patch.items():
        _write(file, edited(text_of(file), edits), times[file] + next(_stamps))
    sys.dont_write_bytecode = was_writing or bool(patch)
    try:
        yield
    finally:
        if os.getpid() == own:  # a child may leave through here, to go on with the user's command
            sys.dont_write_bytecode = was_writing
            for file in patch:
                _write(file, text_of(file), times[file])
