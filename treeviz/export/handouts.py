"""This module writes the handout in which every split of a tree is worked out."""

import pandas as pd

from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.report import NodeReport
from treeviz.export import printing
from treeviz.export.printing import section
from treeviz.messages import Text, msg, sentences
from treeviz.phrase import words
from treeviz.phrase.document import Block, Bullets, Heading, Paragraph
from treeviz.phrase.numbers import leaf_count, row_count
from treeviz.phrase.report import explanation, leaf_headline, node_summary, titled_arithmetic
from treeviz.phrase.tables import frame_grid

MAX_ROWS = 40
MAX_CALCULATIONS = 40  # shared among the splits


def _split_parts(step: int, report: NodeReport, leaves: list[int], max_calculations: int) -> list[str]:
    tree, splits = report.tree, list(report.best_splits.values())
    asked = report.node.split
    assert asked
    calculations = [printing.blocks(titled_arithmetic(report, split)) for split in splits[:max_calculations]]
    after: list[Block] = []
    if len(splits) > max_calculations:
        after.append(Paragraph(msg("The other features are scored in the same way."), "aside"))
    if leaves:
        after += [
            Heading(msg("Branches that end here")),
            Bullets([sentences(node_summary(tree, k), leaf_headline(tree, k)) for k in leaves]),
        ]
    title = msg("Split {step}: {split}", step=step, split=words.question(tree.schema, asked))
    return [section(title, explanation(report, [])), printing.side_by_side(*calculations), printing.blocks(after)]


def derivation(name: Text, frame: pd.DataFrame, training: Training, tree: Tree) -> str:
    """Return a page with the table, the picture of the tree, and the calculation of each split in that picture."""
    picture = printing.fitted(tree, details=training)
    asking = [index for index in tree.depth_first() if picture.shown.get(index)]
    size: Text = msg("{leaves}, depth {depth}.", leaves=leaf_count(tree.leaves), depth=tree.depth)
    if len(picture.shown) < len(tree):
        cut = msg(
            "This handout is cut to its top levels: {count} of {total:,} nodes.",
            count=len(picture.shown),
            total=len(tree),
        )
        size = sentences(size, cut)
    asked = {tree.schema.names[split.feature] for index in asking if (split := tree.nodes[index].split)}
    needed = {tree.schema.target.name, *asked, *filter(None, [tree.schema.count])}
    rows = [frame_grid(frame, MAX_ROWS, needed), *printing.first_rows(MAX_ROWS, len(frame))]
    parts = [
        section(msg("The table"), rows, is_unbroken=False),
        section(msg("The tree"), [Paragraph(size)], printing.figure(picture)),
    ]
    for step, index in enumerate(asking, 1):
        leaves = [child for child in picture.shown[index] if not tree.nodes[child].children]
        parts += _split_parts(step, NodeReport(training, tree, index), leaves, MAX_CALCULATIONS // len(asking))
    if not asking:
        parts.append(section(msg("No split"), explanation(NodeReport(training, tree, 0), [])))
    about = msg(
        "{recipe}, grown on {rows}. Scores are rounded to three decimals.",
        recipe=words.recipe_name(tree.recipe),
        rows=row_count(training.table.size),
    )
    title = msg("{table}: the tree, split by split", table=name)
    return printing.page(title, [printing.heading(title, about), *parts])
