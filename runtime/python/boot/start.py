"""Arms the exception hook. It runs at every start, so all other work waits until an exception needs it."""

import _imp
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BOOT = os.path.dirname(__file__)


def read_settings() -> "dict[str, list[str]]":
    settings: dict[str, list[str]] = {"text": [os.environ["_DARN_RUN"]]}
    for line in settings["text"][0].split("\n"):
        key, _, value = line.partition("=")
        settings.setdefault(key, []).append(value.replace("%0A", "\n").replace("%25", "%"))
    return settings


def check_build() -> None:
    if sys.implementation.name != "cpython":
        raise RuntimeError(f"darn serves CPython, and this is {sys.implementation.name}")
    if "t" in sys.abiflags:
        raise RuntimeError("darn does not serve free-threaded builds")
    if "d" in sys.abiflags:
        raise RuntimeError("darn does not serve debug builds")


def places(settings: "dict[str, list[str]]") -> "tuple[bytes, bytes, list[bytes], list[bytes]]":
    """The start folder, the root, what is included, and what is foreign even inside the root."""
    root = settings["root"][0]
    foreign = [os.path.dirname(os.__file__), os.path.dirname(BOOT)]
    if sys.prefix != sys.base_prefix:
        foreign.append(os.path.join(sys.prefix, "bin"))
    return (
        os.fsencode(os.getcwd()),
        os.fsencode(root),
        [os.fsencode(path) for path in settings.get("include", [])],
        [os.fsencode(os.path.realpath(path)) for path in foreign],
    )


def start() -> None:
    check_build()
    settings = read_settings()
    spec_type = sys.modules["_frozen_importlib"].ModuleSpec
    native = _imp.create_dynamic(spec_type("_darn", None, origin=os.path.join(os.path.dirname(BOOT), "_darn.abi3.so")))
    _imp.exec_dynamic(native)
    # Taken now, before the program can replace any of them.
    pristine_builtins = dict(vars(sys.modules["builtins"]))
    standard_path = [entry for entry in sys.path if entry.startswith(os.path.dirname(os.__file__))]

    importers: dict[str, Any] = {}

    def load() -> object:
        path = os.path.join(BOOT, "importer.py")
        importer = type(sys)("darn_importer")
        vars(importer).update(__file__=path, __builtins__=pristine_builtins)
        with pristine_builtins["open"](path, "rb") as source:
            exec(compile(source.read(), path, "exec", dont_inherit=True), vars(importer))
        # Two threads may get here at once, and must end with the same modules.
        made = importer.Importer(native, settings, pristine_builtins, standard_path)
        return importers.setdefault("only", made).own("dispatch")

    native.start(sys.version_info.minor, places(settings), load)


start()
