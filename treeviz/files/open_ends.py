"""This module reads open-ended cells such as 90+ and <0.5, which only say on which side of a number a value lies."""

import re

import numpy as np
import pandas as pd

from treeviz.files.numerals import read_numbers

_MAX_DECIMALS = 9
# Each entry has a pattern, whether the value lies above (1) or below (-1) the number, and whether it may equal it.
_MARKS = (
    (r"^(?:>=|≥)|(?<=\d)\+|\+$|(?:or|and) (?:more|over|older|above)$|[及或]?以上$", 1, True),
    (r"^(?:<=|≤)|(?:or|and) (?:less|fewer|under|younger|below)$|[及或]?以下$", -1, True),
    (r"^(?:[>＞]|over|above|more than|大于)", 1, False),
    (r"^(?:[<＜]|under|below|less than|小于)", -1, False),
)


def _step(numbers: np.ndarray) -> float:
    """Return one unit of the last decimal place that any of the numbers has."""
    places = next((k for k in range(_MAX_DECIMALS) if (numbers.round(k) == numbers).all()), _MAX_DECIMALS)
    return 10.0**-places


def read_open_ends(cells: list[str], values: pd.Series, decimal: str, unit: str) -> dict[str, float]:
    """Map each open-ended cell to the nearest number that it allows: 90 for 90+, and 4 for <5 among whole numbers.

    That keeps the rows in their true order only if the cell lies beyond all the column's `values`, so any other cell is
    left out.
    """
    nearest, known = {}, values.dropna().to_numpy(np.float64)
    for cell in cells:
        for pattern, side, is_included in _MARKS:
            rest, marks = re.subn(pattern, "", cell, count=1, flags=re.IGNORECASE)
            if marks:
                stated = read_numbers(pd.Series([rest.strip()], dtype="str"), decimal, unit).values.item()
                if (side * stated >= side * known).all():
                    beyond = 0 if is_included else side * _step(np.append(known, stated))
                    nearest[cell] = float(f"{stated + beyond:.15g}")
                break
    return nearest
