"""This module finds rows that summarise other rows, such as totals and averages.

A label such as Total makes a row a candidate, and in most cases its numbers must then add up as well.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from treeviz.arrays import Bools, Floats, Ints
from treeviz.files.cells import MISSING, Cells, holds_values, kind_of
from treeviz.files.grid import first_known, rows_at
from treeviz.files.numerals import guess_decimal, plain_numbers, read_numbers
from treeviz.files.strings import as_arrow, as_series, has_letters, is_filled, tidied
from treeviz.lazy import cached_property

_SUM = r"\b(?:sub[- ]?)?totals?\b|\bsumm?e?\b|gesamt|[合总總小共] ?[计計]|总分|汇总"
_MEAN = r"\b(?:average|mean|avg|mittelwert|durchschnitt|moyenne)\b|^ø$|平均"
# These are the other statistics that may follow a table, each with the ways to compute it.
_STATISTICS: dict[str, Callable[[pd.DataFrame], list[pd.Series]]] = {
    r"^(?:max(?:imum)?|highest|最[高大][分值]?)$": lambda rows: [rows.max()],
    r"^(?:min(?:imum)?|lowest|最[低小][分值]?)$": lambda rows: [rows.min()],
    r"^(?:median|中位数)$": lambda rows: [rows.median()],
    r"^(?:sd|std|stdev|standard deviation|标准差)$": lambda rows: [rows.std(), rows.std(ddof=0)],
}
_LABEL = "(?i)" + "|".join([_SUM, _MEAN, *_STATISTICS])
_ALONE = rf"(?i)(?:{_SUM}|{_MEAN})[分值数]?[:：]?"
_GRAND_TOTAL = r"(?i)(?:grand total|gesamtergebnis|[总總][计計])[:：]?"  # never the name of an ordinary row
_LABEL_COLUMNS, _NUMBER_COLUMNS = 3, 8  # how many are examined, from the left
_MAX_CANDIDATES = 20_000
_MAX_LEVELS = 50  # how many earlier totals a later one may start from
_ROUNDING = 0.005  # the relative error allowed in a labelled total, since its parts were rounded


@dataclass(frozen=True)
class _Candidate:
    """A `_Candidate` is a row that may be a total."""

    row: int
    label: str  # empty if it has none
    is_marked: bool  # it looks unlike data: its label stands among numbers, or it lacks the other rows' words
    has_words: bool  # it has words besides its label
    slack: Floats  # for each number, half a unit of its last digit


class _TableBody:
    """A `_TableBody` holds a table's rows of data, and knows which columns hold words and which hold amounts."""

    def __init__(self, columns: list[pd.Series]) -> None:
        self.columns, self.height = columns, len(columns[0])
        self.known = [first_known(cells.iloc[:-1], 30) for cells in columns]
        self.has_values = list(map(holds_values, self.known))
        self.words = [k for k, cells in enumerate(self.known) if cells and not self.has_values[k]]
        is_number = [self.has_values[k] and kind_of(cells[-1]) == "number" for k, cells in enumerate(self.known)]
        self.amounts = np.flatnonzero(is_number)[:_NUMBER_COLUMNS].tolist()

    def _numbers(self, rows: Ints) -> Floats:
        """Return the amounts in some rows, with the shape (rows, amounts) and NaN for a cell that is not a number."""
        columns = [as_arrow(self.columns[position]).take(rows) for position in self.amounts]
        numbers = np.empty((len(rows), len(columns)))
        for position, texts in enumerate(columns):
            cells = as_series(tidied(texts, tuple(MISSING))[0])
            known = self.known[self.amounts[position]]
            plain = None if "," in "".join(known) else plain_numbers(cells)
            numbers[:, position] = read_numbers(cells, guess_decimal(known) or ".").values if plain is None else plain
        return np.where(np.abs(numbers) < 1e150, numbers, np.nan)

    @cached_property
    def numbers(self) -> Floats:
        return self._numbers(np.arange(self.height))

    def _are_large(self, rows: Ints) -> Bools:
        """Return whether each row is large enough to be a sum of the two above it. This spares parsing every row."""
        numbers = self._numbers(np.concatenate([rows, rows - 1, rows - 2]) % self.height)
        own, *before = np.abs(numbers).reshape(3, len(rows), len(self.amounts))
        is_large = own >= np.nansum(before, axis=0) * (1 - _ROUNDING)
        return (rows > 1) & is_large.any(axis=1) & (is_large.sum(axis=1) >= 0.6 * np.isfinite(own).sum(axis=1))

    def candidates(self) -> list[_Candidate]:
        """Return the rows that have a label such as Total, and the large rows that have no words or come last."""
        is_labelled, is_bare = np.zeros((2, self.height), dtype=bool)
        for cells in self.columns[:_LABEL_COLUMNS]:
            if has_letters(cells, other_than=b"eE"):  # Most long columns of numbers hold one such as 1e-05.
                is_labelled |= cells.str.contains(_LABEL).to_numpy()
        if self.words:
            is_bare = ~np.any([is_filled(self.columns[position]) for position in self.words], axis=0)
        unlabelled = np.append(np.flatnonzero(is_bare)[-_MAX_CANDIDATES:], self.height - 1)
        rows = np.union1d(np.flatnonzero(is_labelled), unlabelled[self._are_large(unlabelled)])[-_MAX_CANDIDATES:]
        return list(map(self._candidate, rows.tolist(), rows_at(self.columns, rows)))

    def _candidate(self, row: int, cells: Cells) -> _Candidate:
        position = next((k for k, cell in enumerate(cells[:_LABEL_COLUMNS]) if re.search(_LABEL, cell)), None)
        if position is not None and any(cells[k] not in MISSING for k in self.amounts if k < position):
            position = None  # a label comes before its numbers
        words = [cells[k] for k in self.words if position is None or k > position]
        has_words = not set(words) <= MISSING
        is_marked = (bool(words) and not has_words) or (position is not None and self.has_values[position])
        decimals = [len(match[1]) if (match := re.search(r"[.,](\d+)\D*$", cells[k])) else 0 for k in self.amounts]
        return _Candidate(
            row, "" if position is None else cells[position], is_marked, has_words, 0.5 * 0.1 ** np.array(decimals)
        )

    @cached_property
    def is_list(self) -> bool:
        """Return whether each row has a name of its own, as in a list of people, so that Average is not a category."""
        return bool(self.words) and len(set(self.known[self.words[0]])) == len(self.known[self.words[0]])


