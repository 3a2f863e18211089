"""Inputs beyond the tests': the calls that tests make into the project, with their arguments changed a little."""

from __future__ import annotations

import contextlib
import functools
import inspect
import itertools
import pickle
import random
import sys
from types import FrameType
from typing import Any, Callable, Iterator, NamedTuple

from . import limits, project
from .harness import describe

_MOST_CALLS_A_TEST = 12
_MOST_PICKLED_BYTES = 100000
_MOST_ITEMS, _MOST_DEPTH, _MOST_CHARS = 100, 6, 4000
_CALL_SECONDS = 0.03
_MOST_HANGS = 4


class Call(NamedTuple):
    module: str
    name: str  # qualified
    arguments: bytes  # pickled: the positional ones, and the keywords


class Answer(NamedTuple):
    text: str
    is_mishap: bool


def record(run_test: Callable[[], object]) -> list[Call]:
    calls: list[Call] = []
    entered: list[FrameType] = []

    def note(frame: FrameType, event: str, _argument: object) -> None:
        if event != "call" or len(calls) == _MOST_CALLS_A_TEST or not project.source_of(frame.f_code.co_filename):
            return
        if _is_called_by_a_test(frame) and frame not in entered:
            entered.append(frame)  # a generator comes again
            with contextlib.suppress(Exception):
                calls.append(
                    Call(frame.f_globals["__name__"], _qualified_name(frame), pickle.dumps(_arguments_of(frame)))
                )

    sys.setprofile(note)
    try:
        run_test()
    finally:
        sys.setprofile(None)
    return [call for call in calls if len(call.arguments) < _MOST_PICKLED_BYTES]


def _function_named(module: str, name: str) -> Any:
    found = functools.reduce(inspect.getattr_static, name.split("."), sys.modules[module])
    return getattr(found, "__func__", getattr(found, "fget", found))


def _qualified_name(frame: FrameType) -> str:
    """It raises StopIteration unless the frame is of a module's function, or of a method of one of its classes."""
    own = frame.f_code.co_name
    classes = [name for name, value in frame.f_globals.items() if isinstance(value, type) and own in vars(value)]
    names = [own] * (own in frame.f_globals) + [f"{name}.{own}" for name in classes]
    functions = {name: inspect.unwrap(_function_named(frame.f_globals["__name__"], name)) for name in names}
    return next(name for name, function in functions.items() if getattr(function, "__code__", None) is frame.f_code)


def _is_called_by_a_test(frame: FrameType) -> bool:
    """A call from within the project may rest on conditions that a changed argument would break."""
    caller = frame.f_back
    while caller and not project.file_of(caller.f_code.co_filename):
        caller = caller.f_back
    return not (caller and project.source_of(caller.f_code.co_filename))


def _arguments_of(frame: FrameType) -> tuple[list[object], dict[str, object]]:
    code = frame.f_code
    _, rest, more, values = inspect.getargvalues(frame)
    keywords = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    positional = [values[name] for name in code.co_varnames[: code.co_argcount]] + list(values[rest] if rest else ())
    return positional, {**{name: values[name] for name in keywords}, **(values[more] if more else {})}


def _is_sorted(items: Any) -> bool:
    with contextlib.suppress(TypeError, ValueError):
        return len(items) > 2 and list(items) == sorted(items)
    return False


def _varied_sequence(items: Any, chance: random.Random) -> Any:
    if not items:
        return items
    here, there = chance.randrange(len(items)), chance.randrange(len(items))
    changed = list(items)
    way = chance.randrange(5)
    if way == 0:
        del changed[here]
    elif way == 1:
        changed.insert(here, changed[there])
    elif way == 2:
        changed[here], changed[there] = changed[there], changed[here]
    elif way == 3:
        del changed[here + 1 :]
    else:
        changed[here] = changed[there] if isinstance(items, str) else _varied(changed[here], chance)
    return "".join(changed) if isinstance(items, str) else sorted(changed) if _is_sorted(items) else changed


