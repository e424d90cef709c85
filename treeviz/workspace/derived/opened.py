"""This module opens a model's file, and reads the table on screen in that model's terms."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.dataset import Dataset
from treeviz.data.feature import Feature
from treeviz.data.matching import Matcher
from treeviz.data.renaming import AnyFeature
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.engine.ensembles.fitted import FittedEnsemble
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.explain.gradients import RecoveredBoosting
from treeviz.files.raw import Raw
from treeviz.files.text import cell_text
from treeviz.importing.opening import open_model
from treeviz.importing.targets import UNNAMED, TargetColumn, as_target, compared_rows, fit_of
from treeviz.lazy import cached_property
from treeviz.messages import Text, joined, msg, quoted, sentences, shorten
from treeviz.phrase.decision_path import PREDICTED
from treeviz.workspace.derived.budget import BUDGET


@dataclass(frozen=True, eq=False)
class OpenedModel:
    """An `OpenedModel` is a fitted model from a file, with the rows of the table on screen if it can read them."""

    file_name: str
    model: FittedEnsemble
    rows: Table | None = None  # Its target is NaN unless `has_target`.
    has_target: bool = False
    warning: Text = ""  # why it has no rows or no target, or why its answers are in doubt
    note: Text = ""  # what was assumed
    may_have_target: bool = False  # The table's target could be the model's, if the visitor says so.

    @cached_property
    def title(self) -> Text:
        return msg("the model {file}", file=shorten(self.file_name))


def read_model(content: bytes) -> Tree | FittedEnsemble:
    with BUDGET.reading(len(content)):
        return open_model(content)


def as_ensemble(found: Tree | FittedEnsemble) -> FittedEnsemble:
    return found if isinstance(found, FittedEnsemble) else FittedEnsemble.of_tree(found)


def _with_column_names(model: FittedEnsemble, matcher: Matcher, dataset: Dataset) -> tuple[Schema, Text]:
    """Return the model's columns under the table's names. If it was fitted on no names, they go by position."""
    schema = model.schema.original
    others = [name for name in matcher.raw.frame if name != dataset.schema.target.name]
    is_unnamed = all(re.fullmatch(rf"(x|f|Column_){k}", name) for k, name in enumerate(schema.names))
    if is_unnamed and len(others) == len(schema.names) and set(others) != set(schema.names):
        note = msg("The model has no names for its columns, so it takes the table's in their order.")
        return replace(schema, features=tuple(map(_named, schema.features, others))), note
    used = sorted(model.features_used)
    names = dict(zip(used, matcher.column_names([schema.features[k] for k in used]), strict=True))
    return replace(
        schema, features=tuple(_named(each, names.get(k, each.name)) for k, each in enumerate(schema.features))
    ), ""


def _named(feature: Feature, name: str) -> Feature:
    return replace(feature, name=name)


class _Target(NamedTuple):
    """A `_Target` is the table's target as the model's, or the reason why it is not."""

    column: TargetColumn | None
    warning: Text = ""
    is_possible: bool = False


def _was_fitted_on(model: FittedEnsemble, dataset: Dataset, x: Floats, column: TargetColumn) -> bool:
    """Tell whether an XGBoost model's own figures prove a column to be its target."""
    rows = replace(dataset.table, schema=replace(model.schema, target=column.target), x=x, y=column.y)
    return model.xgboost is not None and RecoveredBoosting(model, rows).has_own_rows


def _target(model: FittedEnsemble, own: Schema, dataset: Dataset, x: Floats, title: str, is_chosen: bool) -> _Target:
    """Read the table's target, which is called `title` on screen. One that was only guessed must convince."""
    name, cells = dataset.schema.target.name, dataset.frame[dataset.schema.target.name]
    if name in PREDICTED.given(target=own.target.name).in_every_language.values():
        return _Target(None, msg("No column is known to be the model's target. If one is, choose it in the sidebar."))
    is_another = name in own.names or (own.target.name not in (UNNAMED, name) and own.target.name in dataset.frame)
    answers = model.answers(x[:, compared_rows(x.shape[1])])
    column = None if is_another else as_target(own.target, name, cells, answers)
    if column is None:
        sentence = msg("{column} is not what the model predicts. To score it, choose its target in the sidebar.")
        if not is_another and own.target.name == UNNAMED and cells.nunique() < len(own.classes):
            sentence = msg("The model has only numbers for its classes, and {column} has too few values to name them.")
        return _Target(None, sentence.given(column=quoted(title)))
    if name == own.target.name:
        return _Target(column)
    fit = fit_of(column, answers)
    if not (fit.is_on_scale or _was_fitted_on(model, dataset, x, column)):  # A few rounds from 0 fall short too.
        scale = msg("The model's answers are not on the scale of {column}. Was it fitted on the logarithm?")
        return _Target(None, scale.given(column=quoted(title)))
    if not (is_chosen or fit.is_convincing):
        return _Target(None, msg("It is not clear that the model predicts {column}.", column=quoted(title)), True)
    return _Target(column)


def _numbering(column: TargetColumn | None) -> Text:
    if not (column and column.names_classes):
        return ""
    pairs = (joined([code, shorten(str(label), 20)], " = ") for code, label in enumerate(column.target.categories[:8]))
    return msg("The model numbers its classes, which are taken to be {classes}.", classes=joined(pairs))


def _in_own_words(column: AnyFeature, shown: Schema) -> AnyFeature:
    """Give a model's column the names that the visitor has given to the table's."""
    labels = theirs.new_labels if (theirs := shown.column(column.name)) else {}
    categories = tuple(labels.get(cell_text(label), label) for label in column.categories)
    return column.renamed(shown.new_names.get(column.name, column.name), categories)


def on_table(
    name: str, found: Tree | FittedEnsemble, raw: Raw, dataset: Dataset, shown: Schema, is_target_chosen: bool
) -> OpenedModel:
    """Read a table for a model. `raw` has its cells, `dataset` its roles, and `shown` the visitor's names."""
    model, matcher = as_ensemble(found), Matcher(raw, dataset.reading)
    try:
        schema, by_position = _with_column_names(model, matcher, dataset)
        x = matcher.features(schema, model.features_used, model.features_read)[:, dataset.kept]
    except TreevizError as error:
        return OpenedModel(name, model, warning=error.message)
    column, about_target, is_possible = _target(model, schema, dataset, x, shown.target.name, is_target_chosen)
    features = tuple(_in_own_words(feature, shown) for feature in schema.features)
    schema = Schema(features, _in_own_words(column.target, shown) if column else schema.target)
    rows = replace(dataset.table, schema=schema, x=x, y=column.y if column else np.full(x.shape[1], np.nan))
    warning, note = sentences(about_target, matcher.warning), sentences(by_position, _numbering(column))
    return OpenedModel(name, model.with_schema(schema), rows, bool(column), warning, note, is_possible)
