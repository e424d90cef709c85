"""The tree's growth as a film. The picture is laid out once, and its later nodes are only hidden."""

from dataclasses import dataclass, replace
from uuid import uuid4

import streamlit as st

from treeviz.draw.folding import fold
from treeviz.draw.picture import Picture
from treeviz.draw.scenes import film as scenes
from treeviz.draw.scenes.rows import Purpose
from treeviz.engine.tree import Tree
from treeviz.explain.film import Film
from treeviz.export import printing
from treeviz.messages import msg, plural, tr
from treeviz.phrase import film as texts
from treeviz.teach import solutions
from treeviz.teach.lessons import FIRST_LESSON
from treeviz.ui.pages.tree import picture
from treeviz.ui.server import session
from treeviz.ui.widgets import canvas, controls, display, downloads, reel, regions, rows
from treeviz.ui.widgets.reel import Reel
from treeviz.workspace.actions import actions
from treeviz.workspace.derived.study import Grown, Study
from treeviz.workspace.lectures.printout import Printout

TAB = "growth"
_PRESS = "growth.press"  # names the latest press of Play, which the browser acts on once


@dataclass(frozen=True)
class Showing:
    film: Film
    reel: Reel
    step: int  # the splits that have been made


def _play() -> None:
    st.session_state[_PRESS] = uuid4().hex
    session.update(tab=TAB, step=None)


def play_button(tree: Tree) -> None:
    """Open the film and start it. A link opens it paused."""
    icon = ":material/play_arrow:"
    st.button(tr("Play"), "growth.play", on_click=_play, type="primary", icon=icon, disabled=not tree.splits)


def _showing(study: Study) -> Showing:
    grown = study.grown
    film = study.cache.work(msg("Growing the tree"), Film.of, grown.training, grown.tree, is_large=True)
    name = f"{grown.tree.fingerprint}.{grown.tree.recipe.max_leaf_nodes}"
    return Showing(film, Reel(name, study.cache.pin(scenes.marks, film)), study.step(film.last))


def _so_far(study: Study, shown: Showing) -> Grown:
    if shown.step == len(shown.film.order):
        return study.grown
    origin = plural("the tree after {count} split", "the tree after {count} splits", shown.step)
    return Grown(study.cache.pin(Film.so_far, shown.film, shown.step), study.grown.training, origin)


def _picture_so_far(drawn: Picture, tree: Tree) -> Picture:
    """Without the nodes that the canvas only hides."""
    return drawn if tree is drawn.tree else replace(drawn, tree=tree, shown=fold(tree, canvas.MAX_NODES))


def _panel(study: Study, shown: Showing, height: int) -> None:
    film, (features, order) = shown.film, regions.axes(study, study.tree)
    scene = study.cache.render(scenes.scene, film, features, is_large=True)
    frames = [(frame.made, texts.counter(film, frame), scenes.SECONDS[frame.beat]) for frame in film.frames]
    data = scene | {"height": height, "choices": regions.axis_choices(order), "chosen": features}
    question = {"text": tr("Which feature should this node split on?")} if study.view.room else None
    data |= {"question": question, "press": st.session_state.get(_PRESS)}
    if study.view.lesson == FIRST_LESSON:  # which promises no formula
        data["listing"] = []
    reel.player("film", shown.reel, frames, film.position(shown.step, study.view.frame), msg("Step by step"), data)
    if question and shown.step < film.last:  # in place of the regions, whose axes would tell
        rows.show(film.reports[film.order[shown.step]], None, Purpose.ASKED, height // 2)


def show(study: Study) -> None:
    """Draw the page with the same elements as `tree.layout`, so that the picture stays in place as the film begins."""
    with picture.top(study, is_film=True):
        shown = _showing(study)
        display.lead(texts.title(shown.film))
    keep, on_screen = tuple(shown.film.nodes), _so_far(study, shown)
    space, width = picture.beside_film(study, keep)
    left, right = picture.columns(width)

    with left:
        picture.hint(study, msg("Each box tries every feature, and asks about the one that scores best."), is_film=True)
        # The canvas takes each frame's marks from the player, so these last for a whole step.
        marks = shown.reel.marks[shown.film.position(shown.step)]
        drawn = canvas.show("tree", study.tree, space, marks, details=study.grown.training, keep=keep, reel=shown.reel)
        with picture.buttons():
            leave = actions.change_view(tab="", step=None)
            controls.button(msg("Back to the finished tree"), leave, key="growth.leave", icon=":material/arrow_back:")
            downloads.menu("tree", _picture_so_far(drawn, on_screen.tree), study, on_screen)
            picture.figures(study, on_screen.tree, width)

    with right:
        _panel(study, shown, space.height)


def print_rules(study: Study) -> Printout:
    figure = downloads.printed_tree(study, study.tree, keep=[study.selected(study.tree)])
    return Printout([figure, printing.blocks([solutions.rules(study.tree)])])
