"""This module applies the user's own names for columns and categories.

The names are applied after a dataset is built, so no guess, code or order can depend on them. A renamed feature keeps
its `original`, by which other files are read and code is exported.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from treeviz.arrays import Floats
from treeviz.data import bins
from treeviz.data.dataset import Dataset
from treeviz.data.feature import Feature
from treeviz.data.labels import Words
from treeviz.data.schema import Schema
from treeviz.data.vectorizing import as_categories
from treeviz.errors import TreevizError
from treeviz.files.text import folded_name, trimmed
from treeviz.messages import in_language, msg, quoted

MAX_NAME_LENGTH = 100

AnyFeature = TypeVar("AnyFeature", bound=Feature)


@dataclass(frozen=True)
class Renaming:
    """A `Renaming` holds the user's names for one column and its categories. Anything left out keeps its name."""

    name: str = ""
    values: tuple[tuple[str, str], ...] = ()  # pairs of a category in the file and its new name

    def __bool__(self) -> bool:
        return bool(self.name or self.values)

    def reworded(self, words: Words) -> "Renaming":
        """Translate the keys of `values` when a sample changes language. The user's own names stay as they are."""
        return replace(self, values=tuple((words.get(value, value), name) for value, name in self.values))


def checked_name(text: str, original: str, others: Mapping[str, str], spell: Callable[[str], str] = str) -> str:
    """Tidy a typed name, or refuse it if it is empty, too long or taken.

    `others` maps the original name of each other column or category to its current name. Those original names count as
    taken too, or one word would mean two things in a file to predict.
    """
    name = " ".join(trimmed(text).split())
    if name == original:
        return name
    if not name:
        raise TreevizError(
            msg("A name cannot be empty. Type one, or {original} to go back.", original=quoted(original))
        )
    if len(name) > MAX_NAME_LENGTH:
        raise TreevizError(msg("A name can have up to {most} characters. Shorten it.", most=MAX_NAME_LENGTH))
    if spell(name) in map(spell, others.values()):
        raise TreevizError(msg("The name {name} is taken. Choose one that tells the two apart.", name=quoted(name)))
    if shown := next((new for old, new in others.items() if spell(old) == spell(name)), None):
        fault = msg("{name} is the original name of {other}. Choose another, so that the two cannot be confused.")
        raise TreevizError(fault.given(name=quoted(name), other=quoted(shown)))
    return name


def _without_clashes(
    originals: Sequence[str], names: Mapping[str, str], spell: Callable[[str], str] = str
) -> dict[str, str]:
    """Return the new names that clash with no other. An edit, another header or another language may cause a clash."""
    names = {old: names[old] for old in originals if names.get(old)}
    if not names:
        return {}
    taken = Counter(map(spell, (*originals, *names.values())))
    # A new name that only respells the old one is counted twice.
    return {old: new for old, new in names.items() if taken[spell(new)] == (2 if spell(new) == spell(old) else 1)}


def default_names(feature: Feature, language: str) -> list[str]:
    """Return what a feature's categories are called until the user renames them."""
    with in_language(language):
        return list(map(str, bins.in_words(feature) if feature.edges else feature.categories))


def _renamed_feature(feature: AnyFeature, name: str, renaming: Renaming, language: str) -> AnyFeature:
    if not (feature.edges or renaming.values):
        return feature.renamed(name, feature.categories)
    own, defaults = dict(renaming.values), default_names(feature, language)
    names = _without_clashes(
        defaults, {old: own.get(str(label), "") for old, label in zip(defaults, feature.categories, strict=True)}
    )
    labels = tuple(names.get(old, old) for old in defaults) if names or feature.edges else feature.categories
    return feature.renamed(name, labels)


def with_labels(column: pd.Series, feature: Feature, codes: Floats) -> pd.Series:
    """Return a column with the feature's labels in place of its cells. A cell without a code stays as it is."""
    is_known = codes >= 0
    labels = pd.array(feature.categories, dtype="str").take(np.where(is_known, codes, -1).astype(int), allow_fill=True)
    return pd.Series(labels, column.index).fillna(column[~is_known].astype("str"))


def renamed(dataset: Dataset, renamings: tuple[tuple[str, Renaming], ...], language: str) -> Dataset:
    """Return a dataset with the user's names, and with its bins named in a language.

    `renamings` are keyed by the columns' names in the file.
    """
    schema, frame, by_name = dataset.schema, dataset.frame.copy(deep=False), dict(renamings)
    names = _without_clashes(list(frame.columns), {old: each.name for old, each in renamings}, folded_name)

    def rename(feature: AnyFeature) -> AnyFeature:
        old = feature.name
        return _renamed_feature(feature, names.get(old, old), by_name.get(old, Renaming()), language)

    features, target = tuple(map(rename, schema.features)), rename(schema.target)
    encoded = list(zip((*features, target), (*dataset.table.x, dataset.table.y), strict=True))
    for old in (old for old in dataset.ignored if by_name.get(old, Renaming()).values):
        feature, codes = as_categories(old, frame[old])
        encoded.append((rename(feature), codes))
    for feature, codes in encoded:
        if feature.has_renamed_cells:
            frame[feature.original.name] = with_labels(frame[feature.original.name], feature, codes)
    others = tuple((old, new) for old, new in names.items() if old not in schema.columns)
    count = names.get(schema.count, schema.count) if schema.count else None
    table = replace(dataset.table, schema=Schema(features, target, schema.width, count, others))
    formats = {names.get(old, old): cells for old, cells in dataset.cell_formats.items()}
    return replace(dataset, frame=frame.rename(columns=names), table=table, cell_formats=formats)
