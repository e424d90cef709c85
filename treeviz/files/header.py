"""Telling the header from the data, and from the titles, units and footers around them."""

import re
from collections import Counter, defaultdict
from functools import cache
from statistics import median_high

from treeviz.files.dates import looks_like_date
from treeviz.files.numerals import decimal_marks
from treeviz.files.text import GAP_MARKERS, NUMERIC_GAP_MARKERS, TARGET_NAMES, folded

Cells = list[str]

MOST_TITLE_ROWS = 30
_GAPS = {"", *GAP_MARKERS, *NUMERIC_GAP_MARKERS}
_TOTALS = re.compile(r"(?:(?:grand |sub)?totals?|sum|average|mean|[合总總小共]\s?[计計]|平均[分值数]?|总分):?")
_CAPTION = re.compile(r"#|//|[^\W\d][^:：]*[:：]")


def filled(cells: Cells) -> Cells:
    return [cell for cell in cells if cell]


def is_value(cell: str) -> bool:
    return bool(decimal_marks(cell)) or looks_like_date(cell)


def _is_gap(cell: str) -> bool:
    return cell in _GAPS


def _is_far_off(cell: str, below: Cells) -> bool:
    """As a year or a wavelength is, above the measurements that it names."""
    if not re.fullmatch("[0-9]{3,9}", cell):
        return False
    numbers = [float(each) for each in below if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]*)?", each)]
    return len(numbers) > 1 and int(cell) > 10 * max(map(abs, numbers))


class Head:
    """The first rows of a file, which show what each column is like."""

    def __init__(self, lines: list[int], rows: list[Cells]) -> None:
        self.lines, self.rows = lines, rows
        self._known: dict[int, list[tuple[int, str]]] = defaultdict(list)  # each column's cells, with their rows
        for index, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                if not _is_gap(cell):
                    self._known[column].append((index, cell))
        self._is_value = cache(is_value)
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        self.width = max(widths, key=lambda width: (widths[width], -width), default=1)
        self.usual = median_high([len(filled(cells)) for cells in rows if len(cells) == self.width])

    def below(self, index: int, column: int) -> Cells:
        return [cell for row, cell in self._known[column] if row > index]

    def _holds_values(self, column: Cells) -> bool:
        return sum(map(self._is_value, column[-20:])) > 0.6 * len(column[-20:])

    def votes(self, index: int) -> Counter[str]:
        """The evidence that a row is "data", or names: "words" above numbers, and cells "new" to their column."""
        cells, votes = self.rows[index], Counter[str]()
        numbers = [cell for cell in cells if cell.isdecimal()]
        starts = (0, 1) if len(numbers) < len(cells) else (0,)
        is_numbering = len(numbers) > 2 and any(numbers == [str(k + s) for k in range(len(numbers))] for s in starts)
        for column, cell in enumerate(cells):
            below = self.below(index, column)
            if _is_gap(cell) or not below or (is_numbering and cell in numbers):
                continue
            if cell in below:
                votes["data"] += 1
            elif not self._holds_values(below):
                kinds = len(set(below))
                votes["new"] += 3 if 5 * kinds <= len(below) else kinds < len(below)
                votes["new"] += 2 * (folded(cell) in TARGET_NAMES and len(cell) > 1)
            elif is_value(cell):
                votes["data"] += not _is_far_off(cell, below)
            else:
                votes["words"] += 1 if cell[0].isdigit() else 3
        return votes

    def is_header(self, index: int) -> bool:
        """Most files have one, so a tie goes to the header."""
        votes = self.votes(index)
        return votes["words"] + votes["new"] >= votes["data"]

    def is_units(self, index: int) -> bool:
        """Words that stand in brackets or only above numbers. Anything else may be a row with odd values."""
        cells = self.rows[index]
        words = {column: cell for column, cell in enumerate(cells) if not _is_gap(cell)}

        def is_unit(column: int, cell: str) -> bool:
            below = self.below(index, column)
            return cell[0] in "([（" or (self._holds_values(below) and not cell[0].isdigit() and cell not in below)

        return self.votes(index)["words"] > 0 and all(is_unit(*each) for each in words.items())

    def _is_remark(self, index: int) -> bool:
        cells = self.rows[index]
        first, *others = filled(cells)
        is_lone = self.usual > 1 and not others and not decimal_marks(first) and (bool(cells[0]) or self.width > 2)
        is_short_name = is_lone and len(cells) == self.width and len(first) < 3 and not self.is_header(index + 1)
        return (is_lone and not is_short_name) or (first.startswith(("#", "//")) and len(cells) != self.width)

    def _outdoes(self, index: int, above: list[Cells]) -> bool:
        """Whether a row makes better column names than those above it."""
        names = filled(self.rows[index])
        is_apart = self.lines[index] > self.lines[index - 1] + 1
        if len(names) > self.width or (not is_apart and any(name[0].isdigit() for name in names[:2])):
            return False
        votes = self.votes(index)
        if votes["data"] or not (votes["words"] or votes["new"] > 1 or is_apart):
            return False

        def is_title(cells: Cells) -> bool:
            has_caption = any(_CAPTION.match(cell) or is_value(cell) for cell in cells) and not self.is_units(index)
            return len(set(filled(cells))) < len(set(names)) or (has_caption and len(set(names)) == self.width)

        return all(map(is_title, above))

    def title_rows(self) -> int:
        start = 0
        for index in range(1, min(MOST_TITLE_ROWS, len(self.rows) - 1)):
            if (start == index - 1 and self._is_remark(start)) or self._outdoes(index, self.rows[start:index]):
                start = index
        return start

    def is_footer(self, cells: Cells, label_count: int) -> bool:
        """For one of the last rows. `label_count` is how often its first filled cell occurs in that column."""
        first, *others = filled(cells)
        if _TOTALS.fullmatch(folded(first)):
            column = self.below(0, cells.index(first))
            is_name_column = len(set(column)) == len(column)
            return label_count == 1 and (is_name_column or all(_is_gap(cell) or is_value(cell) for cell in others))
        is_lone = not others and bool(cells[0]) and not is_value(first)
        is_captioned = len(others) + 1 < self.usual and all(map(_CAPTION.match, (first, *others)))
        return self.usual > 1 and label_count == 1 and (is_lone or is_captioned)
