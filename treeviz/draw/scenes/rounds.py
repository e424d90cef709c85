"""This module builds a frame of plots for every round of an ensemble.

A frame shows what the round's tree was grown on, and what all the trees so far predict.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from treeviz.data.feature import Feature
from treeviz.draw.scenes.plane import SIDE, TARGET, Scene
from treeviz.draw.scenes.plots import FEW_DOTS, Plots, Zoom
from treeviz.engine.ensembles.ensemble import Ensemble
from treeviz.engine.ensembles.forest import Forest
from treeviz.engine.progress import Progress, watched
from treeviz.engine.tree import Tree
from treeviz.explain.conditions import rule_of
from treeviz.explain.regions import Cells, Regions, staged_regions
from treeviz.explain.rounds import AdaBoostRound, GradientRound, XGBoostRound
from treeviz.messages import Text, msg, plural, tr
from treeviz.phrase.gradient_boosting import figures, scored_name
from treeviz.phrase.numbers import signed
from treeviz.phrase.sums import mistakes

MAX_STEMS = 150
_OFFERS_AXES = {"offersAxes": True}  # marks the one plot of a frame in which the user can choose the axes


def _own_regions(plots: Plots, tree: Tree, features: tuple[int, ...]) -> Scene:
    return plots.regions(Regions.of_tree(Cells.of(plots.table, features, plots.typical_values, [tree]), tree))


def _so_far(plots: Plots, model: Ensemble, features: tuple[int, ...]) -> Iterator[Scene]:
    """Yield the regions of the ensemble after each round.

    The regions hold the other features fixed, so rings mark the rows that are predicted wrongly from their own values.
    """
    regions = staged_regions(model, Cells.of(plots.table, features, plots.typical_values, model.trees))
    for stage, predicted in zip(regions, model.staged_predictions(plots.dots.x), strict=True):
        yield {**plots.regions(stage), **_OFFERS_AXES, "ringed": np.flatnonzero(predicted != plots.dots.y).tolist()}


def _turned_to(tree: Tree, features: tuple[int, ...]) -> tuple[int, ...]:
    """Return the features for the axes. If the root splits on neither, the root's feature replaces the first."""
    root = tree.nodes[0].split
    return features if root is None or root.feature in features else (root.feature, *features[1:])


def _weights(plots: Plots, round_: AdaBoostRound, features: tuple[int, ...]) -> Scene:
    reweighting, tree = round_.update, round_.tree
    title = plural(
        "Round {number}: the weights, the tree and its {count} mistake",
        "Round {number}: the weights, the tree and its {count} mistakes",
        plots.table.copies[reweighting.is_wrong].sum(),
        number=round_.number,
    )
    labels = [signed(weight, 0.1) for weight in reweighting.weights.tolist()] if plots.table.size <= FEW_DOTS else []
    marks = {
        "sizes": plots.sizes(reweighting.weights),
        "ringed": plots.among_dots(reweighting.is_wrong),
        "labels": labels,
    }
    return {"title": title, **_own_regions(plots, tree, _turned_to(tree, features)), **marks}


def of_adaboost(rounds: Sequence[AdaBoostRound], features: tuple[int, ...], progress: Progress) -> Scene:
    model = rounds[0].model
    plots = Plots(model.whole.table)
    regions = _so_far(plots, model, features)

    def vote(round_: AdaBoostRound) -> Scene:
        title = msg("The vote so far: {mistakes}", mistakes=mistakes(round_.wrong_so_far, plots.table))
        return {"title": title, **next(regions)}

    frames = ([_weights(plots, each, features), vote(each)] for each in watched(rounds, progress))
    key = msg("A dot's area is its weight, and a ring marks a mistake. A stronger colour is a clearer vote.")
    return plots.scene(frames, key, plots.held_note(features))


def _title_of_residuals(round_: GradientRound) -> Text:
    if isinstance(round_, XGBoostRound):
        of_number = msg("Round {number}: the residuals, −g, and each leaf's weight w")
        of_class = msg("Round {number}: the residuals for {label}, −g, and each leaf's weight w")
    else:
        of_number = msg("Round {number}: the residuals, and their mean in each leaf")
        of_class = msg("Round {number}: the residuals for {label}, and their mean in each leaf")
    title = of_number if round_.scored_class is None else of_class.given(label=scored_name(round_))
    return title.given(number=round_.number)


