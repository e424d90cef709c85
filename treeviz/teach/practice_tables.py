"""Small tables for pencil and paper, each made from a number."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd

from treeviz.data import labels
from treeviz.data.dataset import Dataset, build
from treeviz.data.roles import Roles
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.explain.ranking import gain_table
from treeviz.files.formats.frames import from_frame
from treeviz.files.reading import Reading
from treeviz.messages import ENGLISH

ROWS = 10
LEAD = 0.08  # in bits, of the winner over the runner-up

# Three categories, a number and the target.
_THEMES: tuple[dict[str, tuple[str | int, ...]], ...] = (
    {
        "Sky": ("clear", "cloudy", "wet"),
        "Weekend": ("no", "yes"),
        "Company": ("alone", "friends"),
        "Distance": (2, 4, 6, 8, 10),
        "Cycles": ("no", "yes"),
    },
    {
        "Light": ("shade", "half", "sun"),
        "Soil": ("sand", "clay"),
        "Fed": ("no", "yes"),
        "Waterings": (1, 2, 3, 4, 5),
        "Blooms": ("no", "yes"),
    },
    {
        "Genre": ("crime", "comedy", "history"),
        "Series": ("no", "yes"),
        "Cover": ("soft", "hard"),
        "Price": (10, 20, 30, 40, 50),
        "Bought": ("no", "yes"),
    },
)


def _dataset(frame: pd.DataFrame) -> Dataset:
    return build(from_frame(frame), Reading(), Roles(target=-1, ignore=()))


def practice_table(number: int, language: str = ENGLISH) -> Dataset:
    """Of a `quiz` link. Gain, gain ratio and Gini index agree on a clear winner that leaves something to do."""
    # The legacy generator's stream is frozen, so a shared number means the same table with any NumPy.
    random, theme = np.random.RandomState(number), _THEMES[number % len(_THEMES)]
    while True:
        frame = pd.DataFrame(
            {name: [values[k] for k in random.randint(len(values), size=ROWS)] for name, values in theme.items()}
        )
        *features, target = theme
        if frame[target].value_counts().max() > 7 or frame.nunique().min() < 2 or frame.duplicated(features).any():
            continue
        scores = gain_table(_dataset(frame).table)
        second, first = np.sort(scores["gain"])[-2:]
        winners = {scores["gain"].idxmax(), scores["gain_ratio"].idxmax(), scores["gini_index"].idxmin()}
        if len(winners) == 1 and first - second >= LEAD and 0.25 < first < 0.7:
            return _dataset(labels.relabelled(frame, labels.into(language, labels.PRACTICE)))


@cache
def _schema(theme: int, language: str) -> Schema:
    """With the categories in the theme's order."""
    frame = pd.DataFrame({name: (values * ROWS)[:ROWS] for name, values in _THEMES[theme].items()})
    return _dataset(labels.relabelled(frame, labels.into(language, labels.PRACTICE))).schema


def drawn(number: int, language: str = ENGLISH) -> Iterator[Table]:
    """Endless tables of a number's theme, in which every category occurs and no two rows have the same features."""
    random, theme = np.random.RandomState(number), number % len(_THEMES)
    schema = _schema(theme, language)
    columns = zip((*schema.features, schema.target), _THEMES[theme].values(), strict=True)
    values = [np.arange(len(own)) if column.is_categorical else np.array(own) for column, own in columns]
    while True:
        cells = np.array([each[random.randint(len(each), size=ROWS)] for each in values], dtype=np.float64)
        is_varied = all(len(set(column)) >= min(3, len(each)) for column, each in zip(cells, values, strict=True))
        if is_varied and len(set(map(tuple, cells[:-1].T))) == ROWS and cells[-1].sum() in (3, 4, 6, 7):
            yield Table(schema, cells[:-1], cells[-1], np.arange(ROWS))
