"""This module scores how much some rows look like data, to tell a table from a description of it.

The child process that unpacks workbooks uses it, so it must not import pandas.
"""

from collections import Counter
from collections.abc import Sequence

_SIGNS = "-+$€£¥."


def weight(first_rows: Sequence[Sequence[str]], height: int) -> float:
    """Estimate how many cells of `height` rows are numbers or recur in their column. A codebook has few such cells."""
    cells = Counter((position, cell.strip()) for row in first_rows for position, cell in enumerate(row) if cell.strip())
    alike = sum(count for (_, cell), count in cells.items() if count > 1 or cell.lstrip(_SIGNS)[:1].isdigit())
    return (alike + 0.01 * cells.total()) * height / max(1, len(first_rows))


def first_of_the_largest(weights: Sequence[float]) -> int:
    """Return the index of the first weight that is at least half the largest.

    Among tables of similar size, such as one for each year, the first is taken as the main one.
    """
    return next(position for position, each in enumerate(weights) if each >= max(weights) / 2)
