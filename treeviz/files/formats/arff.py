"""This module reads Weka's ARFF format, which declares its columns above comma-separated rows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.cells import Cells
from treeviz.files.formats.delimited import lines_of
from treeviz.files.grid import CellGrid, Row, packed
from treeviz.files.raw import Declared
from treeviz.files.text import trimmed
from treeviz.messages import msg, quoted

_START = re.compile(r"(?:\s|%[^\r\n]*+)*+@relation", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_NOMINAL = re.compile(rf"\{{((?:{_QUOTED}|[^}}])*+)")
_WEIGHTED = re.compile(rf"""\{{?(?:{_QUOTED}|[^{{%'"])++\{{[^{{}}'"]*\}}\s*(?:%|$)""")
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[^,\s%]+|(?<=,)(?=\s*,)")
_ESCAPE = re.compile(r"\\(?:u(?![dD][89a-fA-F])([0-9a-fA-F]{4})|(.))")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
# These are Java's letters for the parts of a date. A single letter also stands for any run of it that is not listed.
_DATE_PARTS = {
    **{"y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j", "E": "%a", "EEEE": "%A"},
    **{"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "X": "%z", "Z": "%z", "z": "%Z"},
}


def is_arff(text: str) -> bool:
    return bool(_START.match(text))


def _value(token: str) -> str:
    """Return a token's text without quotes or escapes. Only an unquoted ? is a missing value, which becomes ""."""
    if not token.startswith(("'", '"')):
        return "" if token == "?" else token
    return _ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else _CONTROLS.get(m[2], m[2]), token[1:-1])


def _tokens(text: str) -> Cells:
    return [_value(token) for token in _TOKEN.findall(text) if not token.startswith("%")]


def _for_strptime(pattern: str) -> str:
    """Translate a Java date pattern into a format for `strptime`."""

    def part(match: re.Match[str]) -> str:
        if match[2]:
            return _DATE_PARTS.get(match[0]) or _DATE_PARTS.get(match[2], match[0])
        return (match[1] or match[0].replace("''", "'")).replace("%", "%%")

    return re.sub(r"'([^']*)'|([A-Za-z])\2*|%", part, pattern)


def _attribute(name: str, kind: str) -> tuple[Declared, str]:
    """Return the column that an @attribute line declares, and its date pattern, which is "" if it has none."""
    column = Declared(name, markers=("?",), is_exact=True)
    if nominal := _NOMINAL.match(kind):
        labels = tuple(dict.fromkeys(filter(None, map(trimmed, _tokens(nominal[1])))))
        return replace(column, kind="category", categories=labels, markers=() if "?" in labels else ("?",)), ""
    word, *details = _tokens(kind) or [""]
    if word.lower() == "relational":
        raise TreevizError(
            msg("The column {column} holds lists or records. Save a table of plain values.", column=name)
        )
    if word.lower() == "date":
        pattern = " ".join(details)
        day_first = None if pattern[:1] in ("", "y") else not re.match(r"[^yd]*M.*d", pattern)
        return replace(column, kind="date", day_first=day_first), pattern
    return replace(column, kind="category" if word.lower() == "string" else None), ""


def _rows(lines: Iterator[tuple[int, str]], defaults: Cells) -> Iterator[Row]:
    filled_in, size = 0, sum(map(len, defaults))
    for number, line in lines:
        if "{" in line[1:] and _WEIGHTED.match(line):
            fault = msg("Line {line} gives its row a weight, which treeviz cannot use. Remove the {{...}}.")
            raise TreevizError(fault.given(line=number))
        if not line.startswith("{"):
            if cells := _tokens(line):
                yield number, cells
            continue
        filled_in += size
        limits.check_unpacked(filled_in)
        cells, tokens = list(defaults), _tokens(_NOMINAL.findall(line)[0])
        try:
            for position, value in zip(tokens[::2], tokens[1::2], strict=True):
                cells[int(position)] = value
        except (ValueError, IndexError):
            raise TreevizError(
                msg("Line {line} is not a sparse ARFF row. Write it as {{position value, ...}}.", line=number)
            ) from None
        yield number, cells


def _with_iso_dates(rows: Iterator[Row], patterns: dict[int, str]) -> Iterator[Row]:
    formats = {position: _for_strptime(pattern) for position, pattern in patterns.items()}
    for number, cells in rows:
        for position in (position for position in formats if position < len(cells) and cells[position]):
            try:
                moment = datetime.strptime(cells[position], formats[position])
            except (ValueError, re.error):
                fault = msg("Line {line} has {text}, which is not a date of the declared form {form}. Correct either.")
                raise TreevizError(
                    fault.given(line=number, text=quoted(cells[position]), form=quoted(patterns[position]))
                ) from None
            cells[position] = str(moment).removesuffix(" 00:00:00")
        yield number, cells


def read(text: str) -> CellGrid:
    lines = enumerate(map(str.strip, lines_of(text)), 1)
    attributes = []
    for _, line in lines:
        if attribute := _ATTRIBUTE.match(line):
            attributes.append(_attribute(_value(attribute[1]), attribute[2]))
            limits.check_shape(0, len(attributes))
        elif line.lower().startswith("@data"):
            break
    if not attributes:
        raise TreevizError(msg("The ARFF file declares no columns. Add an @attribute line for each."))
    declared = tuple(column for column, _ in attributes)
    patterns = {position: pattern for position, (_, pattern) in enumerate(attributes) if pattern}
    # A sparse row leaves out zeros, which for a category means its first value.
    rows = _rows(lines, [(column.categories or ("0",))[0] for column in declared])
    note = msg("Took the columns from the ARFF header.")
    return CellGrid(*packed(_with_iso_dates(rows, patterns)), (note,), has_plain_numbers=True, declared=declared)
