"""Dominators and loops of a flow graph."""

from __future__ import annotations

from typing import Iterator

from .flow import Flow, Node, reach


class Loops:
    def __init__(self, flow: Flow) -> None:
        order = _reverse_postorder(flow.entry)
        self._rank = {node: rank for rank, node in enumerate(order)}
        self._dominator = {flow.entry: flow.entry}
        self._find_dominators(order[1:])
        self.back_edges = {
            (node, head) for node in order for head in node.successors() if self._rank[head] <= self._rank[node]
        }
        self.heads = {head for _, head in self.back_edges}
        self._bodies: dict[Node, set[Node]] = {}

    def _find_dominators(self, order: list[Node]) -> None:
        """Cooper, Harvey and Kennedy's iteration."""
        has_changed = True
        while has_changed:
            has_changed = False
            for node in order:
                common, *others = [other for other in node.previous if other in self._dominator]
                for other in others:
                    common = self._meet(common, other)
                has_changed = has_changed or self._dominator.get(node) is not common
                self._dominator[node] = common

    def _meet(self, one: Node, other: Node) -> Node:
        while one is not other:
            if self._rank[one] > self._rank[other]:
                one = self._dominator[one]
            else:
                other = self._dominator[other]
        return one

    def dominators(self, node: Node) -> Iterator[Node]:
        """The nodes that every path to this one passes, itself first and the entry last."""
        yield node
        while self._dominator[node] is not node:
            node = self._dominator[node]
            yield node

    def body(self, head: Node) -> set[Node]:
        if head not in self._bodies:
            tails = [tail for tail in head.previous if (tail, head) in self.back_edges]
            self._bodies[head] = reach([head, *tails], lambda node: () if node is head else node.previous)
        return self._bodies[head]

    def heads_around(self, node: Node) -> list[Node]:
        """The heads of the loops that hold a node, innermost first."""
        heads = [head for head in self.heads if node in self.body(head)]
        return sorted(heads, key=lambda head: -self._rank[head])


def _reverse_postorder(entry: Node) -> list[Node]:
    order = []
    seen = {entry}
    path = [(entry, iter(entry.successors()))]
    while path:
        node, successors = path[-1]
        following = next((other for other in successors if other not in seen), None)
        if following is None:
            order.append(node)
            path.pop()
        else:
            seen.add(following)
            path.append((following, iter(following.successors())))
    return order[::-1]


def loops_of(flow: Flow) -> Loops:
    loops: Loops | None = vars(flow).get("loops")
    if loops is None:
        loops = vars(flow)["loops"] = Loops(flow)
    return loops
