"""This module finds a table's header, and tells it apart from the titles above it and the units and data below."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from statistics import median_high

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.cells import MISSING, VALUES, Cells, filled, holds_values, kind_of, quoted_rows
from treeviz.files.grid import HEAD_ROWS, CellGrid
from treeviz.files.reading import Reading
from treeviz.files.text import DASHES, TARGET_NAMES, UNNAMED, folded, folded_name
from treeviz.messages import Text, msg, plural

MAX_HEADER_ROWS = 4


@dataclass(frozen=True)
class Header:
    """A `Header` holds a table's column names and says where its data starts."""

    names: Cells  # blank if there is no header
    start: int  # the first row of data
    typical_cells: int  # how many cells a row of data usually fills
    notes: tuple[Text, ...]
    rows: tuple[Cells, ...] = ()  # the header's rows, as they are written


class _Head:
    """A `_Head` holds the first rows of a file, and judges each row by how it compares with the rows below it."""

    def __init__(self, grid: CellGrid) -> None:
        self.lines, self.rows = grid.lines[:HEAD_ROWS].tolist(), grid.head()
        widths = Counter(len(cells) for cells in self.rows if len(cells) > 1)
        self.width = max(widths, key=lambda width: (widths[width], -width), default=1)
        self.typical_cells = median_high([len(filled(cells)) for cells in self.rows if len(cells) == self.width])

    def _without_repeats(self, index: int) -> list[Cells]:
        """Return the rows below a row, leaving out copies of it, which may be a repeated header.

        The copies stay if they are frequent and none of the row's words stands above numbers, dates or times. The row
        is then just a common row of data.
        """
        own, below = self.rows[index], self.rows[index + 1 :]
        others = [row for row in below if row != own]
        if len(others) >= 0.9 * len(below) - 1:
            return others
        columns = ([row[k] for row in others if k < len(row)] for k, cell in enumerate(own) if kind_of(cell) == "word")
        return others if any(map(holds_values, columns)) else below

    def cells(self, index: int) -> list[tuple[str, Cells]]:
        """Pair each cell of a row with the cells below it, leaving out missing cells and repeats of the row."""
        rows = self._without_repeats(index)
        return [
            (cell, [row[column] for row in rows if column < len(row) and row[column] not in MISSING])
            for column, cell in enumerate(self.rows[index])
            if cell not in MISSING
        ]

    def vote(self, cell: str, below: Cells) -> int:
        """Return a positive score if a cell stands out from its column as a name does, and -1 if it fits in.

        The score is 0 if there is no evidence either way.
        """
        if not below:
            return 0
        if cell in below:
            return -1
        if not holds_values(below):
            labels = len(set(below))
            bonus = 2 if len(cell) > 1 and folded(cell) in TARGET_NAMES else 0
            if 5 * labels <= len(below):  # the column repeats a few labels, and this cell is none of them
                return 3 + bonus
            return 1 + bonus if labels < len(below) else bonus
        if kind_of(cell) in VALUES:
            return 0 if _is_far_larger(cell, below) else -1
        return 1 if cell[0].isdigit() else 3  # a cell such as 3+ may be a value

    def votes(self, index: int) -> list[int]:
        numbering = _numbering(self.rows[index])
        return [self.vote(cell, below) for cell, below in self.cells(index) if cell not in numbering]

    def is_header(self, index: int) -> bool:
        """Return whether a row looks like a header. Most files have one, so a tie counts as yes."""
        return sum(self.votes(index)) >= 0

    def is_units(self, index: int) -> bool:
        """Return whether a row gives units: it has only dashes, or words that are in brackets or stand above values.

        Any other row may be data with unusual values.
        """
        cells = self.cells(index)
        others = [cell for cell, below in cells if not (holds_values(below) and self.vote(cell, below) > 1)]
        is_dashes = set(filled(self.rows[index])) <= set(DASHES)
        return is_dashes or (len(others) < len(cells) and all(cell[0] in "([（" for cell in others))

    def continues_header(self, index: int) -> bool:
        """Return whether a row is a further line of the header, as in the export of a survey.

        No cell may fit its column, and several must stand out. A row of data can be that unusual too, so the cells must
        also look like names.
        """
        has_groups, odd, clashes, is_worded = "" in self.rows[index - 1][1:], [], 0, False
        plainly_odd = []  # In a short column, any label may come only once.
        for cell, below in self.cells(index):
            # In a survey, the column for one option of a question holds nothing but that option's name.
            vote = 1 if has_groups and set(below) == {cell} else self.vote(cell, below)
            if vote < 0:
                return False
            if vote:
                odd.append(cell)
                if vote > 2 or holds_values(below):
                    plainly_odd.append(cell)
                if holds_values(below):
                    clashes += 1
                is_worded |= cell.endswith(("?", "？")) or len(cell) > 2 * max(8, *map(len, below))
        is_repeated = len(set(plainly_odd)) < len(plainly_odd)  # a survey repeats a name such as "Response"
        return len(odd) > 1 and (clashes > 1 or has_groups or is_worded or is_repeated)

    def has_groups_above(self, index: int) -> bool:
        """Return whether the row above names groups of columns, which are needed to tell this row's names apart."""
        if not index or self.lines[index - 1] + 1 < self.lines[index]:
            return False
        above, names = self.rows[index - 1], self.rows[index]
        are_groups = len(filled(above)) > 1 and "" in above and "caption" not in map(kind_of, above)
        return are_groups and len(set(filled(_joined([above, names])))) > len(set(filled(names)))

    def is_remark(self, index: int) -> bool:
        """Return whether a row is a title of one cell, or a comment."""
        cells = self.rows[index]
        first, *others = filled(cells)
        is_lone = (
            self.typical_cells > 1 and not others and kind_of(first) != "number" and (bool(cells[0]) or self.width > 2)
        )
        is_short_name = is_lone and len(cells) == self.width and len(first) < 3 and not self.is_header(index + 1)
        return (is_lone and not is_short_name) or (first.startswith(("#", "//")) and len(cells) != self.width)

    def has_better_names(self, index: int, above: list[Cells]) -> bool:
        """Return whether a row makes better column names than each of the rows above it."""
        names = filled(self.rows[index])
        is_apart = self.lines[index] > self.lines[index - 1] + 1
        if len(names) > self.width or (not is_apart and any(name[0].isdigit() for name in names[:2])):
            return False

        def is_title(cells: Cells) -> bool:
            if len(set(filled(cells))) < len(set(names)):
                return True
            has_caption = any(kind_of(cell) in ("caption", *VALUES) for cell in cells)
            return has_caption and len(set(names)) == self.width and not self.is_units(index)

        if not all(map(is_title, above)):
            return False
        votes = self.votes(index)
        return min(votes, default=0) >= 0 and (sum(votes) > 1 or is_apart)

    def title_rows(self) -> int:
        """Return how many rows of titles stand above the table."""
        start = 0
        for index in range(1, min(limits.TITLE_ROWS, len(self.rows) - 1)):
            if (start == index - 1 and self.is_remark(start)) or self.has_better_names(index, self.rows[start:index]):
                start = index
        return start


