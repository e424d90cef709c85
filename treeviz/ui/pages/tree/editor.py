"""This tab edits the tree at its selected node.

An answer to a practice question is edited in the same way, but without scores, and is then marked.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st

from treeviz.data.matching import encoded
from treeviz.data.schema import Schema
from treeviz.draw.marks import Marks
from treeviz.draw.scenes.rows import Purpose
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.resolving import resolve
from treeviz.engine.splits import Split, Threshold, values_present
from treeviz.errors import TreevizError
from treeviz.explain import building
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, msg, msg_as, tr
from treeviz.phrase import report as texts
from treeviz.phrase import words
from treeviz.phrase.document import Paragraph
from treeviz.phrase.numbers import leaf_count
from treeviz.phrase.targets import wording
from treeviz.ui.pages.tree import answer
from treeviz.ui.server import session
from treeviz.ui.widgets import canvas, controls, display, downloads, rows, tree_in_use
from treeviz.ui.widgets.controls import bound, controlled, pick, setter
from treeviz.ui.widgets.rows import SplitEditing
from treeviz.workspace.actions import tree_editing, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.actions.tree_editing import Workbench
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.study import Study

CUT_HEIGHT = 380


def _headline(study: Study) -> Text:
    if not study.tree.splits:
        return msg("Grow a tree yourself: choose the first split, and see its score before you commit.")
    if not study.differs_from_algorithm:
        return msg("Select a node, and change its split, make it a leaf or grow on from it.")
    rival, target_words = study.grow(study.algorithms_recipe).tree, wording(study.schema)
    yours, theirs = (target_words.score(study.score(tree, study.parts.training)) for tree in (study.tree, rival))
    return msg(
        "Your tree has training {measure} {yours} with {leaves}. The algorithm's has {theirs} with {count}.",
        measure=target_words.score_name,
        yours=yours,
        leaves=leaf_count(study.tree.leaves),
        theirs=theirs,
        count=rival.leaves,
    )


def _typed_threshold(schema: Schema, feature: int, text: str, low: float, high: float) -> ManualSplit:
    """Return the split at a typed threshold, or raise an error unless it is from `low` to under `high`."""
    with suppress(TreevizError):  # The text may be no value of this column.
        if low <= (value := encoded(schema, {feature: text}).item(feature)) < high:
            return ManualSplit(feature, value, is_exact=True)
    fault = msg("To divide these rows, type a threshold from {low} to under {high}.")
    show = schema.features[feature].show
    raise TreevizError(fault.given(low=show(low), high=show(high)))


def _threshold_field(report: NodeReport, split: Threshold, take: Callable[[ManualSplit], Action]) -> None:
    schema, ends = report.tree.schema, values_present(report.values(split.feature))[[0, -1]].tolist()
    feature = schema.features[split.feature]

    def typed(text: str) -> Action:
        return Action(
            take(ManualSplit.from_split(split)).name,
            lambda study: take(_typed_threshold(schema, split.feature, text, *ends)).apply(study),
        )

    shown = feature.as_typed(split.shown) if feature.read_as == "number" else feature.show(split.shown)
    st.text_input(tr("Threshold"), label_visibility="collapsed", width=110, **controlled("threshold", shown, typed))


def _score(study: Study, report: NodeReport, split: Split) -> None:
    score = words.score(report.scale, report.scale.of(report.calculation(split)))
    if report.scale.is_remainder or report.scale.by_significance:  # which is stated as its p
        verdict = msg("This split scores {score} (lower is better).", score=score)
    else:
        verdict = msg("This split scores {score} (higher is better).", score=score)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        display.show(Paragraph(verdict))
        st.toggle(tr("Hint"), **bound("hint", study.view.hint))
    if study.view.hint:
        display.show(Paragraph(texts.hint(report), "notice"))


def _splitting(bench: Workbench, report: NodeReport, cut: ManualSplit) -> None:
    """Draw the controls that split the selected node.

    A move of the node's own split is kept at once. Any other split is only tried until the visitor presses its button.
    """
    schema, way, own = bench.tree.schema, bench.tree.branches_to(report.index), report.node.split
    is_own = own is not None and cut == ManualSplit.from_split(own)
    split = own if is_own else resolve(report.training, cut, report.frontier)
    assert split
    take = partial(tree_editing.apply_split, way) if is_own else tree_editing.try_split
    names = {k: msg("Split on {feature}", feature=schema.names[k]) for k in building.usable_features(report)}
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        pick(msg("Split on"), names, cut.feature, setter("feature"), label_visibility="collapsed")
        if split.as_threshold:
            _threshold_field(report, split.as_threshold, take)
        controls.button(msg("Make this split"), tree_editing.make_split(way), type="primary", disabled=split == own)
    if not bench.attempt:
        with st.container():
            _score(bench.study, report, split)
    buttons = []
    if isinstance(cut.at, tuple) and building.count_of_values(report, cut.feature) > 2:
        other = tree_editing.try_split(building.starting_split(report, cut.feature, is_binary=not cut.at))
        buttons.append((msg("A branch each") if cut.at else msg("Two groups"), partial(session.perform, other)))
    editing = SplitEditing(lambda moved: session.perform(take(moved)), tuple(buttons), is_binary=True)
    rows.show(report, split, Purpose.CUT, CUT_HEIGHT, editing, is_blind=bool(bench.attempt))
    if not bench.attempt:
        display.show(*texts.arithmetic(report, split), is_linked=True)


def _node_buttons(bench: Workbench, report: NodeReport) -> None:
    tree, path = bench.tree, bench.tree.branches_to(report.index)
    controls.button(msg("Make it a leaf"), tree_editing.make_leaf(path), disabled=not report.node.children)
    if not bench.attempt:
        can_grow = any(tree.nodes[index].is_mixed_leaf for index in tree.below(report.index))
        controls.button(msg("Grow on from here"), tree_editing.grow_below(path), disabled=not can_grow)


def show(study: Study) -> None:
    with st.container():
        bench = Workbench.of(study)
        attempt, report = bench.attempt, study.report(bench.grown, bench.selected)
        judgements = answer.marking(bench, attempt) if attempt else []
        display.lead(answer.headline(attempt, judgements) if attempt else _headline(study))
    is_settled = attempt is not None and attempt.is_settled
    picture, choices = st.columns([6, 5], gap="medium")
    with picture:
        notes = answer.notes(judgements)
        wrong = [index for index, note in notes.items() if note.tone]
        keep = [*wrong[:3], *tree_editing.open_leaves(bench.tree)[:1]]
        marks, details = Marks(bench.selected, notes=notes), None if attempt else bench.grown.training
        drawn = canvas.show("tree", bench.tree, Space(560, 540), marks, setter("node"), details=details, keep=keep)
        with st.container(horizontal=True, key="tree-actions"):
            if not is_settled:
                _node_buttons(bench, report)
            if attempt:
                answer.buttons(bench, attempt, judgements)
            else:
                tree_in_use.start_menu(study, msg_as("a tree", "Start from"))
                downloads.menu("tree", drawn, study, bench.grown, is_small=True)
                controls.button(
                    msg("Done"), view_actions.change_view(tab="scores", feature=None), icon=":material/check:"
                )
    with choices:
        with st.container():
            if attempt:
                answer.remarks(attempt, report, judgements)
            display.aside(texts.node_summary(bench.tree, report.index))
        if is_settled:
            return
        if report.is_mixed and (cut := bench.trial(report)):
            _splitting(bench, report, cut)
        elif report.is_mixed:
            display.aside(msg("No feature has two values here, so this leaf cannot be split."))
        elif not attempt:
            display.show(Paragraph(texts.headline(report), "notice"))
