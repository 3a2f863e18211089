"""Imports darn_runtime out of the program's sight: not into sys.modules, and not from the program's sys.path."""

import _imp
import _thread
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from types import CodeType, ModuleType

PACKAGE = os.path.join(os.path.dirname(os.path.dirname(__file__)), "darn_runtime")
STANDARD_LIBRARY = os.path.dirname(os.__file__)
# What judging a handled exception needs. A program that never crashes must not find these imported.
UNSEEN = {"__future__", "opcode", "_opcode", "_opcode_metadata"}
WAITING_SECONDS = 0.25


def make_folder(path: str) -> None:
    """os.makedirs would call whatever the program has put in place of os.stat."""
    if not os.access(path, os.F_OK):
        make_folder(os.path.dirname(path))
        os.mkdir(path, 0o700)


def save(path: str, code: "CodeType") -> None:
    """A cache that cannot be written only makes the next start slower."""
    folder, name = os.path.split(path)
    partial = f"{path}.{os.getpid()}"
    try:
        make_folder(folder)
        for other in os.listdir(folder):
            if other.partition("-")[0] == name.partition("-")[0]:
                os.unlink(os.path.join(folder, other))
        with open(partial, "wb") as file:
            file.write(marshal.dumps(code))
        os.replace(partial, path)
    except OSError:
        pass


def has_module(folder: str, name: str) -> bool:
    path = os.path.join(folder, name)
    return os.access(path + ".py", os.F_OK) or os.access(os.path.join(path, "__init__.py"), os.F_OK)


def shadowed_names(search_path: "list[str]") -> "set[str]":
    """The standard modules that the program would not get, because it has others of those names first."""
    names = set()
    for folder in search_path:
        if folder == STANDARD_LIBRARY:
            break
        try:
            entries = {entry.partition(".")[0] for entry in os.listdir(folder or ".")}
        except (OSError, TypeError):
            continue
        names |= {name for name in entries if has_module(STANDARD_LIBRARY, name) and has_module(folder, name)}
    return names


def is_standard(module: object) -> bool:
    return (getattr(module, "__file__", None) or STANDARD_LIBRARY).startswith(STANDARD_LIBRARY)


def leave_import_lock() -> int:
    """How many times this thread held it."""
    depth = 0
    try:
        while True:
            _imp.release_lock()
            depth += 1
    except RuntimeError:
        return depth


class Turn:
    """A re-entrant lock. Its holder may need the interpreter's import lock, so a thread that waits lets go of that."""

    def __init__(self, while_waiting: "Callable[[], object]" = bool) -> None:
        self._lock = _thread.RLock()
        self._while_waiting = while_waiting

    def __enter__(self) -> None:
        if self._lock.acquire(blocking=False):
            return
        depth = leave_import_lock()
        try:
            while not self._lock.acquire(timeout=WAITING_SECONDS):
                self._while_waiting()
        finally:
            for _ in range(depth):
                _imp.acquire_lock()

    def __exit__(self, *_error: object) -> None:
        self._lock.release()


class Importer:
    def __init__(
        self,
        native: "ModuleType",
        settings: "dict[str, list[str]]",
        pristine: "dict[str, ModuleType]",
        path: "list[str]",
        code_of: "Callable[[str], tuple[CodeType, str | None]]",
    ) -> None:
        self.code_of = code_of
        self.native = native
        self.standard_path = path
        self.standard_modules = dict(pristine)
        self.import_plainly = vars(pristine["builtins"])["__import__"]
        self.builtins = {**vars(pristine["builtins"]), "__import__": self.import_name}
        self.package = type(sys)("darn_runtime")
        self.locks: dict[int, Turn] = {}
        vars(self.package).update(native=native, RAW_SETTINGS=settings, import_lock=self.lock, Turn=Turn)

    def import_name(
        self, name: str, importer: object = None, scope: object = None, wanted: "Sequence[str]" = (), level: int = 0
    ) -> "ModuleType":
        if level == 0:
            return self.standard(name)
        if name:
            return self.own(name)
        for module_name in wanted:
            self.own(module_name)
        return self.package

    def lock(self) -> Turn:
        """One for each process, since a fork would inherit it held."""
        return self.locks.setdefault(os.getpid(), Turn())

    def own(self, name: str) -> "ModuleType":
        if not hasattr(self.package, name):
            with self.lock():
                if not hasattr(self.package, name):
                    setattr(self.package, name, self.load(name))
        module: ModuleType = getattr(self.package, name)
        return module

    def load(self, name: str) -> "ModuleType":
        path = os.path.join(PACKAGE, name + ".py")
        module = type(sys)("darn_runtime." + name)
        vars(module).update(__file__=path, __builtins__=self.builtins)
        code, cache_to_fill = self.code_of(path)
        if cache_to_fill and not self.native.is_sandboxed():
            save(cache_to_fill, code)
        exec(code, vars(module))
        return module

    def standard(self, name: str) -> "ModuleType":
        if name not in self.standard_modules:
            module = sys.modules.get(name)
            is_ready = module is not None and not getattr(getattr(module, "__spec__", None), "_initializing", False)
            self.standard_modules[name] = module if module and is_ready and is_standard(module) else self.fresh(name)
        return self.standard_modules[name]

    def fresh(self, name: str) -> "ModuleType":
        """Imports from the standard library even if the project has modules of the same names."""
        program_path = sys.path
        shadowed = shadowed_names(program_path)
        known = set(sys.modules)
        masked = {key: sys.modules.pop(key) for key in shadowed & known if not is_standard(sys.modules[key])}
        if shadowed:
            sys.path = self.standard_path + program_path
        try:
            self.import_plainly(name)
            return sys.modules[name]
        finally:
            if shadowed:
                sys.path = program_path
            # Another thread may be importing the same modules for itself.
            unseen = UNSEEN if len(sys._current_frames()) == 1 else set()
            for key in (shadowed | unseen) - known:
                sys.modules.pop(key, None)
            sys.modules.update(masked)
