"""These fields hold the row to predict: one of the table's, with whatever the visitor has typed over it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from treeviz.arrays import Floats
from treeviz.data.feature import Feature
from treeviz.data.matching import encoded
from treeviz.files.text import UNNAMED, cell_text
from treeviz.messages import Text, msg, sentences, shorten, shorten_among, tr
from treeviz.phrase.escape import for_markdown
from treeviz.ui.widgets import display
from treeviz.ui.widgets.controls import bound, controlled, pick
from treeviz.workspace.actions import prediction_actions
from treeviz.workspace.derived.predictor import Predictor

MAX_OPTIONS = 300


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


def _starting_row(predictor: Predictor) -> tuple[int, dict[str, str | None]]:
    """Return the number of the table's row to start from, and its cells as they would be typed into the file."""
    study, dataset = predictor.study, predictor.study.before_renaming
    number = min(study.view.row, len(dataset.frame))
    row = dataset.frame.iloc[[number - 1]].astype(object).iloc[0]
    features = {feature.name: feature for feature in predictor.schema.original.features}
    if predictor.opened:  # A model knows its categories letter for letter, and not as the app has tidied them.
        cells = study.edited.raw.frame.iloc[[dataset.kept[number - 1]]].astype(object).iloc[0]
        row.update(cells[[name for name in row.index if name in features and features[name].is_categorical]])

    def typed(name: str, value: object) -> str:
        return features[name].as_typed(value) if name in features else cell_text(value)

    return number, {name: None if pd.isna(value) or value == "" else typed(name, value) for name, value in row.items()}


def typed_values(predictor: Predictor) -> Mapping[str, str | None]:
    """Return the row's cells, under the file's original names for columns and categories."""
    if predictor.rows is None:
        return predictor.study.state.workspace.saved_tree_row
    start, cells = _starting_row(predictor)
    return cells | predictor.study.typed_over(start)


def encoded_row(predictor: Predictor) -> Floats:
    schema, values = predictor.schema, typed_values(predictor)
    return encoded(
        schema, {k: values.get(schema.features[k].original.name) for k in sorted(predictor.model.features_read)}
    )


def _identity(predictor: Predictor, cells: Mapping[str, str | None]) -> Text:
    """Say whose row it is, if a column names the rows."""
    column = predictor.study.before_renaming.identifier
    if column and (name := cells[column]):
        sentence = msg("This is {name}.") if UNNAMED.fullmatch(column) else msg("This is {column} {name}.")
        return sentence.given(column=shorten(column), name=shorten(name))
    return ""


def _choose_start(predictor: Predictor) -> int:
    """Draw the choice of the starting row, and return its number."""
    study, (number, cells) = predictor.study, _starting_row(predictor)
    last, target = len(study.loaded.frame), study.schema.target
    st.number_input(tr("Start from a row (1 to {last:,})", last=last), 1, last, **bound("row", number))
    if typed_values(predictor) == cells:
        sentence = msg("In the table, {target} is {value}. Change or clear any value.")
    else:
        sentence = msg("You have changed this row. Before that, {target} was {value}.")
    value = cell_text(cells[target.original.name])
    about_target = sentence.given(target=target.name, value=target.new_labels.get(value, value))
    display.aside(sentences(_identity(predictor, cells), about_target))
    return number


def fields(predictor: Predictor, max_columns: int = 3) -> None:
    schema, values = predictor.schema, typed_values(predictor)
    start = 0 if predictor.rows is None else _choose_start(predictor)
    features = [schema.features[index] for index in sorted(predictor.model.features_read)]
    columns = st.columns(2 if len(features) < 5 else max_columns, gap="xsmall")
    for place, feature in enumerate(features):
        with columns[place % len(columns)]:
            _field(feature, shorten_among(feature.name, schema.names), values.get(feature.original.name), start)


def name_of_row(predictor: Predictor) -> Text:
    """Say which row is predicted, for a page that leaves the app. Ignored columns, such as a name, stay off it."""
    if predictor.rows is None:
        return msg("A typed row")
    number, cells = _starting_row(predictor)
    sentence = (
        msg("{table}: row {number}") if typed_values(predictor) == cells else msg("{table}: row {number}, changed")
    )
    return sentence.given(number=number, table=shorten(predictor.study.title, 60))
