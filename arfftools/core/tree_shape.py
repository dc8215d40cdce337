"""A tree that is given as each node's parent. Parents come before their children, and a root's is -1."""

from collections.abc import Sequence


def children_of(parents: Sequence[int]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in parents]
    for node, parent in enumerate(parents):
        if parent >= 0:
            children[parent].append(node)
    return children


def leaves_under(parents: Sequence[int]) -> list[int]:
    """How many leaves each node has below it. A leaf counts itself."""
    leaves = [0] * len(parents)
    for node in reversed(range(len(parents))):
        leaves[node] = leaves[node] or 1
        if parents[node] >= 0:
            leaves[parents[node]] += leaves[node]
    return leaves
