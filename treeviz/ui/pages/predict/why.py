"""This tab says why a row has its prediction, by a waterfall of its features' contributions."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from treeviz.draw import waterfall
from treeviz.draw.scenes import terms
from treeviz.draw.scenes.plane import Scene
from treeviz.engine.contributions import SplitPart
from treeviz.errors import TreevizError
from treeviz.explain.contributions import RowContributions
from treeviz.export import printing
from treeviz.messages import Text, msg, sentences
from treeviz.phrase import contributions
from treeviz.phrase.document import Block, Heading, as_html
from treeviz.ui.pages.predict import typed_row
from treeviz.ui.server import session
from treeviz.ui.widgets import column_roles, components, controls, display
from treeviz.ui.widgets.component_data import WaterfallData
from treeviz.workspace.actions import view_actions
from treeviz.workspace.derived.predictor import Predictor
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout

TAB = "why"
LIST_HEIGHT, SHORT_LIST_HEIGHT = 400, 160  # pixels
CORRECT_THE_ROW = msg("Correct the row to see its prediction.")


def _found(predictor: Predictor) -> RowContributions:
    return predictor.contributions(typed_row.encoded_row(predictor))


def _max_bars(study: Study) -> int | None:
    return None if study.view.all_bars else waterfall.MAX_BARS


def _open_split(predictor: Predictor, positive: int | None, action: Mapping[str, Any]) -> None:
    """Go to the page that shows the split which a line of the list stands for."""
    step, node = max(1, int(action["step"])), max(0, int(action["node"]))
    if predictor.own_tree:
        controls.press(view_actions.change_view(node=node), "tree")
    else:
        positive = positive if predictor.model.trees_a_round > 1 else predictor.study.view.positive
        controls.press(
            view_actions.change_view(tab="member", step=step, node=node, folds=(), positive=positive), "forest"
        )


def _working(found: RowContributions, feature: int, trees: list[list[SplitPart]]) -> list[Block]:
    """Return the arithmetic of a feature in the tree that adds most for it, if that tree is small."""
    worked = found.worked(trees[0][0].member, feature) if trees else None
    if worked is None:
        return []
    title = msg("Its calculation") if len(found.model.trees) == 1 else msg("Its calculation in tree {number}")
    return [
        Heading(title.given(number=worked.member.number // found.model.trees_a_round + 1)),
        *contributions.arithmetic(found, worked),
    ]


def _sources(found: RowContributions, feature: int) -> tuple[Scene, list[Block]]:
    """Return the list of the trees that a bar comes from, and the arithmetic below it."""
    trees = found.by_tree(feature)
    return terms.of_feature(found, trees), _working(found, feature, trees)


def _one_bar(predictor: Predictor, found: RowContributions, feature: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        display.show(Heading(contributions.feature_headline(found, feature)))
        controls.button(
            msg("Back to the row"), view_actions.change_view(bar=None), type="tertiary", icon=":material/close:"
        )
    scene, working = predictor.cache.render(_sources, found, feature, is_large=True)
    if not scene["lines"]:
        display.aside(msg("Knowing it changes no tree's answer for this row."))
        return
    on_click = partial(_open_split, predictor, found.explainer.positive)
    components.mount(
        "terms", "terms", scene | {"height": SHORT_LIST_HEIGHT if working else LIST_HEIGHT}, action=on_click
    )
    display.show(*working)


def show(study: Study) -> Text:
    predictor = Predictor(study)
    try:
        found = _found(predictor)
    except TreevizError as error:
        typed_row.fields(predictor, max_columns=2)
        display.problem(error)
        return CORRECT_THE_ROW
    if study.view.bar is not None and study.view.bar in found.ranked:
        _one_bar(predictor, found, study.view.bar)
    else:
        typed_row.fields(predictor, max_columns=2)
    return contributions.headline(found)


def _press(study: Study, key: object) -> None:
    if key == waterfall.OTHERS:
        session.update(all_bars=True)
    elif isinstance(key, int) and key >= 0:
        session.update(bar=None if key == study.view.bar else key)


def _page(predictor: Predictor, found: RowContributions) -> str:
    title = typed_row.name_of_row(predictor)
    return printing.page(
        title, [printing.heading(title, ""), printing.blocks(waterfall.explanation(found, _max_bars(predictor.study)))]
    )


def picture(predictor: Predictor) -> None:
    try:
        found, study = _found(predictor), predictor.study
    except TreevizError:  # The tab says what is wrong with the row.
        return
    bars = waterfall.waterfall(found, _max_bars(study), study.view.bar)
    data = WaterfallData(str(as_html([bars], is_linked=True)))
    components.mount("waterfall", "waterfall", data, is_isolated=False, action=partial(_press, study))
    display.aside(sentences(contributions.how_to_read(found), msg("Click one to see where it comes from.")))
    with st.container(horizontal=True, vertical_alignment="center", key="inline"):
        column_roles.class_of_interest(predictor.schema, found.explainer.positive, width=250)
        display.download(msg("Page to send"), partial(_page, predictor, found), "why-this-row.html", "text/html")
        if study.view.all_bars:
            controls.button(msg("Fewer bars"), view_actions.change_view(all_bars=False), type="tertiary")


def print_waterfall(study: Study) -> Printout:
    found, feature = _found(Predictor(study)), study.view.bar
    working = (
        _working(found, feature, found.by_tree(feature)) if feature is not None and feature in found.ranked else []
    )
    return Printout.of(*waterfall.explanation(found, _max_bars(study)), *working)
