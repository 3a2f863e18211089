"""Whether one operation of a rerun could change an old object. Python code is traced, so this is about C code.

A write counts even if it stores what is there already: the first run may have been the one that made the change.
"""

from __future__ import annotations

import collections
import functools
import gc
import io
import itertools
import operator
import zlib
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from . import native, values

MUTATORS = {
    *("add", "append", "appendleft", "clear", "discard", "extend", "extendleft", "insert", "move_to_end", "pop"),
    *("popitem", "popleft", "remove", "reverse", "rotate", "setdefault", "sort", "update", "difference_update"),
    *("intersection_update", "symmetric_difference_update", "fill", "put", "resize", "itemset", "partition"),
    *("setflags", "setfield", "byteswap", "tofile", "dump", "frombytes", "fromlist", "release", "write"),
    *("__setitem__", "__delitem__", "__setattr__", "__delattr__", "__set__", "__delete__", "__init__", "__setstate__"),
    *("__iadd__", "__isub__", "__imul__", "__ior__", "__iand__", "__ixor__"),
}
# Functions that change their first argument.
MUTATING_FUNCTIONS = {
    *("setattr", "delattr", "setitem", "delitem", "iadd", "iconcat", "ior", "next", "exec", "pack_into"),
    *("heappush", "heappop", "heapify", "heapreplace", "heappushpop", "insort", "insort_left", "insort_right"),
    *("_count_elements", "copyto", "putmask"),
}
# If one of these raises, it has changed nothing.
_ATOMIC = {
    *("add", "append", "appendleft", "discard", "insert", "move_to_end", "pop", "popitem", "popleft", "remove"),
    *("setdefault", "write", "next", "heappop", "setattr", "delattr", "__setitem__", "__delitem__", "__setattr__"),
}
CONTAINERS = (list, dict, set, collections.deque, bytearray)
_IMMUTABLE = (str, bytes, int, float, complex, tuple, frozenset, range, slice, type(None), BaseException)
_IMMUTABLE_NAMES = {
    *("date", "time", "timedelta", "tzinfo", "Decimal", "Pattern", "Match", "Struct", "mappingproxy", "generic"),
    *("dtype", "ufunc", "dict_keys", "dict_items", "dict_values", "ReferenceType", "weakref", "Context", "UCD"),
    *("Scanner", "Encoder", "code", "frame", "property"),
}
_READERS = {"getvalue", "copy", "count", "index", "keys", "values", "items", "fileno", "digest", "hexdigest", "locked"}
_READER_PREFIXES = ("get_", "is", "has_", "to", "as_", "__")
_LOCKS = ("lock", "RLock")
# The second of each pair undoes the first.
_BALANCED = {("lock", "acquire"): 1, ("lock", "release"): -1, ("RLock", "acquire"): 1, ("RLock", "release"): -1}
_BALANCED.update({("ContextVar", "set"): 1, ("ContextVar", "reset"): -1})
_STATEFUL_MODULES = {
    "decimal",
    "_decimal",
    "sys",
    "atexit",
    "_signal",
    "gc",
    "_locale",
    "_thread",
    "_csv",
    "_codecs",
    "faulthandler",
}
_STATEFUL_PREFIXES = ("set", "register", "unregister", "signal", "alarm", "start", "enable", "disable", "add")
_LRU_CACHE = type(functools.lru_cache()(len))
_CALLED_IN_C = (BuiltinFunctionType, MethodType, functools.partial, operator.methodcaller, _LRU_CACHE)
_SOMETHING_OLD: list[object] = []  # stands for a receiver that C code will choose
_MOST_ITEMS = 100_000
_MOST_BYTES = 1 << 26


class Effect(NamedTuple):
    what: str
    is_atomic: bool = False  # it does not happen if the operation raises


def is_old_mutable(value: Any) -> bool:
    """Also true of a new view of old memory."""
    if isinstance(value, _IMMUTABLE) and not hasattr(value, "__dict__"):
        return False
    if native.is_old(value):
        return True
    base = value.base if values.is_array(value) else value.obj if type(value) is memoryview else None
    return base is not None and is_old_mutable(base)


def _named(value: object) -> str:
    return "a class" if isinstance(value, type) else f"a {type(value).__name__}"


def store(target: object) -> Effect | None:
    if not is_old_mutable(target):
        return None
    return Effect(f"changes {_named(target)} that was already there", is_atomic=True)


