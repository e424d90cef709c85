"""This module opens a model's file, and reads the table on screen in that model's terms."""

import re
from dataclasses import dataclass, replace

import numpy as np

from treeviz.data.dataset import Dataset
from treeviz.data.feature import Feature
from treeviz.data.matching import Matcher
from treeviz.data.renaming import AnyFeature
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.engine.ensembles.fitted import FittedEnsemble
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.files.raw import Raw
from treeviz.files.text import cell_text
from treeviz.importing.opening import open_model
from treeviz.importing.targets import UNNAMED, TargetColumn, as_target
from treeviz.lazy import cached_property
from treeviz.messages import Text, joined, msg, quoted, sentences, shorten
from treeviz.phrase.decision_path import PREDICTED
from treeviz.workspace.derived.budget import BUDGET

COMPARED_ROWS = 300  # These tell which way round a model has numbered two classes.


@dataclass(frozen=True, eq=False)
class OpenedModel:
    """An `OpenedModel` is a fitted model from a file, with the rows of the table on screen if it can read them."""

    file_name: str
    model: FittedEnsemble
    rows: Table | None = None  # Its target is NaN unless `has_target`.
    has_target: bool = False
    note: Text = ""  # why it has no rows or no target, or what was assumed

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


def _target(model: FittedEnsemble, schema: Schema, dataset: Dataset, x: np.ndarray) -> TargetColumn | None:
    """Return the table's target as the model's, unless it is one of the model's features or has been changed."""
    name, own = dataset.schema.target.name, schema.target
    is_another = own.name not in (UNNAMED, name) and own.name in dataset.frame
    if is_another or name in schema.names or name in PREDICTED.given(target=own.name).in_every_language.values():
        return None
    return as_target(own, name, dataset.frame[name], model.answers(x[:, :COMPARED_ROWS]))


def _in_own_words(column: AnyFeature, shown: Schema) -> AnyFeature:
    """Give a model's column the names that the visitor has given to the table's."""
    labels = theirs.new_labels if (theirs := shown.column(column.name)) else {}
    categories = tuple(labels.get(cell_text(label), label) for label in column.categories)
    return column.renamed(shown.new_names.get(column.name, column.name), categories)


def on_table(name: str, found: Tree | FittedEnsemble, raw: Raw, dataset: Dataset, shown: Schema) -> OpenedModel:
    """Read a table for a model. `raw` has its cells, `dataset` its roles, and `shown` the visitor's names."""
    model, matcher = as_ensemble(found), Matcher(raw, dataset.reading)
    try:
        schema, by_position = _with_column_names(model, matcher, dataset)
        x = matcher.features(schema, model.features_used)[:, dataset.kept]
    except TreevizError as error:
        return OpenedModel(name, model, note=error.message)
    column = _target(model, schema, dataset, x)
    if column is None:
        sentence = msg("{column} is not what the model predicts. To score it, choose its target in the sidebar.")
        about_target: Text = sentence.given(column=quoted(shown.target.name))
    elif column.names_classes:
        pairs = joined(
            joined([code, shorten(str(label), 20)], " = ") for code, label in enumerate(column.target.categories[:8])
        )
        about_target = msg("The model numbers its classes, which are taken to be {classes}.", classes=pairs)
    else:
        about_target = ""
    features = tuple(_in_own_words(feature, shown) for feature in schema.features)
    schema = Schema(features, _in_own_words(column.target, shown) if column else schema.target)
    rows = replace(dataset.table, schema=schema, x=x, y=column.y if column else np.full(x.shape[1], np.nan))
    return OpenedModel(
        name, model.with_schema(schema), rows, bool(column), sentences(by_position, about_target, matcher.warning)
    )
