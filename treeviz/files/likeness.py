"""How much of a table some rows are, to tell the data from a description of them. It is also used without pandas."""

from collections import Counter
from collections.abc import Sequence

_SIGNS = "-+$€£¥."


def weight(first_rows: Sequence[Sequence[str]], height: int) -> float:
    """Estimate how many cells of `height` rows are numbers or recur in their column. Those of a codebook do neither."""
    cells = Counter((place, cell.strip()) for row in first_rows for place, cell in enumerate(row) if cell.strip())
    alike = sum(count for (_, cell), count in cells.items() if count > 1 or cell.lstrip(_SIGNS)[:1].isdigit())
    return (alike + 0.01 * cells.total()) * height / max(1, len(first_rows))


def first_of_the_largest(weights: Sequence[float]) -> int:
    """Of tables of about one size, such as one for each year, the first is the main one."""
    return next(place for place, each in enumerate(weights) if each >= max(weights) / 2)
