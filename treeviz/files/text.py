"""Cleaning text, and the words that have a meaning in any table."""

import re
import unicodedata

import pandas as pd

# "None" is often a category, "Na" an element and "Nan" a name, so letter case counts.
MISSING_MARKERS = (
    *("?", "？", "NA", "na", "N/A", "n/a", "N/a", "NaN", "nan", "NAN", "null", "NULL", "Null", "<NA>", "NaT"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
)
NUMERIC_MISSING_MARKERS = ("-", "--", "–", "—", "——", "－", ".", "/", "n.a.", "N.A.")
# The most telling first.
TARGET_NAMES = (
    *("target", "目标", "label", "标签", "標籤", "survived", "churn", "outcome", "diagnosis", "species", "好瓜"),
    *("class", "类别", "類別", "result", "结果", "decision", "play", "y"),
)
UNNAMED = re.compile(r"Column \d+|Unnamed: \d+")
PADDING = " \t\r\n\0\x1a\xa0\u3000\u200b\ufeff\u202f\u2009"


def trimmed(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip(PADDING))


def cell_text(value: object) -> str:
    if pd.isna(value):
        return "–"
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value).removesuffix(" 00:00:00")


def folded(label: object) -> str:
    """What the spellings of one label have in common."""
    text = " ".join(unicodedata.normalize("NFKC", trimmed(str(label))).casefold().split())
    return text.removesuffix(".").removesuffix("。") or text
