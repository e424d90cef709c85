"""The Predict page sends one typed row, or a whole table, down the tree or through the model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from treeviz.draw.charts.path import probabilities
from treeviz.draw.marks import Marks
from treeviz.draw.picture import Picture
from treeviz.engine.ensembles.ensemble import Ensemble
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.explain.decision_path import DecisionPath, decision_path
from treeviz.export import printing
from treeviz.files.reading import Reading
from treeviz.messages import Text, msg, shorten
from treeviz.phrase import decision_path as texts
from treeviz.phrase.document import Bullets, Paragraph
from treeviz.phrase.models import feature_grid
from treeviz.phrase.numbers import row_count
from treeviz.ui.pages.entries import Page
from treeviz.ui.pages.predict import typed_row, why
from treeviz.ui.widgets import canvas, controls, display, downloads, file_options, models, tree_in_use
from treeviz.workspace.actions import prediction_actions
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.predictor import Predictor
from treeviz.workspace.derived.second_file import SecondFile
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
    """Draw the waterfall or the tree, and below it the ways to change what predicts."""
    study, tree, drawn = predictor.study, predictor.tree, None
    if tab == why.TAB:
        why.picture(predictor)
    elif tree:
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
    if drawn and not predictor.is_from_file:
        display.aside(downloads.figures(study, study.tree))
    models.note(study)


class _Predicted(NamedTuple):
    frame: pd.DataFrame
    added: int  # This many columns of predictions were added at the end of the frame.
    notes: Sequence[Text]
    warning: Text
    has_decimal_commas: bool


def _predicted(model: Ensemble, file: SecondFile) -> _Predicted:
    matcher, schema = file.matched()
    x, given = matcher.features(schema, model.features_used, model.features_read), matcher.raw.frame
    frame = texts.with_predictions(given, schema, model.answers(x))
    return _Predicted(
        frame, frame.shape[1] - given.shape[1], matcher.notes, matcher.warning, matcher.style.has_decimal_commas
    )


def whole_table(study: Study) -> Text:
    predictor = Predictor(study)
    controls.uploader(msg("A table with the same column names"), "to_predict", prediction_actions.bring_rows)
    if predictor.schema != predictor.schema.original:
        display.aside(msg("The table and its predictions use the original names and values of the columns."))
    file, own_reading = predictor.study.state.workspace.to_predict, predictor.study.state.workspace.to_predict_reading
    if file is None:
        return msg("Upload a table to predict all of its rows.")
    training = Reading() if predictor.rows is None else predictor.study.loaded.reading
    second = SecondFile.read(predictor.study.private, file, own_reading, training, predictor.schemas)
    file_options.of_second_file("rows", second, own_reading, prediction_actions.change_rows_reading)
    try:
        frame, added, notes, warning, commas = predictor.study.private.render(
            _predicted, predictor.model, second, is_large=True
        )
    except TreevizError as error:
        file_options.second_file_fault("rows", second, error, prediction_actions.change_rows_reading)
        return msg("{file} cannot be predicted with this tree.", file=shorten(file.name))
    display.warning(warning)
    display.rows(frame, "predictions", 330, last_first=added, has_decimal_commas=commas)
    display.show(Bullets(notes))
    return msg("Predicted {rows} of {file}.", rows=row_count(len(frame)), file=shorten(file.name))


def layout(study: Study, page: Page) -> None:
    first_line, tab = st.container(), page.open_tab(study)
    picture, choices = st.columns([3, 2] if tab.key == why.TAB else [6, 5], gap="medium")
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
