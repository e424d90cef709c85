from dataclasses import dataclass

import pandas as pd

from treeviz.messages import Text


@dataclass(frozen=True, eq=False)
class Raw:
    """Named columns, before their text is read as values."""

    frame: pd.DataFrame
    notes: tuple[Text, ...] = ()
    is_typed: bool = False  # the source has types of its own, so a text column was meant as text
    categorical: tuple[str, ...] = ()  # columns that the source declares to be categories
    is_exact: bool = False  # the format marks missing values with "?", and means every label as it is spelled
    separator: str = ""
    sheet: str = ""  # of a workbook, the one that was read
    sheets: tuple[str, ...] = ()
