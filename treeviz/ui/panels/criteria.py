"""The impurity measures, to play with."""

from functools import partial

import streamlit as st

from treeviz.explain.curves import MEASURES, UNITS, Chord, Curves
from treeviz.explain.ranking import gain_table
from treeviz.render import formulas, words
from treeviz.render.charts import dataset, impurity
from treeviz.render.document import Paragraph
from treeviz.render.glossary import GLOSSARY, SYMBOLS
from treeviz.render.tables import RANKED_BY, gain_grid, gain_headline
from treeviz.ui import state, widgets
from treeviz.ui.study import Study
from treeviz.ui.widgets import held

CLASS_NAMES = "ABCDEF"
MOST_OF_A_CLASS = 20
_MIXES = {"Fair coin": (1, 1), "Bent coin": (9, 1), "Three even": (1, 1, 1), "Four options": (1,) * 4, "Die": (1,) * 6}


def headline(study: Study) -> str:
    return gain_headline(study.memory.recall(gain_table, study.parts.training))


def _set_count(mix: tuple[int, ...], position: int, count: int) -> None:
    state.update(mix=(*mix[:position], count, *mix[position + 1 :]))


def _mix_controls(mix: tuple[int, ...]) -> None:
    preset = next((name for name, counts in _MIXES.items() if counts == mix), None)
    st.pills("Class mix", list(_MIXES), **held("mix", preset, lambda name: state.update(mix=_MIXES.get(name, mix))))
    columns = st.columns(min(3, len(mix)))
    for position, count in enumerate(mix):
        slider = held(f"mix.{position}", count, partial(_set_count, mix, position))
        columns[position % 3].slider(f"Rows of {CLASS_NAMES[position]}", 0, MOST_OF_A_CLASS, **slider)


def curves(study: Study) -> None:
    mix = study.view.mix
    picture, controls = st.columns([3, 2], gap="medium")
    with picture, st.container(horizontal=True, vertical_alignment="bottom"):
        base = st.segmented_control("Logarithm base", list(UNITS), default="2", required=True, key="base")
        measures = Curves(base or "2", st.toggle("Scale entropy to Gini's peak", key="scaled"), mix[1:])
    with controls:
        _mix_controls(mix)
        if not sum(mix):
            widgets.aside("Give some class a row.")
            return
        widgets.show(*formulas.of_mix(measures, mix))
    with picture:
        if len(mix) == 3:
            names = {name: words.MEASURES[name] for name in MEASURES}
            measure = st.segmented_control(
                "Shade by", MEASURES, default="entropy", required=True, format_func=names.__getitem__
            )
            widgets.chart(impurity.triangle, measures, measure, mix)
    with controls if len(mix) == 3 else picture:
        title = "Share of A, p" + " (the others keep their ratio)" * (len(mix) > 2)
        widgets.chart(impurity.curves_at, measures, mix[0] / sum(mix), title, MEASURES, 280 if len(mix) == 3 else 500)


def chord() -> None:
    picture, controls = st.columns([3, 2], gap="medium")
    with controls:
        measure = st.radio(
            "Measure", MEASURES, format_func=words.MEASURES.__getitem__, horizontal=True, key="chord.measure"
        )
        left = st.slider("p in the first branch", 0.0, 1.0, 0.1, key="chord.left")
        right = st.slider("p in the second branch", 0.0, 1.0, 0.8, key="chord.right")
        split = Chord(
            measure, left, right, st.slider("Share of the rows that take the first", 0.0, 1.0, 0.5, key="chord.part")
        )
        why = (
            "The branches' average impurity lies on the chord between them, and the parent lies on the curve above. "
            "A curve that bulges upwards gains from any split that changes p. Misclassification is straight on each "
            "side, so it gains nothing unless the branches have different majorities."
        )
        widgets.show(formulas.of_chord(split), Paragraph(why))
    with picture:
        widgets.chart(impurity.chord, split)


def rankings(study: Study) -> None:
    scores = study.memory.recall(gain_table, study.parts.training)
    names = [name for name in RANKED_BY if name in scores]
    for name, column in zip(names, st.columns(len(names)), strict=True):
        with column:
            widgets.plot(dataset.ranking(scores, name), f"ranking.{name}")
    note = "These are scores at the root, with a branch for each category. CART splits in two, so its score may differ."
    gaps = " The Gini index counts only the rows that have a value." * bool(
        study.parts.training.has_gaps.any() and len(names) > 1
    )
    widgets.show(Paragraph(note + gaps, "aside"), gain_grid(scores))


def glossary() -> None:
    widgets.show(GLOSSARY, Paragraph(SYMBOLS, "aside"))
