"""This module cleans text, and lists the words that have a meaning in any table, such as missing-value markers."""

import re
import unicodedata
from collections.abc import Iterable

import pandas as pd

from treeviz.files.times import clock_text
from treeviz.messages import Text, listed, msg, quoted

# "None" is often a category, "Na" an element and "Nan" a name, so letter case counts.
MISSING_MARKERS = (
    *("?", "？", "NA", "na", "N/A", "n/a", "N/a", "NaN", "nan", "NAN", "null", "NULL", "Null", "<NA>", "NaT"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
)
# Among numbers, dates or times these mean that the value is unknown. Among words they are categories like any other.
UNKNOWN_WORDS = (
    *("unknown", "unk", "not known", "don't know", "missing", "no data", "no answer", "not given", "not stated"),
    *("not available", "unavailable", "not applicable", "not recorded", "not reported", "not measured", "undefined"),
    *("n.a.", "n.a", "n.d.", "nd", "n/d", "tbd", "absent", "??", "???", "\\N"),
    *("unbekannt", "k.A.", "inconnu", "desconocido"),
    *("未知", "不详", "不明", "缺失", "缺", "缺考", "未测", "未填", "无数据", "暂无"),
)
DASHES = ("-", "--", "---", "–", "—", "——", "－", ".", "..", "...", "…", "/")
UNKNOWN_MARKERS = tuple(
    dict.fromkeys(case(word) for word in UNKNOWN_WORDS for case in (str, str.upper, str.title, str.capitalize))
)
NUMERIC_MISSING_MARKERS = (*MISSING_MARKERS, *DASHES, *UNKNOWN_MARKERS)
# These names suggest that a column is the target. The strongest hint comes first.
TARGET_NAMES = (
    *("target", "目标", "label", "标签", "標籤", "survived", "churn", "outcome", "diagnosis", "species", "好瓜"),
    *("class", "类别", "類別", "result", "结果", "decision", "play", "y"),
)
YES_OR_NO = [
    set(pair.split("/"))
    for pair in (
        *("yes/no", "y/n", "true/false", "present/absent", "positive/negative", "pass/fail", "passed/failed"),
        *("是/否", "有/无", "及格/不及格", "合格/不合格"),
    )
]
UNNAMED = re.compile(r"Column \d+|第 \d+ 列|Unnamed: \d+")
PADDING = " \t\r\n\0\x1a\xa0\u3000\u200b\ufeff\u202f\u2009"


def trimmed(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip(PADDING))


def cell_text(value: object) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, pd.Timedelta):
        return clock_text(value.total_seconds())
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value).removesuffix(" 00:00:00")


def folded(label: object) -> str:
    """Return a label without differences of letter case, width, spacing or a final full stop, for comparing."""
    text = " ".join(unicodedata.normalize("NFKC", trimmed(str(label))).casefold().split())
    return text.removesuffix(".").removesuffix("。") or text


def numbered_in_chinese(names: Iterable[str]) -> dict[str, str]:
    """Map names such as "Column 3", which unnamed columns get, to their Chinese form unless that is taken."""
    taken = set(names)
    numbered = {name: re.sub(r"^Column (\d+)$", r"第 \1 列", name) for name in taken}
    return {name: chinese for name, chinese in numbered.items() if chinese not in taken}


def column_number(name: str) -> int | None:
    """Return the number in a name such as "Column 3", or None for any other name."""
    match = re.fullmatch(r"column (\d{1,4})", folded_name(name))
    return int(match[1]) if match else None


def folded_name(name: object) -> str:
    """Fold a column's name for comparing. "Column 3" and its Chinese form give the same result."""
    return folded(re.sub(r"^第 (\d+) 列$", r"Column \1", str(name)))


def unique_names(names: Iterable[object]) -> tuple[list[str], list[Text]]:
    """Return a distinct, non-empty name for each column, and notes on any names that had to change."""
    given = [trimmed(str(name)) for name in names]
    taken, result, changed = set(given), [], []
    for position, name in enumerate(given):
        stem = new = name or f"Column {position + 1}"
        if not name or name in result:
            copy = 1
            while new in taken:
                copy += 1
                new = f"{stem} ({copy})"
            taken.add(new)
            if name:
                changed.append(quoted(new))
        result.append(new)
    notes: list[Text] = []
    if not all(given):
        notes.append(msg("Numbered the columns that have no name."))
    if changed:
        notes.append(msg("Gave repeated column names new ones: {names}.", names=listed(changed)))
    return result, notes
