"""A whole tree as HTML that folds without scripts."""

import html

from arfftools.core.plurals import counted
from arfftools.core.printable import printable
from arfftools.core.tree_shape import children_of, leaves_under
from arfftools.report.blocks import TreeDrawing

# Browsers stop nesting at 512 elements, and indents use up the page's width long before that.
_LEVELS_IN_A_PART = 25
_MOST_LEAVES_UNFOLDED = 40


def folded_tree(tree: TreeDrawing, name: str) -> str:
    """Branches that are too deep go on in further parts, which are linked by ids that start with `name`."""
    children, leaves = children_of(tree.parents), leaves_under(tree.parents)
    labels, edges = ([html.escape(printable(text)) for text in texts] for texts in (tree.labels, tree.edges))
    tops = [0]

    def branches(parent: int, level: int) -> str:
        lines = []
        for node in children[parent]:
            test, size = f"{labels[parent]} {edges[node]}", counted(leaves[node], "leaf", "leaves")
            if not children[node]:
                lines.append(f"<div>{test}: <b>{labels[node]}</b></div>")
            elif level == _LEVELS_IN_A_PART:
                tops.append(node)
                lines.append(f'<div>{test}: <a href="#{name}-{node}">{size} in part {len(tops)}</a></div>')
            else:
                # Unfolding a small branch, or a long chain, shows all of it at once.
                is_open = leaves[parent] <= _MOST_LEAVES_UNFOLDED or leaves[node] == leaves[parent] - 1
                summary = f'<summary>{test} <span class="small">({size})</span></summary>'
                lines.append(f"<details{' open' * is_open}>{summary}{branches(node, level + 1)}</details>")
        return "\n".join(lines) or f"<div><b>{labels[parent]}</b></div>"

    parts = []
    for number, top in enumerate(tops, 1):
        title = f"Part {number}" if top else f"The whole tree, with {counted(leaves[0], 'leaf', 'leaves')}"
        body = f'<section id="{name}-{top}">{branches(top, 1)}</section>'
        parts.append(f"<details><summary>{title}</summary>{body}</details>")
    if deeper := "".join(parts[1:]):
        deeper = f"<details><summary>Its deeper parts</summary>{deeper}</details>"
    return f'<div class="tree">{parts[0]}{deeper}</div>'
