"""This module lists a node's surrogates, and says which of them a row has followed."""

from treeviz.engine.splits import NO_BRANCH
from treeviz.engine.surrogates import Surrogate, larger_side
from treeviz.engine.tree import Tree
from treeviz.messages import Text, msg, sentences
from treeviz.phrase import words
from treeviz.phrase.document import Block, Grid, Heading, Paragraph
from treeviz.phrase.numbers import number


def condition(tree: Tree, surrogate: Surrogate, branch: int) -> Text:
    """State the condition on which a surrogate sends a row down one of its node's branches."""
    split = surrogate.split
    return words.condition(tree.schema.features[split.feature], split.condition(branch ^ surrogate.is_reversed))


def listing(tree: Tree, index: int) -> list[Block]:
    node = tree.nodes[index]
    if node.split is None or node.surrogates is None:
        return []
    side = larger_side([tree.nodes[child].weight for child in node.children])
    if node.surrogates:
        first = msg("A row without {feature} follows the first of these that it has a value for.")
    else:
        first = msg("No other feature can stand in for {feature} here.")
    if side == NO_BRANCH:
        last = msg("Any row that is left stops here, since the sides are equal.")
    else:
        last = msg(
            "Any row that is left takes the larger side, “{branch}”.",
            branch=words.branch(tree.schema, node.split, side),
        )
    blocks: list[Block] = [
        Heading(msg("Surrogate splits")),
        Paragraph(sentences(first.given(feature=words.feature_name(tree.schema, node.split.feature)), last), "aside"),
    ]
    if not node.surrogates:
        return blocks
    header = [
        msg("Goes to “{branch}” if", branch=words.branch(tree.schema, node.split, 0, 3, 20)),
        msg("Agreement"),
        msg("Adjusted"),
    ]
    rows = [[condition(tree, each, 0), number(each.agreement), number(each.adjusted)] for each in node.surrogates]
    meaning = msg(
        "Agreement is the share of the rows that it sends the same way as the split. Adjusted, it is 0 for taking the "
        "larger side every time, and 1 for a perfect copy."
    )
    return [*blocks, Grid(header, rows, [1, 2], is_prose=True), Paragraph(meaning, "aside")]
