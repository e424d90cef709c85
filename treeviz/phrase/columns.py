"""This module describes a table's columns in words."""

from collections.abc import Sequence
from dataclasses import replace

from treeviz.data.bins import bin_of
from treeviz.data.dataset import Dataset
from treeviz.data.dtypes import as_floats
from treeviz.data.feature import Feature
from treeviz.data.schema import Schema
from treeviz.explain.distribution import Histogram
from treeviz.explain.glance import Glance
from treeviz.files.text import cell_text
from treeviz.messages import Text, joined, listed, msg, named, plural, shorten
from treeviz.phrase.numbers import percent, quantity, row_count
from treeviz.phrase.targets import wording

MAX_LABELS = 8
_KINDS = {"number": msg("numbers"), "date": msg("dates"), "time": msg("times"), "category": msg("categories")}


def _kind(feature: Feature) -> Text:
    if feature.edges:
        return msg("bins")
    return msg("ordered categories") if feature.is_ordinal else _KINDS[feature.read_as]


def _range(lowest: str, highest: str) -> Text:
    return lowest if lowest == highest else msg("{least} to {most}", least=lowest, most=highest)


def _labels(loaded: Dataset, feature: Feature) -> list[Text]:
    """Name the first categories. A bin is followed by its number of rows, and a renamed value by its original."""
    renamed, labels = msg("{name} ({original})"), list(map(str, feature.categories[:MAX_LABELS]))
    if feature.edges:
        codes = bin_of(feature, as_floats(loaded.frame[feature.name]))
        sizes = (int(loaded.table.copies[codes == code].sum()) for code in range(len(labels)))
        return [
            msg("{bin} ({rows})", bin=label, rows=row_count(size)) for label, size in zip(labels, sizes, strict=True)
        ]
    pairs = zip(labels, map(str, feature.original.categories), strict=False)
    return [label if label == original else renamed.given(name=label, original=original) for label, original in pairs]


def cells(loaded: Dataset, name: str) -> list[Text]:
    """Return a column's role, its numbers of distinct and of missing values, and the values themselves."""
    schema, column = loaded.schema, loaded.frame[name]
    feature = next((each for each in (*schema.features, schema.target) if each.name == name), None)
    if feature is None:
        role: Text = msg("count") if name == schema.count else msg("ignored")
    else:
        role = joined([msg("target"), _kind(feature)]) if feature is schema.target else _kind(feature)
    if feature and feature.is_categorical:
        labels = _labels(loaded, feature)
        if len(feature.categories) > MAX_LABELS:
            labels.append("…")
        values = joined(labels, " < " if feature.is_ordinal else None)
    else:
        values = _range(cell_text(column.min()), cell_text(column.max()))
    missing = int(loaded.table.copies[column.isna().to_numpy()].sum())
    missing_text: Text = "0"
    if missing:
        missing_text = msg("{rows} ({share})", rows=f"{missing:,}", share=percent(missing / loaded.table.size))
    return [role, f"{column.nunique():,}", missing_text, shorten(values, 200)]


def bin_name(feature: Feature, histogram: Histogram, place: int) -> Text:
    if not len(histogram.edges):
        return shorten(feature.show(histogram.codes[place]))
    low, high = histogram.edges[place : place + 2].tolist()
    if feature.kind == "number":
        return _range(quantity(low, high - low), quantity(high, high - low))
    return _range(feature.show(round(low)), feature.show(round(high)))


def leak(schema: Schema, score: float) -> Text:
    phrases = wording(replace(schema, target=schema.target.with_costs(())))  # A leak is judged without them.
    return msg(
        "⚠ Alone it predicts {target} with {measure} {score}. Ignore it if it is only known afterwards.",
        target=shorten(schema.target.name, 24),
        measure=phrases.score_name,
        score=phrases.score(score),
    )


def leaks(schema: Schema, glances: Sequence[Glance]) -> Text:
    """Warn of the features that predict the target almost perfectly alone. The text is empty if there are none."""
    names = [named(shorten(name)) for name, glance in zip(schema.names, glances, strict=True) if glance.leak]
    if not names:
        return ""
    return plural(
        "{features} alone predicts {target} almost perfectly. It may give the answer away.",
        "{features} each predict {target} almost perfectly. They may give the answer away.",
        len(names),
        features=listed(names),
        target=shorten(schema.target.name),
    )
