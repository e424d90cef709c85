"""This tab animates the tree's growth. The finished tree is laid out once, and its later nodes are hidden."""

from dataclasses import dataclass, replace
from uuid import uuid4

import streamlit as st

from treeviz.draw.folding import fold
from treeviz.draw.picture import Picture
from treeviz.draw.scenes import film as scenes
from treeviz.draw.scenes.rows import Purpose
from treeviz.engine.tree import Tree
from treeviz.explain.film import Film
from treeviz.messages import msg, plural, tr
from treeviz.phrase import film as texts
from treeviz.phrase.report import WHICH_FEATURE
from treeviz.teach.lessons import FIRST_LESSON
from treeviz.ui.pages.tree import picture
from treeviz.ui.server import session
from treeviz.ui.widgets import canvas, controls, display, downloads, reel, regions, rows
from treeviz.ui.widgets.reel import Reel
from treeviz.workspace.actions import view_actions
from treeviz.workspace.derived.study import Grown, Study

TAB = "growth"
_PRESS = "growth.press"  # This holds an id of the latest press of Play, so that the browser acts on it once.


@dataclass(frozen=True)
class Playback:
    """A `Playback` holds the animation of the tree's growth and the step that it has reached."""

    film: Film
    reel: Reel
    step: int  # This many splits have been made.


def _play() -> None:
    st.session_state[_PRESS] = uuid4().hex
    session.update(tab=TAB, step=None)


def play_button(tree: Tree) -> None:
    """Draw the button that opens the animation and starts it. A link opens it paused."""
    icon = ":material/play_arrow:"
    st.button(tr("Play"), "growth.play", on_click=_play, type="primary", icon=icon, disabled=not tree.splits)


def _playback(study: Study) -> Playback:
    grown = study.grown
    film = study.cache.work(msg("Growing the tree"), Film.of, grown.training, grown.tree, is_large=True)
    name = f"{grown.tree.fingerprint}.{grown.tree.recipe.max_leaf_nodes}"
    return Playback(film, Reel(name, study.cache.pin(scenes.marks, film)), study.step(film.last))


def _so_far(study: Study, playback: Playback) -> Grown:
    """Return the tree with only the splits that have been made by the current step."""
    if playback.step == len(playback.film.order):
        return study.grown
    origin = plural("the tree after {count} split", "the tree after {count} splits", playback.step)
    return Grown(study.cache.pin(Film.so_far, playback.film, playback.step), study.grown.training, origin)


def _picture_so_far(drawn: Picture, tree: Tree) -> Picture:
    """Return the picture of the partly grown tree, without the nodes that the canvas merely hides."""
    return drawn if tree is drawn.tree else replace(drawn, tree=tree, shown=fold(tree, canvas.MAX_NODES))


def _panel(study: Study, playback: Playback, height: int) -> None:
    film = playback.film
    features, order = regions.axes(study, study.tree)
    scene = study.cache.render(scenes.scene, film, features, is_large=True)
    frames = [(frame.made, texts.counter(film, frame), scenes.SECONDS[frame.beat]) for frame in film.frames]
    data = scene | {"height": height, "choices": regions.axis_choices(order), "chosen": features}
    question = {"text": str(WHICH_FEATURE)} if study.view.room else None
    data |= {"question": question, "press": st.session_state.get(_PRESS)}
    if study.view.lesson == FIRST_LESSON:  # That lesson promises no formula.
        data["listing"] = []
    reel.player(
        "film", playback.reel, frames, film.position(playback.step, study.view.frame), msg("Step by step"), data
    )
    if question and playback.step < film.last:  # The rows replace the regions, whose axes would reveal the answer.
        rows.show(film.reports[film.order[playback.step]], None, Purpose.ASKED, height // 2)


def show(study: Study) -> None:
    """Draw the page with the same elements as `tree.layout`, so that the picture stays in place when Play begins."""
    with picture.top(study, is_film=True):
        playback = _playback(study)
        display.lead(texts.title(playback.film))
    keep, on_screen = tuple(playback.film.nodes), _so_far(study, playback)
    space, width = picture.beside_film(study, keep)
    left, right = picture.columns(width)

    with left:
        picture.hint(study, msg("Each box tries every feature, and asks about the one that scores best."))
        # The canvas takes each frame's marks from the player, so these last for a whole step.
        marks = playback.reel.marks[playback.film.position(playback.step)]
        drawn = canvas.show(
            "tree", study.tree, space, marks, details=study.grown.training, keep=keep, reel=playback.reel
        )
        with picture.buttons():
            leave = view_actions.change_view(tab="", step=None)
            controls.button(msg("Back to the finished tree"), leave, key="growth.leave", icon=":material/arrow_back:")
            downloads.menu("tree", _picture_so_far(drawn, on_screen.tree), study, on_screen)
            picture.figures(study, on_screen.tree, width)

    with right:
        _panel(study, playback, space.height)
