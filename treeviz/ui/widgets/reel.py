"""The browser plays the frames of an animation by itself, and tells the server which frame it has reached."""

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
    """A `Reel` holds the marks that a canvas shows in each frame of an animation."""

    id: str  # A canvas finds the player that it follows by this.
    marks: Mapping[int, Marks]  # The keys are the frames' positions.


def player(
    component: str,
    reel: Reel,
    frames: Sequence[tuple[int, Text, float]],
    at: int,
    title: Text,
    data: Mapping[str, Any],
) -> None:
    """Draw a player that starts on the frame at position `at`.

    Each frame is given as its step, its label and its duration in seconds.
    """
    steps, answered = [step for step, _, _ in frames], f"{component}.answered"

    def act(action: Mapping[str, Any]) -> None:
        if "axes" in action:
            session.update(axes=tuple(map(int, action["axes"])))
            return
        st.session_state[answered], index = action["serial"], action["index"]
        # Back or Forward may have overtaken this message.
        is_overtaken = runtime.came_by_history() or action["arrivals"] != session.own().arrivals
        if action["reel"] == reel.id and not is_overtaken and index in range(len(steps)):
            step = steps[index]
            session.update(step=step, frame=index - steps.index(step) if steps.count(step) > 1 else None)

    words = {"back": tr("Back"), "forward": tr("Forward"), "play": tr("Play"), "pause": tr("Pause"), "end": tr("End")}
    listed = [{"label": str(label), "seconds": seconds} for _, label, seconds in frames]
    shown = {"id": reel.id, "frames": listed, "at": at, "answered": st.session_state.get(answered)}
    shown["arrivals"] = session.own().arrivals
    shown["words"] = words | {"slider": str(title)}
    components.mount(component, component, {**data, "reel": shown}, action=act)
