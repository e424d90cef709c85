"""Growing a tree by hand."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from treeviz.draw.marks import Marks
from treeviz.draw.scenes.rows import Purpose
from treeviz.engine.cuts import Cut
from treeviz.engine.editing import cut_back, finish, move_cut, root_only, split_at
from treeviz.engine.splits import Split, Threshold
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree
from treeviz.explain import building
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, msg, shorten, tr
from treeviz.phrase import formulas, words
from treeviz.phrase import report as texts
from treeviz.phrase.document import Paragraph
from treeviz.phrase.numbers import leaf_count
from treeviz.phrase.targets import wording
from treeviz.ui import actions, canvas, controls, rows, session, widgets
from treeviz.ui.actions import Action
from treeviz.ui.controls import setting
from treeviz.ui.framing import Room
from treeviz.ui.panels import cutting, downloads, workspace
from treeviz.ui.rows import Cutting
from treeviz.ui.study import Grown, Study
from treeviz.ui.view import SETTINGS

CUT_HEIGHT = 400
ORIGIN = msg("the tree you built")


@dataclass(frozen=True)
class Workbench:
    grown: Grown
    selected: int
    keep: Callable[[Text, Tree, int | None], Action]  # a changed tree, under the change's name, with a node to select
    is_blind: bool = False  # it shows no scores

    @classmethod
    def of(
        cls, study: Study, grown: Grown, keep: Callable[[Text, Tree, int | None], Action], is_blind: bool = False
    ) -> "Workbench":
        bench = cls(grown, 0, keep, is_blind)
        return replace(bench, selected=study.selected(grown.tree, next(iter(bench.open_leaves), 0)))

    @property
    def training(self) -> Training:
        return self.grown.training

    @property
    def tree(self) -> Tree:
        return self.grown.tree

    @property
    def open_leaves(self) -> list[int]:
        return [index for index, each in enumerate(self.tree.nodes) if each.reason in (Reason.OPEN, Reason.LEAF_LIMIT)]

    def keeping(self, name: Text, tree: Tree, moves_on: bool = False) -> Action:
        """With no node named, the first open leaf is selected."""
        return self.keep(name, tree, None if moves_on else self.selected)


def workbench(study: Study) -> Workbench:
    if built := study.state.work.built:
        grown = study.on_rows(built)
    else:
        training = study.training(study.recipe.unpruned)
        grown = Grown(study.memory.recall(root_only, training), training, ORIGIN)
    return Workbench.of(
        study, grown, lambda name, tree, node: actions.build_tree(name, replace(grown, tree=tree), node)
    )


def _take(action: Action) -> None:
    session.perform(action)
    st.rerun()


def headline(study: Study, bench: Workbench) -> Text:
    if not bench.tree.splits:
        return msg("Grow a tree yourself: choose the first split, and see its score before you commit.")
    rival, says = _rival(study), wording(study.schema)
    yours, theirs = (says.score(study.score(tree, study.parts.training)) for tree in (bench.tree, rival))
    return msg(
        "Your tree has training {measure} {yours} with {leaves}. The algorithm's has {theirs} with {count}.",
        measure=says.score_name,
        yours=yours,
        leaves=leaf_count(bench.tree.leaves),
        theirs=theirs,
        count=rival.leaves,
    )


def _rival(study: Study) -> Tree:
    return study.grow(study.recipe).tree


def picture(study: Study, bench: Workbench) -> None:
    open_leaves, most = bench.open_leaves, study.recipe.max_leaf_nodes
    marks, select = Marks(bench.selected), setting("node")
    drawn = canvas.show(
        "built-tree", bench.tree, Room(560, 540), marks, select, details=bench.grown.training, keep=open_leaves[:1]
    )
    with st.container(horizontal=True):
        workspace.undo("undo.build", lambda work: work.built and work.built.tree.fingerprint)
        is_full = most is not None and bench.tree.leaves >= most
        hint = tr("The size in the sidebar allows {count} leaves.", count=most) if is_full else None
        if controls.pressed(
            msg("Finish from here"), help=hint, icon=":material/fast_forward:", disabled=is_full or not open_leaves
        ):
            _take(
                bench.keeping(
                    msg("finish the tree"), study.memory.work(msg("Growing"), finish, bench.training, bench.tree)
                )
            )
        is_in_use = bool(study.made) and study.tree.fingerprint == bench.tree.fingerprint
        title = msg("In use") if is_in_use else msg("Use on other pages")
        controls.button(title, actions.choose_tree(bench.grown), key="use", disabled=is_in_use)
        downloads.menu("built-tree", drawn, study, bench.grown)


def trial(bench: Workbench, report: NodeReport) -> Split | None:
    """Show the split that the user is trying at a leaf, under the button that makes it, and return it."""
    context, features = f"{bench.tree.fingerprint}.{report.index}", building.usable_features(report)
    if not features:
        widgets.aside(msg("No feature has two values here, so this leaf cannot be split."))
        return None
    names = {k: msg("Split on {feature}", feature=bench.tree.schema.names[k]) for k in features}
    tried, try_cut = session.own().trials.at(context), partial(session.own().try_cut, context)
    latest = next(reversed(tried), features[0])
    top_line = st.container(horizontal=True)
    with top_line:
        feature = controls.ask(msg("Split on"), names, f"build.feature.{context}", latest, label_visibility="collapsed")
    usual = building.first_cut(report, feature, bench.training.recipe.is_binary)
    cut = tried.get(feature, usual)
    if feature != latest:
        try_cut(cut)
    split = cut.among(report.training, report.layer.rows) or usual.among(report.training, report.layer.rows)
    if bench.is_blind and isinstance(split, Threshold) and bench.tree.schema.features[feature].kind == "number":
        key = f"build.threshold.{context}.{feature}.{split.value}"  # a new box for each cut, so that it follows a drag
        typed = lambda: try_cut(Cut(feature, st.session_state[key]))  # noqa: E731
        st.number_input(tr("Threshold"), value=split.shown, format="%.10g", key=key, on_change=typed)
    buttons = []
    if isinstance(cut.at, tuple) and building.count_of_values(report, feature) > 2:
        title = msg("A branch each") if cut.at else msg("Two groups")
        buttons.append((title, partial(try_cut, building.first_cut(report, feature, is_binary=not cut.at))))
    rows.show(report, split, Purpose.CUT, CUT_HEIGHT, Cutting(try_cut, tuple(buttons), is_binary=True), bench.is_blind)
    if split:
        with top_line:
            _split_button(bench, report, split)
    return split


def _split_button(bench: Workbench, report: NodeReport, split: Split) -> None:
    if controls.pressed(msg("Make this split"), type="primary", icon=":material/call_split:"):
        name = msg("split on {feature}", feature=shorten(bench.tree.schema.names[split.feature]))
        _take(bench.keeping(name, split_at(bench.training, bench.tree, report.index, split), moves_on=True))


def inner_node(bench: Workbench, report: NodeReport) -> None:
    def move(cut: Cut) -> None:
        session.perform(bench.keeping(SETTINGS["cuts"], move_cut(bench.training, bench.tree, bench.selected, cut)))

    rows.show(report, report.node.split, Purpose.CUT, CUT_HEIGHT, Cutting(move, is_binary=True), bench.is_blind)
    if controls.pressed(msg("Prune to a leaf"), icon=":material/content_cut:"):
        _take(bench.keeping(msg("prune to a leaf"), cut_back(bench.tree, bench.selected)))


def _leaf(bench: Workbench, report: NodeReport) -> None:
    split = trial(bench, report)
    if split is None:
        return
    schema, found = report.tree.schema, report.calculation(split)
    score = words.score(report.scale, report.scale.of(found))
    if report.scale.is_remainder:
        verdict = msg("{split} scores {score} (lower is better).")
    else:
        verdict = msg("{split} scores {score} (higher is better).")
    widgets.show(Paragraph(verdict.given(split=words.question(schema, split), score=score), "notice"))
    if st.toggle(tr("Hint"), key=f"hint.{bench.tree.fingerprint}.{report.index}"):
        widgets.show(Paragraph(texts.hint(report)))
    widgets.show(*formulas.calculation(report, split), is_linked=True)


def panel(study: Study, bench: Workbench) -> None:
    report = study.report(bench.grown, bench.selected)
    widgets.show(Paragraph(texts.node_summary(bench.tree, bench.selected)))
    if report.is_mixed and not report.node.children:
        _leaf(bench, report)
        return
    widgets.show(Paragraph(texts.headline(report), "notice"))
    if report.node.split:
        inner_node(bench, report)

        def take_tie(split: Split) -> Action:
            regrown = study.memory.work(msg("Regrowing"), cutting.regrown, bench.grown, bench.selected, split)
            return bench.keeping(msg("take another split at a tie"), regrown.tree)

        cutting.tie_buttons(report, take_tie)
    trees = {msg("Yours"): bench.tree, msg("The algorithm's"): _rival(study)}
    widgets.show(
        *(Paragraph(words.titled(name, downloads.figures(study, tree)), "aside") for name, tree in trees.items())
    )
