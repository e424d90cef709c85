"""The Predict page sends one typed row, or a whole table, down the tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from treeviz.data.feature import Feature
from treeviz.data.matching import encoded
from treeviz.data.schema import Schema
from treeviz.draw.charts.path import probabilities
from treeviz.draw.marks import Marks
from treeviz.engine.prediction import answers
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.explain.decision_path import DecisionPath, decision_path
from treeviz.export import printing
from treeviz.files.reading import Reading
from treeviz.files.text import cell_text
from treeviz.messages import Text, msg, shorten, shorten_among, tr
from treeviz.phrase import decision_path as texts
from treeviz.phrase.document import Bullets, Paragraph
from treeviz.phrase.escape import for_markdown
from treeviz.phrase.numbers import row_count
from treeviz.ui.pages.entries import Page
from treeviz.ui.widgets import canvas, controls, display, downloads, file_options, tree_in_use
from treeviz.ui.widgets.controls import bound, controlled, pick
from treeviz.workspace.actions import prediction_actions
from treeviz.workspace.derived.cache import Cache
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.second_file import SecondFile
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout

MAX_OPTIONS = 300


@dataclass(frozen=True)
class Predictor:
    """A `Predictor` holds the tree to predict with: the tree in use, or a saved one that is open without its rows."""

    study: Study
    tree: Tree
    file_name: str = ""  # Only a saved tree has one.

    @property
    def cache(self) -> Cache:
        return self.study.private if self.file_name else self.study.cache

    @property
    def schemas(self) -> tuple[Schema, ...]:
        """Return the tree's schema in each language in which an uploaded table may name its columns and values."""
        return (self.tree.schema,) if self.file_name else self.study.spellings(self.tree.schema)


def _predictor(study: Study) -> Predictor:
    file, saved = study.state.workspace.saved_tree, study.saved_tree
    return Predictor(study, saved, file.name) if file and saved else Predictor(study, study.tree)


def _field(feature: Feature, name: str, text: str | None, start: int) -> None:
    """Draw the input for one feature's value. `start` is the number of the row that is being typed over."""
    title = for_markdown(msg("{name} ({unit})", name=name, unit=feature.unit) if feature.unit else name)
    options: dict[str, Any] = {
        "help": display.full_label(feature.name),
        "placeholder": tr("missing"),
    }
    key, keep = f"cell.{hash((feature, start))}", partial(prediction_actions.type_value, start, feature.original.name)
    if not feature.is_categorical or feature.edges:
        st.text_input(title, **options, **controlled(key, text or "", keep))
    else:
        new_labels = feature.new_labels
        originals = {new: old for old, new in new_labels.items()}  # A new name may be typed instead of picked.
        labels = [cell_text(category) for category in feature.original.categories[:MAX_OPTIONS]]
        if text:
            labels.append(text)
        names: dict[str, Text] = {**{label: new_labels.get(label, label) for label in labels}, "": msg("(missing)")}
        options |= {"key": key, "accept_new_options": True}
        pick(title, names, text or "", lambda chosen: keep(originals.get(chosen, chosen) or None), **options)


def _starting_row(study: Study) -> tuple[int, dict[str, str | None]]:
    """Return the number of the table's row to start from, and its cells as they would be typed into the file."""
    dataset = study.before_renaming
    number = min(study.view.row, len(dataset.frame))
    row = dataset.frame.iloc[[number - 1]].astype(object).iloc[0]
    features = {feature.name: feature for feature in dataset.schema.features}

    def typed(name: str, value: object) -> str:
        return features[name].as_typed(value) if name in features else cell_text(value)

    return number, {name: None if pd.isna(value) else typed(name, value) for name, value in row.items()}


def _current_row(study: Study) -> dict[str, str | None]:
    """Return the starting row's cells with whatever the visitor has typed over them."""
    start, cells = _starting_row(study)
    return cells | study.typed_over(start)


def _choose_start(study: Study) -> int:
    """Draw the choice of the starting row, and return its number."""
    number, cells = _starting_row(study)
    last, target = len(study.loaded.frame), study.schema.target
    st.number_input(tr("Start from a row (1 to {last:,})", last=last), 1, last, **bound("row", number))
    if _current_row(study) == cells:
        sentence = msg("In the table, {target} is {value}. Change or clear any value.")
    else:
        sentence = msg("You have changed this row. Before that, {target} was {value}.")
    value = cell_text(cells[target.original.name])
    display.aside(sentence.given(target=target.name, value=target.new_labels.get(value, value)))
    return number


