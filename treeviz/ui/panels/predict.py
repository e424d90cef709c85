"""Sending rows down a tree: one typed row, or a whole table."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from treeviz.data.encoding import Matcher
from treeviz.data.options import Reading
from treeviz.data.raw import Raw
from treeviz.data.schema import Feature
from treeviz.data.sources import read_source
from treeviz.engine.prediction import answers
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.explain.journey import Journey, journey
from treeviz.render import journey as texts
from treeviz.render.document import Bullets, Paragraph
from treeviz.render.saved import from_json
from treeviz.render.tables import cell_text
from treeviz.ui import canvas, widgets
from treeviz.ui.memory import Memory
from treeviz.ui.panels import downloads
from treeviz.ui.state import session
from treeviz.ui.study import Study
from treeviz.wording import counted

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
    name, tree = session().scraps.get("saved", ("", None))
    return Subject(study, tree, name) if tree else Subject(study, study.tree)


def _field(feature: Feature, value: object, key: str) -> str | None:
    text = None if pd.isna(value) else cell_text(value)
    title: dict[str, Any] = {
        "label": widgets.label(feature.name),
        "help": widgets.full_label(feature.name),
        "key": key,
        "placeholder": "a gap",
    }
    if not feature.is_categorical or feature.edges:
        return st.text_input(value=text or "", **title)
    options = list(dict.fromkeys([*map(cell_text, feature.categories[:MOST_OPTIONS]), *filter(None, [text])]))
    if key not in st.session_state:
        st.session_state[key] = text  # rather than an index, so that the box can be cleared
    return st.selectbox(options=options, index=None, accept_new_options=True, **title)


def typed_row(of: Subject) -> Journey | None:
    tree, start, number = of.tree, pd.Series(dtype=object), 0
    if not of.file_name:
        frame = of.study.loaded.frame
        number = st.number_input(
            f"Start from a row (1 to {len(frame):,})", 1, len(frame), **widgets.per_table("row", len(frame))
        )
        start = frame.iloc[[number - 1]].astype(object).iloc[0]
        target = tree.schema.target.name
        widgets.aside(f"In the table, {target} is {cell_text(start[target])}. Change or clear any value.")
    features = [tree.schema.features[index] for index in sorted(tree.features_used)]
    cells, columns = {}, st.columns(2 if len(features) < 5 else 3, gap="xsmall")
    for place, feature in enumerate(features):
        value = start.get(feature.name)
        with columns[place % len(columns)]:
            cells[feature.name] = [_field(feature, value, f"cell.{hash((feature, number, str(value)))}")]
    try:
        matcher = Matcher(Raw(pd.DataFrame(cells, index=[0], dtype="str")), Reading(decimal="."))
        return journey(tree, matcher.features(tree.schema, tree.features_used)[:, 0])
    except TreevizError as error:
        widgets.problem(error)
        return None


def steps(way: Journey) -> None:
    if not way.tree.schema.is_regression:
        widgets.plot(texts.probabilities(way), "probabilities")
    widgets.show(texts.steps(way))


def picture(of: Subject, way: Journey | None) -> None:
    lit = list(way.parts) if way else []
    marks = canvas.Marks(
        lit=lit,
        muted=np.setdiff1d(np.arange(len(of.tree)), lit).tolist() if way else [],
        focus=way.ends[0] if way else 0,
    )
    drawn = canvas.show("tree", of.tree, marks, keep=way.ends if way else (), width=560, memory=of.memory)
    with st.container(horizontal=True, vertical_alignment="center"):
        if of.file_name:
            widgets.aside(f"This is the saved tree {of.file_name}.")
            st.button("Close it", on_click=session().scraps.pop, args=("saved", None))
            downloads.menu("tree", drawn)
        else:
            downloads.footer("tree", of.study, of.study.grown, drawn)


def _predicted(tree: Tree, content: bytes, reading: Reading) -> tuple[pd.DataFrame, list[str]]:
    matcher = Matcher(read_source(io.BytesIO(content), reading), reading)
    blend = answers(tree, matcher.features(tree.schema, tree.features_used))
    return texts.with_predictions(matcher.raw.frame, tree.schema, blend), matcher.all_notes()


def whole_table(of: Subject) -> str:
    """Returns the page's headline."""
    file = st.file_uploader("A table with the same column names", key="to_predict")
    if file is None:
        return "Upload a table to predict all of its rows."
    reading = (Reading() if of.file_name else of.study.loaded.reading).for_another_file(of.tree.schema.columns)
    try:
        frame, notes = of.study.private.hold(_predicted, of.tree, file.getvalue(), reading)
    except TreevizError as error:
        widgets.problem(error)
        return "That table cannot be predicted."
    widgets.rows(frame, "predictions", 330)
    widgets.show(Bullets(notes))
    return f"Predicted {counted(len(frame), 'row')}. The answers are in the last columns."


def _open() -> None:
    scraps, file = session().scraps, st.session_state.saved_tree
    scraps.pop("unopened", None)
    try:
        if file:
            scraps["saved"] = file.name, from_json(file.getvalue())
    except TreevizError as error:
        scraps["unopened"] = str(error)


def saved_tree(of: Subject) -> str:
    """Returns the page's headline."""
    st.file_uploader("A tree saved as JSON", key="saved_tree", on_change=_open, max_upload_size=20)
    if st.session_state.saved_tree and "unopened" in session().scraps:
        widgets.problem(session().scraps["unopened"])
    widgets.show(
        Paragraph("It draws and predicts here. It holds no rows, so the other pages keep the sidebar's tree.", "aside")
    )
    return (
        f"{of.file_name} is open. The other two tabs now predict with it."
        if of.file_name
        else "Open a saved tree to predict with it."
    )
