"""The old and the new code as two functions that take the same arguments, and the inputs seen for them."""

from __future__ import annotations

from functools import partial
from operator import setitem
from types import CellType, CodeType, FrameType, FunctionType, ModuleType
from typing import Any, Callable, NamedTuple, Sequence

from . import native, versions
from .flags import ASYNC_GENERATOR, COROUTINE, STAR_ARGUMENTS
from .frames import Paused, contents
from .instructions import parameters
from .versions import Routine

MOST_SEEDS = 48
_MOST_STEPS_AWAITED = 1000


class Place(NamedTuple):
    read: Callable[[], Any]
    write: Callable[[Any], object]


class Unit:
    """`names` are the arguments. The first seed is the crashing input, if the crash was in this code."""

    def __init__(self, title: str, names: tuple[str, ...], old: CodeType, new: CodeType) -> None:
        self.title, self.names = title, names
        self.old, self.new = _all_positional(old), _all_positional(new)
        self.seeds: list[tuple[Any, ...]] = []
        self.has_crashing_seed = False
        self.globals: dict[str, Any] = {}
        self.cells: dict[str, Any] = {}

    def sample(self, paused: Paused) -> None:
        if len(self.seeds) < MOST_SEEDS:
            found = self.variables_of(paused)
            self.seeds.append(native.copy_value(tuple(found.get(name) for name in self.names)))
            if len(self.seeds) == 1:
                self.globals = paused.frame.f_globals
                self.cells = {name: slot for name, slot in paused.slots().items() if name in self.old.co_freevars}

    def variables_of(self, paused: Paused) -> dict[str, Any]:
        return paused.variables()

    def function(self, code: CodeType) -> Callable[..., object]:
        flags = code.co_flags
        closure = tuple(self.cells.get(name) or CellType() for name in code.co_freevars)
        function = FunctionType(code, self.globals, closure=closure or None)
        if flags & ASYNC_GENERATOR:
            return lambda *arguments: _run_to_end(_collect(function(*arguments)))
        return (lambda *arguments: _run_to_end(function(*arguments))) if flags & COROUTINE else function

    def outer_state(self) -> list[Place]:
        """The globals, the attributes of classes and modules, and the outer variables that the code names."""
        state = places_named_by([self.old, self.new], self.globals, self.seeds[0][:1])
        cells = self.cells.values()
        return state + [Place(partial(contents, cell), partial(setattr, cell, "cell_contents")) for cell in cells]


class FunctionUnit(Unit):
    def __init__(self, old: Routine, new: Routine) -> None:
        super().__init__(old.name, parameters(old.reference), old.reference, new.copy())
        self.routine = new

    def is_called_in(self, frame: FrameType) -> bool:
        running = versions.known(frame.f_code)
        if running is None or running.shift or running.routine.latest() is not self.routine.latest():
            return False
        return frame.f_lasti < self.routine.flow.entry.instruction.offset


def _all_positional(code: CodeType) -> CodeType:
    count, flags = len(parameters(code)), code.co_flags & ~STAR_ARGUMENTS
    return code.replace(co_argcount=count, co_posonlyargcount=0, co_kwonlyargcount=0, co_flags=flags)


def places_named_by(codes: list[CodeType], namespace: dict[str, Any], receivers: Sequence[Any]) -> list[Place]:
    """Globals, and the attributes of classes and modules. `receivers` holds the first argument, if there is one."""
    mentioned = {name for code in codes for name in _all_names(code)}
    names = sorted(mentioned & set(namespace))
    places = [Place(partial(namespace.get, name), partial(setitem, namespace, name)) for name in names]
    owners = [*(namespace[name] for name in names), *receivers, *map(type, receivers)]
    for owner in {id(each): each for each in owners if isinstance(each, (type, ModuleType))}.values():
        attributes = [name for name in sorted(mentioned & set(vars(owner))) if _is_data(vars(owner)[name])]
        places += [Place(partial(getattr, owner, name), partial(setattr, owner, name)) for name in attributes]
    return places


def _is_data(attribute: object) -> bool:
    return not callable(attribute) and not hasattr(type(attribute), "__get__")


def _all_names(code: CodeType) -> set[str]:
    return {*code.co_names, *(name for inner in versions.nested_code(code) for name in _all_names(inner))}


async def _collect(source: Any) -> list[object]:
    return [item async for item in source]


def _run_to_end(coroutine: Any) -> object:
    """With no event loop, only an await that just lets others run can be answered."""
    try:
        for _ in range(_MOST_STEPS_AWAITED):
            if coroutine.send(None) is not None:
                break
    except StopIteration as stop:
        return stop.value
    raise KeyboardInterrupt
