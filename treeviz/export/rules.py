"""This module writes a tree as plain text: as an outline, or as one rule for each leaf."""

from treeviz.engine.tree import Tree
from treeviz.explain.conditions import every_rule
from treeviz.explain.leaves import Leaves
from treeviz.messages import Text, msg
from treeviz.phrase import words
from treeviz.phrase.escape import printable
from treeviz.phrase.leaves import LeafWords
from treeviz.phrase.numbers import node_size
from treeviz.phrase.targets import prediction, wording

MAX_INDENT = 40


def _noted(text: Text, note: Text) -> Text:
    return msg("{text}  ({note})", text=text, note=note)


def _outcome(tree: Tree, index: int) -> Text:
    node = tree.nodes[index]
    if not node.rows:
        return _noted(prediction(tree, index), msg("no rows"))
    fit = msg("{size}, {fit}", size=node_size(tree, index), fit=wording(tree.schema).fit(tree, node))
    return _noted(prediction(tree, index), fit)


def outline(tree: Tree) -> str:
    """Write an indented line for each node. Each line starts with the node's number, which `explain` takes."""
    texts: dict[int, Text] = {0: tree.schema.target.name}
    lines = []
    for index in tree.depth_first():
        node, depth = tree.nodes[index], int(tree.depths[index])
        for position, child in enumerate(node.children):
            assert node.split
            texts[child] = words.condition(
                tree.schema.features[node.split.feature], node.split.condition(position), words.EVERY_CATEGORY
            )
        text = texts.pop(index)
        line = _noted(text, node_size(tree, index)) if node.children else words.titled(text, _outcome(tree, index))
        deeper = msg("(depth {depth}) ", depth=depth) if depth > MAX_INDENT else ""
        indent = f"{'|  ' * min(depth, MAX_INDENT)}{deeper}"
        lines.append(printable(f"{indent}[{index}] {line}"))
    return "\n".join(lines)


def rules(tree: Tree) -> str:
    """Write a line for each leaf, with thresholds that hold for any number."""
    conditions, target, lines = every_rule(tree), tree.schema.target.name, []
    for index in tree.leaves_in_order():
        rule = words.rule(tree.schema, conditions[index], words.EVERY_CATEGORY)
        line = msg("IF {rule} THEN {target} = {outcome}") if index else msg("ALWAYS {target} = {outcome}")
        lines.append(printable(line.given(rule=rule, target=target, outcome=_outcome(tree, index))) + "\n")
    return "".join(lines)


def _paragraph(leaf_words: LeafWords, leaf: int) -> list[Text]:
    tree = leaf_words.leaves.tree
    target, outcome = tree.schema.target.name, _outcome(tree, leaf)
    if not leaf:
        return [leaf_words.name(leaf), msg("ALWAYS {target} = {outcome}", target=target, outcome=outcome)]
    first, *others = leaf_words.conditions(leaf)
    return [
        leaf_words.name(leaf),
        msg("IF   {condition}", condition=first),
        *(msg("AND  {condition}", condition=each) for each in others),
        msg("THEN {target} = {outcome}", target=target, outcome=outcome),
    ]


def rules_to_read(leaves: Leaves, title: Text) -> str:
    """Write a paragraph for each leaf, under its name if it has one, in the words that the picture uses."""
    leaf_words = LeafWords(leaves)
    paragraphs = [[title], *(_paragraph(leaf_words, leaf) for leaf in leaves.tree.leaves_in_order())]
    return "\n".join("".join(f"{printable(line)}\n" for line in lines if line) for lines in paragraphs)
