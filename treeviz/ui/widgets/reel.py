"""Frames that the browser plays by itself. The server hears which one it has come to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from treeviz.draw.marks import Marks
from treeviz.messages import Text, tr
from treeviz.ui.server import session
from treeviz.ui.server.patches import runtime
from treeviz.ui.widgets import components


@dataclass(frozen=True)
class Reel:
    id: str  # by which a canvas knows the player that it follows
    marks: Mapping[int, Marks]  # by frame


def player(
    component: str,
    reel: Reel,
    frames: Sequence[tuple[int, Text, float]],
    at: int,
    title: Text,
    data: Mapping[str, Any],
) -> None:
    """Each frame has its step, its label and its seconds."""
    steps, answered = [step for step, _, _ in frames], f"{component}.answered"

    def act(action: Mapping[str, Any]) -> None:
        if "axes" in action:
            session.update(axes=tuple(map(int, action["axes"])))
            return
        st.session_state[answered], index = action["serial"], action["index"]
        is_overtaken = runtime.came_by_history() or action["arrivals"] != session.own().arrivals  # by Back or Forward
        if action["reel"] == reel.id and not is_overtaken and index in range(len(steps)):
            step = steps[index]
            session.update(step=step, frame=index - steps.index(step) if steps.count(step) > 1 else None)

    words = {"back": tr("Back"), "forward": tr("Forward"), "play": tr("Play"), "pause": tr("Pause"), "end": tr("End")}
    listed = [{"label": str(label), "seconds": seconds} for _, label, seconds in frames]
    shown = {"id": reel.id, "frames": listed, "at": at, "answered": st.session_state.get(answered)}
    shown["arrivals"] = session.own().arrivals
    shown["words"] = words | {"slider": str(title)}
    components.mount(component, component, {**data, "reel": shown}, action=act)
