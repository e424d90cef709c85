"""These tabs take an ensemble apart, into one row's sum over the trees and one tree's calculation."""

from collections.abc import Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treeviz.draw import gallery as galleries
from treeviz.draw.marks import Marks
from treeviz.draw.scenes import terms
from treeviz.explain.gradients import GradientReport
from treeviz.explain.report import NodeReport
from treeviz.explain.rounds import GradientRound, XGBoostRound
from treeviz.explain.row_sum import RowSum
from treeviz.export import printing
from treeviz.messages import Text, msg, sentences, tr
from treeviz.phrase import forest, gradient_boosting, row_sum, words, xgboost
from treeviz.phrase.document import Paragraph
from treeviz.phrase.report import explanation, headline
from treeviz.phrase.sums import row_number
from treeviz.ui.pages.ensembles import settings
from treeviz.ui.server import session
from treeviz.ui.widgets import canvas, components, display, downloads, node
from treeviz.ui.widgets.controls import bound, controlled, pick, setter
from treeviz.workspace.actions import view_actions
from treeviz.workspace.derived.cache import Cache
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.state.values import Method

HEIGHT = 520


def number_arguments(study: Study, count: int) -> dict[str, Any]:
    """Return the keyword arguments for a widget that picks one of `count` trees by its number."""
    number = max(1, study.step(count))
    return controlled(f"member.{count}", number, lambda new: view_actions.change_view(step=new, node=None, folds=()))


def sum_of_row(ensembles: Ensembles) -> RowSum:
    return ensembles.study.cache.work(
        msg("Scoring"), RowSum.of, ensembles.model, ensembles.study.loaded.table, ensembles.row - 1, is_large=True
    )


def gallery(ensembles: Ensembles, count: int, chosen: int | None = None) -> None:
    """Show small pictures of the first `count` trees, or of later ones if that is needed to include `chosen`."""
    end = min(len(ensembles.model), max(count, (chosen or 0) + 1))
    shown = range(max(0, end - count), end)
    st.html(
        ensembles.study.cache.render(
            galleries.gallery, sum_of_row(ensembles), ensembles.output, shown, chosen, is_large=True
        )
    )


def _open(action: Mapping[str, Any]) -> None:
    session.update(tab="member", step=max(1, int(action["step"])), node=max(0, int(action["node"])), folds=())


def show_sum(cache: Cache, total: RowSum, last_row: int, output: int) -> DeltaGenerator:
    """Draw a row's sum over the trees, and return the container for any notes under its calculation."""
    working, lines = st.columns([2, 3], gap="medium")
    with working:
        number = row_number(total.row, 0)
        st.number_input(tr("Row (1 to {last:,})", last=last_row), 1, last_row, **bound("row", number, "ensemble"))
        settings.class_choice(total.model, output)
        display.show(*row_sum.calculation(total, output), *row_sum.the_row(total))
    with lines:
        scene = cache.render(terms.scene, total, output, is_large=True)
        components.mount("terms", "terms", scene | {"height": HEIGHT}, action=_open)
    return working.container(key="offstage-notes")


def one_row(study: Study) -> Text:
    ensembles = Ensembles(study)
    total = sum_of_row(ensembles)
    with show_sum(study.cache, total, len(study.loaded.table), ensembles.output):
        settings.notes(ensembles)
    return row_sum.headline(total)


def show_gradients(study: Study, report: GradientReport) -> None:
    """Write out XGBoost's arithmetic at a node, for its own split or for another feature's."""
    found, names = report.chosen(study.view.feature), report.tree.schema.names
    if found and len(report.candidates) > 1:
        features = (each.split.feature for each in report.candidates)
        titles = {feature: msg("Calculate for {feature}", feature=names[feature]) for feature in features}
        pick(
            msg("Feature to calculate for"),
            titles,
            found.split.feature,
            setter("feature"),
            label_visibility="collapsed",
        )
    if study.view.present:
        with st.container(key="beside"):
            display.line_by_line(*xgboost.arithmetic(report, found))
    else:
        display.show(*xgboost.explanation(report, found))


def _about_node(ensembles: Ensembles, index: int) -> None:
    round_, tree = ensembles.round if ensembles.is_boosted else None, ensembles.member.tree
    if isinstance(round_, XGBoostRound):
        display.aside(xgboost.about_picture(tree))
    elif isinstance(round_, GradientRound):
        display.show(gradient_boosting.node_value(round_, index))
        newton = msg("The splits are chosen by the means of r, but the picture shows the Newton steps.")
        target = msg("Its target, r, is each row's residual before this round.")
        display.aside(sentences(target, newton if ensembles.study.schema.classes else ""))
    elif round_:
        display.aside(msg("Each row counts by its weight in this round."))
    else:
        drawn = msg("The forest drew {features} to compete here.", features=forest.competitors(tree, index))
        twice = msg("A row that was drawn twice counts twice.")
        display.aside(sentences(drawn if tree.nodes[index].sampled else "", twice))


def _report(ensembles: Ensembles) -> NodeReport | GradientReport:
    grown, study = ensembles.member, ensembles.study
    if ensembles.method is Method.XGBOOST:
        return study.cache.get(GradientReport, grown.training, grown.tree, study.selected(grown.tree))
    return study.report(grown, study.selected(grown.tree))


def one_tree(study: Study) -> Text:
    ensembles = Ensembles(study)
    grown, count, report = ensembles.member, len(ensembles.model), _report(ensembles)
    picture, details = st.columns(2, gap="medium")
    with details:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = tr("Round") if ensembles.is_boosted else tr("Tree number")
            st.number_input(label, 1, count, **number_arguments(study, count))
            settings.class_choice(ensembles.model, ensembles.output)
        if isinstance(report, GradientReport):
            show_gradients(study, report)
        elif study.view.present:
            node.presented(report)
        else:
            node.worked_out(report, HEIGHT - 50)
    with picture:
        space, marks = Space(510, 430), Marks(report.index)
        drawn = canvas.show("forest-tree", grown.tree, space, marks, setter("node"), details=grown.training)
        with st.container(key="offstage-node"):
            with st.container(horizontal=True, wrap=False):
                with st.container():
                    _about_node(ensembles, report.index)
                downloads.menu("forest-tree", drawn, is_member=True, is_small=True)
            settings.notes(ensembles)
    title = msg("In the tree of round {number}") if ensembles.is_boosted else msg("In tree {number} of the forest")
    finding = xgboost.headline(report) if isinstance(report, GradientReport) else headline(report)
    return words.titled(title.given(number=ensembles.number()), finding)


def print_row(study: Study) -> Printout:
    ensembles = Ensembles(study)
    total = sum_of_row(ensembles)
    return Printout.of(
        Paragraph(row_sum.headline(total)), *row_sum.calculation(total, ensembles.output), *row_sum.the_row(total)
    )


def print_tree(study: Study) -> Printout:
    report = _report(Ensembles(study))
    if isinstance(report, GradientReport):
        blocks = xgboost.explanation(report, report.chosen(study.view.feature))
    else:
        blocks = explanation(report, list(report.best_splits.values())[:1])
    return Printout([printing.figure(printing.fitted(report.tree, [report.index])), printing.blocks(blocks)])