def _varied(value: Any, chance: random.Random) -> Any:
    """Signs, types, keys and order are kept, since the code may rest on them."""
    if type(value) is int:
        near = chance.choice([value + 1, value - 1, value + 2, value * 2, value // 2, value + chance.randint(-9, 9)])
        return near if (near < 0) == (value < 0) else value
    if type(value) is float:
        return value * chance.choice([0.5, 0.9, 1.1, 2])
    if type(value) in (str, list):
        return _varied_sequence(value, chance)
    if type(value) is tuple and value:
        at = chance.randrange(len(value))
        return (*value[:at], _varied(value[at], chance), *value[at + 1 :])
    if type(value) is dict and value:
        key = chance.choice(list(value))
        return {**value, key: _varied(value[key], chance)}
    return value


def vary(calls: list[Call], count: int, seed: int) -> list[Call]:
    chance = random.Random(seed)
    made = dict.fromkeys(calls[: count // 4])
    for call in itertools.islice(itertools.cycle(calls), 4 * count):
        with contextlib.suppress(Exception):
            positional, keywords = pickle.loads(call.arguments)
            for _ in range(chance.randint(1, 3)):
                positional, keywords = _varied((tuple(positional), keywords), chance)
            made[call._replace(arguments=pickle.dumps((list(positional), keywords)))] = None
    return list(made)[:count]


def _shown(value: Any, depth: int = _MOST_DEPTH) -> str:
    if depth == 0:
        return "..."
    if isinstance(value, dict):
        pairs = itertools.islice(value.items(), _MOST_ITEMS)
        return "{" + ", ".join(f"{_shown(key, depth - 1)}: {_shown(item, depth - 1)}" for key, item in pairs) + "}"
    if isinstance(value, (list, tuple, set, frozenset, Iterator)):
        items = [_shown(item, depth - 1) for item in itertools.islice(value, _MOST_ITEMS)]
        if isinstance(value, (set, frozenset)):
            return "{" + ", ".join(sorted(items)) + "}"
        return ("(%s)" if isinstance(value, tuple) else "[%s]") % ", ".join(items)
    if inspect.getattr_static(type(value), "__repr__") is vars(object)["__repr__"] or callable(value):
        fields = {} if callable(value) else getattr(value, "__dict__", {})
        return (
            f"{type(value).__name__}({', '.join(f'{name}={_shown(item, depth - 1)}' for name, item in fields.items())})"
        )
    return repr(value)


def spelled(call: Call) -> str:
    positional, keywords = pickle.loads(call.arguments)
    words = [*map(_shown, positional), *(f"{name}={_shown(value)}" for name, value in keywords.items())]
    return f"{call.name}({', '.join(words)})"[:_MOST_CHARS]


def _answer(call: Call) -> Answer:
    positional, keywords = pickle.loads(call.arguments)
    before = _shown(positional)
    function = _function_named(call.module, call.name)
    try:
        text = _shown(function(*positional, **keywords))
    except Exception as error:
        crash = (LookupError, AttributeError, TypeError, NameError, ArithmeticError, RecursionError, MemoryError)
        return Answer(f"raises {describe(error).partition(':')[0]}", isinstance(error, crash))
    after = _shown(positional)
    return Answer((text if after == before else f"{text}, leaving {after[1:-1]}")[:_MOST_CHARS], False)


def answer_all(calls: list[Call]) -> list[Answer]:
    """It gives up after a few hangs, and the rest count as such."""
    hang = Answer("does not end", True)
    answers: list[Answer] = []
    for call in calls:
        answer = hang
        if answers.count(hang) < _MOST_HANGS:
            with limits.Watch(_CALL_SECONDS), contextlib.suppress(Exception, SystemExit):
                answer = _answer(call)
        answers.append(answer)
    return answers
