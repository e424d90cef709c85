"""This module holds everything that is said one way about classes and another way about numbers."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from treeviz.data.feature import Label
from treeviz.data.schema import Schema
from treeviz.data.target import Target
from treeviz.engine.tree import Node, Tree
from treeviz.explain.decision_path import DecisionPath
from treeviz.explain.regions import Regions
from treeviz.explain.results import Results
from treeviz.files.units import with_unit
from treeviz.messages import Message, Text, amount, joined, msg, plural, shorten, shorten_among
from treeviz.phrase.document import Equation, Fraction
from treeviz.phrase.numbers import cost, number, percent, quantity


class Wording(ABC):
    """A `Wording` formats the predictions, scores and errors of one target. It has a subclass for each task."""

    score_name: ClassVar[Message]  # as written within a sentence
    score_axis: ClassVar[Message]
    score_ticks: ClassVar[str]  # a number format for Plotly
    error_name: ClassVar[Message]  # names the target's `mean_error` within a sentence
    error_axis: ClassVar[Message]
    error_ticks: ClassVar[str]
    why_pure: ClassVar[Message]
    on_own_rows: ClassVar[Message]  # holds the {score} on the training rows
    impurity_heading: ClassVar[Message]  # stands above a node's chart, and holds the node's {size}
    impurity_caption: ClassVar[Message]
    validation_measure: ClassVar[Message]  # what pruning on validation rows must improve

    def __init__(self, target: Target) -> None:
        self.target = target

    @abstractmethod
    def kind(self) -> Text: ...

    @abstractmethod
    def score(self, value: float) -> str: ...

    def score_change(self, value: float) -> Text:
        return self.score(value)

    @abstractmethod
    def error(self, value: float) -> str: ...

    @abstractmethod
    def value(self, tree: Tree, label: Label) -> str:
        """Format one of the tree's predictions."""

    @abstractmethod
    def contents(self, tree: Tree, index: int) -> Text:
        """Summarise the targets of a node's rows."""

    @abstractmethod
    def hover(self, tree: Tree, index: int) -> Text:
        """Summarise the targets of a node's rows for the tooltip in the tree's picture."""

    @abstractmethod
    def fit(self, tree: Tree, node: Node) -> Text:
        """Say how well a leaf's prediction fits its rows."""

    @abstractmethod
    def row_prediction(self, path: DecisionPath) -> Message:
        """Return the sentence about one row's prediction, with {target} and {prediction} still to fill in."""

    @abstractmethod
    def test_score(self, results: Results) -> Text:
        """State the test score of a tree that the previous sentence has named."""

    @abstractmethod
    def results(self, results: Results, rows: Text) -> Text:
        """Compare a tree's score with that of guessing. `rows` says which rows were scored."""

    @abstractmethod
    def regions_compared(self, tree: Regions, forest: Regions, trees: int) -> Text: ...

    @abstractmethod
    def validation_score(self, score: float, rows: int) -> str: ...

    @abstractmethod
    def validation_figure(self, errors: float, rows: int) -> str:
        """Format the `validation_measure` of a tree that has these errors on so many rows."""

    @abstractmethod
    def validation_equation(self, name: Text, errors: float, rows: int) -> Equation: ...


def class_counts(tree: Tree, index: int, max_classes: int = 8) -> Text:
    counts = zip(tree.schema.classes, tree.nodes[index].counts.tolist(), strict=True)
    named = [
        msg("{label}: {count}", label=shorten_among(str(label), tree.schema.classes), count=amount(count))
        for label, count in counts
        if count
    ]
    return joined([*named[:max_classes], "…"] if len(named) > max_classes else named)


