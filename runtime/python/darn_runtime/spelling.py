"""Spells values as source that makes them again. This runs their own methods, so it is for forks only."""

from __future__ import annotations

import enum
import math
import os
import sys
from typing import Any

from . import native, settings, values
from .flags import HEAP_TYPE
from .forks import Obstacle

_MOST_PARTS = 500
_LONGEST_TEXT = 4000
# The modules whose values have a repr that is source, once the module is imported.
_SELF_SPELLING = {
    "datetime": "",
    "decimal": "decimal.",
    "fractions": "fractions.",
    "pathlib": "pathlib.",
    "uuid": "uuid.",
}
_BUILDER = '''\
def build(kind, fields):
    """An instance with these attributes, made without running its __init__."""
    instance = object.__new__(kind)
    for name, value in fields.items():
        object.__setattr__(instance, name, value)
    return instance
'''


class Speller:
    """Raises Obstacle for what it cannot spell. `preamble` has what the spelled source needs."""

    def __init__(self) -> None:
        self._folders: set[str] = set()
        self._modules: dict[str, object] = {}  # by the name that a test imports
        self.has_script = False
        self._needs_builder = False
        self._parts_left = _MOST_PARTS
        self._open: set[int] = set()

    def preamble(self) -> str:
        sections = ["import sys\n"] if self._folders else []
        sections.append("".join(f"sys.path.insert(0, {folder!r})\n" for folder in sorted(self._folders)))
        sections.append("".join(f"import {module}\n" for module in sorted(self._modules)))
        text = "\n".join(section for section in sections if section)
        return f"{text}\n\n{_BUILDER}" if self._needs_builder else text

    def namespace(self) -> dict[str, Any]:
        """What the preamble would define, with the modules that are loaded standing for its imports."""
        packages = {name.partition(".")[0] for name in self._modules}
        names = {name: self._modules.get(name) or sys.modules[name] for name in packages}
        exec(_BUILDER, names)
        return names

    def module(self, name: str) -> str:
        """The name by which a test, run from the project's root, imports a module."""
        module = sys.modules.get(name)
        file = getattr(module, "__file__", None) or ""
        if name in ("__main__", "__mp_main__"):
            self.has_script = True
            spec = getattr(module, "__spec__", None)
            name = spec.name if spec else os.path.splitext(os.path.basename(file))[0]
        if not all(part.isidentifier() for part in name.split(".")):
            raise Obstacle(f"{os.path.basename(file) or name} has a name that cannot be imported")
        path = native.own_path(compile("", file, "exec"))
        if path:
            depth = name.count(".") + 1 + path.endswith("/__init__.py")
            self._folders.add(settings.from_root(os.path.join(path, *[".."] * depth)))
        self._modules[name] = module
        return name

    def name_of(self, thing: Any) -> str:
        if "<" in thing.__qualname__:
            raise Obstacle(f"{thing.__qualname__} has no name by which it could be imported")
        prefix = "" if thing.__module__ == "builtins" else f"{self.module(thing.__module__)}."
        return f"{prefix}{thing.__qualname__}"

    def spell(self, value: Any) -> str:
        self._parts_left -= 1
        if self._parts_left < 0 or (type(value) in (str, bytes, bytearray) and len(value) > _LONGEST_TEXT):
            raise Obstacle("it is too large to spell")
        if id(value) in self._open:
            raise Obstacle("it contains itself")
        self._open.add(id(value))
        try:
            return self._builtin(value) or self._other(value)
        finally:
            self._open.discard(id(value))

    def _each(self, items: Any) -> str:
        return ", ".join(self.spell(item) for item in items)

    def _builtin(self, value: Any) -> str | None:
        kind = type(value)
        if kind is float and not math.isfinite(value):
            return f"float('{value}')"
        if kind in (*values.ATOMS, float, bytearray, range):
            return repr(value)
        if kind is list:
            return f"[{self._each(value)}]"
        if kind is tuple:
            return f"({self._each(value)}{',' if len(value) == 1 else ''})"
        if kind in (set, frozenset):
            return f"{kind.__name__}([{self._each(value)}])"
        if kind is dict:
            return "{" + ", ".join(f"{self.spell(key)}: {self.spell(item)}" for key, item in value.items()) + "}"
        return None

    def _other(self, value: Any) -> str:
        kind: Any = type(value)
        package = kind.__module__.partition(".")[0]
        if isinstance(value, type):
            return self.name_of(value)
        if isinstance(value, enum.Enum):
            return f"{self.name_of(kind)}({self.spell(value.value)})"
        if package in _SELF_SPELLING:
            self._modules[package] = sys.modules[package]
            return _SELF_SPELLING[package] + repr(value)
        if isinstance(value, tuple) and hasattr(kind, "_make"):
            return f"{self.name_of(kind)}._make([{self._each(value)}])"
        fields = values.fields_of(value)
        if fields is None or kind.__new__ is not object.__new__ or not kind.__flags__ & HEAP_TYPE:
            raise Obstacle(f"a {kind.__name__} cannot be spelled as source")
        self._needs_builder = True
        return f"build({self.name_of(kind)}, {self.spell(fields)})"
