"""The exception tables and line tables of Python 3.11 and later, as CPython's InternalDocs describe them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from types import CodeType

    # Start, end and handler as byte offsets; the depth of the stack; whether the place is pushed too.
    Entry = tuple[int, int, int, int, bool]

_BITS = 6
_MASK = 63
_MORE = 64
_ENTRY_START = 128
_MOST_UNITS = 8
_NO_COLUMNS = 13
_NO_PLACE = 15


def _numbers(table: bytes) -> Iterator[int]:
    value = 0
    for byte in table:
        value = (value << _BITS) | (byte & _MASK)
        if not byte & _MORE:
            yield value
            value = 0


def read_exception_table(code: CodeType) -> list[Entry]:
    numbers = _numbers(getattr(code, "co_exceptiontable", b""))
    return [
        (2 * start, 2 * (start + size), 2 * handler, flags >> 1, bool(flags & 1))
        for start, size, handler, flags in zip(numbers, numbers, numbers, numbers)
    ]


def entry_at(entries: list[Entry], offset: int) -> Entry | None:
    return next((entry for entry in entries if entry[0] <= offset < entry[1]), None)


def _groups(value: int) -> list[int]:
    """The six-bit groups of a number, lowest first. A negative one wraps as a C int does."""
    value &= 0xFFFFFFFF
    groups = [value & _MASK]
    while value >> _BITS:
        value >>= _BITS
        groups.append(value & _MASK)
    return groups


def _joined(groups: list[int]) -> list[int]:
    return [group | _MORE for group in groups[:-1]] + groups[-1:]


def write_exception_table(entries: Iterable[Entry]) -> bytes:
    table = bytearray()
    for start, end, handler, depth, pushes_place in entries:
        first = len(table)
        for value in (start // 2, (end - start) // 2, handler // 2, depth << 1 | pushes_place):
            table.extend(_joined(_groups(value)[::-1]))
        table[first] |= _ENTRY_START
    return bytes(table)


def line_entries(size: int, line_change: int | None = None) -> bytes:
    """Line table entries for `size` bytes of code, which have no line at all unless one is given."""
    table = bytearray()
    for units_left in range(size // 2, 0, -_MOST_UNITS):
        kind = _NO_PLACE if line_change is None else _NO_COLUMNS
        table.append(_ENTRY_START | kind << 3 | (min(units_left, _MOST_UNITS) - 1))
        if line_change is not None:
            table.extend(_joined(_groups(-line_change << 1 | 1 if line_change < 0 else line_change << 1)))
            line_change = 0
    return bytes(table)
