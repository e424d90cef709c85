"""Where a table starts: telling its header from titles above, and from units and data below."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from statistics import median_high

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.cells import MISSING, VALUES, Cells, filled, holds_values, kind_of, quoted_rows
from treeviz.files.grid import HEAD_ROWS, Grid
from treeviz.files.reading import Reading
from treeviz.files.text import DASHES, TARGET_NAMES, UNNAMED, folded, folded_name
from treeviz.messages import Text, msg, plural

MAX_HEADER_ROWS = 4


@dataclass(frozen=True)
class Top:
    names: Cells  # blank if there is no header
    start: int  # the first row of data
    usual: int  # how many cells a row fills
    notes: tuple[Text, ...]
    rows: tuple[Cells, ...] = ()  # of the header, as they are written


class _Head:
    """The first rows of a file, which show what each column is like."""

    def __init__(self, grid: Grid) -> None:
        self.lines, self.rows = grid.lines[:HEAD_ROWS].tolist(), grid.head()
        widths = Counter(len(cells) for cells in self.rows if len(cells) > 1)
        self.width = max(widths, key=lambda width: (widths[width], -width), default=1)
        self.usual = median_high([len(filled(cells)) for cells in self.rows if len(cells) == self.width])

    def _without_repeats(self, index: int) -> list[Cells]:
        """Give the rows below one. If it recurs often and its columns hold no values, it is a common row of data."""
        own, below = self.rows[index], self.rows[index + 1 :]
        others = [row for row in below if row != own]
        if len(others) >= 0.9 * len(below) - 1:
            return others
        columns = ([row[k] for row in others if k < len(row)] for k, cell in enumerate(own) if kind_of(cell) == "word")
        return others if any(map(holds_values, columns)) else below

    def cells(self, index: int) -> list[tuple[str, Cells]]:
        """Each cell of a row with those below it. Missing ones are no evidence, and nor is a repeat of the row."""
        rows = self._without_repeats(index)
        return [
            (cell, [row[column] for row in rows if column < len(row) and row[column] not in MISSING])
            for column, cell in enumerate(self.rows[index])
            if cell not in MISSING
        ]

    def vote(self, cell: str, below: Cells) -> int:
        """Positive if the cell stands out from its column as a name does, and negative if it fits in."""
        if not below or cell in below:
            return -bool(below)
        if not holds_values(below):
            labels, is_telling = len(set(below)), len(cell) > 1 and folded(cell) in TARGET_NAMES
            return (3 if 5 * labels <= len(below) else labels < len(below)) + 2 * is_telling
        if kind_of(cell) in VALUES:
            return 0 if _is_far_off(cell, below) else -1
        return 1 if cell[0].isdigit() else 3  # 3+ may be an odd value

    def votes(self, index: int) -> list[int]:
        numbering = _numbering(self.rows[index])
        return [self.vote(cell, below) for cell, below in self.cells(index) if cell not in numbering]

    def is_header(self, index: int) -> bool:
        """Most files have one, so a tie goes to the header."""
        return sum(self.votes(index)) >= 0

    def is_units(self, index: int) -> bool:
        """Dashes, or words in brackets or only above numbers. Anything else may be a row with odd values."""
        cells = self.cells(index)
        others = [cell for cell, below in cells if not (holds_values(below) and self.vote(cell, below) > 1)]
        is_dashes = set(filled(self.rows[index])) <= set(DASHES)
        return is_dashes or (len(others) < len(cells) and all(cell[0] in "([（" for cell in others))

    def goes_on_with_header(self, index: int) -> bool:
        """Tell a further row of names, such as a survey has: no cell fits its column, and several stand out.

        A row of data may be that odd too, so the row must also look like names.
        """
        has_groups, odd, clashes, is_worded = "" in self.rows[index - 1][1:], [], 0, False
        for cell, below in self.cells(index):
            # The column of one option of a question holds nothing but that option's name.
            vote = 1 if has_groups and set(below) == {cell} else self.vote(cell, below)
            if vote < 0:
                return False
            if vote:
                odd.append(cell)
                clashes += holds_values(below)
                is_worded |= cell.endswith(("?", "？")) or len(cell) > 2 * max(8, *map(len, below))
        is_repeated = len(set(odd)) < len(odd)  # as "Response" is
        return len(odd) > 1 and (clashes > 1 or has_groups or is_worded or is_repeated)

    def has_groups_above(self, index: int) -> bool:
        """Tell whether the names of a row need those above them, which each span some columns."""
        if not index or self.lines[index - 1] + 1 < self.lines[index]:
            return False
        above, names = self.rows[index - 1], self.rows[index]
        are_groups = len(filled(above)) > 1 and "" in above and "caption" not in map(kind_of, above)
        return are_groups and len(set(filled(_joined([above, names])))) > len(set(filled(names)))

    def is_remark(self, index: int) -> bool:
        cells = self.rows[index]
        first, *others = filled(cells)
        is_lone = self.usual > 1 and not others and kind_of(first) != "number" and (bool(cells[0]) or self.width > 2)
        is_short_name = is_lone and len(cells) == self.width and len(first) < 3 and not self.is_header(index + 1)
        return (is_lone and not is_short_name) or (first.startswith(("#", "//")) and len(cells) != self.width)

    def outdoes(self, index: int, above: list[Cells]) -> bool:
        """Whether a row makes better column names than those above it."""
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
        start = 0
        for index in range(1, min(limits.TITLE_ROWS, len(self.rows) - 1)):
            if (start == index - 1 and self.is_remark(start)) or self.outdoes(index, self.rows[start:index]):
                start = index
        return start


def _joined(rows: list[Cells]) -> Cells:
    """Name the columns from the top row or, where that names a group of them, from the second."""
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


def _is_far_off(cell: str, below: Cells) -> bool:
    """As a year or a wavelength is, above the measurements that it names."""
    if not re.fullmatch(r"\d{3,9}", cell):
        return False
    numbers = [float(each) for each in below if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]*)?", each)]
    return len(numbers) > 1 and int(cell) > 10 * max(map(abs, numbers))


def _numbering(cells: Cells) -> Cells:
    """The cells that count the columns: 0, 1, 2, or beside a word also 1, 2, 3."""
    numbers = [cell for cell in cells if cell.isdecimal()]
    first = int(len(numbers) < len(cells) and "0" not in numbers)
    return numbers if len(numbers) > 2 and numbers == [str(first + k) for k in range(len(numbers))] else []


def _has_row_names(names: Cells, body: list[Cells]) -> bool:
    """R leaves the first cell out of its header. An unquoted 1,200 makes a row one cell longer too."""
    is_one_short = len(body) > 1 and all(len(cells) == len(names) + 1 for cells in body)
    if not is_one_short or all(re.match(r"\d{3}\b", cells[1]) for cells in body):
        return False
    return any(cells[-1] for cells in body) and len({cells[0] for cells in body}) == len(body)


def _row_of_names(head: _Head, known: set[str]) -> int | None:
    """Where a table to predict names the training table's columns. One such word amid the rows is only a value."""
    matches = [len(known.intersection(map(folded_name, cells))) for cells in head.rows]
    row, most = matches.index(max(matches)), max(matches)
    is_below_titles = all(len(filled(cells)) < 2 for cells in head.rows[:row]) and not any(matches[row + 1 :])
    return row if most > 1 or (most and (row <= head.title_rows() or is_below_titles)) else None