def in_place(target: object, operand: object) -> Effect | None:
    is_changed_in_c = isinstance(target, CONTAINERS) or values.is_array(target) or type(target).__name__ == "array"
    if not (is_changed_in_c and is_old_mutable(target)):
        return None
    return Effect(f"changes {_named(target)} that was already there", is_atomic=not hasattr(operand, "__iter__"))


def lookup(container: Any, key: object) -> Effect | None:
    """A dictionary that fills itself may have got this key in the first run."""
    if not isinstance(container, dict) or type(container) is dict or not native.is_old(container):
        return None
    missing = getattr(type(container), "__missing__", None)
    if missing is None or isinstance(container, collections.Counter) or not _is_hashable(key):
        return None
    factory = getattr(container, "default_factory", None)
    if factory and key in container:
        native.take_advanced()
        if values.Freezer().freeze(dict.get(container, key)) != values.Freezer().freeze(factory()):
            return None
    return Effect(f"may add a key to {_named(container)}")


def _is_hashable(key: object) -> bool:
    try:
        hash(key)
    except TypeError:
        return False
    return True


def iteration(iterator: object) -> Effect | None:
    is_written_in_python = isinstance(getattr(type(iterator), "__next__", None), FunctionType)
    if hasattr(type(iterator), "__next__") and not is_written_in_python and native.is_old(iterator):
        return Effect(f"takes from {_named(iterator)} that was already there")
    return None


def entering(manager: object) -> Effect | None:
    enter = getattr(type(manager), "__enter__", None)
    if (
        enter is None
        or isinstance(enter, FunctionType)
        or type(manager).__name__ in _LOCKS
        or not native.is_old(manager)
    ):
        return None
    return Effect(f"enters {_named(manager)} that was already there")


def _fingerprint(value: Any) -> object:
    try:
        with memoryview(value) as view:
            return zlib.crc32(view.tobytes()) if view.nbytes <= _MOST_BYTES else None
    except (TypeError, ValueError, BufferError, NotImplementedError):
        is_written_in_c = isinstance(value, CONTAINERS) or not hasattr(value, "__dict__")
        return [id(inner) for inner in gc.get_referents(value)[:_MOST_ITEMS]] if is_written_in_c else None


