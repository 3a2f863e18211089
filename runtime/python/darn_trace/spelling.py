"""Values as short texts, and telling when they have changed. This runs the program's own code, so it is for forks."""

from __future__ import annotations

from . import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

WIDTH = 100
_DEPTH = 4
_MOST_INTEGER_BITS = 2000
_MOST_WALKED, _MOST_COMPARED = 1500, 200_000
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", dict: "{}"}
_ATOMS = (type(None), bool, int, float, complex, str, bytes)
_FUNCTION, _MODULE = type(lambda: 0), type(native)


def cut(text: str, width: int = WIDTH) -> str:
    if len(text) <= width:
        return text
    tail = width // 3
    return f"{text[: width - tail - 3]}...{text[-tail:]}"


def is_definition(value: object) -> bool:
    return issubclass(type(value), (type, _FUNCTION, _MODULE, type(len)))


def fields_of(value: object) -> dict[str, Any]:
    """The attributes in an instance's dictionary and slots."""
    if is_definition(value):
        return {}
    try:
        fields = dict(object.__getattribute__(value, "__dict__"))
    except Exception:
        fields = {}
    for kind in type(value).__mro__:
        for name, member in vars(kind).items() if "__slots__" in vars(kind) else ():
            if type(member).__name__ == "member_descriptor":
                try:
                    fields[name] = member.__get__(value)
                except AttributeError:  # an empty slot
                    continue
    return {name: field for name, field in fields.items() if type(name) is str}


def _own_text(value: object, spell: Callable[[object], str]) -> str | None:
    """None if that has hung or crashed before."""
    name = f"{type(value).__module__}.{type(value).__qualname__}".encode(errors="replace")[:120]
    if name in native.stalling_types().split(b"\n"):
        return None
    native.now_spelling(name)
    try:
        text = str.__str__(spell(value))
    finally:
        native.now_spelling(b"")
    return " ".join(cut(text, 8 * WIDTH).split())


def _ends(first: Iterable[str], last: Iterable[str], count: int) -> str:
    """As many items from either end as could be shown."""
    head: list[str] = []
    tail: list[str] = []
    for kept, texts, room in ((head, first, WIDTH), (tail, last, WIDTH // 2)):
        for text in texts:
            if room < 0 or len(head) + len(tail) == count:
                break
            kept.append(text)
            room -= len(text) + 2
    gap = ["..."] if len(head) + len(tail) < count else []
    return ", ".join(head + gap + tail[::-1])


def _container(value: Any, base: type, depth: int) -> str:
    def each(items: Iterable[Any]) -> Iterator[str]:
        for item in items:
            if base is dict:
                yield f"{_spell(item[0], depth)}: {_spell(item[1], depth)}"
            else:
                yield _spell(item, depth)

    items: Any = dict.items(value) if base is dict else value
    inside = _ends(each(items), () if base in (set, frozenset) else each(reversed(items)), len(items))
    text = _BRACKETS[base][0] + inside + ("," if base is tuple and len(value) == 1 else "") + _BRACKETS[base][1]
    return text if type(value) is base and base is not frozenset else f"{type(value).__name__}({text})"


def _by_fields(value: object, depth: int, trouble: str = "") -> str:
    fields = fields_of(value).items()
    inside = _ends((f"{name}={_spell(field, depth)}" for name, field in fields), (), len(fields))
    return f"{type(value).__name__}({inside})" + (f" <its repr {trouble}>" if trouble else "")


def _spell(value: Any, depth: int) -> str:
    kind: Any = type(value)
    if kind in (str, bytes, bytearray):
        return cut(repr(value if len(value) <= 2 * WIDTH else value[:WIDTH] + value[-WIDTH:]))
    if kind is int and value.bit_length() > _MOST_INTEGER_BITS:
        return f"<an int of {value.bit_length()} bits>"
    if kind in _ATOMS:
        return cut(repr(value))
    if kind is _FUNCTION:
        return f"<function {value.__qualname__.replace('<locals>.', '')}>"
    if depth == 0:
        return "..."
    base = next((base for base in _BRACKETS if kind.__repr__ is base.__repr__), None)
    if base and value:
        return cut(_container(value, base, depth - 1))
    if kind.__repr__ is object.__repr__:
        return cut(_by_fields(value, depth - 1))
    try:
        text = _own_text(value, repr)
    except BaseException as error:
        return cut(_by_fields(value, depth - 1, f"raises {type(error).__name__}"))
    return cut(_by_fields(value, depth - 1, "hangs or crashes") if text is None else text)


def spell(value: Any) -> str:
    try:
        text = _spell(value, _DEPTH)
    except Exception:
        return f"<{type(value).__name__}>"
    is_sized = type(value) in (str, bytes, bytearray, *_BRACKETS)
    return f"{text} (length {len(value)})" if is_sized and len(text) >= WIDTH else text


def spell_error(error: object) -> str:
    try:
        message = _own_text(error, str)
    except BaseException:
        message = None
    return cut(f"{type(error).__name__}: {message}", 2 * WIDTH) if message else type(error).__name__


def _children(value: Any) -> Any:
    for base in (list, tuple, set, frozenset):
        if issubclass(type(value), base):
            return value if type(value) is base else list(base.__iter__(value))
    if issubclass(type(value), dict):
        return dict.values(value)
    return list(value) if type(value).__name__ == "deque" else fields_of(value).values()


def _data(value: Any) -> int:
    """Of an array, or whatever else is a block of bytes."""
    try:
        view = memoryview(value)
    except Exception:
        return 0
    return hash(view.tobytes()) if view.nbytes <= 40 * _MOST_COMPARED else 0


def fingerprint(value: object) -> int:
    """Equal in two forks of one replay if nothing has changed, as far as a bounded walk can tell."""
    marks: list[object] = []
    queue, seen = [value], set()
    for each in queue:
        if type(each) in _ATOMS:
            marks.append(hash(each) if each == each else 0)
        elif id(each) not in seen and not is_definition(each):
            seen.add(id(each))
            children = _children(each)
            marks.append((len(children), _data(each)))
            if len(queue) + len(children) <= _MOST_WALKED:
                queue.extend(children)
            elif len(children) <= _MOST_COMPARED:
                marks.append(hash(tuple(map(id, children))))
    return hash(tuple(marks))
