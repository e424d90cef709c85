"""This module finds duplicate rows. Divided between training and test, they would let a tree score by memorising."""

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.data.table import Table

_TIMES_CHANCE = 3  # equal rows count as copies if they are this many times as common as chance would make them
_LARGEST_SHARE = 0.05  # a larger share of equal rows is a common case, which a test set must have too


def _patterns(table: Table) -> Ints:
    """Number the lines so that equal ones have the same number."""
    keys = np.zeros(len(table), dtype=np.uint64)
    for values in (*table.x, table.y):
        keys = keys * np.uint64(1_000_003) + pd.util.hash_array(values + 0.0)
    return pd.factorize(keys)[0]


def _equal_rows_by_chance(table: Table) -> Floats:
    """Return, for each line, how many equal rows the table would have if its features were drawn independently."""
    expected = np.full(len(table), float(table.size))
    for values in table.x:
        codes = pd.factorize(values, use_na_sentinel=False)[0]
        expected *= np.bincount(codes, table.copies)[codes] / table.size
    return expected


def originals(table: Table) -> Ints | None:
    """Return, for each line, the first line that it is a copy of, or -1 if its equal rows may be chance.

    Return None if the table has no copies.

    In a table of a few categories most rows equal some other row, and such rows are fair to test on.
    """
    patterns = _patterns(table)
    sizes = np.bincount(patterns, table.copies)[patterns]
    if sizes.max() < 2:
        return None
    expected = _equal_rows_by_chance(table)
    is_rare = (expected < 1) & (sizes <= _LARGEST_SHARE * table.size)
    if (sizes - 1)[is_rare] @ table.copies[is_rare] <= _TIMES_CHANCE * expected[is_rare] @ table.copies[is_rare]:
        return None
    return np.where(is_rare & (sizes > 1), np.unique(patterns, return_index=True)[1][patterns], -1)


def cases(table: Table) -> Ints:
    """Number the lines from 0, so that only copies share a number."""
    lines, firsts = np.arange(len(table)), originals(table)
    return lines if firsts is None else pd.factorize(np.where(firsts < 0, lines, firsts))[0]
