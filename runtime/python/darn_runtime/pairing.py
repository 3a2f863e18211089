"""Matches the old and the new code of one function, node for node.

Both are walked in step from their entries. Where they part is a divergence; the walk takes up again at the
next line that the patch left alone. At a pair, the old frame's stack is a valid stack for the new code.
"""

from __future__ import annotations

from types import CodeType
from typing import AbstractSet, Callable, Iterator, Tuple

from .flow import TRY, Flow, Node, reach, starts_line
from .loops import loops_of

Pair = Tuple[Node, Node]


class Pairing:
    def __init__(
        self,
        old: Flow,
        new: Flow,
        kept_lines: AbstractSet[int],
        is_same_nested: Callable[[CodeType, CodeType], bool],
        settled_lines: AbstractSet[int],
    ) -> None:
        """`settled_lines` are those whose change is made by other means."""
        self.old, self.new = old, new
        self._is_same_nested = is_same_nested
        self._settled = settled_lines
        self._partners: dict[Node, list[Node]] = {}
        self._sources: dict[Pair, list[Pair]] = {}
        self._divergent: list[Pair] = []
        self._overlooked: set[Node] = set()
        self.reguarded: set[Node] = set()  # old nodes that the patch puts into a `try`, or takes out of one
        self._walk((old.entry, new.entry))
        for pair in self._line_pairs(kept_lines):
            self._take_up(*pair)
        self.divergences = {old_node for old_node, _ in self._divergent}

    def partner(self, node: Node) -> Node | None:
        """None if there is none, or if which it is depends on the path taken."""
        partners = self._partners.get(node, ())
        return partners[0] if len(partners) == 1 else None

    def entry_point(self, node: Node) -> Node | None:
        """Where the new code can take over from a frame that is about to run `node`."""
        partner = self.partner(node)
        if partner is None or node.instruction.op == "POP_EXCEPT":  # there the saved exception may have been moved
            return None
        return partner if partner.instruction.can_start and node.instruction.can_start else None

    def crossings(self) -> set[Node]:
        """For a frame still in the old code, the last places to change over before each divergence."""
        crossings = set()
        seen = set(self._divergent)
        pending = list(seen)
        while pending:
            pair = pending.pop()
            if self.entry_point(pair[0]):
                crossings.add(pair[0])
                continue
            sources = [source for source in self._sources[pair] if source not in seen]
            seen.update(sources)
            pending += sources
        return crossings

    def after_change(self, place: Node) -> set[Node]:
        """The nodes that come after changed code, for a frame at `place`.

        Earlier turns of the loops around it do not count: like earlier calls, they are finished work.
        """
        loops = loops_of(self.old)
        heads = loops.heads_around(place)
        near = loops.body(heads[-1]) if heads else set()
        changed = self.divergences - self._overlooked
        # A `while` test or a `finally` is compiled more than once, and a copy further off belongs to an earlier turn.
        nearest = next((node for node in loops.dominators(place) if node in changed), None)
        if nearest:
            changed = {node for node in changed if node is nearest or not _are_copies(node, nearest)}
        changed = {
            node for node in changed if node in near or not any(_are_copies(node, each) for each in changed & near)
        }
        return self._after(changed, heads)

    def overlook_all_but(self, divergences: set[Node]) -> None:
        self._overlooked |= self.divergences - divergences

    def overlook_before(self, place: Node) -> None:
        heads = loops_of(self.old).heads_around(place)
        self._overlooked |= {node for node in self.divergences if place in self._after({node}, heads)}

    def _after(self, nodes: set[Node], heads: list[Node]) -> set[Node]:
        back_edges = loops_of(self.old).back_edges

        def step(node: Node) -> list[Node]:
            return [other for other in node.successors() if other not in heads or (node, other) not in back_edges]

        return reach([other for node in nodes for other in step(node)], step)

    def _line_pairs(self, kept_lines: AbstractSet[int]) -> Iterator[Pair]:
        new_starts = _line_starts(self.new, kept_lines)
        for key, old_nodes in _line_starts(self.old, kept_lines).items():
            if len(old_nodes) == len(new_starts.get(key, ())):
                yield from zip(old_nodes, new_starts[key])

    def _take_up(self, old: Node, new: Node) -> None:
        """Where code was inserted before a line, the line's first nodes are already paired with that."""
        while old in self._partners:
            if (old, new) in self._sources or len(old.next) != 1 or not self._is_same(old, new):
                return
            old, new = old.next[0], new.next[0]
            if starts_line(old):
                return
        self._walk((old, new))

    def _walk(self, start: Pair) -> None:
        pending: list[tuple[Pair, list[Pair]]] = [(start, [])]
        while pending:
            (old, new), source = pending.pop()
            pair = old, new = _skip(old, self._settled), _skip(new, self._settled)
            if pair in self._sources:
                self._sources[pair] += source
                continue
            self._sources[pair] = source
            self._partners.setdefault(old, []).append(new)
            if not self._is_same(old, new):
                self._divergent.append(pair)
                continue
            following = list(zip(old.next, new.next))
            if _guards(old) != _guards(new):
                self.reguarded.add(old)
            elif old.handler and new.handler:
                following.append((old.handler, new.handler))
            pending += [(other, [pair]) for other in following]

    def _is_same(self, old: Node, new: Node) -> bool:
        one, other = old.instruction, new.instruction
        if (one.op, one.key, len(old.next), len(old.stack)) != (other.op, other.key, len(new.next), len(new.stack)):
            return False
        return not isinstance(one.value, CodeType) or self._is_same_nested(one.value, other.value)


def _are_copies(one: Node, other: Node) -> bool:
    """Whether two nodes come from one piece of source, and not from two that are alike on one line."""
    line = one.instruction.line
    if (line, one.instruction.op, one.instruction.key) != (
        other.instruction.line,
        other.instruction.op,
        other.instruction.key,
    ):
        return False

    def along_line(node: Node) -> list[Node]:
        return [later for later in node.next if later.instruction.line == line]

    return one not in reach([other], along_line) and other not in reach([one], along_line)


def _guards(node: Node) -> list[int]:
    """The stack depths that the handlers around a node keep, innermost first."""
    depths: list[int] = []
    while node.handler and len(depths) < 100:
        depths.append(node.catch_depth)
        node = node.handler
    return depths


def _skip(node: Node, lines: AbstractSet[int]) -> Node:
    if node.instruction.line not in lines:
        return node
    reached = reach([node], lambda other: other.next if other.instruction.line in lines else ())
    beyond = [other for other in reached if other.instruction.line not in lines]
    return min(beyond, key=lambda other: other.instruction.offset, default=node)


def _line_starts(flow: Flow, lines: AbstractSet[int]) -> dict[object, list[Node]]:
    starts: dict[object, list[Node]] = {}
    for node in flow.nodes:
        if node.instruction.line in lines and starts_line(node):
            handling = tuple((block.kind, block.level) for block in node.blocks if block.kind != TRY)
            starts.setdefault((node.instruction.line, node.stack, handling), []).append(node)
    return starts
