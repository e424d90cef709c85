"""These panels explain the selected node by its calculation and its rows."""

from functools import partial

import pandas as pd
import streamlit as st

from treeviz.draw.scenes.rows import Purpose
from treeviz.engine.splits import Split
from treeviz.explain.report import NodeReport
from treeviz.files.writing import as_csv
from treeviz.messages import msg, tr
from treeviz.phrase import report as texts
from treeviz.phrase import significance
from treeviz.phrase.document import Heading, Paragraph, width_of
from treeviz.ui.server import session
from treeviz.ui.widgets import controls, display, preferences, rows
from treeviz.ui.widgets.controls import pick, setter
from treeviz.workspace.actions import view_actions
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.values import Asking

LINE_HEIGHT, GAP, BUTTONS_HEIGHT, SMALL_PLOT_HEIGHT = 22, 8, 46, 150  # pixels
LINE_LENGTH, MAX_LINES = 68, 3


def summary_height(report: NodeReport) -> int:
    """Estimate the height of the node's summary, in pixels."""
    text = texts.node_summary(report.tree, report.index)
    return GAP + LINE_HEIGHT * min(MAX_LINES, 1 + width_of(str(text)) // LINE_LENGTH)


def _summary(report: NodeReport) -> int:
    """Show the node's summary, and return its height."""
    display.show(Paragraph(texts.node_summary(report.tree, report.index)))
    return summary_height(report)


def chosen_split(report: NodeReport, feature: int | None) -> Split | None:
    """Return the best split of the feature that the visitor picked, or else the node's own split."""
    splits = report.best_splits
    return splits[feature] if feature is not None and feature in splits else next(iter(splits.values()), None)


def asked(report: NodeReport, height: int) -> None:
    """Show the node's rows without scores, so that the classroom can choose a split."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        height -= _summary(report)
        controls.button(msg("Reveal"), view_actions.change_view(room=Asking.REVEALED), type="primary")
    rows.show(report, None, Purpose.ASKED, height - BUTTONS_HEIGHT)


def _feature_choice(report: NodeReport, split: Split) -> None:
    features = display.feature_names(list(report.best_splits))
    names = {feature: msg("Calculate for {feature}", feature=name) for feature, name in features.items()}
    pick(msg("Feature to calculate for"), names, split.feature, setter("feature"), label_visibility="collapsed")


def _chance(report: NodeReport, split: Split) -> None:
    """Offer the split's test of significance, unless that is the calculation itself."""
    if report.scale.by_significance:
        return
    is_shown = session.current().view.chance
    st.toggle(str(significance.TITLE), **controls.bound("chance", is_shown))
    if is_shown:
        display.show(*texts.chance(report, split)[1:])


def presented(report: NodeReport) -> None:
    """Show the node's calculation line by line, for a presentation."""
    if not (split := chosen_split(report, session.current().view.feature)):
        _summary(report)
        return
    _feature_choice(report, split)
    with st.container(key="beside"):
        display.line_by_line(
            *texts.arithmetic(report, split), *(texts.chance(report, split) if session.current().view.chance else ())
        )


def worked_out(report: NodeReport, height: int) -> None:
    """Show the node's calculation. The rows stay in view while it scrolls, since its terms highlight them."""
    height -= _summary(report)
    split = chosen_split(report, session.current().view.feature)
    rows.show(report, split, Purpose.CALCULATION, SMALL_PLOT_HEIGHT)
    with st.container(
        height=height - rows.height_above_calculation(report, SMALL_PLOT_HEIGHT), border=False, key="calculation"
    ):
        if split:
            with st.container(horizontal=True, gap="xsmall"):
                _feature_choice(report, split)
                preferences.notation(session.current(), "calculation", is_titled=False, width=225)
            display.show(*texts.arithmetic(report, split), is_linked=True)
            _chance(report, split)
            display.show(*texts.alternatives(report, split.feature), is_linked=True)
        if report.candidates:
            display.show(Heading(msg("Every candidate")), texts.candidate_table(report))
        display.show(*texts.remarks(report))


def _rows_at(study: Study, report: NodeReport) -> pd.DataFrame:
    frontier = report.frontier
    frame = study.loaded.rows_of(report.training.table.take(frontier.rows))
    if (frontier.parts != 1).any():
        frame.insert(0, " " + tr("Weight here"), frontier.parts)  # No column of a table starts with a space.
    return frame.sort_index()


def listed(study: Study, report: NodeReport, height: int) -> None:
    """List the node's rows, with a button that downloads them."""
    height -= _summary(report)
    split = report.node.split and chosen_split(report, study.view.feature)
    rows.show(report, split, Purpose.LIST, height - BUTTONS_HEIGHT)
    if report.node.rows:
        make = partial(_rows_at, study, report)
        display.download(msg("Download as CSV"), lambda: as_csv(make()), "node-rows.csv", "text/csv", type="tertiary")
