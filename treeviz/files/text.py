"""Cleaning cells of text, and telling gaps and spellings."""

import re
import unicodedata
from collections import defaultdict

import numpy as np
import pandas as pd

from treeviz.wording import listed, quoted

# "None" is often a category, "Na" an element and "Nan" a name, so letter case counts.
GAP_MARKERS = (
    *("?", "？", "NA", "na", "N/A", "n/a", "N/a", "NaN", "nan", "NAN", "null", "NULL", "Null", "<NA>", "NaT"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
)
NUMERIC_GAP_MARKERS = ("-", "--", "–", "—", "——", "－", ".", "/", "n.a.", "N.A.")
UNNAMED = re.compile(r"Column \d+|Unnamed: \d+")
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")  # where letter case is the whole meaning, however rare one is
PADDING = " \t\r\n\0\x1a\xa0\u3000\u200b\ufeff\u202f\u2009"


def trimmed(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip(PADDING))


def cell_text(value: object) -> str:
    if pd.isna(value):
        return "–"
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value).removesuffix(" 00:00:00")


def without_gaps(cells: pd.Series, markers: tuple[str, ...]) -> tuple[pd.Series, list[str]]:
    """The cells with NaN for each gap, and the markers that were met."""
    is_gap = cells.isin(["", *markers])
    if not is_gap.any():
        return cells, []
    return cells.mask(is_gap), [marker for marker in cells[is_gap].unique() if marker]


def folded(label: object) -> str:
    """What the spellings of one label have in common."""
    text = " ".join(unicodedata.normalize("NFKC", trimmed(str(label))).casefold().split())
    return text.removesuffix(".").removesuffix("。") or text


def merge_spellings(name: str, cells: pd.Series, merge: bool | None) -> tuple[pd.Series, list[str]]:
    """Merge the spellings of each label into the commonest: always, never, or (None) if all the others are rare."""
    cells = cells if cells.dropna().str.isascii().all() else cells.str.normalize("NFC")
    codes, uniques = pd.factorize(cells)
    labels, counts = list(uniques), np.bincount(codes[codes >= 0], minlength=len(uniques))
    groups = defaultdict(list)
    for code, label in enumerate(labels):
        groups[folded(label)].append(code)
    merged, apart = [], []
    for group in (group for group in groups.values() if len(group) > 1):
        main, *others = sorted(group, key=lambda code: -counts[code])
        is_slip = _are_rare(counts[others], counts[main]) and not _GENOTYPE.fullmatch(folded(labels[main]))
        if is_slip if merge is None else merge:
            for code in others:
                merged.append(f"{quoted(labels[code])} as {quoted(labels[main])}")
                labels[code] = labels[main]
        else:
            apart.append(" / ".join(quoted(labels[code]) for code in group[:4]))
    notes = [f"In {quoted(name)}, read {listed(merged)}."] if merged else []
    if apart:
        notes.append(f"In {quoted(name)}, kept similar spellings apart: {listed(apart)}. Merge spellings to join them.")
    if merged:
        cells = pd.Series(pd.array(labels, dtype="str").take(codes, allow_fill=True), index=cells.index)
    return cells, notes


def _are_rare(counts: np.ndarray, main: int) -> bool:
    """A tenth of the main spelling, or in a small table a slip or two."""
    allowance = max(1, main / 10, min(2, main / 3))
    return bool(counts.max() <= allowance and counts.sum() < main)


# The most telling first.
TARGET_NAMES = (
    *("target", "目标", "label", "标签", "標籤", "survived", "churn", "outcome", "diagnosis", "species", "好瓜"),
    *("class", "类别", "類別", "result", "结果", "decision", "play", "y"),
)