def _joined(rows: list[Cells]) -> Cells:
    """Combine a header's first two rows into column names.

    A name comes from the upper row, or from the lower row where the upper one names a group of columns.
    """
    if len(rows) < 2:
        return rows[0]
    upper, lower = map(list, zip(*zip_longest(*rows[:2], fillvalue=""), strict=True))
    groups: Cells = list(accumulate(upper, lambda group, name: name or group))
    sizes, uses = Counter(group for group, name in zip(groups, lower, strict=True) if name), Counter(lower)

    def name(own: str, group: str, part: str) -> str:
        if not part or (own and sizes[group] == 1):
            return own
        return part if uses[part] == 1 else f"{group} {part}".strip()

    return list(map(name, upper, groups, lower))


def _is_far_larger(cell: str, below: Cells) -> bool:
    """Return whether a cell is a whole number far larger than those below it, as a year or a wavelength may be."""
    if not re.fullmatch(r"\d{3,9}", cell):
        return False
    numbers = [float(each) for each in below if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]*)?", each)]
    return len(numbers) > 1 and int(cell) > 10 * max(map(abs, numbers))


def _numbering(cells: Cells) -> Cells:
    """Return the cells that only number the columns: 0, 1, 2 and so on, or from 1 if the row also has a word."""
    numbers = [cell for cell in cells if cell.isdecimal()]
    first = 1 if len(numbers) < len(cells) and "0" not in numbers else 0
    return numbers if len(numbers) > 2 and numbers == [str(first + k) for k in range(len(numbers))] else []


