"""This module makes a table of points drawn by hand: up to four classes on a plane, or points along a curve."""

import io
from collections.abc import Sequence

import pandas as pd

from treeviz.data.target import Task
from treeviz.files.raw import Declared, Raw

CLASSES = ("A", "B", "C", "D")
AXIS_MAX = 10  # both axes run from 0 to this
MAX_POINTS = 400
TARGET = "y"
FEATURES: dict[Task, list[str]] = {"classification": ["x1", "x2"], "regression": ["x"]}

Point = Sequence[float | str | None]  # two coordinates, then the class if there is one


def as_file(task: Task, points: Sequence[Point]) -> bytes:
    return pd.DataFrame(list(points), columns=[*FEATURES[task], TARGET]).to_csv(index=False).encode()


def read(content: bytes, task: Task) -> Raw:
    """Read the CSV that `as_file` wrote.

    Every class up to the last one in use is declared, so that a class has the same colour whichever is drawn first.
    """
    declared = {name: Declared(name, role="feature") for name in FEATURES[task]}
    declared[TARGET] = Declared(TARGET, role="target")
    types = dict.fromkeys(declared, "float64") | ({TARGET: "str"} if task == "classification" else {})
    frame = pd.read_csv(io.BytesIO(content), dtype=types, keep_default_na=False, na_values=[""])
    if task == "classification":
        used = max((k + 1 for k, name in enumerate(CLASSES) if frame[TARGET].eq(name).any()), default=0)
        declared[TARGET] = Declared(TARGET, "category", CLASSES[:used], "target")
    return Raw(frame, declared=declared, is_typed=True)


def count_off_plane(points: Sequence[Point]) -> int:
    return sum(
        not all(isinstance(coordinate, float | int) and 0 <= coordinate <= AXIS_MAX for coordinate in point[:2])
        for point in points
    )


def points_of(frame: pd.DataFrame) -> list[Point]:
    """Return a frame's rows as points, including any whose cells were edited so that they lie off the plane."""
    coordinates = frame.iloc[:, :2].apply(pd.to_numeric, errors="coerce")
    cells = pd.concat([coordinates, frame.iloc[:, 2:]], axis=1).astype(object)
    return cells.where(cells.notna(), None).to_numpy().tolist()
