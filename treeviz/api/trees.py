"""A `Tree` predicts, explains itself and can be exported, and `grow` makes one."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from treeviz.api.datasets import Dataset, as_tuple, unwrapped
from treeviz.api.predicting import Predictor, Rows, matcher_for, write
from treeviz.api.readable import Explanation
from treeviz.arrays import Ints
from treeviz.console import Printable, for_console
from treeviz.data.costs import NamedCosts, read_costs, with_costs
from treeviz.data.dataset import Dataset as Loaded
from treeviz.data.feature import Label
from treeviz.data.matching import class_position
from treeviz.data.table import Table
from treeviz.draw.dot import as_dot
from treeviz.draw.folding import fold
from treeviz.draw.layouts import Direction, Layout
from treeviz.draw.picture import Picture
from treeviz.draw.slides import DIRECTIONS, SHAPES, arranged_for
from treeviz.engine import prediction
from treeviz.engine import tree as engine
from treeviz.engine.ensembles.fitted import FittedEnsemble
from treeviz.engine.fitting import fit
from treeviz.engine.settings import make_recipe, require_choice
from treeviz.engine.split_rules import XGBoostRules
from treeviz.engine.splits import Split
from treeviz.engine.training import Training
from treeviz.errors import TreevizError
from treeviz.explain.cp_table import CpTable
from treeviz.explain.decision_path import DecisionPath, decision_path
from treeviz.explain.gradients import GradientReport
from treeviz.explain.leaves import Leaves
from treeviz.explain.report import NodeReport
from treeviz.export import saved
from treeviz.export.formats import EXPORTS, Export, ExportSource
from treeviz.export.page import PageToSend, page
from treeviz.export.python_code import python_module
from treeviz.export.report import Findings, report
from treeviz.export.rules import outline, rules
from treeviz.export.sql import sql_case
from treeviz.files import limits
from treeviz.files.reading import Reading
from treeviz.files.sources import Source
from treeviz.messages import ENGLISH, Text, joined, msg, one_of, quoted, sentences
from treeviz.phrase import xgboost
from treeviz.phrase.decision_path import headline, priced, steps
from treeviz.phrase.document import Paragraph
from treeviz.phrase.leaves import LeafWords
from treeviz.phrase.notation import STANDARD, Locale
from treeviz.phrase.numbers import row_count
from treeviz.phrase.report import explanation, stopped_by_categories
from treeviz.phrase.report import headline as node_headline

MAX_NODES = 255
NOTEBOOK = 760, 900  # the width and height for a picture in a notebook's cell, in points
_BY_WEIGHT = msg("This tree holds its rows' weights, and not their number. Give the rows to count.")
SAVED = msg(
    "A saved tree has no rows, so it cannot explain its nodes or draw histograms. Grow it again from its table."
)


class Tree(Predictor):
    """A `Tree` predicts, explains itself and can be exported. `grow`, `open_tree` and `from_sklearn` make one."""

    def __init__(
        self,
        tree: engine.Tree,
        training: Training | Callable[[], Training] | Text = SAVED,
        reading: Reading | None = None,
        counted: Table | None = None,
        frame: pd.DataFrame | None = None,
        dataset: Loaded | None = None,
    ) -> None:
        """Wrap one of the engine's trees.

        training: the training rows; or, for a boosted tree, a function that computes them; or the reason why there are
        none.

        counted: the rows to count in the leaves, if the nodes' own numbers are not the means of their rows.
        dataset: the table as it was read, for the report.
        """
        super().__init__(FittedEnsemble.of_tree(tree), reading, frame)
        self._tree, self._training, self._counted, self._dataset = tree, training, counted, dataset

    def apply(self, rows: Rows, **options: Any) -> pd.Series:
        """Return the node in which each row ends. For a row that a missing value divides, its heaviest part counts."""
        x, index = self._encoded(rows, options)
        return pd.Series(prediction.end_nodes(self._tree, x), index, name="node")

    def _position(self, positive: Label | None) -> int | None:
        return None if positive is None else class_position(self._tree.schema.target, positive)

    def _leaves(self, positive: Label | None, test: "Rows | None" = None, **options: Any) -> Leaves:
        training = self._counted
        if not isinstance(self._training, Text):
            with suppress(TreevizError):  # The rows of an imported member may not be found.
                training = self._rows().table
        return Leaves.of(
            self._tree, self._position(positive), training, None if test is None else self._table(test, options)
        )

    def leaves(
        self, rows: "Rows | None" = None, positive: Label | None = None, *, language: str = ENGLISH, **options: Any
    ) -> pd.DataFrame:
        """Return a table with a line for each leaf, by node number, that gives its rule, rows and prediction.

        For classes it also has the rate, lift and captured share of `positive`, which is the rarer class unless it is
        given, and the low and high end of the rate's 95% interval. For numbers it has the mean and the spread.
        rows: the rows to count in place of the training rows, each where `apply` puts it. They need the target.
        """
        with Locale.named(language).activated():
            if self._tree.statistic == "score":
                return self._leaves_of_scores(rows, options)
            found = self._leaves(positive, rows, **options)
            if found.is_by_weight and rows is None:
                raise TreevizError(_BY_WEIGHT)
            if not found.has_levels and rows is None:
                raise TreevizError(msg("This tree's numbers are not the means of its rows. Give the rows to count."))
            return LeafWords(replace(found, has_levels=True)).frame(found.tallies[-1])

    def _leaves_of_scores(self, rows: "Rows | None", options: Mapping[str, Any]) -> pd.DataFrame:
        """List a boosted tree's leaves. No column of a table is their target, so they have no mean."""
        found = self._leaves(None)
        if rows is not None:
            x = self._encoded(rows, options)[0]
            found = Leaves.of(
                self._tree, None, Table(self._tree.schema, x, np.zeros(x.shape[1]), np.arange(x.shape[1]))
            )
        elif found.is_by_weight:
            raise TreevizError(_BY_WEIGHT)
        return LeafWords(found).frame(found.tallies[-1])

    def cp_table(self, seed: int = 0) -> pd.DataFrame:
        """Return the table that R's `printcp` prints, for a tree grown by "rpart". `seed` draws the five folds."""
        training = self._rows()
        if not training.recipe.prunes_as_rpart:
            raise TreevizError(msg('The table of cp is for a tree that "rpart" has grown and pruned by cp.'))
        return CpTable.of(training, training.table.at_most(limits.ROWS), seed).frame

    def _path(self, row: Rows) -> DecisionPath:
        return decision_path(self._tree, self._one_row(row))

    def explain_row(self, row: Rows, *, language: str = ENGLISH, notation: str = STANDARD.name) -> Explanation:
        """Explain one row's prediction, with each step of its path down the tree."""
        with Locale.named(language, notation).activated():
            path = self._path(row)
            return Explanation([Paragraph(headline(path)), steps(path, max_steps=None), *priced(path)])

    def explain(
        self,
        node: int = 0,
        feature: str | None = None,
        *,
        test: bool = False,
        language: str = ENGLISH,
        notation: str = STANDARD.name,
    ) -> Explanation:
        """Show a node's candidates, and the arithmetic of its split or of `feature`. `print(tree)` numbers the nodes.

        test: add the split's test of significance, which is χ² for classes and F for numbers.
        language: "en" or "zh".
        notation: "standard", or a book's symbols and terms: "lihang", "zhou", "mitchell" or "han".
        """
        with Locale.named(language, notation).activated():
            return self._explanation(node, feature, test)

    def _explanation(self, node: int, feature: str | None, with_test: bool) -> Explanation:
        if not isinstance(node, Integral) or not 0 <= node < len(self._tree):
            raise TreevizError(
                msg("There is no node {node!r}. Choose one from 0 to {last}.", node=node, last=len(self._tree) - 1)
            )
        training = self._rows()
        if isinstance(training.recipe.rules, XGBoostRules):
            sums = GradientReport(training, self._tree, int(node))
            split = self._chosen_split([each.split for each in sums.candidates], node, feature)
            return Explanation(
                [Paragraph(xgboost.headline(sums)), *xgboost.explanation(sums, split and sums.of(split))]
            )
        report = NodeReport(training, self._tree, int(node))
        split = self._chosen_split(report.best_splits.values(), node, feature)
        return Explanation(explanation(report, [split] if split else [], with_test))

    def _chosen_split(self, splits: Iterable[Split], node: int, feature: str | None) -> Split | None:
        """Return the split on the feature that the user names, or else the first."""
        named = {self._tree.schema.names[split.feature]: split for split in splits}
        if feature is None or feature in named:
            return next(iter(named.values()), None) if feature is None else named[feature]
        others = (
            msg("Choose {features}.", features=one_of(map(quoted, named), 12)) if named else msg("No feature does.")
        )
        fault = msg("{feature} offers no split at node {node}.", feature=quoted(feature), node=node)
        raise TreevizError(sentences(fault, others))

    def _rows(self) -> Training:
        if isinstance(self._training, Text):
            raise TreevizError(self._training)
        return self._training() if callable(self._training) else self._training

    def _histogram_rows(self, detailed: bool | None) -> Training | None:
        """Return the training rows for the histograms. If they are unknown, that is an error only with `detailed`."""
        if detailed is not None:
            return self._rows() if detailed else None
        with suppress(TreevizError):
            return self._rows()
        return None

    def _picture(
        self, max_nodes: int | None = MAX_NODES, detailed: bool | None = None, row: "Rows | None" = None
    ) -> Picture:
        if max_nodes is not None and (not isinstance(max_nodes, Integral) or max_nodes < 1):
            raise TreevizError(
                msg("max_nodes must be a whole number of 1 or more, or None, not {value!r}.", value=max_nodes)
            )
        lit = () if row is None else self._path(row).parts
        return Picture(self._tree, fold(self._tree, max_nodes, lit), self._histogram_rows(detailed), lit=lit)

    def to_dot(
        self,
        max_nodes: int | None = MAX_NODES,
        *,
        detailed: bool | None = None,
        row: "Rows | None" = None,
        language: str = ENGLISH,
        notation: str = STANDARD.name,
    ) -> str:
        """Return Graphviz source, folded past `max_nodes`. `detailed` adds histograms, and `row` lights its path."""
        with Locale.named(language, notation).activated():
            return as_dot(self._picture(max_nodes, bool(detailed), row))

    def to_svg(
        self,
        max_nodes: int | None = MAX_NODES,
        *,
        detailed: bool | None = None,
        row: "Rows | None" = None,
        language: str = ENGLISH,
        notation: str = STANDARD.name,
    ) -> str:
        """Return the tree's picture. It has histograms if the rows are known, unless `detailed` is False."""
        with Locale.named(language, notation).activated():
            return self._picture(max_nodes, detailed, row).svg

    def to_html(self, *, positive: Label | None = None, test: "Rows | None" = None, language: str = ENGLISH) -> str:
        """Return the interactive page that `export` writes as html. A notebook shows it, ready to use."""
        with Locale.named(language).activated():
            leaves = self._leaves(positive, test)
            return page(replace(self._picture(), leaves=None if positive is None and test is None else leaves), leaves)

    def to_report(
        self, test: "Rows | None" = None, positive: Label | None = None, *, title: str = "", language: str = ENGLISH
    ) -> str:
        """Return a report for a manager as HTML: the tree, its segments, its errors and their cost, and its method.

        test: the rows to score on. Without them the report warns that the training rows flatter the tree.
        positive: the class of interest, which is the rarer class unless it is given.
        """
        with Locale.named(language).activated():
            training, rows = self._rows().table, None if test is None else self._table(test, {})
            leaves = Leaves.of(self._tree, self._position(positive), training, rows)
            division = (
                [] if rows is None else [msg("The tree was tested on a table of {rows}.", rows=row_count(rows.size))]
            )
            return PageToSend(report(Findings(leaves, training, rows, self._dataset, title, division=division)))

    def to_rules(self, *, language: str = ENGLISH) -> str:
        """Return one if-then line for each leaf."""
        with Locale.named(language).activated():
            return Printable(rules(self._tree))

    def to_python(self, *, language: str = ENGLISH) -> str:
        """Return the source of a Python module, whose `predict(row)` takes a dict."""
        with Locale.named(language).activated():
            return python_module(self._tree)

    def to_sql(self, *, dialect: str = "standard", language: str = ENGLISH) -> str:
        """Return a CASE expression for "postgresql", "sqlite", both of them ("standard"), "mysql" or "mariadb"."""
        with Locale.named(language).activated():
            return sql_case(self._tree, dialect)

    def to_dict(self) -> dict[str, Any]:
        """Return the data that `save` writes."""
        return saved.to_dict(self._tree)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the tree as JSON, which `open_tree` reads."""
        write(Path(path), saved.to_json(self._tree).encode())

    def export(
        self,
        path: str | os.PathLike[str],
        max_nodes: int | None = MAX_NODES,
        *,
        detailed: bool | None = None,
        row: "Rows | None" = None,
        language: str = ENGLISH,
        notation: str = STANDARD.name,
        shape: str | None = None,
        direction: str | None = None,
        positive: Label | None = None,
        test: "Rows | None" = None,
        title: str = "",
    ) -> None:
        """Write the format that the extension names: svg, png, pdf, html, dot, txt (rules), py, sql, mysql.sql or json.

        shape: "slide" (16:9) or "page" (A4). The tree is folded if it must be, to stay readable.
        direction: "down" or "right". On a slide or a page, the default is whichever fits better.
        positive, test: with either, the leaves show their rates or means, and a slide or a page lists the top three.
        title: the heading of a slide, a page or the html.
        """
        with Locale.named(language, notation).activated():
            require_choice(msg("shape"), shape, (None, *SHAPES))
            require_choice(msg("direction"), direction, (None, *DIRECTIONS))
            leaves = cache(lambda: self._leaves(positive, test))
            picture = replace(
                self._picture(max_nodes, detailed, row),
                layout=Layout(Direction[(direction or "down").upper()]),
                leaves=None if positive is None and test is None else leaves(),
            )
            write(Path(path), _export_for(Path(path)).make(ExportSource(picture, leaves, shape, direction, title)))

    def __repr__(self) -> str:
        return outline(self._tree)

    def __str__(self) -> str:
        return for_console(repr(self))

    def _repr_svg_(self) -> str:
        return arranged_for(self._picture(63), NOTEBOOK).svg


def _export_for(path: Path) -> Export:
    endings = ("".join(path.suffixes[-count:])[1:].lower() for count in (2, 1))
    export = next((EXPORTS[ending] for ending in endings if ending in EXPORTS), None)
    if export is None:
        fault = msg("Cannot tell a format from {path}. End it in one of: {endings}.")
        raise TreevizError(fault.given(path=quoted(path), endings=joined(EXPORTS)))
    return export


def _positions(rows: Iterable[int], count: int) -> Ints:
    positions = np.array(as_tuple(rows))
    if positions.dtype.kind not in "iu" or not 0 <= positions.min() <= positions.max() < count:
        raise TreevizError(msg("rows must list positions from 0 to {last}.", last=count - 1))
    return positions


def grow(
    data: Dataset,
    algorithm: str = "cart",
    *,
    rows: Iterable[int] | None = None,
    validation: Source | Dataset | None = None,
    costs: NamedCosts | None = None,
    **settings: Any,
) -> Tree:
    """Grow a tree by "id3", "c45", "cart", "j48", "rpart" or "chaid".

    rows: the positions in `data.frame` to grow on, if not all.
    costs: what each error costs, by (actual, predicted), as in {("bad", "good"): 5}. Any other error costs 1.
    Settings: criterion, categories, max_depth, max_leaf_nodes, min_samples_split, min_samples_leaf,
    min_weight_fraction_leaf, min_gain, class_weight, above_average, root, significance, and prune with ccp_alpha, cp,
    confidence or validation.
    """
    loaded = unwrapped(data)
    table = loaded.table if rows is None else loaded.table.take(_positions(rows, len(loaded.table)))
    if costs is not None:
        table = with_costs(table, read_costs(table.schema.target, costs))
    training = Training(table, make_recipe(table.schema, algorithm, **settings))
    checks = (
        None if validation is None else matcher_for(validation, table.schema, loaded.reading, {}).table(table.schema)
    )
    tree = fit(training, checks)
    if not tree.splits and stopped_by_categories(root := NodeReport(training, tree, 0)):
        warnings.warn(for_console(str(node_headline(root))), stacklevel=2)
    return Tree(tree, training, loaded.reading, frame=loaded.frame, dataset=loaded)
