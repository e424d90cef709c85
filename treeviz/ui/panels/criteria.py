"""The impurity measures, to play with."""

from functools import partial

import streamlit as st

from treeviz.draw.charts import dataset, impurity
from treeviz.explain.curves import MEASURES, UNITS, Chord, Curves
from treeviz.explain.ranking import gain_table
from treeviz.phrase import formulas, words
from treeviz.phrase.document import Paragraph
from treeviz.phrase.glossary import GLOSSARY, SYMBOLS
from treeviz.phrase.tables import RANKED_BY, gain_grid, gain_headline
from treeviz.ui import actions, widgets
from treeviz.ui.actions import Action
from treeviz.ui.controls import bound, held, pick, setting
from treeviz.ui.study import Study

CLASS_NAMES = "ABCDEF"
MOST_OF_A_CLASS = 20
_MEASURES = {name: words.MEASURES[name] for name in MEASURES}
_CHORD_TITLES = ("p in the first branch", "p in the second branch", "Share of the rows that take the first")
_MIXES = {"Fair coin": (1, 1), "Bent coin": (9, 1), "Three even": (1, 1, 1), "Four options": (1,) * 4, "Die": (1,) * 6}


def headline(study: Study) -> str:
    return gain_headline(study.memory.recall(gain_table, study.parts.training))


def _set_one(key: str, values: tuple[float, ...], position: int, value: float) -> Action:
    return actions.change_view(**{key: (*values[:position], value, *values[position + 1 :])})


def _mix_controls(mix: tuple[int, ...]) -> None:
    preset = next((name for name, counts in _MIXES.items() if counts == mix), None)
    choice = held("mix", preset, lambda name: actions.change_view(mix=_MIXES.get(name, mix)), "default")
    st.pills("Class mix", list(_MIXES), **choice)
    columns = st.columns(min(3, len(mix)))
    for position, count in enumerate(mix):
        slider = held(f"mix.{position}", count, partial(_set_one, "mix", mix, position))
        columns[position % 3].slider(f"Rows of {CLASS_NAMES[position]}", 0, MOST_OF_A_CLASS, **slider)


def curves(study: Study) -> None:
    view, mix = study.view, study.view.mix
    measures = Curves(view.base, view.scaled, mix[1:])
    picture, choices = st.columns([3, 2], gap="medium")
    with picture, st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "Logarithm base", list(UNITS), required=True, **bound("base", view.base, argument="default")
        )
        st.toggle("Scale entropy to Gini's peak", **bound("scaled", view.scaled))
    with choices:
        _mix_controls(mix)
        if not sum(mix):
            widgets.aside("Give some class a row.")
            return
        widgets.show(*formulas.of_mix(measures, mix))
    with picture:
        if len(mix) == 3:
            shade = bound("measure", view.measure, argument="default")
            st.segmented_control("Shade by", MEASURES, required=True, format_func=_MEASURES.__getitem__, **shade)
            widgets.chart(impurity.triangle, measures, view.measure, mix)
    with choices if len(mix) == 3 else picture:
        title = "Share of A, p" + " (the others keep their ratio)" * (len(mix) > 2)
        widgets.chart(impurity.curves_at, measures, mix[0] / sum(mix), title, MEASURES, 280 if len(mix) == 3 else 500)


def chord(study: Study) -> None:
    picture, choices = st.columns([3, 2], gap="medium")
    with choices:
        measure, shares = study.view.measure, study.view.chord
        pick("Measure", _MEASURES, measure, setting("measure"), st.radio, horizontal=True)
        for position, title in enumerate(_CHORD_TITLES):
            slider = held(f"chord.{position}", shares[position], partial(_set_one, "chord", shares, position))
            st.slider(title, 0.0, 1.0, **slider)
        split = Chord(measure, *shares)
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
