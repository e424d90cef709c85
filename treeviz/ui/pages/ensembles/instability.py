"""This tab shows how much a single tree changes when its rows are resampled."""

import streamlit as st

from treeviz.draw.charts import evaluation
from treeviz.draw.marks import Marks
from treeviz.explain.comparison import changes, root_shares
from treeviz.messages import Text, msg, tr
from treeviz.phrase import comparison
from treeviz.phrase.document import Paragraph
from treeviz.ui.pages.ensembles import members
from treeviz.ui.widgets import canvas, controls, display, downloads
from treeviz.workspace.actions import view_actions
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.framing import MIN_HEIGHT, Space
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout

TAB = "instability"
RESAMPLES = 30


def show(study: Study) -> Text:
    ensembles = Ensembles(study)
    forest = ensembles.bagged(RESAMPLES, None, ensembles.study.recipe)
    display.left_out_note(msg("The bootstrap trees do not use {missing}."), forest.whole.recipe)
    original, shares = study.grow(forest.whole.recipe, study.repeatable).tree, root_shares(forest.trees)
    headline, details = comparison.instability(forest.trees, original, list(shares.items()))
    chart, picture = st.columns([2, 3], gap="medium")
    with chart:
        back = view_actions.change_view(tab="forest", step=None, folds=())
        controls.button(
            msg("Back to the forest"), back, key="offstage-back", type="tertiary", icon=":material/arrow_back:"
        )
        if len(shares):
            display.plot(evaluation.root_shares(study.schema, shares), "root_shares")
        display.show(Paragraph(details))
        display.aside(msg("A bootstrap sample draws as many rows as the table has, with replacement."))
        display.sampling_note()
        number = st.slider(tr("Bootstrap sample"), 1, RESAMPLES, **members.number_arguments(study, RESAMPLES))
        grown = ensembles.drawn(forest, number)
        display.notice(comparison.what_changed(original, grown.tree))
    with picture:
        marks = Marks(difference=[new for _, new in changes(original, grown.tree)])
        drawn = canvas.show("resampled-tree", grown.tree, Space(620, MIN_HEIGHT), marks, details=grown.training, slot=1)
        downloads.menu("resampled-tree", drawn)
    return headline


def print_roots(study: Study) -> Printout:
    forest = Ensembles(study).bagged(RESAMPLES, None, study.recipe)
    original, shares = study.grow(forest.whole.recipe, study.repeatable).tree, root_shares(forest.trees)
    findings = comparison.instability(forest.trees, original, list(shares.items()))
    charts = [evaluation.root_shares(study.schema, shares)] if len(shares) else []
    return Printout.of(*map(Paragraph, findings), charts=charts)
