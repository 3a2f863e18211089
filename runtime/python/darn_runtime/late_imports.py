"""Serves the patched code when a patched file is imported later, or again."""

from __future__ import annotations

import os
from importlib.machinery import SourceFileLoader
from types import CodeType

from . import versions

_get_code_from_disk = SourceFileLoader.get_code


def _get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
    version = versions.current.get(os.path.realpath(loader.get_filename(name)))
    if version is None or version.original is version:
        return _get_code_from_disk(loader, name)
    return version.root.runnable()


def serve_patched_files() -> None:
    SourceFileLoader.get_code = _get_code  # type: ignore[method-assign, assignment]
