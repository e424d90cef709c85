"""The table as it was read, and the roles of its columns."""

import streamlit as st

from treeviz.data.columns import is_number
from treeviz.render.charts import dataset as charts
from treeviz.render.document import Bullets, Heading, Paragraph
from treeviz.render.tables import column_grid
from treeviz.ui import state, widgets
from treeviz.ui.study import Study
from treeviz.ui.widgets import bound, held, pick
from treeviz.wording import shorten

USUAL_BINS = 3
_TASKS = {"classification": "Classes", "regression": "A number"}
_TREATMENTS = {"guess": "As guessed", "number": "Numbers", "date": "Dates", "category": "Categories", "bins": "Bins"}


def overview(study: Study) -> None:
    table, summary = st.columns([3, 2], gap="medium")
    with table:
        widgets.rows(study.loaded.frame, "table", 530)
    with summary:
        widgets.chart(charts.target_balance, study.loaded.table)
        notes = [*study.loaded.notes, *([f"Source: {study.sample.credit}."] if study.sample else [])]
        widgets.show(Heading("How it was read"), Bullets(notes or ["It needed no guesses."]))


def many_values_warning(study: Study) -> bool:
    """Says so if the tree leans on a column that nearly names its rows, and whether it did."""
    used = (study.schema.features[index] for index in sorted(study.tree.features_used))
    feature = next((each for each in used if each.has_many_values), None)
    if feature:
        text, action = st.columns([4, 1], vertical_alignment="center")
        with text:
            count = f"{shorten(feature.name)} has {len(feature.categories):,} different values"
            widgets.show(Paragraph(f"{count}, so the tree may be learning rows by heart.", "wrong"))
        ignore = (*study.loaded.ignored, feature.name)
        action.button(
            "Ignore it", on_click=lambda: state.update(ignore=ignore), disabled=len(study.schema.features) < 2
        )
    return feature is not None


def _treatment(study: Study) -> None:
    frame, types = study.loaded.frame, dict(study.view.types)
    name = pick("Treat the column", {name: name for name in frame.columns}, key=f"treated.{hash(tuple(frame.columns))}")
    kind = types.get(name, "guess")

    def treat(chosen: str | int) -> None:
        others = {column: each for column, each in types.items() if column != name}
        chosen = USUAL_BINS if chosen == "bins" else chosen
        state.update(types=tuple(others.items() if chosen == "guess" else (others | {name: chosen}).items()))

    pick("As", _TREATMENTS, **held("treatment", "bins" if isinstance(kind, int) else kind, treat))
    if isinstance(kind, int):
        st.number_input("Bins of about equal size", 2, 100, **held("bins", kind, treat))


def roles(study: Study) -> None:
    schema, names = study.schema, list(study.loaded.frame.columns)
    others = [name for name in names if name != schema.target.name]
    controls, summary = st.columns([2, 3], gap="medium")
    with controls:
        pick(
            "Column to predict",
            {name: name for name in names},
            **held("target", schema.target.name, lambda n: state.update(target=n)),
        )
        if is_number(study.loaded.frame[schema.target.name]):
            pick("It holds", _TASKS, st.radio, horizontal=True, **bound("task", schema.task))
        in_use = held(
            "features", schema.names, lambda kept: state.update(ignore=tuple(n for n in others if n not in kept))
        )
        st.multiselect("Columns in use", others, wrap=True, **in_use)
        _treatment(study)
    with summary, st.container(height=540, border=False):
        widgets.show(study.memory.recall(column_grid, study.loaded))
