"""Serves the patched code when a patched file is imported, run as the script, or run again by `multiprocessing`.

A run with remembered patches loads this at its start, so the rest of darn is loaded only when such a file is wanted.
"""

from __future__ import annotations

import os
import sys

from . import RAW_SETTINGS, native, settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

_CHECKSUM_PRIME = 2**55 - 55  # see str_checksum

_Loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
_get_code_from_disk = _Loader.get_code
_served: set[str] = set()
_remembered: dict[str, str] = {}  # by path, until the file is first wanted: see docs/protocol.md


def serve(path: str) -> None:
    _served.add(path)
    _Loader.get_code = _get_code


def serve_remembered() -> None:
    for name, edits in zip(RAW_SETTINGS.get("remembered", []), RAW_SETTINGS.get("remembered_edits", [])):
        path = os.path.realpath(os.path.join(settings.ROOT, name))
        _remembered[path] = edits
        serve(path)


def serve_script() -> None:
    """Before the interpreter has read it."""
    if _served and sys.argv[0] == "-c":  # as `multiprocessing` starts a worker, which has runpy compile the script
        import runpy

        vars(runpy)["compile"] = _compile
    elif os.path.realpath(sys.argv[0]) in _served and _claim_script not in sys.path_hooks:
        sys.path_hooks.insert(0, _claim_script)


def _patched_code(filename: str) -> CodeType | None:
    path = os.path.realpath(filename)
    if path not in _served:
        return None
    from . import versions

    if path in _remembered:
        _put_in_force(path, filename, _remembered.pop(path))
    version = versions.current.get(path)
    return version.root.runnable() if version else None


def _put_in_force(path: str, filename: str, spelt: str) -> None:
    """Unless the file has changed since the run began, or has been healed since."""
    from . import versions

    checksum, *edits = spelt.split(" ")
    with open(path, "rb") as source:
        on_disk = text = source.read()
    is_healed = path in versions.current and versions.current[path].original is not versions.current[path]
    if is_healed or int.from_bytes(on_disk, "big") % _CHECKSUM_PRIME != int(checksum):
        return
    for start, end, new in (edit.split(",") for edit in reversed(edits)):
        text = text[: int(start)] + bytes.fromhex(new) + text[int(end) :]
    try:
        versions.current[path] = versions.Version(path, filename, text, versions.Version(path, filename, on_disk))
    except (SyntaxError, ValueError) as error:
        os.write(2, f"darn: {filename} runs without its remembered patches: {error}\n".encode(errors="replace"))


def _get_code(loader: Any, name: str) -> Any:
    return _patched_code(loader.get_filename(name)) or _get_code_from_disk(loader, name)


def _compile(source: bytes, filename: str, mode: str, **options: Any) -> Any:
    return _patched_code(filename) or compile(source, filename, mode, dont_inherit=True, **options)


def _claim_script(path: str) -> Any:
    """The interpreter takes a script that a hook claims for an archive, and has runpy run it. It gets a runpy that
    serves once, and whose entry is written in C, so that the script has no frame above it."""
    if os.path.realpath(path) != os.path.realpath(sys.argv[0]):
        raise ImportError
    sys.path_hooks.remove(_claim_script)
    code = _patched_code(path)
    if code is None:
        raise ImportError
    real_runpy = sys.modules.get("runpy")

    def entry(name: str) -> object:
        if name != "_run_module_as_main":
            raise AttributeError(name)
        del sys.modules["runpy"]
        if real_runpy:
            sys.modules["runpy"] = real_runpy
        return native.script_runner(code, _prepare_main(path))

    sys.modules["runpy"] = type(sys)("runpy")
    vars(sys.modules["runpy"])["__getattr__"] = entry
    return object()


def _prepare_main(path: str) -> dict[str, Any]:
    """As the interpreter does for a script."""
    cache: dict[str, Any] = sys.path_importer_cache
    cache[path] = None
    sys.path[:1] = [] if getattr(sys.flags, "safe_path", False) else [os.path.dirname(os.path.realpath(path))]
    namespace = vars(sys.modules["__main__"])
    namespace.update(__file__=path, __loader__=_Loader("__main__", path))
    if settings.MINOR < 15:
        namespace["__cached__"] = None
    return namespace
