"""Pages to print: each is one HTML file that needs no network."""

from collections.abc import Sequence

import pandas as pd

from treeviz.draw.drawing import FONT
from treeviz.draw.folding import fold
from treeviz.draw.picture import Picture
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, current_language, msg, sentences
from treeviz.phrase import words
from treeviz.phrase.document import STYLE, Block, Bullets, Heading, Paragraph, as_html
from treeviz.phrase.escape import for_html
from treeviz.phrase.numbers import leaf_count, row_count
from treeviz.phrase.report import explanation, leaf_headline, node_summary, titled_arithmetic
from treeviz.phrase.tables import frame_grid
from treeviz.teach import prompts
from treeviz.teach.exercises import Question

MOST_NODES = 31
MOST_ROWS = 40
MOST_CALCULATIONS = 40  # shared among the splits

_PRINT_STYLE = """
@page { margin: 16mm; }
body { font: 11pt var(--font); color: #1f2430; max-width: 180mm; margin: 2em auto; }
h1 { font-size: 18pt; margin: 0 0 0.3em; }
h2 { font-size: 13.5pt; margin: 1.2em 0 0.4em; border-bottom: 1px solid #888; break-after: avoid; }
figure { margin: 0.5em 0; text-align: center; break-inside: avoid; }
svg { max-width: 100%; max-height: 200mm; height: auto; }
.together { break-inside: avoid; }
.sums { display: grid; grid-template-columns: 1fr 1fr; gap: 1em 1.5em; font-size: 0.85em; margin: 1em 0; }
.sums > * { break-inside: avoid; min-width: 0; }
.room { height: 34mm; }
@media screen and (max-width: 640px) {
  body { margin: 1em; }
  .sums { grid-template-columns: 1fr; }
}
@media print {
  body { margin: 0; font-size: 10pt; print-color-adjust: exact; }
  .tv-grid { overflow: visible; }
}
"""


def _page(title: Text, about: Text, parts: Sequence[str]) -> str:
    return (
        f'<!doctype html>\n<html lang="{current_language()}"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{for_html(title)}</title><style>:root {{ --font: {FONT}; }}\n{STYLE}{_PRINT_STYLE}</style></head>\n"
        f"<body><h1>{for_html(title)}</h1>"
        f"{as_html([Paragraph(about, 'aside')])}\n{''.join(parts)}</body></html>\n"
    )


def _section(title: Text, blocks: Sequence[Block], after: str = "", is_unbroken: bool = False) -> str:
    look = ' class="together"' if is_unbroken else ""
    return f"<section{look}><h2>{for_html(title)}</h2>{as_html(blocks)}{after}</section>\n"


def _table(frame: pd.DataFrame) -> str:
    cut = Paragraph(msg("These are the first {count} of {total:,} rows.", count=MOST_ROWS, total=len(frame)), "aside")
    return _section(msg("The table"), [frame_grid(frame, MOST_ROWS), *[cut] * (len(frame) > MOST_ROWS)])


def _figure(picture: Picture) -> str:
    return f"<figure>{picture.svg}</figure>"


def _split(step: int, report: NodeReport, leaves: list[int], most_calculations: int) -> str:
    tree, splits = report.tree, list(report.best_splits.values())
    asked = report.node.split
    assert asked
    sums = "".join(as_html(titled_arithmetic(report, split)) for split in splits[:most_calculations])
    after: list[Block] = []
    if len(splits) > most_calculations:
        after.append(Paragraph(msg("The other features are scored in the same way."), "aside"))
    if leaves:
        after += [
            Heading(msg("Branches that end here")),
            Bullets([sentences(node_summary(tree, k), leaf_headline(tree, k)) for k in leaves]),
        ]
    title = msg("Split {step}: {split}", step=step, split=words.question(tree.schema, asked))
    return (
        _section(title, explanation(report, []), is_unbroken=True) + f'<div class="sums">{sums}</div>{as_html(after)}'
    )


def derivation(name: Text, frame: pd.DataFrame, training: Training, tree: Tree) -> str:
    picture = Picture(tree, fold(tree, MOST_NODES))
    asking = [index for index in tree.depth_first() if picture.shown.get(index)]
    size: Text = msg("{leaves}, depth {depth}.", leaves=leaf_count(tree.leaves), depth=tree.depth)
    if len(picture.shown) < len(tree):
        cut = msg(
            "This handout is cut to its top levels: {count} of {total:,} nodes.",
            count=len(picture.shown),
            total=len(tree),
        )
        size = sentences(size, cut)
    parts = [_table(frame), _section(msg("The tree"), [Paragraph(size)], _figure(picture), is_unbroken=True)]
    for step, index in enumerate(asking, 1):
        leaves = [child for child in picture.shown[index] if not tree.nodes[child].children]
        parts.append(_split(step, NodeReport(training, tree, index), leaves, MOST_CALCULATIONS // len(asking)))
    if not asking:
        parts.append(_section(msg("No split"), explanation(NodeReport(training, tree, 0), [])))
    about = msg(
        "{recipe}, grown on {rows}. Scores are rounded to three decimals.",
        recipe=words.recipe_name(tree.recipe),
        rows=row_count(training.table.size),
    )
    return _page(msg("{table}: the tree, split by split", table=name), about, parts)


def worksheet(name: Text, frame: pd.DataFrame, questions: Sequence[Question]) -> str:
    parts = [_table(frame)]
    for number, question in enumerate(questions, 1):
        path = question.decision_path
        room = (
            _figure(Picture(path.tree, fold(path.tree, MOST_NODES, keep=path.parts)))
            if path
            else '<div class="room"></div>'
        )
        blocks = [Paragraph(prompts.prompt(question)), *prompts.givens(question)]
        # The tree gives the other answers away, so it goes on a page of its own.
        parts += ['<div style="break-before: page"></div>'] * bool(path)
        parts.append(_section(msg("Question {number}", number=number), blocks, room, is_unbroken=True))
    return _page(
        msg("{table}: worksheet", table=name),
        msg("Name: ______________________   Give scores to three decimals."),
        parts,
    )


def answer_key(name: Text, questions: Sequence[Question]) -> str:
    parts = [
        _section(
            msg("Question {number}", number=number),
            [Paragraph(prompts.prompt(question)), *prompts.solution(question)],
            is_unbroken=True,
        )
        for number, question in enumerate(questions, 1)
    ]
    return _page(msg("{table}: answer key", table=name), msg("Scores are rounded to three decimals."), parts)
