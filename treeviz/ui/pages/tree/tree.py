"""The tree in use, with the selected node or its growth beside it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treeviz.engine.tree import Tree
from treeviz.explain.leaves import Leaves
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, joined, msg, msg_as
from treeviz.phrase import film, finding
from treeviz.phrase.leaves import LeafWords
from treeviz.phrase.report import headline
from treeviz.ui.pages.tree import growth, leaves, opening, tree_editor
from treeviz.ui.widgets import canvas, controls, display, downloads, node
from treeviz.ui.widgets.controls import setting
from treeviz.workspace.actions import actions
from treeviz.workspace.derived import framing
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import presenting

TABS = {
    "scores": msg("Scores"),
    "working": msg("Calculation"),
    "rows": msg("Rows"),
    "leaves": msg_as("a table", "Leaves"),
}
# On a projector, in pixels: the page, and what the picture takes of it.
PAGE, HALF, DEFAULT_WIDTH, MAX_BESIDE = 1050, 515, 620, 700
HEIGHT, HINT = 585, 24
LARGE = Space(600, 440)  # a tree that fits this is drawn a quarter larger for a presentation


def _room(study: Study, height_taken: int, tab: str, keep: tuple[int, ...], found: Leaves | None) -> tuple[Space, int]:
    """The picture's room, and the width that it takes. It gives up half the page only if that does not spoil it."""
    left = HEIGHT - max(0, height_taken - HINT)
    height = framing.MIN_HEIGHT if study.view.lesson else max(framing.MIN_HEIGHT, left)
    subject = canvas.subject(study.tree, study.grown.training, keep, found)

    def frame(room: Space) -> framing.Framing:
        return framing.frame(study.cache, room, subject)

    if found:  # the table needs its half
        half = Space(HALF, height, (DEFAULT_WIDTH, PAGE))
        return half, frame(half).width
    if study.view.present and frame(LARGE).budget is None:
        return LARGE, HALF if tab == "working" else LARGE.width
    # A film must stay beside the picture, and a cut that is being moved must stay where it is.
    wider = (MAX_BESIDE,) if tab == "growth" else () if study.view.cuts else (MAX_BESIDE, PAGE)
    default, half = Space(DEFAULT_WIDTH, height, wider), Space(HALF, height)
    framed = frame(default)
    if tab in ("working", "growth") and (framed.budget or frame(half).layout == framed.layout):
        return half, HALF
    return default, framed.width


def _places(width: int) -> tuple[DeltaGenerator, DeltaGenerator]:
    """For the picture and the details, which go below if the picture needs the whole page."""
    if width > MAX_BESIDE:
        return st.container(), st.container()
    picture, details = st.columns([width, PAGE - 15 - width], gap="small")
    return picture, details


def _is_taught(study: Study) -> bool:
    """Tell whether a class is following, which goes from node to node and must not learn the outcome first."""
    return bool(study.view.present or study.view.room)


def _finding(study: Study) -> Text:
    tree, table = study.tree, study.parts.training
    sample = None if study.edits else study.sample  # once edited, it is the visitor's own table, as in a lecture
    is_whole = table.size == study.loaded.table.size
    rows = ((sample and sample.rows) or finding.ROWS) if is_whole else finding.TRAINING_ROWS
    is_its_target = tree.schema.target.name == study.columns[-1]
    if sample and sample.question and is_its_target and tree.schema.classes:
        return finding.sorted_correctly(tree, sample.question, rows, table.size, study.score(tree, table))
    return study.cache.get(finding.grouped, tree, rows, table.size)


def _node_headline(study: Study, report: NodeReport) -> Text:
    if presenting.is_held_back(study):
        return msg("Which feature should this node split on?")
    return headline(report) if _is_taught(study) else _finding(study)


def _hint(study: Study, is_film: bool) -> Text:
    if not study.tree.splits:
        return msg("Press “Edit the tree” to try a question of your own.")
    if is_film:
        return msg("Each box tries every feature, and asks about the one that scores best.")
    return msg("Click a box to see why the tree asks that question, or press Play to watch it grow.")


def _figures(study: Study, tree: Tree, is_panel_below: bool) -> Text:
    parts = study.parts
    sets = {msg("{score} on validation rows"): parts.validation, msg("{score} on test rows"): parts.test}
    held_out = {clause: study.score(tree, table) for clause, table in sets.items() if table}
    said = [finding.figures(tree, study.score(tree, parts.training), held_out)]
    if downloads.is_cut_short(tree):
        said.append(msg("growth stopped at the limit of {count:,} nodes", count=tree.recipe.max_nodes))
    if is_panel_below:
        said.append(msg("Scroll down for the selected node."))
    return joined(said, " · ")


def show(study: Study) -> None:
    if study.view.is_editing:
        tree_editor.show(study)
        return
    first_line = st.container(key="finding")
    with st.container(key="decided"):
        height_taken = opening.show(study)  # the notes stand in place of the hint
    tabs = {name: title for name, title in TABS.items() if not (name == "leaves" and study.view.room)}
    default_tab = "leaves" if study.opens_on_rates else ""
    grown, tab = study.grown, "growth" if study.view.tab == "growth" else controls.chosen_tab(tabs, default_tab)
    report = study.report(grown, study.selected(grown.tree))
    with first_line:
        shown = growth.showing(study) if tab == "growth" else None
        found = study.leaves(grown) if tab == "leaves" else None
        display.lead(
            film.title(shown.film) if shown else LeafWords(found).headline if found else _node_headline(study, report)
        )

    keep = tuple(shown.film.nodes if shown else found.top if found else ())
    room, width = _room(study, height_taken, tab, keep, found)
    picture, details = _places(width)

    with picture:
        with st.container(key="hint"):
            if not (_is_taught(study) or study.view.lesson or height_taken):
                display.aside(_hint(study, bool(shown)))
        if shown:
            on_screen, drawn = growth.picture(study, shown, room)
        else:
            marks = presenting.marks(grown.tree, report.index, study.view.room)
            select, on_screen = setting("node"), grown
            drawn = canvas.show(
                "tree", grown.tree, room, marks, select, details=grown.training, leaves=found, keep=keep
            )
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="tree-actions"):
            growth.back_button() if shown else growth.play_button(grown.tree)
            if not (shown or study.view.present):
                controls.button(msg("Edit the tree"), actions.change_view(tab="edit"), icon=":material/edit:")
            downloads.menu("tree", drawn, study, on_screen)
            display.aside(_figures(study, on_screen.tree, width > MAX_BESIDE))

    if shown:
        with details:
            growth.panel(study, shown, room.height)
        return
    with details, controls.tabs(tabs, default_tab)[1]:
        if found:
            leaves.show(study, found, report.index, room.height)
        elif presenting.is_held_back(study):
            node.asked(report, room.height)
        elif tab == "working" and study.view.present:
            node.presented(report)
        elif tab == "scores" and _is_taught(study):
            node.taught(study, report, room.height)
        elif tab == "scores":
            node.scores(study, report, room.height)
        elif tab == "working":
            node.worked_out(report, room.height)
        else:
            node.listed(study, report, room.height)
