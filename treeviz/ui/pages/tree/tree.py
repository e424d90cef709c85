"""The Tree page shows the tree in use, with tabs about the selected node beside it."""

from collections.abc import Iterator
from contextlib import suppress

from treeviz.errors import TreevizError
from treeviz.messages import Text, msg
from treeviz.phrase import finding
from treeviz.phrase.leaves import LeafWords
from treeviz.phrase.report import WHICH_FEATURE, headline
from treeviz.ui.pages.entries import Page
from treeviz.ui.pages.tree import growth, picture, votes
from treeviz.ui.widgets import canvas, controls, display, downloads, node
from treeviz.ui.widgets.controls import setter
from treeviz.workspace.actions import view_actions
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import presenting
from treeviz.workspace.lectures.screen import Pace


def preferred_tabs(study: Study) -> Iterator[str]:
    """Yield the keys of the tabs to open, in order of preference.

    The editor comes first while the tree is edited, then the visitor's tab, and then the leaves if their rates are all
    that the tree has to show.
    """
    if study.view.is_editing:
        yield "edit"
    yield study.view.tab
    with suppress(TreevizError):  # The page itself says why no tree can grow.
        if study.opens_on_rates:
            yield "leaves"


def _finding(study: Study) -> Text:
    """Return the headline that sums up the whole tree."""
    tree, table = study.tree, study.parts.training
    sample = None if study.edits else study.sample  # An edited sample counts as the visitor's own table.
    is_whole = table.size == study.loaded.table.size
    if not is_whole:
        rows = finding.TRAINING_ROWS
    elif sample and sample.rows:
        rows = sample.rows
    else:
        rows = finding.ROWS
    is_its_target = tree.schema.target.name == study.columns[-1]
    if sample and sample.question and is_its_target and tree.schema.classes and not tree.schema.target.costs:
        return finding.sorted_correctly(tree, sample.question, rows, table.size, study.score(tree, table))
    return study.cache.get(finding.grouped, tree, rows, table.size)


def _node_headline(study: Study) -> Text:
    if presenting.is_split_hidden(study):
        return WHICH_FEATURE
    return headline(study.selected_report) if picture.is_taught(study) else _finding(study)


def layout(study: Study, page: Page) -> None:
    with picture.top(study):  # A progress bar outside a container would shift the page, and take the focus.
        tab, grown = page.open_tab(study), study.grown
        leaves = study.leaves(grown) if tab.key == "leaves" else None
        display.lead(LeafWords(leaves).headline if leaves else _node_headline(study))
    if leaves:
        space, width = picture.beside_leaves(study, leaves)
    else:
        space, width = picture.beside_node(study, wants_half=tab.pace is Pace.LINES)
    left, right = picture.columns(width)

    with left:
        hint = msg("Click a box to see why the tree asks that question, or press Play to watch it grow.")
        with picture.hint(study, hint):
            votes.panel(study)
        marks = presenting.marks(grown.tree, study.selected(grown.tree), study.view.room)
        keep = tuple(leaves.top) if leaves else ()
        drawn = canvas.show(
            "tree", grown.tree, space, marks, setter("node"), details=grown.training, leaves=leaves, keep=keep
        )
        with picture.buttons():
            growth.play_button(grown.tree)
            votes.button(study)
            if not (study.view.present or study.view.room):
                controls.button(msg("Edit the tree"), view_actions.change_view(tab="edit"), icon=":material/edit:")
            downloads.menu("tree", drawn, study, grown)
            if not marks.hidden:  # The figures would tell the classroom how the tree ends.
                picture.figures(study, grown.tree, width)

    with right, page.tab_bar(study):
        if presenting.is_split_hidden(study):
            node.asked(study.selected_report, space.height)
        else:
            tab.show(study)


def calculation(study: Study) -> None:
    if study.view.present:
        node.presented(study.selected_report)
    else:
        node.worked_out(study.selected_report, picture.panel_height(study))


def rows(study: Study) -> None:
    node.listed(study, study.selected_report, picture.panel_height(study))
