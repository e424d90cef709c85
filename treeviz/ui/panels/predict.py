"""Sending rows down a tree: one typed row, or a whole table."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from treeviz.data.feature import Feature
from treeviz.data.matching import Matcher
from treeviz.draw.charts.path import probabilities
from treeviz.engine.prediction import answers
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.explain.journey import Journey, journey
from treeviz.export.saved import from_json
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.files.text import cell_text
from treeviz.phrase import journey as texts
from treeviz.phrase.document import Bullets, Paragraph
from treeviz.ui import actions, canvas, controls, widgets
from treeviz.ui.controls import bound, held, pick
from treeviz.ui.framing import Room
from treeviz.ui.memory import Memory
from treeviz.ui.panels import downloads
from treeviz.ui.source import read_upload
from treeviz.ui.study import Study
from treeviz.ui.view import Mine
from treeviz.ui.workspace import Upload
from treeviz.wording import counted, shorten

MOST_OPTIONS = 300


@dataclass(frozen=True)
class Subject:
    """The tree to predict with: the sidebar's, or a saved one, which has no rows."""

    study: Study
    tree: Tree
    file_name: str = ""

    @property
    def memory(self) -> Memory:
        return self.study.private if self.file_name else self.study.memory


def subject(study: Study) -> Subject:
    saved = study.state.workspace.saved_tree
    if saved and Mine.SAVED in study.view.mine:
        return Subject(study, study.private.hold(from_json, saved.content), saved.name)
    return Subject(study, study.tree)


def _field(feature: Feature, text: str | None, start: int) -> None:
    title = widgets.label(feature.name)
    look: dict[str, Any] = {
        "help": widgets.full_label(feature.name),
        "placeholder": "a gap",
    }
    key, keep = f"cell.{hash((feature, start))}", partial(actions.type_value, start, feature.name)
    if not feature.is_categorical or feature.edges:
        st.text_input(title, **look, **held(key, text or "", keep))
    else:
        labels = list(dict.fromkeys([*map(cell_text, feature.categories[:MOST_OPTIONS]), *filter(None, [text])]))
        pick(title, dict(zip(labels, labels, strict=True)), text, keep, key=key, accept_new_options=True, **look)


def _start(study: Study) -> tuple[int, dict[str, str | None]]:
    """A row of the table to start from, and its cells."""
    frame, target = study.loaded.frame, study.schema.target.name
    number = min(study.view.row, len(frame))
    st.number_input(f"Start from a row (1 to {len(frame):,})", 1, len(frame), **bound("row", number))
    row = frame.iloc[[number - 1]].astype(object).iloc[0]
    widgets.aside(f"In the table, {target} is {cell_text(row[target])}. Change or clear any value.")
    return number, {name: None if pd.isna(value) else cell_text(value) for name, value in row.items()}


def typed_row(of: Subject) -> Journey | None:
    tree, typed = of.tree, of.study.state.work.typed_row
    start, values = (0, {}) if of.file_name else _start(of.study)
    values |= typed.cells if typed.start == start else {}
    features = [tree.schema.features[index] for index in sorted(tree.features_used)]
    columns = st.columns(2 if len(features) < 5 else 3, gap="xsmall")
    for place, feature in enumerate(features):
        with columns[place % len(columns)]:
            _field(feature, values.get(feature.name), start)
    cells = pd.DataFrame({feature.name: [values.get(feature.name)] for feature in features}, index=[0], dtype="str")
    try:
        matcher = Matcher(Raw(cells), Reading(decimal="."))
        return journey(tree, matcher.features(tree.schema, tree.features_used)[:, 0])
    except TreevizError as error:
        widgets.problem(error)
        return None


def steps(way: Journey) -> None:
    if not way.tree.schema.is_regression:
        widgets.plot(probabilities(way), "probabilities")
    widgets.show(texts.steps(way))


def picture(of: Subject, way: Journey | None) -> None:
    lit = list(way.parts) if way else []
    marks = canvas.Marks(
        lit=lit,
        muted=np.setdiff1d(np.arange(len(of.tree)), lit).tolist() if way else [],
        focus=way.ends[0] if way else 0,
    )
    drawn = canvas.show("tree", of.tree, Room(560), marks, keep=way.ends if way else (), memory=of.memory)
    with st.container(horizontal=True, vertical_alignment="center"):
        if of.file_name:
            widgets.aside(f"This is the saved tree {of.file_name}.")
            controls.button("Close it", actions.use(Mine.SAVED, False))
            downloads.menu("tree", drawn)
        else:
            downloads.footer("tree", of.study, of.study.grown, drawn)


def _predicted(tree: Tree, upload: Upload, reading: Reading) -> tuple[pd.DataFrame, list[str]]:
    matcher = Matcher(read_upload(upload, reading), reading)
    blend = answers(tree, matcher.features(tree.schema, tree.features_used))
    return texts.with_predictions(matcher.raw.frame, tree.schema, blend), list(map(str, matcher.all_notes()))


def whole_table(of: Subject) -> str:
    """Returns the page's headline."""
    controls.uploader("A table with the same column names", "to_predict", actions.bring_rows)
    file = of.study.state.workspace.to_predict
    if file is None:
        return "Upload a table to predict all of its rows."
    reading = (Reading() if of.file_name else of.study.loaded.reading).for_another_file(of.tree.schema.columns)
    try:
        frame, notes = of.study.private.hold(_predicted, of.tree, file, reading)
    except TreevizError as error:
        widgets.problem(error)
        return f"{shorten(file.name)} cannot be predicted with this tree."
    widgets.rows(frame, "predictions", 330)
    widgets.show(Bullets(notes))
    return f"Predicted {counted(len(frame), 'row')} of {shorten(file.name)}. The answers are in the last columns."


def saved_tree(of: Subject) -> str:
    """Returns the page's headline."""
    controls.uploader("A tree saved as JSON", "saved_tree", actions.open_saved_tree, max_upload_size=20)
    if (saved := of.study.state.workspace.saved_tree) and not of.file_name:
        controls.button(f"Open {widgets.label(saved.name)} again", actions.use(Mine.SAVED, True))
    widgets.show(
        Paragraph("It draws and predicts here. It holds no rows, so the other pages keep the sidebar's tree.", "aside")
    )
    return (
        f"{of.file_name} is open. The other two tabs now predict with it."
        if of.file_name
        else "Open a saved tree to predict with it."
    )
