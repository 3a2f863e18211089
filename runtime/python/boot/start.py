"""Arms the exception hook. It runs at every start, so all other work waits until an exception needs it."""

import _imp
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BOOT = os.path.dirname(__file__)


def snapshot(name: str) -> "Any":
    """A copy of a module, which the program's mocks and monkey patches will not reach."""
    copy = type(sys)(name)
    vars(copy).update(vars(__import__(name)))
    return copy


PRISTINE = {name: snapshot(name) for name in ("builtins", "os", "time", "_thread")}
PRISTINE["os"].path = snapshot("posixpath")
if not TYPE_CHECKING:
    os = PRISTINE["os"]
CACHE = os.path.join(
    os.path.abspath(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")), "darn", f"{sys.hexversion:x}"
)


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


def warn_of_missing_packages(settings: "dict[str, list[str]]") -> None:
    """What is not a path is taken for a package, and only an interpreter can tell a mistake."""
    if settings.get("run_pid", [""])[0] not in (str(os.getpid()), str(os.getppid())):
        return
    for name in (each for each in settings.get("include", []) if not each.startswith("/")):
        top = name.partition(".")[0]
        if top not in sys.modules and not sys.modules["_frozen_importlib"]._find_spec(top, None):
            sys.stderr.write(f"darn: --include={name} names neither a path nor a package that Python can find\n")


def code_of(path: str) -> "tuple[Any, str | None]":
    """A module of darn's own, and where to cache it if it had to be compiled."""
    status = os.stat(path)
    cached = os.path.join(CACHE, f"{os.path.basename(path)}-{status.st_ino}-{status.st_mtime_ns}-{status.st_size}")
    try:
        with PRISTINE["builtins"].open(cached, "rb") as file:
            if os.fstat(file.fileno()).st_uid == os.geteuid():
                return marshal.loads(file.read()), None
    except (OSError, EOFError, ValueError):
        pass
    with PRISTINE["builtins"].open(path, "rb") as source:
        return compile(source.read(), path, "exec", dont_inherit=True, optimize=0), cached


def start() -> None:
    check_build()
    settings = read_settings()
    spec_type = sys.modules["_frozen_importlib"].ModuleSpec
    native = _imp.create_dynamic(spec_type("_darn", None, origin=os.path.join(os.path.dirname(BOOT), "_darn.abi3.so")))
    _imp.exec_dynamic(native)
    standard_path = [entry for entry in sys.path if entry.startswith(os.path.dirname(os.__file__))]

    importers: dict[str, Any] = {}

    def load(name: str = "dispatch") -> "Any":
        if importers:
            return importers["only"].own(name)
        importer = type(sys)("darn_importer")
        builtins = {
            **vars(PRISTINE["builtins"]),
            "__import__": lambda name, *_: PRISTINE.get(name) or sys.modules[name],
        }
        vars(importer).update(__file__=os.path.join(BOOT, "importer.py"), __builtins__=builtins)
        code, cache_to_fill = code_of(vars(importer)["__file__"])
        exec(code, vars(importer))
        if cache_to_fill:
            importer.save(cache_to_fill, code)
        # Two threads may get here at once, and must end with the same modules.
        made = importer.Importer(native, settings, PRISTINE, standard_path, code_of)
        return importers.setdefault("only", made).own(name)

    native.start(sys.version_info.minor, places(settings), load)
    warn_of_missing_packages(settings)
    has_checkpoints = settings.get("checkpoint_ms", ["0"]) != ["0"]
    if "remembered" in settings:
        load("late_imports").serve_remembered()
    if has_checkpoints:
        load("checkpoints").begin()
    if "remembered" in settings or has_checkpoints:
        load("late_imports").serve_script()


start()