def _residuals(plots: Plots, round_: GradientRound, zoom: Zoom, default_feature: int) -> Scene:
    """Plot a round's residuals. Each leaf is a horizontal line, over the range that its rule allows.

    The line is at the mean of the leaf's residuals or, for XGBoost, at its weight, which λ draws towards 0.
    """
    tree, residuals, leaves = round_.tree, round_.residuals, round_.tree.leaves_in_order()
    heights = (tree.answers[:, 0] if isinstance(round_, XGBoostRound) else round_.sums.means)[list(leaves)]
    (feature,), up = _turned_to(tree, (default_feature,)), zoom.around(np.concatenate([residuals, heights, [0]]))
    levels = [
        (*span, up.at(height))
        for leaf, height in zip(leaves, heights.tolist(), strict=True)
        for span in plots.axis(feature).spans(rule_of(tree, leaf).get(feature))
    ]
    return {
        "title": _title_of_residuals(round_),
        "x": plots.along(feature),
        "y": plots.measuring(up, residuals),
        "levels": levels,
        "guide": (0, up.at(0), SIDE, up.at(0)),
        "labels": list(map(figures(round_), residuals.tolist())) if len(residuals) <= FEW_DOTS else [],
    }


def _staircases(plots: Plots, rounds: Sequence[GradientRound]) -> Iterator[Scene]:
    model, table = rounds[0].model, plots.table
    cells, zoom = Cells.of(table, (0,), plots.typical_values, model.trees), Zoom(table.schema.target)
    before = Regions.of(cells, table.schema.target, np.tile(model.start, (len(cells.areas), 1)))
    for round_, after in zip(rounds, staged_regions(model, cells), strict=True):
        up = zoom.around(np.concatenate([table.y, before.predictions, after.predictions]))
        yield {
            "title": msg("The fit before this round, and after its step"),
            "x": plots.along(0),
            "y": plots.measuring(up, table.y),
            "stairs": [plots.staircase(before, up, "before"), plots.staircase(after, up, "fit")],
            "stems": {"y": up.places(round_.before)} if len(table) <= MAX_STEMS else None,
        }
        before = after


def _against_actual(plots: Plots, rounds: Sequence[GradientRound]) -> Iterator[Scene]:
    """Plot each row's fit against its actual value, since no single line can show a fit over several features."""
    up, zoom = plots.axis(TARGET), Zoom(replace(plots.table.schema.target, name=tr("Fit so far")))
    for round_ in rounds:
        across = zoom.around(np.concatenate([[up.low, up.high], round_.before, round_.after]))
        yield {
            "title": msg("The fit so far: each step moves the rows towards the diagonal"),
            "x": plots.measuring(across, round_.after),
            "y": plots.along(TARGET),
            "guide": (across.at(up.low), 0, across.at(up.high), SIDE),
            "stems": {"x": across.places(round_.before[plots.lines])},
        }


def of_gradient_boosting(rounds: Sequence[GradientRound], features: tuple[int, ...], progress: Progress) -> Scene:
    model, zoom = rounds[0].model, Zoom(Feature(tr("Residual"), "number"))
    plots = Plots(model.whole.table)
    if model.schema.classes:
        title = msg("The likeliest class so far")
        fits: Iterator[Scene] = ({"title": title, **each} for each in _so_far(plots, model, features))
        key = msg("A ring marks a mistake. A stronger colour is a higher probability.")
    elif len(model.schema.features) == 1:
        fits = _staircases(plots, rounds)
        key = msg("The dashed line is the fit before, and the stems are its residuals.")
    else:
        fits = _against_actual(plots, rounds)
        key = msg("A dot's tail is the step that it has just taken.")
    frames = ([_residuals(plots, each, zoom, features[0]), next(fits)] for each in watched(rounds, progress))
    return plots.scene(frames, key, plots.held_note(features) if model.schema.classes else "")


def of_forest(forest: Forest, regions: Sequence[Regions], progress: Progress) -> Scene:
    plots, features = Plots(forest.whole.table), regions[0].cells.features
    single = {"title": msg("One tree, as on the Tree page"), **plots.regions(regions[0])}

    def frame(member: int) -> list[Scene]:
        tree, times = forest.trees[member], forest.training(member).sample_weight
        assert times is not None
        own = _own_regions(plots, tree, features)
        marks = {"sizes": plots.sizes(np.maximum(times, 1)), "hollow": plots.among_dots(times == 0)}
        together = plural("A forest of {count} tree", "A forest of {count} trees", member + 1)
        return [
            single,
            {"title": msg("Tree {number}, and the rows that it drew", number=member + 1), **own, **marks},
            {"title": together, **plots.regions(regions[member + 1]), **_OFFERS_AXES},
        ]

    key = msg("A hollow dot was not drawn, and a larger one was drawn more than once.")
    return plots.scene(map(frame, watched(range(len(forest)), progress)), key, plots.held_note(features))
