"""A table that is drawn by hand: points of up to four classes on a plane, or points along a curve."""

import io
from collections.abc import Sequence

import pandas as pd

from treeviz.data.target import Task
from treeviz.files.raw import Declared, Raw

CLASSES = ("A", "B", "C", "D")
REACH = 10  # of both axes, from 0
MAX_POINTS = 400
TARGET = "y"
FEATURES: dict[Task, list[str]] = {"classification": ["x1", "x2"], "regression": ["x"]}

Point = Sequence[float | str | None]  # its two places, and then its class if it has one


def as_file(task: Task, points: Sequence[Point]) -> bytes:
    return pd.DataFrame(list(points), columns=[*FEATURES[task], TARGET]).to_csv(index=False).encode()


def read(content: bytes, task: Task) -> Raw:
    """The classes are declared up to the last in use, so that each keeps its colour whichever is painted first."""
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
        not all(isinstance(place, float | int) and 0 <= place <= REACH for place in point[:2]) for point in points
    )


def points_of(frame: pd.DataFrame) -> list[Point]:
    """With whatever has been typed into its cells since, even if that lies off the plane."""
    places = frame.iloc[:, :2].apply(pd.to_numeric, errors="coerce")
    cells = pd.concat([places, frame.iloc[:, 2:]], axis=1).astype(object)
    return cells.where(cells.notna(), None).to_numpy().tolist()
