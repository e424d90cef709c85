"""An ensemble, round by round. The browser holds the plots of every round, and the server works out one."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import streamlit as st

from treeviz.draw.marks import Marks
from treeviz.draw.scenes import rounds as scenes
from treeviz.draw.scenes.plane import Scene
from treeviz.engine.growth import Progress
from treeviz.explain.regions import Regions, beside_one_tree
from treeviz.messages import Message, Text, msg
from treeviz.phrase import forest
from treeviz.phrase import rounds as texts
from treeviz.phrase.document import Heading
from treeviz.phrase.notation import Voice
from treeviz.phrase.sums import MOST_LISTED, row_number
from treeviz.phrase.targets import wording
from treeviz.ui import actions, canvas, components, controls, reel, session, widgets
from treeviz.ui.actions import Action
from treeviz.ui.ensembles import Ensembles
from treeviz.ui.framing import Room
from treeviz.ui.panels import ensemble_settings, regions
from treeviz.ui.reel import Reel
from treeviz.ui.view import Method

HEIGHT, SLIDE_WORDS, FOREST_HEIGHT = 545, 80, 340  # pixels
WHOLE_FILM, SLOWEST, FASTEST = 15.0, 2.0, 0.15  # seconds: to play all, and for one round
SLOW_ROUNDS = 2  # of a small table, which are presented line by line

_SCENES: dict[Method, Callable[..., Scene]] = {
    Method.ADABOOST: scenes.of_adaboost,
    Method.GRADIENT: scenes.of_gradient_boosting,
}


def _as_text(_: Voice, make: Callable[..., Scene], *arguments: Hashable, progress: Progress) -> str:
    """The browser can tell at once whether a text is the same, and then keeps what it has drawn."""
    return components.as_json(make(*arguments, progress)).decode()


def _reel(of: Ensembles) -> Reel:
    return Reel(f"{of.method}.{len(of.model)}.{of.model.trees[-1].fingerprint}", {})


def _act(action: Mapping[str, Any]) -> None:
    if "row" in action:
        session.update(row=max(1, int(action["row"])))
    else:
        session.update(axes=tuple(map(int, action["axes"])))


def _plots(of: Ensembles, height: int, row: int | None, make: Callable[..., Scene], *arguments: Hashable) -> None:
    """Nothing here changes from round to round, so it is sent to the browser once."""
    study, (features, order) = of.study, regions.axes(of.study, of.study.tree)
    scene = study.memory.work(msg("Drawing the rounds"), _as_text, Voice(), make, *arguments, is_large=True)
    data = {"json": scene, "reel": _reel(of).id, "height": height, "row": row, "isStacked": of.is_boosted}
    components.mount(
        "rounds", "rounds", data | {"choices": regions.axis_choices(order), "chosen": features}, action=_act
    )


def _player(of: Ensembles, label: Message, number: int) -> None:
    count = len(of.model)
    seconds = min(SLOWEST, max(FASTEST, WHOLE_FILM / count))
    frames = [(step, label.given(number=step, total=count), seconds) for step in range(1, count + 1)]
    reel.player("player", _reel(of), frames, number - 1, msg("Round by round"), {})


def _inside(node: int | None = None, **changes: int) -> Action:
    return actions.change_view(tab="member", node=node, **changes)


def _open_button(number: int) -> None:
    controls.button(msg("Open this tree's full calculation"), _inside(step=number), icon=":material/account_tree:")


def _tree_and_rows(of: Ensembles) -> None:
    grown, (picture, rows) = of.member, st.columns(2, gap="medium")
    with picture:
        widgets.show(Heading(msg("The tree of round {number}", number=of.number())))
        room = Room(510, min(480, 170 + 120 * of.depth))
        canvas.show("round-tree", grown.tree, room, Marks(), _inside, details=grown.training)
        _open_button(of.number())
        widgets.show(*texts.other_stumps(of.round, of.study.report(grown, 0)))
    with rows:
        widgets.show(*texts.row_table(of.round))
        ensemble_settings.notes(of)


def _boosting(of: Ensembles) -> Text:
    study, round_, (plots, working) = of.study, of.round, st.columns([9, 10], gap="medium")
    with plots:
        row = row_number(of.model.whole.table, of.line)
        _plots(
            of,
            HEIGHT - SLIDE_WORDS * bool(study.view.lesson),
            row,
            _SCENES[of.method],
            of.rounds,
            regions.axes(study, study.tree)[0],
        )
    with working:
        _player(of, msg("Round {number} of {total}"), round_.number)
        blocks = [*ensemble_settings.stop(of) * (round_.number == len(of.model)), *texts.calculation(round_, of.line)]
        if study.view.present:
            with st.container(key="beside"):
                is_by_hand = round_.number <= SLOW_ROUNDS and len(round_.model.whole.table) <= MOST_LISTED
                (widgets.line_by_line if is_by_hand else widgets.show)(*blocks)
            return texts.headline(round_)
        with st.container():
            ensemble_settings.class_choice(of, of.output)
            widgets.show(*blocks)
            ensemble_settings.way_to_book(of)
    _tree_and_rows(of)
    return texts.headline(round_)


def _regions(of: Ensembles) -> tuple[Regions, ...]:
    study = of.study
    arguments = of.forest, study.tree, regions.axes(study, study.tree)[0]
    return study.memory.work(msg("Drawing the rounds"), beside_one_tree, *arguments, is_large=True)


def _forest(of: Ensembles) -> Text:
    found, number = _regions(of), of.number(len(of.forest))
    _player(of, msg("Tree {number} of {total}"), number)
    with st.container():
        _plots(of, FOREST_HEIGHT, None, scenes.of_forest, of.forest, found)
    if not of.study.view.present:
        grown, (rows, features) = of.drawn(of.forest, number), st.columns([2, 3], gap="medium")
        with rows:
            widgets.show(*forest.drawn_rows(of.forest, number))
        with features:
            widgets.show(*forest.drawn_features(grown.tree))
            _open_button(number)
        ensemble_settings.notes(of)
    return wording(of.study.schema).regions_compared(found[0], found[number], number)


def show(of: Ensembles) -> Text:
    """Returns the page's headline."""
    return _boosting(of) if of.is_boosted else _forest(of)
