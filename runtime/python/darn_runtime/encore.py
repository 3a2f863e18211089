"""Winds a loop over a list back to its earlier items, so that a rehearsal sees the inputs from before the crash too."""

from __future__ import annotations

import gc
import operator
from typing import Any

from . import native
from .frames import Paused
from .instructions import slot_names

_EARLIER_ITEMS = 24
_WINDABLE = ("list_iterator", "tuple_iterator", "str_ascii_iterator")
_WRAPPERS = (enumerate, zip, map, filter)


def wind_back(paused: Paused) -> bool:
    """For a frame that is about to take its next item. False if it has many items left, or none to go back to."""
    node = paused.flow.next_at(paused.frame.f_lasti - (paused.running.shift if paused.running else 0))
    if node is None or node.instruction.op != "FOR_ITER":
        return False
    iterator, *position = paused.stack(len(node.stack))[node.low :]
    if position and position[0] is not native.EMPTY:  # since 3.15 a list stays on the stack, with an index
        return native.lower_index(paused.frame, len(slot_names(paused.frame.f_code)) + node.low + 1, _EARLIER_ITEMS)
    sources = [each for each in _sources(iterator) if type(each).__name__ in _WINDABLE]
    sources = [each for each in sources if operator.length_hint(each) < _EARLIER_ITEMS and len(each.__reduce__()) > 2]
    for source in sources:
        source.__setstate__(max(0, source.__reduce__()[2] - _EARLIER_ITEMS))
    return bool(sources)


def _sources(iterator: Any) -> list[Any]:
    if not isinstance(iterator, (*_WRAPPERS, tuple)):
        return [iterator]
    return [source for inner in gc.get_referents(iterator) if inner is not iterator for source in _sources(inner)]
