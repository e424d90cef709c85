"""While the edited tree answers a practice question, this module adds the task and a mark for each node."""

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
from treeviz.workspace.actions import view_actions
from treeviz.workspace.actions.answering import Attempt
from treeviz.workspace.actions.tree_editing import Workbench
from treeviz.workspace.state.values import Help


def _judgements(bench: Workbench) -> list[Judgement]:
    return bench.study.private.work(msg("Marking"), judged, bench.grown.training, bench.tree)


def marking(bench: Workbench, attempt: Attempt) -> list[Judgement]:
    """Return a judgement of each node, or none if the tree has not been handed in since it last changed."""
    return _judgements(bench) if attempt.answer.given == bench.tree.fingerprint else []


def headline(attempt: Attempt, judgements: list[Judgement]) -> Text:
    return solutions.tally(judgements) if judgements else prompts.prompt(attempt.question)


def notes(judgements: list[Judgement]) -> dict[int, Note]:
    wrong = wrong_nodes(judgements)
    return {k: Note("✗", "stressed") if k in wrong else Note("✓") for k in range(len(judgements))}


def buttons(bench: Workbench, attempt: Attempt, judgements: list[Judgement]) -> None:
    is_marked = bool(judgements) or attempt.is_settled
    if controls.pressed(msg("Mark my tree"), icon=":material/fact_check:", disabled=is_marked):
        session.perform(attempt.submit_tree(bench.tree, _judgements(bench)))
        st.rerun()
    back, page = view_actions.change_view(answering=None), None if attempt.share else "practice"
    controls.button(msg("Back to the questions"), back, page, icon=":material/arrow_back:")


def remarks(attempt: Attempt, report: NodeReport, judgements: list[Judgement]) -> None:
    """Show what the question gives or, once the tree is marked, the judgement of the selected node."""
    if not judgements:
        givens = (each for each in prompts.givens(attempt.question) if isinstance(each, Paragraph))
        display.show(*(replace(each, style="aside") for each in givens))
        return
    display.show(solutions.judgement(judgements[report.index]))
    is_shown = session.current().view.help is Help.ALL
    show = controls.controlled(
        "scores", is_shown, lambda is_on: view_actions.change_view(help=Help.ALL if is_on else None)
    )
    if report.candidates and attempt.may_see_calculation and st.toggle(tr("Show the scores"), **show):
        display.show(candidate_table(report))
