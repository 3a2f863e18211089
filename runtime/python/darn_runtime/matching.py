"""Which routine of a new version stands for which of the old."""

from __future__ import annotations

from types import CodeType
from typing import AbstractSet, Callable

from .flags import STAR_ARGUMENTS, SUSPENDS
from .instructions import parameters
from .pairing import Pairing
from .versions import Routine

# Before 3.12 these are functions, but they run where they stand.
COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>")


def match(old: Routine, new: Routine) -> dict[Routine, Routine]:
    matches = {old: new}
    for name in {child.reference.co_name for child in old.children}:
        for old_child, new_child in _pair_namesakes(_named(old, name), _named(new, name)):
            matches.update(match(old_child, new_child))
    return matches


def _named(parent: Routine, name: str) -> list[Routine]:
    return [child for child in parent.children if child.reference.co_name == name]


def _pair_namesakes(old: list[Routine], new: list[Routine]) -> list[tuple[Routine, Routine]]:
    if len(old) == len(new):
        return list(zip(old, new))
    pairs: list[tuple[Routine, Routine]] = []
    for line in {routine.reference.co_firstlineno for routine in old}:
        old_here = [routine for routine in old if routine.reference.co_firstlineno == line]
        new_here = [routine for routine in new if routine.reference.co_firstlineno == line]
        if len(old_here) == len(new_here):
            pairs += zip(old_here, new_here)
        else:
            pairs += [(one, other) for one in old_here for other in new_here if one.is_like(other)]
    return pairs


def can_take_over(old: Routine, new: Routine) -> bool:
    """Whether a call that began in the old code has all that the new code starts with."""
    kind = SUSPENDS | STAR_ARGUMENTS
    one, other = old.reference, new.reference
    is_called_alike = parameters(one) == parameters(other) and one.co_flags & kind == other.co_flags & kind
    return is_called_alike and set(other.co_freevars) <= set(one.co_freevars)


def pair(
    old: Routine,
    new: Routine,
    counterpart: Callable[[Routine], Routine | None],
    skipped: AbstractSet[int] = frozenset(),
) -> Pairing:
    def is_same_nested(one: CodeType, other: CodeType) -> bool:
        return counterpart(old.version.routines[id(one)]) is new.version.routines[id(other)]

    settled = new.version.settled_lines if old.parent is None else skipped
    return Pairing(old.flow, new.flow, new.version.lines_kept_from(old.version), is_same_nested, settled)
