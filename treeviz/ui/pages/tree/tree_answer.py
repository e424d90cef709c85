"""What the tree's editor adds while it answers a question: the task, and a mark for each node."""

from dataclasses import replace

import streamlit as st

from treeviz.draw.marks import Note
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, msg, tr
from treeviz.phrase.document import Paragraph
from treeviz.phrase.report import candidate_table
from treeviz.teach import prompts, solutions
from treeviz.teach.whole_tree import Judgement, judged, wrong_nodes
from treeviz.ui.server import session
from treeviz.ui.widgets import controls, display
from treeviz.workspace.actions import actions
from treeviz.workspace.actions.answering import Attempt
from treeviz.workspace.actions.tree_editing import Workbench
from treeviz.workspace.state.values import Help


def _judgements(bench: Workbench) -> list[Judgement]:
    return bench.study.private.work(msg("Marking"), judged, bench.grown.training, bench.tree)


def marking(bench: Workbench, attempt: Attempt) -> list[Judgement]:
    """Give nothing until the tree is handed in, and again once it is changed."""
    return _judgements(bench) if attempt.answer.given == bench.tree.fingerprint else []


def headline(attempt: Attempt, found: list[Judgement]) -> Text:
    return solutions.tally(found) if found else prompts.prompt(attempt.question)


def notes(found: list[Judgement]) -> dict[int, Note]:
    wrong = wrong_nodes(found)
    return {k: Note("✗", "stressed") if k in wrong else Note("✓") for k in range(len(found))}


def buttons(bench: Workbench, attempt: Attempt, found: list[Judgement]) -> None:
    if controls.pressed(msg("Mark my tree"), icon=":material/fact_check:", disabled=bool(found)):
        session.perform(attempt.handing_in(bench.tree, _judgements(bench)))
        st.rerun()
    controls.button(msg("Back to the questions"), actions.change_view(), "practice", icon=":material/arrow_back:")


def remarks(attempt: Attempt, report: NodeReport, found: list[Judgement]) -> None:
    if not found:
        givens = (each for each in prompts.givens(attempt.question) if isinstance(each, Paragraph))
        display.show(*(replace(each, style="aside") for each in givens))
        return
    display.show(solutions.judgement(found[report.index]))
    is_shown = session.current().view.help is Help.ALL
    show = controls.held("scores", is_shown, lambda is_on: attempt.showing(Help.ALL if is_on else None))
    if report.candidates and st.toggle(tr("Show the scores"), **show):
        display.show(candidate_table(report))
