"""This module holds what a tree and an ensemble both do: they read rows, predict them, and say why."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from treeviz.api.datasets import Dataset, markers
from treeviz.api.readable import Explanation
from treeviz.arrays import Floats
from treeviz.console import progress_line
from treeviz.data.feature import Label
from treeviz.data.matching import Matcher, class_position
from treeviz.data.positions import with_training_names
from treeviz.data.rows import as_source
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.data.vectorizing import decoded
from treeviz.draw import waterfall
from treeviz.engine.contributions import Explainer
from treeviz.engine.ensembles.fitted import FittedEnsemble
from treeviz.engine.progress import span_of
from treeviz.engine.settings import require_choice
from treeviz.errors import TreevizError
from treeviz.explain.contributions import RowContributions, default_class
from treeviz.files.encodings import UNCERTAIN_ENCODING
from treeviz.files.reading import Reading
from treeviz.files.sources import Source, read_source
from treeviz.messages import ENGLISH, msg, quoted
from treeviz.phrase.notation import Locale

Rows: TypeAlias = "Source | Dataset | Mapping[str, Any] | Sequence[Any] | np.ndarray | pd.Series"

BASE = "(base)"
_FILE_OPTIONS = ("encoding", "separator", "sheet", "header", "gaps", "decimal", "day_first", "first_year")


def write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise TreevizError(
            msg("Cannot write {path}: {reason}. Choose another path.", path=quoted(path), reason=error.strerror)
        ) from None


def matcher_for(rows: Rows, schema: Schema, training: Reading, options: Mapping[str, Any]) -> Matcher:
    for name in options:
        require_choice(msg("option"), name, _FILE_OPTIONS)
    schema = schema.original
    own = Reading(**{**options, "gaps": markers(options.get("gaps"))}, language=training.language)
    reading = training.for_another_file(schema.columns, own)
    raw = read_source(rows.frame if isinstance(rows, Dataset) else as_source(rows, schema.names), reading)
    if raw.doubtful_encoding:  # a prediction has no notes, so this is a warning
        warnings.warn(str(UNCERTAIN_ENCODING.given(encoding=raw.doubtful_encoding)), UnicodeWarning, stacklevel=4)
    return Matcher(with_training_names(raw, schema), reading)


class Predictor:
    """`Predictor` is the base of `Tree` and `Ensemble`. To it, a tree is an ensemble of one."""

    def __init__(self, model: FittedEnsemble, reading: Reading | None, frame: pd.DataFrame | None) -> None:
        """`frame` holds the table that the model was fitted on, if that is known, for `treeviz.show` to open."""
        self._model, self._reading, self._frame = model, reading or Reading(), frame
        self._explainers: dict[int | None, Explainer] = {}

    def _encoded(self, rows: Rows, options: Mapping[str, Any]) -> tuple[Floats, pd.Index]:
        matcher = matcher_for(rows, self._model.schema, self._reading, options)
        x = matcher.features(self._model.schema, self._model.features_used, self._model.features_read)
        matcher.warn()
        return x, rows.index if isinstance(rows, pd.DataFrame) else matcher.raw.frame.index

    def _one_row(self, row: Rows) -> Floats:
        x, _ = self._encoded(row, {})
        if x.shape[1] != 1:
            raise TreevizError(msg("Give one row, not {count:,}.", count=x.shape[1]))
        return x[:, 0]

    def _table(self, rows: Rows, options: Mapping[str, Any]) -> Table:
        matcher = matcher_for(rows, self._model.schema, self._reading, options)
        table = matcher.table(self._model.schema, self._model.features_used, self._model.features_read)
        matcher.warn()
        return table

    def predict(self, frame: Rows, **options: Any) -> pd.Series:
        """Predict a class or a number for each row.

        frame: a table, a dict or a list of dicts, of which only the columns that the model asks for are needed;
        or an array or list in the order of the features.
        Options for a file, as in `load`: encoding, separator, sheet, header, gaps, decimal, day_first and first_year.
        """
        (x, index), target = self._encoded(frame, options), self._model.schema.target
        return decoded(target.original, target.decide(self._model.answers(x))).set_axis(index)

    def predict_proba(self, frame: Rows, **options: Any) -> pd.DataFrame:
        """Return each row's probabilities, with a column for each class."""
        if not self._model.schema.classes:
            raise TreevizError(msg("A regression tree gives numbers, not probabilities. Use predict."))
        x, index = self._encoded(frame, options)
        return pd.DataFrame(self._model.answers(x), index=index, columns=list(self._model.schema.original.classes))

    def score(self, frame: Rows, *more: object, **options: Any) -> float:
        """Return the accuracy, or R² for regression, on the rows that have a target. It is a column of `frame`."""
        if more:  # as scikit-learn's score(X, y) would be called
            fault = msg("score takes one table, and no separate y. Add the target to it as the column {column}.")
            raise TreevizError(fault.given(column=quoted(self._model.schema.original.target.name)))
        table, target = self._table(frame, options), self._model.schema.target
        return target.with_costs(()).score(table.outcomes, target.decide(self._model.answers(table.x)))

    def cost(self, frame: Rows, **options: Any) -> float:
        """Return what the errors on the rows that have a target cost together. Without `costs`, each costs 1."""
        if not self._model.schema.classes:
            raise TreevizError(msg("A regression tree has no classes, so its errors have no costs. Use score."))
        table, target = self._table(frame, options), self._model.schema.target
        return target.errors(table.outcomes, target.decide(self._model.answers(table.x)), 1.0)

    def _explainer(self, position: int | None) -> Explainer:
        return self._explainers.setdefault(position, Explainer(self._model, position))

    def _classes_explained(self, x: Floats, positive: Label | None) -> list[int | None]:
        model = self._model
        if positive is not None:
            return [class_position(model.schema.target, positive)] * x.shape[1]
        answers = model.answers(x) if len(model.schema.classes) > 2 else np.ones((x.shape[1], 1))
        return [default_class(model, answer) for answer in answers]

    def contributions(self, rows: Rows, positive: Label | None = None, **options: Any) -> pd.DataFrame:
        """Return each row's exact Shapley values, by the nodes' weights: a column for each feature, then "(base)".

        A row adds up to its predicted number or to its probability of the class `positive`. For a booster, it adds up
        to its score before the link, such as the log odds.
        positive: by default the yes or the larger of two classes, and of more classes each row's predicted one.
        """
        x, index = self._encoded(rows, options)
        classes, found, done = self._classes_explained(x, positive), np.zeros((x.shape[1], len(x) + 1)), 0
        with progress_line(msg("Working out the contributions")) as progress:
            for position in dict.fromkeys(classes):
                explainer, own = self._explainer(position), np.flatnonzero(np.array(classes) == position)
                found[own, :-1] = explainer.of_rows(x[:, own], span_of(progress, done, len(own), len(found)))
                found[own, -1], done = explainer.base, done + len(own)
        return pd.DataFrame(found, index, [*self._model.schema.original.names, BASE])

    def waterfall(self, row: Rows, positive: Label | None = None, *, language: str = ENGLISH) -> Explanation:
        """Show one row's `contributions`, from the base value to its answer. A notebook draws them as bars."""
        with Locale.named(language).activated():
            values = self._one_row(row)
            explainer = self._explainer(self._classes_explained(values[:, None], positive)[0])
            found = RowContributions.of(explainer, values, self._model.answers(values[:, None])[0])
            return Explanation(waterfall.explanation(found))
