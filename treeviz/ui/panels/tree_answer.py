"""Build, while it answers a question about the whole tree: without scores, and marked node by node."""

from dataclasses import replace
from typing import Any

import streamlit as st

from treeviz.draw.marks import Marks, Note
from treeviz.engine.editing import root_only
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.messages import Text, msg, tr
from treeviz.phrase.document import Paragraph
from treeviz.phrase.report import candidate_table, node_summary
from treeviz.teach import prompts, solutions
from treeviz.teach.questions import Topic
from treeviz.teach.whole_tree import Judgement, judged, wrong_nodes
from treeviz.ui import actions, canvas, controls, session, widgets
from treeviz.ui.answering import Attempt, quiz_of
from treeviz.ui.controls import setting
from treeviz.ui.framing import Room
from treeviz.ui.panels import build
from treeviz.ui.panels.build import Workbench
from treeviz.ui.study import Grown, Study


def attempt_on_build(study: Study) -> Attempt | None:
    if not (number := study.view.answering):
        return None
    quiz = quiz_of(study)
    asked = (each for each in quiz.questions[number - 1 :] if each.topic is Topic.TREE)
    return next((Attempt.of(study.state, quiz, question) for question in asked), None)


def workbench(study: Study, attempt: Attempt) -> Workbench:
    training, built = attempt.question.report.training, attempt.answer.tree
    tree = study.private.recall(_labelled, built, training) if built else study.memory.recall(root_only, training)
    return Workbench.of(study, Grown(tree, training), attempt.building, is_blind=True)


def _labelled(tree: Tree, training: Training) -> Tree:
    """It may have been built in the other language."""
    return replace(tree, schema=training.table.schema, recipe=training.recipe)


def _judgements(study: Study, bench: Workbench) -> list[Judgement]:
    return study.private.work(msg("Marking"), judged, bench.training, bench.tree)


def marking(study: Study, attempt: Attempt, bench: Workbench) -> list[Judgement]:
    """Empty until the tree is handed in, and again once it is changed."""
    return _judgements(study, bench) if attempt.answer.given == bench.tree.fingerprint else []


def headline(attempt: Attempt, found: list[Judgement]) -> Text:
    return solutions.tally(found) if found else prompts.prompt(attempt.question)


def picture(study: Study, attempt: Attempt, bench: Workbench, found: list[Judgement]) -> None:
    wrong = wrong_nodes(found)
    notes = {k: Note("✗", "stressed") if k in wrong else Note("✓") for k in range(len(found))}
    marks, keep = Marks(bench.selected, notes=notes), [*wrong[:3], *bench.open_leaves[:1]]
    canvas.show("built-tree", bench.tree, Room(560, 500), marks, setting("node"), keep=keep)
    with st.container(horizontal=True):
        if controls.pressed(msg("Mark my tree"), type="primary", icon=":material/fact_check:", disabled=bool(found)):
            session.perform(attempt.handing_in(bench.tree, _judgements(study, bench)))
            st.rerun()
        leave = actions.change_view(answering=None)
        controls.button(msg("Back to the questions"), leave, "practice", icon=":material/arrow_back:")
    widgets.show(
        *(replace(each, style="aside") for each in prompts.givens(attempt.question) if isinstance(each, Paragraph))
    )


def panel(study: Study, attempt: Attempt, bench: Workbench, found: list[Judgement]) -> None:
    report = study.report(bench.grown, bench.selected)
    with st.container():
        widgets.show(Paragraph(node_summary(bench.tree, bench.selected)))
        if found:
            widgets.show(solutions.judgement(found[bench.selected]))
            look: dict[str, Any] = {"on_change": session.perform, "args": (attempt.looking(),)}
            if report.candidates and st.toggle(tr("Show the scores"), key=f"scores.{bench.tree.fingerprint}", **look):
                widgets.show(candidate_table(report))
    if report.node.split:
        build.inner_node(bench, report)
    elif report.is_mixed:
        build.trial(bench, report)
