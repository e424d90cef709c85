"""This module encodes columns of values as the floats that the engine works on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.data.bins import as_bins
from treeviz.data.dtypes import as_floats, is_date, is_ordered, is_time
from treeviz.data.factor import Codes
from treeviz.data.feature import Feature, Label, WholeRange
from treeviz.data.parsed import Columns, Parsed, Stray
from treeviz.data.roles import Bins, Order, Roles, Treatment
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.data.target import Target, Task
from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.text import cell_text, column_number, folded
from treeviz.messages import Text, listed, msg, quoted, sentences

SECONDS_A_DAY = 86_400
SHORT_SCALE = 12  # whole numbers in so short a range are like categories, such as grades or months


def vectorized(
    name: str, column: pd.Series, kind: Treatment | None, read: Parsed, counts: Ints | None = None
) -> tuple[Feature, Floats]:
    """Return a column's `Feature` and its encoded values.

    `kind` is the treatment that the user chose, if any. `counts` says how many rows each line stands for.
    """
    if isinstance(kind, Bins):
        feature, values = as_bins(name, column, kind, counts)
    elif isinstance(kind, tuple):
        feature, values = as_ordinal(name, column, kind)
    elif read.factor and len(read.values) == len(column):  # no row has been left out since it was read
        feature, values = _from_codes(name, read.factor.codes, read.factor.levels.to_pylist(), read.declared)
    elif kind == "category" or not is_ordered(column):
        feature, values = as_categories(name, column, read.declared)
    else:
        feature, values = as_ordered(name, column)
    return replace(feature, cell_format=read.cell_format), values


def whole_range(values: Floats) -> WholeRange | None:
    """Return the range of a column of whole numbers, or None if any number has a fraction.

    The range is saved with a tree, and must not reveal one row's value. So unless it is short, it has no maximum, and
    a minimum only if that is 0 or 1.
    """
    for some in (values[:100], values):  # the first few are enough for most columns of decimals
        if (np.floor(some) < some).any():
            return None
    lowest, highest = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if not -1e15 < lowest <= highest < 1e15:
        return None
    if highest - lowest <= SHORT_SCALE:
        return int(lowest), int(highest)
    return (int(lowest), None) if lowest in (0, 1) else (None, None)


def as_ordered(name: str, column: pd.Series) -> tuple[Feature, Floats]:
    values = as_floats(column)
    if is_time(column):
        return Feature(name, "time"), values
    if not is_date(column):
        return Feature(name, "number", whole=whole_range(values)), values
    return Feature(name, "datetime" if np.nansum(values % SECONDS_A_DAY) else "date"), values


def as_labels(column: pd.Series) -> pd.Series:
    """Return dates and times as text, which is how they serve as categories. Other columns are unchanged."""
    return column.astype("str") if is_date(column) or is_time(column) else column


def as_categories(name: str, column: pd.Series, declared: tuple[Label, ...] = ()) -> tuple[Feature, Floats]:
    codes, uniques = pd.factorize(as_labels(column))
    labels = uniques.tolist()
    if column.dtype.kind == "f" and all(label.is_integer() for label in labels):
        labels = [int(label) for label in labels]
    return _from_codes(name, codes, labels, declared)


def _from_codes(name: str, codes: Codes, labels: list[Label], declared: tuple[Label, ...]) -> tuple[Feature, Floats]:
    """Return a categorical feature and its values. Declared categories come first, then others as they appear."""
    positions = {label: position for position, label in enumerate(dict.fromkeys([*declared, *labels]))}
    return Feature(name, "category", tuple(positions)), np.array([*map(positions.get, labels), np.nan]).take(codes)


def as_ordinal(name: str, column: pd.Series, order: Order) -> tuple[Feature, Floats]:
    """Encode a column as ordered categories, and refuse an order that leaves any of them out.

    The order may spell a category in another letter case, give a number as text, or list categories that no row has.
    """
    present = as_categories(name, column)[0].categories
    loose, exact = ({spell(cell_text(label)): label for label in present} for spell in (folded, str))
    texts = {cell_text(label): label for label in order}
    labels = tuple(exact.get(text, loose.get(folded(text), label)) for text, label in texts.items())
    feature, values = as_categories(name, column, labels)
    if unlisted := feature.categories[len(set(labels)) :]:
        raise TreevizError(
            msg(
                "The order of {column} leaves out {labels}. List every category, or treat them as having no order.",
                column=quoted(name),
                labels=listed(map(quoted, unlisted)),
            )
        )
    return replace(feature, is_ordinal=True), values


def decoded(target: Feature, values: Floats) -> pd.Series:
    labels = pd.Series(target.categories).take(values.astype(np.int64)) if target.is_categorical else pd.Series(values)
    return labels.reset_index(drop=True).rename(target.name)


def encode(frame: pd.DataFrame, names: list[str], target: str, task: Task, roles: Roles, columns: Columns) -> Table:
    x, features = np.empty((len(names), len(frame))), []
    count = None if roles.count is None else str(roles.count)
    counts = frame[count].to_numpy(np.int64, copy=True) if count else None
    for index, name in enumerate(names):
        feature, x[index] = vectorized(name, frame[name], roles.types.get(name), columns[name], counts)
        features.append(feature)
    chosen = roles.types.get(target)
    classes = chosen if isinstance(chosen, Bins | tuple) else "category"
    kind = classes if task == "classification" else None
    outcome, y = vectorized(target, frame[target], kind, columns[target], counts)
    if len(outcome.categories) > limits.CLASSES:
        raise TreevizError(_too_many_classes(target, len(outcome.categories), columns[target].stray))
    width = len(columns) if all(map(column_number, columns)) else 0
    schema = Schema(tuple(features), Target.from_feature(outcome, y), width, count)
    return Table(schema, x, np.array(y, dtype=np.float64), np.arange(len(frame)), counts)


def _too_many_classes(target: str, count: int, stray: Stray | None) -> Text:
    return sentences(
        msg(
            "The target {column} has {count:,} classes, over the limit of {most}.",
            column=quoted(target),
            count=count,
            most=limits.CLASSES,
        ),
        msg("It would be numbers but for {text}.", text=quoted(stray.text)) if stray else "",
        msg("Choose another target, or regression if it holds amounts."),
    )
