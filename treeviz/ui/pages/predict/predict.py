"""The Predict page sends one typed row, or a whole table, down the tree or through the model."""

import numpy as np
import streamlit as st

from treeviz.draw.charts.path import probabilities
from treeviz.draw.marks import Marks
from treeviz.draw.picture import Picture
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.explain.decision_path import DecisionPath, decision_path
from treeviz.export import printing
from treeviz.messages import Text, msg
from treeviz.phrase import decision_path as texts
from treeviz.phrase.document import Paragraph
from treeviz.phrase.models import feature_grid
from treeviz.ui.pages.entries import Page
from treeviz.ui.pages.predict import batch, typed_row, why
from treeviz.ui.widgets import canvas, display, downloads, models, tree_in_use
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.predictor import Predictor
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout


def is_one_tree(study: Study) -> bool:
    return Predictor(study).tree is not None


def _path(predictor: Predictor) -> DecisionPath:
    assert predictor.tree
    return decision_path(predictor.tree, typed_row.encoded_row(predictor))


def one_row(study: Study) -> Text:
    predictor = Predictor(study)
    typed_row.fields(predictor)
    try:
        path = _path(predictor)
    except TreevizError as error:
        display.problem(error)
        return why.CORRECT_THE_ROW
    if path.tree.schema.classes:
        display.plot(probabilities(path), "probabilities")
    display.show(texts.steps(path), *texts.priced(path))
    return texts.headline(path)


def _picture(predictor: Predictor, tree: Tree, shows_row: bool) -> Picture:
    try:
        path = _path(predictor) if shows_row else None
    except TreevizError:  # The tab says what is wrong with the row.
        path = None
    lit = list(path.parts) if path else []
    marks = Marks(
        lit=lit,
        muted=np.setdiff1d(np.arange(len(tree)), lit).tolist() if path else [],
        focus=path.ends[0] if path else 0,
    )
    details, keep = None if predictor.is_from_file else predictor.study.grown.training, path.ends if path else ()
    return canvas.show("tree", tree, Space(560), marks, details=details, keep=keep, cache=predictor.cache)


def _left_side(predictor: Predictor, tab: str) -> None:
    """Draw the waterfall, a table's predictions or the tree, and below it the ways to change what predicts."""
    study, tree, drawn = predictor.study, predictor.tree, None
    if tab == why.TAB:
        why.picture(predictor)
    elif not (tab == batch.TAB and batch.list_predictions(predictor)):
        if tree:
            drawn = _picture(predictor, tree, shows_row=tab == "row")
        else:
            display.show(feature_grid(predictor.model))
    with st.container(horizontal=True, vertical_alignment="center", key="tree-actions"):
        models.choice(predictor)
        tree_in_use.start_menu(study, msg("Open a tree or a model"), is_file_only=True)
        if drawn and predictor.is_from_file:
            downloads.menu("tree", drawn)
        elif drawn:
            downloads.menu("tree", drawn, study, study.grown)
    models.note(study)


def layout(study: Study, page: Page) -> None:
    first_line, tab = st.container(), page.open_tab(study)
    picture, choices = st.columns([6, 5] if tab.key == "row" else [3, 2], gap="medium")
    with choices, page.tab_bar(study):
        headline = tab.show(study)
    with first_line:
        display.lead(headline or "")
        models.warning(study)
    with picture:
        _left_side(Predictor(study), tab.key)


def print_path(study: Study) -> Printout:
    path = _path(Predictor(study))
    figure = downloads.printed_tree(study, study.tree, lit=list(path.parts), keep=path.ends)
    steps = printing.blocks([Paragraph(texts.headline(path)), texts.steps(path), *texts.priced(path)])
    return Printout([figure, steps], [probabilities(path)] if study.schema.classes else [])
