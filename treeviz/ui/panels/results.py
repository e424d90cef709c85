"""How the tree in use does on the held-out rows."""

import numpy as np
import streamlit as st

from treeviz.draw.charts import evaluation
from treeviz.explain.results import Results
from treeviz.messages import Text, msg, tr
from treeviz.phrase.document import Paragraph
from treeviz.phrase.numbers import percent, row_count
from treeviz.phrase.scores import class_grid
from treeviz.phrase.targets import wording
from treeviz.ui import controls, session, widgets
from treeviz.ui.controls import bound
from treeviz.ui.study import USUAL_HELD_OUT, Study


def _classes(study: Study, results: Results) -> None:
    chart, details = st.columns([2, 3], gap="medium")
    key = f"confusion.{study.tree.fingerprint}"
    with chart:
        widgets.plot(
            study.memory.render(evaluation.confusion, results), key, on_select="rerun", selection_mode="points"
        )
        balanced = bound("balanced", study.view.balanced, "results")
        st.toggle(
            tr("Balance the classes"),
            help=tr("Weigh the training rows so that each class counts the same."),
            **balanced,
        )
    with details:
        meaning = msg(
            "Precision: of the rows given a class, how many have it. Recall: of those that have it, how many are found."
        )
        widgets.show(class_grid(results), Paragraph(meaning, "aside"))
        _cell_rows(study, results, st.session_state[key]["selection"]["points"])


def _cell_rows(study: Study, results: Results, clicked: list[dict[str, float]]) -> None:
    """The list gives the keyboard the same cells as the mouse."""
    classes, matrix = study.schema.classes, results.confusion
    chosen = [(int(point["y"]), int(point["x"])) for point in clicked[:1]]
    cells = [*chosen, *map(tuple, np.argwhere(matrix).tolist())]
    names = {
        (a, p): msg(
            "{rows} of {actual}, predicted as {predicted}",
            rows=row_count(matrix[a, p]),
            actual=classes[a],
            predicted=classes[p],
        )
        for a, p in cells
    }
    key = f"cell.{study.tree.fingerprint}.{chosen}"
    if cell := controls.ask(msg("Rows of a cell"), names, is_open=not chosen, key=key):
        widgets.rows(study.rows(results.positions(*cell)), "cell-rows", 260)


def held_out(study: Study) -> Text:
    """Returns the page's headline."""
    parts = study.parts
    if parts.test is None:
        if study.can_divide:
            st.button(
                tr("Take {share} of the rows as a test set", share=percent(USUAL_HELD_OUT / 100)),
                type="primary",
                on_click=lambda: session.update(test=USUAL_HELD_OUT),
            )
        if parts.validation:
            return msg("The validation set chose the pruning, so it cannot test it too.")
        return msg("There is no test set, and a score on the training rows would flatter the tree.")
    results = study.memory.recall(Results.of, study.tree, parts.training, parts.test)
    if study.schema.classes:
        _classes(study, results)
    else:
        widgets.chart(evaluation.predicted_against_actual, results)
    return wording(study.schema).results(results)
