"""The places in one frame at which new code could take over, nearest to the crash first."""

from __future__ import annotations

from typing import Iterator, NamedTuple

from . import variables
from .flow import Node, reach, starts_line
from .forks import Obstacle
from .frames import Paused
from .loops import loops_of
from .pairing import Pairing


class Point(NamedTuple):
    depth: int  # of the frame in the crash's stack: the frames inside it are discarded
    old: Node
    new: Node
    region: frozenset[Node]  # all that may have run between here and the crash
    forgotten: frozenset[str]  # the variables that this wrote, and that are not needed again


def points_in(depth: int, paused: Paused, pairing: Pairing) -> Iterator[Point | Obstacle]:
    """The nearest point, then those that begin a line. An Obstacle stands for one that a variable rules out."""
    place = paused.node
    too_late = pairing.after_change(place)
    is_nearest = True
    for node, region, low in _growing_regions(paused, place):
        entry = pairing.entry_point(node)
        if entry is None or node in too_late or low < len(node.stack) or not (is_nearest or starts_line(node)):
            continue
        is_nearest = False
        written = variables.written(region, len(node.stack))
        needed = sorted(name for name in written if _is_needed(pairing, node, entry, name))
        if needed:
            yield Obstacle(f"`{needed[0]}` was assigned before the crash at {paused.place}, and its old value is gone")
        else:
            yield Point(depth, node, entry, frozenset(region), frozenset(written))


def statement_start(paused: Paused) -> Node | None:
    """The first node of the line at which the frame stands, or of the statement that the line continues."""
    for node, _, low in _growing_regions(paused, paused.node):
        if (
            starts_line(node)
            and low >= len(node.stack)
            and not any(kind.startswith("LOAD_") and kind != "LOAD_SPECIAL" for kind in node.stack)
        ):
            return node
    return None


def _is_needed(pairing: Pairing, old: Node, new: Node, name: str) -> bool:
    return variables.is_needed(pairing.old, old, name) or variables.is_needed(pairing.new, new, name)


def _growing_regions(paused: Paused, place: Node) -> Iterator[tuple[Node, set[Node], int]]:
    """Each node that was surely run before `place`, what lies between, and the lowest slot touched there."""
    region = {place}
    low = place.low
    previous = None
    for dominator in loops_of(paused.flow).dominators(place):
        if previous is not None:
            added = _between(dominator, previous, region)
            if any(_yields(node) for node in added):
                return
            region |= added
            caught = [node.catch_depth for node in added if node.handler in region]
            low = min([low, *caught, *(node.low for node in added)])
        yield dominator, region, low
        previous = dominator


def _between(first: Node, last: Node, known: set[Node]) -> set[Node]:
    return reach(last.previous, lambda node: [] if node is first or node in known else node.previous) - known


def _yields(node: Node) -> bool:
    """A `yield` of the frame's own. Whether an `await` or a `yield from` was suspended shows in the rerun."""
    is_delegated = any(other.instruction.op == "SEND" for other in node.previous)
    return node.instruction.op == "YIELD_VALUE" and not is_delegated
