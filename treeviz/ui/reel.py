"""Frames that the browser plays by itself. The server hears only which step it has come to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from treeviz.draw.marks import Marks
from treeviz.messages import Text, tr
from treeviz.ui import components, session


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

    def act(action: Mapping[str, Any]) -> None:
        if action["reel"] == reel.id and "step" in action:
            session.update(step=max(0, int(action["step"])))
        elif action["reel"] == reel.id:
            session.update(axes=tuple(map(int, action["axes"])))

    words = {
        "back": tr("Back"),
        "forward": tr("Forward"),
        "play": tr("Play"),
        "pause": tr("Pause"),
        "end": tr("End"),
        "slider": str(title),
    }
    listed = [{"step": step, "label": str(label), "seconds": seconds} for step, label, seconds in frames]
    shown = {"id": reel.id, "frames": listed, "at": at, "words": words}
    components.mount(component, component, {**data, "reel": shown}, action=act)