class ClassWording(Wording):
    score_name = validation_measure = msg("accuracy")
    score_axis = msg("Accuracy (higher is better)")
    score_ticks = error_ticks = ".1~%"
    error_name = msg("error rate")
    error_axis = msg("Error rate (lower is better)")
    why_pure = msg("all its rows have the same class")
    on_own_rows = msg("{score} right on its own rows")
    impurity_heading = msg("How mixed are these {size}?")
    impurity_caption = msg("Both measures are 0 for one class alone, and peak at an even mix.")

    def kind(self) -> Text:
        return plural("{count} class", "{count} classes", len(self.target.categories))

    def score(self, value: float) -> str:
        return percent(value)

    def error(self, value: float) -> str:
        return percent(value)

    def score_change(self, value: float) -> Text:
        return msg("{change} points", change=amount(100 * value, 1))

    def value(self, tree: Tree, label: Label) -> str:
        return str(label)

    def contents(self, tree: Tree, index: int) -> Text:
        return shorten(class_counts(tree, index), 200)

    def hover(self, tree: Tree, index: int) -> Text:
        return class_counts(tree, index, max_classes=20)

    def fit(self, tree: Tree, node: Node) -> Text:
        return msg("{share} right", share=percent(node.answer[int(self.target.decide(np.array(node.answer)))]))

    def row_prediction(self, path: DecisionPath) -> Message:
        sentence = msg("For this row the tree predicts {target} = {prediction}, with probability {chance}.")
        return sentence.given(chance=percent(path.answer.item(int(path.prediction))))

    def _guess(self, results: Results) -> str:
        return shorten(self.target.show(results.guess), 20)

    def test_score(self, results: Results) -> Text:
        return plural(
            "It gets {score} of {count} test row right; always guessing {guess} gets {baseline}.",
            "It gets {score} of {count} test rows right; always guessing {guess} gets {baseline}.",
            results.table.size,
            score=percent(results.score),
            guess=self._guess(results),
            baseline=percent(results.baseline_score),
        )

    def results(self, results: Results, rows: Text) -> Text:
        sentence = (
            msg("On {rows}, the tree gets {score} right. Always guessing {guess} gets {baseline}.")
            if results.is_of_tree
            else msg("On {rows}, the model gets {score} right. Always guessing {guess} gets {baseline}.")
        )
        return sentence.given(
            rows=rows,
            score=percent(results.score),
            guess=shorten(self.target.show(results.guess)),
            baseline=percent(results.baseline_score),
        )

    def regions_compared(self, tree: Regions, forest: Regions, trees: int) -> Text:
        share = percent(tree.share_unlike(forest))
        return msg(
            "One tree and a forest of {trees} predict differently on {share} of the picture.", trees=trees, share=share
        )

    def validation_score(self, score: float, rows: int) -> str:
        return f"{round(score * rows)}/{rows}"

    def validation_figure(self, errors: float, rows: int) -> str:
        return percent((rows - round(errors)) / rows)

    def validation_equation(self, name: Text, errors: float, rows: int) -> Equation:
        share = Fraction(f"{rows - round(errors):,}", f"{rows:,}")
        return Equation(name, [[share]], self.validation_figure(errors, rows))


class CostWording(ClassWording):
    """With costs, a score is the share saved of what always guessing costs, and an error is the cost per row."""

    score_name = msg("cost saving")
    score_axis = msg("Cost saving (higher is better)")
    error_name = msg("cost per row")
    error_axis = msg("Cost per row (lower is better)")
    error_ticks = ""
    on_own_rows = msg("saves {score} of the cost on its own rows")
    validation_measure = msg("cost")

    def score(self, value: float) -> str:
        return percent(value).replace("-", "−")

    def error(self, value: float) -> str:
        return number(value)

    def test_score(self, results: Results) -> Text:
        return plural(
            "Its errors on {count} test row cost {cost}; always guessing {guess} costs {baseline}.",
            "Its errors on {count} test rows cost {cost}; always guessing {guess} costs {baseline}.",
            results.table.size,
            cost=cost(results.cost),
            guess=self._guess(results),
            baseline=cost(results.baseline_cost),
        )

    def results(self, results: Results, rows: Text) -> Text:
        sentence = (
            msg("On {rows}, the tree's errors cost {cost}. Always guessing {guess} costs {baseline}.")
            if results.is_of_tree
            else msg("On {rows}, the model's errors cost {cost}. Always guessing {guess} costs {baseline}.")
        )
        spent, baseline = cost(results.cost), cost(results.baseline_cost)
        return sentence.given(rows=rows, cost=spent, guess=self._guess(results), baseline=baseline)

    def validation_score(self, score: float, rows: int) -> str:
        return self.score(score)

    def validation_figure(self, errors: float, rows: int) -> str:
        return cost(errors)

    def validation_equation(self, name: Text, errors: float, rows: int) -> Equation:
        return Equation(name, [[msg("Σ cost of each error")]], self.validation_figure(errors, rows))


