"""This module holds a table with cryptic names, and the actions that give it readable ones."""

import numpy as np
import pandas as pd

from treeviz.files.reading import Reading
from treeviz.workspace.actions import table_actions, view_actions
from treeviz.workspace.actions.column_actions import rename_column, rename_value
from treeviz.workspace.derived import cache
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.workspace import State, Upload


def voyage(rows=80):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"sx": random.choice(["mm", "ff"], rows), "fare": random.integers(1, 60, rows) / 2})
    frame["deck"] = random.integers(1, 4, rows)
    frame["srv"] = ((frame["sx"] == "ff") ^ (frame["fare"] > 24)).astype(int)
    return frame.sort_values("srv", ascending=False, ignore_index=True)  # so that the larger number is the first class


FRAME = voyage()
FILE = Upload("voyage.csv", FRAME.to_csv(index=False).encode())
RENAMINGS = (
    rename_column("srv", "Fate"),
    rename_value("srv", "0", "Died"),
    rename_value("srv", "1", "Lived"),
    rename_column("sx", "Gender"),
    rename_value("sx", "ff", "Woman"),
    rename_value("sx", "mm", "Man"),
)


def after(study, *taken):
    for action in taken:
        study = Study(action.apply(study), study.private)
        assert study.loaded
    return study


def opened(*taken):
    start = Study(State(), cache.private())
    bring = table_actions.bring_table(FILE, Reading())
    return after(start, bring, view_actions.change_view(algorithm="cart", depth=3), *taken)