def _sums_up(table: _TableBody, candidate: _Candidate, sums: Floats, counts: Floats) -> bool:
    """Return whether a candidate holds the sums or means of some run of rows.

    `sums` and `counts` have the shape (runs, amounts). The last run is all the rows that are not candidates.
    """
    values = table.numbers[candidate.row]
    given = int(np.isfinite(values).sum())
    may_be_rounded = (candidate.slack < 0.5) | (table.is_list and bool(candidate.label))
    is_mean = np.abs(values - sums / np.maximum(counts, 1)) <= np.where(may_be_rounded, candidate.slack, 0) + 1e-9
    if re.search(_MEAN, candidate.label, re.IGNORECASE):
        are_means = ((is_mean & (counts > 1))[:-1].sum(axis=1) > given / 2).any()  # only runs above the candidate
        return bool(are_means and (table.is_list or not candidate.has_words))
    is_sum = (np.abs(values - sums) <= (_ROUNDING if candidate.label else 1e-9) * np.abs(sums)) & (counts > 0)
    if candidate.label:
        # Rows may have been deleted since it was worked out.
        exceeds = (values > sums[-1]) & (sums[-1] > 0) & (counts[-1] > 2) & (not candidate.has_words)
        has_evidence = ((is_sum | exceeds) & (sums != 0)).any(axis=1)
        return bool((has_evidence & ((is_sum | is_mean | exceeds).sum(axis=1) >= given / 2)).any())
    # Without a label, all its numbers must fit, and be too large to do so by chance.
    evidence = (is_sum & (counts > (1 if candidate.is_marked else 2)) & (np.abs(sums) > 5)).sum(axis=1)
    return bool((((is_sum | is_mean).sum(axis=1) == given) & (evidence >= (1 if candidate.is_marked else 2))).any())


def _is_statistic(table: _TableBody, candidate: _Candidate, rows: pd.DataFrame) -> bool | None:
    """Return whether a candidate holds the statistic of `rows` that its label names, or None if it names none."""
    figures = next((each for name, each in _STATISTICS.items() if re.match(name, candidate.label.lower())), None)
    if figures is None:
        return None
    values = table.numbers[candidate.row]
    fits = ((np.abs(values - each.to_numpy()) <= candidate.slack) | np.isnan(values) for each in figures(rows))
    return bool(not candidate.has_words and np.isfinite(values).any() and any(each.all() for each in fits))


def _by_arithmetic(table: _TableBody, candidates: list[_Candidate]) -> list[bool]:
    """Return whether the numbers of each candidate summarise other rows.

    A total may cover the rows since the top, those since an earlier total, or all the rows that are not candidates.
    """
    parts = np.stack([np.nan_to_num(table.numbers), np.isfinite(table.numbers)], axis=1)  # shape (rows, 2, amounts)
    running, skipped = parts.cumsum(axis=0) - parts, np.zeros(parts.shape[1:])
    whole = parts.sum(axis=0) - parts[[candidate.row for candidate in candidates]].sum(axis=0)
    starts, is_total = [skipped], []
    data = pd.DataFrame(table.numbers).drop([candidate.row for candidate in candidates])
    for candidate in candidates:
        above = running[candidate.row] - skipped
        runs = np.array([*(above - start for start in (starts[0], *starts[-_MAX_LEVELS:])), whole])
        is_below_all = len(data) > 1 and candidate.row > data.index[-1]
        statistic = _is_statistic(table, candidate, data if is_below_all else data.head(0))
        is_total.append(_sums_up(table, candidate, runs[:, 0], runs[:, 1]) if statistic is None else statistic)
        if is_total[-1]:
            starts, skipped = [*starts[:1], *starts[1:][-_MAX_LEVELS:], above], skipped + parts[candidate.row]
    return is_total


def totals(columns: list[pd.Series]) -> Bools:
    """Mark the rows that are sums, means or other statistics of other rows."""
    is_total = np.zeros(len(columns[0]), dtype=bool)
    if len(is_total) < 3:
        return is_total
    table = _TableBody(columns)
    candidates = table.candidates()
    if not candidates:
        return is_total
    adds_up = _by_arithmetic(table, candidates)
    uses = Counter(candidate.label for candidate in candidates)
    proofs = Counter(candidate.label for candidate, holds in zip(candidates, adds_up, strict=True) if holds)
    for candidate, holds in zip(candidates, adds_up, strict=True):
        label = candidate.label
        # "Average" is also a grade, and then a row of that grade adds up only by chance.
        is_confirmed = holds and proofs[label] > uses[label] / 2
        is_plain = candidate.is_marked and bool(re.fullmatch(_ALONE, label)) and uses[label] == 1
        is_total[candidate.row] = (
            is_confirmed or is_plain or (uses[label] == 1 and bool(re.fullmatch(_GRAND_TOTAL, label)))
        )
    return is_total
