"""This module reads SPSS's .sav and Stata's .dta files, which store codes and a label for each code."""

import re
from dataclasses import replace

import pandas as pd

from treeviz.files.formats.frames import from_frame
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.files.text import cell_text
from treeviz.files.unpacking import labelled
from treeviz.files.unpacking.bounds import within_bounds
from treeviz.messages import msg

# Older Stata files start with their version, their byte order, and a 1.
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00")
_MAX_UNLABELLED = 10  # with more unlabelled codes, the column holds amounts and not categories


def is_labelled(content: bytes) -> bool:
    return content.startswith(labelled.SPSS) or bool(_STATA.match(content))


def _with_labels(column: labelled.LabelledColumn) -> pd.Series:
    """Return a column with labels in place of its codes, in the codes' order. Two codes with one label stay apart."""
    cells, labels = column.cells, column.labels
    codes = sorted(code for code in cells.dropna().unique() if code != "")
    unlabelled = sum(code not in labels for code in codes)
    if not labels or unlabelled > min(_MAX_UNLABELLED, len(codes) / 2):
        return cells
    names = pd.Series([labels.get(code, "").strip() or cell_text(code) for code in codes], codes, dtype="str")
    names = names.mask(names.duplicated(keep=False), names + [f" ({cell_text(code)})" for code in codes])
    return cells.map(names).astype(pd.CategoricalDtype(names, ordered=column.measure == "ordinal"))


def read(content: bytes, reading: Reading) -> Raw:
    columns = within_bounds(labelled.unpack, content, reading.encoding)
    raw = from_frame(pd.DataFrame({column.name: _with_labels(column) for column in columns}))
    note = msg("Took the labels of the values, and the missing values, from the file.")
    return replace(raw, notes=(note, *raw.notes))
