"""These tabs show an ensemble round by round.

The browser holds the plots of every round, and the server writes out the calculation of the current one.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import streamlit as st

from treeviz.draw.scenes import rounds as scenes
from treeviz.draw.scenes.plane import Scene
from treeviz.engine.progress import Progress, silent
from treeviz.explain.regions import Regions, beside_one_tree
from treeviz.export import printing
from treeviz.export.printed_charts import Component
from treeviz.messages import Message, Text, msg
from treeviz.phrase import forest
from treeviz.phrase import rounds as texts
from treeviz.phrase.document import Heading
from treeviz.phrase.notation import Locale
from treeviz.phrase.sums import MAX_LISTED, row_number
from treeviz.phrase.targets import wording
from treeviz.templating import as_json
from treeviz.ui.pages.ensembles import members, settings
from treeviz.ui.server import session
from treeviz.ui.widgets import components, controls, display, reel, regions
from treeviz.ui.widgets.reel import Reel
from treeviz.workspace.actions import view_actions
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.state.values import Method

HEIGHT, FOREST_HEIGHT, PRINTED_HEIGHT = 545, 340, 300  # pixels
SECONDS_FOR_ALL_ROUNDS, MAX_ROUND_SECONDS, MIN_ROUND_SECONDS = 15.0, 2.0, 0.15
MAX_PRINTED = 6  # rounds
SLOW_ROUNDS = 2  # For a small table, this many rounds are presented line by line.

_SCENES: dict[Method, Callable[..., Scene]] = {
    Method.ADABOOST: scenes.of_adaboost,
    Method.GRADIENT: scenes.of_gradient_boosting,
    Method.XGBOOST: scenes.of_gradient_boosting,
}


def _scene_as_json(_: Locale, make: Callable[..., Scene], *arguments: Hashable, progress: Progress) -> str:
    """Return a scene as JSON text, which the browser can compare quickly to skip drawing it again.

    The locale is an argument only so that the cache keeps a result for each.
    """
    return as_json(make(*arguments, progress)).decode()


def _reel(ensembles: Ensembles) -> Reel:
    return Reel(f"{ensembles.method}.{len(ensembles.model)}.{ensembles.model.trees[-1].fingerprint}", {})


def _act(action: Mapping[str, Any]) -> None:
    if "row" in action:
        session.update(row=max(1, int(action["row"])))
    else:
        session.update(axes=tuple(map(int, action["axes"])))


def _plots(
    ensembles: Ensembles, height: int, row: int | None, make: Callable[..., Scene], *arguments: Hashable
) -> None:
    """Draw the plots of all rounds. Their data does not depend on the round, so the browser receives it once."""
    study = ensembles.study
    features, order = regions.axes(study, study.tree)
    scene = study.cache.work(msg("Drawing the rounds"), _scene_as_json, Locale(), make, *arguments, is_large=True)
    data = {"json": scene, "reel": _reel(ensembles).id, "height": height, "row": row, "isStacked": ensembles.is_boosted}
    data |= {"choices": regions.axis_choices(order), "chosen": features}
    components.mount("rounds", "rounds", data, action=_act)


def _player(ensembles: Ensembles, label: Message, number: int) -> None:
    count = len(ensembles.model)
    seconds = min(MAX_ROUND_SECONDS, max(MIN_ROUND_SECONDS, SECONDS_FOR_ALL_ROUNDS / count))
    frames = [(step, label.given(number=step, total=count), seconds) for step in range(1, count + 1)]
    reel.player("player", _reel(ensembles), frames, number - 1, msg("Round by round"), {})


def _open_button(number: int) -> None:
    inside = view_actions.change_view(tab="member", step=number, node=None)
    controls.button(msg("Open this tree's full calculation"), inside, icon=":material/account_tree:")


def boosting(study: Study) -> Text:
    ensembles = Ensembles(study)
    round_ = ensembles.round
    plots, working = st.columns([9, 10], gap="medium")
    with plots:
        row = row_number(ensembles.model.whole.table, ensembles.line)
        _plots(ensembles, HEIGHT, row, _SCENES[ensembles.method], ensembles.rounds, regions.axes(study, study.tree)[0])
    blocks = texts.calculation(round_, ensembles.line)
    if round_.number == len(ensembles.model):
        blocks = [*settings.stop_notice(ensembles), *blocks]
    with working:
        _player(ensembles, msg("Round {number} of {total}"), round_.number)
        if study.view.present:
            with st.container(key="beside"):
                if round_.number <= SLOW_ROUNDS and len(round_.model.whole.table) <= MAX_LISTED:
                    display.line_by_line(*blocks)
                else:
                    display.show(*blocks)
            return texts.headline(round_)
        with st.container():
            members.gallery(ensembles, 3, round_.number - 1)
            settings.class_choice(ensembles.model, ensembles.output)
            display.show(*blocks, *texts.other_stumps(round_, study.report(ensembles.member, 0)))
            _open_button(round_.number)
            settings.book_settings(ensembles)
    with plots:
        display.show(*texts.row_table(round_))
        settings.notes(ensembles)
    return texts.headline(round_)


def _forest_regions(ensembles: Ensembles) -> Sequence[Regions]:
    study = ensembles.study
    arguments = ensembles.forest, study.tree, regions.axes(study, study.tree)[0]
    return study.cache.work(msg("Drawing the rounds"), beside_one_tree, *arguments, is_large=True)


def bagging(study: Study) -> Text:
    ensembles = Ensembles(study)
    number, tree_regions = ensembles.number(len(ensembles.forest)), _forest_regions(ensembles)
    _player(ensembles, msg("Tree {number} of {total}"), number)
    with st.container():
        _plots(ensembles, FOREST_HEIGHT, None, scenes.of_forest, ensembles.forest, tree_regions)
    if not study.view.present:
        rows, features = st.columns([2, 3], gap="medium")
        with rows:
            display.show(*forest.drawn_rows(ensembles.forest, number))
        with features:
            display.show(*forest.drawn_features(ensembles.forest.trees[number - 1]))
            _open_button(number)
        settings.notes(ensembles)
    return wording(study.schema).regions_compared(tree_regions[0], tree_regions[number], number)


def _printed_plots(scene: Scene, frame: int) -> Component:
    """Return the plots of one frame of a scene, side by side and without the choice of axes."""
    one_frame = as_json(scene | {"frames": [scene["frames"][frame]]}).decode()
    return Component(
        "rounds", {"json": one_frame, "reel": "", "height": PRINTED_HEIGHT, "isStacked": False, "chosen": []}
    )


def print_rounds(study: Study) -> Printout:
    """Print the slide's round and, if the table is small enough to follow by hand, the rounds after it."""
    ensembles = Ensembles(study)
    count = MAX_PRINTED if len(ensembles.model.whole.table) <= MAX_LISTED else 1
    shown = ensembles.rounds[ensembles.number() - 1 :][:count]
    calculations = ([Heading(texts.headline(each)), *texts.calculation(each, ensembles.line)] for each in shown)
    parts = [printing.together(printing.blocks(blocks)) for blocks in calculations]
    if len(shown) == 1:
        parts.append(printing.figure(printing.fitted(ensembles.round.tree)))
    scene = _SCENES[ensembles.method](
        ensembles.rounds[: ensembles.number()], regions.axes(study, study.tree)[0], silent
    )
    return Printout([*parts, printing.blocks(settings.stop_notice(ensembles))], [_printed_plots(scene, -1)])


def print_draws(study: Study) -> Printout:
    """Print the rows and the features that were drawn for the chosen tree of a forest."""
    ensembles = Ensembles(study)
    number = ensembles.number(len(ensembles.forest))
    return Printout.of(
        *forest.drawn_rows(ensembles.forest, number),
        *forest.drawn_features(ensembles.drawn(ensembles.forest, number).tree),
        charts=[_printed_plots(scenes.of_forest(ensembles.forest, _forest_regions(ensembles), silent), number - 1)],
    )
