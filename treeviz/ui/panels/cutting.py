"""Taking another split than the search's at a node of the tree in use, and growing on below it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from treeviz.engine.cuts import Cut
from treeviz.engine.editing import finish, split_at
from treeviz.engine.growth import Progress
from treeviz.engine.splits import Split
from treeviz.engine.tree import Reason
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, msg
from treeviz.ui import actions, session, widgets
from treeviz.ui.actions import Action
from treeviz.ui.controls import pressed
from treeviz.ui.rows import Cutting
from treeviz.ui.study import Grown, Study
from treeviz.ui.view import MOST_CHOICES, SETTINGS, View
from treeviz.ui.workspace import State

MOST_TIES_OFFERED = 3

Way = tuple[int, ...]  # the branches that lead to a node
Choice = TypeVar("Choice")


def regrown(grown: Grown, index: int, split: Split, progress: Progress) -> Grown:
    return replace(
        grown, tree=finish(grown.training, split_at(grown.training, grown.tree, index, split), index, progress)
    )


def _apart_from(way: Way, choices: tuple[tuple[Way, Choice], ...]) -> tuple[tuple[Way, Choice], ...]:
    """Without those at a node or below it."""
    return tuple(choice for choice in choices if choice[0][: len(way)] != way)[1 - MOST_CHOICES :]


def _choosing(view: View, way: Way, tie: int | None = None, cut: Cut | None = None) -> dict[str, Any]:
    """The settings with this choice at a node, if any, in place of all that were made there and below."""
    return {
        "ties": (*_apart_from(way, view.ties), *[(way, tie)] * (tie is not None)),
        "cuts": (*_apart_from(way, view.cuts), *[(way, cut)] * (cut is not None)),
        "root": view.root if way else None,
    }


def take_tie(study: Study, report: NodeReport, split: Split) -> Action:
    """In a grown tree the choice is a setting, which a link can hold."""
    if study.made:
        return actions.choose_tree(study.memory.work(msg("Regrowing"), regrown, study.grown, report.index, split))
    way = report.tree.branches_to(report.index)
    is_usual = report.winner and report.winner.feature == split.feature
    return actions.change_view(**_choosing(study.view, way, tie=None if is_usual else split.feature))


def take_cut(way: Way, cut: Cut | None) -> Action:
    """So is a cut. None leaves the node to the search again."""

    def apply(study: Study) -> State:
        view, grown = study.view, study.grown
        report = study.report(grown, grown.tree.node_at(way))
        best = report.winner.split if report.winner else None
        split = cut.among(grown.training, report.layer.rows) if cut else best
        if split is None:
            return study.state
        if study.made:
            changed = study.memory.work(msg("Regrowing"), regrown, grown, report.index, split)
            after = Study(actions.choose_tree(changed).apply(study), study.private)
        else:
            # One category against the rest comes back from the browser as two groups.
            is_own = best is None or split not in (best, Cut.of(best).among(grown.training, report.layer.rows))
            after = study.varied(**_choosing(view, way, cut=Cut.of(split) if is_own else None), unseen=study.unseen)
        return after.varied(node=after.tree.node_at(way) if way else view.node, feature=None).state

    return Action(SETTINGS["cuts"], apply)


def at_node(study: Study, report: NodeReport, split: Split | None) -> Cutting:
    """A leaf's cut can only be tried, since something has stopped its growth."""
    own, way = report.node.split, report.tree.branches_to(report.index)
    if own is None or split is None:
        return Cutting()

    def keep(cut: Cut | None) -> None:
        session.perform(take_cut(way, cut))

    buttons: list[tuple[Text, Callable[[], None]]] = []
    if split != own:
        buttons.append((msg("Take this split"), partial(keep, Cut.of(split))))
    elif report.winner and report.winner.split != own and not report.node.ties:
        buttons.append((msg("Take the best split"), partial(keep, None)))
    return Cutting(keep, tuple(buttons), study.recipe.is_binary)


def other_ties(report: NodeReport) -> list[Split]:
    own = report.node.split
    if not own or not report.winner or not report.ties or report.node.reason == Reason.RAISED:
        return []
    return [c.split for c in (report.winner, *report.ties) if c.split and c.feature != own.feature][:MOST_TIES_OFFERED]


def tie_buttons(report: NodeReport, take: Callable[[Split], Action]) -> None:
    if not (others := other_ties(report)):
        return
    with st.container(horizontal=True):
        for split in others:
            title = msg("Take {feature} instead", feature=widgets.label(report.tree.schema.names[split.feature]))
            if pressed(title, key=f"tie.{split.feature}", icon=":material/swap_horiz:"):
                session.perform(take(split))
                st.rerun()
