"""Weka's ARFF: declarations of the columns over comma-separated rows."""

import re
from collections.abc import Iterator

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.formats.delimited import lines_of
from treeviz.files.grid import Grid, Row, packed
from treeviz.messages import msg

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[^,\s%]+|(?<=,)(?=\s*,)")


def is_arff(text: str) -> bool:
    statements = (line for line in map(str.strip, lines_of(text)) if line and not line.startswith("%"))
    return next(statements, "").lower().startswith("@relation")


def _tokens(text: str) -> list[str]:
    return [
        re.sub(r"\\(.)", r"\1", token[1:-1]) if token.startswith(("'", '"')) else token
        for token in _TOKEN.findall(text)
        if not token.startswith("%")
    ]


def _rows(lines: Iterator[tuple[int, str]], defaults: list[str]) -> Iterator[Row]:
    for number, line in lines:
        if not line.startswith("{"):
            if re.search(r"\{[^{}'\"]*\}$", line):
                raise TreevizError(
                    msg(
                        "Line {line} gives its row a weight, which treeviz cannot use. Remove the {{...}}.", line=number
                    )
                )
            if cells := _tokens(line):
                yield number, cells
            continue
        cells, tokens = list(defaults), _tokens(line.strip("{}"))
        try:
            for position, value in zip(tokens[::2], tokens[1::2], strict=True):
                cells[int(position)] = value
        except (ValueError, IndexError):
            raise TreevizError(
                msg("Line {line} is not a sparse ARFF row. Write it as {{position value, ...}}.", line=number)
            ) from None
        yield number, cells


def read(text: str) -> Grid:
    lines = enumerate(map(str.strip, lines_of(text)), 1)
    declared, kinds = [], []
    for _, line in lines:
        if attribute := _ATTRIBUTE.match(line):
            declared += _tokens(attribute[1])
            kinds.append(attribute[2])
        elif line.lower().startswith("@data"):
            break
    if not declared:
        raise TreevizError(msg("The ARFF file declares no columns. Add an @attribute line for each."))
    limits.check_shape(0, len(declared))
    # A sparse row leaves out zeros, which for a category means its first value.
    defaults = [[*_tokens(kind.strip("{}")), ""][0] if kind.startswith("{") else "0" for kind in kinds]
    is_text = tuple(kind.lower().startswith(("{", "string")) for kind in kinds)
    note = msg("Took the columns from the ARFF header.")
    return Grid(*packed(_rows(lines, defaults)), (note,), declared=tuple(declared), is_text=is_text)
