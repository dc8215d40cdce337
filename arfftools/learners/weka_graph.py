"""The shape of a tree, from and to the dot text that Weka's tree viewer draws."""

import re

from arfftools.formats.arff.weka_text import weka_escaped

Outline = tuple[list[int], list[str], list[str]]

_STATEMENT = re.compile(r'^(N\w+)(?:->(N\w+))? \[label="((?:\\.|[^"\\])*)"', re.MULTILINE)
_NODE_NUMBER = re.compile(r"^\d+ ?: ")


def outline_of(graph: str) -> Outline | None:
    """Parents (-1 for the root), labels and incoming branches, with each parent before its children."""
    labels: dict[str, str] = {}
    branches: dict[str, tuple[str, str]] = {}
    for node, child, escaped in _STATEMENT.findall(graph):
        text = re.sub(r"\\(.)", lambda match: " " if match[1] in "nrt" else match[1], escaped).strip()
        if child:
            branches[child] = (node, text)
        else:
            labels[node] = text
    if len(labels) != len(branches) + 1:
        return None
    # REPTree and RandomTree number their nodes.
    is_numbered = all(_NODE_NUMBER.match(label) for label in labels.values())
    positions = {node: position for position, node in enumerate(labels)}
    return (
        [positions[branches[node][0]] if node in branches else -1 for node in labels],
        [_NODE_NUMBER.sub("", label) if is_numbered else label for label in labels.values()],
        [branches[node][1] if node in branches else "" for node in labels],
    )


def dot_text(name: str, outline: Outline) -> str:
    """A tree whose nodes are in the order of its text, as J48 describes it."""
    parents, labels, branches = outline
    lines, inner = [], set(parents)
    for node, (parent, label, branch) in enumerate(zip(parents, labels, branches, strict=True)):
        if parent >= 0:
            lines.append(f'N{parent}->N{node} [label="{weka_escaped(branch)}"]\n')
        lines.append(
            f'N{node} [label="{weka_escaped(label)}" {"" if node in inner else "shape=box style=filled "}]\n'
        )
    return f"digraph {name} {{\n{''.join(lines)}}}\n"
