"""These charts show the features' contributions over many rows, with a dot for each row."""

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.draw import palette
from treeviz.draw.charts.base import Figure, Spec, axis, figure, label, named_axis, scatter, upright
from treeviz.explain.contributions import TableContributions
from treeviz.messages import Text, msg
from treeviz.phrase.contributions import table_words, value_of

MAX_FEATURES, MAX_DOTS, MAX_CATEGORIES = 12, 1_500, 15
_BINS = 80  # Dots that share one of these stand side by side.
HEIGHT = 290  # of one feature's chart, which then fits a laptop's first screen


def _title(found: TableContributions) -> Text:
    scores = table_words(found)
    return msg("Contribution to {subject} ({unit})", subject=label(scores.subject, 30), unit=label(scores.unit))


def _lines(found: TableContributions) -> Ints:
    """Return the lines to draw, in a seeded order in which no part of the table covers another."""
    return np.random.default_rng(0).permutation(len(found.table))[:MAX_DOTS]


def _swarm(amounts: Floats, span: float) -> Floats:
    """Return each dot's distance from its line. The swarm is thick where many rows have about the same amount."""
    places = pd.Series(amounts).groupby(np.round(amounts / (span or 1) * _BINS)).cumcount().to_numpy()
    offsets = (places + 1) // 2 * (-1.0) ** places
    return 0.38 * offsets / max(4, np.abs(offsets).max())


def _dots(found: TableContributions, feature: int, lines: Ints, x: object, y: object, colours: object) -> Spec:
    table, row = found.table, msg("Row {number}: {value}")
    values = zip((table.positions[lines] + 1).tolist(), table.x[feature, lines].tolist(), strict=True)
    texts = [
        label(row.given(number=number, value=value_of(table.schema, feature, value)), 80) for number, value in values
    ]
    marker = {"color": colours, "size": 8 if len(found.table) <= 100 else 4.5, "opacity": 0.75}
    return scatter(x, y, mode="markers", marker=marker, hovertext=texts, hoverinfo="text")


def _colours(found: TableContributions, feature: int, lines: Ints) -> list[str] | str:
    """Colour a number by its rank among the rows. A category, which has no rank, and a missing value are grey."""
    column = found.table.schema.features[feature]
    if column.is_categorical and not column.is_ordinal:
        return palette.LINE
    ranks = pd.Series(found.table.x[feature, lines]).rank(method="dense")
    shares = ((ranks - 1) / max(1, ranks.max() - 1)).tolist()
    return [palette.LINE if np.isnan(share) else palette.amount_colour(share) for share in shares]


def swarms(found: TableContributions) -> Figure:
    """Chart every row's contributions, with a line for each of the features that contribute most."""
    scores, lines, features = table_words(found), _lines(found), found.ranked[:MAX_FEATURES]
    amounts = scores.in_units(1.0) * found.amounts[lines][:, features]
    traces = [
        _dots(found, feature, lines, own, place + _swarm(own, np.ptp(amounts)), _colours(found, feature, lines))
        for place, (feature, own) in enumerate(zip(features, amounts.T, strict=True))
    ]
    key = {
        msg("Low value"): palette.amount_colour(0),
        msg("High value"): palette.amount_colour(1),
        msg("Category or missing"): palette.LINE,
    }
    traces += [
        scatter([None], [None], name, "markers", marker={"color": colour, "size": 9}) for name, colour in key.items()
    ]
    names = named_axis([found.table.schema.names[feature] for feature in features])
    names["ticktext"] = [
        f"{name}  <b>{scores.figure(found.sizes[k])}</b>" for name, k in zip(names["ticktext"], features, strict=True)
    ]
    layout = {"xaxis": axis(_title(found)), "yaxis": names, "shapes": [upright(0, palette.LINE, "solid")]}
    return figure(traces, 100 + (27 if len(features) > 6 else 50) * len(features), **layout)


def by_value(found: TableContributions, feature: int) -> Figure:
    """Chart one feature's contributions against its values. Categories have a line each, the commonest ones only."""
    schema, lines = found.table.schema, _lines(found)
    values, amounts = found.table.x[feature, lines], table_words(found).in_units(1.0) * found.amounts[lines, feature]
    column, colours = schema.features[feature], _colours(found, feature, lines)
    if not column.is_categorical:
        places, options = values, dict[str, str]()
        if column.kind != "number":
            places = pd.to_datetime(values, unit="s").astype(str).tolist()
            options = {"type": "date", "tickformat": "%H:%M" if column.kind == "time" else ""}
        dots, across = _dots(found, feature, lines, places, amounts, colours), axis(label(column.name, 60), **options)
        return figure([dots], HEIGHT, xaxis=across, yaxis=axis(label(table_words(found).unit), zeroline=True))
    groups = pd.Series(amounts).groupby(values, dropna=False)
    means = groups.mean()[groups.size().nlargest(MAX_CATEGORIES).index].sort_values(ascending=False)
    traces = []
    for place, value in enumerate(means.index):
        is_own = (values == value) | (np.isnan(values) & np.isnan(value))
        heights = place + _swarm(amounts[is_own], np.ptp(amounts))
        traces.append(_dots(found, feature, lines[is_own], amounts[is_own], heights, palette.ACCENT))
    names = named_axis([str(value_of(schema, feature, value)) for value in means.index])
    layout = {
        "xaxis": axis(label(table_words(found).unit)),
        "yaxis": names,
        "shapes": [upright(0, palette.LINE, "solid")],
    }
    return figure(traces, min(HEIGHT, 70 + 70 * len(means)), **layout)
