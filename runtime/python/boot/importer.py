"""Imports darn_runtime out of the program's sight: not into sys.modules, and not from the program's sys.path."""

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import CodeType, ModuleType

PACKAGE = os.path.join(os.path.dirname(os.path.dirname(__file__)), "darn_runtime")
STANDARD_LIBRARY = os.path.dirname(os.__file__)
# What judging a handled exception needs. A program that never crashes must not find these imported.
UNSEEN = ("__future__", "opcode", "_opcode", "_opcode_metadata")


def cache_path(path: str) -> str:
    status = os.stat(path)
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    stamp = f"{status.st_ino}-{status.st_mtime_ns}-{status.st_size}"
    return os.path.join(home, "darn", f"python-{sys.hexversion:x}", f"{os.path.basename(path)}-{stamp}")


def save(path: str, code: "CodeType") -> None:
    folder, name = os.path.split(path)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    for other in os.listdir(folder):
        if other.partition("-")[0] == name.partition("-")[0]:
            os.unlink(os.path.join(folder, other))
    partial = f"{path}.{os.getpid()}"
    with open(partial, "wb") as file:
        file.write(marshal.dumps(code))
    os.replace(partial, path)


def code_of(path: str, may_save: bool) -> "CodeType":
    cached = cache_path(path)
    try:
        with open(cached, "rb") as file:
            if os.fstat(file.fileno()).st_uid == os.geteuid():
                code: CodeType = marshal.loads(file.read())
                return code
    except (OSError, EOFError, ValueError):
        pass
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True, optimize=0)
    if may_save:
        try:  # noqa: SIM105 (contextlib would be one more import for the program to see)
            save(cached, code)
        except OSError:
            pass
    return code


def has_module(folder: str, name: str) -> bool:
    return os.path.exists(os.path.join(folder, name + ".py")) or os.path.exists(os.path.join(folder, name, "__init__.py"))


def is_standard(module: object) -> bool:
    return (getattr(module, "__file__", None) or STANDARD_LIBRARY).startswith(STANDARD_LIBRARY)


class Importer:
    def __init__(
        self, native: "ModuleType", settings: "dict[str, list[str]]", builtins: "dict[str, object]", path: "list[str]"
    ) -> None:
        self.native = native
        self.standard_path = path
        self.standard_modules: dict[str, ModuleType] = {}
        self.builtins = {**builtins, "__import__": self.import_name}
        self.package = type(sys)("darn_runtime")
        vars(self.package).update(native=native, RAW_SETTINGS=settings)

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

    def own(self, name: str) -> "ModuleType":
        if not hasattr(self.package, name):
            path = os.path.join(PACKAGE, name + ".py")
            module = type(sys)("darn_runtime." + name)
            vars(module).update(__file__=path, __builtins__=self.builtins)
            exec(code_of(path, not self.native.is_sandboxed()), vars(module))
            # Of two threads that load a module at once, both must end with the same one.
            vars(self.package).setdefault(name, module)
        loaded: ModuleType = getattr(self.package, name)
        return loaded

    def standard(self, name: str) -> "ModuleType":
        if name not in self.standard_modules:
            module = sys.modules.get(name)
            is_ready = module is not None and not getattr(getattr(module, "__spec__", None), "_initializing", False)
            self.standard_modules[name] = module if module and is_ready and is_standard(module) else self.fresh(name)
        return self.standard_modules[name]

    def fresh(self, name: str) -> "ModuleType":
        """Imports from the standard library even if the project has modules of the same names."""
        before = dict(sys.modules)
        masked = [key for key in before if "." not in key and has_module(STANDARD_LIBRARY, key)]
        masked = [key for key in masked if not is_standard(before[key])]
        program_path = sys.path
        folders = [entry for entry in program_path if isinstance(entry, str) and not entry.startswith(STANDARD_LIBRARY)]
        for key in masked:
            del sys.modules[key]
        sys.path = self.standard_path + program_path
        try:
            __import__(name)
            return sys.modules[name]
        finally:
            sys.path = program_path
            for key in set(sys.modules) - set(before):
                is_shadowed = any(has_module(folder, key) for folder in folders) and is_standard(sys.modules[key])
                if key in UNSEEN or is_shadowed:
                    del sys.modules[key]
            sys.modules.update((key, before[key]) for key in masked)
