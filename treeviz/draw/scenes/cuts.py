"""This module gives the figures of a split's branches, and of every other split that the user can drag it to."""

import numpy as np

from treeviz.draw.scenes.plane import Axis, Scene
from treeviz.engine.criterion_types import Criterion
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.splits import Partition, Threshold
from treeviz.explain.calculation import Calculation
from treeviz.explain.report import NodeReport
from treeviz.explain.sweep import Outcome, criteria_shown, moves, sweep
from treeviz.messages import Text, amount, joined, msg, plural, shorten_among
from treeviz.phrase import words
from treeviz.phrase.escape import printable
from treeviz.phrase.numbers import number, quantity, size_of

MAX_CLASSES = 4  # the classes that are counted on a branch's line
MAX_BRANCHES = 30


class Figures:
    """`Figures` puts the outcomes of splits at one node into words and numbers."""

    def __init__(self, report: NodeReport) -> None:
        self.report, self.schema, self.criteria = report, report.tree.schema, criteria_shown(report)
        self.classes, self.has_other_classes = report.whole.commonest(MAX_CLASSES)

    @property
    def scores(self) -> list[Scene]:
        """List the scores that a split gets: each criterion's gain, and then the tree's own score if it differs."""
        gains = [{"title": str(each.gain.title), "colour": each.colour, "dash": each.dash} for each in self.criteria]
        if self._has_own_score:
            return [*gains, {"title": str(words.scale_name(self.report.scale))}]
        return gains

    @property
    def _has_own_score(self) -> bool:
        return self.report.scale.by_ratio or self.report.scale.is_remainder

    def _size(self, weight: float) -> Text:
        return size_of(self.report.tree, weight, self.report.is_weighted)

    def gain(self, calculation: Calculation) -> float:
        return self.report.scale.factor * calculation.gain

    def _branch(self, outcome: Outcome, position: int) -> Scene:
        groups = [outcome[criterion].branches[position] for criterion in self.criteria]
        group, split = groups[0], outcome[self.criteria[0]].split
        impurities = (each.impurity if self.schema.classes else each.loss for each in groups)
        figures = [self._size(group.weight)]
        if not self.schema.classes:
            figures.append(msg("mean {value}", value=quantity(group.mean, self.report.node.spread)))
        measures = [f"{each.title} {number(value)}" for each, value in zip(self.criteria, impurities, strict=True)]
        named = [group.counts[k] for k in self.classes]
        others = [round(group.weight - sum(named), 9) + 0.0] if self.has_other_classes else []
        return {
            "branch": position,
            "label": printable(words.branch(self.schema, split, position, 3, 20)),
            "counts": [amount(count, 2) for count in (*named, *others)],
            "text": str(joined([*figures, *measures], " · ")),
        }

    def describe(self, outcome: Outcome) -> Scene:
        own = outcome[self.report.scale.criterion]
        filled = [position for position, branch in enumerate(own.branches) if branch.weight]
        scores = [self.gain(outcome[criterion]) for criterion in self.criteria]
        if self._has_own_score:
            scores.append(self.report.scale.of(self.report.with_penalty(own)))
        scene = {
            "branches": [self._branch(outcome, k) for k in filled[:MAX_BRANCHES]],
            "scores": [*map(number, scores)],
        }
        if (more := len(filled) - MAX_BRANCHES) > 0:
            scene["more"] = [str(plural("… {count} more branch", "… {count} more branches", more))]
        return scene

    def missing(self, outcome: Outcome) -> str:
        unknown = round(outcome[self.criteria[0]].unknown, 9)
        if self.report.training.recipe.rules.has_surrogates:
            sentence = msg("No value, so placed by a surrogate or the larger side: {size}")
        else:
            sentence = msg("No value, so down every branch: {size}")
        return str(sentence.given(size=self._size(unknown))) if unknown else ""


def sweep_scene(figures: Figures, split: Threshold, axis: Axis) -> Scene:
    swept = sweep(figures.report, split)
    gains = np.nan_to_num([[figures.gain(outcome[each]) for outcome in swept.outcomes] for each in figures.criteria])
    top = gains.max() or 1.0
    allowed = [axis.at(cut.value) for cut, is_allowed in zip(swept.cuts, swept.is_allowed, strict=True) if is_allowed]

    def curve(criterion: Criterion, heights: np.ndarray) -> Scene:
        return {"heights": heights.round(3).tolist(), "best": swept.best.get(criterion)}

    return {
        "current": swept.current,
        "cuts": [
            {"place": axis.at(cut.value), "at": ManualSplit.from_split(cut).at, **figures.describe(outcome)}
            for cut, outcome in zip(swept.cuts, swept.outcomes, strict=True)
        ],
        "curves": list(map(curve, figures.criteria, gains / top)),
        "top": number(float(top)),
        "allowed": None if all(swept.is_allowed) else [min(allowed, default=0), max(allowed, default=0)],
    }


def moves_scene(figures: Figures, split: Partition) -> list[Scene]:
    feature = figures.schema.features[split.feature]

    def after(outcome: Outcome) -> Scene:
        return {"at": ManualSplit.from_split(outcome[figures.criteria[0]].split).at, **figures.describe(outcome)}

    return [
        {
            "code": move.code,
            "branch": move.branch,
            "name": printable(shorten_among(feature.show(move.code), feature.categories, 20)),
            "after": after(move.outcome) if move.outcome else None,
        }
        for move in moves(figures.report, split)
    ]
