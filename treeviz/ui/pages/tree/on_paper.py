"""This module prints the Tree page's tabs for a lecture's handout."""

from collections.abc import Callable
from functools import wraps

import numpy as np

from treeviz.draw.charts.targets import target_charts
from treeviz.engine.best_first import growth_order
from treeviz.engine.tree import Reason
from treeviz.export import printing, worksheets
from treeviz.phrase.document import Paragraph
from treeviz.phrase.report import WHICH_FEATURE, chance, explanation, node_summary, titled_arithmetic
from treeviz.teach import solutions
from treeviz.ui.widgets import downloads, node
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout


def _question(study: Study, index: int, answer: Printout) -> Printout:
    """Print what the classroom sees while it is asked about a node, and hold the answer back."""
    tree, order = study.tree, growth_order(study.tree)
    rows = study.grown.training.table.take(np.sort(study.report(study.grown, index).frontier.rows))
    question = [Paragraph(WHICH_FEATURE, "task"), Paragraph(node_summary(tree, index)), *worksheets.rows_of(rows)]
    so_far = [printing.figure(printing.fitted(tree.cut(order[order.index(index) :], Reason.OPEN)))] if index else []
    return Printout([printing.blocks(question), *so_far], held_back=answer.parts)


def _held_back_if_asked(print_answer: Callable[[Study], Printout]) -> Callable[[Study], Printout]:
    @wraps(print_answer)
    def print_view(study: Study) -> Printout:
        index, answer = study.selected(study.tree), print_answer(study)
        return _question(study, index, answer) if study.view.room and study.tree.nodes[index].children else answer

    return print_view


def _node(study: Study) -> list[str]:
    report = study.selected_report
    return [downloads.printed_tree(study, study.tree, keep=[report.index]), printing.blocks(explanation(report, []))]


@_held_back_if_asked
def scores(study: Study) -> Printout:
    report = study.selected_report
    has_curve = report.node.rows and len(study.schema.classes) != 1
    return Printout(_node(study), [target_charts(study.schema).of_node(report)] if has_curve else [])


@_held_back_if_asked
def rows(study: Study) -> Printout:
    return Printout(_node(study))


@_held_back_if_asked
def calculation(study: Study) -> Printout:
    report = study.selected_report
    if not (split := node.chosen_split(report, study.view.feature)):
        return Printout(_node(study))
    tested = chance(report, split) if study.view.chance else []
    return Printout.of(Paragraph(node_summary(study.tree, report.index)), *titled_arithmetic(report, split), *tested)


def growth(study: Study) -> Printout:
    figure = downloads.printed_tree(study, study.tree, keep=[study.selected(study.tree)])
    finished = Printout([figure, printing.blocks([solutions.rules(study.tree)])])
    to_come = growth_order(study.tree)[study.view.step or 0 :]
    return _question(study, to_come[0], finished) if study.view.room and to_come else finished
