"""The deck takes the keys of a presentation, and shows its few buttons."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from treeviz.messages import tr
from treeviz.ui.frame import styling
from treeviz.ui.pages.registry import MENU
from treeviz.ui.server import session
from treeviz.ui.widgets import components
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing, presenting
from treeviz.workspace.state.url import to_query


def _act(action: Mapping[str, Any]) -> None:
    going = partial(presenting.advance, session.current().view, screen_of=MENU.screen)
    session.own().deck_serial = action["serial"]
    moves = {"on": going(1), "back": going(-1), "next": lecturing.move_by(1), "previous": lecturing.move_by(-1)}
    session.perform((moves | {"ask": presenting.ASK, "leave": presenting.LEAVE})[action["do"]])


def show(study: Study) -> None:
    lecture, view = lecturing.lecture_of(study.state), study.view
    data = {
        "view": [view.page, to_query(view)],
        "answered": session.own().deck_serial,
        "place": f"{lecturing.number_of(study.state, lecture)} / {len(lecture.slides)}" if lecture else "",
        "canAsk": MENU.screen(study).can_ask_room,
        "isAsking": bool(view.room),
        "words": {
            "back": tr("Back (←)"),
            "on": tr("Go on (→)"),
            "ask": tr("Ask the room (A)"),
            "full": tr("Full screen (F)"),
            "leave": tr("Leave (Esc)"),
        },
    }
    styling.style_presentation()
    components.mount("deck", "deck", data, action=_act)
