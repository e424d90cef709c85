"""This module reads Orange's headers, which give types and roles in two lines below the names, or in the names."""

import re
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from treeviz.files.cells import Cells
from treeviz.files.grid import CellGrid
from treeviz.files.raw import Declared
from treeviz.files.text import MISSING_MARKERS
from treeviz.messages import listed, msg, quoted

_TEXT = ("s", "string", "text", "basket")
_KINDS: dict[str, Any] = {
    **dict.fromkeys(("d", "discrete", *_TEXT), "category"),
    **dict.fromkeys(("c", "continuous", "t", "time")),  # None: numbers and dates are recognised from their cells
}
_CLASS, _WEIGHT = {"c", "class"}, {"w", "weight"}
_NOT_FEATURE = {"m", "meta", "i", "ignore", *_WEIGHT}
_PREFIXED = re.compile(r"([cmiw]?)([CDST]?)([cmiw]?)#(.+)")  # as in cD#species: a role and a type, in either order


def _words(cell: str) -> Cells:
    return [word.replace("\\ ", " ") for word in re.findall(r"(?:\\ |\S)+", cell)]


def _are_declarations(names: Cells, kinds: Cells, flags: Cells) -> bool:
    """Return whether three rows are Orange's names, types and flags.

    Rows of data that consist of single letters, as in the mushroom table, must not be mistaken for them.
    """
    words = [word for cell in flags for word in _words(cell) if "=" not in word]
    are_kinds = all(not cell or cell in _KINDS or len(_words(cell)) > 1 for cell in kinds)
    is_distinctive = "class" in words or (
        any(cell in _KINDS for cell in kinds) and (sum(map(bool, flags)) < len(names) or "meta" in words)
    )
    return are_kinds and set(words) <= _CLASS | _NOT_FEATURE and is_distinctive and len(kinds) <= len(names) > 1


def _column(name: str, kind: str, flags: set[str], is_target: bool) -> Declared:
    labels = () if kind in _KINDS else tuple(dict.fromkeys(_words(kind)))
    is_ignored = kind in _TEXT or flags & (_NOT_FEATURE | _CLASS)
    return Declared(
        name,
        "category" if labels else _KINDS.get(kind),
        labels,
        "target" if is_target else "ignored" if is_ignored else "feature",
        (*MISSING_MARKERS, "~"),
        is_text=True,
    )


def _prefixed(name: str) -> tuple[str, str, str]:
    """Split a name of the one-line header into the column's name, type and role."""
    match = _PREFIXED.fullmatch(name)
    if not match or name.startswith("#"):
        return name, "", ""
    return match[4], match[2].lower(), match[1] + match[3]


def with_declarations(grid: CellGrid) -> CellGrid:
    """Move an Orange header from a grid's rows into its declared columns. A grid without one is returned unchanged.

    The third line of a three-line header may be empty.
    """
    top = dict(zip(grid.lines[:3].tolist(), grid.head(3), strict=True))
    names, kinds, flags = (top.get(line, []) for line in (1, 2, 3))
    cells = list(map(_prefixed, names))
    if _are_declarations(names, kinds, flags):
        height, cells = 3, list(zip_longest(names, kinds, flags[: len(names)], fillvalue=""))
    elif sum(len(kind + flag) for _, kind, flag in cells) > 1 or any(flag == "c" for _, _, flag in cells):
        height = 1
    else:
        return grid
    columns = [(name, kind, set(_words(flag))) for name, kind, flag in cells]
    target = next((position for position, (_, _, words) in enumerate(columns) if words & _CLASS), None)
    notes = [msg("Took the columns' types and roles from the header, as Orange writes them.")]
    if weights := [quoted(name) for name, _, words in columns if words & _WEIGHT]:
        notes.append(msg("The weights in {columns} are not used: every row counts once.", columns=listed(weights)))
    declared = tuple(_column(*column, position == target) for position, column in enumerate(columns))
    body = grid.after(sum(line <= height for line in top))
    return replace(body, positions=body.positions - height, notes=(*grid.notes, *notes), declared=declared)
