"""A tree as plain text: an outline, or one rule a leaf."""

from treeviz.engine.tree import Tree
from treeviz.explain.conditions import every_rule, of_branch
from treeviz.phrase import words
from treeviz.phrase.escape import printable

EVERY_CATEGORY = 10**9
DEEPEST_INDENT = 40


def _outcome(tree: Tree, index: int) -> str:
    node = tree.nodes[index]
    if not node.rows:
        detail = "no rows"
    elif tree.schema.is_regression:
        detail = f"{words.rows(tree, index)}, RMSE {words.quantity(node.spread)}"
    else:
        detail = f"{words.rows(tree, index)}, {words.percent(max(node.answer))} right"
    return f"{words.prediction(tree, index)}  ({detail})"


def outline(tree: Tree) -> str:
    """Each line starts with the number that `explain` takes."""
    texts = {0: tree.schema.target.name}
    lines = []
    for index in tree.depth_first():
        node, depth = tree.nodes[index], int(tree.depths[index])
        for position, child in enumerate(node.children):
            assert node.split
            texts[child] = words.condition(
                tree.schema.features[node.split.feature], of_branch(node.split, position), 12
            )
        end = f"  ({words.rows(tree, index)})" if node.children else f": {_outcome(tree, index)}"
        indent = "|  " * min(depth, DEEPEST_INDENT) + f"(depth {depth}) " * (depth > DEEPEST_INDENT)
        lines.append(printable(f"{indent}[{index}] {texts.pop(index)}{end}"))
    return "\n".join(lines)


def rules(tree: Tree) -> str:
    conditions, target, lines = every_rule(tree), tree.schema.target.name, []
    for index in (index for index in tree.depth_first() if not tree.nodes[index].children):
        start = f"IF {words.rule(tree.schema, conditions[index], EVERY_CATEGORY)} THEN" if index else "ALWAYS"
        lines.append(printable(f"{start} {target} = {_outcome(tree, index)}") + "\n")
    return "".join(lines)
