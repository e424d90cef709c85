"""This module describes datasets and their features' scores in sentences and grids."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from treeviz.data.dataset import Dataset
from treeviz.data.table import Table
from treeviz.engine.criteria import ENTROPY, GAIN_RATIO, GINI, SPLIT_INFO
from treeviz.explain.ranking import ranks
from treeviz.files.text import UNNAMED, cell_text
from treeviz.messages import Text, amount, joined, listed, msg, named, one_of, plural, shorten
from treeviz.phrase.document import Grid
from treeviz.phrase.notation import STANDARD, Maths, current_notation
from treeviz.phrase.numbers import number, row_count
from treeviz.phrase.targets import wording

MAX_COLUMNS = 14
RANKED_BY = {"gain": False, "gain_ratio": False, "gini_index": True}  # whether lower is better
_TITLES = {
    "gain": ENTROPY.gain.title,
    "split_info": msg("Split information"),
    "gain_ratio": msg("Gain ratio"),
    "threshold": msg("Threshold"),
    "gini_index": msg("Gini index"),
    "gini_threshold": msg("Gini threshold"),
    "squared_error": msg("Squared error left"),
}
_SYMBOLS = {
    "gain": ENTROPY.gain.symbol,
    "split_info": SPLIT_INFO,
    "gain_ratio": GAIN_RATIO.symbol,
    "gini_index": GINI.remainder.symbol,
}


def data_summary(loaded: Dataset) -> Text:
    schema, table = loaded.schema, loaded.table
    missing = int((np.isnan(table.x[table.has_missing]) @ table.copies).sum())
    return msg(
        "{rows} and {features}, to predict {target} ({kind}), with {missing}.",
        rows=row_count(table.size),
        features=plural("{count} feature", "{count} features", len(schema.features)),
        target=shorten(schema.target.name),
        kind=wording(schema).kind(),
        missing=plural("{count} missing value", "{count} missing values", missing)
        if missing
        else msg("no missing values"),
    )


def column_titles(loaded: Dataset) -> dict[str, str]:
    """Return a title for each column but the column of counts. An unnamed column's title shows its first values."""

    def title(name: str, column: pd.Series) -> str:
        if not UNNAMED.fullmatch(name):
            return name
        first = column.head(50).dropna().unique()[:2]
        return f"{name} ({', '.join(shorten(cell_text(value), 14) for value in first)}, …)"

    return {name: title(name, column) for name, column in loaded.frame.items() if name != loaded.schema.count}


def frame_grid(frame: pd.DataFrame, max_rows: int, needed: Collection[str] = ()) -> Grid:
    """Tabulate the first rows of a frame, numbered from 1.

    A wide frame shows the `needed` columns, its first ones as far as there is space, and … in place of the others.
    """
    kept = list(dict.fromkeys([*needed, *frame.columns]))[: max(MAX_COLUMNS, len(needed))]
    shown: list[str | None] = [name for name in frame.columns if name in kept]
    if len(shown) < frame.shape[1]:
        shown.insert(next(place for place, name in enumerate(frame.columns) if name not in kept), None)
    head = frame.head(max_rows)
    rows = [
        [str(row + 1), *("…" if name is None else cell_text(head.at[row, name]) for name in shown)]
        for row in head.index
    ]
    more = [["…", *[""] * len(shown)]] if len(frame) > max_rows else []
    numeric = [k + 1 for k, name in enumerate(shown) if name is not None and frame[name].dtype.kind in "iuf"]
    return Grid([msg("Row"), *(name or "…" for name in shown)], rows + more, [0, *numeric])


def table_grid(table: Table, max_rows: int | None = None, max_features: int | None = None) -> Grid:
    """Tabulate the rows as the tree sees them, with their numbers in the dataset."""
    schema, head = table.schema, table.take(np.arange(len(table))[:max_rows])
    shown = [*[*zip(schema.features, head.x, strict=True)][:max_features], (schema.target, head.y)]
    columns = [["–" if np.isnan(v) else column.show(v) for v in values.tolist()] for column, values in shown]
    header: list[Text] = [msg("Row"), *(column.name for column, _ in shown)]
    cells = [map(str, head.positions + 1), *columns]
    if schema.count:
        header.append(schema.count)
        cells.append(map(amount, head.copies))
    words = {place for place, (column, _) in enumerate(shown, 1) if column.is_categorical}
    return Grid(header, list(zip(*cells, strict=True)), [k for k in range(len(header)) if k not in words])


def score_title(scores: pd.DataFrame, name: str) -> Text:
    return msg("Gain: drop in mean squared error") if name == "gain" and "squared_error" in scores else _TITLES[name]


def gain_grid(scores: pd.DataFrame) -> Grid:
    """Tabulate the features' scores with their ranks, with the highest gain first."""
    places = {name: ranks(scores[name], lower) for name, lower in RANKED_BY.items() if name in scores}
    columns = [name for name in scores.columns if scores[name].notna().any()]

    def cell(feature: str, name: str) -> str:
        value = scores.at[feature, name]
        if name.endswith("threshold"):
            return cell_text(value)
        return f"{number(value)} (#{places[name][feature]})" if name in places else number(value)

    def title(name: str) -> Text:
        """Return a score's title, with its symbol if the reader has chosen a book's notation."""
        has_symbol = name in _SYMBOLS and "gain_ratio" in scores and current_notation() is not STANDARD
        return Maths(joined([_TITLES[name], _SYMBOLS[name]], " ")) if has_symbol else score_title(scores, name)

    order = places["gain"].sort_values(kind="stable").index
    rows = [[feature, *(cell(feature, name) for name in columns)] for feature in order]
    return Grid([msg("Feature"), *map(title, columns)], rows, range(1, len(columns) + 1))


def gain_headline(scores: pd.DataFrame) -> Text:
    firsts = {
        name: [named(shorten(feature)) for feature in scores.index[ranks(scores[name], lower) == 1]]
        for name, lower in RANKED_BY.items()
        if name in scores
    }
    if len(firsts) == 1:
        return msg("On this table, {feature} lowers the squared error most.", feature=one_of(firsts["gain"]))
    if common := [feature for feature in firsts["gain"] if all(feature in each for each in firsts.values())]:
        return msg("On this table, gain, gain ratio and Gini index all rank {feature} first.", feature=listed(common))
    gain, ratio, gini = (one_of(features, 3) for features in firsts.values())
    return msg(
        "The criteria disagree here: gain prefers {gain}, gain ratio {ratio}, and the Gini index {gini}.",
        gain=gain,
        ratio=ratio,
        gini=gini,
    )
