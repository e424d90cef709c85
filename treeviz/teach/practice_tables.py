"""This module generates small tables for pencil and paper, each from a sheet's number."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd

from treeviz.data import labels
from treeviz.data.dataset import build
from treeviz.data.roles import Roles
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.files.formats.frames import from_frame
from treeviz.files.reading import Reading
from treeviz.messages import ENGLISH

ROWS = 10

# Each theme has three categorical features, a numeric one and the target.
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


@cache
def _schema(theme: int, language: str) -> Schema:
    """Return a theme's schema, with the categories in the theme's order."""
    frame = pd.DataFrame({name: (values * ROWS)[:ROWS] for name, values in _THEMES[theme].items()})
    frame = labels.relabelled(frame, labels.into(language, labels.PRACTICE))
    return build(from_frame(frame), Reading(), Roles(target=-1, ignore=())).schema


def random_tables(number: int, language: str = ENGLISH) -> Iterator[Table]:
    """Yield endless tables of a number's theme, in which every category occurs and no two rows' features are equal."""
    # Unlike `default_rng`, `RandomState` gives the same numbers in every version of NumPy.
    random, theme = np.random.RandomState(number), number % len(_THEMES)
    schema = _schema(theme, language)
    columns = zip((*schema.features, schema.target), _THEMES[theme].values(), strict=True)
    values = [np.arange(len(own)) if column.is_categorical else np.array(own) for column, own in columns]
    while True:
        cells = np.array([each[random.randint(len(each), size=ROWS)] for each in values], dtype=np.float64)
        is_varied = all(len(set(column)) >= min(3, len(each)) for column, each in zip(cells, values, strict=True))
        if is_varied and len(set(map(tuple, cells[:-1].T))) == ROWS and cells[-1].sum() in (3, 4, 6, 7):
            yield Table(schema, cells[:-1], cells[-1], np.arange(ROWS))