def _first_row(head: _Head, reading: Reading) -> tuple[int, bool]:
    """Where the table starts, and whether that row holds the names."""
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
    """Give all the rows of the header that has one at `start`. A header that the user has placed is one row."""
    if reading.header is not None:
        return range(start, start + 1)
    known = set(map(folded_name, reading.known_columns))

    def count_known(rows: range) -> int:
        return len(known.intersection(map(folded_name, _joined(head.rows[rows.start : rows.stop]))))

    choices = (range(start, start + 1), range(max(0, start - 1), start + 1), range(start, start + 2))
    rows = max(choices, key=count_known) if known else choices[head.has_groups_above(start)]
    while len(rows) < MAX_HEADER_ROWS and rows.stop + 2 < len(head.rows):
        if not head.goes_on_with_header(rows.stop) and (known or not head.is_units(rows.stop)):
            break
        rows = range(rows.start, rows.stop + 1)
    return rows


def find_top(grid: Grid, reading: Reading) -> Top:
    if grid.declared:
        return Top([column.name for column in grid.declared], 0, len(grid.declared), ())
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
        return Top([""] * head.width, start, head.usual, (*notes, msg("Found no header, so the columns are numbered.")))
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
    return Top(names, rows.stop, head.usual, tuple(notes), tuple(header))
