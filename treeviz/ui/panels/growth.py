"""The tree's growth, one split at a time. The picture is laid out once, and its later nodes are only hidden."""

import time
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from treeviz.draw.folding import fold
from treeviz.draw.picture import Picture
from treeviz.engine.best_first import growth_order
from treeviz.engine.tree import Reason, Tree
from treeviz.messages import Text, msg, plural, tr
from treeviz.phrase import words
from treeviz.phrase.report import headline
from treeviz.ui import controls, session, widgets
from treeviz.ui.canvas import MOST_NODES, Marks
from treeviz.ui.panels import regions
from treeviz.ui.study import Grown, Study

MOST_STEPS = 24
SECONDS_A_STEP = 1.5


@dataclass(frozen=True)
class Replay:
    tree: Tree
    splits: tuple[int, ...]  # in the order of growth
    step: int

    @property
    def last(self) -> int:
        return min(len(self.splits), MOST_STEPS)

    @property
    def nodes(self) -> list[int]:
        """All that the replay will show."""
        return [child for index in self.splits[: self.last] for child in self.tree.nodes[index].children[:12]]

    @property
    def marks(self) -> Marks:
        made = self.splits[: self.step]
        grown = {0, *(child for index in made for child in self.tree.nodes[index].children)}
        pending = [index for index in grown if self.tree.nodes[index].children and index not in made]
        return Marks(selected=made[-1] if made else None, pending=pending, hidden=set(range(len(self.tree))) - grown)

    def so_far(self) -> Tree:
        return self.tree.cut(self.splits[self.step :], Reason.OPEN)


def replay_of(study: Study) -> Replay:
    splits = tuple(study.memory.recall(growth_order, study.tree))
    return Replay(study.tree, splits, study.step(min(len(splits), MOST_STEPS)))


def so_far(study: Study, replay: Replay) -> Grown:
    if replay.step == len(replay.splits):
        return study.grown
    origin = plural("the tree after {count} split", "the tree after {count} splits", replay.step)
    return Grown(study.memory.recall(Replay.so_far, replay), study.grown.training, origin)


def picture_so_far(drawn: Picture, tree: Tree) -> Picture:
    """Without the nodes that the canvas only hides."""
    return drawn if tree is drawn.tree else replace(drawn, tree=tree, shown=fold(tree, MOST_NODES))


def title(study: Study, replay: Replay) -> Text:
    if not replay.step:
        return msg("Before the first split, every row gets the same prediction.")
    report = study.report(study.grown, replay.splits[replay.step - 1])
    return words.titled(msg("Split {step} of {total:,}", step=replay.step, total=len(replay.splits)), headline(report))


def stop() -> None:
    session.own().next_step_due = None


def _go_to(step: int, next_due: float | None = None) -> None:
    session.own().next_step_due = next_due
    session.update(step=step or None)


@st.fragment(run_every=SECONDS_A_STEP / 5)
def _clock(replay: Replay) -> None:
    due, step = session.own().next_step_due, replay.step + 1
    if due is not None and time.monotonic() >= due:
        _go_to(step, time.monotonic() + SECONDS_A_STEP if step < replay.last else None)
        st.rerun()


def buttons(replay: Replay) -> None:
    controls.stepper("growth", replay.step, replay.last, _go_to)
    play = partial(_go_to, replay.step if replay.step < replay.last else 0, 0.0)
    name, icon, press = (
        (tr("Play"), "play_arrow", play) if session.own().next_step_due is None else (tr("Pause"), "pause", stop)
    )
    st.button(name, "growth.play", on_click=press, icon=f":material/{icon}:", type="primary", disabled=not replay.last)


def panel(study: Study, replay: Replay) -> None:
    features = regions.choose_axes(study, replay.tree)
    regions.footnote(regions.plot(study, "growth.regions", so_far(study, replay).tree, features, 340))
    if replay.last < len(replay.splits):
        widgets.aside(msg("The replay covers the first {count} splits.", count=replay.last))
    if session.own().next_step_due is not None:
        _clock(replay)
