"""Text that a spreadsheet would run as a formula. In a CSV it goes behind an apostrophe, which reading takes off."""

import pandas as pd

from treeviz.files.strings import has_character

_FORMULA = r"'*(?:\s*[=@]|[\t\r]|\s*[-+].)"
_PLAIN_NUMBER = r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?%?"


def guarded(cells: pd.Series) -> pd.Series:
    """Text that starts with such an apostrophe already gets another, so that it too comes back as it was."""
    return cells.mask(cells.str.match(_FORMULA) & ~cells.str.fullmatch(_PLAIN_NUMBER), "'" + cells)


def unguarded(cells: pd.Series) -> pd.Series:
    return cells.mask(cells.str.match(f"'{_FORMULA}"), cells.str[1:]) if has_character(cells, "'") else cells
