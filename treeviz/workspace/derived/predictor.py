"""This module says what Predict and Evaluate use: an opened model, the Ensembles page's trees, or else one tree."""

from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.engine.contributions import Explainer
from treeviz.engine.ensembles.ensemble import Combination, Ensemble
from treeviz.engine.ensembles.fitted import FittedEnsemble
from treeviz.engine.progress import Progress
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.explain.contributions import RowContributions, TableContributions, default_class
from treeviz.explain.gradients import RecoveredBoosting
from treeviz.lazy import cached_property
from treeviz.messages import Text, msg
from treeviz.workspace.derived.cache import Cache
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.opened import OpenedModel
from treeviz.workspace.derived.second_file import SecondFile, TestFile, as_test_set
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.values import TEST_FILE

# A table's contributions are worked out for this many rows × `Explainer.cells_a_row`, about ten seconds' worth.
MAX_CELLS = 800_000_000
MIN_ROWS, MAX_ROWS = 30, 20_000
EXPLAINING = msg("Working out the contributions")


def _answer(model: Ensemble, row: bytes) -> Floats:
    return model.answers(np.frombuffer(row)[:, None])[0]


def _of_row(explainer: Explainer, row: bytes, answer: bytes) -> RowContributions:
    return RowContributions.of(explainer, np.frombuffer(row), np.frombuffer(answer))


def _of_table(explainer: Explainer, table: Table, progress: Progress) -> TableContributions:
    count = min(MAX_ROWS, max(MIN_ROWS, MAX_CELLS // explainer.cells_a_row))
    return TableContributions.of(explainer, table if len(table) <= count else table.at_most(count), progress)


def _recovered(boosting: RecoveredBoosting, member: int) -> Training | Text:
    try:
        return boosting.training(member)
    except TreevizError as error:
        return error.message


@dataclass(frozen=True)
class Predictor:
    """A `Predictor` holds the model to predict with, which may be an ensemble of one tree."""

    study: Study

    @property
    def opened(self) -> OpenedModel | None:
        return self.study.opened_model

    @property
    def is_from_file(self) -> bool:
        return bool(self.opened or self.study.saved_tree)

    @property
    def cache(self) -> Cache:
        return self.study.private if self.is_from_file else self.study.cache

    @cached_property
    def tree(self) -> Tree | None:
        """Return the tree, if the prediction is one tree's alone."""
        if self.opened:
            model = self.opened.model
            return model.trees[0] if len(model.trees) == 1 and model.combination is Combination.MEAN else None
        return self.study.saved_tree or (None if self.study.view.together else self.study.tree)

    @property
    def own_tree(self) -> Tree | None:
        """Return the tree, unless it is an opened model's."""
        return None if self.opened else self.tree

    @cached_property
    def model(self) -> Ensemble:
        if self.opened:
            return self.opened.model
        return self.cache.get(FittedEnsemble.of_tree, self.tree) if self.tree else Ensembles(self.study).model

    @property
    def schema(self) -> Schema:
        return self.model.schema

    @property
    def schemas(self) -> tuple[Schema, ...]:
        """Return the schema in each language in which an uploaded table may name its columns and values."""
        return (self.schema,) if self.is_from_file else self.study.spellings(self.schema)

    @property
    def rows(self) -> Table | None:
        """Return the whole table on screen in the model's terms, if the model can read it."""
        if self.opened:
            return self.opened.rows
        return None if self.study.saved_tree else self.study.loaded.table

    @property
    def test_file(self) -> TestFile | None:
        """Return the test file in the model's terms, if one is chosen."""
        study, work = self.study, self.study.state.work
        if not (self.opened and work.test_file and study.view.test == TEST_FILE):
            return study.test_file
        file = SecondFile.read(study.private, work.test_file, work.test_reading, study.loaded.reading, self.schemas)
        return study.private.pin(as_test_set, file, frozenset(self.model.features_used))

    @property
    def test(self) -> Table | None:
        """Return the test rows. Which of the table's rows an opened model has seen is unknown, so it needs a file."""
        if self.opened:
            return self.test_file.table if self.test_file else None
        return self.study.parts.test

    @property
    def training(self) -> Table:
        """Return the rows that the model was fitted on or, for an opened one, all that it may have been."""
        table = self.opened.rows if self.opened else self.study.parts.training
        assert table is not None
        return table

    @property
    def chosen_class(self) -> int | None:
        chosen = self.study.view.positive
        return chosen if chosen is not None and chosen < len(self.schema.classes) else None

    @property
    def positive(self) -> int | None:
        """Return the class of interest."""
        if not self.is_from_file:
            return self.study.positive
        return default_class(self.model, np.ones(1)) if self.chosen_class is None else self.chosen_class

    def explainer(self, positive: int | None) -> Explainer:
        return self.cache.pin(Explainer, self.model, positive)

    def contributions(self, row: Floats) -> RowContributions:
        """Explain one row's score. Unless a class is chosen, of three or more it is that of the predicted one."""
        answer = self.cache.pin(_answer, self.model, row.tobytes())
        positive = default_class(self.model, answer) if self.chosen_class is None else self.chosen_class
        return self.cache.pin(_of_row, self.explainer(positive), row.tobytes(), answer.tobytes())

    def contributions_of(self, table: Table) -> TableContributions:
        """Explain a table's rows, or a sample of them if the model is large."""
        is_default = self.chosen_class is None and len(self.schema.classes) == 2
        explainer = self.explainer(self.schema.plus_class if is_default else self.positive)
        return self.cache.work(EXPLAINING, _of_table, explainer, table, is_large=True)

    def gradients_of(self, member: int) -> Training | Text:
        """Return what a tree of an opened XGBoost model was grown on, or why that cannot be said."""
        opened = self.opened
        assert opened
        if not opened.model.xgboost:
            return msg("This is the tree as the model holds it. Its splits are not worked out again.")
        if opened.rows is None or not opened.has_target:
            return msg("With the rows that it was fitted on, each split is worked out from their g and h.")
        return self.cache.pin(_recovered, self.cache.pin(RecoveredBoosting, opened.model, opened.rows), member)