class NumberWording(Wording):
    score_name = msg("R²")
    score_axis = msg("R² (higher is better)")
    score_ticks = ".2f"
    error_name = msg("RMSE")
    error_axis = msg("RMSE (lower is better)")
    error_ticks = ""
    why_pure = msg("all its rows have the same value")
    on_own_rows = msg("R² {score} on its own rows")
    impurity_heading = msg("How spread out are these {size}?")
    impurity_caption = msg("The closer they lie to their mean, the better it predicts them.")
    validation_measure = msg("squared error")

    def kind(self) -> Text:
        return msg("a number")

    def score(self, value: float) -> str:
        return number(value)

    def error(self, value: float) -> str:
        return quantity(value)

    def value(self, tree: Tree, label: Label) -> str:
        if self.target.kind == "time":
            return self.target.show(round(float(label)))
        return with_unit(quantity(float(label), tree.nodes[0].spread), self.target.unit)

    def contents(self, tree: Tree, index: int) -> Text:
        if tree.statistic == "score":
            return centre(tree, index)
        return msg(
            "{centre}, standard deviation {spread}",
            centre=centre(tree, index),
            spread=quantity(tree.nodes[index].spread),
        )

    def hover(self, tree: Tree, index: int) -> Text:
        if tree.statistic == "score":
            return centre(tree, index)
        return f"{prediction(tree, index)} ± {quantity(tree.nodes[index].spread)}"

    def fit(self, tree: Tree, node: Node) -> Text:
        """State the standard deviation in a leaf, which is called the RMSE only if the leaf predicts the mean."""
        if tree.statistic == "score":
            return msg("a score")
        sentence = msg("RMSE {error}") if tree.statistic == "mean" else msg("standard deviation {error}")
        return sentence.given(error=quantity(node.spread))

    def row_prediction(self, path: DecisionPath) -> Message:
        return msg("For this row the tree predicts {target} = {prediction}.")

    def test_score(self, results: Results) -> Text:
        return plural(
            "On {count} test row its R² is {score}.",
            "On {count} test rows its R² is {score}.",
            results.table.size,
            score=number(results.score),
        )

    def results(self, results: Results, rows: Text) -> Text:
        return msg(
            "On {rows}, RMSE is {error} and R² is {score}. Always guessing the mean has RMSE {baseline}.",
            rows=rows,
            error=quantity(results.rmse),
            score=number(results.score),
            baseline=quantity(results.baseline_rmse),
        )

    def regions_compared(self, tree: Regions, forest: Regions, trees: int) -> Text:
        return plural(
            "In the picture, one tree predicts {count} value, and a forest of {trees} predicts {forest}.",
            "In the picture, one tree predicts {count} different values, and a forest of {trees} predicts {forest}.",
            tree.levels,
            trees=trees,
            forest=amount(forest.levels),
        )

    def validation_score(self, score: float, rows: int) -> str:
        return number(score)

    def validation_figure(self, errors: float, rows: int) -> str:
        return number(errors)

    def validation_equation(self, name: Text, errors: float, rows: int) -> Equation:
        return Equation(name, [[msg("Σ (y − prediction)²")]], self.validation_figure(errors, rows))


def wording(schema: Schema) -> Wording:
    if schema.target.costs:
        return CostWording(schema.target)
    return ClassWording(schema.target) if schema.task == "classification" else NumberWording(schema.target)


def prediction(tree: Tree, index: int) -> str:
    return wording(tree.schema).value(tree, tree.prediction(index))


def centre(tree: Tree, index: int) -> Text:
    """State a node's numeric prediction, and say whether it is a mean, a median or something else."""
    names = {"mean": msg("mean {value}"), "median": msg("median {value}"), "score": msg("value {value}")}
    return names.get(tree.statistic, msg("predicts {value}")).given(value=prediction(tree, index))
