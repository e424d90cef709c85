"""The user's own words for columns and their values.

They are put on a dataset after it is built, so no guess, code or order can depend on them. Each renamed feature keeps
the file's own, by which other files are read and programs are written.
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

Column = TypeVar("Column", bound=Feature)


@dataclass(frozen=True)
class Renaming:
    """What the user calls one column and its values. Whatever is left out keeps the file's word."""

    name: str = ""
    values: tuple[tuple[str, str], ...] = ()  # each as the file has it, with its new name

    def __bool__(self) -> bool:
        return bool(self.name or self.values)

    def reworded(self, words: Words) -> "Renaming":
        """Follow a sample's labels into another language. The user's own words stay as they are."""
        return replace(self, values=tuple((words.get(value, value), name) for value, name in self.values))


def checked_name(text: str, original: str, others: Mapping[str, str], spell: Callable[[str], str] = str) -> str:
    """Tidy a typed name, or refuse it. `others` has what the neighbours are called in the file and on screen.

    A neighbour's name in the file is taken too: otherwise one word would mean two things in a file to predict.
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


def _kept_apart(
    originals: Sequence[str], names: Mapping[str, str], spell: Callable[[str], str] = str
) -> dict[str, str]:
    """Give the new names that are still free. An edit, another header or another language may have taken one since."""
    names = {old: names[old] for old in originals if names.get(old)}
    if not names:
        return {}
    taken = Counter(map(spell, (*originals, *names.values())))
    return {old: new for old, new in names.items() if taken[spell(new)] == 1 + (spell(new) == spell(old))}


def default_names(feature: Feature, language: str) -> list[str]:
    """Give what a feature's categories are called until the user renames them."""
    with in_language(language):
        return list(map(str, bins.in_words(feature) if feature.edges else feature.categories))


def _renamed_feature(feature: Column, name: str, renaming: Renaming, language: str) -> Column:
    if not (feature.edges or renaming.values):
        return feature.renamed(name, feature.categories)
    own, usual = dict(renaming.values), default_names(feature, language)
    names = _kept_apart(
        usual, {old: own.get(str(label), "") for old, label in zip(usual, feature.categories, strict=True)}
    )
    labels = tuple(names.get(old, old) for old in usual) if names or feature.edges else feature.categories
    return feature.renamed(name, labels)


def with_labels(column: pd.Series, feature: Feature, codes: Floats) -> pd.Series:
    """Put a renamed feature's labels in a column. A cell without a code stays as it is."""
    is_known = codes >= 0
    labels = pd.array(feature.categories, dtype="str").take(np.where(is_known, codes, -1).astype(int), allow_fill=True)
    return pd.Series(labels, column.index).fillna(column[~is_known].astype("str"))


def renamed(dataset: Dataset, renamings: tuple[tuple[str, Renaming], ...], language: str) -> Dataset:
    """Give a dataset in the user's words, with its bins named in a language. `renamings` go by the file's names."""
    schema, frame, by_name = dataset.schema, dataset.frame.copy(deep=False), dict(renamings)
    names = _kept_apart(list(frame.columns), {old: each.name for old, each in renamings}, folded_name)

    def rename(feature: Column) -> Column:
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
    count = schema.count and names.get(schema.count, schema.count)
    table = replace(dataset.table, schema=Schema(features, target, schema.width, count, others))
    formats = {names.get(old, old): cells for old, cells in dataset.cell_formats.items()}
    return replace(dataset, frame=frame.rename(columns=names), table=table, cell_formats=formats)
