"""An ensemble, round by round. The browser holds the plots of every round, and the server works out one."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import streamlit as st

from treeviz.draw.scenes import rounds as scenes
from treeviz.draw.scenes.plane import Scene
from treeviz.engine.growth import Progress
from treeviz.explain.regions import beside_one_tree
from treeviz.export import printing
from treeviz.messages import Message, Text, msg
from treeviz.phrase import forest
from treeviz.phrase import rounds as texts
from treeviz.phrase.document import Heading
from treeviz.phrase.notation import Locale
from treeviz.phrase.sums import MAX_LISTED, row_number
from treeviz.phrase.targets import wording
from treeviz.ui.pages.ensembles import ensemble_settings, members
from treeviz.ui.server import session
from treeviz.ui.widgets import components, controls, display, reel, regions
from treeviz.ui.widgets.reel import Reel
from treeviz.workspace.actions import actions
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.state.values import Method

HEIGHT, FOREST_HEIGHT = 545, 340  # pixels
WHOLE_FILM, SLOWEST, FASTEST = 15.0, 2.0, 0.15  # seconds: to play all, and for one round
MAX_PRINTED = 6  # rounds
SLOW_ROUNDS = 2  # of a small table, which are presented line by line

_SCENES: dict[Method, Callable[..., Scene]] = {
    Method.ADABOOST: scenes.of_adaboost,
    Method.GRADIENT: scenes.of_gradient_boosting,
}


def _as_text(_: Locale, make: Callable[..., Scene], *arguments: Hashable, progress: Progress) -> str:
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
    scene = study.cache.work(msg("Drawing the rounds"), _as_text, Locale(), make, *arguments, is_large=True)
    data = {"json": scene, "reel": _reel(of).id, "height": height, "row": row, "isStacked": of.is_boosted}
    data |= {"choices": regions.axis_choices(order), "chosen": features}
    components.mount("rounds", "rounds", data, action=_act)


def _player(of: Ensembles, label: Message, number: int) -> None:
    count = len(of.model)
    seconds = min(SLOWEST, max(FASTEST, WHOLE_FILM / count))
    frames = [(step, label.given(number=step, total=count), seconds) for step in range(1, count + 1)]
    reel.player("player", _reel(of), frames, number - 1, msg("Round by round"), {})


def _open_button(number: int) -> None:
    inside = actions.change_view(tab="member", step=number, node=None)
    controls.button(msg("Open this tree's full calculation"), inside, icon=":material/account_tree:")


def boosting(study: Study) -> Text:
    of = Ensembles(study)
    round_, (plots, working) = of.round, st.columns([9, 10], gap="medium")
    with plots:
        row = row_number(of.model.whole.table, of.line)
        _plots(of, HEIGHT, row, _SCENES[of.method], of.rounds, regions.axes(study, study.tree)[0])
    blocks = texts.calculation(round_, of.line)
    if round_.number == len(of.model):
        blocks = [*ensemble_settings.stop(of), *blocks]
    with working:
        _player(of, msg("Round {number} of {total}"), round_.number)
        if study.view.present:
            with st.container(key="beside"):
                is_by_hand = round_.number <= SLOW_ROUNDS and len(round_.model.whole.table) <= MAX_LISTED
                (display.line_by_line if is_by_hand else display.show)(*blocks)
            return texts.headline(round_)
        with st.container():
            members.gallery(of, 3, round_.number - 1)
            ensemble_settings.class_choice(of)
            display.show(*blocks, *texts.other_stumps(round_, study.report(of.member, 0)))
            _open_button(round_.number)
            ensemble_settings.way_to_book(of)
    with plots:
        display.show(*texts.row_table(round_))
        ensemble_settings.notes(of)
    return texts.headline(round_)


def bagging(study: Study) -> Text:
    of = Ensembles(study)
    number = of.number(len(of.forest))
    arguments = of.forest, study.tree, regions.axes(study, study.tree)[0]
    found = study.cache.work(msg("Drawing the rounds"), beside_one_tree, *arguments, is_large=True)
    _player(of, msg("Tree {number} of {total}"), number)
    with st.container():
        _plots(of, FOREST_HEIGHT, None, scenes.of_forest, of.forest, found)
    if not study.view.present:
        rows, features = st.columns([2, 3], gap="medium")
        with rows:
            display.show(*forest.drawn_rows(of.forest, number))
        with features:
            display.show(*forest.drawn_features(of.forest.trees[number - 1]))
            _open_button(number)
        ensemble_settings.notes(of)
    return wording(study.schema).regions_compared(found[0], found[number], number)


def print_rounds(study: Study) -> Printout:
    """Print the slide's round and, if the table is small enough to follow by hand, the rounds after it."""
    of = Ensembles(study)
    count = MAX_PRINTED if len(of.model.whole.table) <= MAX_LISTED else 1
    shown = of.rounds[of.number() - 1 :][:count]
    calculations = ([Heading(texts.headline(each)), *texts.calculation(each, of.line)] for each in shown)
    parts = [printing.together(printing.blocks(blocks)) for blocks in calculations]
    if len(shown) == 1:
        parts.append(printing.figure(printing.fitted(of.round.tree)))
    return Printout([*parts, printing.blocks(ensemble_settings.stop(of))])


def print_draws(study: Study) -> Printout:
    of = Ensembles(study)
    number = of.number(len(of.forest))
    return Printout.of(*forest.drawn_rows(of.forest, number), *forest.drawn_features(of.drawn(of.forest, number).tree))
