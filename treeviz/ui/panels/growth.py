"""The tree's growth, one split at a time. The picture is laid out once, and its later nodes are only hidden."""

import time
from dataclasses import dataclass

import streamlit as st

from treeviz.engine.tree import Reason, Tree
from treeviz.render.working import headline
from treeviz.ui import widgets
from treeviz.ui.canvas import Marks
from treeviz.ui.panels import regions
from treeviz.ui.state import session
from treeviz.ui.study import Study

MOST_STEPS = 24
SECONDS_A_STEP = 1.5


def _after(tree: Tree, step: int) -> Tree:
    return tree.cut(tree.splits[step:], Reason.OPEN)


@dataclass
class Replay:
    tree: Tree
    step: int = 0
    due: float | None = None  # when the next step is played

    @property
    def last(self) -> int:
        return min(len(self.tree.splits), MOST_STEPS)

    @property
    def nodes(self) -> list[int]:
        """All that the replay will show."""
        return [child for index in self.tree.splits[: self.last] for child in self.tree.nodes[index].children[:12]]

    @property
    def marks(self) -> Marks:
        made = self.tree.splits[: self.step]
        grown = {0, *(child for index in made for child in self.tree.nodes[index].children)}
        pending = [index for index in grown if self.tree.nodes[index].children and index not in made]
        return Marks(selected=made[-1] if made else None, pending=pending, hidden=set(range(len(self.tree))) - grown)

    def go_to(self, step: int) -> None:
        self.step, self.due = min(max(step, 0), self.last), None

    def toggle(self) -> None:
        self.step *= self.step < self.last
        self.due = None if self.due else time.monotonic()

    def advance(self) -> bool:
        if self.due is None or time.monotonic() < self.due:
            return False
        self.step += 1
        self.due = time.monotonic() + SECONDS_A_STEP if self.step < self.last else None
        return True


def replay_of(tree: Tree) -> Replay:
    scraps = session().scraps
    if "replay" not in scraps or scraps["replay"].tree is not tree:
        scraps["replay"] = Replay(tree)
    return scraps["replay"]


def so_far(study: Study, replay: Replay) -> Tree:
    return study.memory.recall(_after, replay.tree, replay.step)


def title(study: Study, replay: Replay) -> str:
    if not replay.step:
        return "Before the first split, every row gets the same answer."
    working = study.working(study.grown, replay.tree.splits[replay.step - 1])
    return f"Split {replay.step} of {len(replay.tree.splits):,}: {headline(working)}"


@st.fragment(run_every=SECONDS_A_STEP / 5)
def _clock(replay: Replay) -> None:
    if replay.advance():
        st.rerun()


def panel(study: Study, replay: Replay) -> None:
    with st.container(horizontal=True):
        widgets.stepper("growth", replay.step, replay.last, replay.go_to)
        name, icon = ("Pause", "pause") if replay.due else ("Play", "play_arrow")
        st.button(
            name,
            "growth.play",
            on_click=replay.toggle,
            icon=f":material/{icon}:",
            type="primary",
            disabled=not replay.last,
        )
    features = regions.choose_axes(study, replay.tree)
    regions.footnote(regions.plot(study, "growth.regions", so_far(study, replay), features, 340))
    if replay.last < len(replay.tree.splits):
        widgets.aside(f"The replay covers the first {replay.last} splits.")
    if replay.due:
        _clock(replay)