def _path_of(tree: Tree, values: Mapping[str, str | None]) -> DecisionPath:
    """Return a row's path through the tree. `values` has the file's original names for columns and categories."""
    typed = {index: values.get(tree.schema.features[index].original.name) for index in sorted(tree.features_used)}
    return decision_path(tree, encoded(tree.schema, typed))


def _typed_values(predictor: Predictor) -> Mapping[str, str | None]:
    return predictor.study.state.workspace.saved_tree_row if predictor.file_name else _current_row(predictor.study)


def _fields(predictor: Predictor) -> None:
    tree, values = predictor.tree, _typed_values(predictor)
    start = 0 if predictor.file_name else _choose_start(predictor.study)
    features = [tree.schema.features[index] for index in sorted(tree.features_used)]
    columns = st.columns(2 if len(features) < 5 else 3, gap="xsmall")
    for place, feature in enumerate(features):
        with columns[place % len(columns)]:
            _field(feature, shorten_among(feature.name, tree.schema.names), values.get(feature.original.name), start)


def one_row(study: Study) -> Text:
    predictor = _predictor(study)
    _fields(predictor)
    try:
        path = _path_of(predictor.tree, _typed_values(predictor))
    except TreevizError as error:
        display.problem(error)
        return msg("Correct the row to see its prediction.")
    if path.tree.schema.classes:
        display.plot(probabilities(path), "probabilities")
    display.show(texts.steps(path))
    return texts.headline(path)


def _picture(predictor: Predictor, shows_row: bool) -> None:
    try:
        path = _path_of(predictor.tree, _typed_values(predictor)) if shows_row else None
    except TreevizError:  # The tab says what is wrong with the row.
        path = None
    lit = list(path.parts) if path else []
    marks = Marks(
        lit=lit,
        muted=np.setdiff1d(np.arange(len(predictor.tree)), lit).tolist() if path else [],
        focus=path.ends[0] if path else 0,
    )
    details, keep = None if predictor.file_name else predictor.study.grown.training, path.ends if path else ()
    drawn = canvas.show("tree", predictor.tree, Space(560), marks, details=details, keep=keep, cache=predictor.cache)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="tree-actions"):
        tree_in_use.start_menu(predictor.study, msg("Open a saved tree"), is_file_only=True)
        if predictor.file_name:
            downloads.menu("tree", drawn)
        else:
            downloads.menu("tree", drawn, predictor.study, predictor.study.grown)
            display.aside(downloads.figures(predictor.study, predictor.tree))


class _Predicted(NamedTuple):
    frame: pd.DataFrame
    added: int  # This many columns of predictions were added at the end of the frame.
    notes: Sequence[Text]
    warning: Text
    has_decimal_commas: bool


def _predicted(tree: Tree, file: SecondFile) -> _Predicted:
    matcher, schema = file.matched()
    x, given = matcher.features(schema, tree.features_used), matcher.raw.frame
    frame = texts.with_predictions(given, schema, answers(tree, x))
    return _Predicted(
        frame, frame.shape[1] - given.shape[1], matcher.notes, matcher.warning, matcher.style.has_decimal_commas
    )


def whole_table(study: Study) -> Text:
    predictor = _predictor(study)
    controls.uploader(msg("A table with the same column names"), "to_predict", prediction_actions.bring_rows)
    if predictor.tree.schema != predictor.tree.schema.original:
        display.aside(msg("The table and its predictions use the original names and values of the columns."))
    file, own_reading = predictor.study.state.workspace.to_predict, predictor.study.state.workspace.to_predict_reading
    if file is None:
        return msg("Upload a table to predict all of its rows.")
    training = Reading() if predictor.file_name else predictor.study.loaded.reading
    second = SecondFile.read(predictor.study.private, file, own_reading, training, predictor.schemas)
    file_options.of_second_file("rows", second, own_reading, prediction_actions.change_rows_reading)
    try:
        frame, added, notes, warning, commas = predictor.study.private.render(
            _predicted, predictor.tree, second, is_large=True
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
    picture, choices = st.columns([6, 5], gap="medium")
    with choices, page.tab_bar(study):
        headline = tab.show(study)
    with first_line:
        display.lead(headline or "")
    with picture:
        _picture(_predictor(study), shows_row=tab.key == "row")


def print_path(study: Study) -> Printout:
    path = _path_of(study.tree, _current_row(study))
    figure = downloads.printed_tree(study, study.tree, lit=list(path.parts), keep=path.ends)
    steps = printing.blocks([Paragraph(texts.headline(path)), texts.steps(path)])
    return Printout([figure, steps], [probabilities(path)] if study.schema.classes else [])
