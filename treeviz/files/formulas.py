"""This module guards text that a spreadsheet would run as a formula.

Writing a CSV puts an apostrophe before such text, and reading a CSV takes it off again.
"""

import pandas as pd

from treeviz.files.strings import has_character

_FORMULA = r"'*(?:\s*[=@]|[\t\r]|\s*[-+].)"
_PLAIN_NUMBER = r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?%?"
_LIKE_A_NUMBER = r"[\d.(][\d\s.,/:%eE+()-]*|[-+][\d.,]+(?:[eE][-+]?\d+)?%?|(?i:true|false)"


def kept_as_typed(cells: pd.Series) -> pd.Series:
    """Put an apostrophe before text such as 007, 3/7 or a long ID, which a spreadsheet would turn into a number."""
    return cells.mask(cells.str.fullmatch(_LIKE_A_NUMBER), "'" + cells)


def guarded(cells: pd.Series) -> pd.Series:
    """Put an apostrophe before each formula. One that already has an apostrophe gets another, so that it reads back."""
    return cells.mask(cells.str.match(_FORMULA) & ~cells.str.fullmatch(_PLAIN_NUMBER), "'" + cells)


def unguarded(cells: pd.Series) -> pd.Series:
    return cells.mask(cells.str.match(f"'{_FORMULA}"), cells.str[1:]) if has_character(cells, "'") else cells
