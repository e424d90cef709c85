"""This module says which rows Evaluate scores on, and how far those scores can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from treeviz.data.table import Table
from treeviz.explain.permutation import Permuted, permuted
from treeviz.explain.results import Results
from treeviz.explain.thresholds import Thresholds
from treeviz.export import printing
from treeviz.export.printed_charts import Chart
from treeviz.lazy import cached_property
from treeviz.messages import Text, msg, sentences, shorten
from treeviz.phrase import scores
from treeviz.phrase.document import Paragraph
from treeviz.phrase.numbers import row_count
from treeviz.phrase.targets import wording
from treeviz.ui.widgets import downloads, holdout
from treeviz.workspace.derived.predictor import Predictor
from treeviz.workspace.derived.second_file import SecondFile
from treeviz.workspace.derived.study import DEFAULT_HELD_OUT, Study
from treeviz.workspace.lectures.printout import Printout


@dataclass(frozen=True)
class ScoredRows:
    """`ScoredRows` stands for the rows on which the page scores the tree or the model."""

    study: Study

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor(self.study)

    @cached_property
    def table(self) -> Table:
        return (
            self.predictor.training if self.study.view.on_training else self.predictor.test or self.predictor.training
        )

    @property
    def _file(self) -> SecondFile | None:
        """Return the test file, if the rows come from one."""
        test_file = self.predictor.test_file
        return test_file.file if test_file and self.table is test_file.table else None

    @property
    def name(self) -> Text:
        if self._file:
            return msg("{rows} of {file}", rows=row_count(self.table.size), file=shorten(self._file.upload.name, 30))
        if self.predictor.opened:
            return row_count(self.table.size)
        return scores.scored_rows(self.table.size, self.table is not self.study.parts.training)

    @property
    def results(self) -> Results:
        predictor, tables = self.predictor, (self.predictor.training, self.table)
        if predictor.own_tree:
            return predictor.cache.get(Results.of, predictor.own_tree, *tables)
        return predictor.cache.work(msg("Scoring"), Results.of_model, predictor.model, *tables, is_large=True)

    @property
    def thresholds(self) -> Thresholds | None:
        return self.predictor.cache.get(Thresholds.of, self.results, self.predictor.positive)

    @property
    def permutation(self) -> Permuted:
        study = self.study
        return study.cache.work(msg("Shuffling the features"), permuted, study.tree, self.table, study.view.seed)

    @property
    def headline(self) -> Text:
        return wording(self.predictor.schema).results(self.results, self.name)

    def rows(self, part: Table) -> pd.DataFrame:
        """Return some of these rows as they were read from their file."""
        if self._file and self.predictor.opened:
            return self._file.matched()[0].raw.frame.iloc[part.positions]
        return self.study.rows_of_test_file(part) if self._file else self.study.loaded.rows_of(part)

    @property
    def why_no_errors(self) -> Text:
        """Return why there is no error to look into, or "" if there are errors or a test set may yet show some."""
        if not self.predictor.own_tree or len(self.results.mistakes) or self.study.view.on_training:
            return ""
        if self.study.parts.test:
            return msg("The tree gets every test row right, so there is no error to look into.")
        return "" if holdout.has_enough_rows(self.study) else msg("So small a table shows no error.")

    @property
    def warning(self) -> Text:
        """Return a warning if the scores flatter the tree, and otherwise ""."""
        study = self.study
        if self.predictor.opened:
            seen = msg("If the model was fitted on these rows, the scores flatter it. Under Test set, bring others.")
            return seen if not self._file or self.table.has_rows_of(self.predictor.training) else ""
        if self._file and self.table.has_rows_of(study.loaded.table):
            return msg("The test file has the same rows as the training table, so these scores flatter the tree.")
        if self.table is not study.parts.training:
            return ""
        if not self.predictor.tree:
            return msg("These are the rows that the trees were grown on, so the scores flatter them.")
        chose = msg("The validation set chose the pruning, so it cannot test it too.")
        flatter = scores.ON_OWN_ROWS
        if not study.parts.test and study.has_seen(DEFAULT_HELD_OUT):
            return sentences(flatter, msg("You made it with all of them in view, so only a second file can test it."))
        return sentences(flatter, chose if study.parts.validation and not study.parts.test else "")

    def printed(self, headline: Text, shown: Sequence[Chart] = ()) -> Printout:
        trees = [downloads.printed_tree(self.study, self.predictor.tree)] if self.predictor.tree else []
        return Printout([*trees, printing.blocks([Paragraph(sentences(headline, self.warning))])], shown)
