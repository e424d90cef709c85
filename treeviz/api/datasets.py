"""These functions read a table, and rank its features."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from treeviz.api.readable import Readable
from treeviz.data import dataset
from treeviz.data.feature import Label
from treeviz.data.roles import COUNT, Column, Roles, Treatment, treatment
from treeviz.data.samples import SAMPLES
from treeviz.data.target import Task
from treeviz.errors import TreevizError
from treeviz.explain.ranking import gain_table
from treeviz.files.reading import Reading
from treeviz.files.sources import Source, read_source
from treeviz.messages import ENGLISH, current_language, msg
from treeviz.phrase.document import Block, Bullets, Paragraph
from treeviz.phrase.notation import Locale
from treeviz.phrase.tables import data_summary, frame_grid


class Dataset(Readable):
    """A dataset is a table that is ready to grow trees on. `load` makes one."""

    def __init__(self, loaded: dataset.Dataset) -> None:
        self._loaded, self._locale = loaded, Locale()

    @property
    def frame(self) -> pd.DataFrame:
        """Return the table as it was read, including its ignored columns. To use a changed copy, load that copy."""
        return self._loaded.frame.copy(deep=False)

    @property
    def target(self) -> str:
        return self._loaded.schema.target.name

    @property
    def task(self) -> Task:
        return self._loaded.schema.task

    @property
    def features(self) -> list[str]:
        return self._loaded.schema.names

    @property
    def notes(self) -> list[str]:
        """Return sentences that say what was decided while the table was read."""
        with self._locale.activated():
            return list(map(str, self._loaded.notes))

    def _blocks(self) -> list[Block]:
        head = frame_grid(self.frame, 5, [self._loaded.schema.target.name])
        return [Paragraph(data_summary(self._loaded)), head, Bullets(self._loaded.notes)]


def markers(gaps: object) -> tuple[str, ...] | None:
    return None if gaps is None else tuple(map(str, as_tuple(gaps)))


def as_tuple(items: object) -> tuple[Any, ...]:
    """Return the items as a tuple. A string or any other single value becomes a tuple of one."""
    return tuple(items) if isinstance(items, Iterable) and not isinstance(items, str) else (items,)


def unwrapped(data: Dataset) -> dataset.Dataset:
    if not isinstance(data, Dataset):
        raise TreevizError(
            msg("Expected what treeviz.load returns, not a {kind}. Load the table first.", kind=type(data).__name__)
        )
    return data._loaded


def load(
    source: Source,
    target: Column | None = None,
    task: Task | None = None,
    categorical: Iterable[Column] = (),
    ignore: Iterable[Column] | None = None,
    *,
    count: Column | None = None,
    types: Mapping[Column, str | int | Sequence[Label] | Mapping[str, Sequence[float]]] | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    header: bool | int | None = None,
    gaps: Iterable[str] | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    first_year: int | None = None,
    merge_spellings: bool | None = None,
    language: str = ENGLISH,
) -> Dataset:
    """Read a sample (by name), a path, a binary file or a DataFrame. What is left out is guessed, and noted.

    target: a column's name or position.
    ignore: None ignores the columns that name a record; a list ignores exactly those columns.
    count: the column that says how many rows each line stands for.
    types: for any column, "number", "date", "time", "category", a number of bins, their edges as {"edges": [5, 10]},
    or its categories in their order.
    header: whether the file has one, or its line number.
    gaps: the cells that mean "no value", besides empty ones.
    first_year: the earliest that a year of two digits may be.
    language: the language of the notes and errors. "zh" also takes text that is not Unicode as GB18030, and gives a
    sample its Chinese labels.
    """
    with Locale.named(language).activated():
        layout = encoding, separator, sheet, header
        reading = Reading(
            *layout, markers(gaps), decimal, day_first, merge_spellings, current_language(), (), first_year
        )
        if not isinstance(types, Mapping | None):
            raise TreevizError(
                msg("types must map columns to types, such as {example}.", example='{"zip": "category"}')
            )
        kinds: dict[Column, Treatment] = dict.fromkeys(as_tuple(categorical), "category")
        kinds |= {column: treatment(kind) for column, kind in (types or {}).items()}
        if count is not None:
            kinds[count] = COUNT
        roles = Roles(target, task, None if ignore is None else as_tuple(ignore), kinds)
        if isinstance(source, str) and source in SAMPLES:
            sample = SAMPLES[source]
            source = sample.frame(language)
            roles = sample.roles(roles, list(source.columns), language)
        raw = read_source(source, reading)
        roles.check_positions(list(raw.frame.columns))
        return Dataset(dataset.build(raw, reading, roles))


def gains(data: Dataset) -> pd.DataFrame:
    """Score each feature at the root, with a branch for each category."""
    return gain_table(unwrapped(data).table)
