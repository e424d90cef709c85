"""The Criteria page lets the visitor experiment with the impurity measures."""

from functools import partial
from string import ascii_uppercase

import streamlit as st

from treeviz.draw import ranking
from treeviz.draw.charts import impurity
from treeviz.draw.charts.base import Figure
from treeviz.explain.impurity_curves import MAX_CLASSES, UNITS, Chord, Curves, measures
from treeviz.explain.ranking import gain_table
from treeviz.messages import Text, joined, msg, sentences, shorten, tr
from treeviz.phrase import formulas, words
from treeviz.phrase import glossary as terms
from treeviz.phrase.document import Paragraph
from treeviz.phrase.tables import gain_grid, gain_headline
from treeviz.ui.pages import entries
from treeviz.ui.pages.entries import Page
from treeviz.ui.widgets import display, preferences
from treeviz.ui.widgets.controls import bound, controlled, pick, segments, setter
from treeviz.workspace.actions import view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout

CLASS_NAMES = ascii_uppercase[:MAX_CLASSES]
MIN_SLIDER_ROWS, MAX_RANKED = 20, 12
DEFAULT_MIX = 6, 9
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


def layout(study: Study, page: Page) -> None:
    display.lead(gain_headline(study.cache.get(gain_table, study.parts.training)))
    entries.under_headline(study, page)


def _set_one(key: str, values: tuple[float, ...], position: int, value: float) -> Action:
    """Return the action that replaces one item of a setting whose value is a tuple."""
    return setter(key)((*values[:position], value, *values[position + 1 :]))


def chosen_mix(study: Study) -> tuple[int, ...]:
    """Return the number of rows of each class: the visitor's choice, or else the table's, or else a default."""
    return study.view.mix or study.class_mix or DEFAULT_MIX


def _about_mix(study: Study) -> Text:
    classes = study.schema.classes
    if len(classes) > MAX_CLASSES:
        return msg(
            "This table has over {count} classes, so its mix is not offered here. Tree shows it.", count=MAX_CLASSES
        )
    named = (words.titled(letter, shorten(str(name))) for letter, name in zip(CLASS_NAMES, classes, strict=False))
    is_own = study.class_mix and not study.view.mix
    return msg("These are the rows at the root ({classes}).", classes=joined(named)) if is_own else ""


def _mix_controls(study: Study, mix: tuple[int, ...]) -> None:
    """Draw the presets and sliders for the class mix.

    The table's own mix is stored as None, so that it follows a change of table.
    """
    table_mix = study.class_mix
    presets = ({tr("This table"): None} if table_mix else {}) | {str(name): counts for counts, name in _MIXES.items()}
    preset = next((name for name, counts in presets.items() if counts == study.view.mix), None)
    choice = controlled(
        "mix", preset, lambda name: view_actions.change_view(mix=presets[name]), "default", bool(table_mix)
    )
    st.pills(tr("Class mix"), list(presets), required=True, wrap=True, **choice)
    # A slider loses the keyboard's focus if its range changes, or if anything above it comes or goes.
    max_rows = max(MIN_SLIDER_ROWS, *table_mix) if len(table_mix) == len(mix) else MIN_SLIDER_ROWS
    if max(mix) > max_rows:
        max_rows = 10 ** len(str(max(mix) - 1))  # This rounds up to a power of ten.
    columns = st.columns(min(3, len(mix)))
    for position, count in enumerate(mix):
        slider = controlled(f"mix.{position}", count, partial(_set_one, "mix", mix, position), options=max_rows)
        columns[position % 3].slider(tr("Rows of {label}", label=CLASS_NAMES[position]), 0, max_rows, **slider)
    display.aside(_about_mix(study) if sum(mix) else msg("Give some class a row."))


def curves_at(shown: Curves, mix: tuple[int, ...]) -> Figure:
    title = msg("Share of A, p (the others keep their ratio)") if len(mix) > 2 else msg("Share of A, p")
    return impurity.curves_at(shown, mix[0] / sum(mix), title)


def curves(study: Study) -> None:
    """Plot the impurity measures against the share of the first class."""
    view, mix = study.view, chosen_mix(study)
    shown = Curves(view.base, view.scaled, mix[1:])
    picture, choices = st.columns([3, 2], gap="medium")
    with picture, st.container(horizontal=True, vertical_alignment="bottom"):
        segments(msg("Logarithm base"), {base: base for base in UNITS}, view.base, setter("base"), "base")
        st.toggle(tr("Scale entropy to Gini's peak"), **bound("scaled", view.scaled))
    with choices:
        _mix_controls(study, mix)
        if not sum(mix):
            return
        display.show(*formulas.of_mix(shown, mix))
    charts = picture.columns(2 if len(mix) == 3 else 1)
    with charts[0]:
        display.chart(curves_at, shown, mix, fills_window=True)
    if len(mix) == 3:
        with charts[1]:
            pick(msg("Shade by"), _measures(), view.measure, setter("measure"))
            display.chart(impurity.triangle, shown, view.measure, mix, fills_window=True)


def chord(study: Study) -> None:
    """Show a split's gain as the distance between the impurity curve and the chord that joins its branches."""
    picture, choices = st.columns([3, 2], gap="medium")
    with choices:
        measure, shares = study.view.measure, study.view.chord
        pick(msg("Measure"), _measures(), measure, setter("measure"), st.radio, horizontal=True)
        for position, title in enumerate(_CHORD_TITLES):
            slider = controlled(f"chord.{position}", shares[position], partial(_set_one, "chord", shares, position))
            st.slider(str(title), 0.0, 1.0, **slider)
        split = Chord(measure, *shares)
        why = msg(
            "The branches' average impurity lies on the chord between them, and the parent lies on the curve above. "
            "A curve that bulges upwards gains from any split that changes p. Misclassification is straight on each "
            "side, so it gains nothing unless the branches have different majorities."
        )
        display.show(formulas.of_chord(split), Paragraph(why))
    with picture:
        display.chart(impurity.chord, split, fills_window=True)


def rankings(study: Study) -> None:
    """Show how each criterion ranks the table's features at the root."""
    scores = study.cache.get(gain_table, study.parts.training)
    st.html(ranking.as_html(ranking.of_table(scores), MAX_RANKED))
    note = msg(
        "These are scores at the root, with a branch for each category. CART splits in two, so its score may differ."
    )
    has_missing = study.parts.training.has_missing.any() and "gini_index" in scores
    known = msg("The Gini index counts only the rows that have a value.") if has_missing else ""
    display.show(Paragraph(sentences(note, known), "aside"), gain_grid(scores))


def glossary(study: Study) -> None:
    preferences.notation(study, "glossary", is_titled=False, width=260)
    with st.container(key="glossary"):
        display.show(terms.glossary(), Paragraph(terms.SYMBOLS, "aside"))


def print_mix(study: Study) -> Printout:
    view, mix = study.view, chosen_mix(study)
    if not sum(mix):
        return Printout()
    shown = Curves(view.base, view.scaled, mix[1:])
    triangles = [impurity.triangle(shown, view.measure, mix)] if len(mix) == 3 else []
    return Printout.of(*formulas.of_mix(shown, mix), charts=[curves_at(shown, mix), *triangles])


def print_chord(study: Study) -> Printout:
    split = Chord(study.view.measure, *study.view.chord)
    return Printout.of(formulas.of_chord(split), charts=[impurity.chord(split)])


def print_rankings(study: Study) -> Printout:
    return Printout.of(gain_grid(gain_table(study.parts.training)))


def print_glossary(study: Study) -> Printout:
    return Printout.of(terms.glossary())
