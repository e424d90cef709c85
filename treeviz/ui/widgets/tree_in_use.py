"""This module says which tree is in use and how it differs from the algorithm's, and offers other trees."""

import streamlit as st

from treeviz.messages import Text, listed, msg, quoted, sentences, shorten, tr
from treeviz.phrase import models, own_tree, words
from treeviz.phrase.document import Heading, Paragraph
from treeviz.phrase.numbers import leaf_count, row_count
from treeviz.ui.server.patches import remounting
from treeviz.ui.widgets import canvas, controls, display, downloads, holdout
from treeviz.workspace.actions import saved_trees, start_trees, tree_editing, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.values import Mine
from treeviz.workspace.state.workspace import Upload

_BACK = msg("Back to the algorithm's tree")
_PUT_ASIDE = msg("Put the model aside")


def _file_name(study: Study) -> Text:
    assert study.state.workspace.saved_tree
    return shorten(study.state.workspace.saved_tree.name)


def _described(study: Study) -> tuple[Text, Text] | None:
    """Return the name of the tree in use and how it differs from the algorithm's, or None if they are the same."""
    if study.saved_tree:
        return msg("the saved tree {file}", file=_file_name(study)), msg("Its rows are not open.")
    if not study.differs_from_algorithm:
        return None
    name, theirs = study.grown.origin or msg("the tree you pruned"), study.grow(study.algorithms_recipe).tree
    return name, "" if study.view.room else study.cache.render(own_tree.difference, study.tree, theirs)


def _model_note(study: Study) -> None:
    if opened := study.opened_model:
        with st.container(key="tree-in-use"):
            display.show(Heading(words.titled(msg("In use"), opened.title)))
            controls.button(_PUT_ASIDE, saved_trees.use_model(False), icon=":material/restart_alt:", type="tertiary")
            display.aside(models.summary(opened.model))
    elif file := study.state.work.model:
        title = msg("Use {file} again", file=display.label(file.name))
        controls.button(title, saved_trees.use_model(True), key="last-model", icon=":material/forest:", type="tertiary")


def note(study: Study) -> None:
    """Say in the sidebar which tree is in use, with buttons to switch trees."""
    if study.view.answering:
        return
    _model_note(study)
    if not study.opened_model and (described := _described(study)):
        name, difference = described
        with st.container(key="tree-in-use"):
            display.show(Heading(words.titled(msg("In use"), name)))
            controls.button(_BACK, tree_editing.TO_THE_ALGORITHM, icon=":material/restart_alt:", type="tertiary")
            display.aside(difference)
            if study.view.start and not study.view.cuts:
                display.aside(msg("The settings change its scores, but not its splits."))
    if last := tree_editing.last_tree(study):
        is_another = start_trees.has_own_tree(study)
        title = msg("Back to the tree you edited last") if is_another else msg("Back to your tree")
        controls.button(title, last, key="last-tree", icon=":material/edit:", type="tertiary")
    holdout.unfair(study)


def reminder(study: Study) -> None:
    """Repeat above the page which tree is in use.

    The style sheet shows this only while the sidebar is closed, as on a phone.
    """
    if study.view.answering or study.view.present:
        return
    if opened := study.opened_model:
        with display.notice(msg("In use: {tree}.", tree=opened.title)):
            controls.button(_PUT_ASIDE, saved_trees.use_model(False), key="reminder.back")
    elif described := _described(study):
        with display.notice(sentences(msg("In use: {tree}.", tree=described[0]), described[1])):
            controls.button(_BACK, tree_editing.TO_THE_ALGORITHM, key="reminder.back")


def _close_and_press(action: Action, page: str | None = None) -> None:
    remounting.reset("start")
    controls.press(action, page)


def _close_and_open(file: Upload) -> Action:
    remounting.reset("start")
    return saved_trees.open_file(file)


def start_menu(study: Study, title: Text, is_file_only: bool = False) -> None:
    """Draw the menu of trees to start from. With `is_file_only`, it offers only a saved tree or a model."""
    menu = st.popover(str(title), key=remounting.key_of("start"), on_change="rerun")
    starts = {
        tr("The algorithm's tree"): (tree_editing.TO_THE_ALGORITHM,),
        tr("An empty tree"): (tree_editing.START_EMPTY,),
        tr("A step of pruning…"): (view_actions.change_view(tab="pruning"), "prune"),
    }
    # The menu is filled while closed, or it would open downwards with no space for the content that follows.
    with menu, st.container(width=340):
        if not is_file_only:
            for name, arguments in starts.items():
                st.button(name, on_click=_close_and_press, args=arguments, width="stretch")
        controls.uploader(msg("A saved tree, XGBoost's JSON or LightGBM's text"), "saved_tree", _close_and_open)
        if (file := study.state.workspace.saved_tree) and Mine.SAVED not in study.view.mine:
            again = tr("Open {file} again", file=display.label(file.name))
            st.button(again, on_click=_close_and_press, args=(saved_trees.open_file(file),), width="stretch")
        display.aside(msg("To save a tree, choose Download, More and then JSON under its picture."))


def saved_alone(study: Study) -> None:
    """Show a saved tree in place of a page that needs its rows, and say how to get them."""
    tree = study.saved_tree
    assert tree
    sentence = msg("{file} has {leaves}, grown on {rows} that it does not hold.", file=_file_name(study))
    display.lead(sentence.given(leaves=leaf_count(tree.leaves), rows=row_count(tree.nodes[0].rows)))
    picture, choices = st.columns([7, 4], gap="medium")
    with picture:
        downloads.menu("tree", canvas.show("tree", tree, Space(640), cache=study.private))
    with choices:
        display.show(Paragraph(msg("Choose or upload its table in the sidebar, and every page will explain it.")))
        if lacking := saved_trees.absent_columns(study, tree):
            sentence = msg("{table} lacks {columns}.", columns=listed(map(quoted, lacking)))
        else:
            sentence = msg(
                "{table} has its columns, but its rows were others, or were drawn with another seed. Counting it again "
                "changes its figures."
            )
        display.aside(sentence.given(table=shorten(study.title)))
        controls.button(msg("Predict with it"), view_actions.change_view(), "predict", type="primary")
        if not lacking:
            controls.button(msg("Count it again on this table"), saved_trees.COUNT_AGAIN)
