"""The impurity measures, to play with."""

from functools import partial
from string import ascii_uppercase

import streamlit as st

from treeviz.draw.charts import dataset, impurity
from treeviz.explain.curves import MOST_CLASSES, UNITS, Chord, Curves, measures
from treeviz.explain.ranking import gain_table
from treeviz.messages import Text, joined, msg, sentences, shorten, tr
from treeviz.phrase import formulas, words
from treeviz.phrase import glossary as terms
from treeviz.phrase.document import Paragraph
from treeviz.phrase.tables import RANKED_BY, gain_grid, gain_headline
from treeviz.ui import actions, widgets
from treeviz.ui.actions import Action
from treeviz.ui.controls import bound, held, pick, segments, setting
from treeviz.ui.panels import reader
from treeviz.ui.study import Study

CLASS_NAMES = ascii_uppercase[:MOST_CLASSES]
USUAL_ROWS = 20  # that a class's slider goes up to
USUAL_MIX = 6, 9
_CHORD_TITLES = (
    msg("p in the first branch"),
    msg("p in the second branch"),
    msg("Share of the rows that take the first"),
)
_MIXES = {
    (1, 1): msg("Fair coin"),
    (9, 1): msg("Biased coin"),
    (1, 1, 1): msg("Three options"),
    (1,) * 4: msg("Four options"),
    (1,) * 6: msg("Die"),
}


def _measures() -> dict[str, Text]:
    return {name: criterion.title for name, criterion in measures().items()}


def headline(study: Study) -> Text:
    return gain_headline(study.memory.recall(gain_table, study.parts.training))


def _set_one(key: str, values: tuple[float, ...], position: int, value: float) -> Action:
    return actions.change_view(**{key: (*values[:position], value, *values[position + 1 :])})


def chosen_mix(study: Study) -> tuple[int, ...]:
    return study.view.mix or study.class_mix or USUAL_MIX


def _mix_controls(study: Study, mix: tuple[int, ...]) -> None:
    own = study.class_mix
    presets = ({tr("This table"): own} if own else {}) | {str(name): counts for counts, name in _MIXES.items()}
    preset = next((name for name, counts in presets.items() if counts == mix), None)
    choice = held("mix", preset, lambda name: actions.change_view(mix=presets.get(name, mix)), "default", own)
    st.pills(tr("Class mix"), list(presets), wrap=True, **choice)
    if mix == own:
        classes = (
            words.titled(letter, shorten(str(name)))
            for letter, name in zip(CLASS_NAMES, study.schema.classes, strict=False)
        )
        widgets.aside(msg("These are the rows at the root ({classes}).", classes=joined(classes)))
    elif len(study.schema.classes) > MOST_CLASSES:
        widgets.aside(
            msg(
                "This table has over {count} classes, so its mix is not offered here. Tree shows it.",
                count=MOST_CLASSES,
            )
        )
    columns, most = st.columns(min(3, len(mix))), max(USUAL_ROWS, *mix, *own * (len(own) == len(mix)))
    for position, count in enumerate(mix):
        slider = held(f"mix.{position}", count, partial(_set_one, "mix", mix, position), options=most)
        columns[position % 3].slider(tr("Rows of {label}", label=CLASS_NAMES[position]), 0, most, **slider)


def curves(study: Study) -> None:
    view, mix = study.view, chosen_mix(study)
    shown = Curves(view.base, view.scaled, mix[1:])
    picture, choices = st.columns([3, 2], gap="medium")
    with picture, st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            tr("Logarithm base"), list(UNITS), required=True, **bound("base", view.base, argument="default")
        )
        st.toggle(tr("Scale entropy to Gini's peak"), **bound("scaled", view.scaled))
    with choices:
        _mix_controls(study, mix)
        if not sum(mix):
            widgets.aside(msg("Give some class a row."))
            return
        widgets.show(*formulas.of_mix(shown, mix))
    with picture:
        if len(mix) == 3:
            segments(msg("Shade by"), _measures(), view.measure, setting("measure"), key="view.measure")
            widgets.chart(impurity.triangle, shown, view.measure, mix)
    with choices if len(mix) == 3 else picture:
        title = msg("Share of A, p (the others keep their ratio)") if len(mix) > 2 else msg("Share of A, p")
        widgets.chart(
            impurity.curves_at, shown, mix[0] / sum(mix), title, tuple(measures()), 280 if len(mix) == 3 else 500
        )


def chord(study: Study) -> None:
    picture, choices = st.columns([3, 2], gap="medium")
    with choices:
        measure, shares = study.view.measure, study.view.chord
        pick(msg("Measure"), _measures(), measure, setting("measure"), st.radio, horizontal=True)
        for position, title in enumerate(_CHORD_TITLES):
            slider = held(f"chord.{position}", shares[position], partial(_set_one, "chord", shares, position))
            st.slider(str(title), 0.0, 1.0, **slider)
        split = Chord(measure, *shares)
        why = msg(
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
    note = msg(
        "These are scores at the root, with a branch for each category. CART splits in two, so its score may differ."
    )
    has_missing = study.parts.training.has_missing.any() and "gini_index" in names
    known = msg("The Gini index counts only the rows that have a value.") if has_missing else ""
    widgets.show(Paragraph(sentences(note, known), "aside"), gain_grid(scores))


def glossary(study: Study) -> None:
    reader.notation(study, "glossary", is_titled=False, width=260)
    with st.container(key="glossary"):
        widgets.show(terms.glossary(), Paragraph(terms.SYMBOLS, "aside"))