class CallJudge:
    def __init__(self) -> None:
        self._fingerprints: dict[int, tuple[object, object]] = {}
        self._balances: collections.Counter[int] = collections.Counter()

    def leftover(self) -> str | None:
        if any(self._balances.values()):
            return "holds a lock, or has set a context variable"
        for value, before in self._fingerprints.values():
            if _fingerprint(value) != before:
                return f"changes {_named(value)} that was already there"
        return None

    def call(self, operands: list[Any], is_spread: bool) -> Effect | None:
        function, *arguments = (operand for operand in operands if operand is not native.EMPTY)
        if is_spread:
            groups = [group.values() if type(group) is dict else group for group in arguments]
            if any(hasattr(type(group), "__next__") for group in groups):
                groups = [[group] for group in groups]
            known: list[Any] = [group for group in groups if isinstance(group, (list, tuple, type({}.values())))]
            arguments = [argument for group in known for argument in itertools.islice(group, 100)]
        return self._call(function, arguments)

    def _call(self, function: Any, arguments: list[Any]) -> Effect | None:
        if isinstance(function, functools.partial):
            return self._call(function.func, [*function.args, *arguments])
        if isinstance(function, operator.methodcaller):
            name = repr(function).split("'")[1]
            return self._method(arguments[0] if arguments else _SOMETHING_OLD, name, [])
        if isinstance(function, MethodType):
            if not isinstance(function.__func__, (FunctionType, _LRU_CACHE)):
                return self._method(function.__self__, getattr(function, "__name__", ""), arguments)
            function = function.__func__
        if isinstance(function, _LRU_CACHE):
            function.cache_clear()  # the first run may have filled it, and only a miss shows what that did
        if isinstance(function, (FunctionType, _LRU_CACHE)):
            return None
        name = getattr(function, "__name__", "") if not _is_instance_of_python_class(function) else ""
        owner = getattr(function, "__self__", None) if name and not isinstance(function, type) else None
        if _is_unbound_method(function) and arguments:
            return self._method(arguments[0], name, arguments[1:])
        if owner is not None and not isinstance(owner, ModuleType):
            return self._method(owner, name, arguments)
        return self._function(function, name, getattr(owner, "__name__", None), arguments)

    def _function(self, function: Any, name: str, module: str | None, arguments: list[Any]) -> Effect | None:
        would_change = iteration if name == "next" else is_old_mutable
        is_mutating = name in MUTATING_FUNCTIONS and not isinstance(function, type)
        if is_mutating and (not arguments or would_change(arguments[name == "pack_into"])):
            return Effect(f"calls {name}() on something that was already there", name in _ATOMIC)
        if module == "builtins" and name in ("print", "input"):
            is_to_new_file = any(isinstance(each, io.IOBase) and not native.is_old(each) for each in arguments)
            return None if is_to_new_file else Effect(f"calls {name}()")
        is_three_argument_type = isinstance(function, type) and issubclass(function, type) and len(arguments) == 3
        bases = arguments[1] if is_three_argument_type else arguments[2:] if name == "__build_class__" else ()
        if type(bases) in (tuple, list) and any(map(_is_own_class, bases)):
            return Effect("makes a subclass")
        is_query = name == "setlocale" and arguments[1:] in ([], [None])
        if module in _STATEFUL_MODULES and name.startswith(_STATEFUL_PREFIXES) and not is_query:
            return Effect(f"calls {module}.{name}()")
        is_known = module == "builtins" or getattr(function, "__module__", None) == "builtins"
        is_inspection = is_known and name in ("isinstance", "hasattr", "getattr", "type", "id", "callable", "repr")
        return None if is_inspection else self._arguments(arguments, is_known)

    def _method(self, owner: Any, name: str, arguments: list[Any]) -> Effect | None:
        kind = type(owner).__name__
        is_builtin = isinstance(owner, CONTAINERS + _IMMUTABLE)
        if is_old_mutable(owner):
            if (kind, name) in _BALANCED:
                self._balances[id(owner)] += _BALANCED[kind, name]
            elif not _only_reads(owner, name):
                has_no_items = name in ("extend", "update") and not any(hasattr(each, "__iter__") for each in arguments)
                what = f"calls {name}() on {_named(owner)} that was already there"
                return Effect(what, name in _ATOMIC or has_no_items)
        return self._arguments(arguments, is_builtin)

    def _arguments(self, arguments: list[Any], is_known_to_read: bool) -> Effect | None:
        """C code may call what it is given, unseen, or write to it."""
        for argument in arguments:
            if isinstance(argument, _CALLED_IN_C) or _is_unbound_method(argument):
                is_mutator = (
                    _is_unbound_method(argument) and argument.__name__ in MUTATORS and argument.__objclass__ is not str
                )
                effect = Effect(f"calls {argument.__name__}()") if is_mutator else self._call(argument, [])
                if effect:
                    return Effect(effect.what)
            elif isinstance(argument, io.IOBase) and native.is_old(argument):
                return Effect("uses a file that was already open")
            elif not is_known_to_read and is_old_mutable(argument) and id(argument) not in self._fingerprints:
                self._fingerprints[id(argument)] = argument, _fingerprint(argument)
        return None


def _is_instance_of_python_class(value: object) -> bool:
    return not isinstance(value, type) and isinstance(getattr(type(value), "__call__", None), FunctionType)  # noqa: B004


def _is_own_class(value: object) -> bool:
    """Its `__subclasses__` may be how the program finds its plug-ins."""
    is_standard = getattr(value, "__module__", "") in ("builtins", "abc", "enum", "typing", "collections.abc")
    return isinstance(value, type) and native.is_old(value) and not is_standard


def _is_unbound_method(function: object) -> bool:
    return type(function) in (type(str.join), type(object.__init__))


def _only_reads(owner: object, name: str) -> bool:
    kinds = {kind.__name__ for kind in type(owner).__mro__}
    if isinstance(owner, _IMMUTABLE) or kinds & _IMMUTABLE_NAMES:
        return name not in ("__setattr__", "__delattr__", "with_traceback", "add_note", "at")
    if isinstance(owner, type):
        return name not in ("__setattr__", "__delattr__")
    if name in MUTATORS or name == "set":
        return False
    if isinstance(owner, CONTAINERS) or values.is_array(owner) or kinds & {"memoryview", "array", "Element"}:
        return True
    if kinds & {"ContextVar", *_LOCKS}:
        return True
    is_reader = name in _READERS or name.startswith(_READER_PREFIXES)
    return is_reader and name not in ("get_nowait", "__next__", "__enter__", "__exit__", "__call__")
