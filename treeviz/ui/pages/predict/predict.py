"""Sending rows down a tree: one typed row, or a whole table."""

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
from treeviz.ui.widgets import canvas, controls, display, downloads, tree_in_use
from treeviz.ui.widgets import reading as reading_panel
from treeviz.ui.widgets.controls import bound, held, pick
from treeviz.workspace.actions import actions
from treeviz.workspace.derived.cache import Cache
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.second_file import SecondFile
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout

MAX_OPTIONS = 300


@dataclass(frozen=True)
class Subject:
    """The tree to predict with: the tree in use, or a saved one that is open without its rows."""

    study: Study
    tree: Tree
    file_name: str = ""

    @property
    def cache(self) -> Cache:
        return self.study.private if self.file_name else self.study.cache

    @property
    def schemas(self) -> tuple[Schema, ...]:
        return (self.tree.schema,) if self.file_name else self.study.spellings(self.tree.schema)


def subject(study: Study) -> Subject:
    file, saved = study.state.workspace.saved_tree, study.saved_tree
    return Subject(study, saved, file.name) if file and saved else Subject(study, study.tree)


def _field(feature: Feature, name: str, text: str | None, start: int) -> None:
    title = for_markdown(msg("{name} ({unit})", name=name, unit=feature.unit) if feature.unit else name)
    look: dict[str, Any] = {
        "help": display.full_label(feature.name),
        "placeholder": tr("missing"),
    }
    key, keep = f"cell.{hash((feature, start))}", partial(actions.type_value, start, feature.original.name)
    if not feature.is_categorical or feature.edges:
        st.text_input(title, **look, **held(key, text or "", keep))
    else:
        new_labels = feature.new_labels
        originals = {new: old for old, new in new_labels.items()}  # for a word that is typed instead of picked
        labels = [*map(cell_text, feature.original.categories[:MAX_OPTIONS]), *filter(None, [text])]
        names: dict[str, Text] = {**{label: new_labels.get(label, label) for label in labels}, "": msg("(missing)")}
        look |= {"key": key, "accept_new_options": True}
        pick(title, names, text or "", lambda chosen: keep(originals.get(chosen, chosen) or None), **look)


def _start(study: Study) -> tuple[int, dict[str, str | None]]:
    """A row of the table to start from, and its cells as they would be typed into the file."""
    dataset = study.before_renaming
    number = min(study.view.row, len(dataset.frame))
    row = dataset.frame.iloc[[number - 1]].astype(object).iloc[0]
    features = {feature.name: feature for feature in dataset.schema.features}

    def typed(name: str, value: object) -> str:
        return features[name].as_typed(value) if name in features else cell_text(value)

    return number, {name: None if pd.isna(value) else typed(name, value) for name, value in row.items()}


def row_in_hand(study: Study) -> dict[str, str | None]:
    start, cells = _start(study)
    return cells | study.typed_over(start)


def _choose_start(study: Study) -> int:
    (number, cells), last, target = _start(study), len(study.loaded.frame), study.schema.target
    st.number_input(tr("Start from a row (1 to {last:,})", last=last), 1, last, **bound("row", number))
    if row_in_hand(study) == cells:
        said = msg("In the table, {target} is {value}. Change or clear any value.")
    else:
        said = msg("You have changed this row. Before that, {target} was {value}.")
    value = cell_text(cells[target.original.name])
    display.aside(said.given(target=target.name, value=target.new_labels.get(value, value)))
    return number


def path_of(tree: Tree, values: Mapping[str, str | None]) -> DecisionPath:
    """`values` are in the file's own words."""
    typed = {index: values.get(tree.schema.features[index].original.name) for index in sorted(tree.features_used)}
    return decision_path(tree, encoded(tree.schema, typed))


def _typed_values(of: Subject) -> Mapping[str, str | None]:
    return of.study.state.workspace.saved_tree_row if of.file_name else row_in_hand(of.study)


def _fields(of: Subject) -> None:
    tree, values = of.tree, _typed_values(of)
    start = 0 if of.file_name else _choose_start(of.study)
    features = [tree.schema.features[index] for index in sorted(tree.features_used)]
    columns = st.columns(2 if len(features) < 5 else 3, gap="xsmall")
    for place, feature in enumerate(features):
        with columns[place % len(columns)]:
            _field(feature, shorten_among(feature.name, tree.schema.names), values.get(feature.original.name), start)


def one_row(study: Study) -> Text:
    of = subject(study)
    _fields(of)
    try:
        path = path_of(of.tree, _typed_values(of))
    except TreevizError as error:
        display.problem(error)
        return msg("Correct the row to see its prediction.")
    if path.tree.schema.classes:
        display.plot(probabilities(path), "probabilities")
    display.show(texts.steps(path))
    return texts.headline(path)


def _picture(of: Subject, shows_row: bool) -> None:
    try:
        path = path_of(of.tree, _typed_values(of)) if shows_row else None
    except TreevizError:  # The tab says what is wrong with the row.
        path = None
    lit = list(path.parts) if path else []
    marks = Marks(
        lit=lit,
        muted=np.setdiff1d(np.arange(len(of.tree)), lit).tolist() if path else [],
        focus=path.ends[0] if path else 0,
    )
    details, keep = None if of.file_name else of.study.grown.training, path.ends if path else ()
    drawn = canvas.show("tree", of.tree, Space(560), marks, details=details, keep=keep, cache=of.cache)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="tree-actions"):
        tree_in_use.start_menu(of.study, msg("Open a saved tree"), is_file_only=True)
        if of.file_name:
            downloads.menu("tree", drawn)
        else:
            downloads.menu("tree", drawn, of.study, of.study.grown)
            display.aside(downloads.figures(of.study, of.tree))


class _Predicted(NamedTuple):
    frame: pd.DataFrame
    added: int  # columns, at its end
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
    of = subject(study)
    controls.uploader(msg("A table with the same column names"), "to_predict", actions.bring_rows)
    if of.tree.schema != of.tree.schema.original:
        display.aside(msg("The table and its predictions use the original names and values of the columns."))
    file, own = of.study.state.workspace.to_predict, of.study.state.workspace.to_predict_reading
    if file is None:
        return msg("Upload a table to predict all of its rows.")
    training = Reading() if of.file_name else of.study.loaded.reading
    second = SecondFile.read(of.study.private, file, own, training, of.schemas)
    reading_panel.of_second_file("rows", second, own, actions.change_rows_reading)
    try:
        frame, added, notes, warning, commas = of.study.private.render(_predicted, of.tree, second, is_large=True)
    except TreevizError as error:
        reading_panel.second_file_fault("rows", second, error, actions.change_rows_reading)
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
        _picture(subject(study), shows_row=tab.key == "row")


def print_path(study: Study) -> Printout:
    path = path_of(study.tree, row_in_hand(study))
    figure = downloads.printed_tree(study, study.tree, lit=list(path.parts), keep=path.ends)
    return Printout([figure, printing.blocks([Paragraph(texts.headline(path)), texts.steps(path)])])