def _has_row_names(names: Cells, body: list[Cells]) -> bool:
    """Return whether the first column holds row names and has no header cell, as when R writes a table.

    A number such as 1,200 without quotes also makes a row one cell longer, and must not be mistaken for that.
    """
    is_one_short = len(body) > 1 and all(len(cells) == len(names) + 1 for cells in body)
    if not is_one_short or all(re.match(r"\d{3}\b", cells[1]) for cells in body):
        return False
    return any(cells[-1] for cells in body) and len({cells[0] for cells in body}) == len(body)


def _row_of_names(head: _Head, known: set[str]) -> int | None:
    """Return the row of a table to predict that has the training table's column names, or None.

    A single matching name counts only at the top of the table. Further down it is just a value.
    """
    matches = [len(known.intersection(map(folded_name, cells))) for cells in head.rows]
    row, max_matches = matches.index(max(matches)), max(matches)
    is_below_titles = all(len(filled(cells)) < 2 for cells in head.rows[:row]) and not any(matches[row + 1 :])
    return row if max_matches > 1 or (max_matches and (row <= head.title_rows() or is_below_titles)) else None


def _first_row(head: _Head, reading: Reading) -> tuple[int, bool]:
    """Return the index of the table's first row, and whether that row holds the column names."""
    header, known = reading.header, {folded_name(name) for name in reading.known_columns}
    if reading.header_line:
        if header not in head.lines:
            fault = msg(
                "Line {line} cannot be the header: it is empty, or past the first {most} rows.",
                line=header,
                most=HEAD_ROWS,
            )
            raise TreevizError(fault)
        return head.lines.index(reading.header_line), True
    if known and header is not False and (row := _row_of_names(head, known)) is not None:
        return row, True
    if known and (header is False or (header is None and all(map(UNNAMED.fullmatch, reading.known_columns)))):
        return 0, False
    start = head.title_rows()
    return start, head.is_header(start) if header is None else bool(header)


def _header_rows(head: _Head, start: int, reading: Reading) -> range:
    """Return all the rows of the header that includes the row `start`. A header that the user chose has one row."""
    if reading.header is not None:
        return range(start, start + 1)
    known = set(map(folded_name, reading.known_columns))

    def count_known(rows: range) -> int:
        return len(known.intersection(map(folded_name, _joined(head.rows[rows.start : rows.stop]))))

    alone = range(start, start + 1)
    with_row_above, with_row_below = range(max(0, start - 1), start + 1), range(start, start + 2)
    if known:
        rows = max((alone, with_row_above, with_row_below), key=count_known)
    else:
        rows = with_row_above if head.has_groups_above(start) else alone
    while len(rows) < MAX_HEADER_ROWS and rows.stop + 2 < len(head.rows):
        if not head.continues_header(rows.stop) and (known or not head.is_units(rows.stop)):
            break
        rows = range(rows.start, rows.stop + 1)
    return rows


def find_header(grid: CellGrid, reading: Reading) -> Header:
    """Find a grid's header, or make one with blank names if it has none."""
    if grid.declared:
        return Header([column.name for column in grid.declared], 0, len(grid.declared), ())
    if not len(grid.lines):
        raise TreevizError(msg("The file is empty. Choose one that holds a table."))
    head = _Head(grid)
    start, has_header = _first_row(head, reading)
    rows = _header_rows(head, start, reading) if has_header else range(start, start)
    titles = plural(
        "Skipped {count} line above the table: {rows}.",
        "Skipped {count} lines above the table: {rows}.",
        rows.start,
        rows=quoted_rows(head.rows[: rows.start]),
    )
    notes = [titles] if rows.start else []
    if not has_header:
        return Header(
            [""] * head.width, start, head.typical_cells, (*notes, msg("Found no header, so the columns are numbered."))
        )
    header, first, last = head.rows[rows.start : rows.stop], head.lines[rows.start], head.lines[rows[-1]]
    notes.append(
        msg("Took lines {first} to {last} as the header.", first=first, last=last)
        if len(rows) > 1
        else msg("Took the column names from line {line}.", line=first)
    )
    names = _joined(header)
    if _has_row_names(names, head.rows[rows.stop :]):
        names = ["", *names]
        notes.append(msg("The header is one cell short, so the first column is taken to hold row names."))
    return Header(names, rows.stop, head.typical_cells, tuple(notes), tuple(header))
